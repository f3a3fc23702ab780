"""Reads a YAML file that a person wrote, and points to the line of whatever is wrong in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from agentbench.errors import UsageError, suggest
from agentbench.records.base import WrittenFloat

MAX_BYTES = 50 * 2**20
MAX_DEPTH = 50
MAX_VALUES = 2_000_000
"""With every alias written out."""
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH}. Flatten it."

Location = Sequence[str | int]
Model = TypeVar("Model", bound=BaseModel)

# YAML 1.2, so that `yes`, `no` and `1:30` are text. So are `01` and `1_000`, which keep their spelling.
_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_TAGS = {None, *(f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map"))}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,300}")
_FLOAT = re.compile(r"[-+]?(?:(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)")


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            source = file.read(most + 1)
    except OSError as error:
        raise UsageError(f"Can't read {path}: {error.strerror}. Check the path.") from None
    if len(source) > most:
        raise UsageError(f"{path} is larger than the limit of {most // 2**20} MiB. Split it up.")
    return source


@dataclass
class _Open:
    """A list or mapping whose end has not been read yet."""

    value: Any
    anchor: str | None
    first: int
    key: str | None = None


class Document:
    def __init__(self, path: Path, source: bytes | None = None) -> None:
        self.path = path
        self.source = read_bytes(path) if source is None else source
        try:
            self.data = self._build()
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            line = mark.line if mark else 0
            if "nesting depth" in str(error.problem):  # the parser reads ahead, and may meet its own limit first
                self._fail_at(line, _TOO_DEEP)
            self._fail_at(line, f"this is not valid YAML: {error.problem}. {self._hint(line)}")
        except yaml.reader.ReaderError as error:
            line = self.source[: error.position].count(b"\n")
            self._fail_at(line, f"this is not UTF-8 text ({error.reason}). Save the file as UTF-8.")

    def parse(self, model: type[Model], data: Any = ..., at: Location = ()) -> Model:
        """The document, or a part of it that stands `at` some place, as a record."""
        try:
            return model.model_validate(self.data if data is ... else data)
        except ValidationError as error:
            # A misspelt key also makes the right one missing, and is the more useful of the two.
            first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            location = first["loc"]
            name = next((part for part in reversed([*at, *location]) if isinstance(part, str)), "the file")
            if first["type"] == "extra_forbidden":
                problem = f"unknown key `{name}`. {suggest(name, _keys_at(model, location[:-1]))}"
                if first["input"] is None:
                    problem += " If it is the end of a text with a comma in it, put that text in quotes."
            elif first["type"] == "missing":
                problem = f"`{name}` is missing. Add it."
            elif first["type"] in ("model_type", "dict_type"):
                problem = f"{name} should hold `key: value` pairs."
            elif first["input"] is None:
                problem = f"`{name}` has no value. Give it one, in quotes if it is `null` or starts with `#`."
            elif first["type"] in ("too_short", "string_too_short") and not first["input"]:
                problem = f"`{name}` is empty. Fill it in."
            elif first["type"] == "string_type":
                problem = f"`{name}` should be text. Put it in quotes."
            else:
                problem = f"`{name}`: {first['msg'].removeprefix('Value error, ').rstrip('.')}."
            self.fail([*at, *location], problem)

    def fail(self, location: Location, problem: str) -> NoReturn:
        node = yaml.compose(self.source, Loader=yaml.CSafeLoader)
        line = node.start_mark.line if node else 0
        for part in location:
            if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
                node = node.value[part]
                line = node.start_mark.line
            elif isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == part:
                        line, node = key.start_mark.line, value
        self._fail_at(line, problem)

    def _hint(self, line: int) -> str:
        near = b"".join(self.source.splitlines()[max(line - 1, 0) : line + 1])
        if "\N{NO-BREAK SPACE}".encode() in near:
            return "This line or the one above has a no-break space. Type a plain one."
        if near.startswith(b"```") or near.endswith(b"```"):
            return "Remove the ``` lines."
        return "Indent with spaces, not tabs, and put text that holds `: `, `#`, `{` or `[` in quotes."

    def _fail_at(self, line: int, problem: str) -> NoReturn:
        raise UsageError(f"{self.path}:{line + 1}: {problem}") from None

    def _build(self) -> Any:
        """From the parser's events, since its own loader has no limits and lets a key be repeated."""
        stack = [_Open([], None, 0)]
        anchors: dict[str, tuple[Any, int]] = {}
        count = 0
        event: Any
        for event in yaml.parse(self.source, Loader=yaml.CSafeLoader):
            kind, top = type(event), stack[-1]
            awaits_key = top.key is None and type(top.value) is dict
            count += 1
            if getattr(event, "tag", None) not in _TAGS:
                self._fail_at(event.start_mark.line, "text that starts with `!` is read as a tag. Put it in quotes.")
            if kind is yaml.ScalarEvent:
                if awaits_key:
                    if event.value in top.value:
                        self._fail_at(event.start_mark.line, f"`{event.value}` is given twice. Remove one.")
                    top.key = event.value
                    continue
                value = scalar(event.value) if event.implicit[0] else event.value
                if event.anchor:
                    anchors[event.anchor] = value, 1
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                value = stack.pop().value
                if kind is yaml.MappingEndEvent and "<<" in value:
                    value = self._merged(value, event.start_mark.line)
                if top.anchor:
                    anchors[top.anchor] = value, count - top.first
                top = stack[-1]
            elif not issubclass(kind, yaml.NodeEvent):
                continue
            elif awaits_key:
                self._fail_at(event.start_mark.line, "a key must be plain text. Put this text in quotes.")
            elif kind is yaml.AliasEvent:
                if event.anchor not in anchors:
                    self._fail_at(event.start_mark.line, f"`*{event.anchor}` names no anchor. Quote it.")
                value, size = anchors[event.anchor]
                count += size
            else:
                stack.append(_Open({} if kind is yaml.MappingStartEvent else [], event.anchor, count))
                if len(stack) > MAX_DEPTH:
                    self._fail_at(event.start_mark.line, _TOO_DEEP)
                continue
            if count > MAX_VALUES:
                self._fail_at(event.start_mark.line, f"past the limit of {MAX_VALUES:,} values. Split it up.")
            if top.key is None:
                top.value.append(value)
            else:
                top.value[top.key], top.key = value, None
        documents = [each for each in stack[0].value if each is not None]
        if len(documents) != 1:
            self._fail_at(0, "it holds several documents. Remove the `---`." if documents else "it is empty.")
        return documents[0]

    def _merged(self, mapping: dict[str, Any], line: int) -> dict[str, Any]:
        bases = mapping.pop("<<")
        for base in bases if isinstance(bases, list) else [bases]:
            if not isinstance(base, dict):
                self._fail_at(line, "`<<` can merge only a mapping.")
            mapping = base | mapping
        return mapping


def scalar(text: str) -> Any:
    """What text without quotes stands for."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-.":
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text) and abs(number := WrittenFloat(text)) != float("inf"):
        number.text = text
        return number
    return text


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    def model_in(annotation: Any) -> type[BaseModel] | None:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            return annotation
        return next(filter(None, map(model_in, get_args(annotation))), None)

    for part in location:
        if part in model.model_fields:
            model = model_in(model.model_fields[str(part)].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]
