"""Numbers as people read them, and other people's text made harmless."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# An underscore inside a word means nothing to Markdown. A URL would become a link, or an image.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|(?<=:)/(?=/)|^[#+=-](?=[\s#=-])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
NONE = "–"


def plain(text: str) -> str:
    """With control characters written out, so that none reaches a terminal or an XML parser."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(plain(text).split())


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text)).translate(_ENTITIES)


def number(value: float | None, digits: int = 1) -> str:
    if value is None:
        return NONE
    text = f"{value:.{digits}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def points(value: float | None, most: float) -> str:
    """Two digits, so that a total just under a tier's edge is never shown as on it."""
    return NONE if value is None else f"{number(value, 2)}/{number(most, 2)}"


def span(interval: tuple[float, float] | None, digits: int = 1) -> str:
    return f"{interval[0]:.{digits}f} to {interval[1]:.{digits}f}" if interval else NONE


def percent(share: float | None) -> str:
    """Never rounded to all or to none."""
    if share is None:
        return NONE
    return f"{min(max(share, 0.01), 0.99) if 1e-9 < share < 1 - 1e-9 else share:.0%}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    if seconds < 0.9995:
        return f"{seconds * 1000:.{1 if 0 < seconds < 0.01 else 0}f} ms"
    if seconds < 100:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def size(count: int | None) -> str:
    if not count:
        return NONE
    return f"{count / 2**30:.1f} GiB" if count >= 2**30 else f"{count / 2**20:.0f} MiB"
