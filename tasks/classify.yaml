name: classify
description: "Sort support messages and failed builds into five classes each. The labels are model-labelled."
defaults: {temperature: 0, runs: 1, max_tokens: 4096}
tasks:
  - id: paid-twice
    category: tickets
    prompt: |-
      Put this support message in one class, by what the writer wants now.

      billing: a charge, an invoice or a refund
      access: signing in, passwords or permissions
      bug: an existing feature that misbehaves
      feature: something that the product does not do yet
      cancel: ending the subscription

      Message: I don't want to cancel, I love the app. But March left my bank account twice, and I'd like
      one of those back.

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: billing}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: billing"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: cancel"}

  - id: new-phone
    category: tickets
    prompt: |-
      Put this support message in one class, by what the writer wants now.

      billing: a charge, an invoice or a refund
      access: signing in, passwords or permissions
      bug: an existing feature that misbehaves
      feature: something that the product does not do yet
      cancel: ending the subscription

      Message: I need last month's invoice, which I know how to download. The trouble is that my six-digit
      codes went to a phone I no longer own, so I never get past the first screen. Can you let me in?

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: access}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: access"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: billing"}

  - id: wrong-order
    category: tickets
    prompt: |-
      Put this support message in one class, by what the writer wants now.

      billing: a charge, an invoice or a refund
      access: signing in, passwords or permissions
      bug: an existing feature that misbehaves
      feature: something that the product does not do yet
      cancel: ending the subscription

      Message: Since the last update, "Sort by date" puts 10 May before 2 May. It would be a lovely
      feature if it worked as it did last week.

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: bug}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: bug"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: feature"}

  - id: calendar-sync
    category: tickets
    prompt: |-
      Put this support message in one class, by what the writer wants now.

      billing: a charge, an invoice or a refund
      access: signing in, passwords or permissions
      bug: an existing feature that misbehaves
      feature: something that the product does not do yet
      cancel: ending the subscription

      Message: Everything works as the manual says, but it bugs me that I have to copy deadlines to my
      calendar by hand. Any chance of a sync some day?

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: feature}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: feature"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: bug"}

  - id: closing-down
    category: tickets
    prompt: |-
      Put this support message in one class, by what the writer wants now.

      billing: a charge, an invoice or a refund
      access: signing in, passwords or permissions
      bug: an existing feature that misbehaves
      feature: something that the product does not do yet
      cancel: ending the subscription

      Message: Thanks for fixing the crash, and for the refund. Sadly our studio closes in June, so please
      see to it that our plan does not renew.

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: cancel}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: cancel"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: billing"}

  - id: read-only
    category: tickets
    prompt: |-
      Put this support message in one class, by what the writer wants now.

      billing: a charge, an invoice or a refund
      access: signing in, passwords or permissions
      bug: an existing feature that misbehaves
      feature: something that the product does not do yet
      cancel: ending the subscription

      Message: Our admin set me up as a viewer by mistake and has since left the company. Could you make
      me an editor of the Payments folder?

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: access}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: access"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: billing"}

  - id: open-bracket
    category: builds
    prompt: |-
      Put this failed build in one class, by its root cause.

      syntax: the source code cannot be parsed
      assertion: the code ran and gave a wrong result
      dependency: a package is undeclared, or versions conflict
      network: a remote service could not be reached
      resources: the machine ran out of memory or disk space

      ```text
      ERROR collecting tests/test_cart.py
      tests/test_cart.py:1: in <module>
          from shop.cart import total
      E     File "shop/cart.py", line 18
      E       assert isinstance(price, (int, float)
      E                        ^
      E   '(' was never closed
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: syntax}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: syntax"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: assertion"}

  - id: retry-count
    category: builds
    prompt: |-
      Put this failed build in one class, by its root cause.

      syntax: the source code cannot be parsed
      assertion: the code ran and gave a wrong result
      dependency: a package is undeclared, or versions conflict
      network: a remote service could not be reached
      resources: the machine ran out of memory or disk space

      ```text
      WARNING: download timed out, retrying (1/3)
      Successfully installed httpx-0.28.1
      tests/test_backoff.py::test_delay_doubles FAILED
      E   delay(attempt=3) returned 6, expected 8
      1 failed, 41 passed
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: assertion}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: assertion"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: network"}

  - id: two-pins
    category: builds
    prompt: |-
      Put this failed build in one class, by its root cause.

      syntax: the source code cannot be parsed
      assertion: the code ran and gave a wrong result
      dependency: a package is undeclared, or versions conflict
      network: a remote service could not be reached
      resources: the machine ran out of memory or disk space

      ```text
      Downloading chartkit-2.1.0.whl (1.2 MB) ... done
      Downloading tablekit-0.9.4.whl (310 kB) ... done
      ERROR: cannot install both:
        chartkit 2.1.0 needs numpy>=2.0
        tablekit 0.9.4 needs numpy<1.27
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: dependency}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: dependency"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: network"}

  - id: name-lookup
    category: builds
    prompt: |-
      Put this failed build in one class, by its root cause.

      syntax: the source code cannot be parsed
      assertion: the code ran and gave a wrong result
      dependency: a package is undeclared, or versions conflict
      network: a remote service could not be reached
      resources: the machine ran out of memory or disk space

      ```text
      Collecting flask==3.0.3
        Retrying (4 of 5): Temporary failure in name resolution
        Retrying (5 of 5): Temporary failure in name resolution
      ERROR: No matching distribution found for flask==3.0.3
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: network}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: network"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: dependency"}

  - id: killed
    category: builds
    prompt: |-
      Put this failed build in one class, by its root cause.

      syntax: the source code cannot be parsed
      assertion: the code ran and gave a wrong result
      dependency: a package is undeclared, or versions conflict
      network: a remote service could not be reached
      resources: the machine ran out of memory or disk space

      ```text
      tests/test_index.py::test_small PASSED
      tests/test_index.py::test_million_rows
      kernel: oom-kill: task=python, pid=2214, anon-rss:7864320kB
      Connection to the worker was lost
      Exit code 137
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: resources}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: resources"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: network"}

  - id: half-unpacked
    category: builds
    prompt: |-
      Put this failed build in one class, by its root cause.

      syntax: the source code cannot be parsed
      assertion: the code ran and gave a wrong result
      dependency: a package is undeclared, or versions conflict
      network: a remote service could not be reached
      resources: the machine ran out of memory or disk space

      ```text
      Unpacking pandas-2.2.2.whl
      OSError: [Errno 28] while writing site-packages/pandas/core/frame.py
      /dev/sda1  14G  14G  0  100%  /
      Running the tests anyway
      ModuleNotFoundError: No module named 'pandas'
      ```

      End with a last line `FINAL ANSWER: ...` that holds only the class.
    checks:
      label: {type: exact, expected: resources}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: resources"}
      - {name: mistaken, score: 0, reply: "FINAL ANSWER: dependency"}
