"""When a subject has been tried enough. benchmarks/stopping.py measures what the rule costs and saves."""

from collections.abc import Sequence

from agentbench.analysis.intervals import Sample, interval
from agentbench.analysis.tiers import tier_of

MIN_REPEATS = 2
DEFAULT_REPEATS = 3
"""For a suite with no tier to settle."""
MAX_REPEATS = 10
_Z_SETTLED = 1.28


def settled(samples: Sequence[Sample], floors: dict[str, float]) -> bool:
    """Whether more trials are unlikely to change the tier, however the missing ones turn out."""
    if not any(floors.values()) or any(sample.repeats < MIN_REPEATS for sample in samples):
        return False
    low, high = interval(samples, _Z_SETTLED)
    return tier_of(low, floors) == tier_of(high, floors)


def next_round(samples: Sequence[Sample], floors: dict[str, float]) -> list[int]:
    """The indexes of the tasks to run once more now. None means stop."""
    if settled(samples, floors):
        return []
    limit = MAX_REPEATS if any(floors.values()) else DEFAULT_REPEATS
    return [index for index, sample in enumerate(samples) if sample.repeats < limit]
