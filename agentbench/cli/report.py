"""agentbench report"""

import contextlib
from pathlib import Path

import click

from agentbench.analysis.summary import merge
from agentbench.cli import options
from agentbench.records.trial import Trace
from agentbench.reports.files import write_atomically
from agentbench.reports.formats import render
from agentbench.reports.publish import report_of
from agentbench.store.runs import find_run
from agentbench.store.store import Store

BY_ENDING = {".json": "json", ".html": "html", ".csv": "csv", ".xml": "junit"}


@click.command("report")
@click.argument("runs", nargs=-1, metavar="[RUN]...")
@click.option(
    "--format",
    type=click.Choice(["md", "json", "html", "csv", "junit", "scorecard"]),
    help="[default: by the ending of --out, else md]",
)
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="Write here, and not to standard output.")
@click.option("--share", is_flag=True, help="Only labels and numbers: no hosts, paths, prompts, transcripts or diffs.")
@click.option(
    "--compat-doc",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="Merge the results into this compatibility doc instead.",
)
@options.results
def command(
    runs: tuple[str, ...],
    format: str | None,
    out: Path | None,
    share: bool,
    compat_doc: Path | None,
    results: Path,
) -> None:
    """Write the report of a RUN, or of several as one. It is made from the store alone."""
    with contextlib.ExitStack() as stack:
        folders = dict.fromkeys(find_run(run, results).resolve() for run in runs or ["latest"])
        stores = [stack.enter_context(Store(folder)) for folder in folders]
        reports = [report_of(store) for store in stores]
        if compat_doc:
            from agentbench.reports import compat

            oldest_first = sorted(reports, key=lambda report: report.run.started)
            rows = sum(compat.update(compat_doc, report, any_suite=True) for report in oldest_first)
            click.echo(
                f"Wrote {rows} rows to {compat_doc}. Only real models' whole, complete results go there.",
                err=True,
            )
            if not (format or out):
                return

        def trace(trial_id: str) -> Trace:
            number, _, own_id = trial_id.rpartition(":")
            return stores[int(number or 1) - 1].trace(own_id)

        text = render(merge(reports), format or BY_ENDING.get(out.suffix if out else "", "md"), trace, share)
    if out and out.exists() and not out.is_file():
        out.write_text(text, encoding="utf-8")
    elif out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out.resolve(), text)
    else:
        click.echo(text.encode(), nl=False)
