"""The conditions of `--require`, such as `score >= 12 and errors == 0`: parsed, never run as code."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from agentbench.errors import UsageError

MAX_LENGTH = 2000
MAX_DEPTH = 30

Values = Mapping[str, float | str | None]
_Operand = Callable[[Values], float | str | None]
_Test = Callable[[Values], bool | None]
"""True, False, or None if a value that decides it is missing."""

_ORDERS = {">=": (0, 1), "<=": (-1, 0), ">": (1,), "<": (-1,), "==": (0,), "!=": (-1, 1)}
"""For each comparison, the signs of left - right that satisfy it."""
_TOKEN = re.compile(
    r"""(?P<number>[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?%?(?![\w.]))
      | (?P<word>(?i:and|or|not)(?![\w.-]))
      | (?P<name>[A-Za-z_][A-Za-z0-9_.-]*)
      | (?P<string>"[^"]*"|'[^']*')
      | (?P<sign>[<>=!]=|[<>()])
      | (?P<other>\S+)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Gate:
    text: str
    names: set[str] = field(compare=False)
    _test: _Test = field(compare=False, repr=False)

    @classmethod
    def parse(cls, text: str) -> "Gate":
        if len(text) > MAX_LENGTH:
            raise UsageError(f"--require is longer than {MAX_LENGTH} characters. Shorten it.")
        parser = _Parser(text)
        test = parser.whole()
        return cls(text.strip(), parser.names, test)

    def holds(self, values: Values) -> bool:
        """Whether the condition is true whatever the missing values might be."""
        return self._test(values) is True

    def shortfall(self, values: Values) -> str:
        """The condition, and the values that it was held to."""
        return f"`{self.text}`: " + ", ".join(f"{name} is {_shown(values.get(name))}" for name in sorted(self.names))


class _Token(NamedTuple):
    kind: str | None
    text: str


class _Parser:
    """Recursive descent. `not` binds tightest, then `and`, then `or`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.names: set[str] = set()
        found = [_Token(match.lastgroup, match[0]) for match in _TOKEN.finditer(text)]
        self.ahead = [_Token("end", ""), *reversed(found)]

    def whole(self) -> _Test:
        test = self.either(0)
        if self.ahead[-1].kind != "end":
            self.expected("'and', 'or' or the end")
        return test

    def either(self, depth: int) -> _Test:
        tests = [self.both(depth)]
        while self.take("or"):
            tests.append(self.both(depth))
        return _joined(tests, decisive=True)

    def both(self, depth: int) -> _Test:
        tests = [self.single(depth)]
        while self.take("and"):
            tests.append(self.single(depth))
        return _joined(tests, decisive=False)

    def single(self, depth: int) -> _Test:
        if depth > MAX_DEPTH:
            self.refuse(f"it is nested more than {MAX_DEPTH} deep")
        if self.take("not"):
            negated = self.single(depth + 1)
            return lambda values: None if (result := negated(values)) is None else not result
        if self.take("("):
            test = self.either(depth + 1)
            if not self.take(")"):
                self.expected("'and', 'or' or ')'")
            return test
        return self.comparison()

    def comparison(self) -> _Test:
        left_kind, left = self.operand()
        if self.ahead[-1].text not in _ORDERS:
            self.expected(f"one of {' '.join(_ORDERS)}")
        sign = self.ahead.pop().text
        right_kind, right = self.operand()
        if "name" not in (left_kind, right_kind):
            self.refuse(f"one side of {sign} must be a name, without quotes")
        if "string" in (left_kind, right_kind) and sign not in ("==", "!="):
            self.refuse(f"text can be compared with == or !=, but not with {sign}")
        return lambda values: _compare(left(values), sign, right(values))

    def operand(self) -> tuple[str, _Operand]:
        kind, text = self.ahead[-1]
        if kind not in ("name", "number", "string"):
            self.expected("a name, a number or text in straight quotes")
        self.ahead.pop()
        if kind == "name":
            self.names.add(text)
            return "name", lambda values: values.get(text)
        if kind == "string":
            return "string", lambda _: text[1:-1]
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if math.isinf(number):
            self.refuse("a number is too large")
        return "number", lambda _: number

    def take(self, text: str) -> bool:
        if found := self.ahead[-1].text.lower() == text:
            self.ahead.pop()
        return found

    def expected(self, what: str) -> NoReturn:
        found = self.ahead[-1].text
        self.refuse(f"expected {what}, but found {_quoted(found) if found else 'nothing more'}")

    def refuse(self, cause: str) -> NoReturn:
        raise UsageError(
            f"Can't read --require {_quoted(self.text)}: {cause}.\n"
            'Write it like this, quotes included: --require "score >= 12 and errors == 0"'
        )


def _shown(value: float | str | None) -> str:
    return "not measured" if value is None else value if isinstance(value, str) else f"{value:.7g}"


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def _joined(tests: list[_Test], decisive: bool) -> _Test:
    """`or`, which one True decides, or `and`, which one False decides."""

    def joined(values: Values) -> bool | None:
        results = {test(values) for test in tests}
        if decisive in results:
            return decisive
        return None if None in results else not decisive

    return joined


def _compare(left: float | str | None, sign: str, right: float | str | None) -> bool | None:
    if isinstance(left, str) and isinstance(right, str):
        return {"==": left == right, "!=": left != right}.get(sign)
    if left is None or right is None or isinstance(left, str) or isinstance(right, str):
        return None
    if math.isnan(left) or math.isnan(right):
        return None
    # As with tiers, thirds that add up to 12 are 12.
    equal = math.isclose(left, right, rel_tol=1e-12, abs_tol=1e-12)
    return (0 if equal else 1 if left > right else -1) in _ORDERS[sign]
