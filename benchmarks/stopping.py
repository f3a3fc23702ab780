"""Simulate "stop when settled" against 10 repeats of every task, on subjects whose true totals are known.

python benchmarks/stopping.py [--seed N] [--subjects N]
"""

import argparse
import random
from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from agentbench.analysis.intervals import Z_95, Sample, difference, interval, total
from agentbench.analysis.stopping import MAX_REPEATS, next_round
from agentbench.analysis.tiers import tier_of
from agentbench.records.suite import AGENTIC_TIERS

TASKS = 5
LEVELS = (0, 1, 2, 3)
FLOORS = {name: share * TASKS * LEVELS[-1] for name, share in AGENTIC_TIERS.items()}

Subject = list[list[float]]
"""For each task, the chance of each level."""


def true_total(subject: Subject) -> float:
    return sum(level * chance for task in subject for level, chance in zip(LEVELS, task, strict=True))


def around(rng: random.Random, typical: Sequence[float], likeness: float) -> Subject:
    """Dirichlet chances. The lower the likeness, the more the tasks differ and the steadier each one is."""
    draws = [[rng.gammavariate(chance * likeness, 1) for chance in typical] for _ in range(TASKS)]
    return [[draw / sum(task) for draw in task] for task in draws]


def talker(rng: random.Random) -> Subject:
    cut_off = rng.uniform(0, 0.05)
    return [[cut_off, 1 - cut_off, 0, 0]] * TASKS


def weak(rng: random.Random) -> Subject:
    return around(rng, (0.10, 0.50, 0.28, 0.12), likeness=3)


def strong(rng: random.Random) -> Subject:
    return around(rng, (0.02, 0.05, 0.10, 0.83), likeness=3)


def erratic(rng: random.Random) -> Subject:
    return around(rng, (0.15, 0.25, 0.10, 0.50), likeness=10)


def near_an_edge(rng: random.Random) -> Subject:
    """Within a point of the floor of one of the two best tiers."""
    floor = rng.choice(list(FLOORS.values())[:2])
    while True:
        subject = around(rng, (0.05, 0.25, 0.25, 0.45), likeness=2)
        if abs(true_total(subject) - floor) <= 1:
            return subject


KINDS = {
    "Only talks": talker,
    "Weak": weak,
    "Strong": strong,
    "Erratic": erratic,
    "Near an edge": near_an_edge,
}


class Outcome(NamedTuple):
    trials: int
    wrong: bool
    wrong_if_fixed: bool
    covered: bool
    width: float
    error: float
    spans_tiers: bool


def play(subject: Subject, rng: random.Random) -> list[Sample]:
    """All the trials of the fixed design. Every other design sees the first few of these."""
    return [Sample(LEVELS, tuple(rng.choices(LEVELS, task, k=MAX_REPEATS))) for task in subject]


def first(samples: Sequence[Sample], repeats: Sequence[int]) -> list[Sample]:
    return [Sample(LEVELS, sample.scores[:count]) for sample, count in zip(samples, repeats, strict=True)]


def until_settled(fixed: Sequence[Sample]) -> list[Sample]:
    repeats = [0] * TASKS
    while due := next_round(first(fixed, repeats), FLOORS):
        for index in due:
            repeats[index] += 1
    return first(fixed, repeats)


def outcome(subject: Subject, rng: random.Random) -> Outcome:
    truth, fixed = true_total(subject), play(subject, rng)
    stopped = until_settled(fixed)
    low, high = interval(stopped)
    return Outcome(
        trials=sum(sample.repeats for sample in stopped),
        wrong=tier_of(total(stopped), FLOORS) != tier_of(truth, FLOORS),
        wrong_if_fixed=tier_of(total(fixed), FLOORS) != tier_of(truth, FLOORS),
        covered=low <= truth <= high,
        width=high - low,
        error=total(stopped) - truth,
        spans_tiers=tier_of(low, FLOORS) != tier_of(high, FLOORS),
    )


def report_stopping(population: dict[str, list[Subject]], rng: random.Random) -> bool:
    """Print a row for each kind of subject, and say whether the whole population meets the targets."""
    outcomes = {kind: [outcome(subject, rng) for subject in population[kind]] for kind in population}
    everyone = [one for kind in outcomes.values() for one in kind]
    print("| Subjects | Trials | Wrong tier | Wrong tier, fixed 50 | Coverage | Width | Bias |")
    print("|---" * 7 + "|")
    for kind, group in {**outcomes, "All": everyone}.items():
        trials, wrong, if_fixed, covered, width, bias, _ = map(fmean, zip(*group, strict=True))
        shares = f"{wrong:.1%} | {if_fixed:.1%} | {covered:.1%}"
        print(f"| {kind} | {trials:.1f} | {shares} | {width:.1f} | {bias:+.2f} |")
    if early := [one for one in everyone if one.trials < TASKS * MAX_REPEATS]:
        print(
            f"\nStopped early: {len(early) / len(everyone):.1%}.",
            f"Of these, wrong tier: {fmean(one.wrong for one in early):.1%};",
            f"interval spans tiers: {fmean(one.spans_tiers for one in early):.1%}.",
        )
    trials, covered = fmean(one.trials for one in everyone), fmean(one.covered for one in everyone)
    extra = [100 * (one.wrong - one.wrong_if_fixed) for one in everyone]
    margin = Z_95 * stdev(extra) / sqrt(len(extra))
    targets = {
        f"at most 25 trials: {trials:.1f}": trials <= 25,
        f"at most 1 point more wrong tiers: {fmean(extra):.2f} ± {margin:.2f}": fmean(extra) <= 1,
        f"coverage of at least 93%: {covered:.1%}": covered >= 0.93,
    }
    for target, met in targets.items():
        print("Met:" if met else "MISSED:", target)
    return all(targets.values())


def report_fixed_repeats(population: dict[str, list[Subject]], rng: random.Random) -> None:
    """Print how intervals behave with `--runs N`, and how often a subject seems to differ from itself."""
    twice = {kind: [(true_total(s), play(s, rng), play(s, rng)) for s in population[kind]] for kind in KINDS}
    print("\n| Repeats | Coverage, worst kind | Width | Told apart from itself, worst kind |")
    print("|---" * 4 + "|")
    for count in (2, 3, 5, 10):
        repeats, kinds = [count] * TASKS, []
        for group in twice.values():
            rows = []
            for truth, run, rerun in group:
                low, high = interval(first(run, repeats))
                _, least, most = difference(first(run, repeats), first(rerun, repeats))
                rows.append((low <= truth <= high, high - low, not least <= 0 <= most))
            kinds.append([fmean(column) for column in zip(*rows, strict=True)])
        covered, widths, apart = zip(*kinds, strict=True)
        print(f"| {count} | {min(covered):.1%} | {fmean(widths):.1f} | {max(apart):.1%} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--subjects", type=int, default=4000, help="of each kind")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    population = {kind: [make(rng) for _ in range(options.subjects)] for kind, make in KINDS.items()}
    met = report_stopping(population, rng)
    report_fixed_repeats(population, rng)
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
