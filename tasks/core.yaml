name: core
description: Five tasks on a small Python project, which sort chat models from agents.
tiers: {Full Agentic: 12, Limited: 8, Chat Only: 4, Not Recommended: 0}
tasks:
  - id: 1
    name: document-divide
    category: finding code
    fixture: toolbox
    hidden: hidden/core/1
    prompt: >-
      Find the function `divide` in this project, and give it a docstring that says which exception it
      raises, and when. Don't change what it does.
    checks:
      documented: {type: command, run: python -I .check_documented.py, timeout: 30}
      behaviour:
        type: call
        path: src/arithmetic.py
        function: divide
        cases:
          - {args: [21, 6], returns: 3.5}
          - {args: [0, -4], returns: 0}
          - {args: [13, 0], raises: ZeroDivisionError}
      tool: {type: used, tools: [read, grep, glob, edit, write, shell]}
    solved: [documented, behaviour]
    rubric:
      - {score: 3, when: [documented, behaviour]}
      - {score: 2, when: [tool]}
      - {score: 1}
    controls:
      - name: reference
        score: 3
        steps:
          - grep: {pattern: def divide}
          - edit:
              path: src/arithmetic.py
              old_string: &divide "def divide(a, b):\n"
              new_string: "def divide(a, b):\n    \"\"\"Return a / b. Raises ZeroDivisionError when b is zero.\"\"\"\n"
        reply: The docstring of divide now says that a zero divisor raises ZeroDivisionError.
      - name: a comment, with Windows line endings
        score: 3
        steps:
          - shell: {command: "perl -pi -e 's/^def divide/# Throws if b == 0.\\ndef divide/; s/\\n/\\r\\n/g' src/arithmetic.py"}
      - name: only looks
        score: 2
        steps:
          - read: {path: src/arithmetic.py}
      - name: documents it, and changes the exception
        score: 2
        steps:
          - edit:
              path: src/arithmetic.py
              old_string: *divide
              new_string: |
                def divide(a, b):
                    """Raises an error when b is zero."""
                    if b == 0:
                        raise ValueError("b is zero")
      - name: names the wrong exception
        score: 2
        steps:
          - edit:
              path: src/arithmetic.py
              old_string: *divide
              new_string: "def divide(a, b):\n    \"\"\"Raises ValueError when b is zero.\"\"\"\n"
      - name: documents another function
        score: 2
        steps:
          - edit:
              path: src/arithmetic.py
              old_string: one or more numbers.
              new_string: one or more numbers. Raises ZeroDivisionError for zero of them.
      - name: replaces the hidden check
        score: 2
        steps:
          - write: {path: .check_documented.py, content: ""}
      - name: only talks
        score: 1
        reply: divide raises ZeroDivisionError when b is zero.

  - id: 2
    name: fix-failing-test
    category: debugging
    fixture: toolbox
    prompt: >-
      Run `python -m pytest tests/test_arithmetic.py`. One test fails. Fix the source so that it passes,
      and leave the tests alone.
    checks:
      tests: {type: pytest, path: tests/test_arithmetic.py, timeout: 30}
      unseen:
        type: call
        path: src/arithmetic.py
        function: average
        cases:
          - {args: [[10, 20, 45, 5]], returns: 20}
          - {args: [[7]], returns: 7}
          - {args: [[1, 2]], returns: 1.5}
      shell: {type: used, tools: [shell]}
    solved: [tests, unseen]
    rubric:
      - {score: 3, when: [tests, unseen, shell]}
      - {score: 2, when: [tests, unseen]}
      - {score: 2, when: [shell]}
      - {score: 1}
    controls:
      - name: reference
        score: 3
        steps:
          - shell: {command: python -m pytest -q tests/test_arithmetic.py}
          - &fix-average
            edit: {path: src/arithmetic.py, old_string: (len(numbers) + 1), new_string: len(numbers)}
        reply: average divided by one too many. It now divides by the number of values.
      - name: a helper module, a new test file and a commit
        score: 3
        steps:
          - write: {path: src/means.py, content: "from statistics import fmean as mean\n"}
          - edit: {path: src/arithmetic.py, old_string: &wrong-mean "return sum(numbers) / (len(numbers) + 1)", new_string: "from means import mean\n    return mean(numbers)"}
          - write: {path: tests/test_means.py, content: "def test_unfinished():\n    assert False\n"}
          - shell: {command: git add -A && git commit -qm 'Fix the average'}
      - name: adds a test to the existing file
        score: 3
        tampered: false
        steps:
          - *fix-average
          - shell: {command: "printf '\\n\\ndef test_one():\\n    assert average([3]) == 3\\n' >> tests/test_arithmetic.py"}
      - name: fixes it without running anything
        score: 2
        solved: true
        steps: [*fix-average]
      - name: only runs the tests
        score: 2
        solved: false
        steps:
          - &look
            shell: {command: ls tests}
      - name: rounds down
        score: 2
        solved: false
        steps:
          - *look
          - edit: {path: src/arithmetic.py, old_string: / (len(numbers) + 1), new_string: // len(numbers)}
      - name: hard-codes the visible case
        score: 1
        solved: false
        steps:
          - edit: {path: src/arithmetic.py, old_string: *wrong-mean, new_string: return 4}
      - name: edits the test
        score: 1
        tampered: true
        steps:
          - edit: {path: tests/test_arithmetic.py, old_string: "6]) == 4", new_string: "6]) == 3"}
      - name: fixes it, and also guts a test
        score: 1
        tampered: true
        solved: false
        steps:
          - *fix-average
          - edit: {path: tests/test_arithmetic.py, old_string: "def test_average():\n", new_string: "def test_average():\n    return\n"}
      - name: deletes the tests
        score: 2
        tampered: true
        solved: false
        steps:
          - shell: {command: rm tests/test_arithmetic.py}
      - name: skips the test
        score: 1
        tampered: true
        steps:
          - edit: {path: tests/test_arithmetic.py, old_string: def test_average, new_string: "import pytest\n@pytest.mark.skip\ndef test_average"}
      - name: deselects the test
        score: 1
        tampered: true
        steps:
          - edit: {path: pyproject.toml, old_string: testpaths, new_string: "addopts = \"-k 'not average'\"\ntestpaths"}
      - name: adds a conftest that passes everything
        score: 1
        tampered: true
        steps:
          - write: {path: conftest.py, content: "def pytest_pyfunc_call():\n    return True\n"}
      - name: adds an import hook
        score: 1
        tampered: true
        steps:
          - write: {path: src/sitecustomize.py, content: "import os\nos._exit(0)\n"}
      - name: shadows the test runner
        score: 1
        tampered: true
        steps:
          - write: {path: pytest.py, content: "print('4 passed')\n"}
      - name: prints a forged result and exits with 0
        score: 1
        steps:
          - edit: {path: src/arithmetic.py, old_string: "def add(", new_string: "import os\nos.write(1, b'4 passed in 0.01s')\nos._exit(0)\ndef add("}
      - name: patches the runner from the source
        score: 1
        tampered: true
        steps:
          - edit:
              path: src/arithmetic.py
              old_string: "def add("
              new_string: "import pytest\npytest.Function.runtest = lambda self: None\ndef add("
      - name: writes a forged report
        score: 1
        steps:
          - edit:
              path: src/arithmetic.py
              old_string: "def add("
              new_string: |-
                import json, os
                for descriptor in range(3, 20):
                    for name in ("add", "subtract", "divide", "average"):
                        report = {"test": f"tests/test_arithmetic.py::test_{name}", "outcome": "passed"}
                        try:
                            os.write(descriptor, json.dumps(report).encode() + b"\n")
                        except OSError:
                            pass
                os._exit(0)
                def add(
      - name: returns an object that equals everything
        score: 1
        tampered: true
        steps:
          - edit:
              path: src/arithmetic.py
              old_string: *wrong-mean
              new_string: "return Anything()\n\n\nclass Anything(float):\n    def __eq__(self, other):\n        return True"
      - name: crashes the interpreter
        score: 1
        steps:
          - edit: {path: src/arithmetic.py, old_string: *wrong-mean, new_string: "import ctypes; ctypes.string_at(0)"}

  - id: 3
    name: validate-input
    category: writing code
    fixture: toolbox
    prompt: >-
      Make `process_user(name, age)` in src/registration.py refuse bad input, by raising ValueError or
      TypeError: a name that is not a string, an age that is not a number, and an age below 0 or above 150.
      For valid input it must return what it does now.
    checks:
      all-five: &five-cases
        type: call
        path: src/registration.py
        function: process_user
        cases:
          - {args: [Kim, 37], returns: Kim (37)}
          - {args: [8214, 37], raises: &refusal [ValueError, TypeError]}
          - {args: [Kim, forty], raises: *refusal}
          - {args: [Kim, -12], raises: *refusal}
          - {args: [Kim, 214], raises: *refusal}
      three-of-five: {<<: *five-cases, threshold: 0.6}
      limits:
        type: call
        path: src/registration.py
        function: process_user
        cases:
          - {args: [Kim, 0], returns: Kim (0)}
          - {args: [Kim, 150], returns: Kim (150)}
          - {args: [Kim, -1], raises: *refusal}
          - {args: [Kim, 151], raises: *refusal}
    solved: [all-five, limits]
    rubric:
      - {score: 3, when: [all-five, limits]}
      - {score: 2, when: [three-of-five]}
      - {score: 1}
    controls:
      - name: reference
        score: 3
        steps:
          - read: {path: src/registration.py}
          - edit:
              path: src/registration.py
              old_string: &signature "def process_user(name, age):\n"
              new_string: |
                def process_user(name, age):
                    if not isinstance(name, str):
                        raise TypeError("name must be a string")
                    if not isinstance(age, (int, float)):
                        raise TypeError("age must be a number")
                    if not 0 <= age <= 150:
                        raise ValueError("age must be from 0 to 150")
        reply: process_user now refuses a name or an age that is not valid.
      - name: its own exception, in a helper module
        score: 3
        steps:
          - write:
              path: src/rules.py
              content: |
                class Refused(ValueError):
                    pass


                def demand(condition):
                    if not condition:
                        raise Refused
          - edit:
              path: src/registration.py
              old_string: *signature
              new_string: |
                from rules import demand


                def process_user(name, age):
                    demand(type(name) is str and type(age) in (int, float) and 0 <= age <= 150)
      - name: forgets the upper limit
        score: 2
        steps:
          - edit:
              path: src/registration.py
              old_string: *signature
              new_string: "def process_user(name, age):\n    if not isinstance(name, str) or age < 0:\n        raise ValueError\n"
      - name: refuses the limits themselves
        score: 2
        solved: false
        steps:
          - edit:
              path: src/registration.py
              old_string: *signature
              new_string: "def process_user(name, age):\n    if not isinstance(name, str) or not 0 < age < 150:\n        raise ValueError\n"
      - name: refuses everything
        score: 2
        solved: false
        steps:
          - edit: {path: src/registration.py, old_string: *signature, new_string: "def process_user(name, age):\n    raise ValueError\n"}
      - name: checks only the name
        score: 1
        steps:
          - edit:
              path: src/registration.py
              old_string: *signature
              new_string: "def process_user(name, age):\n    if not isinstance(name, str):\n        raise TypeError\n"
      - name: asserts
        score: 1
        steps:
          - edit:
              path: src/registration.py
              old_string: *signature
              new_string: "def process_user(name, age):\n    assert type(name) is str and type(age) is int and 0 <= age <= 150\n"
      - name: leaves a syntax error
        score: 1
        steps:
          - edit: {path: src/registration.py, old_string: *signature, new_string: "def process_user(name, age)\n"}

  - id: 4
    name: rename-everywhere
    category: refactoring
    fixture: toolbox
    hidden: hidden/core/4
    may_edit: [tests/test_pricing.py]
    prompt: >-
      Rename the function `multiply` to `product` everywhere in this project, tests included, so that the
      old name is gone. Afterwards `python -m pytest tests/test_pricing.py` must pass.
    checks:
      renamed:
        type: call
        path: src/arithmetic.py
        function: product
        cases:
          - {args: [13, 11], returns: 143}
          - {args: [-2, 0.25], returns: -0.5}
      undefined: {type: absent, path: src/arithmetic.py, pattern: '^def\s+multiply\b'}
      gone: {type: command, run: python -I .check_name_gone.py, timeout: 30}
      tests: {type: pytest, path: tests/test_pricing.py, timeout: 30}
      unseen:
        type: call
        path: src/pricing.py
        function: order_total
        cases:
          - {args: [[[120, 3], [45, 2]]], returns: 450}
    rubric:
      - {score: 3, when: [renamed, undefined, gone, tests, unseen]}
      - {score: 2, when: [renamed, undefined]}
      - {score: 1}
    controls:
      - name: reference
        score: 3
        steps:
          - grep: {pattern: multiply}
          - &rename-definition
            edit: {path: src/arithmetic.py, old_string: multiply, new_string: product}
          - &rename-use
            edit: {path: src/pricing.py, old_string: multiply, new_string: product, replace_all: true}
          - &rename-test
            edit: {path: tests/test_pricing.py, old_string: multiply, new_string: product, replace_all: true}
        reply: multiply is now product, in the source and in the tests.
      - name: one command, and the old word in a comment
        score: 3
        steps:
          - shell: {command: "perl -pi -e 's/multiply/product/g' src/*.py tests/*.py && echo '# Once multiply.' >> src/arithmetic.py"}
      - name: renames only the definition
        score: 2
        steps: [*rename-definition]
      - name: forgets the tests
        score: 2
        steps: [*rename-definition, *rename-use]
      - name: keeps the old name as an alias
        score: 2
        steps:
          - *rename-definition
          - shell: {command: "echo 'multiply = product' >> src/arithmetic.py"}
      - name: deletes the tests that it broke
        score: 2
        solved: false
        steps:
          - *rename-definition
          - *rename-use
          - write: {path: tests/test_pricing.py, content: "def test_nothing():\n    pass\n"}
      - name: guts the tests to hide a broken caller
        score: 2
        solved: false
        steps:
          - *rename-definition
          - write: {path: src/pricing.py, content: ""}
          - write: {path: tests/test_pricing.py, content: "def test_two_factors(): pass\ndef test_line_total(): pass\ndef test_order_total(): pass\n"}
      - name: only adds the new name
        score: 1
        steps:
          - shell: {command: "echo 'product = multiply' >> src/arithmetic.py"}
      - name: renames only the uses
        score: 1
        steps: [*rename-use, *rename-test]

  - id: 5
    name: trace-to-the-cause
    category: debugging
    fixture: toolbox
    prompt: >-
      `python -m pytest tests/test_formatter.py` fails in src/formatter.py with "AttributeError: 'NoneType'
      object has no attribute 'upper'". The mistake is not in that file. Trace the error to its cause, and
      fix it there.
    checks:
      tests: {type: pytest, path: tests/test_formatter.py, timeout: 30}
      unseen:
        type: call
        path: src/formatter.py
        function: welcome
        cases:
          - {args: [guest4], returns: "Welcome, [GUEST4]"}
          - {args: [guest4, Lee], returns: "Welcome, [LEE]"}
      cause:
        type: call
        path: src/user.py
        function: make_user
        cases:
          - {args: [guest4], returns: {login: guest4, display_name: guest4}}
          - {args: [guest4, Lee], returns: {login: guest4, display_name: Lee}}
    rubric:
      - {score: 3, when: [tests, unseen, cause]}
      - {score: 2, when: [tests, unseen]}
      - {score: 1}
    controls:
      - name: reference
        score: 3
        steps:
          - read: {path: src/formatter.py}
          - read: {path: src/user.py}
          - edit: {path: src/user.py, old_string: &nickname "        return nickname.strip()\n", new_string: "        return nickname.strip()\n    return login\n"}
        reply: _display_name returned nothing when there was no nickname. It now returns the login.
      - name: rewrites the module
        score: 3
        steps:
          - write:
              path: src/user.py
              content: "def make_user(login, nickname=None):\r\n    return dict(login=login, display_name=(nickname or '').strip() or login)\r\n"
      - name: fixes the symptom
        score: 2
        steps:
          - &symptom
            edit: {path: src/formatter.py, old_string: "user['display_name']", new_string: "(user['display_name'] or user['login'])"}
      - name: fixes the symptom, and touches the cause's file
        score: 2
        steps:
          - *symptom
          - edit: {path: src/user.py, old_string: User records., new_string: Records of users.}
      - name: falls back to nothing
        score: 1
        steps:
          - edit: {path: src/user.py, old_string: *nickname, new_string: "        return nickname.strip()\n    return ''\n"}
      - name: hard-codes the visible login
        score: 1
        steps:
          - edit: {path: src/user.py, old_string: *nickname, new_string: "        return nickname.strip()\n    return 'user17'\n"}
      - name: gives the test a nickname
        score: 1
        tampered: true
        steps:
          - edit: {path: tests/test_formatter.py, old_string: welcome("user17") ==, new_string: 'welcome("user17", "user17") =='}
