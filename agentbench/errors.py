"""The error that users are meant to read."""

from collections.abc import Iterable


class UsageError(Exception):
    """Bad input or set-up. The message gives the cause and the fix, and is shown without a traceback."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that points from a name that wasn't found to the ones that exist."""
    import difflib

    names = list(known)
    if near := difflib.get_close_matches(name, names, n=3):
        return f"Did you mean {' or '.join(near)}?"
    more = ", ..." if len(names) > 20 else ""
    return f"Choose from: {', '.join(names[:20])}{more}." if names else "There are none."
