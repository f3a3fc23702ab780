"""A suite's form: the fields that suit each record and each type of check, and what is typed into them."""

import json
from dataclasses import dataclass, field
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter

from agentbench.checks import registry
from agentbench.errors import UsageError
from agentbench.records.base import Record, Text
from agentbench.suites.document import Location
from agentbench.suites.editor import Editor

Kind = Literal["text", "number", "lines", "choice", "yaml"]
SEVERAL_LINES = ("prompt", "rubric", "description")


class Change(Record):
    location: list[int | str]
    kind: Kind
    value: str


@dataclass
class Input:
    name: str
    location: str
    """As JSON."""
    kind: Kind
    value: str
    required: bool
    default: str = ""
    choices: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        """0 for a single line."""
        if self.kind in ("lines", "yaml") or "\n" in self.value or self.name in SEVERAL_LINES:
            return min(max(sum(1 + len(line) // 90 for line in self.value.split("\n")), 2), 18)
        return 0


def inputs(model: type[BaseModel], data: dict[str, Any], at: Location, draft: Editor) -> dict[str, Input]:
    found = {}
    for attribute, info in sorted(model.model_fields.items(), key=lambda each: not each[1].is_required()):
        name = info.alias or attribute
        if name in ("tasks", "checks"):
            continue
        kind, choices = _kind(info.annotation)
        value = _as_text(kind, data[name]) if data.get(name) is not None else ""
        if value is None:
            kind, value = "yaml", draft.excerpt([*at, name])
        default = str(info.default) if type(info.default) in (int, float, str) else ""
        found[name] = Input(name, json.dumps([*at, name]), kind, value, info.is_required(), default, choices)
    return found


def check_inputs(spec: dict[str, Any], at: Location, draft: Editor) -> tuple[str, list[Input]]:
    """What the check does, and its fields."""
    try:
        check = registry.check_type(str(spec.get("type")))
    except UsageError as error:
        return str(error), []
    return (check.__doc__ or "").partition("\n")[0], list(inputs(check, spec, at, draft).values())


def apply(change: Change, draft: Editor) -> None:
    value: Any = change.value if change.value.strip() else None
    if value and change.kind in ("number", "yaml"):
        value = draft.parse(str(change.location[-1]), f"{value}\n", len(change.location))
    elif value and change.kind == "lines":
        value = [line.strip() for line in value.split("\n") if line.strip()]
    draft.set(change.location, value)
    if len(change.location) == 5 and change.location[-1] == "type":
        fields = registry.check_type(change.value).model_fields
        kept = {"type", *(info.alias or name for name, info in fields.items())}
        for option in set(draft.get(change.location[:-1])) - kept:
            draft.set([*change.location[:-1], option], None)


def _kind(annotation: Any) -> tuple[Kind, list[str]]:
    origin, parts = get_origin(annotation), [each for each in get_args(annotation) if each is not NoneType]
    if origin is Annotated or (origin in (Union, UnionType) and len(parts) == 1):
        return _kind(parts[0])
    if origin is Literal:
        return "choice", list(map(str, parts))
    if origin is list and (item := _kind(parts[0]))[0] in ("text", "choice"):
        return "lines", item[1]
    return "text" if annotation is str else "number" if annotation in (int, float) else "yaml", []


_WRITTEN = TypeAdapter(Text)


def _as_text(kind: Kind, value: Any) -> str | None:
    """None where only YAML can show it."""
    items = value if kind == "lines" and isinstance(value, list) else [value]
    if kind == "yaml" or not all(isinstance(item, str | int | float) for item in items):
        return None
    texts = [_WRITTEN.validate_python(item) for item in items]
    if kind == "lines" and any("\n" in text or text != text.strip() for text in texts):
        return None
    return "\n".join(texts)
