"""Each measurement of some trials, as a series of values."""

from collections.abc import Iterable

from agentbench.records.command import TIME
from agentbench.records.trial import Trial

Series = dict[int, float]
"""Values by their trial's place among those given."""


def time_name(trials: Iterable[Trial]) -> str:
    """What to call the time of a command's runs. A metric that it reports can't take that time's place."""
    taken, name = {name for trial in trials for name in trial.metrics}, TIME
    while name in taken:
        name = f"measured.{name}"
    return name


def series_of(trials: Iterable[Trial], time: str | None = None) -> dict[str, Series]:
    """The time comes first: in milliseconds under the name `time`, else as `duration_s`."""
    series: dict[str, Series] = {}
    for place, trial in enumerate(trials):
        took = {time: trial.duration_s * 1000} if time else {"duration_s": trial.duration_s}
        for name, value in (took | trial.metrics).items():
            series.setdefault(name, {})[place] = value
    return series
