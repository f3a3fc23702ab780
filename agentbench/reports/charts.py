"""What the HTML report draws."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from markupsafe import Markup

from agentbench.records.report import Result
from agentbench.records.trial import Trial
from agentbench.reports.svg import Axis, Plot, Point, short, words
from agentbench.reports.text import percent, points


def score_scale(results: list[Result]) -> Axis:
    return Axis.up_to("Score", max(result.max_score for result in results), exactly=True)


def score_track(result: Result, scale: Axis) -> Markup:
    """The score and its interval, over the bands of its tiers."""
    marks = [
        f'<rect class="band b{min(rank, 3)}" x="{left:g}%" width="{width:g}%" height="100%"/>'
        for rank, (_, left, width) in enumerate(_bands(result, scale))
    ] or [f'<rect class="band b3" width="{scale.place(result.max_score):g}%" height="100%"/>']
    if result.score is not None and result.interval:
        low, high = map(scale.place, result.interval)
        marks.append(f'<line class="interval" x1="{low:g}%" x2="{high:g}%" y1="50%" y2="50%"/>')
        marks.append(f'<circle class="score {result.kind}" cx="{scale.place(result.score):g}%" cy="50%" r="7"/>')
    return Markup(f'<svg class="track" aria-hidden="true">{"".join(marks)}</svg>')


def tier_names(results: list[Result], scale: Axis) -> Markup:
    names = "".join(
        f'<svg x="{left:g}%" width="{width:g}%"><text x="50%" y="12">{words(name)}</text></svg>'
        for name, left, width in _bands(max(results, key=lambda result: len(result.tier_floors)), scale)
    )
    return Markup(f'<svg class="ruler">{names}</svg>' if names else "")


def score_ticks(results: list[Result], scale: Axis) -> Markup:
    floors = {floor for result in results for floor in result.tier_floors.values()}
    ticks = sorted({0, *floors, scale.ticks[-1]}) if floors else scale.ticks
    labels = "".join(f'<text x="{scale.place(tick):g}%" y="14">{short(tick)}</text>' for tick in ticks)
    return Markup(f'<svg class="ruler">{labels}</svg>')


def _bands(result: Result, scale: Axis) -> Iterator[tuple[str, float, float]]:
    right = scale.place(result.max_score)
    for name, floor in result.tier_floors.items():
        left = scale.place(floor)
        yield name, left, right - left
        right = left


def of_suite(results: list[Result], trials: list[Trial]) -> list[Markup]:
    """Those for which there is something to draw."""
    if results[0].kind == "command":
        return list(_timings(results, trials))
    return [
        *_trade_off(results, "Quality against time", "Seconds a trial", lambda result: result.duration_s),
        *_trade_off(results, "Quality against memory", "Memory, GiB", _memory_gib),
        *_depth_curves(results),
    ]


def best_trade_offs(places: Sequence[Point]) -> list[Point]:
    """Of (cost, quality): those that no other matches on both and beats on one, cheapest first."""
    front: list[Point] = []
    for place in sorted(places, key=lambda each: (each[0], -each[1])):
        if not front or place[1] > front[-1][1]:
            front.append(place)
    return front


def _memory_gib(result: Result) -> float:
    told = result.serving and result.serving.memory_bytes
    return told / 2**30 if told else result.metrics.get("server_memory_mb", 0) / 2**10


def _trade_off(
    results: list[Result], title: str, unit: str, cost_of: Callable[[Result], float | None]
) -> Iterator[Markup]:
    # A script costs next to nothing, and would beat every model.
    scripts_only = all(result.kind == "scripted" for result in results)
    places = {
        rank: (cost, result.score)
        for rank, result in enumerate(results, 1)
        if result.score is not None and (cost := cost_of(result)) and (scripts_only or result.kind != "scripted")
        # A total that lacks some tasks is no measure of quality.
        if all(task.scores for task in result.tasks)
    }
    if len(places) < 2:
        return
    front = best_trade_offs(list(places.values()))
    plot = Plot(title, Axis.up_to(unit, max(cost for cost, _ in places.values())), score_scale(results))
    plot.line(front, "front")
    for rank, place in sorted(places.items(), key=lambda each: each[1] in front):
        result = results[rank - 1]
        tip = f"{result.subject}: {points(result.score, result.max_score)}; {unit}: {short(place[0])}"
        plot.dot(place, "best" if place in front else "other", tip, rank)
    for rank, place in places.items():
        best = ' class="best" title="A best trade-off"' * (place in front)
        plot.explain(f"<b{best}>{rank}</b>", results[rank - 1].subject)
    note = "Filled marks are the best trade-offs: nothing else scored as well for less."
    unfinished = any(not task.scores for result in results for task in result.tasks)
    yield plot.draw(note + " Subjects without a score on every task are left out." * unfinished)


def _depth_curves(results: list[Result]) -> Iterator[Markup]:
    curves = {result.subject: result.depth.found for result in results if result.depth and result.depth.found}
    if not curves:
        return
    sizes = sorted({size for found in curves.values() for size in found})
    ticks = [*sizes[: -1 : math.ceil(len(sizes) / 8)], sizes[-1]]
    across = Axis("Prompt size, tokens", ticks, lambda size: f"{size / 1024:.3g}K", math.log2)
    plot = Plot("Recall by depth", across, Axis("Buried facts found", [0, 0.25, 0.5, 0.75, 1], percent))
    for subject, found in curves.items():
        plot.series(subject, sorted(found.items()))
    yield plot.draw()


def _timings(results: list[Result], trials: list[Trial]) -> Iterator[Markup]:
    series: dict[str, list[Point]] = {result.subject: [] for result in results}
    for trial in trials:
        if trial.solved:
            series[trial.subject].append((trial.repeat, trial.duration_s))
    yield from _lines("Time of each valid run", "Run", "Seconds", series)


def of_samples(samples: Mapping[str, Sequence[Sequence[float]]]) -> Iterator[Markup]:
    """Each process's [time, CPU, memory] during one trial."""
    start = min((each[0][0] for each in samples.values() if each), default=0)
    for column, (title, unit) in enumerate([("CPU", "% of one core"), ("Memory", "MiB")], 1):
        series = {name: [(row[0] - start, row[column]) for row in rows] for name, rows in samples.items()}
        yield from _lines(title, "Seconds from the first sample", unit, series)


def _lines(title: str, across: str, up: str, series: Mapping[str, list[Point]]) -> Iterator[Markup]:
    if places := [place for line in series.values() for place in line]:
        plot = Plot(title, Axis.up_to(across, max(x for x, _ in places)), Axis.up_to(up, max(y for _, y in places)))
        for name, line in series.items():
            plot.series(name, sorted(line))
        yield plot.draw()
