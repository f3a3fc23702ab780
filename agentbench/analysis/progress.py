"""Which trials a pairing still needs. The runner and the reports both go by this."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from agentbench.analysis.intervals import Sample
from agentbench.analysis.stopping import MAX_REPEATS, next_round
from agentbench.records.run import Pairing, Run
from agentbench.records.subject import Serving, Subject
from agentbench.records.suite import Suite, Task
from agentbench.records.trial import Trial


@dataclass
class Progress:
    pairing: Pairing
    subject: Subject
    suite: Suite
    serving: Serving | None = None
    by_task: dict[str, dict[int, Trial]] = field(default_factory=dict)
    _tasks_under: dict[tuple[float, bool], list[Task]] = field(default_factory=dict)

    def add(self, trial: Trial) -> None:
        # A task's trials are replaced, never changed in place, so that another thread may be reading them.
        self.by_task[trial.task] = self.by_task.get(trial.task, {}) | {trial.repeat: trial}

    @property
    def trials(self) -> list[Trial]:
        return [trial for repeats in list(self.by_task.values()) for trial in repeats.values()]

    @property
    def context(self) -> int | None:
        return (self.serving and self.serving.context) or self.subject.context

    @property
    def lacks_tools(self) -> bool:
        return self.serving is not None and self.serving.model.tools is False and self.suite.agentic

    @property
    def below_floor(self) -> bool:
        return (self.context or float("inf")) < (self.suite.context_floor or 0)

    @cached_property
    def chosen(self) -> list[Task]:
        ids = set(self.pairing.tasks or [])
        return [task for task in self.suite.tasks if not ids or task.id in ids]

    @property
    def tasks(self) -> list[Task]:
        """Those that this subject can fairly be given."""
        context, lacks_tools = conditions = self.context or float("inf"), self.lacks_tools
        if conditions not in self._tasks_under:
            self._tasks_under[conditions] = [
                task
                for task in ([] if self.below_floor else self.chosen)
                if not (task.agentic and lacks_tools) and not (task.haystack and task.haystack.tokens > context)
            ]
        return self._tasks_under[conditions]

    @property
    def floors(self) -> dict[str, float]:
        """Only a whole suite has tiers."""
        return self._suite_floors if len(self.tasks) == len(self.suite.tasks) else {}

    @cached_property
    def _suite_floors(self) -> dict[str, float]:
        return self.suite.tier_floors

    def sample(self, task: Task, still_to_run: int = 0) -> Sample:
        trials = self.by_task.get(task.id, {}).values()
        scores = tuple(trial.score for trial in trials if trial.score is not None)
        return Sample(task.levels, scores, len(trials) - len(scores) + still_to_run)

    def due(self) -> list[tuple[Task, int]]:
        """The tasks and repeats to run next. Every task's first repeat comes before any second."""
        tasks = self.tasks
        if self.pairing.repeats:
            slots = ((task, repeat) for repeat in range(1, self.pairing.repeats + 1) for task in tasks)
            return [(task, repeat) for task, repeat in slots if repeat not in self.by_task.get(task.id, ())]
        again = [tasks[index] for index in next_round([self.sample(task) for task in tasks], self.floors)]
        return [(task, len(self.by_task.get(task.id, ())) + 1) for task in again]

    def failed(self) -> list[tuple[Task, int]]:
        repeats = ((task, self.by_task.get(task.id, {})) for task in self.tasks)
        return [(task, each.repeat) for task, trials in repeats for each in trials.values() if each.status == "error"]

    @property
    def complete(self) -> bool:
        return not self.due() and not self.failed()

    @property
    def why_stopped(self) -> str:
        repeats = max(map(len, self.by_task.values()), default=0)
        if self.below_floor:
            return f"not run: the suite needs a context of {self.suite.context_floor}"
        if not self.tasks:
            return (
                "not run: its server won't pass it tools" if self.lacks_tools else "not run: no task fits its context"
            )
        if not self.complete:
            return "unfinished"
        if self.pairing.repeats:
            return f"{repeats} of each task, as asked"
        if not any(self.floors.values()):
            return f"{repeats} of each task, with no tier to settle"
        if repeats >= MAX_REPEATS:
            return f"{repeats} of each task, the most allowed"
        return f"{repeats} of each task; more were unlikely to change the tier"


def progress_of(run: Run, suites: dict[str, Suite], trials: Iterable[Trial]) -> list[Progress]:
    """One for each pairing, in the plan's order."""
    subjects = {subject.label: subject for subject in run.plan.subjects}
    rows = {
        (each.subject, each.suite): Progress(
            each, subjects[each.subject], suites[each.suite], run.servings.get(each.subject)
        )
        for each in run.plan.pairings
    }
    for trial in trials:
        rows[trial.subject, trial.suite].by_task.setdefault(trial.task, {})[trial.repeat] = trial
    return list(rows.values())
