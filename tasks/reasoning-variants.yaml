name: reasoning-variants
description: "The skills of the reasoning suite, in other numbers and words."
variant_of: reasoning
defaults: {temperature: 0, runs: 1, max_tokens: 4096}
tasks:
  - id: liars
    category: logic
    prompt: |-
      Each of four robots, Pix, Quon, Rho and Sig, is either sound, and says only true things, or faulty,
      and says only false things.

      Pix reports: "Rho is faulty."
      Quon reports: "Pix and Rho are both faulty."
      Rho reports: "Exactly one of Quon and Sig is sound."
      Sig reports: "Quon is sound."

      Just one robot is sound. Which?

      End with a last line `FINAL ANSWER: ...` that holds only the name.
    checks:
      answer: {type: exact, expected: Pix}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: Pix"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: Quon"}

  - id: ordering
    category: logic
    prompt: |-
      Five jars stand in a row on a shelf: flour, oats, rice, salt and tea. The flour is immediately to
      the left of the tea. The rice is somewhere to the right of the tea, but not at the end of the row.
      The oats are somewhere to the right of the salt. There are exactly two jars between the rice and the
      salt. How are the jars arranged?

      End with a last line `FINAL ANSWER: ...` that holds only the five contents from left to right,
      separated by commas.
    checks:
      answer: {type: list, expected: [salt, flour, tea, rice, oats]}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: salt, flour, tea, rice, oats"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: oats, salt, flour, tea, rice"}

  - id: syllogism
    category: logic
    prompt: |-
      No glim is a tarn. Some vorps are tarns. Exactly one of the following is guaranteed by those two
      facts. Which?

      A. No vorp is a glim.
      B. Some vorps are not glims.
      C. Some glims are not vorps.
      D. Some vorps are glims.
      E. Some tarns are not vorps.

      End with a last line `FINAL ANSWER: ...` that holds only the letter.
    checks:
      answer: {type: exact, expected: B}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: B"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: A"}

  - id: swaps
    category: logic
    prompt: |-
      Lockers 1 to 5 contain, in that order, a map, a key, a torch, a rope and a coin. A porter exchanges
      the contents of lockers 2 and 5, then of 1 and 4, then of 3 and 5, then of 2 and 4, then of 1 and 3,
      and last of 1 and 4. What is now in locker 4?

      End with a last line `FINAL ANSWER: ...` that holds only the object, in one word.
    checks:
      answer: {type: exact, expected: key}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: key"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: coin"}

  - id: worst-case
    category: logic
    prompt: |-
      A bag contains 3 lemon sweets, 11 mint sweets, 8 cherry sweets and 14 plum sweets, which all feel
      alike. Without looking, how few sweets can you pull out and still be sure that 6 of them share a
      flavour?

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 19}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 19"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 21"}

  - id: shared-state
    category: code
    prompt: |-
      Work out the output of the following Python 3 code.

      ```python
      def note(value, log=[0]):
          log.insert(0, value)
          return log

      a = note(7, [4])
      b = note(5)
      c = note(9)
      print(b + a + c)
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the list.
    checks:
      answer: {type: list, expected: [9, 5, 0, 7, 4, 9, 5, 0]}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: [9, 5, 0, 7, 4, 9, 5, 0]"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: [5, 0, 7, 4, 9, 5, 0]"}

  - id: closures
    category: code
    prompt: |-
      Work out the output of the following Python 3 code.

      ```python
      rules = []
      for size in (2, 5, 7):
          rules.append(lambda base, fixed=size: base * size - fixed)
      print([rule(3) for rule in rules])
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the list.
    checks:
      answer: {type: list, expected: [19, 16, 14]}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: [19, 16, 14]"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: [4, 10, 14]"}

  - id: loop-trace
    category: code
    prompt: |-
      Work out the output of the following Python 3 code.

      ```python
      score = 50
      for k in range(2, 30):
          if k % 5 == 0:
              continue
          if score < 20:
              break
          score -= 2 if k % 2 else k
      print(score)
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 10}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 10"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 24"}

  - id: recursion
    category: code
    prompt: |-
      Work out the output of the following Python 3 code.

      ```python
      visits = []

      def walk(depth):
          visits.append(depth)
          return 1 if depth < 3 else walk(depth - 1) + walk(depth - 3)

      walk(9)
      print(len(visits))
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 37}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 37"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 19"}

  - id: slicing
    category: code
    prompt: |-
      Work out the output of the following Python 3 code.

      ```python
      text = "trampolines"
      print(text[::-5] + text[2:9:3] + text[-3:-1])
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the printed text.
    checks:
      answer: {type: exact, expected: sotaonne}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: sotaonne"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: sotaonnes"}

  - id: rates
    category: maths
    prompt: |-
      Working alone, Mira could clear a pile of forms in 10 hours, and Tom in 15 hours. New forms keep
      arriving, fast enough to make a pile of that size every 24 hours. The two start on the pile
      together, and Mira leaves after 6 hours. How many hours after they started are there no forms left?

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 16}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 16"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 10"}

  - id: probability
    category: maths
    prompt: |-
      Two fair spinners, each numbered from 1 to 8, are spun. You learn that a 3 came up on one or both of
      them. How likely is it that the two numbers add up to 6 or less?

      End with a last line `FINAL ANSWER: ...` that holds only the fraction.
    checks:
      answer: {type: fraction, expected: "1/3"}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 1/3"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 3/8"}

  - id: percentages
    category: maths
    prompt: |-
      A town's population fell by 20% in one decade, grew by 15% in the next, and grew by 5% in the third.
      It then stood at 7,245. How many people lived there before the fall?

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 7500}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 7500"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 7245"}

  - id: counting
    category: maths
    prompt: |-
      Seven flags are hoisted one above another: three identical red ones, two identical yellow ones, a
      blue one and a green one. How many different signals can be made in which the two yellow flags are
      not neighbours?

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 300}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 300"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 420"}

  - id: remainders
    category: maths
    prompt: |-
      A band has more than 300 members. In rows of 8, there are 5 left over. In rows of 3, there is 1 left
      over. In rows of 11, there are 7 left over. What is the fewest members that it can have?

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 469}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 469"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 325"}
