"""What a server says, made safe to count with and to store."""

import json
import math
import re
from typing import Any

MAX_NESTING = 64
_LARGEST = 2**53


def clean(text: str) -> str:
    """Joins surrogate pairs that frames split, and replaces lone halves, which can't be stored."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def clean_json(value: Any) -> Any:
    return json.loads(clean(json.dumps(value, ensure_ascii=False)))


def object_in(text: str) -> dict[str, Any]:
    """Empty unless the text is a JSON object."""
    try:
        value = json.loads(text)
        value = clean_json(value) if re.search(r"\\u[dD]", text) else value
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def amount(value: Any) -> float:
    """0 for anything that isn't a plausible count, size or time."""
    return value if type(value) in (int, float) and 0 < value < _LARGEST else 0


def whole(value: Any) -> int | None:
    return int(amount(value)) or None


def label(value: Any) -> str | None:
    return clean(value) if value and isinstance(value, str) else None


def is_storable(value: Any, depth: int = 0) -> bool:
    """Whether it can be written as JSON, inside a request or a transcript, and read again."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return depth < MAX_NESTING and all(is_storable(item, depth + 1) for item in items)
    return not isinstance(value, float) or math.isfinite(value)
