"""One subject on one task, once."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from agentbench.records.base import Record
from agentbench.records.files import Changes

SubjectKind = Literal["model", "scripted", "command", "recording"]
Status = Literal["graded", "unscored", "error"]
Stop = Literal["finished", "timeout", "turn_limit", "loop", "context_full", "token_limit", "bad_calls", "empty"]
Signal = Literal[
    "calls_as_text",
    "bad_arguments",
    "server_parse_error",
    "empty_replies",
    "edit_mismatch",
    "cut_replies",
    "prompt_cut",
    "claimed_success",
    "tampered",
]
"""Something that happened in a trial, which findings are drawn from."""


class ToolCall(Record):
    id: str
    name: str
    arguments: dict[str, Any]
    malformed: str | None = None
    """The text that was sent, where it was not a JSON object. `arguments` is then empty."""


class Message(Record):
    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    reasoning: str = ""
    echo: dict[str, Any] = Field(default_factory=dict)
    """What the server wants back with this message, in its own field names."""
    calls: list[ToolCall] = Field(default_factory=list)
    call_id: str | None = None
    tool: str | None = None


class Verdict(Record):
    check: str
    value: float | None
    """From 0 to 1, or None while it awaits a judge or a person."""
    passed: bool
    reason: str
    tampered: bool = False
    by: str = "rule"
    """`rule`, `person`, or `judge:` and the model's name."""


class Trial(Record):
    """What reports need. The transcript and the changed files are kept apart, in its Trace."""

    id: str
    subject: str
    kind: SubjectKind = "model"
    model: str
    agent: str | None = None
    suite: str
    task: str
    repeat: int
    status: Status
    stop: Stop | None = None
    score: float | None = None
    solved: bool = False
    duration_s: float = 0
    tool_calls: int = 0
    metrics: dict[str, float] = {}
    signals: dict[Signal, int] = {}
    verdicts: list[Verdict] = []
    error: str | None = None
    seed: int | None = None


@dataclass
class Trace:
    """What a subject left behind: all that checks need."""

    transcript: list[Message] = field(default_factory=list)
    changes: Changes = field(default_factory=dict)
    diff: str = ""
    tools_used: list[str] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
    """JSON that only one kind of subject has, such as process samples."""

    @property
    def answer(self) -> str:
        return next((m.content for m in reversed(self.transcript) if m.role == "assistant"), "")


@dataclass
class Attempt:
    """A subject's go at a task, before it is checked. It is filled in as it happens."""

    trace: Trace = field(default_factory=Trace)
    stop: Stop = "finished"
    duration_s: float = 0
    metrics: dict[str, float] = field(default_factory=dict)
    signals: dict[Signal, int] = field(default_factory=dict)

    def count(self, signal: Signal) -> None:
        self.signals[signal] = self.signals.get(signal, 0) + 1

    def add(self, metric: str, amount: float) -> None:
        self.metrics[metric] = self.metrics.get(metric, 0) + amount
