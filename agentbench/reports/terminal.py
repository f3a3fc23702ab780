"""Reports, trials and tables on a terminal. Everything is drawn as Text, so nothing is read as markup."""

import json
import sys
from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from agentbench.records.report import Report, Result
from agentbench.records.trial import Message, Trace, Trial
from agentbench.reports import tables
from agentbench.reports.lines import outcome
from agentbench.reports.text import duration, number, plain

PIPE_WIDTH = 200
DIFF_STYLES = {"+++": "bold", "---": "bold", "+": "green", "-": "red", "@@": "cyan"}


def console(stderr: bool = False) -> Console:
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=None if is_terminal else PIPE_WIDTH)


def show(parts: Iterable[RenderableType], stderr: bool = False) -> None:
    out = console(stderr)
    for part in parts:
        # Wrapping is the terminal's job, and would break lines for whoever reads a pipe.
        out.print(part, soft_wrap=isinstance(part, Text) and not out.is_terminal)


def text(content: str, style: str = "") -> Text:
    return Text(plain(content), style)


def grid(table: tables.Table) -> RenderableType:
    drawn = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in table.headers:
        drawn.add_column(text(header), overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(text, row))
    title = [text(table.title, "bold")] if table.title else []
    return Group(*title, drawn, *(text(note, "dim") for note in table.notes), Text())


def summary(report: Report, whole: bool = False) -> Iterator[RenderableType]:
    """The verdict, the rankings and the findings; with `whole`, every table of the report."""
    for suite, results in report.by_suite().items():
        ranking, *others = tables.of_suite(results)
        ranking.title = suite
        yield grid(ranking)
        yield from (grid(table) for table in others if whole or table.title == "Context depth")
        yield from findings(results)
    yield from map(grid, tables.of_run(report) if whole else tables.across_suites(report))
    yield text(report.recommendation, "bold")


def findings(results: list[Result]) -> Iterator[RenderableType]:
    for result in (result for result in results if result.findings):
        lines = Grid.grid(padding=(0, 1))
        lines.add_column(style="yellow", no_wrap=True)
        for finding in result.findings:
            example = text(f" See {finding.example}." if finding.example else "", "dim")
            lines.add_row(text(finding.code), text(finding.message) + example)
        yield Group(text(result.subject, "bold"), Padding(lines, (0, 0, 1, 2), expand=False))


def trial_view(trial: Trial, trace: Trace) -> Iterator[Text]:
    yield text(f"{trial.id}  {trial.subject}  {trial.suite}, task {trial.task}, repeat {trial.repeat}", "bold")
    yield text(
        f"Score {number(trial.score, 2)}, {outcome(trial)}, {duration(trial.duration_s)}, {trial.tool_calls} tool calls"
    )
    for problem in (trial.error, *trace.data.get("server_errors", [])):
        if problem:
            yield text(problem, "red")
    if trial.verdicts:
        yield text("\nChecks", "bold")
    for verdict in trial.verdicts:
        mark, style = ("?", "yellow") if verdict.value is None else ("✓", "green") if verdict.passed else ("✗", "red")
        by = f" (by {verdict.by})" if verdict.by != "rule" else ""
        yield text(f"{mark} {verdict.check}", style) + text(f": {verdict.reason}{by}")
    if trace.transcript:
        yield text("\nTranscript", "bold")
    for message in trace.transcript:
        yield from _message(message)
    if output := trace.data.get("output"):
        yield from (text("\nOutput", "bold"), text(output))
    if trace.diff:
        yield text("\nChanges", "bold")
        yield Text("\n").join(text(line, _diff_style(line)) for line in trace.diff.split("\n"))


def _diff_style(line: str) -> str:
    return next((style for start, style in DIFF_STYLES.items() if line.startswith(start)), "")


def _message(message: Message) -> Iterator[Text]:
    yield text(f"── {message.tool or message.role}" + " says" * (message.role == "tool"), "cyan")
    if message.reasoning:
        yield text(message.reasoning, "dim italic")
    if message.content or not message.calls:
        yield text(message.content or "(nothing)", "dim" if message.role in ("system", "tool") else "")
    for call in message.calls:
        yield text(f"→ {call.name} ", "magenta") + text(
            call.malformed or json.dumps(call.arguments, ensure_ascii=False)
        )
