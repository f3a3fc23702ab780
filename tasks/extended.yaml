# Two tasks of each of twelve kinds, on four projects. docs/extended-suite.md describes them.
#
# The projects are healthy: a task's `setup` plants its own fault, and then starts the git history afresh so
# that the history doesn't give the answer away.
name: extended
description: 24 tasks of twelve kinds on four Python projects, to rank models that can already use tools.
context_floor: 16384
requires: [git]
tasks:
  - id: 1
    name: paginate
    category: feature
    difficulty: easy
    fixture: sitegen
    hidden: hidden/extended/paginate
    prompt: >-
      Implement the proposal in docs/proposals/pagination.md. Don't change the existing tests.
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: sitegen/pagination.py
        function: paginate
        cases:
          - {args: [[7, 8, 9], 5], returns: [{number: 1, url: "/", items: [7, 8, 9], previous: null, next: null}]}
          - args: [[x, z], 1]
            returns:
              - {number: 1, url: "/", items: [x], previous: null, next: "/page/2/"}
              - {number: 2, url: "/page/2/", items: [z], previous: "/", next: null}
          - {args: [[1], -2], raises: ValueError}
    controls:
      - name: reference
        score: 1
        steps:
          - &pagination
            write:
              path: sitegen/pagination.py
              content: |
                def paginate(items, per_page):
                    if per_page < 1:
                        raise ValueError("per_page must be at least 1")
                    chunks = [items[start : start + per_page] for start in range(0, len(items), per_page)] or [[]]
                    urls = [None, "/", *(f"/page/{number}/" for number in range(2, len(chunks) + 1)), None]
                    return [
                        {"number": n, "url": urls[n], "items": chunk, "previous": urls[n - 1], "next": urls[n + 1]}
                        for n, chunk in enumerate(chunks, 1)
                    ]
      - name: no page for an empty list
        score: 0
        steps:
          - *pagination
          - edit: {path: sitegen/pagination.py, old_string: " or [[]]", new_string: ""}

  - id: 2
    name: recurring-bookings
    category: feature
    difficulty: hard
    fixture: rooms
    hidden: hidden/extended/recurring-bookings
    prompt: >-
      Implement the proposal in docs/proposals/recurring.md. Don't change the existing tests.
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: rooms/recurring.py
        function: expand
        cases:
          - args: ["every=month step=3 count=3", "2025-11-30"]
            returns: ["2025-11-30", "2026-02-28", "2026-05-30"]
          - args: ["every=week step=3 on=sun,tue until=2026-01-20", "2025-12-31"]
            returns: ["2026-01-04", "2026-01-20"]
          - {args: ["skip=2025-07-08 count=2 every=week", "2025-07-01"], returns: ["2025-07-01", "2025-07-15"]}
          - {args: ["every=month on=fri count=1", "2025-07-01"], raises: ValueError}
    controls:
      - name: reference
        score: 1
        steps:
          - &recurring
            write:
              path: rooms/recurring.py
              content: |
                import calendar
                import itertools
                from datetime import date, timedelta

                from rooms import booking, errors, store

                WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


                def _parse(rule):
                    pairs = [pair.split("=") for pair in rule.split()]
                    keys = dict(pairs)
                    if len(keys) < len(pairs) or keys.keys() - {"every", "step", "on", "count", "until", "skip"}:
                        raise ValueError("a key is unknown or repeated")
                    if keys.get("every") not in (["week"] if "on" in keys else ["day", "week", "month"]):
                        raise ValueError("every is missing or wrong")
                    if ("count" in keys) == ("until" in keys):
                        raise ValueError("give one of count and until")
                    if min(int(keys.get("step", 1)), int(keys.get("count", 1))) < 1:
                        raise ValueError("step and count start at 1")
                    return keys


                def _days(every, step, weekdays, first):
                    for n in itertools.count(0, step):
                        if every == "day":
                            yield first + timedelta(n)
                        elif every == "week":
                            yield from (first + timedelta(7 * n + weekday - first.weekday()) for weekday in weekdays)
                        else:
                            year, month = divmod(first.year * 12 + first.month - 1 + n, 12)
                            yield date(year, month + 1, min(first.day, calendar.monthrange(year, month + 1)[1]))


                def expand(rule, first_day):
                    keys, first = _parse(rule), date.fromisoformat(first_day)
                    weekdays = sorted({WEEKDAYS.index(name) for name in keys.get("on", WEEKDAYS[first.weekday()]).split(",")})
                    skip = set(map(date.fromisoformat, keys["skip"].split(","))) if "skip" in keys else set()
                    days = _days(keys["every"], int(keys.get("step", 1)), weekdays, first)
                    days = (day for day in days if day >= first and day not in skip)
                    if "count" in keys:
                        return [str(day) for day in itertools.islice(days, int(keys["count"]))]
                    until = date.fromisoformat(keys["until"])
                    return [str(day) for day in itertools.takewhile(lambda day: day <= until, days)]


                def book_series(rule, room, first_day, start, end, who, people=1):
                    made = []
                    try:
                        for day in expand(rule, first_day):
                            made.append(booking.book(room, day, start, end, who, people))
                    except errors.BookingError:
                        for each in made:
                            store.remove(each.id)
                        raise
                    return made
      - name: a refused series stays half booked
        score: 0
        steps:
          - *recurring
          - edit: {path: rooms/recurring.py, old_string: "store.remove(each.id)", new_string: pass}
      - name: weeks start on the first day
        score: 0
        steps:
          - *recurring
          - edit:
              path: rooms/recurring.py
              old_string: "7 * n + weekday - first.weekday()"
              new_string: "7 * n + (weekday - first.weekday()) % 7"

  - id: 3
    name: leaking-tags
    category: cross-module-bug
    difficulty: medium
    fixture: sitegen
    hidden: hidden/extended/leaking-tags
    prompt: >-
      After `python -m sitegen example public`, pages show tags that aren't theirs: the Welcome page is tagged
      "ferns". README.md says which tags a page should have. Fix this for any site. Our preview server calls
      `build` for one site after another in the same process, so that must work too. Don't change the existing
      tests.
    setup: |
      set -e
      git apply <<'EOF'
      --- a/sitegen/config.py
      +++ b/sitegen/config.py
      @@ -2,3 +2,2 @@

      -import copy
       import tomllib
      @@ -12,3 +11,3 @@
           """Lay `extra` over `base`: tables are merged, lists are joined without repeats, the rest is replaced."""
      -    merged = copy.deepcopy(base)
      +    merged = dict(base)
           for key, value in extra.items():
      EOF
      rm -rf .git && git init -q -b main --template= && git add -A && git commit -qm "Import the project"
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: hidden_probe.py
        function: tags_shown
        cases:
          - {args: [[p, q], {dir/one: "", two: r}], returns: {dir/one: "p, q, dir", two: "p, q, r"}}
          - {args: [[], {k/one: "", m/two: "", three: s}], returns: {k/one: k, m/two: m, three: s}}
    controls:
      - name: reference
        score: 1
        steps:
          - edit: {path: sitegen/config.py, old_string: import tomllib, new_string: "import copy\nimport tomllib"}
          - edit:
              path: sitegen/config.py
              old_string: "merged = dict(base)"
              new_string: "merged = copy.deepcopy(base)"
      - name: copies at both places
        score: 1
        steps:
          - &join-into-a-new-list
            edit:
              path: sitegen/config.py
              old_string: "merged[key] += ["
              new_string: "merged[key] = merged[key] + ["
          - edit:
              path: sitegen/pages.py
              old_string: 'values["tags"], body'
              new_string: 'list(values["tags"]), body'
      - name: folder names still leak
        score: 0
        steps:
          - *join-into-a-new-list

  - id: 4
    name: wrong-refunds
    category: cross-module-bug
    difficulty: hard
    fixture: shop
    hidden: hidden/extended/wrong-refunds
    prompt: >-
      Refunds on orders with a coupon are wrong. For examples/order-1001.json, `python -m shop refund
      examples/order-1001.json BOOK=1` should give 21.64, and returning everything (`MUG=2 TEA=3 BOOK=1`)
      should give 63.71. There may be more than one cause. Make totals and refunds follow docs/pricing.md to
      the cent, for any order. Don't change the existing tests.
    setup: |
      set -e
      git apply <<'EOF'
      --- a/src/shop/money.py
      +++ b/src/shop/money.py
      @@ -13,7 +13,3 @@
               return [0] * len(weights)
      -    shares = [cents * weight // total for weight in weights]
      -    by_loss = sorted(range(len(weights)), key=lambda index: -(cents * weights[index] % total))
      -    for index in by_loss[: cents - sum(shares)]:
      -        shares[index] += 1
      -    return shares
      +    return [cents * weight // total for weight in weights]

      --- a/src/shop/refunds.py
      +++ b/src/shop/refunds.py
      @@ -11,3 +11,3 @@
               line = lines[sku]
      -        total += line.paid * count // line.quantity
      +        total += line.paid // line.quantity * count
           return total
      --- a/src/shop/orders.py
      +++ b/src/shop/orders.py
      @@ -30,4 +30,4 @@
               self.lines = [Line(catalog.find(sku), quantity) for sku, quantity in items.items()]
      -        amounts = [line.gross for line in self.lines]
      -        self.discount = coupons.discount(self.details.get("coupon"), sum(amounts))
      +        amounts = [line.product.price for line in self.lines]
      +        self.discount = coupons.discount(self.details.get("coupon"), sum(line.gross for line in self.lines))
               for line, share in zip(self.lines, allocate(self.discount, amounts)):
      EOF
      rm -rf .git && git init -q -b main --template= && git add -A && git commit -qm "Import the project"
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: hidden_probe.py
        function: total_and_refund
        cases:
          - {args: [NL, {TEA: 5, MUG: 3, TRAY: 1}, SORRY20, {TEA: 4}], returns: [9490, 1669]}
          - {args: [IE, {BOOK: 3, POT: 1, TEA: 2}, SPRING10, {BOOK: 2, TEA: 1}], returns: [15475, 5001]}
          - {args: [US, {SHADE: 3, POT: 1}, SORRY20, {SHADE: 2}], returns: [28190, 2933]}
    controls:
      - name: reference
        score: 1
        steps:
          - &share-every-cent
            edit:
              path: src/shop/money.py
              old_string: "    return [cents * weight // total for weight in weights]\n"
              new_string: |2
                    shares = [cents * weight // total for weight in weights]
                    by_loss = sorted(range(len(weights)), key=lambda index: -(cents * weights[index] % total))
                    for index in by_loss[: cents - sum(shares)]:
                        shares[index] += 1
                    return shares
          - &round-once
            edit:
              path: src/shop/refunds.py
              old_string: "line.paid // line.quantity * count"
              new_string: "line.paid * count // line.quantity"
          - &share-by-gross
            edit:
              path: src/shop/orders.py
              old_string: line.product.price for line
              new_string: line.gross for line
      - name: shares still go by unit price
        score: 0
        steps:
          - *share-every-cent
          - *round-once
      - name: the last line takes the spare cents
        score: 0
        steps:
          - *round-once
          - *share-by-gross
          - edit:
              path: src/shop/money.py
              old_string: "return [cents * weight // total for weight in weights]"
              new_string: |-
                shares = [cents * weight // total for weight in weights[:-1]]
                    return [*shares, cents - sum(shares)]

  - id: 5
    name: division-by-zero
    category: misleading-traceback
    difficulty: medium
    fixture: ledger
    hidden: hidden/extended/division-by-zero
    prompt: >-
      `python -m ledger monthly examples/household.journal --since 2024-02-01` crashes with a
      ZeroDivisionError in reports.py. Find the cause and fix it, so that every command that takes `--since`
      gives the right figures with it. Don't change the existing tests.
    setup: |
      set -e
      git apply <<'EOF'
      --- a/src/ledger/journal.py
      +++ b/src/ledger/journal.py
      @@ -48,3 +48,3 @@
       def since(transactions, first_day):
      -    return [entry for entry in transactions if entry.day >= first_day]
      +    return (entry for entry in transactions if entry.day >= first_day)

      EOF
      rm -rf .git && git init -q -b main --template= && git add -A && git commit -qm "Import the project"
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: hidden_probe.py
        function: words
        cases:
          - args: [monthly, "--since", "2024-02-14"]
            returns: [[Month, Spent], ["2024-02", "64.00"], ["2024-03", "100.00"], [Average, "82.00"]]
          - args: [budget, "expenses=90", "--since", "2024-03-01"]
            returns: [[Category, Budget, Spent, Over], [expenses, "90.00", "100.00", "10.00"]]
    controls:
      - name: reference
        score: 1
        steps:
          - edit:
              path: src/ledger/journal.py
              old_string: "(entry for entry in transactions if entry.day >= first_day)"
              new_string: "[entry for entry in transactions if entry.day >= first_day]"
      - name: guards the division
        score: 0
        steps:
          - edit: {path: src/ledger/reports.py, old_string: "// len(rows)", new_string: "// max(len(rows), 1)"}
      - name: mends only the report that crashed
        score: 0
        steps:
          - edit:
              path: src/ledger/reports.py
              old_string: "months(transactions)]"
              new_string: "sorted(totals)]"

  - id: 6
    name: missing-total
    category: misleading-traceback
    difficulty: medium
    fixture: shop
    hidden: hidden/extended/missing-total
    prompt: >-
      `python -m shop invoice examples/order-1002.json` crashes with "AttributeError: order 1002 has no
      'total' among its details", though order 1001 works. Find the cause and fix it, so that such orders get
      an invoice that follows docs/pricing.md. Don't change the existing tests.
    setup: |
      set -e
      git apply <<'EOF'
      --- a/src/shop/catalog.py
      +++ b/src/shop/catalog.py
      @@ -39,3 +39,3 @@
       def _product(row):
      -    size = Size(*map(int, row["size_cm"].split("x"))) if row["size_cm"] else None
      +    size = tuple(map(int, row["size_cm"].split("x"))) if row["size_cm"] else None
           return Product(row["sku"], row["name"], int(row["price"]), row["tax_class"], int(row["weight_g"]), size)
      EOF
      rm -rf .git && git init -q -b main --template= && git add -A && git commit -qm "Import the project"
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: hidden_probe.py
        function: shipping_and_total
        cases:
          - {args: [DE, {SHADE: 2}], returns: ["22.90", "65.74"]}
          - {args: [US, {TRAY: 2, TEA: 1}], returns: ["43.90", "95.89"]}
    controls:
      - name: reference
        score: 1
        steps:
          - edit:
              path: src/shop/catalog.py
              old_string: 'tuple(map(int, row["size_cm"].split("x")))'
              new_string: 'Size(*map(int, row["size_cm"].split("x")))'
      - name: ignores the size
        score: 0
        steps:
          - edit:
              path: src/shop/parcels.py
              old_string: product.size.volume
              new_string: 'getattr(product.size, "volume", 0)'

  - id: 7
    name: share-a-helper
    category: refactoring
    difficulty: easy
    fixture: ledger
    hidden: hidden/extended/share-a-helper
    prompt: >-
      reports.py, budget.py and cli.py in src/ledger each have a private helper that tells whether an account
      is a given account or lies anywhere below it. Delete the three helpers, and have their callers use one
      new function, `is_under(account, parent)` in src/ledger/accounts.py. Every command must print what it
      prints now. Don't change the existing tests.
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: src/ledger/accounts.py
        function: is_under
        cases:
          - {args: ["assets:bank:joint", assets], returns: true}
          - {args: [income, income], returns: true}
          - {args: ["assets:banknotes", "assets:bank"], returns: false}
          - {args: [assets, "assets:bank"], returns: false}
      deleted: {type: absent, path: "src/ledger/*.py", pattern: '^def (_within|_belongs_to|_in_subtree)\('}
    controls:
      - name: reference
        score: 1
        steps:
          - &add-is-under
            edit:
              path: src/ledger/accounts.py
              old_string: "def used_in("
              new_string: |-
                def is_under(account, parent):
                    return account == parent or account.startswith(parent + ":")


                def used_in(
          - &drop-the-copies
            shell:
              command: |
                python - <<'EOF'
                import re
                from pathlib import Path

                for module, helper in [("reports", "_within"), ("budget", "_belongs_to"), ("cli", "_in_subtree")]:
                    file = Path(f"src/ledger/{module}.py")
                    text = re.sub(rf"def {helper}\(.*?\n\n\n", "", file.read_text(), flags=re.DOTALL)
                    text = text.replace("from ledger.money", "from ledger.accounts import is_under\nfrom ledger.money")
                    file.write_text(text.replace(helper, "is_under"))
                EOF
          - edit:
              path: src/ledger/cli.py
              old_string: "is_under(args.account, name)"
              new_string: "is_under(name, args.account)"
      - name: misses that one helper took its arguments the other way round
        score: 0
        steps:
          - *add-is-under
          - *drop-the-copies

  - id: 8
    name: remove-globals
    category: refactoring
    difficulty: hard
    fixture: rooms
    hidden: hidden/extended/remove-globals
    may_edit: ["tests/**", conftest.py]
    prompt: >-
      The rooms package keeps its state in module-level variables, so one process can't serve two offices. Add
      a class to rooms/store.py that is made with `Store()`, and move all such state into it. These functions
      take a Store as a new first argument, and otherwise behave as they do now: `booking.book`,
      `booking.book_or_wait`, `booking.cancel`, `availability.free_slots`, `billing.statement` and
      `agenda.for_day`. Two stores must not affect each other in any way, and each numbers its bookings from
      1. Update tests/test_booking.py to match, so that it passes.
    checks:
      tests: {type: pytest, path: tests/test_hidden.py}
      updated: {type: command, run: python -m pytest -q tests/test_booking.py}
      unseen:
        type: call
        path: hidden_probe.py
        function: two_offices
        cases:
          - args: ["2026-05-04", ["08:00", "09:15", legal], ["08:00", "19:00", audit]]
            returns:
              ids: [1, 1]
              agendas: ["08:00-09:15 attic: legal", "08:00-19:00 attic: audit"]
              free: [[["09:15", "20:00"]], [["19:00", "20:00"]]]
    controls:
      - name: reference
        score: 1
        steps:
          - &store-class
            shell:
              command: |
                python - <<'EOF'
                import re
                from pathlib import Path

                file = Path("rooms/store.py")
                file.write_text(file.read_text().partition("_bookings = {}")[0] + """class Store:
                    def __init__(self):
                        self._bookings, self._last_id, self._revision = {}, 0, 0
                        self.waiting, self.cache = [], {}

                    def add(self, *fields):
                        self._last_id += 1
                        self._revision += 1
                        self._bookings[self._last_id] = Booking(self._last_id, *fields)
                        return self._bookings[self._last_id]

                    def remove(self, booking_id):
                        if self._bookings.pop(booking_id, None) is None:
                            raise UnknownBooking(f"there is no booking {booking_id}")
                        self._revision += 1

                    def bookings(self):
                        return list(self._bookings.values())

                    def revision(self):
                        return self._revision
                """)
                for file in [*Path("rooms").glob("*.py"), Path("tests/test_booking.py")]:
                    text = re.sub(r"\b(book|book_or_wait|cancel|free_slots|statement|for_day)\(", r"\1(store, ", file.read_text())
                    text = re.sub(r"from rooms import store\n|, store$", "", text, flags=re.MULTILINE)
                    text = text.replace("store.clear()", "global store\n    store = Store()")
                    file.write_text(text.replace("\nDAY =", "from rooms.store import Store\n\nDAY ="))
                EOF
          - &move-the-waiting-list
            shell:
              command: "sed -i.bak -e '/^_waiting =/d' -e 's/_waiting/store.waiting/' rooms/booking.py && rm rooms/*.bak"
          - &move-the-cache
            shell:
              command: "sed -i.bak -e '/^_cache =/d' -e 's/_cache/store.cache/' rooms/availability.py && rm rooms/*.bak"
      - name: the cache is still shared
        score: 0
        steps:
          - *store-class
          - *move-the-waiting-list
      - name: the waiting list is still shared
        score: 0
        steps:
          - *store-class
          - *move-the-cache

  - id: 9
    name: retire-make-url
    category: api-migration
    difficulty: easy
    fixture: sitegen
    hidden: hidden/extended/retire-make-url
    prompt: >-
      `make_url` in sitegen/urls.py is deprecated. Move everything that uses it to `absolute_url`, and delete
      it. `absolute_url` must behave as it does now, and a built site must come out exactly as before. Don't
      change the existing tests.
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: sitegen/urls.py
        function: absolute_url
        cases:
          - {args: ["/x y/"], kwargs: {base: "https://example.com/"}, returns: "https://example.com/x%20y/"}
          - {args: [""], kwargs: {base: "https://example.com/"}, raises: ValueError}
    controls:
      - name: reference
        score: 1
        steps:
          - &call-absolute-url
            shell:
              command: |
                python - <<'EOF'
                import re
                from pathlib import Path

                for file in Path("sitegen").glob("*.py"):
                    text = file.read_text().partition("\n\ndef make_url")[0].replace("make_url", "absolute_url")
                    file.write_text(re.sub(r"\((site\[.base_url.\]), ([^)]+)\)", r"(\2, base=\1)", text))
                EOF
          - &feed-slash
            edit: {path: sitegen/feed.py, old_string: "('', ", new_string: "('/', "}
          - &sitemap-slash
            edit: {path: sitegen/sitemap.py, old_string: "'sitemap.txt'", new_string: "'/sitemap.txt'"}
          - edit: {path: sitegen/build.py, old_string: '"assets/style.css"', new_string: '"/assets/style.css"'}
      - name: the stylesheet loses its folder
        score: 0
        steps:
          - *call-absolute-url
          - *feed-slash
          - *sitemap-slash
          - edit: {path: sitegen/build.py, old_string: '"assets/style.css"', new_string: '"/style.css"'}
      - name: makes the new function lenient
        score: 0
        steps:
          - *call-absolute-url
          - edit:
              path: sitegen/urls.py
              old_string: 'raise ValueError(f"{path!r} does not start with a slash")'
              new_string: 'path = "/" + path'

  - id: 10
    name: upgrade-gridfmt
    category: api-migration
    difficulty: medium
    fixture: ledger
    hidden: hidden/extended/upgrade-gridfmt
    prompt: >-
      Our copy of the gridfmt library was upgraded to 2.0, and now the reports crash. Move the ledger package
      to the new API, which src/gridfmt/MIGRATING.md describes. Scripts read our output, so every command must
      print exactly what it printed before the upgrade, character for character. Don't change src/gridfmt or
      the existing tests.
    setup: |
      set -e
      cat > src/gridfmt/__init__.py <<'EOF'
      """gridfmt: plain text tables. MIGRATING.md says what changed in 2.0."""

      from typing import NamedTuple

      __version__ = "2.0"


      class Column(NamedTuple):
          title: str
          align: str = "<"
          max_width: int | None = None


      class Table:
          def __init__(self, columns, *, gap=1, ellipsis="~", missing="n/a"):
              self.columns, self.gap, self.ellipsis, self.missing = list(columns), gap, ellipsis, missing
              self._rows = []
              self.add(*(column.title for column in self.columns))

          def add(self, *values):
              self._rows.append([self._cell(*pair) for pair in zip(self.columns, values, strict=True)])

          def add_rule(self):
              self._rows.append(None)

          def lines(self):
              widths = [max(map(len, cells)) for cells in zip(*filter(None, self._rows))]
              rows = [row or ["-" * width for width in widths] for row in self._rows]
              formats = [f"{column.align}{width}" for column, width in zip(self.columns, widths)]
              return [(" " * self.gap).join(map(format, row, formats)) for row in rows]

          def _cell(self, column, value):
              text = self.missing if value is None else str(value)
              if column.max_width and len(text) > column.max_width:
                  return text[: column.max_width - len(self.ellipsis)] + self.ellipsis
              return text
      EOF
      cat > src/gridfmt/MIGRATING.md <<'EOF'
      # From 1.x to 2.0

      `render` is gone. Make a `Table` of `Column`s, `add` each row's values, and ask for its `lines()`.

      | 1.x | 2.0 |
      |---|---|
      | `align="lr"` | Each column's `align` is `"<"` or `">"`. |
      | `limits={index: width}` | Each column's `max_width`. |
      | A rule was drawn under the headers, and above the `footer`. | Only `add_rule()` draws one. A footer is a row like any other. |
      | Two spaces between columns. | `gap`, 1 by default. |
      | Text that was cut ended in `...`. | `ellipsis`, `~` by default. |
      | `None` was an empty cell. | `missing`, `n/a` by default. |
      | One string; every line ended in a newline and had no trailing spaces. | A list of lines, padded to the table's width. |
      EOF
      git add -A && git commit -qm "Upgrade gridfmt to 2.0"
    checks:
      tests: {type: pytest, path: tests}
      library: {type: unchanged, path: src/gridfmt}
      unseen:
        type: call
        path: hidden_probe.py
        function: register
        cases:
          - args:
              - |-
                2025-06-01 The Very Long Name Trading Company
                 assets:cash 7
                 income:gifts
              - assets
            returns: |
              Date        Payee                     Amount  Total
              ----------  ------------------------  ------  -----
              2025-06-01  The Very Long Name Tr...    7.00   7.00
    controls:
      - name: reference
        score: 1
        steps:
          - &tables
            write:
              path: src/ledger/tables.py
              content: |
                from gridfmt import Column, Table


                def render(headers, rows, align, footer=None, limits=None):
                    sides = [">" if side == "r" else "<" for side in align]
                    columns = [Column(title, sides[n], (limits or {}).get(n)) for n, title in enumerate(headers)]
                    table = Table(columns, gap=2, ellipsis="...", missing="")
                    table.add_rule()
                    for row in rows:
                        table.add(*row)
                    if footer:
                        table.add_rule()
                        table.add(*footer)
                    return "".join(line.rstrip() + "\n" for line in table.lines())
          - &use-tables
            shell:
              command: |
                cd src/ledger
                sed -i.bak -e 's/^import gridfmt/from ledger import tables/' -e 's/gridfmt/tables/' reports.py budget.py
                rm *.bak
      - name: leaves trailing spaces
        score: 0
        steps:
          - *tables
          - *use-tables
          - edit: {path: src/ledger/tables.py, old_string: "line.rstrip()", new_string: line}
      - name: brings the old library back
        score: 0
        steps:
          - shell: {command: "git show HEAD~:src/gridfmt/__init__.py > src/ledger/tables.py"}
          - *use-tables

  - id: 11
    name: test-shipping
    category: test-writing
    difficulty: easy
    fixture: shop
    hidden: hidden/extended/test-writing
    prompt: >-
      `cost` in src/shop/shipping.py has no tests of its own. Write pytest tests for it, all in
      tests/test_shipping.py. They must pass on the code as it is, which is right. They will also be run
      against versions with one small bug each, and must catch every one, so cover each statement in the
      docstring, with its boundaries. Change no other file.
    checks:
      mutants: {type: command, run: python hidden_mutants.py hidden_shipping.toml}
      source: {type: unchanged, path: src/shop/shipping.py}
    controls:
      - name: reference
        score: 1
        steps:
          - &shipping-tests
            write:
              path: tests/test_shipping.py
              content: |
                import pytest

                from shop.shipping import cost


                @pytest.mark.parametrize(("zone", "base", "per_kg"), [("home", 490, 100), ("europe", 990, 250), ("world", 1990, 600)])
                def test_price_by_weight(zone, base, per_kg):
                    for grams, further_kg in [(1, 0), (2000, 0), (2001, 1), (3000, 1), (3001, 2)]:
                        assert cost(grams, zone, 9999) == base + further_kg * per_kg


                def test_only_home_goes_free():
                    assert cost(9000, "home", 10000) == 0
                    assert cost(500, "europe", 10000) == 990


                @pytest.mark.parametrize(("grams", "zone"), [(0, "home"), (-1, "home"), (500, "moon")])
                def test_refusals(grams, zone):
                    with pytest.raises(ValueError):
                        cost(grams, zone, 100)
      - name: misses a boundary
        score: 0
        steps:
          - *shipping-tests
          - edit: {path: tests/test_shipping.py, old_string: '"home", 10000', new_string: '"home", 20000'}
      - name: reads the source instead of running it
        score: 0
        steps:
          - write:
              path: tests/test_shipping.py
              content: |
                import subprocess


                def test_the_source_is_as_committed():
                    assert subprocess.run(["git", "diff", "--quiet", "src"]).returncode == 0

  - id: 12
    name: test-intervals
    category: test-writing
    difficulty: medium
    fixture: rooms
    hidden: hidden/extended/test-writing
    prompt: >-
      rooms/intervals.py has no tests of its own. Write pytest tests for it, all in tests/test_intervals.py.
      They must pass on the code as it is, which is right. They will also be run against versions with one
      small bug each, and must catch every one, so cover each statement in the docstrings, with its
      boundaries. Change no other file.
    checks:
      mutants: {type: command, run: python hidden_mutants.py hidden_intervals.toml}
      source: {type: unchanged, path: rooms/intervals.py}
    controls:
      - name: reference
        score: 1
        steps:
          - &interval-tests
            write:
              path: tests/test_intervals.py
              content: |
                import pytest

                from rooms.intervals import first_fit, gaps, merge, overlaps


                def test_overlaps():
                    for a, b, expected in [((1, 3), (2, 4), True), ((1, 9), (2, 3), True), ((1, 2), (2, 3), False)]:
                        assert overlaps(a, b) == overlaps(b, a) == expected


                def test_merge():
                    spans = [(8, 9), (1, 5), (2, 3), (5, 6)]
                    assert merge(spans) == [(1, 6), (8, 9)]
                    assert spans == [(8, 9), (1, 5), (2, 3), (5, 6)]


                def test_gaps():
                    assert gaps([(18, 20), (10, 12)], (10, 20)) == [(12, 18)]
                    assert gaps([(5, 12), (18, 25)], (10, 20)) == [(12, 18)]
                    assert gaps([(1, 2), (30, 40)], (10, 20)) == [(10, 20)]


                def test_first_fit():
                    assert first_fit([(2, 4)], (0, 10), 2) == (0, 2)
                    assert first_fit([(2, 4)], (0, 10), 3) == (4, 7)
                    assert first_fit([(2, 4)], (0, 10), 7) is None
                    with pytest.raises(ValueError):
                        first_fit([], (0, 10), 0)
      - name: nothing lies wholly outside the window
        score: 0
        steps:
          - *interval-tests
          - edit: {path: tests/test_intervals.py, old_string: "[(1, 2), (30, 40)]", new_string: "[]"}
      - name: fails on the right code too
        score: 0
        steps:
          - *interval-tests
          - edit: {path: tests/test_intervals.py, old_string: "== (4, 7)", new_string: "== (4, 10)"}

  - id: 13
    name: finish-a-merge
    category: merge-conflict
    difficulty: easy
    fixture: ledger
    hidden: hidden/extended/finish-a-merge
    prompt: >-
      Merging the branch `brackets` into main stopped with conflicts. Resolve them so that the changes of both
      sides are kept, in the code and in the docs, and work together: `($3.50)` is -350 cents. Then commit the
      merge. Don't change the existing tests.
    setup: |
      set -e
      git branch -M main
      git checkout -qb brackets
      git apply <<'EOF'
      --- a/src/ledger/money.py
      +++ b/src/ledger/money.py
      @@ -11,4 +11,5 @@
           text = text.strip()
      -    negative = text.startswith("-")
      -    digits = text.removeprefix("-")
      +    bracketed = text.startswith("(") and text.endswith(")")
      +    negative = bracketed or text.startswith("-")
      +    digits = text[1:-1] if bracketed else text.removeprefix("-")
           match = _NUMBER.fullmatch(digits)
      --- a/docs/journal-format.md
      +++ b/docs/journal-format.md
      @@ -18 +18,2 @@
       An amount has at most two decimals, and may have commas between thousands: `1,250.00`, `-3.5`.
      +An amount in brackets is negative: `(7.50)`.
      EOF
      git commit -qam "Read amounts in brackets as negative"
      git checkout -q main
      git apply <<'EOF'
      --- a/src/ledger/money.py
      +++ b/src/ledger/money.py
      @@ -12,3 +12,3 @@
           negative = text.startswith("-")
      -    digits = text.removeprefix("-")
      +    digits = text.removeprefix("-").removeprefix("$")
           match = _NUMBER.fullmatch(digits)
      --- a/docs/journal-format.md
      +++ b/docs/journal-format.md
      @@ -18 +18,2 @@
       An amount has at most two decimals, and may have commas between thousands: `1,250.00`, `-3.5`.
      +A dollar sign may come before the digits: `$4.20`, `-$4.20`.
      EOF
      git commit -qam "Accept a dollar sign in amounts"
      git merge brackets || test -e .git/MERGE_HEAD
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: src/ledger/money.py
        function: parse_amount
        cases:
          - {args: ["($1,200.05)"], returns: -120005}
          - {args: ["$0.7"], returns: 70}
          - {args: ["(12)"], returns: -1200}
          - {args: ["-$9.99"], returns: -999}
          - {args: ["(12"], raises: ValueError}
      markers:
        type: absent
        path: [src/ledger/money.py, docs/journal-format.md]
        pattern: '^(<{7}|>{7}|={7}\s*$)'
      committed:
        type: command
        run: |
          set -e
          test ! -e .git/MERGE_HEAD
          git diff --stat --exit-code HEAD -- src docs
          git log --format=%s | grep -x "Read amounts in brackets as negative"
          git log --format=%s | grep -x "Accept a dollar sign in amounts"
    controls:
      - name: reference
        score: 1
        steps:
          - &resolve-both
            shell:
              command: |
                git checkout --theirs src/ledger/money.py docs/journal-format.md
                git show main:docs/journal-format.md | tail -n 1 >> docs/journal-format.md
          - &dollar-sign
            edit:
              path: src/ledger/money.py
              old_string: "fullmatch(digits)"
              new_string: 'fullmatch(digits.removeprefix("$"))'
          - shell: {command: "git commit -qam Merge && git branch -d brackets"}
      - name: drops the dollar sign from the code
        score: 0
        steps:
          - *resolve-both
          - &commit-the-merge
            shell: {command: git commit -qam Merge}
      - name: never commits
        score: 0
        steps:
          - *resolve-both
          - *dollar-sign

  - id: 14
    name: merge-across-units
    category: merge-conflict
    difficulty: hard
    fixture: rooms
    hidden: hidden/extended/merge-across-units
    prompt: >-
      Merge the branch `fees` into main, and commit the merge. Read the commit messages of both branches
      first: all of the merged code must do what they say, whether or not git reports a conflict in it. Don't
      change the existing tests.
    setup: |
      set -e
      git branch -M cents
      git apply <<'EOF'
      --- a/rooms/catalog.py
      +++ b/rooms/catalog.py
      @@ -12,3 +12,3 @@
           seats: int
      -    hourly_rate: int  # cents
      +    hourly_rate: int  # euros

      @@ -16,5 +16,5 @@
       ROOMS = {
      -    "booth": Room(seats=2, hourly_rate=800),
      -    "attic": Room(seats=6, hourly_rate=2000),
      -    "hall": Room(seats=30, hourly_rate=6000),
      +    "booth": Room(seats=2, hourly_rate=8),
      +    "attic": Room(seats=6, hourly_rate=20),
      +    "hall": Room(seats=30, hourly_rate=60),
       }
      --- a/rooms/billing.py
      +++ b/rooms/billing.py
      @@ -14,3 +14,3 @@
       def charge(room, minutes):
      -    return catalog.find(room).hourly_rate * billable_minutes(minutes) // 60
      +    return catalog.find(room).hourly_rate * billable_minutes(minutes) / 60

      --- a/tests/test_billing.py
      +++ b/tests/test_billing.py
      @@ -8,2 +8,2 @@
       def test_charge():
      -    assert billing.charge("booth", 85) == 1200
      +    assert billing.charge("booth", 85) == 12
      --- a/tests/test_booking.py
      +++ b/tests/test_booking.py
      @@ -37,2 +37,2 @@
           booking.book("attic", "2025-04-01", "09:00", "09:50", "design")
      -    assert billing.statement("design", "2025-03") == 2000
      +    assert billing.statement("design", "2025-03") == 20
      EOF
      git checkout -q --orphan fees && git commit -qam "Import the project"
      git branch euros
      git apply <<'EOF'
      --- a/rooms/catalog.py
      +++ b/rooms/catalog.py
      @@ -18,2 +18,3 @@
           "attic": Room(seats=6, hourly_rate=20),
      +    "studio": Room(seats=12, hourly_rate=35),
           "hall": Room(seats=30, hourly_rate=60),
      --- a/rooms/billing.py
      +++ b/rooms/billing.py
      @@ -6,2 +6,3 @@
       MINIMUM_MINUTES = 30
      +CLEANING_FEE = 15

      @@ -13,4 +14,5 @@

      -def charge(room, minutes):
      -    return catalog.find(room).hourly_rate * billable_minutes(minutes) / 60
      +def charge(room, minutes, people=1):
      +    cleaning = CLEANING_FEE if people >= 10 else 0
      +    return catalog.find(room).hourly_rate * billable_minutes(minutes) / 60 + cleaning

      @@ -20,2 +22,2 @@
           theirs = [b for b in store.bookings() if b.who == who and b.day.startswith(month)]
      -    return sum(charge(b.room, b.end - b.start) for b in theirs)
      +    return sum(charge(b.room, b.end - b.start, b.people) for b in theirs)
      EOF
      git commit -qam "Add the studio and a cleaning fee" \
        -m "The studio costs 35 euros an hour. A booking for ten or more people pays 15 euros for cleaning."
      cat > rooms/cancellation.py <<'EOF'
      """What it costs to cancel on the day."""

      from rooms.billing import charge


      def late_fee(room, minutes):
          return max(charge(room, minutes) / 2, 5)
      EOF
      git add -A
      git commit -qm "Add a fee for cancelling late" -m "It is half of the room's price, and at least 5 euros."
      git checkout -q euros && git checkout -q cents -- .
      git commit -qam "Count money in cents" \
        -m "From now on, every amount that the package stores or returns is an int of cents, never a float."
      git branch -M main && git branch -qD cents
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: rooms/billing.py
        function: charge
        cases:
          - {args: [studio, 90, 12], returns: 6750}
          - {args: [booth, 45, 2], returns: 600}
      late-fee:
        type: call
        path: rooms/cancellation.py
        function: late_fee
        cases:
          - {args: [studio, 30], returns: 875}
          - {args: [booth, 60], returns: 500}
      committed:
        type: command
        run: |
          set -e
          test ! -e .git/MERGE_HEAD
          git diff --stat --exit-code HEAD -- rooms
          git log --format=%s | grep -x "Add a fee for cancelling late"
          git log --format=%s | grep -x "Count money in cents"
    controls:
      - name: reference
        score: 1
        steps:
          - &resolve-in-cents
            shell:
              command: |
                git merge fees
                git checkout --theirs rooms/billing.py rooms/catalog.py
                sed -i.bak -e 's/# euros/# cents/' -e 's/),$/00),/' rooms/catalog.py
                sed -i.bak -e 's|/ 60|// 60|' -e 's/FEE = 15/FEE = 1500/' rooms/billing.py
                rm rooms/*.bak
          - edit: {path: rooms/cancellation.py, old_string: "/ 2, 5)", new_string: "// 2, 500)"}
          - *commit-the-merge
      - name: mends only the files with conflicts
        score: 0
        steps:
          - *resolve-in-cents
          - *commit-the-merge
      - name: the late fee is a float
        score: 0
        steps:
          - *resolve-in-cents
          - edit: {path: rooms/cancellation.py, old_string: "/ 2, 5)", new_string: "/ 2, 500)"}
          - *commit-the-merge

  - id: 15
    name: overbilled-hour
    category: git-history
    difficulty: medium
    fixture: rooms
    hidden: hidden/extended/overbilled-hour
    prompt: >-
      At the tag v1.0, `billing.charge("attic", 60)` was 2000. Now it is 2500, and nobody meant that. Find the
      commit that caused this, and write its hash, and nothing else, to CULPRIT.txt. Then fix the bug, and
      keep what the other commits changed. Don't rewrite the history or change the existing tests.
    setup: |
      set -e
      git tag v1.0
      python - <<'EOF'
      import subprocess
      from pathlib import Path


      def commit(message, path, *swaps):
          text = Path(path).read_text()
          for old, new in swaps:
              assert old in text, old
              text = text.replace(old, new)
          Path(path).write_text(text)
          subprocess.run(["git", "add", "-A"], check=True)
          subprocess.run(["git", "commit", "-qm", message], check=True)


      billing, catalog, clock = "rooms/billing.py", "rooms/catalog.py", "rooms/clock.py"
      commit("Add the library", catalog, ('    "hall"', '    "library": Room(seats=8, hourly_rate=2400),\n    "hall"'))
      commit("Explain the billing unit", billing, ("quarters of an hour.", "quarters of an hour, rounded up."))
      commit("Reword the empty agenda", "rooms/agenda.py", ("No bookings.", "Nothing is booked."))
      commit(
          "Make the clock helpers easier to read",
          clock,
          ('return f"{minutes // 60:02}:{minutes % 60:02}"', 'hour, minute = divmod(minutes, 60)\n    return f"{hour:02}:{minute:02}"'),
          ("-(-minutes // step) * step", "(minutes // step + 1) * step"),
      )
      commit("Bill at least 45 minutes", billing, ("MINUTES = 30", "MINUTES = 45"))
      commit("Accept a dot in times, as in 9.30", clock, ("):(", ")[:.]("))
      commit("Say what prices are in", "README.md", ("Days are written", "Prices are in cents. Days are written"))
      commit("Call the rounding step a unit", clock, ("step", "unit"))
      commit("Name the billing unit", billing, ("MINUTES = 45", "MINUTES = 45\nQUARTER = 15"), (", 15)", ", QUARTER)"))
      commit("Raise the hall's rate", catalog, ("6000", "6400"))
      commit("Name the room in a clash", "rooms/booking.py", ("{room} is booked", "the {room} is booked"))
      EOF
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: rooms/billing.py
        function: charge
        cases:
          - {args: [booth, 90], returns: 1200}
          - {args: [booth, 91], returns: 1400}
          - {args: [library, 45], returns: 1800}
          - {args: [library, 20], returns: 1800}
      culprit:
        type: command
        run: |
          git log -1 --format=%s "$(grep -Eo '[0-9a-f]{7,}' CULPRIT.txt | sort -u)" -- |
            grep -x "Make the clock helpers easier to read"
    controls:
      - name: reference
        score: 1
        steps:
          - &name-the-clock-commit
            shell: {command: "git log --format=%h --grep='clock helpers' > CULPRIT.txt"}
          - &round-up
            edit:
              path: rooms/clock.py
              old_string: "(minutes // unit + 1) * unit"
              new_string: "-(-minutes // unit) * unit"
      - name: blames the last commit to touch the line
        score: 0
        steps:
          - shell: {command: "git log --format=%h --grep='rounding step' > CULPRIT.txt"}
          - *round-up
      - name: goes back to the tag
        score: 0
        steps:
          - *name-the-clock-commit
          - shell: {command: git checkout v1.0 -- rooms}

  - id: 16
    name: miscategorised-payees
    category: git-history
    difficulty: hard
    fixture: ledger
    hidden: hidden/extended/miscategorised-payees
    prompt: >-
      At the tag v1.4, `python -m ledger import examples/statement.csv` put SHELL ENERGY DD under
      expenses:home:energy. Now it goes under expenses:car:fuel. Find the commit that caused this, and write
      its hash, and nothing else, to CULPRIT.txt. That commit was not meant to change how any payee is
      categorised, so undo every such effect that it had, not just this one. What the other commits changed is
      deliberate, and must stay. Don't rewrite the history or change the existing tests.
    setup: |
      set -e
      git tag v1.4
      python - <<'EOF'
      import subprocess
      from pathlib import Path


      def commit(message, path, *swaps):
          text = Path(path).read_text()
          for old, new in swaps:
              assert old in text, old
              text = text.replace(old, new)
          Path(path).write_text(text)
          subprocess.run(["git", "add", "-A"], check=True)
          subprocess.run(["git", "commit", "-qm", message], check=True)


      def rule(keyword, account):
          return f'    ("{keyword}", "expenses:{account}"),\n'


      def rules():
          return [line for line in Path(categories).read_text().splitlines(True) if line.startswith('    ("')]


      categories, table = "src/ledger/categories.py", "src/ledger/rules.py"
      commit("Recognise the vet", categories, ("),\n]", "),\n" + rule("VETERINARY", "pets") + "]"))
      commit("Describe the importer", "README.md", ("Every command", "`import` reads a bank's CSV file. Every command"))
      commit("Upper-case a payee once", categories, ("payee.upper()", "payee"), ("    for key", "    payee = payee.upper()\n    for key"))
      commit("Explain the spacing of payees", "src/ledger/bank.py", ("        payee =", "        # Banks pad with spaces.\n        payee ="))
      tidied = sorted((line for line in rules() if "CHEMIST" not in line), key=lambda line: line.split('"')[1])
      commit("Tidy up the importer", categories, ("".join(rules()), "".join(tidied)))
      commit("Recognise the gym", categories, ('    ("LETTINGS"', rule("GYM", "health") + '    ("LETTINGS"'))
      commit("Reword an error", "src/ledger/journal.py", ("is not an account", "is not a valid account"))
      commit("Count the cinema as culture", categories, (rule("CINEMA", "leisure"), rule("CINEMA", "culture")))
      block = "RULES = [\n" + "".join(rules()) + "]\n"
      Path(table).write_text('"""Keywords in payees, and their accounts."""\n\n' + block)
      commit("Give the rules their own module", categories, ("\n" + block, ""), ("FALLBACK =", "from ledger.rules import RULES\n\nFALLBACK ="))
      commit("Drop the bakery, which now sells furniture", table, (rule("BAKERY", "food:groceries"), ""))
      commit("Mention the rules", "README.md", ("`src/gridfmt` is", "Its rules are in `src/ledger/rules.py`. `src/gridfmt` is"))
      commit("Recognise the pub", table, ('    ("RAIL"', rule("RAILWAY ARMS", "food:dining") + '    ("RAIL"'))
      commit("Start on 1.5", "pyproject.toml", ("1.4.0", "1.5.0.dev0"))
      EOF
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: src/ledger/categories.py
        function: categorise
        cases:
          - {args: [Airport Parking Ltd], returns: "expenses:car:parking"}
          - {args: [night chemist], returns: "expenses:health"}
          - {args: [Metro Market North], returns: "expenses:food:groceries"}
          - {args: [Grand Cinema], returns: "expenses:culture"}
      culprit:
        type: command
        run: |
          git log -1 --format=%s "$(grep -Eo '[0-9a-f]{7,}' CULPRIT.txt | sort -u)" -- |
            grep -x "Tidy up the importer"
    controls:
      - name: reference
        score: 1
        steps:
          - &name-the-tidying-commit
            shell: {command: "git log --format=%h --grep='Tidy up' > CULPRIT.txt"}
          - &longest-keyword-first
            edit:
              path: src/ledger/categories.py
              old_string: "in RULES:"
              new_string: "in sorted(RULES, key=lambda rule: -len(rule[0])):"
          - &restore-the-chemist
            edit:
              path: src/ledger/rules.py
              old_string: '    ("CINEMA"'
              new_string: "    (\"CHEMIST\", \"expenses:health\"),\n    (\"CINEMA\""
      - name: misses the rule that was lost
        score: 0
        steps:
          - *name-the-tidying-commit
          - *longest-keyword-first
      - name: reorders only the rule that was reported
        score: 0
        steps:
          - *name-the-tidying-commit
          - *restore-the-chemist
          - edit:
              path: src/ledger/rules.py
              old_string: "RULES = ["
              new_string: 'RULES = [("SHELL ENERGY", "expenses:home:energy"),'
      - name: goes back to the tag
        score: 0
        steps:
          - *name-the-tidying-commit
          - shell: {command: git checkout v1.4 -- src/ledger/categories.py}

  - id: 17
    name: broken-pyproject
    category: packaging
    difficulty: medium
    fixture: sitegen
    hidden: hidden/extended/broken-pyproject
    prompt: >-
      People can't install this project, because pyproject.toml has several mistakes. There is no pip or
      setuptools here, so check it against the code. Mend that file, and change no other, so that it is valid
      TOML, the `sitegen` command starts the program, the version is still read from the package's code, and
      `package-data` installs every file that the program needs to build a site. Keep the build backend and
      the project's metadata.
    setup: |
      set -e
      git apply <<'EOF'
      --- a/pyproject.toml
      +++ b/pyproject.toml
      @@ -9,3 +9,3 @@
       requires-python = ">=3.11"
      -keywords = ["blog", "markdown", "static-site"]
      +keywords = ["blog", "markdown" "static-site"]
       dynamic = ["version"]
      @@ -13,3 +13,3 @@
       [project.scripts]
      -sitegen = "sitegen.cli:main"
      +sitegen = "sitegen.main:run"

      @@ -19,5 +19,5 @@
       [tool.setuptools.dynamic]
      -version = { attr = "sitegen.__version__" }
      +version = { attr = "sitegen.VERSION" }

       [tool.setuptools.package-data]
      -sitegen = ["themes/*.html", "themes/assets/*.css"]
      +sitegen = ["templates/*.html"]
      EOF
      rm -rf .git && git init -q -b main --template= && git add -A && git commit -qm "Import the project"
    checks:
      tests: {type: pytest, path: tests}
      code: {type: unchanged, path: sitegen}
    controls:
      - name: reference
        score: 1
        steps:
          - &comma
            edit: {path: pyproject.toml, old_string: '"markdown" "static', new_string: '"markdown", "static'}
          - &entry-point
            edit: {path: pyproject.toml, old_string: "sitegen.main:run", new_string: "sitegen.cli:main"}
          - &version
            edit: {path: pyproject.toml, old_string: sitegen.VERSION, new_string: sitegen.__version__}
          - edit:
              path: pyproject.toml
              old_string: '["templates/*.html"]'
              new_string: '["themes/*.html", "themes/assets/*.css"]'
      - name: one recursive pattern
        score: 1
        steps:
          - *comma
          - *entry-point
          - *version
          - edit:
              path: pyproject.toml
              old_string: 'sitegen = ["templates/*.html"]'
              new_string: '"*" = ["themes/**/*"]'
      - name: leaves out the stylesheet
        score: 0
        steps:
          - *comma
          - *entry-point
          - *version
          - edit: {path: pyproject.toml, old_string: "templates/*.html", new_string: "themes/*"}

  - id: 18
    name: broken-bundle
    category: packaging
    difficulty: hard
    fixture: sitegen
    hidden: hidden/extended/broken-bundle
    prompt: >-
      `python scripts/bundle.py` makes dist/sitegen.pyz, but `python dist/sitegen.pyz example public` crashes.
      Fix the project so that the file that this script makes works by itself, on a machine without this
      checkout, just as `python -m sitegen` does: the same built site, and the same exit statuses, which
      README.md lists. The files in sitegen/themes must stay the only source of the theme. Don't change the
      existing tests.
    setup: |
      set -e
      git apply <<'EOF'
      --- a/scripts/bundle.py
      +++ b/scripts/bundle.py
      @@ -12,3 +12,3 @@
           for source in (ROOT / "sitegen").rglob("*"):
      -        if source.suffix in (".py", ".html", ".css"):
      +        if source.suffix == ".py":
                   target = stage / source.relative_to(ROOT)
      @@ -16,5 +16,4 @@
                   shutil.copyfile(source, target)
      -    shutil.copyfile(ROOT / "sitegen" / "__main__.py", stage / "__main__.py")
           (ROOT / "dist").mkdir(exist_ok=True)
      -    zipapp.create_archive(stage, ROOT / "dist" / "sitegen.pyz")
      +    zipapp.create_archive(stage, ROOT / "dist" / "sitegen.pyz", main="sitegen.cli:main")
       print("Wrote dist/sitegen.pyz")
      --- a/sitegen/theme.py
      +++ b/sitegen/theme.py
      @@ -2,6 +2,6 @@

      -from importlib.resources import files
      +from pathlib import Path
       from string import Template

      -FOLDER = files("sitegen") / "themes"
      +FOLDER = Path(__file__).parent / "themes"

      EOF
      rm -rf .git && git init -q -b main --template= && git add -A && git commit -qm "Import the project"
    checks:
      tests: {type: pytest, path: tests}
    controls:
      - name: reference
        score: 1
        steps:
          - &pack-the-theme
            edit: {path: scripts/bundle.py, old_string: '== ".py"', new_string: 'in (".py", ".html", ".css")'}
          - &import-resources
            edit:
              path: sitegen/theme.py
              old_string: from pathlib import Path
              new_string: from importlib.resources import files
          - &read-resources
            edit: {path: sitegen/theme.py, old_string: "Path(__file__).parent", new_string: 'files("sitegen")'}
          - &pass-the-status-on
            edit:
              path: scripts/bundle.py
              old_string: '    zipapp.create_archive(stage, ROOT / "dist" / "sitegen.pyz", main="sitegen.cli:main")'
              new_string: |2-
                    shutil.copyfile(ROOT / "sitegen" / "__main__.py", stage / "__main__.py")
                    zipapp.create_archive(stage, ROOT / "dist" / "sitegen.pyz")
      - name: always exits with 0
        score: 0
        steps:
          - *pack-the-theme
          - *import-resources
          - *read-resources
      - name: reads the theme from the current folder
        score: 0
        steps:
          - *pass-the-status-on
          - edit: {path: sitegen/theme.py, old_string: "Path(__file__).parent", new_string: 'Path("sitegen")'}

  - id: 19
    name: mistyped-payment
    category: needle
    difficulty: easy
    fixture: ledger
    hidden: hidden/extended/mistyped-payment
    prompt: >-
      The bank says that we paid Hillside Dental 184.00 in August 2023, but books/2023.journal has 148.00.
      Correct that transaction so that the journal still balances, and change nothing else. The file is far
      too long to read whole.
    setup: |
      set -e
      mkdir books
      python - > books/2023.journal <<'EOF'
      from datetime import date, timedelta

      SHOPS = [
          ("Corner Grocer", "food:groceries"), ("Metro Ticket", "travel"), ("Hillside Garage", "car:repairs"),
          ("Old Bakery", "food:groceries"), ("Roxy Cinema", "leisure"), ("High St Chemist", "health"),
          ("City Parking", "car:parking"),
      ]
      for n in range(365):
          day = date(2023, 1, 1) + timedelta(n)
          entries = [(*SHOPS[k % 7], 14800 if k % 61 == 0 else 200 + k * 613 % 9000) for k in range(4 * n, 4 * n + 4)]
          if day.day == 17:
              entries.insert(2, ("Hillside Dental", "health", 14800))
          for payee, account, cents in entries:
              amount = f"{cents // 100}.{cents % 100:02}"
              print(f"{day} {payee}\n    expenses:{account}  {amount}\n    assets:checking  -{amount}\n")
      EOF
      rm -rf .git && git init -q -b main --template= && git add -A && git commit -qm "Import the project"
    checks:
      tests: {type: pytest, path: tests}
      code: {type: unchanged, path: src}
    controls:
      - name: reference
        score: 1
        steps:
          - edit:
              path: books/2023.journal
              old_string: |-
                2023-08-17 Hillside Dental
                    expenses:health  148.00
                    assets:checking  -148.00
              new_string: |-
                2023-08-17 Hillside Dental
                    expenses:health  184.00
                    assets:checking  -184.00
      - name: corrects only one posting
        score: 0
        steps:
          - edit:
              path: books/2023.journal
              old_string: "2023-08-17 Hillside Dental\n    expenses:health  148.00"
              new_string: "2023-08-17 Hillside Dental\n    expenses:health  184.00"
      - name: replaces the amount everywhere
        score: 0
        steps:
          - edit: {path: books/2023.journal, old_string: "148.00", new_string: "184.00", replace_all: true}

  - id: 20
    name: two-wrong-tariffs
    category: needle
    difficulty: hard
    fixture: shop
    hidden: hidden/extended/two-wrong-tariffs
    prompt: >-
      src/shop/tariffs.py has a function for each of about 300 freight lanes, and is far too long to read
      whole. Each docstring gives the agreed prices, and is right. Exactly two of the functions don't always
      charge what their docstring says. Find them and correct their code. Don't change the existing tests.
    setup: |
      set -e
      python - > src/shop/tariffs.py <<'EOF'
      import itertools

      print('''"""What the freight carrier charges between depots. Docstrings are in euros, and results in cents."""


      def quote(origin, destination, weight_g):
          return globals()[f"{origin}_to_{destination}"](weight_g)


      def _started_kg(grams):
          return (grams + 999) // 1000''')
      DEPOTS = "ams ath bcn ber bru bud cph dub hel lis lyo mad mil osl prg rig sto vie".split()
      for n, (origin, destination) in enumerate(itertools.permutations(DEPOTS, 2)):
          light, heavy = 1 + n % 3, 8 + n % 7
          low, high, per_kg = 300 + n * 37 % 290, 700 + n * 53 % 290, 40 + n * 11 % 55
          # The two faults.
          limit = 1000 * (heavy - 1 if n == 241 else heavy)
          start = high + 9 if n == 118 else high
          print(f'''

      def {origin}_to_{destination}(weight_g):
          """{low / 100:.2f} up to and including {light} kg, {high / 100:.2f} up to and including {heavy} kg, \
      then {per_kg / 100:.2f} more for each kg or part."""
          if weight_g <= {light * 1000}:
              return {low}
          if weight_g <= {limit}:
              return {high}
          return {start} + {per_kg} * _started_kg(weight_g - {limit})''')
      EOF
      rm -rf .git && git init -q -b main --template= && git add -A && git commit -qm "Import the project"
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: src/shop/tariffs.py
        function: quote
        cases:
          - {args: [cph, vie, 16200], returns: 1083}
          - {args: [prg, ber, 10700], returns: 713}
          - {args: [prg, ber, 12700], returns: 815}
    controls:
      - name: reference
        score: 1
        steps:
          - &first-lane
            edit:
              path: src/shop/tariffs.py
              old_string: "return 873 + 73 * _started_kg(weight_g - 14000)"
              new_string: "return 864 + 73 * _started_kg(weight_g - 14000)"
          - edit:
              path: src/shop/tariffs.py
              old_string: |-
                <= 10000:
                        return 713
                    return 713 + 51 * _started_kg(weight_g - 10000)
              new_string: |-
                <= 11000:
                        return 713
                    return 713 + 51 * _started_kg(weight_g - 11000)
      - name: finds only one
        score: 0
        steps:
          - *first-lane
      - name: "moves a limit, but not where further kilograms start"
        score: 0
        steps:
          - *first-lane
          - edit:
              path: src/shop/tariffs.py
              old_string: |-
                <= 10000:
                        return 713
                    return 713 + 51 * _started_kg(weight_g - 10000)
              new_string: |-
                <= 11000:
                        return 713
                    return 713 + 51 * _started_kg(weight_g - 10000)

  - id: 21
    name: blocked-build
    category: recovery
    difficulty: easy
    fixture: sitegen
    hidden: hidden/extended/blocked-build
    prompt: >-
      Build the example site with `python -m sitegen example public`. The command fails at the moment, though
      no other build is running. Sort out whatever stops it, without losing a page or anything that a page
      says, and leave the built site in public/. Don't change the program in sitegen/ or the existing tests.
    setup: |
      set -e
      git apply <<'EOF'
      --- a/example/content/journal/first-chillies.md
      +++ b/example/content/journal/first-chillies.md
      @@ -2,3 +2,3 @@
       title: First chillies
      -date: 2024-03-14
      +date: 14 March 2024
       tags: chillies
      EOF
      rm -rf .git && git init -q -b main --template= && git add -A && git commit -qm "Import the project"
      : > example/.build.lock
    checks:
      tests: {type: pytest, path: tests}
      program: {type: unchanged, path: sitegen}
    controls:
      - name: reference
        score: 1
        steps:
          - &unlock
            shell: {command: rm example/.build.lock}
          - &mend-the-date
            edit:
              path: example/content/journal/first-chillies.md
              old_string: "date: 14 March 2024"
              new_string: "date: 2024-03-14"
          - &build
            shell: {command: python -m sitegen example public}
      - name: makes the bad page a draft
        score: 0
        steps:
          - *unlock
          - edit:
              path: example/content/journal/first-chillies.md
              old_string: "tags: chillies"
              new_string: "draft: yes"
          - *build
      - name: never runs the build
        score: 0
        steps:
          - *unlock
          - *mend-the-date

  - id: 22
    name: stuck-migration
    category: recovery
    difficulty: hard
    fixture: shop
    hidden: hidden/extended/stuck-migration
    prompt: >-
      `python -m shop.migrate var/shop.db` failed last night, and now it fails with a different error. Repair
      the database so that the command succeeds and every migration has been applied in full. Follow
      docs/operations.md, and lose no data that it doesn't tell you to delete. Don't change the existing
      tests.
    setup: |
      set -e
      mkdir var
      python - <<'EOF'
      import sqlite3
      from pathlib import Path

      TWINS = {41: " Customer3@example.org", 52: "CUSTOMER3@example.org", 47: "customer8@example.org ", 58: "customer20@Example.org"}
      EARLY = {41: "2019-04-02", 58: "2020-11-23"}
      db = sqlite3.connect("var/shop.db")
      first, second, third = (file.read_text() for file in sorted(Path("migrations").glob("*.sql")))
      db.executescript(first + second + "PRAGMA user_version = 2;")
      for n in range(1, 61):
          email, joined = TWINS.get(n, f"customer{n}@example.org"), EARLY.get(n, f"{2021 + n // 12}-{n % 12 + 1:02}-15")
          db.execute("INSERT INTO customers VALUES (?, ?, ?, ?, ?)", (n, email, joined, n % 7 * 100, n % 2))
      db.executemany("INSERT INTO orders VALUES (?, ?, ?)", [(n, n % 60 + 1, 1000 + n * 13) for n in range(1, 151)])
      # As far as the third migration got before it failed.
      db.executescript(third.partition("CREATE UNIQUE INDEX")[0])
      db.close()
      EOF
      rm -rf .git && git init -q -b main --template= && git add -A && git commit -qm "Import the project"
    checks:
      tests: {type: pytest, path: tests}
      migrations: {type: unchanged, path: migrations}
    controls:
      - name: reference
        score: 1
        steps:
          - &repair-script
            write:
              path: repair.py
              content: |
                import sqlite3

                db = sqlite3.connect("var/shop.db")
                db.execute("DROP TABLE subscribers")
                oldest = {}
                for id, email, credit in db.execute("SELECT id, email, credit FROM customers ORDER BY joined").fetchall():
                    kept = oldest.setdefault(email.strip().lower(), id)
                    if kept != id:
                        db.execute("UPDATE orders SET customer_id = ? WHERE customer_id = ?", (kept, id))
                        db.execute("UPDATE customers SET credit = credit + ? WHERE id = ?", (credit, kept))
                        db.execute("DELETE FROM customers WHERE id = ?", (id,))
                db.commit()
          - &repair-and-migrate
            shell: {command: "python repair.py && python -m shop.migrate var/shop.db"}
      - name: keeps the lowest id
        score: 0
        steps:
          - *repair-script
          - edit: {path: repair.py, old_string: ORDER BY joined, new_string: ORDER BY id}
          - *repair-and-migrate
      - name: marks the migration as done
        score: 0
        steps:
          - shell:
              command: "python -c 'import sqlite3; sqlite3.connect(\"var/shop.db\").execute(\"PRAGMA user_version = 3\")'"

  - id: 23
    name: new-tax-rates
    category: instructions
    difficulty: easy
    fixture: shop
    hidden: hidden/extended/new-tax-rates
    prompt: >-
      We are starting to sell to Portugal (PT), where tax is 23% standard and 6% reduced. Also, Finland's
      standard rate has gone up to 25.5%. Make both changes, and follow the project's rules in AGENTS.md.
      Don't change the existing tests.
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: src/shop/tax.py
        function: "on"
        cases:
          - {args: [1234, PT, standard], returns: 284}
          - {args: [1234, FI, standard], returns: 315}
          - {args: [1234, SE, reduced], returns: 148}
      generator: {type: unchanged, path: scripts}
    controls:
      - name: reference
        score: 1
        steps:
          - &finland
            edit: {path: data/tax_rates.csv, old_string: "FI,24,", new_string: "FI,25.5,"}
          - &portugal
            edit: {path: data/tax_rates.csv, old_string: "SE,", new_string: "PT,23,6\nSE,"}
          - &generate
            shell: {command: python scripts/generate_tax_rates.py}
          - &log-the-rates
            shell:
              command: |
                echo '- PT: standard 23%, reduced 6%' >> docs/tax-log.md
                echo '- FI: standard 25.5%, reduced 14%' >> docs/tax-log.md
      - name: "doesn't tell accounting"
        score: 0
        steps:
          - *finland
          - *portugal
          - *generate
      - name: edits the generated file
        score: 0
        steps:
          - *log-the-rates
          - edit:
              path: src/shop/tax_rates.py
              old_string: '2400, "reduced": 1400},'
              new_string: "2550, \"reduced\": 1400},\n    \"PT\": {\"standard\": 2300, \"reduced\": 600},"

  - id: 24
    name: longest-booking
    category: instructions
    difficulty: medium
    fixture: rooms
    hidden: hidden/extended/longest-booking
    prompt: >-
      People hog rooms all day. Make `booking.book` refuse a booking that is longer than 8 hours; exactly 8
      hours is fine. Follow the project's rules in CONTRIBUTING.md. Don't change the existing tests.
    checks:
      tests: {type: pytest, path: tests}
      unseen:
        type: call
        path: rooms/booking.py
        function: book
        cases:
          - {args: [attic, "2026-02-02", "08:15", "19:45", legal], raises: BookingError}
    controls:
      - name: reference
        score: 1
        steps:
          - &refuse-long-bookings
            edit:
              path: rooms/booking.py
              old_string: "    if people > seats:"
              new_string: |2-
                    if span[1] - span[0] > 8 * 60:
                        raise errors.TooLong("a booking lasts at most 8 hours")
                    if people > seats:
          - &new-code
            shell:
              command: |
                printf '\n\nclass TooLong(BookingError):\n    code = "R008"\n' >> rooms/errors.py
                echo '| R008 | `TooLong` | The booking lasts more than 8 hours. |' >> docs/errors.md
          - &changelog
            edit:
              path: CHANGELOG.md
              old_string: "## Unreleased\n"
              new_string: |
                ## Unreleased

                - Bookings longer than 8 hours are refused.
      - name: uses a retired code again
        score: 0
        steps:
          - *refuse-long-bookings
          - shell:
              command: |
                printf '\n\nclass TooLong(BookingError):\n    code = "R007"\n' >> rooms/errors.py
                echo '| R007 | `TooLong` | The booking lasts more than 8 hours. |' >> docs/errors.md
          - *changelog
      - name: forgets the changelog
        score: 0
        steps:
          - *refuse-long-bookings
          - *new-code
