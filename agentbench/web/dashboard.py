"""The list of runs, and the comparison of two."""

from pathlib import Path
from typing import Any

from agentbench.analysis.comparison import compare, pair_up
from agentbench.errors import UsageError
from agentbench.records.report import Report, Result
from agentbench.reports import tables
from agentbench.reports.contenders import contender
from agentbench.store.store import Store
from agentbench.web.site import Site, Visit

RUNS_A_PAGE = 50
PAIRS_A_PAGE = 3


def runs(visit: Visit) -> str:
    page = visit.page_of(visit.site.runs.folders(), RUNS_A_PAGE)
    rows = [_row(visit.site, folder) for folder in page.items if visit.site.runs.holds(folder)]
    return visit.fill("dashboard.html", page=page, rows=rows)


def _row(site: Site, folder: Path) -> dict[str, Any]:
    try:
        with Store(folder) as store:
            headline, trials = store.headline(), store.trial_count()
    except UsageError as error:
        return {"id": folder.name, "status": "unreadable", "problem": str(error)}
    status = "running" if site.children.running(folder) else headline.status
    return {"id": folder.name, "status": status, "headline": headline, "trials": trials}


def comparison(visit: Visit) -> str:
    stored = visit.site.runs
    names = [folder.name for folder in stored.folders()]
    if not names:
        raise UsageError("There are no runs to compare yet.")
    # The dashboard lists the newer run first, and A is the older.
    ticked = visit.request.query_params.getlist("run")[:2] or names[:2]
    chosen = {"a": visit.query("a", ticked[-1]), "b": visit.query("b", ticked[0])}
    folders = {side: stored.folder(name) for side, name in chosen.items()}
    reports = {side: stored.summary(folder).report for side, folder in folders.items()}
    pairs = pair_up(*(_results(reports[side], visit.query(f"{side}_subject")) for side in "ab"))

    page = visit.page_of([(a, b) for a, b in pairs if (a.kind == "command") == (b.kind == "command")], PAIRS_A_PAGE)
    with Store(folders["a"]) as first, Store(folders["b"]) as second:
        comparisons = [
            compare(contender(a, reports["a"], first), contender(b, reports["b"], second)) for a, b in page.items
        ]
    return visit.fill(
        "compare.html",
        names=names,
        chosen=chosen,
        reports=reports,
        page=page,
        comparisons=comparisons,
        tables=tables.of_comparison,
    )


def _results(report: Report, subject: str) -> list[Result]:
    return [result for result in report.results if result.subject == subject] or report.results
