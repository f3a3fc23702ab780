"""What a run tells whoever is watching."""

from collections.abc import Callable
from dataclasses import dataclass

from agentbench.analysis.progress import Progress
from agentbench.records.subject import Serving
from agentbench.records.trial import Trial


@dataclass
class Note:
    text: str


@dataclass
class Began:
    run_id: str
    rows: list[Progress]
    """They fill in as the run goes."""


@dataclass
class Loading:
    model: str


@dataclass
class Loaded:
    model: str
    serving: Serving


@dataclass
class TrialBegan:
    subject: str
    suite: str
    task: str
    repeat: int


@dataclass
class TrialEnded:
    trial: Trial
    max_score: float


Event = Note | Began | Loading | Loaded | TrialBegan | TrialEnded
Listener = Callable[[Event], None]


def ignore(_: Event) -> None:
    pass
