"""What reading another benchmark's files takes."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import yaml
from pydantic import ConfigDict

from agentbench.errors import UsageError
from agentbench.records.base import Record
from agentbench.suites.document import Document, Location, read_bytes
from agentbench.suites.loader import CheckTypes

_JSON_HINT = "Remove any comment, ``` line or last comma."


class Foreign(Record):
    """A part of a format that isn't ours, and may have keys that mean nothing here."""

    model_config = ConfigDict(extra="ignore")


class JsonDocument(Document):
    def fail(self, location: Location, problem: str) -> NoReturn:
        try:
            super().fail(location, problem)
        except yaml.YAMLError:
            # Lines are found by reading it as YAML, which lacks some of JSON's escapes.
            raise UsageError(f"{self.path}, at {'/'.join(map(str, location))}: {problem}") from None

    def _build(self) -> Any:
        try:
            data = json.loads(self.source, object_pairs_hook=self._without_repeats)
            json.dumps(data, ensure_ascii=False, allow_nan=False).encode()  # half a surrogate pair, or NaN
        except json.JSONDecodeError as error:
            self._fail_at(error.lineno - 1, f"this is not valid JSON: {error.msg}. {_JSON_HINT}")
        except RecursionError:
            raise UsageError(f"{self.path} is nested too deeply. Flatten it.") from None
        except UnicodeError:
            raise UsageError(f"{self.path} is not UTF-8 text. Save it as UTF-8.") from None
        except ValueError:
            raise UsageError(f"{self.path} holds NaN, Infinity or too large a number. Replace it.") from None
        return data

    def _without_repeats(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key, value in pairs:
            if key in mapping:
                raise UsageError(f"{self.path}: `{key}` is given twice in one object. Remove one.")
            mapping[key] = value
        return mapping


def files_at(path: Path, folder: str, *suffixes: str) -> list[Path]:
    """`path` is a file, the `folder` that holds such files, or the one above that."""
    if not path.is_dir():
        return [path]
    place = path / folder if (path / folder).is_dir() else path
    if found := sorted(file for file in place.iterdir() if file.suffix in suffixes and not file.name.startswith(".")):
        return found
    raise UsageError(f"There is no {suffixes[0]} file in {place}. Give one, or the `{folder}` folder.")


def named_file(root: Path, name: str, document: Document, at: Location) -> Path:
    """Never one outside `root`: a stranger's benchmark could otherwise put any file into a prompt."""
    path = root / name.replace("\\", "/")
    if not path.is_file():
        document.fail(at, f"there is no file {path}. Create it, or fix the path.")
    if not path.resolve().is_relative_to(root.resolve()):
        document.fail(at, f"{name} is outside {root}. Move it there.")
    return path


def text_of(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def check_spec(
    kind: str, options: dict[str, Any], check_type: CheckTypes, document: Document, at: Location
) -> dict[str, Any]:
    """Tried here, so that a mistake is shown in the file that has it."""
    check = document.parse(check_type(kind), options, at)
    return {"type": kind} | check.model_dump(mode="json", by_alias=True, exclude_unset=True)


def refuse_repeats(ids: Sequence[str], document: Document, key: str) -> None:
    seen = set()
    for index, label in enumerate(ids):
        if label in seen:
            document.fail([key, index], f"the id `{label}` is given twice. Change one.")
        seen.add(label)
