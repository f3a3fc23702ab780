"""Writes what a run leaves beside its store."""

from agentbench.analysis.summary import headline_of, summarise
from agentbench.records.report import Report
from agentbench.reports.files import write_atomically
from agentbench.reports.formats import render
from agentbench.store.store import Store

FORMATS = ("json", "md", "html")
QUICK_TRIALS = 300
"""Past this, a summary is worth saving, and report.html is not made in a hurry: it reads every transcript."""


def report_of(store: Store) -> Report:
    trials = store.trials()
    if (saved := store.summary()) and sum(result.trials for result in saved.results) == len(trials):
        return saved.model_copy(update={"trials": trials})
    return summarise(store.run(), store.snapshots(), trials)


def publish(store: Store, hurried: bool = False) -> Report:
    """Bring the reports, and the store's own headline, up to date with its trials."""
    run = store.run()
    report = summarise(run, store.snapshots(), store.trials())
    run.status = report.run.status
    store.save(run=run, headline=headline_of(run, report), activity={})
    if len(report.trials) > QUICK_TRIALS:
        store.save_summary(report)
    for format in FORMATS:
        path = store.folder / f"report.{format}"
        if format == "html" and hurried and len(report.trials) > QUICK_TRIALS:
            path.unlink(missing_ok=True)
        else:
            write_atomically(path, render(report, format, store.trace))
    if any(subject.command for subject in run.plan.subjects):
        from agentbench.reports.timing import export

        export(store, report)
    return report
