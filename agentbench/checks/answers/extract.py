"""The part of a reply that is its answer."""

import re
from itertools import pairwise

from agentbench.checks.answers.code import code_of
from agentbench.records.replies import without_thinking

__all__ = ["code_of", "explicit_answer", "final_answer"]

_GAP = r"[ \t*_}]{0,8}+"
_ABOUT_IT = r" (?:\w+ed (?:by|on|from|in|to|as|using)|found|given|in|correct|right)\b"
_IS = rf"(?:is|would be|will be|should be|must be)\b(?!{_ABOUT_IT}){_GAP}[:：]?"
_MARKER = re.compile(
    rf"(?P<strong>(?<![a-z])final[ _-]answer{_GAP}(?:[:：=]|[-–—] |{_IS}|(?=[\d$\[]))"
    rf"|^[ \t#>*_]{{0,8}}+final answer{_GAP}$|<(?:final_)?answer>)"
    r"|(?P<box>\\(?:boxed|fbox) ?\{)"
    rf"|^[ \t#>*_-]{{0,8}}+answer{_GAP}(?:[:：]|$)|\b(?:the|my) (?:correct |right )?answer{_GAP}{_IS}",
    re.IGNORECASE | re.MULTILINE,
)
_PLACEHOLDER = re.compile(r"[\s*_`\"':]*+(?:$|(?:\.\.\.|…|<[a-z ]*(?:answer|number|here)>)(?![\w ]*\d))")
_RETRACTION = re.compile(
    r"\b(?:(?:that|this)(?:['’]s| is| was) (?:wrong|incorrect|not (?:right|correct))|correction[*]*:"
    r"|scratch that|I (?:was wrong|mis(?:count|calculat|read)|made an? (?:mistake|error))"
    r"|(?:actually|wait|no|sorry|oops),? (?:no\b|make that|-?[\d.]++\s*+$|the (?:correct )?answer"
    r"|it(?:['’]s| is| should be) (?!right|correct|fine|indeed)))",
    re.IGNORECASE,
)
_SUPPOSING = re.compile(
    r"(?:\b(?:if|whether|suppose|assum(?:e|ing)|maybe|perhaps|doubt)"
    r"|(?:not|n['’]t) (?:think|believe|mean|sure))(?: that)? (?:the )?$",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(r"[\s*_(]*+(?:or|alternatively)\b", re.IGNORECASE)
_BETWEEN_ALTERNATIVES = re.compile(r"(?:[\s$,;/]|\\[()]|\\text\{|\}|\b(?:or|and|maybe|perhaps|possibly)\b)*+")
_FRAME = re.compile(r"[\s*_$:]*+(?:(?:```|~~~)\w*+|\\[\[\]])?\s*+")
_SENTENCE = re.compile(r"[\s*_]*+[^\W\d]\S*+(?: \S++){3}")
_CONCLUSION = re.compile(r"(?:^|[.!] )[*_]*+(?:So|Therefore|Thus|Hence|In total)\b[,:]?((?:(?![.!] ).)++)")
_BULLET = re.compile(r"\s*+(?:[-*•]|\d++[.)]) ")
_CLOSING_TAG = re.compile(r"</(?:final_)?answer>", re.IGNORECASE)


def final_answer(reply: str) -> str:
    """The last explicit answer outside the thinking, else the reply's conclusion, else all of it."""
    said = without_thinking(reply)
    return explicit_answer(said) or _conclusion(said) or said


def _conclusion(said: str) -> str | None:
    """A short last line that stands alone after prose, or a last sentence that opens with `So`."""
    lines = [line.strip() for line in said.splitlines() if not _FRAME.fullmatch(line)]
    if not lines or _BULLET.match(lines[-1]) or _ALTERNATIVE.match(lines[-1]):
        return None
    last = lines[-1]
    for sentence in _CONCLUSION.finditer(last):
        if sentence.end() == len(last):
            return sentence[1].strip()
    after_prose = len(lines) > 1 and (_SENTENCE.match(lines[-2]) or lines[-2].endswith(":"))
    pleasantry = last.endswith(("!", "?")) or (last.endswith(".") and " " in last)
    return last if after_prose and not _SENTENCE.match(last) and not pleasantry else None


def explicit_answer(said: str, *, firm: bool = False) -> str | None:
    """What follows the last `FINAL ANSWER:`, or is in the last `\\boxed{}`; failing those, `Answer:`.

    With `firm`, `Answer:` and `the answer is` don't count, since free prose has them too.
    An answer that is taken back comes with the words that take it back, so that it reads as ambiguous.
    """
    said = said.replace("\r\n", "\n")
    markers = [marker for marker in _markers(said) if marker.lastgroup or not firm]
    answer, settled = None, False
    for marker, following in pairwise([*markers, None]):
        assert marker
        rest = said[marker.end() : following.start() if following else len(said)]
        if settled and not marker.lastgroup:
            settled = not _RETRACTION.search(rest)
            continue
        text, after = _boxed(rest) if marker["box"] else _stated(rest)
        if _PLACEHOLDER.match(text):
            continue
        taken_back = _RETRACTION.search(after + (following[0] if following else ""))
        answer = f"{text} or {after.strip()}" if taken_back else text
        settled = bool(marker.lastgroup) and not taken_back
    return answer


def _markers(said: str) -> list[re.Match[str]]:
    """A box or a weak marker on the line of a strong one is part of its answer, as is a box's alternative."""
    markers: list[re.Match[str]] = []
    on_strong_line, previous = False, 0
    for marker in _MARKER.finditer(said):
        if _SUPPOSING.search(said, max(0, marker.start() - 30), marker.start()):
            continue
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
    # What closes the marker's own emphasis, and dots copied from the prompt, are not the answer.
    lines = re.sub(r"\A(?:[*_}]++(?=\s)| *+\.\.\.(?= \w))", "", rest).split("\n")
    taken: list[str] = []
    depth, unfinished, paragraph = 0, True, False
    for number, line in enumerate(lines):
        if _FRAME.fullmatch(line):
            paragraph = unfinished
            continue
        listed = paragraph and not _SENTENCE.match(line)
        if not (unfinished or listed or depth > 0 or _ALTERNATIVE.match(line)):
            return "\n".join(taken), "\n".join(lines[number:])
        enclosed, beyond = _closed(line)
        if enclosed and not taken and '"' not in line and not beyond.strip("}$\\]). "):
            line = enclosed  # the marker itself stood in a box
        taken.append(line.strip())
        depth += sum(map(line.count, "[{")) - sum(map(line.count, "]}"))
        unfinished = line.rstrip(" *_").endswith((":", ",", " or", " and"))
        paragraph = paragraph or unfinished
    return "\n".join(taken), ""
