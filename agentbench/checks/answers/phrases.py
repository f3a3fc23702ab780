"""Checks on an answer that is a word or a phrase, or that must mention some."""

import re
from typing import Annotated

from pydantic import Field

from agentbench.checks.answers import wording
from agentbench.checks.answers.extract import explicit_answer, final_answer
from agentbench.checks.base import Check, Evidence, Outcome
from agentbench.records.base import OneOrMore
from agentbench.records.replies import without_thinking

Phrases = Annotated[OneOrMore[wording.Phrase], Field(min_length=1)]

# Scripts from U+2E80 on are written without spaces, so their words have no edges to look for.
_LETTER = r"[^\W_\u2e80-\U0010ffff]"
_LEAD_IN = re.compile(
    r"[\s*_`\"'$#>]*+(?:[-•] )?(?:[^\W\d][\w' ]{0,60}?(?:[*_]*+:|\b(?:is|are|was)\b:?| =)|it's)?"
    r"[\s*_`\"'$]*+(?:(?:the|an?) )?[\s*_`\"'$]*+",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"[\s*_`\"'$.!。✓✔✅]*+")
_REASON = re.compile(r"(?: \(| - | ?—|[.:)] |,? (?=because|since)|, (?=not ))(?=not |(?:\S++ ){2})")
_SEPARATOR = re.compile(r"[,;/|\n&]|\b(?:or|and)\b", re.IGNORECASE)
_UNDER_NEGATION = re.compile(
    r"(?:n't|\b(?:not(?! only)|no|none|nothing|never|wrong|only (?:seem|appear|look)s?))\b"
    r"(?:(?!\b(?:so|and|but|because|thus|therefore)\b)[^.,;:!?\n])*+$"
)
_ASIDES = ("not ", "by ", "as ", "since ", "because ", "who ", "which ", "of ")
_INTERJECTIONS = {"yes", "no", "so", "sure", "well", "ok", "okay", "hi", "hello", "thanks"}


def _mention(phrase: str, *, any_spacing: bool = False, inflected: bool = False) -> re.Pattern[str]:
    """Finds the phrase, but not inside a longer word or number."""
    phrase = wording.unified(phrase).casefold() or phrase
    if any_spacing:
        body = r"\s*+".join(map(re.escape, "".join(phrase.split())))
    else:
        body = r"\s++".join(map(re.escape, phrase.split()))
    if inflected and re.search(r"[a-z]{4}$", phrase):
        body += "(?:s|es|d|ed|ing)?"
    elif inflected and phrase.isdigit():
        body += "(?:st|nd|rd|th)?"
    before = rf"(?<!{_LETTER})" if re.match(_LETTER, phrase[0]) else ""
    after = rf"(?!{_LETTER}|[+#])" if re.match(_LETTER, phrase[-1]) else ""
    if phrase[0].isdigit():
        before += r"(?<!\d[.,])(?<!(?<!\w)[-.])"
    if phrase[-1].isdigit():
        after += r"(?![.,]\d)"
    return re.compile(before + body + after)


def _is_all_that_is_said(text: str, start: int, end: int) -> bool:
    """Whether only decoration, a label and a reason surround `text[start:end]`."""
    if start > 200:
        return False
    if text[start:end].isalnum() and text[start - 1 : start] + text[end : end + 1] in ("()", "[]", "<>"):
        start, end = start - 1, end + 1
    if not _LEAD_IN.fullmatch(text, 0, start) or re.search(r"n't|\b(?:not|wrong|incorrect)\b", text[:start]):
        return False
    if _CLOSING.fullmatch(text, end):
        return True
    rest = text[end:].lstrip("*_`\"'$")
    reason = _REASON.match(rest)
    return reason is not None and "\n" not in rest and not wording.second_guess(rest[reason.end() :])


def _rivals(text: str, mentions: list[re.Pattern[str]]) -> int:
    """Where the text is a row of short candidates, how many stand beside the wanted ones."""
    items = [item for part in _SEPARATOR.split(text) if (item := part.strip(" \t*_`\"'.!-"))]
    words = [len(item.split()) for item in items]
    two_clauses = len(items) == 2 and words[0] > 2 and words[1] > 1
    if len(items) < 2 or two_clauses or max(words[1:]) > 3:
        return 0
    wanted = {item for item in items if any(mention.search(item) for mention in mentions)}
    others = {item for item in items if not item.startswith(_ASIDES)} - wanted
    return len(others - ({items[0]} & _INTERJECTIONS)) if wanted else 0


def _grade_phrase(reply: str, mentions: list[re.Pattern[str]], expected: str) -> Outcome:
    answer = final_answer(reply)
    stances: set[wording.Stance] = set()
    # The whole reply is tried too, as the expected text may itself read like a marker or a conclusion.
    whole = wording.unified(without_thinking(reply)).casefold()
    if any(mention.fullmatch(whole) for mention in mentions):
        return wording.right(answer)
    text = wording.unified(answer).casefold()
    for found in (found for mention in mentions for found in mention.finditer(text)):
        stance = wording.stance(text, *found.span())
        if stance == "affirmed" and _is_all_that_is_said(text, *found.span()):
            return wording.right(answer)
        stances.add(stance)
    if stances <= {"denied"}:
        return wording.wrong(answer, expected)
    if "affirmed" not in stances or _rivals(text, mentions):
        return wording.uncommitted(answer)
    return wording.unclear(answer, expected)


class Exact(Check):
    """Passes when the answer is the expected text, whatever its case and decoration."""

    expected: wording.Phrase

    @property
    def expected_text(self) -> str:
        return self.expected

    def run(self, evidence: Evidence) -> Outcome:
        return _grade_phrase(evidence.answer, [_mention(self.expected)], self.expected_text)


class AcceptedText(Check):
    """Passes when the answer is one of the accepted texts, whatever its spaces, case and decoration."""

    accept: Phrases

    @property
    def expected_text(self) -> str:
        return " or ".join(self.accept)

    def run(self, evidence: Evidence) -> Outcome:
        mentions = [_mention(text, any_spacing=True) for text in self.accept]
        return _grade_phrase(evidence.answer, mentions, self.expected_text)


def _stances(text: str, mention: re.Pattern[str]) -> set[wording.Stance]:
    """Each attitude that the text takes to a keyword. `invalid` denies `valid`."""
    stances: set[wording.Stance] = set()
    for found in mention.finditer(text):
        stance = wording.stance(text, *found.span())
        in_doubt = _UNDER_NEGATION.search(text, max(0, found.start() - 80), found.start())
        stances.add("unclear" if in_doubt and stance == "affirmed" else stance)
    word = mention.pattern.removeprefix(f"(?<!{_LETTER})")
    if re.match("[a-z]{4}", word) and re.search(rf"\b(?:un|in|im|il|ir|non|dis){word}", text):
        stances.add("denied")
    return stances


class _Keywords(Check):
    keywords: Phrases

    def _mentions(self) -> list[re.Pattern[str]]:
        return [_mention(keyword, inflected=True) for keyword in self.keywords]


class KeywordAll(_Keywords):
    """Passes when the answer has every keyword as a word, not negated. Its value is the share found."""

    @property
    def expected_text(self) -> str:
        return " and ".join(self.keywords)

    def run(self, evidence: Evidence) -> Outcome:
        said = without_thinking(evidence.answer)
        explicit = explicit_answer(said, firm=True)
        text, mentions = wording.unified(explicit or said).casefold(), self._mentions()
        stances = [_stances(text, mention) for mention in mentions]
        missing = [word for word, taken in zip(self.keywords, stances, strict=True) if taken <= {"denied"}]
        if missing:
            found = len(self.keywords) - len(missing)
            return Outcome(found / len(self.keywords), f"lacks {', '.join(map(wording.shown, missing))}")
        # In free prose, `help or advice` is no hedge. In a stated answer it is.
        if explicit and (_rivals(text, mentions) or any(taken != {"affirmed"} for taken in stances)):
            return wording.unclear(explicit, self.expected_text)
        return Outcome(1, "has every keyword")


class KeywordAny(_Keywords):
    """Passes when the answer has one of the keywords as a word, neither negated nor one guess of several."""

    @property
    def expected_text(self) -> str:
        return " or ".join(self.keywords)

    def run(self, evidence: Evidence) -> Outcome:
        said = without_thinking(evidence.answer)
        explicit = explicit_answer(said)
        answer = explicit or said
        text, mentions = wording.unified(answer).casefold(), self._mentions()
        stances = [_stances(text, mention) for mention in mentions]
        taken = set().union(*stances)
        if taken <= {"denied"}:
            return wording.wrong(answer, self.expected_text)
        rivals = _rivals(text, mentions)
        all_wanted = stances.count({"hedged"}) > 1 and not wording.second_guess(text) and "?" not in text
        if not rivals and ({"affirmed"} in stances or all_wanted):
            return wording.right(answer)
        if explicit and (rivals > 1 or taken <= {"denied", "hedged"}):
            return wording.uncommitted(answer)
        return wording.unclear(answer, self.expected_text)
