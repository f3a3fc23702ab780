"""When a subject has been tried enough. benchmarks/stopping.py measures what the rule costs and saves."""

from collections.abc import Sequence
from math import sqrt

from agentbench.analysis.intervals import Z_95, Sample, interval
from agentbench.analysis.tiers import tier_of

MIN_REPEATS = 2
DEFAULT_REPEATS = 3
"""Where there is no tier to settle."""
MAX_REPEATS = 10
_CAUTION = 1.5
"""Standard errors to the nearest edge of the tier. More means more trials and fewer wrong tiers."""


def settled(samples: Sequence[Sample], floors: dict[str, float]) -> bool:
    """Whether the trials still allowed are unlikely to change the tier, whatever the missing ones score.

    That asks less than a 95% interval inside one tier, which is the test once no more trials are allowed.
    """
    done = _rounds_done(samples)
    if done < MIN_REPEATS or not any(floors.values()):
        return False
    # The trials so far would be part of the final total, so only this share of its variance is still open.
    still_open = 1 - done / MAX_REPEATS
    low, high = interval(samples, _CAUTION * sqrt(still_open) if still_open > 0 else Z_95)
    return tier_of(low, floors) == tier_of(high, floors)


def next_round(samples: Sequence[Sample], floors: dict[str, float]) -> list[int]:
    """The indexes of the tasks to run once more now, or [] to stop.

    Every task gets the same number of repeats: dropping those that happened to agree would bias the total.
    """
    done = _rounds_done(samples)
    # Repeats can't settle anything while a task gets no scores, as when it awaits a judge.
    can_settle = any(floors.values()) and all(sample.scores for sample in samples)
    if done >= (MAX_REPEATS if can_settle else DEFAULT_REPEATS):
        return []
    due = [index for index, sample in enumerate(samples) if sample.repeats == done]
    # A round that was interrupted is finished first, so that resuming changes nothing.
    return [] if len(due) == len(samples) and settled(samples, floors) else due


def _rounds_done(samples: Sequence[Sample]) -> int:
    return min((sample.repeats for sample in samples), default=0)
