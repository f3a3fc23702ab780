import itertools
import math
import random
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

from agentbench.analysis.describe import bootstrap_difference, describe, percentile
from agentbench.analysis.intervals import Sample, difference, extremes, interval, total
from agentbench.analysis.rates import pass_all_k, pass_at_k
from agentbench.analysis.stopping import MAX_REPEATS, next_round, settled
from agentbench.analysis.tiers import tier_of, tiers_spanned

RUBRIC, PASS_FAIL = (0, 1, 2, 3), (0, 1)
FLOORS = {"Full Agentic": 12, "Limited": 8, "Chat Only": 4, "Not Recommended": 0}
ROUNDING = 1e-9


def any_sample(rng, levels):
    between = rng.random() < 0.2
    pool = [rng.uniform(0, levels[-1]) if between else rng.choice(levels) for _ in range(rng.randint(1, 3))]
    return Sample(levels, tuple(rng.choices(pool, k=rng.choice([0, 1, 1, 2, 3, 10]))), rng.choice([0, 0, 2]))


def any_pairs(seed, count=400):
    rng = random.Random(seed)
    for _ in range(count):
        suite = rng.choices([RUBRIC, PASS_FAIL, (0, 0.1), (0, 5, 100)], k=rng.randint(1, 6))
        yield tuple([any_sample(rng, levels) for levels in suite] for _ in "ab")


def flips(rng, chances, repeats):
    return [Sample(PASS_FAIL, tuple(int(rng.random() < p) for _ in range(repeats))) for p in chances]


def questions(right, asked):
    return [Sample(PASS_FAIL, (int(index < right),)) for index in range(asked)]


def run_until_stopped(scores, samples=None, floors=FLOORS):
    """Every state on the way, as the rule is followed over these outcomes. None is no score."""
    states = [samples or [Sample(RUBRIC, ())] * len(scores)]
    while due := next_round(states[-1], floors):
        for index in due:
            now = list(states[-1])
            seen = scores[index][: now[index].repeats + 1]
            now[index] = Sample(RUBRIC, tuple(score for score in seen if score is not None), seen.count(None))
            states.append(now)
    return states


def repeats_taken(scores, floors=FLOORS):
    return {sample.repeats for sample in run_until_stopped(scores, floors=floors)[-1]}


def test_total_and_extremes():
    samples = [Sample(RUBRIC, (3, 1)), Sample(RUBRIC, (2,), 1), Sample(RUBRIC, (), 2), Sample(PASS_FAIL, ())]
    assert total(samples) == 4
    assert extremes(samples) == (3, 8.5)


def test_interval_holds_the_total_and_the_extremes_and_is_never_a_point():
    for samples, _ in any_pairs(1):
        (low, high), (worst, best) = interval(samples), extremes(samples)
        assert 0 <= low <= total(samples) <= high <= sum(s.levels[-1] for s in samples) + ROUNDING
        assert low - ROUNDING <= worst <= best <= high + ROUNDING
        assert high - low > 0.01


def test_interval_ignores_order_and_follows_the_scale():
    for samples, _ in any_pairs(2):
        tenfold = [
            Sample(tuple(10 * x for x in s.levels), tuple(10 * x for x in reversed(s.scores)), s.missing)
            for s in reversed(samples)
        ]
        assert interval(tenfold) == pytest.approx([10 * end for end in interval(samples)], abs=1e-6)


def test_no_information_gives_the_whole_range():
    assert interval([Sample(RUBRIC, (), 3), Sample(PASS_FAIL, ())]) == (0, 4)
    assert interval([]) == interval([Sample((0,), (0,))]) == (0, 0)


def test_agreeing_trials_narrow_the_interval_slowly():
    lows = [interval([Sample(PASS_FAIL, (1,) * count)])[0] for count in range(1, 11)]
    assert lows == sorted(set(lows))
    assert lows[2] < 0.4 and lows[9] < 0.75


def test_many_questions_give_the_textbook_interval():
    margin = 1.96 * math.sqrt(10_000 * 0.9 * 0.1)
    assert interval(questions(9000, 10_000)) == pytest.approx((9000 - margin, 9000 + margin), abs=2)
    assert interval(questions(10_000, 10_000))[0] > 9995


@pytest.mark.parametrize("count", [2, 3, 5, 10, 15])
def test_exact_coverage_of_one_task_and_of_questions_asked_once(count):
    repeated = [interval([Sample(PASS_FAIL, (1,) * k + (0,) * (count - k))]) for k in range(count + 1)]
    asked_once = [[end / count for end in interval(questions(k, count))] for k in range(count + 1)]
    for ends in [repeated, asked_once] if count >= 5 else [repeated]:
        for p in (step / 200 for step in range(1, 200)):
            covering = [k for k, (low, high) in enumerate(ends) if low <= p <= high]
            assert sum(math.comb(count, k) * p**k * (1 - p) ** (count - k) for k in covering) > 0.92


@pytest.mark.parametrize(("tasks", "repeats"), [(1, 3), (5, 2), (5, 10), (24, 3), (60, 1)])
@pytest.mark.parametrize("unevenness", [0.3, 30])
def test_coverage_of_totals_and_differences(tasks, repeats, unevenness):
    rng, totals, differences = random.Random(3), [], []
    for _ in range(400):
        before = [rng.betavariate(2 / unevenness, 1 / unevenness) for _ in range(tasks)]
        after = [p * 0.8 for p in before]
        a, b = flips(rng, before, repeats), flips(rng, after, repeats)
        low, high = interval(a)
        totals.append(low <= sum(before) <= high)
        _, low, high = difference(a, b)
        differences.append(low <= sum(after) - sum(before) <= high)
    assert statistics.fmean(totals) >= 0.93
    assert statistics.fmean(differences) >= 0.93


def test_difference_is_mirrored_and_covers_missing_trials():
    for a, b in any_pairs(4):
        gap, low, high = difference(a, b)
        assert low <= gap == total(b) - total(a) <= high
        assert difference(b, a) == pytest.approx((-gap, -high, -low))
        assert low - ROUNDING <= extremes(b)[0] - extremes(a)[1]
        assert high + ROUNDING >= extremes(b)[1] - extremes(a)[0]
        _, low, high = difference(a, a)
        assert low < 0 < high


def test_difference_needs_enough_trials():
    def least_gain(count):
        return difference([Sample(PASS_FAIL, (0,) * count)], [Sample(PASS_FAIL, (1,) * count)])[1]

    assert least_gain(1) < least_gain(2) < 0 < least_gain(3)


def test_difference_pairs_questions_that_were_asked_once():
    # The two intervals overlap widely, but one subject got every question that the other did, and 20 more.
    assert interval(questions(520, 1000))[0] < 500
    assert difference(questions(500, 1000), questions(520, 1000))[1] > 0


def test_tiers():
    assert tier_of(sum([7 / 3, 7 / 3, 7 / 3, 8 / 3, 7 / 3]) - 1e-14, FLOORS) == "Full Agentic"
    assert tier_of(11.999, FLOORS) == "Limited"
    assert tier_of(2, {"Good": 3}) is tier_of(2, {}) is None
    assert tiers_spanned(7.9, 12, FLOORS) == ["Full Agentic", "Limited", "Chat Only"]
    assert tiers_spanned(8 - 1e-14, 11, FLOORS) == ["Limited"]
    assert tiers_spanned(1, 5, {"Good": 3}) == ["Good"]


def test_pass_rates_match_counting_every_choice_of_k_trials():
    rng = random.Random(5)
    for _ in range(100):
        k = rng.randint(1, 4)
        tasks = [[rng.random() < 0.6 for _ in range(rng.randint(k, 7))] for _ in range(3)]
        counts = [(sum(task), len(task)) for task in tasks]
        for rate, rule in ((pass_at_k, any), (pass_all_k, all)):
            counted = [statistics.fmean(map(rule, itertools.combinations(task, k))) for task in tasks]
            assert rate(counts, k) == pytest.approx(statistics.fmean(counted))


def test_pass_rates_leave_out_tasks_with_too_few_trials():
    assert pass_all_k([(3, 3), (0, 2), (0, 0)], 3) == 1
    assert pass_at_k([(1, 1)], 3) == 0


def test_clear_subjects_stop_early_and_one_on_an_edge_runs_to_the_limit():
    assert repeats_taken([[3] * 10] * 5) == repeats_taken([[1] * 10] * 5) == {2}
    last = run_until_stopped([[score] * 10 for score in (3, 3, 3, 2, 1)])[-1]
    assert {sample.repeats for sample in last} == {MAX_REPEATS}
    assert not settled(last, FLOORS)


def test_three_repeats_where_no_tier_can_be_settled():
    perfect = [[3] * 10] * 5
    assert repeats_taken(perfect, {}) == repeats_taken(perfect, {"Any": 0}) == {3}
    assert repeats_taken([[None] * 10, *perfect[1:]]) == {3}
    assert next_round([], FLOORS) == []


def test_stopping_is_bounded_honest_about_missing_trials_and_unchanged_by_resuming():
    rng = random.Random(6)
    for _ in range(150):
        weights = [rng.random() ** 3 for _ in RUBRIC] + [rng.choice([0, 0.05])]
        scores = [rng.choices([*RUBRIC, None], weights, k=MAX_REPEATS + 1) for _ in range(5)]
        *earlier, last = run_until_stopped(scores)
        assert all(2 <= sample.repeats <= MAX_REPEATS for sample in last)
        assert run_until_stopped(scores, rng.choice(earlier))[-1] == last
        if settled(last, FLOORS):
            assert len(tiers_spanned(*extremes(last), FLOORS)) == 1
        else:
            assert last[0].repeats == MAX_REPEATS or not all(sample.scores for sample in last)


def test_the_simulation_runs():
    script = Path(__file__).parents[1] / "benchmarks" / "stopping.py"
    done = subprocess.run([sys.executable, script, "--subjects", "20"], capture_output=True, text=True)
    # So few subjects may miss the other targets by chance.
    assert "Met: coverage" in done.stdout
    assert not done.stderr


def test_describe_agrees_with_the_standard_library():
    rng = random.Random(7)
    for _ in range(100):
        values = [rng.lognormvariate(0, 2) for _ in range(rng.randint(2, 60))]
        cuts = statistics.quantiles(values, n=100, method="inclusive")
        middle = statistics.mean(values), statistics.median(values)
        expected = (
            len(values),
            *middle,
            min(values),
            max(values),
            cuts[94],
            cuts[98],
            statistics.stdev(values),
        )
        assert describe(values) == pytest.approx(expected)
        assert (percentile(values, 0), percentile(values, 1)) == (min(values), max(values))
    assert describe([4.0]) == (1, 4, 4, 4, 4, 4, 4, None)


@pytest.mark.parametrize("count", [30, 100, 101, 3000])
def test_bootstrap_is_seeded_and_near_the_normal_interval(count):
    rng = random.Random(8)
    a, b = ([rng.gauss(mean, 1) for _ in range(count)] for mean in (10, 12))
    gap = statistics.fmean(b) - statistics.fmean(a)
    margin = 1.96 * math.sqrt((statistics.variance(a) + statistics.variance(b)) / count)
    ends = bootstrap_difference(a, b, 1)
    assert ends == pytest.approx((gap - margin, gap + margin), abs=margin / 8)
    assert bootstrap_difference(a, b, 1) == ends != bootstrap_difference(a, b, 2)
