name: reasoning
description: "Fifteen short problems in logic, reading code and maths, each with one right answer."
defaults: {temperature: 0, runs: 1, max_tokens: 4096}
tasks:
  - id: liars
    category: logic
    prompt: |-
      On an island, knights always tell the truth and knaves always lie. Each of Ada, Ben, Cleo and Dev is
      one or the other.

      Ada says: "Ben is a knight."
      Ben says: "Cleo and Dev are both knaves."
      Cleo says: "Ada and Ben are of different kinds."
      Dev says: "Cleo is a knave."

      Exactly one of the four is a knight. Who?

      End with a last line `FINAL ANSWER: ...` that holds only the name.
    checks:
      answer: {type: exact, expected: Dev}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: Dev"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: Ben"}

  - id: ordering
    category: logic
    prompt: |-
      Five runners, Kim, Lou, Max, Nia and Oli, finished a race with no ties. Nia finished directly after
      Kim. Max finished before Kim, but was not first. Lou finished after Oli. Exactly two runners
      finished between Max and Lou. In what order did they finish?

      End with a last line `FINAL ANSWER: ...` that holds only the five names from first to last,
      separated by commas.
    checks:
      answer: {type: list, expected: [Oli, Max, Kim, Nia, Lou]}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: Oli, Max, Kim, Nia, Lou"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: Max, Kim, Nia, Lou, Oli"}

  - id: syllogism
    category: logic
    prompt: |-
      All potters are early risers. Some cyclists are not early risers. Which one of these statements must
      be true?

      A. Some cyclists are potters.
      B. No cyclist is a potter.
      C. Some potters are not cyclists.
      D. Some cyclists are not potters.
      E. Some early risers are not cyclists.

      End with a last line `FINAL ANSWER: ...` that holds only the letter.
    checks:
      answer: {type: exact, expected: D}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: D"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: B"}

  - id: swaps
    category: logic
    prompt: |-
      Ann holds a red ball, Bob a green one, Cy a blue one, Di a white one and Ed a black one. They swap
      balls in this order: Ann with Cy, Bob with Ed, Cy with Di, Ann with Bob, Di with Ed, and Bob with
      Ed. What colour is Bob's ball at the end?

      End with a last line `FINAL ANSWER: ...` that holds only the colour.
    checks:
      answer: {type: exact, expected: red}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: red"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: blue"}

  - id: worst-case
    category: logic
    prompt: |-
      A drawer holds 9 black socks, 7 grey socks and 2 white socks. You take socks out in the dark. What
      is the smallest number that you must take to be certain of having 4 socks of one colour?

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 9}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 9"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 10"}

  - id: shared-state
    category: code
    prompt: |-
      What does this Python program print?

      ```python
      def add(item, bag=[]):
          bag.append(item)
          return bag

      first = add(1)
      second = add(2, [])
      third = add(3)
      print(first + second + third)
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the list.
    checks:
      answer: {type: list, expected: [1, 3, 2, 1, 3]}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: [1, 3, 2, 1, 3]"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: [1, 2, 1, 3]"}

  - id: closures
    category: code
    prompt: |-
      What does this Python program print?

      ```python
      steps = []
      for n in range(1, 4):
          steps.append(lambda x, k=n: x * k + n)
      print([step(10) for step in steps])
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the list.
    checks:
      answer: {type: list, expected: [13, 23, 33]}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: [13, 23, 33]"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: [11, 22, 33]"}

  - id: loop-trace
    category: code
    prompt: |-
      What does this Python program print?

      ```python
      total = 0
      for n in range(1, 20):
          if n % 3 == 0:
              continue
          if total > 30:
              break
          total += n if n % 2 else -1
      print(total)
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 33}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 33"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 19"}

  - id: recursion
    category: code
    prompt: |-
      What does this Python program print?

      ```python
      calls = 0

      def f(n):
          global calls
          calls += 1
          return n if n < 2 else f(n - 1) + f(n - 2)

      f(6)
      print(calls)
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 25}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 25"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 8"}

  - id: slicing
    category: code
    prompt: |-
      What does this Python program print?

      ```python
      word = "blacksmith"
      print(word[1:8:3] + word[-2:] + word[::-4])
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the printed text.
    checks:
      answer: {type: exact, expected: lkithhsl}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: lkithhsl"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: lkithbkt"}

  - id: rates
    category: maths
    prompt: |-
      One pipe fills an empty tank in 12 minutes, and another fills it in 20 minutes. A drain empties the
      full tank in 30 minutes. The tank starts empty, with both pipes and the drain open. After 5 minutes
      the faster pipe is shut. How many minutes does it take in all, from the start, to fill the tank?

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 35}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 35"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 30"}

  - id: probability
    category: maths
    prompt: |-
      Two fair six-sided dice are rolled. Given that at least one of them shows a 5, what is the
      probability that their sum is 9 or more?

      End with a last line `FINAL ANSWER: ...` that holds only the fraction.
    checks:
      answer: {type: fraction, expected: "5/11"}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 5/11"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 1/2"}

  - id: percentages
    category: maths
    prompt: |-
      A shop raises the price of a coat by 25%. Later it cuts the new price by 30%. At the till, a tax of
      8% is added, and the customer pays $151.20. What was the coat's price in dollars before the rise?

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 160}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 160"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 140"}

  - id: counting
    category: maths
    prompt: |-
      In how many different ways can the letters of the word BALLOON be put in a row so that the two Ls
      are not next to each other?

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 900}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 900"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 1260"}

  - id: remainders
    category: maths
    prompt: |-
      What is the smallest whole number above 200 that leaves a remainder of 2 when divided by 5, of 3
      when divided by 7, and of 1 when divided by 4?

      End with a last line `FINAL ANSWER: ...` that holds only the number.
    checks:
      answer: {type: number, expected: 297}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 297"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: 227"}
