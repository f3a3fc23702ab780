"""How an answer is put: its decoration, and whether it stands by what it mentions."""

import re
import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator

from agentbench.checks.base import Outcome
from agentbench.records.base import Text

Stance = Literal["affirmed", "denied", "hedged", "unclear"]


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    return text


Phrase = Annotated[Text, AfterValidator(_not_blank)]

_SUPERSCRIPTS = re.compile("[⁻⁰¹²³⁴-⁹]+|(?P<fraction>[¼-¾⅐-⅞])")
_LOOKALIKES = str.maketrans("−‐‑–⁄∕‘’“”", "----//''\"\"", "\u200b\ufeff\ufe0f")
_LATEX = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\{,\}|(?<=\d),\\!", ","),
        (r"\^\{?\\circ\}?", "°"),
        (r"\^\{(-?\w{1,9})\}", r"^\1"),
        (r"(?<=\d)(?=\\[dtc]?frac)", " "),
        (r"\\[dtc]?frac ?(?:\{ *([-\w.,]{1,40}) *\}|(\d)) ?(?:\{ *([-\w.,]{1,40}) *\}|(\d))", r"\1\2/\3\4"),
        (r"\\(?:text(?:bf|it|tt|rm)?|math(?:bf|rm|it|tt|cal)|operatorname|boxed|fbox) ?\{([^{}]*+)\}", r"\1"),
        (r"\\(?:left|right|displaystyle)\b|\\[!()\[\]]", ""),
        (r"\\[,;: ]|\\q?quad\b", " "),
        (r"\\(?:times|cdot)\b", "×"),
        (r"\\approx\b", "≈"),
        (r"\\(?:to|rightarrow)\b", "→"),
        (r"\\(?=[$%&#_{}]|log|ln)", ""),
    ]
]
_NOT_TEXT = re.compile(r"</?(?:b|i|u|em|strong|code)>|<\|\w++\|>|~~[^~\n]++~~")
"""HTML's emphasis, a chat template's tokens, and what is struck out."""

_CONTEXT = 80
"""How many characters on each side of a mention can bear on it. Bounded, so that time stays linear."""
_MARKS = re.compile(r"[*_`\"$]")
_NOT = r"(?:\b(?:not|never|no|non|neither|nor|cannot|hardly|isnt)|n't)"
_FILLER = r"(?:an?|the|be|been|is|at|all|very|quite|even|longer|equal|to|considered|called|seem|look|(?!only)\w+ly)"
_DENIED_BEFORE = re.compile(
    rf"(?:{_NOT}|\b(?:far from|rather than|instead of|anything but|except|other than|fails? to be))"
    rf"(?: +{_FILLER}\b){{0,3}}(?:-| *)['(\[]?$|(?:≠|!=|\\neq?) *$"
    rf"|(?:{_NOT} +(?:think|believe|say|call|consider|true|the case)|\b(?:false|doubt) that)\b[^.,;:!?\n]*$",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r" *(?:[:?=] *(?:no|false) *(?:[.,!\n]|$)"
    r"|(?:is|would be|was) +(?:wrong|incorrect|ruled out|not +(?:it|right|correct|the answer))\b)",
    re.IGNORECASE,
)
_DOUBT = r"maybe|perhaps|possibly|alternatively|(?:might|may|could) (?:also |well )?be|not (?:sure|certain)|unsure"
_HEDGED_BEFORE = re.compile(
    rf"\b(?:{_DOUBT}|whether)\b[^.;!?\n]*$|\b(?:either|or)(?: +{_FILLER}\b){{0,2}} *['(\[]?$"
    r"|\b(?:if|suppose|assume|assuming) (?:it|the (?:final )?answer) is *$",
    re.IGNORECASE,
)
_HEDGED_AFTER = re.compile(rf"\?|(?: ?[\w%]+)?[ ,('\n]*\b(?:or|{_DOUBT})\b", re.IGNORECASE)
_SECOND_GUESS = re.compile(
    rf"\b(?:{_DOUBT}|otherwise|unless|depending|wait|actually|correction|sorry|oops|I mean)\b"
    r"|\b(?:also|possible)\b|^\W*+(?:or|but|if)\b",
    re.IGNORECASE,
)
_EXPLANATION = re.compile(
    r"(?<=\S) (?:\(|- (?=[A-Za-z]{2}))|—|(?<=\S),? (?=(?:because|since|which|i\.e\.)\W)"
    r"|, (?=not |as )|[.!] (?=[A-Z])"
)


def unified(text: str) -> str:
    """The text with one spelling for each sign, and with LaTeX and HTML written out."""
    if not text.isascii():
        text = _SUPERSCRIPTS.sub(lambda sign: (" " if sign["fraction"] else "^") + sign[0], text)
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    if "\\" in text or "{" in text:
        for pattern, replacement in _LATEX * 2:  # commands nest
            text = pattern.sub(replacement, text)
    return _NOT_TEXT.sub("", text).strip()


def plain(text: str) -> str:
    """The unified text without Markdown's emphasis. A star between two operands is a product, and stays."""
    return re.sub(r"(?<![\w*)])[*_]++|(?<![*_])[*_]++(?![\w(])|[`$]", "", unified(text)).strip()


def stance(text: str, start: int, end: int) -> Stance:
    """What the words around `text[start:end]` make of it."""
    before = _MARKS.sub("", text[max(0, start - _CONTEXT) : start])
    after = _MARKS.sub("", text[end : end + _CONTEXT])
    if _DENIED_BEFORE.search(before) or _DENIED_AFTER.match(after):
        return "denied"
    return "hedged" if _HEDGED_BEFORE.search(before) or _HEDGED_AFTER.match(after) else "affirmed"


def claim_and_reason(answer: str) -> tuple[str, str]:
    """Splits `9 (three rows of three)`. Where the second part is another guess, it is all one claim."""
    split = _EXPLANATION.search(answer)
    if not split or second_guess(answer[split.end() :]):
        return answer, ""
    return answer[: split.start()], answer[split.end() :]


def second_guess(text: str) -> bool:
    return _SECOND_GUESS.search(text) is not None


def shown(text: str) -> str:
    """A short quotation on one line, with no control characters."""
    text = " ".join(text[:200].split())
    return repr(text if len(text) <= 60 else f"{text[:59]}…")


def right(answer: str) -> Outcome:
    return Outcome(1, f"answered {shown(answer)}")


def wrong(answer: str, expected: str) -> Outcome:
    return Outcome(0, f"expected {shown(expected)}, got {shown(answer) if answer else 'no answer'}")


def uncommitted(answer: str) -> Outcome:
    return Outcome(0, f"does not commit to one answer: {shown(answer)}")


def unclear(answer: str, expected: str) -> Outcome:
    return Outcome(None, f"mentions {shown(expected)}, but no rule can tell if that is its answer: {shown(answer)}")
