"""The part of a reply that is its answer."""

import re
from itertools import pairwise

from agentbench.checks.answers.code import code_of
from agentbench.records.replies import without_thinking

__all__ = ["code_of", "explicit_answer", "final_answer"]

_GAP = r"[ \t*_}]{0,8}+"
_IS = rf"(?:is|would be|will be|should be|must be)\b{_GAP}[:：]?"
_MARKER = re.compile(
    rf"(?P<strong>(?<![a-z])final[ _-]answer{_GAP}(?:[:：=]|[-–—] |{_IS}|$|(?=[\d$\[]))|<(?:final_)?answer>)"
    r"|(?P<box>\\(?:boxed|fbox) ?\{)"
    rf"|^[ \t#>*_-]{{0,8}}+answer{_GAP}(?:[:：]|$)|\b(?:the|my) (?:correct |right )?answer{_GAP}{_IS}",
    re.IGNORECASE | re.MULTILINE,
)
_PLACEHOLDER = re.compile(r"[\s*_`\"':]*+(?:$|(?:\.\.\.|…|<[a-z ]+>)(?![\w ]*\d))", re.IGNORECASE)
_RETRACTION = re.compile(
    r"\b(?:(?:that|this)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct))|correction\b|scratch that"
    r"|I (?:was wrong|mis(?:count|calculat|read)|made an? (?:mistake|error))"
    r"|(?:actually|wait|no|sorry),? (?:no\b|it(?:['’]s| is| should be) -?\d|the (?:correct )?answer))",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(r"[\s*_(]*+(?:or|alternatively)\b", re.IGNORECASE)
_BETWEEN_ALTERNATIVES = re.compile(r"(?:[\s$,;/]|\\[()]|\\text\{|\}|\b(?:or|and|maybe|perhaps|possibly)\b)*+")
_FRAME = re.compile(r"[\s*_$:]*+(?:(?:```|~~~)\w*+|\\[\[\]])?\s*+")
_CLOSING_TAG = re.compile(r"</(?:final_)?answer>", re.IGNORECASE)


def final_answer(reply: str) -> str:
    """The last explicit answer outside the thinking, else all that was said."""
    said = without_thinking(reply)
    return explicit_answer(said) or said


def explicit_answer(said: str) -> str | None:
    """What follows the last `FINAL ANSWER:`, or is in the last `\\boxed{}`; failing those, `Answer:`.

    An answer that is taken back comes with the words that take it back, so that it reads as ambiguous.
    """
    said = said.replace("\r\n", "\n")
    markers = _markers(said)
    answer, firm = None, False
    for marker, following in pairwise([*markers, None]):
        assert marker
        rest = said[marker.end() : following.start() if following else len(said)]
        if firm and not (marker["strong"] or marker["box"]):
            firm = not _RETRACTION.search(rest)
            continue
        text, after = _boxed(rest) if marker["box"] else _stated(rest)
        if _PLACEHOLDER.match(text):
            continue
        taken_back = _RETRACTION.search(after + (following[0] if following else ""))
        answer = f"{text} or {after.strip()}" if taken_back else text
        firm = bool(marker["strong"] or marker["box"]) and not taken_back
    return answer


def _markers(said: str) -> list[re.Match[str]]:
    """A box or a weak marker on the line of a strong one is part of its answer, as is a box's alternative."""
    markers: list[re.Match[str]] = []
    on_strong_line, previous = False, 0
    for marker in _MARKER.finditer(said):
        between, previous = said[previous : marker.start()], marker.end()
        on_strong_line = on_strong_line and "\n" not in between
        after_box = markers and markers[-1]["box"] and marker["box"]
        if after_box and "\n" not in between and _BETWEEN_ALTERNATIVES.fullmatch(_closed(between)[1]):
            continue
        if marker["strong"] or not on_strong_line:
            markers.append(marker)
        on_strong_line = on_strong_line or bool(marker["strong"])
    return markers


def _closed(rest: str) -> tuple[str, str]:
    """Splits at the brace that closes one which was opened before the text."""
    depth = 1
    for brace in re.finditer("[{}]", rest):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return rest[: brace.start()], rest[brace.end() :]
    return "", rest


def _boxed(rest: str) -> tuple[str, str]:
    text, after = _closed(rest)
    line, _, later = after.partition("\n")
    if "\\boxed" in line or _ALTERNATIVE.match(line.lstrip("$\\) ,")):
        return f"{text} {line}".strip(), later
    return text.strip(), after


def _stated(rest: str) -> tuple[str, str]:
    """The rest of the marker's line, and the lines that carry it on; then all that follows those."""
    if closing := _CLOSING_TAG.search(rest):
        return rest[: closing.start()].strip(), rest[closing.end() :]
    lines = rest.split("\n")
    taken: list[str] = []
    depth, unfinished, paragraph = 0, True, False
    for number, line in enumerate(lines):
        if _FRAME.fullmatch(line):
            paragraph = unfinished
            continue
        if not (unfinished or paragraph or depth > 0 or _ALTERNATIVE.match(line)):
            return "\n".join(taken), "\n".join(lines[number:])
        taken.append(line.strip())
        depth += sum(map(line.count, "[{")) - sum(map(line.count, "]}"))
        unfinished = line.rstrip(" *_").endswith((":", ",", " or", " and"))
        paragraph = paragraph or unfinished
    return "\n".join(taken), ""
