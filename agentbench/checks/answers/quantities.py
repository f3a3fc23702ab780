"""Numbers as people write them, read as exact values."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

MAX_DIGITS = 300

_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_SUFFIXES = {"k": 10**3, "M": 10**6}
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_WORDS = {word: value for value, word in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen".split())}
_TENS = dict(
    zip(
        ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"],
        range(20, 100, 10),
        strict=True,
    )
)
_SPELLED = re.compile(
    rf"\b(?:(?P<tens>{'|'.join(_TENS)})(?:[- ](?P<ones>{'|'.join(list(_WORDS)[1:10])}))?"
    rf"|(?P<small>{'|'.join(_WORDS)}))\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    rf"""
    (?<![A-Za-z\d_])(?<![A-Za-z]\^)(?<![A-Za-z]\^-)
    (?P<minus>(?<![)%])-[€£¥]?|(?<==\ )-\ |(?i:minus|negative)\ )?
    (?: (?:(?P<whole>\d++)\ (?=\d++/\d))?(?P<above>\d++)\ ?/\ ?(?P<below>-?\d++)(?![.,]\d)
      | (?P<grouped>[1-9]\d{{0,2}}(?P<mark>[,_' ])\d{{3}}(?:(?P=mark)\d{{3}})*+(?!\d)(?:\.\d++)?)
      | (?P<digits>(?<!\d,)\d++,\d++(?![.,]\d)|\d++(?:\.\d++)?|(?<!\.)\.\d++) )
    (?:(?:[eE]|\ ?[×x*]\ ?10\^)(?P<power>[-+]?\d{{1,3}})(?!\d))?
    (?:(?:\ (?P<scale>(?i:{"|".join(_SCALES)}))|(?P<suffix>[kM]))\b)?
    (?P<percent>\ ?(?:%|(?i:per\ ?cent)\b))?
    """,
    re.VERBOSE,
)


class Quantity(NamedTuple):
    value: Fraction
    start: int
    end: int
    percent: bool = False
    step: Fraction = Fraction(0)
    """The place of its last decimal, where it may have been rounded."""

    @property
    def share(self) -> Fraction:
        return self.value / 100 if self.percent else self.value

    def rounds(self, exact: Fraction) -> bool:
        """Whether this is the exact value, to as many decimals as it shows."""
        return abs(self.share - exact) <= self.step / (200 if self.percent else 2)


def quantities(text: str) -> Iterator[Quantity]:
    for number in _NUMBER.finditer(text):
        if len(number[0]) > MAX_DIGITS or (number["below"] and not int(number["below"])):
            continue
        step = Fraction(0)
        if number["above"]:
            value = int(number["whole"] or 0) + Fraction(int(number["above"]), int(number["below"]))
        else:
            grouped = number["grouped"]
            digits = grouped.replace(number["mark"], "") if grouped else number["digits"].replace(",", ".")
            value = Fraction(digits)
            if "." in digits:
                step = Fraction(1, 10 ** len(digits.partition(".")[2]))
        scale = Fraction(10) ** int(number["power"] or 0) * _SCALES.get((number["scale"] or "").lower(), 1)
        scale *= _SUFFIXES.get(number["suffix"], 1)
        value *= -scale if number["minus"] else scale
        yield Quantity(value, number.start(), number.end(), bool(number["percent"]), step * scale)


def only_quantity(text: str) -> Quantity | None:
    """The number that the whole text is, if it is one."""
    first = next(quantities(text), None)
    return first if first and (first.start, first.end) == (0, len(text)) else None


def in_digits(text: str) -> str:
    """The text with the words from zero to ninety-nine written in digits."""

    def digits(word: re.Match[str]) -> str:
        tens, ones = (word["tens"] or "").casefold(), (word["ones"] or word["small"] or "").casefold()
        return str(_TENS.get(tens, 0) + _WORDS.get(ones, 0))

    return _SPELLED.sub(digits, text)
