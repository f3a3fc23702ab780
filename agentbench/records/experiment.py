"""An experiment on commands, as people write it in a manifest or give it to `agentbench time`."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator, model_validator

from agentbench.records.base import OneOrMore, Record, Text
from agentbench.records.command import (
    ArtifactPath,
    ExitStatus,
    FolderName,
    Goal,
    Label,
    Line,
    MetricName,
    Order,
    Scope,
    Unit,
    Variable,
    Words,
)

MOST_RUNS = 100_000
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600}


def _seconds(value: object) -> float:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d*)?|\.\d+) *(ms|s|min|m|h)?", str(value).strip().lower())
    if not found or not float(found[1]):
        raise ValueError(f"{value!r} is no length of time. Write it like 30, 500ms, 30s, 5m or 1h")
    return float(found[1]) * _SECONDS_IN[found[2] or "s"]


Count = Annotated[int, BeforeValidator(lambda value: str(value) if isinstance(value, bool) else value)]
"""`true` is not 1."""


class _Written(Record):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Any) -> Any:
        """A key with nothing after it means its default."""
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}
        return {} if data is None else data


class Variant(_Written):
    command: Line | None = None
    env: dict[Variable, Annotated[Words, BeforeValidator(lambda value: "" if value is None else value)]] = {}


class Metric(_Written):
    goal: Goal | None = None
    unit: Unit | None = None
    constraint: Text | None = None


class Experiment(_Written):
    name: FolderName | None = None
    message: Words | None = None
    command: Line | None = None
    evaluate: Line | None = None
    setup: Line | None = None
    setup_scope: Scope = "experiment"
    cleanup: Line | None = None
    cleanup_scope: Scope = "experiment"
    runs: Annotated[Count, Field(ge=1, le=MOST_RUNS)] = 10
    warmup: Annotated[Count, Field(ge=0, le=MOST_RUNS)] = 0
    timeout: Annotated[float, BeforeValidator(_seconds)] | None = None
    expect_exit: ExitStatus = 0
    order: Order = "interleaved"
    seed: int = 0
    variants: Annotated[dict[Label, Variant], Field(max_length=100)] = {}
    metrics: dict[MetricName, Metric] = {}
    require_artifacts: OneOrMore[ArtifactPath] = []
    capture_env: OneOrMore[Variable] = []

    @field_validator("variants")
    @classmethod
    def _distinct(cls, variants: dict[str, Variant]) -> dict[str, Variant]:
        if len({name.lower() for name in variants}) < len(variants):
            raise ValueError("two names differ only in case, and would share a folder on some disks. Rename one")
        return variants
