"""A plan, where and when it ran, and how."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from agentbench.records.base import OneOrMore, Record, Text
from agentbench.records.subject import Serving, Subject, Target
from agentbench.records.suite import Limits

STORE_FILE = "run.sqlite"
DEFAULT_LIMITS = {"timeout": 900, "max_tokens": 4096, "max_turns": 30}
DEFAULT_CONTEXT = 16384
SandboxKind = Literal["bubblewrap", "landlock", "seatbelt", "none"]


class Config(Limits):
    """What the user asked for. The names are those of the options of `agentbench run`."""

    name: Text | None = None
    message: Text | None = None
    models: OneOrMore[Text] = []
    agent: OneOrMore[Text] = ["build"]
    agent_command: Text | None = None
    suite: OneOrMore[Text] = ["core"]
    tasks: OneOrMore[Text] = []
    context: OneOrMore[PositiveInt] = []
    base_url: OneOrMore[Text] = []
    config: Text | None = None
    jobs: Annotated[int, Field(ge=1, le=1024)] = 1
    judge: Text | None = None
    judge_own_family: bool = False
    baseline: Text | None = None
    baseline_sample: PositiveInt | None = None
    price: tuple[NonNegativeFloat, NonNegativeFloat] | None = None
    """US dollars for a million tokens, in and out."""
    sandbox: SandboxKind | None = None
    scheduler: Text | None = None
    keep_loaded: bool = False
    unload_others: bool = False
    compat_doc: Text | None = None
    no_compat_doc: bool = False
    capture_env: OneOrMore[Text] = []
    require: OneOrMore[Text] = []

    def limits(self, suite_defaults: Limits) -> Limits:
        given = self.model_dump(include=set(Limits.model_fields), exclude_none=True)
        return Limits(**DEFAULT_LIMITS | suite_defaults.model_dump(exclude_none=True) | given)


class Pairing(Record):
    """One subject on one suite: a row of the plan, and then of the results."""

    subject: str
    suite: str
    tasks: list[str] | None = None
    """None is all of them."""
    repeats: PositiveInt | None = None
    """None is until the tier is settled."""


class Plan(Record):
    config: Config
    targets: list[Target] = []
    subjects: list[Subject]
    pairings: list[Pairing]
    order: list[str] | None = None
    """Subjects' labels, one for each trial, where they take turns and not one after another."""

    def subject(self, label: str) -> Subject:
        return next(subject for subject in self.subjects if subject.label == label)

    def target(self, name: str | None) -> Target | None:
        return next((target for target in self.targets if target.name == name), None)


class Gpu(Record):
    name: str
    memory_bytes: int | None = None


class Machine(Record):
    os: str
    cpu: str
    cores: int | None
    threads: int | None
    memory_bytes: int
    gpus: list[Gpu] = []

    @property
    def label(self) -> str:
        parts = [self.cpu, f"{self.threads} threads", f"{self.memory_bytes / 2**30:.0f} GiB"]
        for gpu in self.gpus:
            parts.append(f"{gpu.name} {gpu.memory_bytes / 2**30:.0f} GiB" if gpu.memory_bytes else gpu.name)
        return ", ".join(parts)


class Checkout(Record):
    commit: str
    dirty: bool


class Provenance(Record):
    machine: Machine
    """Where agentbench ran, which is a server's hardware only if the server was on it."""
    versions: dict[str, str]
    sandbox: str | None = None
    git: Checkout | None = None
    environment: dict[str, str] = {}
    suites: dict[str, str] = {}
    """Each suite's digest."""
    history: list[str] = []
    """Resumes, forced changes and regradings."""


class Run(Record):
    id: str
    started: str
    status: Literal["complete", "incomplete"] = "incomplete"
    wall_s: float = 0
    plan: Plan
    provenance: Provenance
    servings: dict[str, Serving] = {}
    """By subject."""
