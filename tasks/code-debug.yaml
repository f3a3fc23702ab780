name: code-debug
description: "Repair a Python function. Most have a second bug beside the reported one. The repair is run."
defaults: {temperature: 0, runs: 1, max_tokens: 4096}
tasks:
  - id: chunks
    prompt: |-
      This function should split a list into consecutive lists of `size` items, of which the last may be
      shorter but never empty. Items go missing.

      ```python
      def chunks(items, size):
          return [items[i * size : (i + 1) * size] for i in range(len(items) // size)]
      ```

      Fix it so that it does all that is described. Reply with the whole corrected function, under the
      same name, in one fenced block.
    checks:
      behaviour:
        type: call
        function: chunks
        cases:
          - {args: [[1, 2, 3, 4, 5], 2], returns: [[1, 2], [3, 4], [5]]}
          - {args: [[1, 2, 3, 4], 2], returns: [[1, 2], [3, 4]]}
          - {args: [[], 3], returns: []}
          - {args: [[1], 5], returns: [[1]]}
          - {args: [[1, 2], 1], returns: [[1], [2]]}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def chunks(items, size):
              return [items[i * size : (i + 1) * size] for i in range((len(items) + size - 1) // size)]
          ```
      - name: half-fixed
        score: 0
        reply: |-
          ```python
          def chunks(items, size):
              return [items[i * size : (i + 1) * size] for i in range(len(items) // size + 1)]
          ```
      - name: unchanged
        score: 0
        reply: |-
          ```python
          def chunks(items, size):
              return [items[i * size : (i + 1) * size] for i in range(len(items) // size)]
          ```

  - id: median
    prompt: |-
      This function should return the median of a list of numbers in any order: the middle one, or the
      mean of the two in the middle. An empty list should raise `ValueError`. For `[1, 2, 3, 4]` it
      returns 3, not 2.5.

      ```python
      def median(values):
          if not values:
              raise ValueError("no values")
          sorted(values)
          middle = len(values) // 2
          if len(values) % 2:
              return values[middle]
          return (values[middle] + values[middle + 1]) // 2
      ```

      Fix it so that it does all that is described. Reply with the whole corrected function, under the
      same name, in one fenced block.
    checks:
      behaviour:
        type: call
        function: median
        cases:
          - {args: [[1, 2, 3, 4]], returns: 2.5}
          - {args: [[9, 1, 5]], returns: 5}
          - {args: [[7]], returns: 7}
          - {args: [[10, 2, 8, 4]], returns: 6}
          - {args: [[-1, -2]], returns: -1.5}
          - {args: [[]], raises: ValueError}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def median(values):
              if not values:
                  raise ValueError("no values")
              values = sorted(values)
              middle = len(values) // 2
              if len(values) % 2:
                  return values[middle]
              return (values[middle] + values[middle - 1]) / 2
          ```
      - name: half-fixed
        score: 0
        reply: |-
          ```python
          def median(values):
              if not values:
                  raise ValueError("no values")
              sorted(values)
              middle = len(values) // 2
              if len(values) % 2:
                  return values[middle]
              return (values[middle] + values[middle - 1]) / 2
          ```
      - name: unchanged
        score: 0
        reply: |-
          ```python
          def median(values):
              if not values:
                  raise ValueError("no values")
              sorted(values)
              middle = len(values) // 2
              if len(values) % 2:
                  return values[middle]
              return (values[middle] + values[middle + 1]) // 2
          ```

  - id: first-index
    prompt: |-
      This binary search should return the index of the first occurrence of `target` in a sorted list, or
      -1 if it is absent. It sometimes misses a value that is there.

      ```python
      def first_index(items, target):
          low, high = 0, len(items) - 1
          while low < high:
              middle = (low + high) // 2
              if items[middle] == target:
                  return middle
              if items[middle] < target:
                  low = middle + 1
              else:
                  high = middle - 1
          return -1
      ```

      Fix it so that it does all that is described. Reply with the whole corrected function, under the
      same name, in one fenced block.
    checks:
      behaviour:
        type: call
        function: first_index
        cases:
          - {args: [[1, 3, 5], 5], returns: 2}
          - {args: [[1, 3, 5], 1], returns: 0}
          - {args: [[2, 2, 2, 2, 2], 2], returns: 0}
          - {args: [[1, 4, 4, 4, 9], 4], returns: 1}
          - {args: [[], 1], returns: -1}
          - {args: [[1, 3], 2], returns: -1}
          - {args: [[1, 3], 8], returns: -1}
          - {args: [[6], 6], returns: 0}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def first_index(items, target):
              low, high = 0, len(items)
              while low < high:
                  middle = (low + high) // 2
                  if items[middle] < target:
                      low = middle + 1
                  else:
                      high = middle
              return low if items[low : low + 1] == [target] else -1
          ```
      - name: half-fixed
        score: 0
        reply: |-
          ```python
          def first_index(items, target):
              low, high = 0, len(items) - 1
              while low <= high:
                  middle = (low + high) // 2
                  if items[middle] == target:
                      return middle
                  if items[middle] < target:
                      low = middle + 1
                  else:
                      high = middle - 1
              return -1
          ```
      - name: unchanged
        score: 0
        reply: |-
          ```python
          def first_index(items, target):
              low, high = 0, len(items) - 1
              while low < high:
                  middle = (low + high) // 2
                  if items[middle] == target:
                      return middle
                  if items[middle] < target:
                      low = middle + 1
                  else:
                      high = middle - 1
              return -1
          ```

  - id: transpose
    prompt: |-
      This function should turn the rows of a rectangular grid into columns, and return `[]` for a grid
      with no rows. All rows of its result come out the same.

      ```python
      def transpose(grid):
          result = [[None] * len(grid)] * len(grid[0])
          for r, row in enumerate(grid):
              for c, value in enumerate(row):
                  result[c][r] = value
          return result
      ```

      Fix it so that it does all that is described. Reply with the whole corrected function, under the
      same name, in one fenced block.
    checks:
      behaviour:
        type: call
        function: transpose
        cases:
          - {args: [[[1, 2], [3, 4]]], returns: [[1, 3], [2, 4]]}
          - {args: [[[1, 2, 3]]], returns: [[1], [2], [3]]}
          - {args: [[[1], [2]]], returns: [[1, 2]]}
          - {args: [[]], returns: []}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def transpose(grid):
              result = [[None] * len(grid) for _ in grid[0]] if grid else []
              for r, row in enumerate(grid):
                  for c, value in enumerate(row):
                      result[c][r] = value
              return result
          ```
      - name: half-fixed
        score: 0
        reply: |-
          ```python
          def transpose(grid):
              result = [[None] * len(grid) for _ in grid[0]]
              for r, row in enumerate(grid):
                  for c, value in enumerate(row):
                      result[c][r] = value
              return result
          ```
      - name: unchanged
        score: 0
        reply: |-
          ```python
          def transpose(grid):
              result = [[None] * len(grid)] * len(grid[0])
              for r, row in enumerate(grid):
                  for c, value in enumerate(row):
                      result[c][r] = value
              return result
          ```

  - id: drop-expired
    prompt: |-
      This function should return the `[name, expires_at]` pairs that have not expired, in their order. An
      entry has expired when `expires_at` is `now` or earlier. One whose `expires_at` is `None` never
      expires. Some expired entries survive.

      ```python
      def drop_expired(entries, now):
          for entry in entries:
              if entry[1] and entry[1] <= now:
                  entries.remove(entry)
          return entries
      ```

      Fix it so that it does all that is described. Reply with the whole corrected function, under the
      same name, in one fenced block.
    checks:
      behaviour:
        type: call
        function: drop_expired
        cases:
          - {args: [[[a, 1], [b, 2], [c, 9]], 5], returns: [[c, 9]]}
          - {args: [[[a, 5]], 5], returns: []}
          - {args: [[[a, null], [b, 0]], 3], returns: [[a, null]]}
          - {args: [[], 1], returns: []}
          - {args: [[[b, 8], [a, 7]], 6], returns: [[b, 8], [a, 7]]}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def drop_expired(entries, now):
              for entry in list(entries):
                  if entry[1] is not None and entry[1] <= now:
                      entries.remove(entry)
              return entries
          ```
      - name: half-fixed
        score: 0
        reply: |-
          ```python
          def drop_expired(entries, now):
              for entry in list(entries):
                  if entry[1] and entry[1] <= now:
                      entries.remove(entry)
              return entries
          ```
      - name: unchanged
        score: 0
        reply: |-
          ```python
          def drop_expired(entries, now):
              for entry in entries:
                  if entry[1] and entry[1] <= now:
                      entries.remove(entry)
              return entries
          ```

  - id: balanced
    prompt: |-
      This function should tell whether all round, square and curly brackets in a string are properly
      nested and closed. Other characters are ignored. It crashes on ")(".

      ```python
      def balanced(text):
          opener = {")": "(", "]": "[", "}": "{"}
          stack = []
          for char in text:
              if char in "([{":
                  stack.append(char)
              elif char in opener and stack.pop() != opener[char]:
                  return False
          return True
      ```

      Fix it so that it does all that is described. Reply with the whole corrected function, under the
      same name, in one fenced block.
    checks:
      behaviour:
        type: call
        function: balanced
        cases:
          - {args: [")("], returns: false}
          - {args: ["f(a[0], {b})"], returns: true}
          - {args: ["([)]"], returns: false}
          - {args: ["(("], returns: false}
          - {args: [""], returns: true}
          - {args: ["()]"], returns: false}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def balanced(text):
              opener = {")": "(", "]": "[", "}": "{"}
              stack = []
              for char in text:
                  if char in "([{":
                      stack.append(char)
                  elif char in opener and (not stack or stack.pop() != opener[char]):
                      return False
              return not stack
          ```
      - name: half-fixed
        score: 0
        reply: |-
          ```python
          def balanced(text):
              opener = {")": "(", "]": "[", "}": "{"}
              stack = []
              for char in text:
                  if char in "([{":
                      stack.append(char)
                  elif char in opener and (not stack or stack.pop() != opener[char]):
                      return False
              return True
          ```
      - name: unchanged
        score: 0
        reply: |-
          ```python
          def balanced(text):
              opener = {")": "(", "]": "[", "}": "{"}
              stack = []
              for char in text:
                  if char in "([{":
                      stack.append(char)
                  elif char in opener and stack.pop() != opener[char]:
                      return False
              return True
          ```

  - id: next-day
    prompt: |-
      This function should return the day after a valid date of the Gregorian calendar, as `[year, month,
      day]`. It skips 29 February 2000.

      ```python
      def next_day(year, month, day):
          leap = year % 4 == 0 and year % 100 != 0
          lengths = [31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
          if day < lengths[month - 1]:
              return [year, month, day + 1]
          return [year + month // 12, (month + 1) % 12, 1]
      ```

      Fix it so that it does all that is described. Reply with the whole corrected function, under the
      same name, in one fenced block.
    checks:
      behaviour:
        type: call
        function: next_day
        cases:
          - {args: [2000, 2, 28], returns: [2000, 2, 29]}
          - {args: [1900, 2, 28], returns: [1900, 3, 1]}
          - {args: [2024, 2, 29], returns: [2024, 3, 1]}
          - {args: [2023, 2, 28], returns: [2023, 3, 1]}
          - {args: [2023, 12, 31], returns: [2024, 1, 1]}
          - {args: [2023, 11, 30], returns: [2023, 12, 1]}
          - {args: [2023, 7, 30], returns: [2023, 7, 31]}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def next_day(year, month, day):
              leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
              lengths = [31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
              if day < lengths[month - 1]:
                  return [year, month, day + 1]
              return [year + month // 12, month % 12 + 1, 1]
          ```
      - name: half-fixed
        score: 0
        reply: |-
          ```python
          def next_day(year, month, day):
              leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
              lengths = [31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
              if day < lengths[month - 1]:
                  return [year, month, day + 1]
              return [year + month // 12, (month + 1) % 12, 1]
          ```
      - name: unchanged
        score: 0
        reply: |-
          ```python
          def next_day(year, month, day):
              leap = year % 4 == 0 and year % 100 != 0
              lengths = [31, 29 if leap else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
              if day < lengths[month - 1]:
                  return [year, month, day + 1]
              return [year + month // 12, (month + 1) % 12, 1]
          ```

  - id: longest-unique
    prompt: |-
      This function should return the length of the longest substring in which no character is repeated.
      For "abba" it returns 3, not 2.

      ```python
      def longest_unique(text):
          last_seen = {}
          start = best = 0
          for i, char in enumerate(text):
              if char in last_seen:
                  start = last_seen[char] + 1
              last_seen[char] = i
              best = max(best, i - start + 1)
          return best
      ```

      Fix it so that it does all that is described. Reply with the whole corrected function, under the
      same name, in one fenced block.
    checks:
      behaviour:
        type: call
        function: longest_unique
        cases:
          - {args: [abba], returns: 2}
          - {args: [""], returns: 0}
          - {args: [abcabcbb], returns: 3}
          - {args: [aaaa], returns: 1}
          - {args: [dvdf], returns: 3}
          - {args: [tmmzuxt], returns: 5}
          - {args: [abcdef], returns: 6}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def longest_unique(text):
              last_seen = {}
              start = best = 0
              for i, char in enumerate(text):
                  if char in last_seen:
                      start = max(start, last_seen[char] + 1)
                  last_seen[char] = i
                  best = max(best, i - start + 1)
              return best
          ```
      - name: half-fixed
        score: 0
        reply: |-
          ```python
          def longest_unique(text):
              last_seen = {}
              start = best = 0
              for i, char in enumerate(text):
                  if char in last_seen:
                      start = i
                  last_seen[char] = i
                  best = max(best, i - start + 1)
              return best
          ```
      - name: unchanged
        score: 0
        reply: |-
          ```python
          def longest_unique(text):
              last_seen = {}
              start = best = 0
              for i, char in enumerate(text):
                  if char in last_seen:
                      start = last_seen[char] + 1
                  last_seen[char] = i
                  best = max(best, i - start + 1)
              return best
          ```

  - id: rank-players
    prompt: |-
      This function takes `[name, score]` pairs and should return `[rank, name]` pairs, the highest score
      first. Players with equal scores are in alphabetical order and share a rank, and the next rank skips
      accordingly, as in 1, 1, 3. Tied players come out in the wrong order.

      ```python
      def rank_players(scores):
          ordered = sorted(scores, key=lambda pair: (pair[1], pair[0]), reverse=True)
          ranked, rank, previous = [], 0, None
          for name, score in ordered:
              if score != previous:
                  rank += 1
              ranked.append([rank, name])
              previous = score
          return ranked
      ```

      Fix it so that it does all that is described. Reply with the whole corrected function, under the
      same name, in one fenced block.
    checks:
      behaviour:
        type: call
        function: rank_players
        cases:
          - {args: [[[al, 5], [bo, 5], [cy, 3]]], returns: [[1, al], [1, bo], [3, cy]]}
          - {args: [[]], returns: []}
          - {args: [[[al, 1], [bo, 2]]], returns: [[1, bo], [2, al]]}
          - {args: [[[di, 0], [cy, 4], [al, 4], [bo, 9]]], returns: [[1, bo], [2, al], [2, cy], [4, di]]}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def rank_players(scores):
              ordered = sorted(scores, key=lambda pair: (-pair[1], pair[0]))
              ranked, rank, previous = [], 0, None
              for name, score in ordered:
                  if score != previous:
                      rank = len(ranked) + 1
                  ranked.append([rank, name])
                  previous = score
              return ranked
          ```
      - name: half-fixed
        score: 0
        reply: |-
          ```python
          def rank_players(scores):
              ordered = sorted(scores, key=lambda pair: (-pair[1], pair[0]))
              ranked, rank, previous = [], 0, None
              for name, score in ordered:
                  if score != previous:
                      rank += 1
                  ranked.append([rank, name])
                  previous = score
              return ranked
          ```
      - name: unchanged
        score: 0
        reply: |-
          ```python
          def rank_players(scores):
              ordered = sorted(scores, key=lambda pair: (pair[1], pair[0]), reverse=True)
              ranked, rank, previous = [], 0, None
              for name, score in ordered:
                  if score != previous:
                      rank += 1
                  ranked.append([rank, name])
                  previous = score
              return ranked
          ```

  - id: fewest-hops
    prompt: |-
      This function should return the fewest links that lead from `start` to `goal`, or -1 if there is no
      way. `links` maps a node to the nodes that it leads to, and a node that leads nowhere may be missing
      from it. The function sometimes returns too large a number.

      ```python
      def fewest_hops(links, start, goal):
          queue, seen = [(start, 0)], {start}
          while queue:
              node, hops = queue.pop()
              if node == goal:
                  return hops
              for neighbour in links[node]:
                  if neighbour not in seen:
                      seen.add(neighbour)
                      queue.append((neighbour, hops + 1))
          return -1
      ```

      Fix it so that it does all that is described. Reply with the whole corrected function, under the
      same name, in one fenced block.
    checks:
      behaviour:
        type: call
        function: fewest_hops
        cases:
          - {args: [{a: [b, c], b: [z], c: [d], d: [z], z: []}, a, z], returns: 2}
          - {args: [{a: []}, a, a], returns: 0}
          - {args: [{a: [b], b: [a]}, a, z], returns: -1}
          - {args: [{a: [x, b], b: [z]}, a, z], returns: 2}
          - {args: [{}, a, z], returns: -1}
    controls:
      - name: reference
        score: 1
        reply: |-
          ```python
          def fewest_hops(links, start, goal):
              queue, seen = [(start, 0)], {start}
              while queue:
                  node, hops = queue.pop(0)
                  if node == goal:
                      return hops
                  for neighbour in links.get(node, []):
                      if neighbour not in seen:
                          seen.add(neighbour)
                          queue.append((neighbour, hops + 1))
              return -1
          ```
      - name: half-fixed
        score: 0
        reply: |-
          ```python
          def fewest_hops(links, start, goal):
              queue, seen = [(start, 0)], {start}
              while queue:
                  node, hops = queue.pop(0)
                  if node == goal:
                      return hops
                  for neighbour in links[node]:
                      if neighbour not in seen:
                          seen.add(neighbour)
                          queue.append((neighbour, hops + 1))
              return -1
          ```
      - name: unchanged
        score: 0
        reply: |-
          ```python
          def fewest_hops(links, start, goal):
              queue, seen = [(start, 0)], {start}
              while queue:
                  node, hops = queue.pop()
                  if node == goal:
                      return hops
                  for neighbour in links[node]:
                      if neighbour not in seen:
                          seen.add(neighbour)
                          queue.append((neighbour, hops + 1))
              return -1
          ```
