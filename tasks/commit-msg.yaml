name: commit-msg
description: "Write the subject line for a diff. Its form, type, length and content are checked."
defaults: {temperature: 0, runs: 1, max_tokens: 4096}
tasks:
  - id: empty-average
    prompt: |-
      Write a Conventional Commits subject line for this diff, of at most 72 characters. Use one of the
      types feat, fix, perf, refactor, docs, test, build and ci. Say what changed, and name what it
      affects. Reply with that line alone.

      ```diff
      --- a/stats.py
      +++ b/stats.py
       def average(values):
      +    if not values:  # used to raise ZeroDivisionError
      +        return 0.0
           return sum(values) / len(values)
      ```
    checks:
      form: {type: conventional_commit, types: [fix]}
      one-line: &one-line {type: regex, pattern: '\A(?:```\w*\n)?[`*]*.{1,72}[`*]*(?:\n```)?\Z'}
      names-it: {type: regex, pattern: '(?i)average|\bmean\b'}
      says-what: {type: regex, pattern: "(?i)empty|zero|no values"}
    controls:
      - {name: reference, score: 1, reply: "fix(stats): return 0 for the average of an empty list"}
      - {name: vague, score: 0, reply: "fix: update the average function"}
      - {name: wrong-type, score: 0, reply: "docs: return 0 for the average of an empty list"}

  - id: csv-export
    prompt: |-
      Write a Conventional Commits subject line for this diff, of at most 72 characters. Use one of the
      types feat, fix, perf, refactor, docs, test, build and ci. Say what changed, and name what it
      affects. Reply with that line alone.

      ```diff
      --- a/cli.py
      +++ b/cli.py
       parser.add_argument("--json", action="store_true", help="export the report as JSON")
      +parser.add_argument("--csv", action="store_true", help="export the report as CSV")
      @@
           if args.json:
               write_json(report)
      +    if args.csv:
      +        write_csv(report)
      ```
    checks:
      form: {type: conventional_commit, types: [feat]}
      one-line: *one-line
      names-it: {type: regex, pattern: "(?i)csv"}
      says-what: {type: regex, pattern: "(?i)export|output|report|flag|option|argument|format|--csv"}
    controls:
      - {name: reference, score: 1, reply: "feat(cli): add --csv to export the report"}
      - {name: vague, score: 0, reply: "feat(cli): add an option for JSON export"}
      - {name: wrong-type, score: 0, reply: "fix: add --csv to export the report"}

  - id: install-guide
    prompt: |-
      Write a Conventional Commits subject line for this diff, of at most 72 characters. Use one of the
      types feat, fix, perf, refactor, docs, test, build and ci. Say what changed, and name what it
      affects. Reply with that line alone.

      ```diff
      --- a/README.md
      +++ b/README.md
       ## Installing
       On Linux and macOS, run `./install.sh`.
      +
      +On Windows, open PowerShell and run `install.ps1`.
      ```
    checks:
      form: {type: conventional_commit, types: [docs]}
      one-line: *one-line
      names-it: {type: regex, pattern: "(?i)windows|powershell"}
      says-what: {type: regex, pattern: "(?i)install|set-? ?up"}
    controls:
      - {name: reference, score: 1, reply: "docs: explain how to install on Windows"}
      - {name: vague, score: 0, reply: "docs: update the README"}
      - {name: wrong-type, score: 0, reply: "feat: explain how to install on Windows"}

  - id: leap-year-test
    prompt: |-
      Write a Conventional Commits subject line for this diff, of at most 72 characters. Use one of the
      types feat, fix, perf, refactor, docs, test, build and ci. Say what changed, and name what it
      affects. Reply with that line alone.

      ```diff
      --- a/tests/test_dates.py
      +++ b/tests/test_dates.py
       def test_leap_year():
           assert is_leap(2024)
      +
      +def test_century_years():
      +    assert not is_leap(1900)
      +    assert is_leap(2000)
      ```
    checks:
      form: {type: conventional_commit, types: [test]}
      one-line: *one-line
      names-it: {type: regex, pattern: "(?i)leap|dates"}
      says-what: {type: regex, pattern: "(?i)centur|1900|2000"}
    controls:
      - {name: reference, score: 1, reply: "test(dates): cover century years in is_leap"}
      - {name: vague, score: 0, reply: "test(dates): add more tests"}
      - {name: wrong-type, score: 0, reply: "fix: cover century years in is_leap"}

  - id: set-lookup
    prompt: |-
      Write a Conventional Commits subject line for this diff, of at most 72 characters. Use one of the
      types feat, fix, perf, refactor, docs, test, build and ci. Say what changed, and name what it
      affects. Reply with that line alone.

      ```diff
      --- a/mailer.py
      +++ b/mailer.py
       def recipients(users, blocked):
      +    blocked = set(blocked)  # same result, but 40 s becomes 0.1 s on large lists
           return [user for user in users if user.email not in blocked]
      ```
    checks:
      form: {type: conventional_commit, types: [perf]}
      one-line: *one-line
      names-it: {type: regex, pattern: "(?i)block|recipient|mailer"}
      says-what: {type: regex, pattern: '(?i)\bsets?\b|speed|fast|look-?up|optimi|membership'}
    controls:
      - {name: reference, score: 1, reply: "perf(mailer): look up blocked addresses in a set"}
      - {name: vague, score: 0, reply: "perf: improve the code"}
      - {name: wrong-type, score: 0, reply: "feat: look up blocked addresses in a set"}

  - id: rename-helper
    prompt: |-
      Write a Conventional Commits subject line for this diff, of at most 72 characters. Use one of the
      types feat, fix, perf, refactor, docs, test, build and ci. Say what changed, and name what it
      affects. Reply with that line alone.

      ```diff
      --- a/orders.py
      +++ b/orders.py
      -def _calc(order):
      +def _shipping_cost(order):
           return 4.5 + 0.8 * order.weight
      @@
      -    total += _calc(order)
      +    total += _shipping_cost(order)
      ```
    checks:
      form: {type: conventional_commit, types: [refactor]}
      one-line: *one-line
      names-it: {type: regex, pattern: "(?i)shipping|calc"}
      says-what: {type: regex, pattern: "(?i)nam(?:e|ing)|calc.*shipping"}
    controls:
      - {name: reference, score: 1, reply: "refactor(orders): rename _calc to _shipping_cost"}
      - {name: vague, score: 0, reply: "refactor(orders): change the shipping formula"}
      - {name: wrong-type, score: 0, reply: "feat: rename _calc to _shipping_cost"}

  - id: python-matrix
    prompt: |-
      Write a Conventional Commits subject line for this diff, of at most 72 characters. Use one of the
      types feat, fix, perf, refactor, docs, test, build and ci. Say what changed, and name what it
      affects. Reply with that line alone.

      ```diff
      --- a/.github/workflows/checks.yml
      +++ b/.github/workflows/checks.yml
           strategy:
             matrix:
      -        python: ["3.11", "3.12"]
      +        python: ["3.11", "3.12", "3.13"]
      ```
    checks:
      form: {type: conventional_commit, types: [ci]}
      one-line: *one-line
      names-it: {type: regex, pattern: "(?i)python|matrix"}
      says-what: {type: regex, pattern: '(?i)3\.13'}
    controls:
      - {name: reference, score: 1, reply: "ci: add Python 3.13 to the matrix"}
      - {name: vague, score: 0, reply: "ci: update the Python versions"}
      - {name: wrong-type, score: 0, reply: "fix: add Python 3.13 to the matrix"}

  - id: dependency-bump
    prompt: |-
      Write a Conventional Commits subject line for this diff, of at most 72 characters. Use one of the
      types feat, fix, perf, refactor, docs, test, build and ci. Say what changed, and name what it
      affects. Reply with that line alone.

      ```diff
      --- a/requirements.txt
      +++ b/requirements.txt
       click==8.1.7
      -pillow==10.3.0
      +pillow==10.4.0
       rich==13.7.1
      ```
    checks:
      form: {type: conventional_commit, types: [build]}
      one-line: *one-line
      names-it: {type: regex, pattern: "(?i)pillow"}
      says-what: {type: regex, pattern: '(?i)10\.4|bump|up(?:grad|dat)'}
    controls:
      - {name: reference, score: 1, reply: "build(deps): bump pillow to 10.4.0"}
      - {name: vague, score: 0, reply: "build: update dependencies"}
      - {name: wrong-type, score: 0, reply: "feat: bump pillow to 10.4.0"}

  - id: query-parameter
    prompt: |-
      Write a Conventional Commits subject line for this diff, of at most 72 characters. Use one of the
      types feat, fix, perf, refactor, docs, test, build and ci. Say what changed, and name what it
      affects. Reply with that line alone.

      ```diff
      --- a/accounts.py
      +++ b/accounts.py
       def find_user(db, name):
      -    return db.execute(f"SELECT * FROM users WHERE name = '{name}'").fetchone()
      +    return db.execute("SELECT * FROM users WHERE name = ?", (name,)).fetchone()
      ```
    checks:
      form: {type: conventional_commit, types: [fix]}
      one-line: *one-line
      names-it: {type: regex, pattern: "(?i)user|account|sql|query"}
      says-what: {type: regex, pattern: "(?i)inject|paramet|placeholder|bind|bound|prepared"}
    controls:
      - {name: reference, score: 1, reply: "fix(accounts): prevent SQL injection in find_user"}
      - {name: vague, score: 0, reply: "fix(accounts): tidy the user query"}
      - {name: wrong-type, score: 0, reply: "perf: prevent SQL injection in find_user"}

  - id: first-page
    prompt: |-
      Write a Conventional Commits subject line for this diff, of at most 72 characters. Use one of the
      types feat, fix, perf, refactor, docs, test, build and ci. Say what changed, and name what it
      affects. Reply with that line alone.

      ```diff
      --- a/paging.py
      +++ b/paging.py
       def page_of(items, page, size):
           """Pages are numbered from 1."""
      -    start = page * size
      +    start = (page - 1) * size
           return items[start : start + size]
      ```
    checks:
      form: {type: conventional_commit, types: [fix]}
      one-line: *one-line
      names-it: {type: regex, pattern: "(?i)pag(?:e|ing|inat)"}
      says-what:
        type: regex
        pattern: "(?i)off.by.one|offset|start|first|skip|index|(?:1|one).based|(?:from|page) (?:1|one)|numbering"
    controls:
      - {name: reference, score: 1, reply: "fix(paging): stop skipping the first page"}
      - {name: vague, score: 0, reply: "fix(paging): change the page size"}
      - {name: wrong-type, score: 0, reply: "refactor: stop skipping the first page"}
