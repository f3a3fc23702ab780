"""Summaries of measurements that have no fixed scale, such as timings."""

import random
from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from agentbench.analysis.intervals import variance

_RESAMPLES = 2000
_MOST_RESAMPLED = 100
"""With more values than this, resampling is slow and their mean is close to normal."""


class Spread(NamedTuple):
    count: int  # type: ignore[assignment]  # Hides tuple.count, which nobody needs here.
    mean: float
    median: float
    min: float
    max: float
    p95: float
    p99: float
    stdev: float | None


def describe(values: Sequence[float]) -> Spread:
    """Summarise one or more values."""
    ordered = sorted(values)
    median, p95, p99 = (percentile(ordered, share) for share in (0.5, 0.95, 0.99))
    stdev = sqrt(variance(ordered)) if len(ordered) > 1 else None
    return Spread(len(ordered), fmean(ordered), median, ordered[0], ordered[-1], p95, p99, stdev)


def percentile(values: Sequence[float], share: float) -> float:
    """The value that this share (0 to 1) of the values lie below, interpolated between its neighbours."""
    ordered = sorted(values)
    below, part = divmod(share * (len(ordered) - 1), 1)
    low, high = ordered[int(below)], ordered[int(below) + (part > 0)]
    return low + (high - low) * part


def bootstrap_difference(a: Sequence[float], b: Sequence[float], seed: int) -> tuple[float, float]:
    """The 95% percentile interval of mean(b) - mean(a). Too narrow below about 10 values a side."""
    rng = random.Random(seed)
    gaps = [after - before for before, after in zip(_means(a, rng), _means(b, rng), strict=True)]
    return percentile(gaps, 0.025), percentile(gaps, 0.975)


def _means(values: Sequence[float], rng: random.Random) -> list[float]:
    if len(values) <= _MOST_RESAMPLED:
        # Drawing one value fewer makes up for the spread that a small sample hides.
        return [fmean(rng.choices(values, k=len(values) - 1 or 1)) for _ in range(_RESAMPLES)]
    mean, error = fmean(values), sqrt(variance(values) / len(values))
    return [rng.gauss(mean, error) for _ in range(_RESAMPLES)]
