"""Holds a comparison to the conditions of `--require`."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from agentbench.analysis.comparison import Comparison, Contender, shared_time_name
from agentbench.analysis.requirements import parse_gates, unmet, values_of
from agentbench.analysis.series import series_of
from agentbench.records.gate import Values

Compared = tuple[Comparison, Contender, Contender]


def failures(conditions: Sequence[str], compared: Iterable[Compared]) -> list[str]:
    """A command must pass over its valid runs and over all of them, so that invalid runs neither hide nor help."""
    readings = [
        (each[0].b.subject, _values(*each, invalid_too=False), _values(*each, invalid_too=True))
        for each in (compared if conditions else [])
    ]
    gates = parse_gates(conditions, dict.fromkeys(name for _, values, _ in readings for name in values))
    return [
        line
        for subject, valid, every in readings
        for gate in gates
        for line in unmet([gate], subject, valid) or unmet([gate], f"{subject}, with its invalid runs,", every)
    ]


def _values(comparison: Comparison, first: Contender, second: Contender, invalid_too: bool) -> Values:
    """A bare name is the second side's, and for a measurement its mean."""
    time, total = shared_time_name(first, second), comparison.total
    measurable = [name for side in (first, second) for name in series_of(side.measured(invalid_too=True), time)]
    parts = ("", ".difference", ".change", ".low", ".high")
    values: dict[str, float | str | None] = {f"{name}{part}": None for part in parts for name in measurable}
    for shift in comparison.metrics:
        figures = (None, shift.difference, shift.change, *(shift.interval or (None, None)))
        values |= {f"{shift.name}{part}": figure for part, figure in zip(parts, figures, strict=True)}
    values |= {name: fmean(each.values()) for name, each in series_of(second.measured(invalid_too), time).items()}
    if time:
        # `errors` and `score` are left to the command's own metrics: a count of ours must never answer for them.
        a, b = comparison.a.invalid_share, comparison.b.invalid_share
        return {**values, "a.invalid_share": a, "b.invalid_share": b, "invalid_share": b}
    names = ("a.score", "b.score", "score", "difference", "low", "high")
    scores = (total.a, total.b, total.b, total.difference, *total.interval) if total else (None,) * len(names)
    return values | values_of(second.result) | dict(zip(names, scores, strict=True))
