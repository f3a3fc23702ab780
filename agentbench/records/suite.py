"""Suites and their tasks, as people write them."""

from typing import Annotated, Any

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from agentbench.records.base import OneOrMore, Record, Text
from agentbench.records.files import Tree

Name = Annotated[Text, Field(min_length=1, max_length=200)]
CheckSpec = dict[str, Any]
"""A check's `type` and options. The registry of checks gives it meaning."""

AGENTIC_TIERS = {"Full Agentic": 12 / 15, "Limited": 8 / 15, "Chat Only": 4 / 15, "Not Recommended": 0.0}
"""The least share of the maximum for each tier, where an agentic suite names none of its own."""


class Rung(Record):
    score: NonNegativeFloat
    when: OneOrMore[Text] = []


class Control(Record):
    """A scripted attempt, and the score that it must get."""

    name: Name
    score: NonNegativeFloat
    steps: list[dict[str, dict[str, Any]]] = Field(default_factory=list)
    reply: Text = "Done."
    solved: bool | None = None
    tampered: bool | None = None


class Limits(Record):
    """Settings that the command line, then the suite, then agentbench or the server decide."""

    runs: PositiveInt | None = None
    timeout: PositiveFloat | None = None
    max_tokens: PositiveInt | None = None
    max_turns: PositiveInt | None = None
    temperature: NonNegativeFloat | None = None
    top_p: Annotated[float, Field(gt=0, le=1)] | None = None
    seed: int | None = None
    think: bool | Annotated[str, Field(pattern="^(low|medium|high)$")] | None = None

    def over(self, fallback: "Limits") -> "Limits":
        return fallback.model_copy(update=self.model_dump(exclude_none=True))


class Haystack(Record):
    """Filler that the prompt's `{haystack}` stands for, with one fact buried in it."""

    tokens: PositiveInt
    position: Annotated[float, Field(ge=0, le=1)]
    fact: Text


class Task(Record):
    id: Name
    name: Name | None = None
    category: Name | None = None
    difficulty: Name | None = None
    prompt: Annotated[Text, Field(min_length=1)]
    fixture: Name | None = None
    hidden: Name | None = None
    setup: Text | None = None
    haystack: Haystack | None = None
    may_edit: OneOrMore[Text] = Field(default_factory=list)
    checks: Annotated[dict[Text, CheckSpec], Field(min_length=1)]
    solved: OneOrMore[Text] | None = None
    rubric: list[Rung] | None = None
    weights: dict[Text, NonNegativeFloat] | None = None
    controls: list[Control] = Field(default_factory=list)

    @property
    def agentic(self) -> bool:
        return self.fixture is not None

    @property
    def title(self) -> str:
        return f"{self.id} {self.name}" if self.name else self.id

    @property
    def levels(self) -> tuple[float, ...]:
        """The scores that a trial can get, lowest first. With `weights`, anything between them too."""
        return tuple(sorted({0.0, *(rung.score for rung in self.rubric)})) if self.rubric else (0.0, 1.0)

    @property
    def max_score(self) -> float:
        return self.levels[-1]


class Suite(Record):
    version: Annotated[int, Field(ge=1, le=1)] = 1
    name: Name
    description: Text | None = None
    context_floor: PositiveInt | None = None
    tiers: dict[Text, NonNegativeFloat] | None = None
    defaults: Limits = Field(default_factory=Limits)
    python: Text | None = None
    requires: OneOrMore[Text] = []
    variant_of: Name | None = None
    """The suite whose skills this one asks for in other words."""
    corpus: dict[Text, Text] | None = None
    """Documents by id. With them, each prompt is a query for an embedding model."""
    tasks: Annotated[list[Task], Field(min_length=1)]

    @property
    def agentic(self) -> bool:
        return any(task.agentic for task in self.tasks)

    @property
    def max_score(self) -> float:
        return sum(task.max_score for task in self.tasks)

    @property
    def tier_floors(self) -> dict[str, float]:
        """The least total for each tier, best first."""
        if self.tiers is not None:
            return dict(sorted(self.tiers.items(), key=lambda tier: -tier[1]))
        shares, top = (AGENTIC_TIERS if self.agentic else {}), self.max_score
        return {name: round(share * top, 9) for name, share in shares.items()}


class Snapshot(Record):
    """A suite with the content of every folder that it names: all that is needed to run it again."""

    suite: Suite
    digest: str
    path: str | None = None
    bundled: bool = False
    fixtures: Annotated[dict[str, Tree], Field(exclude=True)] = {}
    hidden: Annotated[dict[str, Tree], Field(exclude=True)] = {}
    sources: list[str] = []
    """The files and folders that it was read from, which a sandbox must never show."""
