"""The chances of solving a task in k tries, from (solved, graded) for each task.

Both are unbiased estimates, averaged over the tasks with at least k graded trials, and 0 if there are none.
"""

from collections.abc import Sequence
from math import comb
from statistics import fmean


def pass_at_k(counts: Sequence[tuple[int, int]], k: int) -> float:
    """pass@k: at least one of k tries solves the task."""
    return fmean([1 - _all_of(graded - solved, graded, k) for solved, graded in counts if graded >= k] or [0])


def pass_all_k(counts: Sequence[tuple[int, int]], k: int) -> float:
    """pass^k: every one of k tries solves the task."""
    return fmean([_all_of(solved, graded, k) for solved, graded in counts if graded >= k] or [0])


def _all_of(some: int, graded: int, k: int) -> float:
    """The chance that k trials, drawn from the graded ones, all come from these."""
    return comb(some, k) / comb(graded, k)
