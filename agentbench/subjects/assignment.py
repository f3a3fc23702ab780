"""What a subject is handed for one trial."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from agentbench.records.subject import Subject
from agentbench.records.suite import Limits, Suite, Task
from agentbench.sandbox.cell import Cell
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Reply, Request


class Responder(Protocol):
    """A model's server, or a script that stands in for one."""

    def chat(self, request: Request, deadline: Deadline) -> Reply: ...


@dataclass
class Assignment:
    subject: Subject
    suite: Suite
    task: Task
    repeat: int
    limits: Limits
    deadline: Deadline
    responder: Responder | None = None
    context: int | None = None
    """The size that was really loaded, where the server tells."""
    cell: Cell | None = None
    folder: Path | None = None
    """The run's."""
    memo: dict[str, Any] = field(default_factory=dict)
    """Shared by a subject's trials, for what has to be asked only once."""

    def request(self, **content: Any) -> Request:
        return Request(self.subject.model, limits=self.limits, context=self.subject.context, **content)
