"""Two results side by side, task by task."""

from typing import Literal

from agentbench.analysis.describe import bootstrap_difference, describe
from agentbench.analysis.intervals import difference
from agentbench.analysis.result import samples_of
from agentbench.records.base import Record
from agentbench.records.report import Result, TaskResult
from agentbench.records.trial import Trial

FEWEST_VALUES = 5
"""Below this, a bootstrap interval is too narrow to claim a difference."""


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
    better: Literal["a", "b"] | None
    total: Lead | None
    tasks: list[Lead]
    metrics: list[Shift]
    warnings: list[str]

    def values(self) -> dict[str, float | str | None]:
        """What `--require` can name. A bare metric is the second side's mean."""
        values: dict[str, float | str | None] = {shift.name: shift.b["mean"] for shift in self.metrics}
        for shift in self.metrics:
            low, high = shift.interval or (None, None)
            parts = {"difference": shift.difference, "change": shift.change, "low": low, "high": high}
            values |= {f"{shift.name}.{part}": value for part, value in parts.items()}
        names = ("a.score", "b.score", "score", "difference", "low", "high")
        total = self.total
        scores = (total.a, total.b, total.b, total.difference, *total.interval) if total else (None,) * len(names)
        own = {"tier": self.b.tier, "errors": self.b.errors, "invalid_share": self.b.invalid_share}
        return own | dict(zip(names, scores, strict=True)) | values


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


def compare(a: Result, a_trials: list[Trial], b: Result, b_trials: list[Trial], seed: int = 0) -> Comparison:
    """The trials may be those of each side's whole run."""
    timed = a.kind == b.kind == "command"
    pairs = [] if timed else _shared(a, b)
    total = _lead("total", pairs) if pairs else None
    metrics = _shifts(_measured(a, a_trials), _measured(b, b_trials), seed=seed)
    warnings = []
    if not timed and (a.suite, a.suite_digest) != (b.suite, b.suite_digest):
        warnings.append(
            f"The suites differ ({a.suite} {a.suite_digest[:8]} and {b.suite} {b.suite_digest[:8]}), "
            "so tasks with the same id may not be the same task."
        )
    if not timed and len(pairs) < max(len(a.tasks), len(b.tasks)):
        warnings.append(f"Only the {len(pairs)} tasks that both have a score for are compared.")
    if a.hardware != b.hardware:
        warnings.append("The hardware differs, so timings do too.")
    names = (a.subject, b.subject) if a.subject != b.subject else (f"{a.subject} in {a.run}", f"{b.subject} in {b.run}")
    return Comparison(
        a=_side(a),
        b=_side(b),
        verdict=_in_words(total, metrics, *names),
        better=("b" if total.difference > 0 else "a") if total and total.clear else None,
        total=total,
        tasks=[_lead(pair[0].title, [pair]) for pair in pairs],
        metrics=metrics,
        warnings=warnings,
    )


def _shared(a: Result, b: Result) -> list[tuple[TaskResult, TaskResult]]:
    others = {task.task: task for task in b.tasks if task.scores}
    pairs = ((task, others.get(task.task)) for task in a.tasks if task.scores)
    return [(task, other) for task, other in pairs if other and other.max_score == task.max_score]


def _lead(name: str, pairs: list[tuple[TaskResult, TaskResult]]) -> Lead:
    first, second = ([pair[side] for pair in pairs] for side in (0, 1))
    gap, low, high = difference(samples_of(first), samples_of(second))
    a, b = (sum(task.mean or 0 for task in tasks) for tasks in (first, second))
    most = sum(task.max_score for task in first)
    return Lead(name=name, a=a, b=b, max_score=most, tasks=len(pairs), difference=gap, interval=(low, high))


def _measured(result: Result, trials: list[Trial]) -> list[Trial]:
    """Of a command, only the valid runs: failing fast is not being fast."""
    own = (trial for trial in trials if (trial.subject, trial.suite) == (result.subject, result.suite))
    return [trial for trial in own if (trial.solved if result.kind == "command" else trial.status != "error")]


def _shifts(*sides: list[Trial], seed: int) -> list[Shift]:
    first, second = ([{"duration_s": trial.duration_s} | trial.metrics for trial in side] for side in sides)
    shifts = []
    for name in dict.fromkeys(name for metrics in first for name in metrics):
        a, b = ([metrics[name] for metrics in side if name in metrics] for side in (first, second))
        if b:
            before, after = describe(a), describe(b)
            gap = after.mean - before.mean
            interval = bootstrap_difference(a, b, seed) if min(len(a), len(b)) >= FEWEST_VALUES else None
            change = gap / abs(before.mean) if before.mean else None
            shifts.append(
                Shift(
                    name=name,
                    a=before._asdict(),
                    b=after._asdict(),
                    difference=gap,
                    change=change,
                    interval=interval,
                )
            )
    return shifts


def _side(result: Result) -> Side:
    timed = result.kind == "command" and result.trials
    valid = sum(task.solved for task in result.tasks)
    return Side(
        run=result.run,
        subject=result.subject,
        suite=result.suite,
        trials=result.trials,
        errors=result.errors,
        invalid_share=1 - valid / result.trials if timed else None,
        tier=result.tier,
    )


def _in_words(total: Lead | None, metrics: list[Shift], a: str, b: str) -> str:
    if total is None:
        if moved := [
            f"{each.name} is {'higher' if each.difference > 0 else 'lower'}" for each in metrics if each.clear
        ]:
            return f"For {b} against {a}, {', '.join(moved)}."
        return (
            f"No difference between {a} and {b} shows in these trials."
            if metrics
            else f"{a} and {b} have nothing to compare."
        )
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
