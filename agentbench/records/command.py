"""A command of the user's own, as a subject, and what one run of it leaves."""

import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat

from agentbench.records.base import Record, Text

SCHEMA_VERSION = "2.1"
"""Of benchmark.json, experiment.json and metrics.json."""
RESULTS = Path("bench-results")
TIME = "duration_ms"
METRIC_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]{0,199}")
UNIT = re.compile(r"[A-Za-z0-9_./%-]{1,32}")
LABEL = re.compile(r"(?!\.+$)[A-Za-z0-9_.-]{1,100}")

RunStatus = Literal[
    "ok",
    "command_failed",
    "invalid_result",
    "declared_invalid",
    "evaluator_failed",
    "constraint_failed",
    "infrastructure_failed",
]
Scope = Literal["experiment", "variant", "run"]
Order = Literal["interleaved", "random", "sequential"]
Goal = Literal["minimize", "maximize"]


def is_inside(path: str) -> bool:
    """Whether a path, as it is written, stays inside the folder that it is relative to."""
    return 0 < len(path) < 1000 and not re.search("^/|[\0-\x1f\x7f\ud800-\udfff]", path) and ".." not in path.split("/")


def _must(test: Callable[[str], object], otherwise: str) -> AfterValidator:
    def checked(text: str) -> str:
        if not test(text):
            raise ValueError(f"{text[:60]!r} {otherwise}")
        return text

    return AfterValidator(checked)


def _exit_status(value: object) -> object:
    if value == "any":
        return value
    if not re.fullmatch(r"[0-9]{1,3}", str(value)) or int(str(value)) > 255:
        raise ValueError(f"{value!r} is no exit status. Give 0 to 255, or any")
    return int(str(value))


def is_text(text: str) -> bool:
    return not re.search("[\0\ud800-\udfff]", text)


Words = Annotated[Text, _must(is_text, "holds a NUL, or bytes that are not UTF-8. Remove them")]
Line = Annotated[Words, _must(str.strip, "is empty. Give a shell command")]
Label = Annotated[Text, _must(LABEL.fullmatch, "can't name a file. Use up to 100 letters, digits, `.`, `_` and `-`")]
FolderName = Annotated[
    Text,
    _must(
        lambda name: is_inside(name) and "/" not in name and name.strip(". ") and len(name.encode()) <= 200,
        "is not the name of a single folder. Use up to 200 characters, with no `/`",
    ),
]
MetricName = Annotated[
    Text, _must(METRIC_NAME.fullmatch, "is no metric's name. Use letters, digits, `_`, `.` and `-`, a letter first")
]
Unit = Annotated[Text, _must(UNIT.fullmatch, "is no unit. Use up to 32 letters, digits and `_./%-`")]
Variable = Annotated[
    Text, _must(re.compile(r"[A-Za-z_]\w*", re.ASCII).fullmatch, "is no variable's name. Use letters, digits and `_`")
]
ArtifactPath = Annotated[Text, _must(is_inside, "leaves the run's folder. Give a relative path without `..`")]
ExitStatus = Annotated[int | Literal["any"], BeforeValidator(_exit_status)]


class Watched(Record):
    """A process whose CPU and memory are sampled."""

    name: Label
    pid: int
    port: int | None = None
    created: float
    """Tells it from a later process with the same id."""


class Hook(Record):
    line: Line
    scope: Scope = "experiment"


class Command(Record):
    line: Line
    cwd: str = "."
    variant: Label | None = None
    env: dict[str, str] = {}
    timeout: PositiveFloat | None = None
    warmup: int = 0
    setup: Hook | None = None
    cleanup: Hook | None = None
    evaluate: Line | None = None
    expect_exit: ExitStatus = 0
    require: list[str] = []
    require_artifacts: list[ArtifactPath] = []
    watched: list[Watched] = []
    metrics_interval_ms: Annotated[int, Field(ge=100)] = 500
    goals: dict[str, Goal] = {}
    units: dict[str, str] = {}
    order: Order | None = None
    """How an experiment's variants take turns. None outside an experiment."""
    shell: str = ""
    """The user's own. Commands are run by /bin/sh."""
    variables_omitted: int = 0

    @property
    def place(self) -> tuple[str, ...]:
        """Where its files go, within the run's folder."""
        return ("variants", self.variant) if self.variant else ()

    def settings(self, runs: int | None) -> dict[str, Any]:
        """What must stay the same for runs to belong to one sample."""
        incidental = {"cwd", "variant", "watched", "goals", "units", "shell", "variables_omitted"}
        settings = self.model_dump(exclude=incidental)
        return {"command": settings.pop("line"), "runs": runs} | settings

    def fingerprint(self, runs: int | None) -> str:
        return hashlib.sha256(json.dumps(self.settings(runs), sort_keys=True).encode()).hexdigest()[:16]


class Emitted(Record):
    """What a command or its evaluator reported. Only what was well formed is kept."""

    metrics: dict[str, int | float] = {}
    units: dict[str, str] = {}
    artifacts: list[str] = []
    evidence: list[str] = []
    declared_valid: bool | None = None
    errors: list[str] = []


class Evaluation(Emitted):
    exit_code: int
    timed_out: bool = False


class Usage(Record):
    """A watched process during one run."""

    pid: int
    seconds: float
    cpu_percent: float
    memory_mb: float
    initial_memory_mb: float


class CommandRun(Record):
    """The facts that a run's validity is decided on. It stands in its trace's data, under `run`."""

    started: float
    duration_s: float
    exit_code: int
    expect_exit: ExitStatus = 0
    timed_out: bool = False
    stdout_bytes: int = 0
    stderr_bytes: int = 0
    emitted: Emitted
    evaluation: Evaluation | None = None
    require: list[str] = []
    missing_artifacts: list[str] = []
    processes: dict[str, Usage] = {}
    notes: list[str] = []
    """What the user should know, though it doesn't make the run invalid."""

    @property
    def exited_as_expected(self) -> bool:
        return not self.timed_out and self.expect_exit in ("any", self.exit_code)

    @property
    def reported(self) -> dict[str, float]:
        """The evaluator has the last word, so a command can't grade itself under the same name."""
        return self.emitted.metrics | (self.evaluation.metrics if self.evaluation else {})

    @property
    def units(self) -> dict[str, str]:
        return self.emitted.units | (self.evaluation.units if self.evaluation else {})
