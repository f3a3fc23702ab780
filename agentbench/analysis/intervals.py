"""A suite's total, and how far the truth may lie from it. docs/scores.md explains the method."""

from collections.abc import Iterable, Sequence
from math import dist, fsum, sqrt
from typing import NamedTuple

Z_95 = 1.959964
"""Standard errors on each side of a 95% interval."""


class Sample(NamedTuple):
    """One subject's trials of one task."""

    levels: tuple[float, ...]
    """The scores that the task can give, from 0 up. A score may also lie between two of them."""
    scores: tuple[float, ...]
    missing: int = 0
    """Trials without a score."""

    @property
    def repeats(self) -> int:
        return len(self.scores) + self.missing


_Points = tuple[float, tuple[float, ...]]
"""The most that a trial can count, and what each of one or more trials counted."""


def total(samples: Iterable[Sample]) -> float:
    """The sum of each task's mean. A task with no score adds 0."""
    return fsum(_mean(sample.scores) for sample in samples if sample.scores)


def extremes(samples: Sequence[Sample]) -> tuple[float, float]:
    """The total if every missing trial scored worst, and best. A task never tried could score anything."""
    worst = fsum(_mean(_filled(sample, 0.0)) for sample in samples)
    best = fsum(_mean(_filled(sample, sample.levels[-1])) for sample in samples)
    return worst, best


def interval(samples: Sequence[Sample], z: float = Z_95) -> tuple[float, float]:
    """Where the total would end up after endless repeats of these same tasks."""
    low = _lower_bound([_won(sample) for sample in samples], z)
    high = _most(samples) - _lower_bound([_lost(sample) for sample in samples], z)
    seen = total(samples)
    return min(low, seen), max(high, seen)  # Rounding must not leave a perfect total outside.


def difference(a: Sequence[Sample], b: Sequence[Sample]) -> tuple[float, float, float]:
    """total(b) - total(a) and its 95% interval, for the same tasks in the same order."""
    low = _lower_bound(_lead(b, a), Z_95) - _most(a)
    high = _most(b) - _lower_bound(_lead(a, b), Z_95)
    seen = total(b) - total(a)
    return seen, min(low, seen), max(high, seen)


def variance(scores: Sequence[float]) -> float:
    """The unbiased variance of two or more values; `statistics.variance` is too slow for whole suites."""
    mean = _mean(scores)
    return dist(scores, [mean] * len(scores)) ** 2 / (len(scores) - 1)


def _mean(scores: Sequence[float]) -> float:
    return fsum(scores) / len(scores)


def _most(samples: Sequence[Sample]) -> float:
    return fsum(sample.levels[-1] for sample in samples)


def _filled(sample: Sample, score: float) -> tuple[float, ...]:
    return (sample.scores + (score,) * sample.missing) or (score,)


def _won(sample: Sample) -> _Points:
    """The points that each trial surely won."""
    return sample.levels[-1], _filled(sample, 0.0)


def _lost(sample: Sample) -> _Points:
    """The points that each trial surely lost. Their lower bound is the score's upper bound."""
    top = sample.levels[-1]
    return top, tuple([top - score for score in _filled(sample, top)])


def _lead(ahead: Sequence[Sample], behind: Sequence[Sample]) -> list[_Points]:
    """What one side won and the other lost: its lead, plus the most that the other could score."""
    tasks: list[_Points] = []
    for (top, won), (other_top, lost) in zip(map(_won, ahead), map(_lost, behind), strict=True):
        if len(won) == len(lost) == 1:
            # Paired, so that the task's difficulty cancels instead of counting as chance.
            tasks.append((top + other_top, (won[0] + lost[0],)))
        else:
            tasks += [(top, won), (other_top, lost)]
    return tasks


def _lower_bound(tasks: Sequence[_Points], z: float) -> float:
    """The least that the true sum of the tasks' means may be.

    Wilson's score interval, extended to a sum: suppose that some share of all trials really counts 0, and
    find the share at which the sum that we saw is `z` standard errors too lucky.
    """
    strata = [(_mean(points), variance(points), float(len(points))) for _, points in tasks if len(points) > 1]
    if singles := [(top, points[0]) for top, points in tasks if len(points) == 1 and top]:
        strata.append(_pooled(singles))
    seen = fsum(mean for mean, _, _ in strata)
    if seen < 1e-12:
        return 0.0
    trials = sum(len(points) for _, points in tasks)
    # Variances, relative to the sum: that of the scores seen, and what each share of zeros would add.
    noise = fsum(spread / count for _, spread, count in strata) / seen**2
    unseen = fsum(mean**2 / count for mean, _, count in strata) / seen**2 * (1 + 1 / max(trials - 1, 1))
    # The positive root of: share² = z² (1 - share) (noise + share * unseen).
    a, b, c = 1 + z * z * unseen, z * z * (noise - unseen), -z * z * noise
    share = (sqrt(b * b - 4 * a * c) - b) / (2 * a)
    # Where a few rare trials hold all the points, Wilson is too sure and Poisson's bound reaches further.
    rare_share = 1 - max(1 - noise / 9 - z * sqrt(noise) / 3, 0.0) ** 3
    return seen * max(1 - max(share, rare_share), 0.0)


def _pooled(singles: Sequence[tuple[float, float]]) -> tuple[float, float, float]:
    """Tasks tried once, as repeats of one big task: its mean, variance and effective number of trials.

    One trial shows no spread of its own, so the spread between tasks, which is never less, stands in.
    """
    tops, seen = fsum(top for top, _ in singles), fsum(points for _, points in singles)
    count = tops**2 / fsum(top**2 for top, _ in singles)
    return seen, count * fsum((points - top * seen / tops) ** 2 for top, points in singles), count
