"""Finding what was said, and the code that was offered, in a reply."""

import random

import pytest

from agentbench.checks.answers.extract import code_of, final_answer
from agentbench.records.replies import without_thinking

GOOD = "def double(n):\n    return n * 2"
BAD = "def double(n):\n    return n + 2"


def fenced(code, language="python"):
    return f"```{language}\n{code}\n```\n"


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("<think>a</think> b", "b"),
        ("<THINKING>a</THINKING>b<think>c</think>d", "bd"),
        ("a</think>b", "b"),
        ('<think>it is "a"</think>"b"', '"b"'),
        ("b <think>a", "b"),
        ("<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b", "b"),
        ("Strip `<think>` and `</think>` first.", "Strip `<think>` and `</think>` first."),
        ('re.sub("<think>.*</think>", "", s)', 're.sub("<think>.*</think>", "", s)'),
    ],
)
def test_thinking_is_stripped(reply, said):
    assert without_thinking(reply) == said


def test_nothing_of_the_thinking_is_left():
    rng = random.Random(1)
    for _ in range(200):
        parts = rng.choices(["<think>secret</think>", "[THINK]\nsecret\n[/THINK]", "aloud ", "\n"], k=6)
        reply = rng.choice(["", "secret</think>"]) + "".join(parts) + rng.choice(["", "<think>secret"])
        assert without_thinking(reply).split() == ["aloud"] * parts.count("aloud ")


def test_a_reply_without_a_marker_is_its_own_answer():
    assert final_answer("<think>x</think>Two lines\nof text") == "Two lines\nof text"


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        fenced(GOOD, ""),
        fenced(GOOD).replace("\n", "\r\n"),
        f"~~~py\n{GOOD}\n~~~",
        f"Here: ```python\n{GOOD}```",
        f"```python\n{GOOD}",
        "1. Write it:\n   ```python\n   def double(n):\n       return n * 2\n   ```",
        f"Sure, here it is.\n\n{GOOD}\n\nIt multiplies by two.",
        f"{GOOD}\nUse it so:\n{fenced('print(double(1))')}",
        f"<think>{fenced(BAD)}</think>{fenced(GOOD)}",
        f"Your code:\n{fenced(BAD)}Fixed:\n{fenced(GOOD)}",
        f"{fenced(GOOD)}The original was:\n{fenced(BAD)}",
        f"{fenced(BAD)}This replaces the old one:\n{fenced(GOOD)}",
        f"{fenced(GOOD)}Its shape:\n" + fenced("def double(n):\n    ..."),
        fenced(GOOD) + fenced("from m import double\nassert double(1) == 3") + fenced("$ pytest", "sh"),
        fenced(GOOD) + fenced(">>> double(2)\n4"),
        fenced(f"{GOOD}\n\nn = int(input())\nresult = double(n)\nassert result == 5\nprint(result)"),
        fenced(f"{GOOD}\ndef main():\n    double(None)\nmain()"),
        fenced("import math") + fenced("K = math.floor(2.5)") + fenced("def double(n):\n    return n * K"),
        fenced("def double(n):\n    return add(n, n)") + fenced("def add(a, b):\n    return a + b"),
        fenced("def double(n):\n    return T[n]\nT = {}\nfor i in range(9):\n    T[i] = 2 * i"),
        fenced("class A:\n    def go(self, n):\n        return double(n - 1) + 2\na = A()\n"
               "def double(n):\n    return a.go(n) if n else 0"),
        fenced('def double(n):\n    """Use:\n    ```\n    double(1)\n    ```\n    """\n    return n * 2'),
        "`double = lambda n: n * 2`",
    ],
)  # fmt: skip
def test_the_offered_function_is_found(reply):
    namespace = {}
    exec(code_of(reply, "double"), namespace)
    assert namespace["double"](5) == 10


def test_a_broken_last_attempt_is_not_replaced_by_an_earlier_one():
    assert code_of(f"{fenced(GOOD)}Better:\n{fenced('def double(n) return')}", "double") == "def double(n) return"


@pytest.mark.parametrize("reply", ["", "I would rather not.", f"<think>{fenced(GOOD)}"])
def test_a_reply_may_hold_no_code(reply):
    assert code_of(reply, "double") == ""
