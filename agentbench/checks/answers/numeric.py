"""Checks on an answer that is one number."""

import fractions
import re
from collections.abc import Callable
from functools import cached_property
from typing import Annotated

from pydantic import AfterValidator, NonNegativeFloat

from agentbench.checks.answers import wording
from agentbench.checks.answers.extract import explicit_answer, final_answer
from agentbench.checks.answers.quantities import Quantity, in_digits, only_quantity, quantities
from agentbench.checks.base import Check, Evidence, Outcome
from agentbench.records.base import Text
from agentbench.records.replies import without_thinking

_WORKING = re.compile(r"[-\d(][-+×*/÷^!().,\d x]*+(?P<equals>[=≈])?")
_QUALIFIED_BEFORE = re.compile(
    r"(?:[<>≤≥±√^/×]|[\w}]\{|[<>]=|\\(?:[lg]eq?|pm)|\b(?:sqrt|log|ln|exp|sin|cos|tan)"
    r"|\b(?:\w+ than|at (?:least|most)|up to|over|under|above|below"
    r"|(?:root|half|third|multiple) of|twice)|\b[a-z] ?[-+*])[ ({]*$",
    re.IGNORECASE,
)
_QUALIFIED_AFTER = re.compile(
    r"[+^]|!(?=.)| ?(?:[×*/] ?)?(?:[π√]|\\?(?:pi|sqrt)\b)|[xni]\b| ?[-+*/] ?[a-z]\b(?<!/[shgdlm])"
    r"|[- ](?:squared|cubed|factorial|and a half|halves|thirds?|quarters?|fifths?|eighths?|tenths?)\W*$"
)
_REFUSAL = re.compile(r"n't\b|\b(?:not|cannot|unable|no)\b", re.IGNORECASE)
_ONLY_A_LIST = re.compile(r"(?:[\W\d]|\b(?:and|or|to|between)\b)*+", re.IGNORECASE)


def _numeric(text: str) -> str:
    if not only_quantity(wording.plain(text)):
        raise ValueError("is not a number, such as 42, -0.5 or 3/8")
    return text


def _without_working(claim: str) -> str:
    """Drops the left of `6 * 7 = 42`, but not of `3/8 = 0.375`, where both sides are answers."""

    def kept(working: re.Match[str]) -> str:
        left = working[0][:-1].strip()
        is_sum = working["equals"] and ", " not in left and not only_quantity(left)
        return "" if is_sum else working[0]

    return _WORKING.sub(kept, claim)


def _grade(reply: str, expected: str, equal: Callable[[Quantity], bool]) -> Outcome:
    answer = wording.plain(final_answer(reply))
    # `One moment` is no answer, but `one hour and 5 minutes` is not 5.
    short = len(answer.split()) <= 3 and not re.search(r"(?i)one \w|\w one", answer)
    numeric = short or re.search(r"\d", answer) or explicit_answer(without_thinking(reply), firm=True)
    text = re.sub(r"\A<(.*)>\Z", r"\1", in_digits(answer) if numeric else answer)
    claim, reason = wording.claim_and_reason(text)
    aside = list(quantities(reason))
    if "\n" in text or not re.search(r"\d", claim) or not re.search(r"[^\W\d]|[+×*]", reason):
        claim, aside = text, []
    claim = _without_working(claim)
    found = list(quantities(claim))
    hits = [quantity for quantity in found if equal(quantity)]
    if not hits:
        # `3 hours (180 minutes)` may be right in the unit that was asked for.
        converted = len(aside) == 1 and aside[0].start == 0 and equal(aside[0])
        return wording.unclear(answer, expected) if converted else wording.wrong(answer, expected)

    stances = {wording.stance(claim, hit.start, hit.end) for hit in hits}
    if stances == {"denied"} or all(_qualified(claim, hit) for hit in hits):
        return wording.wrong(answer, expected)
    if not all(equal(other) or other.rounds(hits[0].share) for other in found):
        guesses = "affirmed" not in stances or _ONLY_A_LIST.fullmatch(claim) or wording.second_guess(claim)
        return wording.uncommitted(answer) if guesses else wording.unclear(answer, expected)
    same_in_other_forms = len(found) > 1 and _ONLY_A_LIST.fullmatch(claim)
    if stances != {"affirmed"} and not same_in_other_forms:
        return wording.uncommitted(answer)
    if _REFUSAL.search(claim, 0, hits[-1].start) or wording.second_guess(claim):
        return wording.unclear(answer, expected)
    return wording.right(answer)


def _qualified(claim: str, number: Quantity) -> bool:
    """Whether the number is a bound, or a part of a formula, as in `at least 9` and `9π`."""
    before, after = claim[max(0, number.start - 20) : number.start], claim[number.end : number.end + 20]
    return bool(_QUALIFIED_BEFORE.search(before) or _QUALIFIED_AFTER.match(after))


class _Numeric(Check):
    expected: Annotated[Text, AfterValidator(_numeric)]
    """Kept as text, which loses no digit."""

    @property
    def expected_text(self) -> str:
        return self.expected

    @cached_property
    def _target(self) -> Quantity:
        return next(quantities(wording.plain(self.expected)))

    def _equals(self, given: Quantity) -> bool:
        raise NotImplementedError

    def run(self, evidence: Evidence) -> Outcome:
        return _grade(evidence.answer, self.expected_text, self._equals)


class Number(_Numeric):
    """Passes when the answer is one number, no further than `tolerance` from the expected one."""

    tolerance: NonNegativeFloat = 0

    @property
    def expected_text(self) -> str:
        return f"{self.expected} ± {self.tolerance:g}" if self.tolerance else self.expected

    def _equals(self, given: Quantity) -> bool:
        tolerance = fractions.Fraction(str(self.tolerance))
        readings = {given.value, given.share}  # 25% answers both "what percentage" and "what share"
        if self._target.percent and not given.percent:
            readings.add(given.value * 100)
        elif self._target.percent:
            readings = {given.value}
        return any(abs(reading - self._target.value) <= tolerance for reading in readings)


class Fraction(_Numeric):
    """Passes when the answer equals the fraction, or is its decimal rounded to three digits or more."""

    def _equals(self, given: Quantity) -> bool:
        exact = self._target.share
        return given.share == exact or (abs(given.value) >= 100 * given.step and given.rounds(exact))

    def run(self, evidence: Evidence) -> Outcome:
        reply = re.sub(r"(?<=\d) (?:out of|in|over) (?=\d)", "/", evidence.answer)
        return _grade(reply, self.expected_text, self._equals)
