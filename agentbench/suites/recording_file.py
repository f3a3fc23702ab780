"""Reads a JSON file of recorded outputs, and names the field of whatever is wrong in it."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field, StringConstraints, ValidationError
from pydantic.alias_generators import to_camel

from agentbench.errors import UsageError, suggest
from agentbench.records.base import Record
from agentbench.records.recording import Recording
from agentbench.suites.document import read_bytes

EXAMPLES = Path(__file__).with_name("recordings")
MOST_VARIANTS = 2000
Label = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), Field(coerce_numbers_to_str=True)
]


class Variant(Recording):
    # Recorders add fields of their own. Ours are all required, so a misspelt one is still noticed.
    model_config = ConfigDict(extra="ignore", alias_generator=to_camel, populate_by_name=True)

    id: Label

    @property
    def recording(self) -> Recording:
        return Recording(**self.model_dump(exclude={"id"}))


class RecordingFile(Record):
    model_config = ConfigDict(extra="ignore")

    name: Label
    description: Any = None
    variants: Annotated[list[Variant], Field(min_length=1, max_length=MOST_VARIANTS)]


def example_names() -> list[str]:
    return sorted(path.stem for path in EXAMPLES.glob("*.json"))


def read_recordings(name: str) -> RecordingFile:
    """A file, or else a bundled example."""
    path = Path(name).expanduser()
    if not path.is_file() and (example := name.removesuffix(".json")) in example_names():
        path = EXAMPLES / f"{example}.json"
    if not path.exists():
        raise UsageError(f"`{name}` is neither a file nor a bundled example. {suggest(name, example_names())}")
    data = _json_in(path)
    if not isinstance(data, dict):
        raise UsageError(f'{path} must hold one object: {{"name": ..., "variants": [...]}}.')
    try:
        file = RecordingFile.model_validate({"name": path.stem[:200]} | data)
    except ValidationError as error:
        raise UsageError(f"{path}: {_problem(error)}") from None
    if twice := _repeated([variant.id for variant in file.variants]):
        raise UsageError(f"{path}: two variants have the `id` {twice[0]!r}. Give each its own.")
    return file


def _json_in(path: Path) -> Any:
    def checked(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if twice := _repeated([key for key, _ in pairs]):
            raise UsageError(f"{path}: `{twice[0][:80]}` is given twice in one object. Remove one.")
        # An output that was cut short can end in half of an emoji, which can't be stored.
        return {key: value.encode(errors="replace").decode() if type(value) is str else value for key, value in pairs}

    try:
        return json.loads(read_bytes(path), object_pairs_hook=checked)
    except json.JSONDecodeError as error:
        raise UsageError(
            f"{path}:{error.lineno}:{error.colno}: this is not valid JSON ({error.msg}). "
            "It must be one object, with straight double quotes, and no comments or trailing commas."
        ) from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save the file as UTF-8.") from None
    except (RecursionError, ValueError):
        raise UsageError(f"{path} is nested too deeply, or has an endless number, to be a recording.") from None


def _repeated(names: list[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def _problem(error: ValidationError) -> str:
    first = error.errors()[0]
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(".")
    if first["type"] == "missing":
        return f"`{field}` is missing. Add it, spelt just so."
    if first["type"] == "model_type":
        return f"`{field}` must be an object, with an `id`, a `prompt`, an `output` and its figures."
    found = "" if isinstance(first["input"], list | dict) else f", but is {json.dumps(first['input'])[:60]}"
    return f"`{field}`: {first['msg'].removeprefix('Value error, ')}{found}."
