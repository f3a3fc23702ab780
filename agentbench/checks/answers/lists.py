"""Checks on an answer that is several things in order."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from pydantic import Field, JsonValue, PositiveInt

from agentbench.checks.answers import wording
from agentbench.checks.answers.extract import final_answer
from agentbench.checks.answers.quantities import only_quantity
from agentbench.checks.base import Check, Evidence, Outcome
from agentbench.records.base import OneOrMore
from agentbench.records.replies import without_thinking

_TOKEN = re.compile(
    r"""\s*+(?:(?P<quoted>"[^"\n]*+"|'[^'\n]*+')|(?P<open>[\[({])|(?P<close>[\])}])|->|[,;→>]"""
    r"""|(?P<bare>(?:(?!->)[^\[\](){},;→>\n])++)|$)"""
)
_BULLET = re.compile(r"^ *+(?:[-•]|\d++[.)]) |(?<=, )\d++[.)] ", re.MULTILINE)
_LAST_JOINT = re.compile(r",? (?:and|then) ")
_LEAD_IN = re.compile(r"[^,\d\n]{0,80}?(?:[:=]|\b(?:is|are|prints)\b:?)")
_SYNONYMS = {"none": "null"}


class Item(NamedTuple):
    """A list is compared as its items and inner brackets, in a row."""

    kind: str
    text: str = ""

    def fits(self, expected: "Item") -> bool:
        if {self.kind, expected.kind} & {"open", "close"}:
            return self.kind == expected.kind
        if expected.kind == "bare" and (number := only_quantity(expected.text)):
            given = only_quantity(self.text)
            return self.kind == "bare" and given is not None and given.share == number.share
        return _SYNONYMS.get(self.text, self.text) == _SYNONYMS.get(expected.text, expected.text)


def _items(text: str) -> list[Item]:
    items = []
    for token in _TOKEN.finditer(text):
        if token["quoted"]:
            items.append(Item("quoted", token["quoted"][1:-1].casefold()))
        elif token["bare"]:
            items.append(Item("bare", token["bare"].strip().casefold()))
        elif token.lastgroup:
            items.append(Item(token.lastgroup))
    return items


def _bracketed(text: str) -> Iterator[tuple[int, int]]:
    """The spans of the outermost brackets."""
    depth = start = 0
    for token in _TOKEN.finditer(text):
        if token["open"]:
            start, depth = start if depth else token.start("open"), depth + 1
        elif token["close"] and depth:
            depth -= 1
            if not depth:
                yield start, token.end()


def _unbracketed(claim: str) -> Iterator[str]:
    """The ways to read a claim as a list without its outer brackets."""
    claim = _BULLET.sub("", claim).rstrip(".")
    lead = _LEAD_IN.match(claim)
    for start in {0, lead.end() if lead else 0}:
        text = claim[start:].strip()
        if text and wording.stance(claim, len(claim) - len(text), len(claim)) == "affirmed":
            yield from (text, _LAST_JOINT.sub(",", text), ",".join(text.split()))


class List(Check):
    """Passes when the answer holds the expected items, in their order, and no others."""

    expected: list[JsonValue] | wording.Phrase

    @property
    def expected_text(self) -> str:
        if isinstance(self.expected, str):
            return self.expected if self.expected.startswith("[") else f"[{self.expected}]"
        return json.dumps(self.expected, ensure_ascii=False)

    def run(self, evidence: Evidence) -> Outcome:
        answer = wording.plain(final_answer(evidence.answer))
        expected = _items(wording.plain(self.expected_text))[1:-1]

        def is_expected(text: str) -> bool:
            items = _items(text)
            return len(items) == len(expected) and all(map(Item.fits, items, expected))

        claim = answer if "\n" in answer else wording.claim_and_reason(answer)[0]
        for text in (answer, claim):
            spans = list(_bracketed(text))
            # One bracket around everything is the list's own, so `[1, 2]` is not `[[1, 2]]`.
            if expected and len(spans) != 1 and any(map(is_expected, _unbracketed(text))):
                return wording.right(answer)
        if not any(is_expected(claim[start + 1 : end - 1]) for start, end in spans):
            claim, spans = answer, list(_bracketed(answer))
        hits = [(start, end) for start, end in spans if is_expected(claim[start + 1 : end - 1])]
        stances = {wording.stance(claim, *hit) for hit in hits}
        if stances <= {"denied"}:
            return wording.wrong(answer, self.expected_text)
        if stances != {"affirmed"} or wording.second_guess(claim):
            return wording.uncommitted(answer)
        if len(hits) < len(spans) or re.match(r" ?[,+*] ?\d", claim[hits[-1][1] :]):
            return wording.unclear(answer, self.expected_text)
        return wording.right(answer)


class Recall(Check):
    """Passes when the first `k` lines name every relevant document. Its value is the share that they name."""

    relevant: Annotated[OneOrMore[wording.Phrase], Field(min_length=1)]
    k: PositiveInt

    @property
    def expected_text(self) -> str:
        return ", ".join(self.relevant)

    def run(self, evidence: Evidence) -> Outcome:
        ranked = [line.strip() for line in without_thinking(evidence.answer).splitlines() if line.strip()]
        relevant = {document.strip() for document in self.relevant}
        found = len(relevant.intersection(ranked[: self.k]))
        first = wording.shown(", ".join(ranked[: self.k]))
        return Outcome(found / len(relevant), f"{found} of {len(relevant)} among the first {self.k}: {first}")
