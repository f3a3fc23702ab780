import itertools
import operator
import random

import pytest

from agentbench.errors import UsageError
from agentbench.records.gate import MAX_DEPTH, MAX_LENGTH, Gate

VALUES = {"score": 12.0, "errors": 0, "solve_rate": 0.8, "tier": "Full Agentic", "p95.wall-ms": -1500}
SIGNS = {">=": "ge", "<=": "le", ">": "gt", "<": "lt", "==": "eq", "!=": "ne"}
OR, AND, TIGHT = range(3)


def any_condition(rng, depth, inside=OR):
    """Text with no more brackets than it needs, and a function that gives its meaning."""
    shape = rng.choice(["or", "and", "not", "compare"]) if depth else "compare"
    if shape == "compare":
        name, sign, number = rng.choice("abc"), rng.choice(list(SIGNS)), rng.randint(-1, 1)
        text = rng.choice(["", " "]).join([name, sign, str(number)])
        return text, lambda values: getattr(operator, SIGNS[sign])(values[name], number)
    if shape == "not":
        text, meaning = any_condition(rng, depth - 1, TIGHT)
        return f"not {text}", lambda values: not meaning(values)
    level, join = (OR, any) if shape == "or" else (AND, all)
    texts, meanings = zip(*(any_condition(rng, depth - 1, level) for _ in range(2)), strict=True)
    text = f" {shape} ".join(texts)
    return f"({text})" if level < inside else text, lambda values: join(part(values) for part in meanings)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("score >= 12", True),
        ("score>12", False),
        ("12 <= score", True),
        ("solve_rate >= 80%", True),
        ("solve_rate > 80%", False),
        ("p95.wall-ms == -1.5e3", True),
        ("errors < +.5", True),
        ("score > errors", True),
        ('tier == "Full Agentic"', True),
        ("tier != 'Full Agentic'", False),
        ("score < 0 AND errors > 0 Or\n\tscore == 12", True),
        ("score < 0 and (errors > 0 or score == 12)", False),
        ("tier != 3", False),
        ("not score == 'x'", False),
        ("tier >= tier", False),
    ],
)
def test_examples(text, holds):
    assert Gate.parse(text).holds(VALUES) is holds


def test_text_and_names():
    gate = Gate.parse(" order > notes and not-found == 'a or b' ")
    assert gate.text == "order > notes and not-found == 'a or b'"
    assert gate.names == {"order", "notes", "not-found"}


def test_rounding_decides_nothing():
    assert Gate.parse("score >= 12 and not score < 12").holds({"score": 12 - 2e-15})
    assert not Gate.parse("score >= 12").holds({"score": 11.999999})
    assert Gate.parse("bytes > 10000000000").holds({"bytes": 10_000_000_001})


@pytest.mark.parametrize("values", [{}, {"a": None}, {"a": float("nan")}])
@pytest.mark.parametrize("text", ["a != 1", "not a == 1", "a == a", "a != 'x'", "not (a > 1 and a < 1)"])
def test_a_missing_value_fails(text, values):
    assert not Gate.parse(text).holds(values)


def test_random_conditions_keep_their_meaning_and_gain_nothing_from_a_missing_value():
    rng = random.Random(1)
    for _ in range(300):
        text, meaning = any_condition(rng, 4)
        gate = Gate.parse(text)
        for b, c in itertools.product((-1, 0, 1), repeat=2):
            cases = [{"a": a, "b": b, "c": c} for a in range(-2, 3)]
            assert [gate.holds(case) for case in cases] == [meaning(case) for case in cases], text
            assert all(map(meaning, cases)) or not gate.holds({"b": b, "c": c}), text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "found nothing more"),
        ("score", "expected one of >="),
        ("score = 12", "found '='"),
        ("score => 12", "found '=>'"),
        ("score >= 12 && errors == 0", "expected 'and', 'or' or the end"),
        ("8 < score < 12", "found '<'"),
        ("score >= 1,5", "found ',5'"),
        ("duration < 5s", "found '5s'"),
        ("score < 1e999", "too large"),
        ("(score > 1", "')'"),
        ("tier == “Limited”", "straight quotes"),
        ("tier >= 'Limited'", "== or !="),
        ("'score' == 12", "must be a name"),
        ("len(tier) > 0", "found '('"),
        ("(" * (MAX_DEPTH + 1) + "a > 1" + ")" * (MAX_DEPTH + 1), "nested"),
        ("not " * 400 + "a > 1", "nested"),
        ("a" * MAX_LENGTH + " > 1", "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(UsageError) as refusal:
        Gate.parse(text)
    assert cause in str(refusal.value)


def test_any_text_is_read_or_refused_in_two_printable_lines():
    rng, read = random.Random(2), 0
    pieces = [*"()'\"%.-+e1a=<>!\n\x1b\x00٣é", " and ", " or ", "not ", "score > 1", "tier == 'x'"]
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 5)))
        try:
            gate = Gate.parse(text)
        except UsageError as refusal:
            cause, example = str(refusal).split("\n")
            assert cause.isprintable() and "score >= 12" in example
        else:
            read += 1
            assert not gate.holds({})
    assert read > 20
