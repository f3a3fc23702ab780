name: code-gen
description: "Write a Python function from its description. It is run on cases that the model never sees."
defaults: {temperature: 0, runs: 1, max_tokens: 4096}
tasks:
  - id: run-lengths
    prompt: |-
      Write a Python function `run_lengths(text)`. It returns the runs of equal characters in the string
      as a list of `[character, count]` pairs, in order. Upper and lower case differ. For example, "aab"
      gives `[["a", 2], ["b", 1]]`.

      Use only the standard library. Reply with the code in one fenced block.
    checks:
      behaviour:
        type: call
        function: run_lengths
        cases:
          - {args: [aab], returns: [[a, 2], [b, 1]]}
          - {args: [""], returns: []}
          - {args: [abba], returns: [[a, 1], [b, 2], [a, 1]]}
          - {args: [zZ], returns: [[z, 1], [Z, 1]]}
          - {args: ["11111111111  "], returns: [["1", 11], [" ", 2]]}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          from itertools import groupby

          def run_lengths(text):
              return [[char, len(list(run))] for char, run in groupby(text)]
          ```
      - name: counts-all-occurrences
        score: 0
        reply: |-
          ```python
          from itertools import groupby

          def run_lengths(text):
              return [[char, text.count(char)] for char, run in groupby(text)]
          ```

  - id: merge-ranges
    prompt: |-
      Write a Python function `merge_ranges(ranges)`. It takes a list of `[start, end]` pairs in any
      order, and returns the sorted list of pairs that results from merging all that overlap or share an
      endpoint.

      Use only the standard library. Reply with the code in one fenced block.
    checks:
      behaviour:
        type: call
        function: merge_ranges
        cases:
          - {args: [[]], returns: []}
          - {args: [[[1, 3], [2, 6], [8, 9]]], returns: [[1, 6], [8, 9]]}
          - {args: [[[5, 7], [1, 5]]], returns: [[1, 7]]}
          - {args: [[[1, 10], [2, 3], [4, 5]]], returns: [[1, 10]]}
          - {args: [[[3, 4], [1, 2]]], returns: [[1, 2], [3, 4]]}
          - {args: [[[0, 0], [-4, -1]]], returns: [[-4, -1], [0, 0]]}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def merge_ranges(ranges):
              merged = []
              for start, end in sorted(ranges):
                  if merged and start <= merged[-1][1]:
                      merged[-1][1] = max(merged[-1][1], end)
                  else:
                      merged.append([start, end])
              return merged
          ```
      - name: shrinks-a-range
        score: 0
        reply: |-
          ```python
          def merge_ranges(ranges):
              merged = []
              for start, end in sorted(ranges):
                  if merged and start <= merged[-1][1]:
                      merged[-1][1] = end
                  else:
                      merged.append([start, end])
              return merged
          ```

  - id: parse-duration
    prompt: |-
      Write a Python function `parse_duration(text)`. It turns a duration such as "1h30m" or "45s" into a
      number of seconds. A duration has one to three parts, each a whole number followed by `h`, `m` or
      `s`. The units come in that order, each at most once, with no spaces. Anything else, the empty
      string too, raises `ValueError`.

      Use only the standard library. Reply with the code in one fenced block.
    checks:
      behaviour:
        type: call
        function: parse_duration
        cases:
          - {args: ["1h30m"], returns: 5400}
          - {args: ["45s"], returns: 45}
          - {args: ["2h5s"], returns: 7205}
          - {args: ["90m"], returns: 5400}
          - {args: ["0s"], returns: 0}
          - {args: [""], raises: ValueError}
          - {args: ["5m1h"], raises: ValueError}
          - {args: ["10"], raises: ValueError}
          - {args: ["1h1h"], raises: ValueError}
          - {args: ["1h 5m"], raises: ValueError}
          - {args: ["-5s"], raises: ValueError}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          import re

          def parse_duration(text):
              match = re.fullmatch(r"(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?", text)
              if not text or not match:
                  raise ValueError(text)
              hours, minutes, seconds = (int(part or 0) for part in match.groups())
              return hours * 3600 + minutes * 60 + seconds
          ```
      - name: ignores-trailing-text
        score: 0
        reply: |-
          ```python
          import re

          def parse_duration(text):
              match = re.match(r"(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?", text)
              if not text or not match:
                  raise ValueError(text)
              hours, minutes, seconds = (int(part or 0) for part in match.groups())
              return hours * 3600 + minutes * 60 + seconds
          ```

  - id: compare-versions
    prompt: |-
      Write a Python function `compare_versions(a, b)`. Both arguments are strings of whole numbers joined
      by dots, such as "1.10.2". It compares them part by part as numbers, counting missing parts as 0,
      and returns -1 if `a` is older, 1 if it is newer, and 0 if they are equal.

      Use only the standard library. Reply with the code in one fenced block.
    checks:
      behaviour:
        type: call
        function: compare_versions
        cases:
          - {args: ["1.10", "1.9"], returns: 1}
          - {args: ["1.0", "1"], returns: 0}
          - {args: ["2", "2.0.1"], returns: -1}
          - {args: ["1.02", "1.2"], returns: 0}
          - {args: ["0.9.9", "1.0"], returns: -1}
          - {args: ["3.0.0.1", "3"], returns: 1}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          from itertools import zip_longest

          def compare_versions(a, b):
              for x, y in zip_longest(a.split("."), b.split("."), fillvalue="0"):
                  if int(x) != int(y):
                      return 1 if int(x) > int(y) else -1
              return 0
          ```
      - name: compares-text
        score: 0
        reply: |-
          ```python
          from itertools import zip_longest

          def compare_versions(a, b):
              for x, y in zip_longest(a.split("."), b.split("."), fillvalue="0"):
                  if int(x) != int(y):
                      return 1 if x > y else -1
              return 0
          ```

  - id: flatten
    prompt: |-
      Write a Python function `flatten(data)`. It takes a dict whose values may be dicts, to any depth,
      and returns a flat dict whose keys are the paths joined with dots. All keys are strings. Lists are
      values like any other, and are left as they are. An empty inner dict is kept as a value.

      Use only the standard library. Reply with the code in one fenced block.
    checks:
      behaviour:
        type: call
        function: flatten
        cases:
          - {args: [{}], returns: {}}
          - {args: [{a: {b: 1, c: {d: 2}}, e: 3}], returns: {"a.b": 1, "a.c.d": 2, e: 3}}
          - {args: [{a: [{b: 1}]}], returns: {a: [{b: 1}]}}
          - {args: [{a: {b: {}}}], returns: {"a.b": {}}}
          - {args: [{a: {b: null, c: 0}}], returns: {"a.b": null, "a.c": 0}}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def flatten(data):
              flat = {}
              for key, value in data.items():
                  if isinstance(value, dict) and value:
                      flat.update({f"{key}.{path}": leaf for path, leaf in flatten(value).items()})
                  else:
                      flat[key] = value
              return flat
          ```
      - name: drops-empty-dicts
        score: 0
        reply: |-
          ```python
          def flatten(data):
              flat = {}
              for key, value in data.items():
                  if isinstance(value, dict):
                      flat.update({f"{key}.{path}": leaf for path, leaf in flatten(value).items()})
                  else:
                      flat[key] = value
              return flat
          ```

  - id: top-words
    prompt: |-
      Write a Python function `top_words(text, n)`. A word is a run of the letters a to z, in either case;
      every other character separates words. It returns a list of the `n` most frequent words in lower
      case, the most frequent first, with ties in alphabetical order. If there are fewer than `n`
      different words, it returns them all.

      Use only the standard library. Reply with the code in one fenced block.
    checks:
      behaviour:
        type: call
        function: top_words
        cases:
          - {args: ["the cat; The dog. THE cat!", 2], returns: [the, cat]}
          - {args: [pear fig apple, 2], returns: [apple, fig]}
          - {args: ["", 3], returns: []}
          - {args: [b2b a_a a, 5], returns: [a, b]}
          - {args: [one two, 0], returns: []}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          import re
          from collections import Counter

          def top_words(text, n):
              counts = Counter(re.findall("[a-z]+", text.lower()))
              return sorted(counts, key=lambda word: (-counts[word], word))[:n]
          ```
      - name: leaves-ties-unsorted
        score: 0
        reply: |-
          ```python
          import re
          from collections import Counter

          def top_words(text, n):
              counts = Counter(re.findall("[a-z]+", text.lower()))
              return sorted(counts, key=lambda word: -counts[word])[:n]
          ```

  - id: normalize-path
    prompt: |-
      Write a Python function `normalize_path(path)`. It simplifies an absolute Unix path, without
      touching the disk. Any run of slashes, at the start too, counts as one. A part `.` is dropped, and a
      part `..` removes the part before it, or does nothing at the root. The result has no slash at the
      end unless it is the root. A path that does not start with a slash raises `ValueError`.

      Use only the standard library. Reply with the code in one fenced block.
    checks:
      behaviour:
        type: call
        function: normalize_path
        cases:
          - {args: ["/a/./b/../c/"], returns: "/a/c"}
          - {args: ["/"], returns: "/"}
          - {args: ["/../../x"], returns: "/x"}
          - {args: ["//a///b"], returns: "/a/b"}
          - {args: ["/a/.../..b"], returns: "/a/.../..b"}
          - {args: ["/a/.."], returns: "/"}
          - {args: ["a/b"], raises: ValueError}
          - {args: [""], raises: ValueError}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def normalize_path(path):
              if not path.startswith("/"):
                  raise ValueError(path)
              parts = []
              for part in path.split("/"):
                  if part == "..":
                      parts = parts[:-1]
                  elif part not in ("", "."):
                      parts.append(part)
              return "/" + "/".join(parts)
          ```
      - name: fails-at-the-root
        score: 0
        reply: |-
          ```python
          def normalize_path(path):
              if not path.startswith("/"):
                  raise ValueError(path)
              parts = []
              for part in path.split("/"):
                  if part == "..":
                      parts.pop()
                  elif part not in ("", "."):
                      parts.append(part)
              return "/" + "/".join(parts)
          ```

  - id: split-bill
    prompt: |-
      Write a Python function `split_bill(cents, weights)`. It divides a whole number of cents among
      people in proportion to their weights, a list of positive whole numbers, and returns the list of
      shares. Each share is first rounded down. The cents that remain go one each to those who lost the
      largest fraction of a cent, and among equals to the earliest in the list. An empty list of weights
      raises `ValueError`.

      Use only the standard library. Reply with the code in one fenced block.
    checks:
      behaviour:
        type: call
        function: split_bill
        cases:
          - {args: [100, [1, 1, 1]], returns: [34, 33, 33]}
          - {args: [10, [1, 2]], returns: [3, 7]}
          - {args: [0, [3, 4]], returns: [0, 0]}
          - {args: [7, [5]], returns: [7]}
          - {args: [11, [1, 3, 3]], returns: [1, 5, 5]}
          - {args: [2, [1, 1, 1, 1]], returns: [1, 1, 0, 0]}
          - {args: [5, []], raises: ValueError}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def split_bill(cents, weights):
              if not weights:
                  raise ValueError("no weights")
              total = sum(weights)
              shares = [cents * weight // total for weight in weights]
              order = sorted(range(len(weights)), key=lambda i: -(cents * weights[i] % total))
              for i in order[: cents - sum(shares)]:
                  shares[i] += 1
              return shares
          ```
      - name: favours-the-first
        score: 0
        reply: |-
          ```python
          def split_bill(cents, weights):
              if not weights:
                  raise ValueError("no weights")
              total = sum(weights)
              shares = [cents * weight // total for weight in weights]
              order = range(len(weights))
              for i in order[: cents - sum(shares)]:
                  shares[i] += 1
              return shares
          ```

  - id: build-order
    prompt: |-
      Write a Python function `build_order(needs)`. The argument is a dict from a name to the list of
      names that must be built before it. A name may appear only inside a list. It returns a list of all
      names in the order of building: at each step, the alphabetically first of those whose needs are all
      built. A cycle raises `ValueError`.

      Use only the standard library. Reply with the code in one fenced block.
    checks:
      behaviour:
        type: call
        function: build_order
        cases:
          - {args: [{}], returns: []}
          - {args: [{app: [lib], lib: [core]}], returns: [core, lib, app]}
          - {args: [{a: [b], b: [], c: []}], returns: [b, a, c]}
          - {args: [{a: [z], m: []}], returns: [m, z, a]}
          - {args: [{d: [b, c], b: [a], c: [a]}], returns: [a, b, c, d]}
          - {args: [{a: [b], b: [a], c: []}], raises: ValueError}
          - {args: [{a: [a]}], raises: ValueError}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def build_order(needs):
              left = set(needs).union(*needs.values())
              order = []
              while left:
                  ready = sorted(name for name in left if left.isdisjoint(needs.get(name, [])))
                  if not ready:
                      raise ValueError("cycle")
                  order += ready[:1]
                  left.difference_update(order)
              return order
          ```
      - name: builds-in-waves
        score: 0
        reply: |-
          ```python
          def build_order(needs):
              left = set(needs).union(*needs.values())
              order = []
              while left:
                  ready = sorted(name for name in left if left.isdisjoint(needs.get(name, [])))
                  if not ready:
                      raise ValueError("cycle")
                  order += ready
                  left.difference_update(order)
              return order
          ```

  - id: evaluate
    prompt: |-
      Write a Python function `evaluate(expression)`. It returns the value of a string made of whole
      numbers, the operators `+`, `-`, `*` and `/`, and any spaces between them. There are no brackets and
      no signs in front of numbers. `*` and `/` bind more tightly than `+` and `-`, and equals go from
      left to right. `/` gives a whole number, dropping the remainder. Division by zero raises
      `ValueError`.

      Use only the standard library. Reply with the code in one fenced block.
    checks:
      behaviour:
        type: call
        function: evaluate
        cases:
          - {args: ["2+3*4"], returns: 14}
          - {args: [" 10 - 4 - 3 "], returns: 3}
          - {args: ["7/2*2"], returns: 6}
          - {args: ["1-7/2"], returns: -2}
          - {args: ["100/10/5"], returns: 2}
          - {args: ["42"], returns: 42}
          - {args: ["2*7/4+12"], returns: 15}
          - {args: ["1/0"], raises: ValueError}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          import re

          def evaluate(expression):
              terms = []
              for operator, digits in re.findall(r"([-+*/])\s*(\d+)", "+" + expression):
                  number = int(digits)
                  if operator in "+-":
                      terms.append([1 if operator == "+" else -1, number])
                  elif operator == "*":
                      terms[-1][1] *= number
                  elif number == 0:
                      raise ValueError("division by zero")
                  else:
                      terms[-1][1] //= number
              return sum(sign * size for sign, size in terms)
          ```
      - name: rounds-negative-terms-down
        score: 0
        reply: |-
          ```python
          import re

          def evaluate(expression):
              terms = []
              for operator, digits in re.findall(r"([-+*/])\s*(\d+)", "+" + expression):
                  number = int(digits)
                  if operator in "+-":
                      terms.append([1, number if operator == "+" else -number])
                  elif operator == "*":
                      terms[-1][1] *= number
                  elif number == 0:
                      raise ValueError("division by zero")
                  else:
                      terms[-1][1] //= number
              return sum(sign * size for sign, size in terms)
          ```
