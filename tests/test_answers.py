"""Replies as models write them, and the verdict that each must get."""

import json
import random
from fractions import Fraction

import pytest
from pydantic import ValidationError

from agentbench.checks.answers import CHECKS
from agentbench.checks.base import Evidence
from agentbench.records.suite import Task
from agentbench.records.trial import Message, Trace

TASK = Task(id="q", prompt="?", checks={"answer": {}})
PERSON = {"type": "object", "required": ["age"], "properties": {"age": {"type": "integer"}}}


def outcome(kind, options, reply):
    trace = Trace([Message(role="assistant", content=reply)])
    return CHECKS[kind].model_validate(options).run(Evidence(TASK, trace))


def final(*answers):
    return [f"Some working with 77 and 5.\n\nFINAL ANSWER: {answer}" for answer in answers]


# fmt: off
# Each row: the check, its options, replies that score 1, replies that score 0, and replies that never pass.
CASES = [
    ("number", {"expected": 42},
     [*final("42", "42.", "**42**", "`42`", "$42.00", "€42", "42 apples", "42 m²", "42 km/h", "x = 42",
             "42nd", "6 * 7 = 42", "$\\boxed{42}$", "\\(42\\)", "42 (six rows of 7)", "42, not 41",
             "forty-two", "４２", "42, because 6 × 7", "about 42", "84/2", "4.2e1",
             "\n\n42\n\nThat took 3 steps.", "\n```\n42\n```", "42\nHope that helps with all 3 parts!",
             "42. There are 6 rows.", "42 do not swim", "42\n\nThe answer is based on 6 rows.",
             "42\nWait, let me check: 6 * 7 is indeed right."),
      *final("<42>", "... 42", "42<|im_end|>", "~~41~~ 42", "42\nThe final answer is rounded to 2 digits."),
      "42", "**FINAL ANSWER: 42**", "__Final Answer__: 42", "### Final Answer\n42", "final answer - 42\r\n",
      "With 6 rows, the answer is 42.", "6 rows.\nAnswer: 42", "<answer>42</answer>", "\\[\n\\boxed{42}\n\\]",
      "Final Answer: The final answer is $\\boxed{42}$. I hope it is correct.", "\\boxed{\\text{42 cm}}",
      "\\text{FINAL ANSWER: } 42", "**Final Answer:**\n$$\n\\boxed{42}\n$$",
      "FINAL ANSWER: 40\nI dropped a row.\nFINAL ANSWER: 42", "FINAL ANSWER: 40\nWait, the answer is 42.",
      "FINAL ANSWER: 42\nI ended with `FINAL ANSWER: ...` as asked.", "<think>41?</think>42", "41?</think>42",
      "[THINK]FINAL ANSWER: 1[/THINK]42", "There are 6 rows of 7 chairs.\n\n42",
      "There are 6 rows. So there are 42 chairs.", "FINAL ANSWER: 42\nThat is my final answer\nGood luck!"],
     [*final("41", "-42", "−42", "420", "4.2", "0.42", "1,042", "42,000", "42k", "42 million", "not 42",
             "42π", "at least 42", "> 42", "42+", "\\sqrt{42}", "42/5", "1/42", "42^2", "42²", "40 or 42",
             "42 or more", "40, 41, 42", "40-42", "41, not 42", "41 (since 42 is too many)", "42 + 1 = 43",
             "maybe 42", "42 (or 43)", "42\nor 43", "\n- 41\n- 42", "41 or \\boxed{42}", "42 is wrong",
             "9" * 5000, "n + 42"),
      "", "  \n", "Happy to help!", "<think>FINAL ANSWER: 42", "<think>FINAL ANSWER: 42</think>",
      "FINAL ANSWER: 42\nFINAL ANSWER: 43", "\\boxed{41} or \\boxed{42}", "\\boxed{42}, \\boxed{43}",
      "One guess is 42. Therefore, it is 48.", "40\n41\n42", "FINAL ANSWER: 42\nActually, the answer is 43."],
     [*final("one hour and 42 minutes", "42 (43 also fits)", "42 - x", "42M", "\\frac{42}{\\pi}"),
      *final("2 boxes for 42 pens", "x = 3, y = 42", "7 hours (42 parts)", "42 (43)",
             "42\nThat's wrong, it is 43.", "42. But it might be 43.", "10:42"),
      "I cannot answer question 42.", "If the answer is 42, we get a contradiction.",
      "I don't think the final answer is 42.", "FINAL ANSWER: 42. No wait, 43", "Answer: 42\nWait, 43.",
      "It takes 2 days. That is for 42 pens."]),
    ("number", {"expected": 25300}, final("25,300", "25 300", "25{,}300", "25\\,300", "2.53 \\times 10^{4}",
     "25.3k"),
     final("25.300", "300", "25, 300"), []),
    ("number", {"expected": -3.5}, final("−3.5", "-$3.50", "$-3.5$", "-7/2", "-3,5", "minus 3.5",
     "-\\frac{7}{2}", "-3½"),
     final("3.5", "-35"), []),
    ("number", {"expected": 1}, [*final("one"), "One."], ["One moment", "No one knows"], []),
    ("number", {"expected": 10**18 + 1}, final("1000000000000000001"), final("1000000000000000000"), []),
    ("number", {"expected": 2.7, "tolerance": 0.1}, final("2.8", "2.6", "e ≈ 2.718"), final("2.81"), []),
    ("number", {"expected": 15}, final("15%", "15 percent", "15\\%"), final("1.5"), []),
    ("fraction", {"expected": "5/16"},
     final("5/16", "10 / 32", "\\dfrac{5}{16}", "$\\boxed{\\frac{5}{16}}$", "0.3125", ".3125", "31.25%",
           "0.313", "5/16 ≈ 0.31", "5/16 (about 31%)", "5/16 or 0.3125", "20/64 = 5/16", "5⁄16"),
     final("16/5", "5/17", "0.3", "0.31", "5", "5/0", "1 5/16", "-5/16", "5/16 or 3/8", "15/16"),
     final("5/16 = 0.5")),
    ("fraction", {"expected": "7/3"}, final("2 1/3", "2\\frac{1}{3}", "2⅓", "7 over 3", "2.333"),
     final("2.3", "2",
     "1/3"), []),
    ("list", {"expected": [2, 8, 100]},
     [*final("[2, 8, 100]", "`[2,8,100]`", "2, 8, 100", "(2, 8, 100)", "2, 8 and 100.", "2 8 100",
             "[2.0, 8, 100]", "\\[2, 8, 100\\]", "\\left[2,\\ 8,\\ 100\\right]", "It prints [2, 8, 100].",
             "[2,\n 8,\n 100]", "\n- 2\n- 8\n- 100", "[2, 8, 100] (the even ones)", "2 → 8 → 100",
             "result = [2, 8, 100]"),
      "```python\n[2, 8, 100]\n```"],
     final("[100, 8, 2]", "[2, 8]", "[2, 8, 100, 4]", "[[2, 8, 100]]", "['2', '8', '100']", "not [2, 8, 100]",
           "[2, 8] or [2, 8, 100]", "1, 2, 8, 100", "[2, 8, -100]", "[2, 8, 100", "not 2, 8, 100"),
     final("[2] [2, 8, 100]", "[2, 8, 100], 4")),
    ("list", {"expected": ["Ana", "Bo Li"]}, final("ana, bo li", "['Ana', \"Bo Li\"]", "**Ana**, **Bo Li**"),
     final("Bo Li, Ana", "Ana, Bo"), []),
    ("list", {"expected": [[1, 2], [True, None]]}, final("[[1, 2], [True, None]]", "(1, 2), (true, null)"),
     final("[1, 2, True, None]", "[[1], [2, True, None]]"), []),
    ("list", {"expected": "4, 5"}, final("[4, 5]"), final("[45]"), []),
    ("list", {"expected": []}, final("[]"), ["", "Hello", *final("[0]")], []),
    ("exact", {"expected": "refund"},
     [*final("refund", "**Refund**", "\"refund\".", "`REFUND`", "[refund]", "Category: refund",
             "It is a refund", "refund (they want their money back)", "\\boxed{\\text{refund}}",
             "refund, not delivery"),
      "$$\\boxed{\\text{FINAL ANSWER: refund}}$$", "Refund!",
      "They ask for their money back.\n\nrefund"],
     [*final("delivery", "refunds", "not refund", "no refund", "refund or delivery",
             "delivery, refund, other", "refund/delivery", "refund?", "non-refund", "maybe refund"), "",
             "delivery\nother\nrefund"],
     [*final("refund (delivery)", "refund (or perhaps a late delivery)",
             "delivery, although a refund is named"),
      "The wrong label is refund", "FINAL ANSWER: refund\nNo, it is delivery.",
      "I know what a refund is, and I like to chat."]),
    ("exact", {"expected": 7}, final("7"), final("-7", ".7", "7.5", "17"), []),
    ("exact", {"expected": "C"}, final("(C)", "c", "C) All of them are"), final("C++", "C#"), []),
    ("exact", {"expected": "__len__"}, final("`__len__`", "__len__"), final("len"), []),
    ("exact", {"expected": "no"}, final("No.", "no, because the rule is silent"), final("yes", "yes or no",
     "not"), []),
    ("exact", {"expected": "café"}, final("Cafe\u0301"), final("cafe"), []),
    ("exact", {"expected": "Answer: 4"}, ["Answer: 4"], ["4"], []),
    ("text", {"accept": ["o(nlogn)", "linearithmic"]}, final("O(n log n)", "$O(n \\log n)$", "Linearithmic"),
     final("O(n)", "O(n) or O(n log n)", "not O(n log n)"), []),
    ("keyword_any", {"keywords": ["valid", "holds"]},
     [*final("Valid", "Yes, the argument is **valid**.", "valid, not circular",
             "It is not only valid but neat", "valid or holds"), "No doubt: it holds.",
      "I went through each step, and it holds", "FINAL ANSWER: valid, by contraposition"],
     final("invalid", "It is not valid.", "It isn't logically valid", "non-valid", "far from valid",
           "Valid: no", "I don't think that this argument is valid", "neither true nor valid",
           "valid or invalid", "valid, circular, false", "not **valid**", "perhaps valid", "thresholds",
           "It can’t be valid"),
     [*final("No argument like this is valid", "It only appears valid", "It would be wrong to call it valid"),
      "Is it valid? Let me see. A valid form needs more, and this one is invalid."]),
    ("keyword_any", {"keywords": "北京"}, ["首都是北京。"], ["首都是上海。"], []),
    ("keyword_all", {"keywords": ["cache", "expire"]},
     ["Caches help, or entries expired.", *final("the cache entries expire")],
     ["", "<think>cache expire</think>Hello", "cache expire\nFINAL ANSWER: locks"],
     final("cache, lock, expire, retry", "a cache, and it does not expire")),
    ("regex", {"pattern": r"^v\d+$"}, ["v12", "Here:\nv12", *final("**v12**")],
     ["", "<think>\nv12\n</think>no", "v12\nFINAL ANSWER: none"], []),
    ("regex", {"pattern": r"FINAL ANSWER: \d"}, final("3"), ["3"], []),
    ("regex", {"pattern": ".*"}, ["x"], [""], []),
    ("json_schema", {"schema": PERSON, "expected": {"name": "Ida", "tags": [1, True]}},
     [template % '{"age": 3, "name": "IDA", "tags": [1.0, true], "more": "}"}' for template in (
         "%s", "```json\n%s\n```", "Sure: %s See [1].", "FINAL ANSWER: %s", "<think>{}</think>%s",
         "```json\n{}\n```\nCorrected:\n```\n%s\n```", "```json\n%s", "Fill in {name}: %s")],
     ["", "No JSON here", '{"age": "3", "name": "Ida", "tags": [1, true]}', '{"age": 3, "name": "Ida"}',
      '{"age": 3, "name": "Ida", "tags": [1, 1]}', '{"age": 3, "name": "Ida", "tags": [1, true, 2]}',
      '{"age": 3, "name": "Eva", "name": "Ida", "tags": [1, true]}', "[" * 100_000,
      '{"age": 3, "name": "Ida", "tags": [1, true], "x": NaN}',
      '{"broken": {"age": 3, "name": "Ida", "tags": [1, true]},',
      '{"age": 1} or {"age": 3, "name": "Ida", "tags": [1, true]}'], []),
    ("json_schema", {"schema": {"$defs": {"id": {"pattern": "^a"}}, "items": {"$ref": "#/$defs/id"}}},
     ['["ab"]'], ['["b"]'], []),
    ("conventional_commit", {},
     ["fix: close the file", "feat(api)!: drop v1\n\nWhy.\n\nBREAKING CHANGE: gone", "`docs: add a page`",
      "```text\nfix(io): close it\n\nIt leaked.\n```\nThis follows the convention.",
      "Here it is:\n\nci: cache pip", "**fix: close it**", "Commit message: fix: close it", "Fix: close it",
      "<think>feat: x</think>fix: y", "fix: close it\r\n\r\nWhy.\r\n\r\nRefs: 12"],
     ["", "Close the file", "fix:close it", "fix: ", "fix(): x", "bugfix: close it", "Note: I need the diff",
      "fix: <description>", "fix: close it\nIt leaked.", "fix: close it\n\nfeat: close it",
      "I would not write fix: close it", "```\nfix: a\n```\nor\n```\nfeat: a\n```"], []),
    ("conventional_commit", {"types": "perf"}, ["perf: index it"], ["fix: index it"], []),
    ("compiles", {},
     ["def f():\n    return 1", "Try:\n```python\nimport os\nos.abort()\n```\nDone.", "print('hi')", "x = 1",
      "Here you go:\ndef f():\n    return 1\nThat should do it.",
      "```bash\npip install x\n```\n```py\nx = 1\n```"],
     ["", "Sorry", "it is fine", "Hello, world", "Answer: yes", "# nothing", "pass", "I can't do that.", "42",
      "```python\n```", "```python\ndef f(:\n```", "return 1", "def f():\n    return 1\nprint(f(",
      "x = " + "(" * 5000, "x = 1\0", "<think>x = 1</think>"], []),
    ("judge", {"rubric": "Is kind."}, [], ["", "<think>hm</think>"], ["Have a good day."]),
]
# fmt: on


def replies(column):
    return [
        pytest.param(row[0], row[1], reply, id=f"{row[0]}-{number}-{reply[-40:]!a}")
        for number, row in enumerate(CASES)
        for reply in row[column]
    ]


@pytest.mark.parametrize(("kind", "options", "reply"), replies(2))
def test_a_right_reply_scores_1(kind, options, reply):
    assert outcome(kind, options, reply).value == 1


@pytest.mark.parametrize(("kind", "options", "reply"), replies(3))
def test_a_wrong_reply_scores_0(kind, options, reply):
    assert outcome(kind, options, reply).value == 0


@pytest.mark.parametrize(("kind", "options", "reply"), replies(4))
def test_an_ambiguous_reply_never_passes(kind, options, reply):
    assert outcome(kind, options, reply).value != 1


@pytest.mark.parametrize(
    ("kind", "options", "reply", "value"),
    [
        ("judge", {"rubric": "Is kind."}, "Hello", None),
        ("number", {"expected": 42}, "FINAL ANSWER: 2 boxes for 42 pens", None),
        ("keyword_all", {"keywords": ["red", "green", "blue", "pink"]}, "Red, bored and blue.", 0.5),
        ("length", {"target": 10}, "<think>long ago</think> 0123456789\n", 1),
        ("length", {"target": 4, "unit": "words"}, "a b c", 0.75),
        ("length", {"target": 4, "unit": "words"}, "a b c d e", 0.75),
        ("length", {"target": 4}, "x" * 99, 0),
        ("recall", {"relevant": ["a", "b"], "k": 3}, "x\na\ny\nb", 0.5),
        ("recall", {"relevant": ["a", "b"], "k": 2}, "a\na\nb", 0.5),
        ("recall", {"relevant": 7, "k": 1}, "\n7\r\n8", 1),
        ("recall", {"relevant": "a", "k": 1}, "b a c", 0),
    ],
)
def test_values_between_pass_and_fail(kind, options, reply, value):
    assert outcome(kind, options, reply).value == value


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("number", {"expected": "many"}, "not a number"),
        ("fraction", {"expected": "1/0"}, "not a number"),
        ("keyword_any", {"keywords": []}, "at least 1"),
        ("exact", {"expected": " "}, "is empty"),
        ("regex", {"pattern": "("}, "not a valid regular expression"),
        ("json_schema", {"schema": {"type": "text"}}, r"at \$.type"),
        ("json_schema", {"schema": {"pattern": "("}}, r"at \$.pattern"),
        ("json_schema", {"schema": {"items": {"$ref": "other.json"}}}, "nothing is fetched"),
        ("json_schema", {"schema": {"$ref": "#"}}, "without end"),
    ],
)
def test_options_that_cannot_work_are_refused(kind, options, message):
    with pytest.raises(ValidationError, match=message):
        CHECKS[kind].model_validate(options)


def test_options_survive_being_stored():
    others = [
        ("length", {"target": 3, "unit": "words", "threshold": 0.5}),
        ("recall", {"relevant": 1, "k": 3}),
    ]
    samples = [*(row[:2] for row in CASES), *others]
    assert {kind for kind, _ in samples} == set(CHECKS)
    for kind, options in samples:
        check = CHECKS[kind].model_validate(options)
        stored = json.dumps(check.model_dump(mode="json", by_alias=True, exclude_defaults=True))
        assert CHECKS[kind].model_validate(json.loads(stored)) == check
        assert kind == "compiles" or check.expected_text


@pytest.mark.parametrize("seed", range(3))
def test_decoration_never_changes_a_number(seed):
    rng = random.Random(seed)
    markers = [
        "FINAL ANSWER: %s",
        "**Final answer:** %s",
        "\\boxed{%s}",
        "## Final Answer\n\n%s",
        "Answer: %s",
    ]
    wrappers = ["%s", "**%s**", "`%s`", "$%s$", "%s.", "%s metres", "t = %s", "\\(%s\\)", "%s (from 3 parts)"]
    for _ in range(150):
        cents = rng.randint(-(10 ** rng.randint(1, 9)), 10 ** rng.randint(1, 9))
        written = format(cents / 100, rng.choice([",.2f", ".2f", ".4f"])).replace("-", rng.choice("-−"))
        thinking = rng.choice(["", f"<think>FINAL ANSWER: {(cents + 1) / 100}</think>", "Hm, 4.</think>"])
        reply = thinking + "First 12, then 13.\n" + rng.choice(markers) % (rng.choice(wrappers) % written)
        assert outcome("number", {"expected": cents / 100}, reply).value == 1, reply
        assert outcome("number", {"expected": (cents + 1) / 100}, reply).value != 1, reply


@pytest.mark.parametrize("seed", range(3))
def test_fractions_are_compared_by_value(seed):
    rng = random.Random(seed)
    for _ in range(150):
        above, below, other = (
            rng.randint(1, 12),
            rng.randint(1, 12),
            Fraction(rng.randint(1, 4), rng.randint(1, 4)),
        )
        reply = "FINAL ANSWER: " + rng.choice(["%d/%d", "\\frac{%d}{%d}", "$%d / %d$"]) % (above, below)
        assert outcome("fraction", {"expected": str(other)}, reply).value == (Fraction(above, below) == other)


@pytest.mark.parametrize("seed", range(3))
def test_several_guesses_never_pass(seed):
    rng = random.Random(seed)
    for _ in range(100):
        joint = rng.choice([", ", " or ", "; ", " and ", ", maybe ", " | ", "\nor "])
        numbers = [str(number) for number in rng.sample(range(100), rng.randint(2, 4))]
        words = rng.sample(["north", "south", "east", "west"], rng.randint(2, 4))
        for kind, option, guesses in [
            ("number", "expected", numbers),
            ("exact", "expected", words),
            ("text", "accept", words),
            ("keyword_any", "keywords", words),
            ("keyword_all", "keywords", words),
        ]:
            reply = f"FINAL ANSWER: {joint.join(guesses)}"
            assert outcome(kind, {option: rng.choice(guesses)}, reply).value != 1, (kind, reply)


@pytest.mark.parametrize("seed", range(3))
def test_any_text_gets_a_verdict(seed):
    rng = random.Random(seed)
    pieces = [
        *"{}[]()\"'`*$\\/,.-=^%:\n\n  019ek½²İ\0\ud800",
        "FINAL ANSWER:",
        "\\boxed{",
        "\\frac",
        "```",
        "<think>",
    ]
    pieces += [
        "</think>",
        "42",
        " or ",
        "not ",
        "def f():",
        "fix: ",
        "valid",
        "So ",
        "the answer is",
        "1e999",
    ]
    for _ in range(40):
        reply = "".join(rng.choices(pieces, k=rng.randint(0, 30)))
        trace = Trace([Message.model_construct(role="assistant", content=reply)])
        for kind, options, *_ in CASES:
            value, reason, *_ = CHECKS[kind].model_validate(options).run(Evidence(TASK, trace))
            assert value is None or 0 <= value <= 1
            assert reason.isprintable(), reason
