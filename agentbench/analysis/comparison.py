"""Two results side by side, task by task."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from agentbench.analysis.describe import bootstrap_difference, describe
from agentbench.analysis.intervals import Sample, difference
from agentbench.analysis.requirements import invalid_share
from agentbench.analysis.result import samples_of
from agentbench.analysis.series import series_of, time_name
from agentbench.records.base import Record
from agentbench.records.command import Goal
from agentbench.records.report import Result, TaskResult
from agentbench.records.trial import Trial

FEWEST_VALUES = 5
"""Below this, a bootstrap interval is too narrow to claim a difference."""
Letter = Literal["a", "b"]


@dataclass
class Contender:
    result: Result
    trials: list[Trial]
    """They may be those of its whole run."""
    goals: Mapping[str, Goal] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)

    def measured(self, invalid_too: bool = False) -> list[Trial]:
        """Of a command, only the valid runs: failing fast is not being fast."""
        result = self.result
        own = (trial for trial in self.trials if (trial.subject, trial.suite) == (result.subject, result.suite))
        valid_only = result.kind == "command" and not invalid_too
        return [trial for trial in own if (trial.solved if valid_only else trial.status != "error")]


class Lead(Record):
    """How much more the second scored than the first."""

    name: str
    a: float
    b: float
    max_score: float
    tasks: int
    difference: float
    interval: tuple[float, float]

    @property
    def clear(self) -> bool:
        return not self.interval[0] <= 0 <= self.interval[1]


class Shift(Record):
    """How a measurement's mean moved from the first to the second."""

    name: str
    a: dict[str, float | None]
    b: dict[str, float | None]
    difference: float
    change: float | None
    """As a share of the first."""
    interval: tuple[float, float] | None
    goal: Goal | None = None
    better: Letter | None = None
    """By its goal, where the interval leaves out 0."""

    @property
    def clear(self) -> bool:
        return self.interval is not None and not self.interval[0] <= 0 <= self.interval[1]


class Side(Record):
    run: str
    subject: str
    suite: str
    trials: int
    errors: int
    invalid_share: float | None
    """Of a command's runs."""
    tier: str | None


class Comparison(Record):
    a: Side
    b: Side
    verdict: str
    better: Letter | None
    total: Lead | None
    tasks: list[Lead]
    metrics: list[Shift]
    warnings: list[str]


def lead(ahead: Result, behind: Result) -> Lead | None:
    """On the tasks that both have a score for."""
    pairs = _shared(behind, ahead)
    return _lead("total", pairs) if pairs else None


def pair_up(first: list[Result], second: list[Result]) -> list[tuple[Result, Result]]:
    """Which results to compare: two lone ones, else two lone subjects by suite, else those of one name."""
    if len(first) == len(second) == 1:
        return [(first[0], second[0])]
    lone = all(len({each.subject for each in side}) == 1 for side in (first, second))
    pairs = [(a, b) for a in first for b in second if lone or a.subject == b.subject]
    one_suite_each = all(len({each.suite for each in side}) == 1 for side in (first, second))
    return [(a, b) for a, b in pairs if one_suite_each or a.suite == b.suite]


def compare(first: Contender, second: Contender, seed: int = 0) -> Comparison:
    a, b = first.result, second.result
    timed = b.kind == "command"
    pairs = [] if timed else _shared(a, b)
    total = _lead("total", pairs) if pairs else None
    metrics = _shifts(first, second, seed)
    sides = _side(a), _side(b)
    names = (a.subject, b.subject) if a.subject != b.subject else (f"{a.subject} in {a.run}", f"{b.subject} in {b.run}")
    if timed:
        better, verdict = _on_goals(metrics, sides, *names)
    else:
        better = ("b" if total.difference > 0 else "a") if total and total.clear else None
        verdict = _on_scores(total, *names)
    return Comparison(
        a=sides[0],
        b=sides[1],
        verdict=verdict,
        better=better,
        total=total,
        tasks=_leads_by_task(pairs),
        metrics=metrics,
        warnings=list(_warnings(first, second, len(pairs))),
    )


def shared_time_name(first: Contender, second: Contender) -> str | None:
    everything = (trial for side in (first, second) for trial in side.measured(invalid_too=True))
    return time_name(everything) if second.result.kind == "command" else None


def _warnings(first: Contender, second: Contender, shared_tasks: int) -> Iterator[str]:
    a, b = first.result, second.result
    timed = b.kind == "command"
    if (a.suite, a.suite_digest) != (b.suite, b.suite_digest):
        yield (
            f"The suites differ ({a.suite} {a.suite_digest[:8]} and {b.suite} {b.suite_digest[:8]}), "
            "so tasks with the same id may not be the same task."
        )
    if not timed and shared_tasks < max(len(a.tasks), len(b.tasks)):
        yield f"Only the {shared_tasks} tasks that both have a score for are compared."
    if invalid_share(a) or invalid_share(b):
        yield "Only valid runs are compared, and they may be the easier ones."
    if a.hardware != b.hardware:
        yield "The hardware differs, so timings do too."
    yield from (f"{letter} is incomplete." for letter, side in (("A", a), ("B", b)) if not side.complete)
    for name in _in_other_units(first, second):
        yield f"{name} is not compared: it is in {first.units[name]} for A, and in {second.units[name]} for B."


def _in_other_units(first: Contender, second: Contender) -> list[str]:
    return [name for name, unit in first.units.items() if second.units.get(name, unit) != unit]


def _shared(a: Result, b: Result) -> list[tuple[TaskResult, TaskResult]]:
    others = {task.task: task for task in b.tasks if task.scores}
    pairs = ((task, others.get(task.task)) for task in a.tasks if task.scores)
    return [(task, other) for task, other in pairs if other and other.max_score == task.max_score]


def _leads_by_task(pairs: list[tuple[TaskResult, TaskResult]]) -> list[Lead]:
    """Among thousands of tasks there are only a few different outcomes, so each is worked out once."""
    known: dict[tuple[Sample, ...], dict[str, Any]] = {}
    leads = []
    for pair in pairs:
        if (outcome := tuple(samples_of(pair))) not in known:
            known[outcome] = vars(_lead("", [pair]))
        leads.append(Lead(**known[outcome] | {"name": pair[0].title}))
    return leads


def _lead(name: str, pairs: list[tuple[TaskResult, TaskResult]]) -> Lead:
    first, second = ([pair[side] for pair in pairs] for side in (0, 1))
    gap, low, high = difference(samples_of(first), samples_of(second))
    a, b = (sum(task.mean or 0 for task in tasks) for tasks in (first, second))
    most = sum(task.max_score for task in first)
    return Lead(name=name, a=a, b=b, max_score=most, tasks=len(pairs), difference=gap, interval=(low, high))


def _shifts(first: Contender, second: Contender, seed: int) -> list[Shift]:
    time = shared_time_name(first, second)
    goals: Mapping[str, Goal] = {**first.goals, **second.goals} or ({time: "minimize"} if time else {})
    before, after = (series_of(side.measured(), time) for side in (first, second))
    return [
        _shift(name, list(before[name].values()), list(after[name].values()), goals.get(name), seed)
        for name in before
        if name in after and name not in _in_other_units(first, second)
    ]


def _shift(name: str, a: list[float], b: list[float], goal: Goal | None, seed: int) -> Shift:
    before, after = describe(a), describe(b)
    gap = after.mean - before.mean
    change = gap / abs(before.mean) if before.mean else math.inf
    interval = bootstrap_difference(a, b, seed) if min(len(a), len(b)) >= FEWEST_VALUES else None
    if interval and math.isclose(before.mean, after.mean, rel_tol=1e-12):
        # Means of one constant can differ in their last bit, which is no difference.
        gap, change, interval = 0, 0 if before.mean else math.inf, (min(interval[0], 0), max(interval[1], 0))
    shift = Shift(
        name=name,
        a=before._asdict(),
        b=after._asdict(),
        difference=gap,
        change=change if math.isfinite(change) else None,
        interval=interval,
        goal=goal,
    )
    if goal and shift.clear:
        shift.better = "b" if (gap > 0) == (goal == "maximize") else "a"
    return shift


def _side(result: Result) -> Side:
    return Side(
        run=result.run,
        subject=result.subject,
        suite=result.suite,
        trials=result.trials,
        errors=result.errors,
        invalid_share=invalid_share(result),
        tier=result.tier,
    )


def _on_goals(metrics: list[Shift], sides: tuple[Side, Side], a: str, b: str) -> tuple[Letter | None, str]:
    """A command is better if it wins on some goal, loses on none, and is valid at least as often."""
    shares = [1 if side.invalid_share is None else side.invalid_share for side in sides]
    if 1 in shares:
        return None, f"Nothing can be compared: {b if shares[1] == 1 else a} has no valid run."
    if not any(shift.interval for shift in metrics):
        return None, f"Too few valid runs to tell {a} and {b} apart. Each side needs at least {FEWEST_VALUES}."
    moved = ", ".join(_movement(each) for each in metrics if each.clear)
    if not moved:
        return None, f"No difference between {a} and {b} shows in their valid runs."
    facts, winners = f"For {b} against {a}, {moved}.", {each.better for each in metrics if each.better}
    if len(winners) != 1:
        return None, facts
    (winner,) = winners
    ahead, behind = (b, a) if winner == "b" else (a, b)
    if shares[winner == "b"] > shares[winner == "a"]:
        return None, f"{facts} But more of the runs of {ahead} were invalid, so neither is plainly better."
    return winner, f"{ahead} is better than {behind}. {facts}"


def _movement(shift: Shift) -> str:
    size = f"{abs(shift.change):.1%} " if shift.change else ""
    judged = {"a": " (worse)", "b": " (better)", None: ""}[shift.better]
    return f"{shift.name} is {size}{'higher' if shift.difference > 0 else 'lower'}{judged}"


def _on_scores(total: Lead | None, a: str, b: str) -> str:
    if total is None:
        return f"{a} and {b} have no task that both have a score for."
    low, high = total.interval
    if total.clear:
        better, worse = (b, a) if total.difference > 0 else (a, b)
        least, most = sorted((abs(low), abs(high)))
        margin = f"{abs(total.difference):.1f} of {total.max_score:g} points (95%: {least:.1f} to {most:.1f})"
        return f"{better} is better than {worse}, by {margin}."
    return (
        f"{a} and {b} can't be told apart: the second scored {total.difference:+.1f} points, "
        f"and the truth may lie from {low:+.1f} to {high:+.1f}. More repeats would narrow that."
    )
