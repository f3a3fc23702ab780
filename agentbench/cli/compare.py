"""agentbench compare"""

import contextlib
from pathlib import Path

import click
from pydantic_core import to_json

from agentbench.analysis.comparison import compare, pair_up
from agentbench.analysis.requirements import parse_gates, unmet
from agentbench.cli import FAILED, options
from agentbench.errors import UsageError, suggest
from agentbench.records.report import Report, Result
from agentbench.reports import tables, terminal
from agentbench.reports.publish import report_of
from agentbench.reports.text import percent
from agentbench.store.runs import find_run
from agentbench.store.store import Store


@click.command("compare")
@click.argument("a")
@click.argument("b")
@click.option("--run", default="latest", metavar="RUN", help="Where to look for a bare subject.  [default: latest]")
@click.option("--suite", metavar="NAME", help="Compare only this suite.")
@click.option("--seed", default=0, help="For the bootstrap intervals of measurements.")
@options.require
@options.results
@options.as_json
def command(
    a: str,
    b: str,
    run: str,
    suite: str | None,
    seed: int,
    require: tuple[str, ...],
    results: Path,
    as_json: bool,
) -> int:
    """Compare B with A, task by task.

    Each is a RUN, a subject of the latest run, or RUN:SUBJECT. A subject is named by its label, or by
    its model, persona or context where that is enough. Of two runs, those with the same label are compared.
    """
    (first, a_results), (second, b_results) = (_side(name, run, results) for name in (a, b))
    a_results, b_results = ([each for each in side if suite in (None, each.suite)] for side in (a_results, b_results))
    comparisons = [
        compare(one, first.trials, other, second.trials, seed) for one, other in pair_up(a_results, b_results)
    ]
    if not comparisons:
        subjects = ", ".join(dict.fromkeys(each.subject for each in (*a_results, *b_results))) or "none"
        raise UsageError(
            f"These have no subject and suite in common. Name one on each side as RUN:SUBJECT, from: {subjects}."
        )
    gates = parse_gates(require, {name for each in comparisons for name in each.values()})
    if as_json:
        click.echo(to_json({"schema_version": 1, "comparisons": comparisons}, indent=1))
    for comparison in [] if as_json else comparisons:
        sides = [
            f"{letter}: {side.subject} on {side.suite}, run {side.run}, {side.trials} trials"
            + (f", {percent(side.invalid_share)} invalid" if side.invalid_share is not None else "")
            for letter, side in (("A", comparison.a), ("B", comparison.b))
        ]
        terminal.show([terminal.text("\n".join([*sides, ""])), *map(terminal.grid, tables.of_comparison(comparison))])
        terminal.show(
            [
                *(terminal.text(each, "yellow") for each in comparison.warnings),
                terminal.text(comparison.verdict, "bold"),
            ]
        )
    failures = [line for each in comparisons for line in unmet(gates, each.b.subject, each.values())]
    terminal.show(map(terminal.text, failures), stderr=True)
    return FAILED if failures else 0


def _locate(name: str, default_run: str, results: Path) -> tuple[Path, str]:
    """The run's folder, and what is left of the name for a subject."""
    if (variant := Path(name)).parent.name == "variants" and variant.is_dir():
        return find_run(str(variant.parents[1]), results), variant.name
    run, _, subject = name.partition(":")
    for reading in ((name, ""), (run, subject)):
        with contextlib.suppress(UsageError):
            return find_run(reading[0], results), reading[1]
    return find_run(default_run, results), name


def _side(name: str, default_run: str, results: Path) -> tuple[Report, list[Result]]:
    folder, subject = _locate(name, default_run, results)
    with Store(folder) as store:
        report = report_of(store)
    if not subject:
        return report, report.results
    chosen = [each for each in report.results if each.subject == subject] or [
        each for each in report.results if subject in (each.model, each.agent, str(each.context_requested))
    ]
    if not chosen:
        labels = dict.fromkeys(each.subject for each in report.results)
        raise UsageError(
            f"`{subject}` is no run in {results}, and no subject of {report.run.id}. {suggest(subject, labels)}"
        )
    return report, chosen
