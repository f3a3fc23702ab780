"""Reads what a command or its evaluator reported: a result object, and then a stream of events."""

import codecs
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from agentbench.records.command import METRIC_NAME, UNIT, Emitted
from agentbench.subjects.command.folders import stays_in

MOST_BYTES = 16 * 2**20
MOST_NAMES = 1000
"""Of metrics, of artifacts and of evidence."""
MOST_ERRORS = 10
LARGEST = 1e150
"""Past it, the squares in a standard deviation are no longer finite."""


class _Malformed(Exception):
    pass


class Reader:
    def __init__(self, folder: Path, units: dict[str, str]) -> None:
        """`units` holds those of earlier runs, and is added to."""
        self.found = Emitted(metrics={}, units={}, artifacts=[], evidence=[], errors=[])
        self.source: dict[str, Any] = {}
        """The result object's other fields."""
        self._folder, self._units = folder, units

    def read(self, result: str, events: str) -> Emitted:
        if (content := self._content(result)) is not None:
            self._try(result, self._result, result, content)
        for number, line in enumerate(io.BytesIO(self._content(events) or b""), 1):
            if len(self.found.errors) >= MOST_ERRORS:
                break
            if line.strip():
                self._try(f"{events} line {number}", self._event, line)
        return self.found

    def _content(self, name: str) -> bytes | None:
        path = f"{self._folder}/{name}"
        if not os.path.lexists(path):
            return None
        if not os.path.isfile(path):
            self.found.errors.append(f"{name} is not a regular file")
        elif os.path.getsize(path) > MOST_BYTES:
            self.found.errors.append(f"{name} is larger than the limit of {MOST_BYTES // 2**20} MiB")
        else:
            return Path(path).read_bytes().removeprefix(codecs.BOM_UTF8)
        return None

    def _try(self, where: str, take: Callable[..., None], *given: object) -> None:
        try:
            take(*given)
        except _Malformed as error:
            if len(self.found.errors) < MOST_ERRORS:
                self.found.errors.append(f"{where}: {error}")

    def _result(self, name: str, content: bytes) -> None:
        self.source = _object(content)
        metrics, units = (self._field(name, key, dict) for key in ("metrics", "units"))
        for metric, value in metrics.items():
            self._try(name, self._metric, metric, value, units.get(metric))
        for key in ("artifacts", "evidence"):
            for path in self._field(name, key, list):
                self._try(name, self._path, key, path)
        if "valid" in self.source:
            self._valid(self.source.pop("valid"))

    def _field(self, name: str, key: str, kind: type) -> Any:
        value = self.source.pop(key, None)
        if value is not None and not isinstance(value, kind):
            self.found.errors.append(f"{name}: `{key}` must be {'an object' if kind is dict else 'a list'}")
        return value if isinstance(value, kind) else kind()

    def _event(self, line: bytes) -> None:
        event = _object(line)
        match event.get("type"):
            case "metric":
                self._metric(event.get("name"), event.get("value"), event.get("unit"))
            case "artifact":
                self._path("artifacts", event.get("path"))
            case "evidence":
                self._path("evidence", event.get("path"))
            case "valid":
                self._valid(event.get("value"))
            case other:
                raise _Malformed(f"unknown event type {_shown(other)}; use metric, artifact, evidence or valid")

    def _metric(self, name: object, value: object, unit: object) -> None:
        if not isinstance(name, str) or not METRIC_NAME.fullmatch(name):
            raise _Malformed(f"{_shown(name)} is no metric's name; use letters, digits and `_.-`, a letter first")
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= LARGEST:
            raise _Malformed(f"the metric `{name}` must be a finite number within ±{LARGEST:g}, but is {_shown(value)}")
        if name not in self.found.metrics and len(self.found.metrics) >= MOST_NAMES:
            raise _Malformed(f"the metric `{name}` is past the limit of {MOST_NAMES}")
        if unit not in (None, ""):
            if not isinstance(unit, str) or not UNIT.fullmatch(unit):
                raise _Malformed(f"the unit of `{name}` must be up to 32 letters, digits and `_./%-`")
            if self._units.setdefault(name, unit) != unit:
                raise _Malformed(f"the metric `{name}` changed unit, from {self._units[name]} to {unit}")
            self.found.units[name] = unit
        self.found.metrics[name] = value

    def _path(self, key: str, path: object) -> None:
        paths: list[str] = getattr(self.found, key)
        if path in paths:
            return
        if not isinstance(path, str) or not stays_in(self._folder, path):
            raise _Malformed(f"the path {_shown(path)} must be relative, and stay inside the run's folder")
        if len(paths) >= MOST_NAMES:
            raise _Malformed(f"`{key}` is past the limit of {MOST_NAMES} paths")
        paths.append(path)

    def _valid(self, value: object) -> None:
        if not isinstance(value, bool):
            raise _Malformed(f"`valid` must be true or false, but is {_shown(value)}")
        # A veto can't be taken back.
        self.found.declared_valid = value and self.found.declared_valid is not False


def _object(content: bytes) -> dict[str, Any]:
    try:
        value = from_json(content)
    except ValueError as error:
        raise _Malformed(f"invalid JSON ({error})") from None
    if not isinstance(value, dict):
        raise _Malformed("it must hold one JSON object")
    return value


def _shown(value: object) -> str:
    return to_json(value).decode()[:60]
