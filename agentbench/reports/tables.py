"""A report as tables of plain text, which Markdown, HTML and the terminal each draw in their own way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from agentbench.analysis.comparison import Comparison, Lead, Shift
from agentbench.records.report import Gap, Report, Result, RunSummary, TaskResult
from agentbench.reports.text import NONE, duration, number, percent, points, size, span

T = TypeVar("T")
MOST_TASKS = 200


@dataclass
class Table:
    title: str
    headers: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)


def table(title: str, items: Sequence[T], columns: dict[str, Callable[[T], object]], *notes: str) -> Table:
    """Columns with nothing in them are left out, and so are empty notes."""
    cells = {header: [_cell(column(item)) for item in items] for header, column in columns.items()}
    filled = {header: values for header, values in cells.items() if any(value != NONE for value in values)}
    return Table(
        title,
        list(filled),
        [list(row) for row in zip(*filled.values(), strict=True)],
        list(filter(None, notes)),
    )


def _cell(value: object) -> str:
    return NONE if value is None or value is False or value == "" else str(value)


def ranking(results: list[Result]) -> Table:
    """Of one suite."""
    ranks = {id(result): rank for rank, result in enumerate(results, 1)}
    notes = [f"{each.subject} has no tier: {each.no_tier_because}." for each in results if each.no_tier_because]
    if any(result.tied_with_next for result in results):
        notes.append("≈ can't be told apart from the next.")
    notes += [f"{each.subject}: a judge model decided {each.judged} trials." for each in results if each.judged]
    return table(
        "Ranking",
        results,
        {
            "#": lambda r: r.score is not None and f"{ranks[id(r)]}{'≈' * r.tied_with_next}",
            "Subject": lambda r: r.subject + " [baseline]" * r.baseline,
            "Score": lambda r: points(r.score, r.max_score),
            "95% interval": lambda r: span(r.interval, 1 if r.max_score > 2 else 2),
            "Tier": lambda r: r.tier,
            "Solved": lambda r: percent(r.solve_rate),
            "Trials": _trials,
            "Time": lambda r: duration(r.duration_s),
            "Tokens/s": lambda r: r.speed and f"{'~' * r.speed.estimated}{r.speed.median:.1f}",
        },
        *notes,
    )


def commands(results: list[Result]) -> Table:
    columns: dict[str, Callable[[Result], object]] = {
        "Command": lambda r: r.subject,
        "Runs": _trials,
        "Valid": lambda r: percent(r.solve_rate),
        "Mean time": lambda r: duration(r.duration_s),
    }
    return table("Commands", results, columns)


def recordings(results: list[Result]) -> Table:
    columns: dict[str, Callable[[Result], object]] = {
        "Recording": lambda r: r.subject,
        "Total": lambda r: number(r.score, 2),
        "Cost": lambda r: f"${number(r.metrics.get('cost_usd'), 8)}",
        "Latency": lambda r: duration(r.duration_s),
    }
    return table("Recordings", results, columns)


def _trials(result: Result) -> str:
    counts = {"in error": result.errors, "unscored": result.unscored}
    apart = ", ".join(f"{count} {name}" for name, count in counts.items() if count)
    return f"{result.trials} ({apart})" if apart else str(result.trials)


def matrix(results: list[Result]) -> Table:
    results = [result for result in results if result.tasks]
    titles = {task.task: task.title for result in results for task in result.tasks}
    by_task = [{task.task: task for task in result.tasks} for result in results]

    def cell(tasks: dict[str, TaskResult], task_id: str) -> str:
        task = tasks.get(task_id)
        if task is None or not task.scores:
            return NONE
        return f"{points(task.mean, task.max_score)} ({task.solved} of {len(task.scores)})"

    rows = [[title, *(cell(tasks, task) for tasks in by_task)] for task, title in list(titles.items())[:MOST_TASKS]]
    more = [f"report.json has the other {len(titles) - MOST_TASKS:,} tasks."] * (len(titles) > MOST_TASKS)
    return Table(
        "Tasks",
        ["Task", *(result.subject for result in results)],
        rows,
        ["Mean score (trials solved).", *more],
    )


def categories(results: list[Result]) -> Table:
    results = [result for result in results if result.categories and not result.depth]
    names = dict.fromkeys(name for result in results for name in result.categories)
    rows = [
        [name, *(points(*each.categories[name]) if name in each.categories else NONE for each in results)]
        for name in names
    ]
    return Table("Categories", ["Category", *(result.subject for result in results)], rows)


def depth(results: list[Result]) -> Table:
    depths = [(result.subject, result.depth) for result in results if result.depth]
    sizes = sorted({tokens for _, each in depths for tokens in each.found})
    rows = [
        [
            subject,
            str(each.effective or "none"),
            str(each.advertised or NONE),
            *(percent(each.found.get(tokens)) for tokens in sizes),
        ]
        for subject, each in depths
    ]
    note = "Effective is the longest prompt up to which 90% were found. Sizes past the loaded context are not tried."
    return Table("Context depth", ["Subject", "Effective", "Advertised", *map(str, sizes)], rows, [note])


def reliability(results: list[Result]) -> Table:
    return table(
        "Reliability",
        results,
        {
            "Subject": lambda r: r.subject,
            "Tiers in the interval": lambda r: ", ".join(r.tiers_spanned),
            "k": lambda r: r.k if r.k > 1 else None,
            "pass@k": lambda r: percent(r.pass_at_k if r.k > 1 else None),
            "pass^k": lambda r: percent(r.pass_all_k if r.k > 1 else None),
            "Solved by majority": lambda r: percent(r.majority_solved),
            "Repeats": lambda r: r.stopped,
        },
        "pass@k is solved at least once in k tries, and pass^k every time." * any(each.k > 1 for each in results),
    )


def speed(results: list[Result]) -> Table:
    results = [result for result in results if result.duration_s is not None]
    return table(
        "Time and speed",
        results,
        {
            "Subject": lambda r: r.subject,
            "A trial": lambda r: duration(r.duration_s),
            "Tool calls": lambda r: number(r.tool_calls if r.agentic else None),
            "Tokens in": lambda r: number(r.metrics.get("prompt_tokens"), 0),
            "Tokens out": lambda r: number(r.metrics.get("completion_tokens"), 0),
            "First token": lambda r: duration(r.metrics.get("first_token_s")),
            "Median tokens/s": lambda r: r.speed and f"{'~' * r.speed.estimated}{r.speed.median:.1f}",
            "Peak": lambda r: r.speed and f"{r.speed.peak:.1f}",
            "Spread": lambda r: r.speed and r.speed.spread is not None and f"±{r.speed.spread:.1f}",
            "Speed": lambda r: r.speed and r.speed.label,
            "Hosted cost": lambda r: r.hosted_cost_usd is not None and f"${r.hosted_cost_usd:.4f}",
        },
        "Means for a trial. Loading the model is never counted.",
        "~ The server gave no token counts, so they are estimated."
        * any("tokens_estimated" in r.metrics for r in results),
        "Hosted cost is what all its tokens would cost at the baseline's prices."
        * any(r.hosted_cost_usd is not None for r in results),
        *(
            f"{r.subject} was timed beside {', '.join(r.serving.beside)}."
            for r in results
            if r.serving and r.serving.beside
        ),
    )


def time_split(results: list[Result]) -> Table:
    results = [result for result in results if result.time_split]
    parts = list(results[0].time_split) if results else []
    rows = [[each.subject, *(duration(each.time_split.get(part)) for part in parts)] for each in results]
    headers = ["Subject", *(part if part == "agentbench" else part.capitalize() for part in parts)]
    return Table("Where the time went", headers, rows, ["Checks overlap the next trial, and are not in this."])


def of_suite(results: list[Result]) -> Iterator[Table]:
    if results[0].kind == "command":
        return iter([commands(results)])
    if results[0].kind == "recording":
        return iter([recordings(results)])
    views = (ranking, matrix, categories, depth, reliability, speed, time_split)
    return (drawn for view in views if (drawn := view(results)).rows)


def across_suites(report: Report) -> Iterator[Table]:
    yield from gaps(report)
    if any(result.kind == "command" for result in report.results):
        from agentbench.reports.timing import measurements

        yield from measurements(report)


def gaps(report: Report) -> Iterator[Table]:
    def of(title: str, subject: str, other: str, rows: list[Gap], note: str) -> Table:
        columns: dict[str, Callable[[Gap], object]] = {
            subject: lambda gap: gap.subject,
            "Suite": lambda gap: gap.suite,
            other: lambda gap: gap.behind,
            "Tasks": lambda gap: gap.tasks,
            "Gap": lambda gap: f"{gap.gap:+.0%}",
            "95% interval": lambda gap: f"{gap.interval[0]:+.0%} to {gap.interval[1]:+.0%}",
        }
        return table(title, rows, columns, note)

    if report.baseline_gaps:
        note = "The gap is how far the baseline is ahead, as a share of the maximum on the tasks that both ran."
        yield of("Gap to the baseline", "Best local", "Baseline", report.baseline_gaps, note)
    if report.variant_gaps:
        note = "The gap is how much better it did on the original. An interval above 0 is a sign of memorising."
        yield of("Reworded questions", "Subject", "Original", report.variant_gaps, note)


def models(report: Report) -> Table:
    served = list({each.subject: (each, each.serving) for each in report.results if each.serving}.values())
    return table(
        "Models",
        served,
        {
            "Subject": lambda pair: pair[0].subject,
            "Persona": lambda pair: pair[0].agent,
            "Quantisation": lambda pair: pair[1].model.quantisation,
            "Context": lambda pair: pair[1].load_s is not None and (pair[1].context or "not guaranteed"),
            "Memory": lambda pair: size(pair[1].memory_bytes),
            "Load time": lambda pair: duration(pair[1].load_s),
            "Digest": lambda pair: (pair[1].model.digest or "").removeprefix("sha256:")[:16],
            "Server": lambda pair: " ".join(filter(None, (pair[1].server, pair[1].server_version))),
            "Hardware": lambda pair: pair[0].hardware,
        },
    )


def provenance(run: RunSummary) -> Table:
    source, git = run.provenance, run.provenance.git
    options = run.config.model_dump(exclude_defaults=True, exclude={"name", "message"})
    facts = [
        ("Started", f"{run.started}, and took {duration(run.wall_s)}"),
        ("Status", run.status),
        ("Message", run.config.message),
        ("agentbench ran on", f"{source.machine.label}; {source.machine.os}"),
        ("Sandbox", source.sandbox),
        ("Versions", ", ".join(f"{name} {version}" for name, version in source.versions.items())),
        ("Suites", ", ".join(f"{name} {digest}" for name, digest in source.suites.items())),
        ("Git commit", git and git.commit[:12] + ", with uncommitted changes" * git.dirty),
        (
            "Options",
            "; ".join(
                f"{name} {','.join(map(str, value)) if isinstance(value, list) else value}"
                for name, value in options.items()
            ),
        ),
        *source.environment.items(),
        *(("History", entry) for entry in source.history),
    ]
    return Table(f"Run {run.id}", ["Fact", "Value"], [[name, value] for name, value in facts if value])


def of_run(report: Report) -> Iterator[Table]:
    tables = [*across_suites(report), models(report), *map(provenance, [report.run, *report.merged])]
    return (each for each in tables if each.rows)


def of_comparison(comparison: Comparison) -> Iterator[Table]:
    def verdict(row: Lead | Shift, more: str, less: str) -> str:
        return f"B is {more if row.difference > 0 else less}" if row.clear else "can't tell"

    def short(value: float | None) -> str:
        return NONE if value is None else f"{value:.4g}" if abs(value) < 10_000 else f"{value:.0f}"

    if comparison.total:
        leads: dict[str, Callable[[Lead], object]] = {
            "Task": lambda row: row.name,
            "A": lambda row: points(row.a, row.max_score),
            "B": lambda row: points(row.b, row.max_score),
            "B − A": lambda row: f"{row.difference:+.2f}",
            "95% interval": lambda row: f"{row.interval[0]:+.2f} to {row.interval[1]:+.2f}",
            "Verdict": lambda row: verdict(row, "better", "worse"),
        }
        most_changed = sorted(comparison.tasks, key=lambda row: -abs(row.difference))[:MOST_TASKS]
        shown = comparison.tasks if len(comparison.tasks) <= MOST_TASKS else most_changed
        yield table(
            "Scores",
            [*shown, comparison.total],
            leads,
            "The tasks that differ most." * (shown is most_changed),
        )
    if comparison.metrics:
        shifts: dict[str, Callable[[Shift], object]] = {
            "Metric": lambda row: row.name,
            "A mean / median / p95": lambda row: " / ".join(short(row.a[each]) for each in ("mean", "median", "p95")),
            "B mean / median / p95": lambda row: " / ".join(short(row.b[each]) for each in ("mean", "median", "p95")),
            "Change": lambda row: row.change is not None and f"{row.change:+.1%}",
            "95% interval": lambda row: row.interval and " to ".join(map(short, row.interval)),
            "Verdict": lambda row: verdict(row, "higher", "lower") if row.interval else "too few trials",
        }
        yield table("Measurements", comparison.metrics, shifts)
