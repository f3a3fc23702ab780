"""The one summary that every report is drawn from. As JSON it is `report.json`."""

from typing import Literal

from agentbench.records.base import Record
from agentbench.records.run import Config, Provenance
from agentbench.records.subject import Serving
from agentbench.records.trial import SubjectKind, Trial


class Finding(Record):
    code: str
    message: str
    advice: str = ""
    count: int = 0
    """Trials that it was seen in."""
    points: float = 0
    """What those trials cost the score."""
    example: str | None = None


class TaskResult(Record):
    task: str
    title: str
    category: str | None = None
    levels: tuple[float, ...]
    scores: list[float]
    solved: int
    missing: int
    """Trials without a score: errors, unscored ones, and those still to run."""

    @property
    def mean(self) -> float | None:
        return sum(self.scores) / len(self.scores) if self.scores else None

    @property
    def max_score(self) -> float:
        return self.levels[-1]


class Speed(Record):
    median: float
    peak: float
    spread: float | None
    """The standard deviation between trials."""
    label: str
    estimated: bool


class Depth(Record):
    advertised: int | None
    effective: int | None
    """The longest prompt up to which the fact was found at least 90% of the time."""
    found: dict[int, float]
    """The share that was found, by the prompt's size."""


class Result(Record):
    """One subject on one suite."""

    subject: str
    model: str
    agent: str | None
    context: int | None
    suite: str
    score: float | None
    max_score: float
    interval: tuple[float, float] | None
    tier: str | None
    solve_rate: float | None
    trials: int
    errors: int
    unscored: int
    findings: list[Finding] = []

    kind: SubjectKind
    baseline: bool = False
    run: str
    hardware: str
    serving: Serving | None = None
    context_requested: int | None = None
    suite_digest: str
    agentic: bool
    bundled: bool
    whole_suite: bool
    variant_of: str | None = None
    complete: bool
    stopped: str
    """Why no more trials were run."""
    tier_floors: dict[str, float] = {}
    tiers_spanned: list[str] = []
    no_tier_because: str | None = None
    tied_with_next: bool = False
    """Whether it can't be told apart from the result ranked below it."""
    k: int = 0
    pass_at_k: float | None = None
    pass_all_k: float | None = None
    majority_solved: float | None = None
    judged: int = 0
    """Trials with a verdict that a model gave."""
    categories: dict[str, tuple[float, float]] = {}
    """Score and maximum."""
    duration_s: float | None = None
    tool_calls: float | None = None
    metrics: dict[str, float] = {}
    """Like the two above, the mean over trials."""
    speed: Speed | None = None
    time_split: dict[str, float] = {}
    """Seconds in all, by what they went to."""
    depth: Depth | None = None
    hosted_cost_usd: float | None = None
    """What its tokens cost, or would have cost, at the baseline's prices."""
    tasks: list[TaskResult] = []


class Gap(Record):
    """How far a result lies behind another, on the tasks that both ran, as a share of their maximum."""

    subject: str
    suite: str
    behind: str
    """The baseline's label, or the name of the suite that this one is a variant of."""
    tasks: int
    gap: float
    interval: tuple[float, float]


class RunSummary(Record):
    id: str
    status: Literal["complete", "incomplete"]
    started: str
    wall_s: float
    config: Config
    provenance: Provenance


class Report(Record):
    schema_version: Literal[1] = 1
    run: RunSummary
    merged: list[RunSummary] = []
    """Further runs whose results are among these."""
    recommendation: str
    results: list[Result]
    baseline_gaps: list[Gap] = []
    variant_gaps: list[Gap] = []
    trials: list[Trial]

    def by_suite(self) -> dict[str, list[Result]]:
        suites: dict[str, list[Result]] = {}
        for result in self.results:
            suites.setdefault(result.suite, []).append(result)
        return suites


class Headline(Record):
    """Enough of a run to list it without reading its trials."""

    id: str
    started: str
    status: Literal["complete", "incomplete"]
    name: str | None = None
    subjects: list[str]
    suites: list[str]
    hardware: list[str] = []
    best: str | None = None
