"""What the browser's list and pane hold."""

from collections.abc import Iterator
from itertools import islice

from rich.console import RenderableType
from rich.table import Table as Grid
from rich.text import Text

from agentbench.records.report import Report, Result
from agentbench.records.trial import Trace, Trial
from agentbench.reports import leaderboard, tables, terminal
from agentbench.reports.browser.widgets import Listing
from agentbench.reports.lines import outcome
from agentbench.reports.terminal import text
from agentbench.reports.text import NONE, duration, number, one_line, percent, points


def standings(report: Report, bar_width: int) -> Listing:
    """A row for each result, in the report's order."""
    suites = report.by_suite()
    title = next(iter(suites)) if len(suites) == 1 else f"{len(suites)} suites"
    if all(result.kind == "recording" for result in report.results):
        return Listing(title, leaderboard.HEADERS, leaderboard.rows(report.results, bar_width))
    rows = [
        [
            Text(NONE if result.score is None else f"{rank}{'≈' * result.tied_with_next}", "dim"),
            Text(one_line(result.subject if len(suites) == 1 else f"{suite}: {result.subject}")),
            Text(points(result.score, result.max_score)),
            leaderboard.bar(result.score or 0, result.max_score, bar_width, "green"),
            Text(percent(result.solve_rate)),
            Text(one_line(result.tier or NONE)),
        ]
        for suite, results in suites.items()
        for rank, result in enumerate(results, 1)
    ]
    return Listing(title, ["#", "Subject", "Score", "", "Solved", "Tier"], rows)


def trials_of(report: Report, result: Result) -> list[Trial]:
    places = {task.task: place for place, task in enumerate(result.tasks)}
    own = (trial for trial in report.trials if (trial.subject, trial.suite) == (result.subject, result.suite))
    return sorted(own, key=lambda trial: (places.get(trial.task, len(places)), trial.repeat))


def trial_list(result: Result, trials: list[Trial]) -> Listing:
    titles = {task.task: one_line(task.title) for task in result.tasks}
    rows = [
        [
            Text.assemble(_mark(trial), f" {number(trial.score, 2)}"),
            Text(titles.get(trial.task) or one_line(trial.task)),
            Text(str(trial.repeat), "dim"),
            Text(outcome(trial)),
            Text(duration(trial.duration_s)),
        ]
        for trial in trials
    ]
    return Listing(result.subject, ["Score", "Task", "#", "Outcome", "Time"], rows)


def _mark(trial: Trial) -> tuple[str, str]:
    if trial.status != "graded":
        return "!" if trial.status == "error" else "?", "yellow"
    return ("✓", "green") if trial.solved else ("✗", "red")


def result_page(result: Result) -> Iterator[RenderableType]:
    ranking, *others = tables.of_suite([result])
    yield from _narrow(ranking)
    if result.findings:
        yield text("Findings", "bold")
    for finding in result.findings:
        yield text(finding.code, "yellow")
        yield text(f"{finding.message}\n")
    for table in others:
        yield text(table.title, "bold")
        yield from _narrow(table)


def _narrow(table: tables.Table) -> Iterator[RenderableType]:
    """A table about one subject, as a name and a value on each line."""
    pairs = table.rows
    if table.headers[0] in ("#", "Subject", "Command"):
        cells = zip(table.headers, table.rows[0], strict=True)
        pairs = [[name, value] for name, value in cells if name not in ("#", "Subject", "Command")]
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(style="dim", overflow="fold")
    grid.add_column(overflow="fold")
    for pair in pairs:
        grid.add_row(*map(text, pair))
    yield grid
    yield from (*(text(note, "dim italic") for note in table.notes), Text())


def recording_page(trial: Trial, trace: Trace) -> Iterator[RenderableType]:
    """Its checks are matters of degree, so their values stand in place of ticks and crosses."""
    figures = {name: trial.metrics.get(name, 0) for name in ("prompt_tokens", "completion_tokens", "latency_ms")}
    yield text("{prompt_tokens:.0f} tokens in, {completion_tokens:.0f} out, {latency_ms:.0f} ms".format(**figures))
    for verdict in trial.verdicts:
        yield text(f"{verdict.value or 0:.2f} {verdict.check}", "green") + text(f": {verdict.reason}")
    yield from islice(terminal.trial_view(trial.model_copy(update={"verdicts": []}), trace), 2, None)
