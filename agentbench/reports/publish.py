"""Writes what a run leaves beside its store."""

from agentbench.analysis.summary import headline_of, summarise
from agentbench.records.report import Report
from agentbench.reports.files import write_atomically
from agentbench.reports.formats import render
from agentbench.store.store import Store

FORMATS = ("json", "md", "html")


def report_of(store: Store) -> Report:
    return summarise(store.run(), store.snapshots(), store.trials())


def publish(store: Store, formats: tuple[str, ...] = FORMATS) -> Report:
    """Bring the reports, and the store's own headline, up to date with its trials."""
    run = store.run()
    report = summarise(run, store.snapshots(), store.trials())
    run.status = report.run.status
    store.save(run=run, headline=headline_of(run, report), activity={})
    for format in formats:
        write_atomically(store.folder / f"report.{format}", render(report, format, store.trace))
    if any(subject.command for subject in run.plan.subjects):
        from agentbench.reports.timing import export

        export(store, report)
    return report
