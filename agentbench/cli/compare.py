"""agentbench compare"""

import contextlib
from pathlib import Path

import click
from pydantic_core import to_json

from agentbench.analysis.comparison import Comparison, Contender, compare, pair_up
from agentbench.analysis.comparison_gates import failures
from agentbench.cli import FAILED, options
from agentbench.errors import UsageError, suggest
from agentbench.records.command import RESULTS
from agentbench.records.report import Result
from agentbench.reports import tables, terminal
from agentbench.reports.contenders import contender
from agentbench.reports.publish import report_of
from agentbench.reports.text import percent
from agentbench.store.runs import find_run
from agentbench.store.store import Store


@click.command("compare")
@click.argument("a")
@click.argument("b")
@click.option("--run", default="latest", metavar="RUN", help="Where to look for a bare subject.  [default: latest]")
@click.option("--suite", metavar="NAME", help="Compare only this suite.")
@click.option("--seed", default=0, help="For the bootstrap intervals of measurements.  [default: 0]")
@options.require
@options.results
@options.as_json
def command(
    a: str, b: str, run: str, suite: str | None, seed: int, require: tuple[str, ...], results: Path, as_json: bool
) -> int:
    """Compare B with A: models task by task, and commands by their measurements.

    Each is a RUN, a subject of the latest run, RUN:SUBJECT, or a variant's folder. A subject is named by its label,
    or by its model, persona or context where that is enough. Of two runs, those with the same label are compared.
    """
    if not options.given({"results": results}) and not results.is_dir() and RESULTS.is_dir():
        results = RESULTS
    pairs = _pairs(*(_side(name, run, results, suite) for name in (a, b)))
    comparisons = [compare(first, second, seed) for first, second in pairs]
    unmet = failures(require, ((each, *pair) for each, pair in zip(comparisons, pairs, strict=True)))
    if as_json:
        click.echo(to_json({"schema_version": 1, "seed": seed, "comparisons": comparisons, "unmet": unmet}, indent=1))
    else:
        for comparison in comparisons:
            _show(comparison)
    terminal.show(map(terminal.text, unmet), stderr=True)
    return FAILED if unmet else 0


def _show(comparison: Comparison) -> None:
    sides = [
        f"{letter}: {side.subject} on {side.suite}, run {side.run}, {side.trials} trials"
        if side.invalid_share is None
        else f"{letter}: {side.subject}, run {side.run}, {round(side.trials * (1 - side.invalid_share))} of "
        f"{side.trials} runs valid ({percent(side.invalid_share)} invalid)"
        for letter, side in (("A", comparison.a), ("B", comparison.b))
    ]
    terminal.show(
        [
            terminal.text("\n".join([*sides, ""])),
            *map(terminal.grid, tables.of_comparison(comparison)),
            *(terminal.text(each, "yellow") for each in comparison.warnings),
            terminal.text(comparison.verdict, "bold"),
        ]
    )


def _pairs(first: list[Contender], second: list[Contender]) -> list[tuple[Contender, Contender]]:
    owners = {id(each.result): each for each in (*first, *second)}
    pairs = pair_up(*([each.result for each in side] for side in (first, second)))
    if not pairs:
        subjects = ", ".join(dict.fromkeys(each.result.subject for each in owners.values()))
        raise UsageError(
            f"These have no subject and suite in common. Name one on each side as RUN:SUBJECT, from: {subjects}."
        )
    if any((a.kind == "command") != (b.kind == "command") for a, b in pairs):
        raise UsageError("One side is a timed command and the other is not. Compare two of a kind.")
    return [(owners[id(a)], owners[id(b)]) for a, b in pairs]


def _locate(name: str, default_run: str, results: Path) -> tuple[Path, str]:
    """The run's folder, and what is left of the name for a subject."""
    path = Path(name).absolute()
    path = path.parent if path.name in ("benchmark.json", "report.json") else path
    if path.parent.name == "variants":
        return find_run(str(path.parents[1]), results), path.name
    run, _, subject = name.partition(":")
    for reading in ((name, ""), (str(path), ""), (run, subject)):
        with contextlib.suppress(UsageError):
            return find_run(reading[0], results), reading[1]
    try:
        return find_run(default_run, results), name
    except UsageError:
        if default_run != "latest":
            raise
        return find_run(name, results), ""


def _side(name: str, default_run: str, results: Path, suite: str | None) -> list[Contender]:
    if not name.strip():
        raise UsageError("A side of the comparison is empty. Name a run or a subject.")
    folder, subject = _locate(name, default_run, results)
    with Store(folder) as store:
        report = report_of(store)
        chosen = _named(subject, report.results) if subject else report.results
        if not chosen:
            labels = dict.fromkeys(each.subject for each in report.results)
            raise UsageError(
                f"`{subject}` names no single run in {results}, and no subject of {report.run.id}. "
                + suggest(subject, labels)
            )
        if suite and suite not in (suites := dict.fromkeys(each.suite for each in chosen)):
            raise UsageError(f"`{name}` has no result on the suite `{suite}`. {suggest(suite, suites)}")
        return [contender(each, report, store) for each in chosen if suite in (None, each.suite)]


def _named(subject: str, results: list[Result]) -> list[Result]:
    return [each for each in results if each.subject == subject] or [
        each for each in results if subject in (each.model, each.agent, str(each.context_requested))
    ]
