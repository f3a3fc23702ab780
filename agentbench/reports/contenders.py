"""A stored result, made ready for a comparison."""

from agentbench.analysis.comparison import Contender
from agentbench.records.command import CommandRun
from agentbench.records.report import Report, Result
from agentbench.store.store import Store


def contender(result: Result, report: Report, store: Store) -> Contender:
    """A timed command comes with its goals and its units."""
    side = Contender(result, report.trials)
    if timed := store.run().plan.subject(result.subject).command:
        side.goals = timed.goals
        # A unit never changes within a run, so its first valid trial will do.
        for trial in side.measured()[:1]:
            side.units = CommandRun.model_validate(store.trace(trial.id).data["run"]).units
    return side
