"""A run's page, live or finished."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from agentbench.analysis.result import SPEED_SCALE
from agentbench.records.report import Report
from agentbench.reports.formats import render
from agentbench.store.store import Store
from agentbench.web.site import Visit, address

DOWNLOADS = {"html": "html", "md": "md", "json": "json", "csv": "csv", "xml": "junit"}
"""Formats, by their file's ending."""


def frame(visit: Visit, run: str) -> dict[str, Any]:
    """What all of a run's pages show at their top."""
    folder = visit.site.runs.folder(run)
    # Asked first, so that a run that is said to have ended is never shown without its last trials.
    running = visit.site.children.running(folder)
    summary = visit.site.runs.summary(folder, live=running)
    return {"run": run, "folder": folder, "running": running, "summary": summary, "report": summary.report}


def overview(visit: Visit, run: str) -> str:
    values, children = frame(visit, run), visit.site.children
    folder, report = values["folder"], values["report"]
    with Store(folder) as store:
        activity = store.activity()
    news, refused = children.news(folder)
    return visit.fill(
        "run.html",
        **values,
        activity=activity,
        speed=_last_speed(report, activity.get("subject")),
        planned=_planned(report),
        cancelling=children.cancelling(folder),
        news=news,
        refused=refused,
        speed_scale=SPEED_SCALE,
    )


def _last_speed(report: Report, subject: str | None) -> float | None:
    speeds = (trial.metrics.get("tokens_per_s") for trial in reversed(report.trials) if trial.subject == subject)
    return next(filter(None, speeds), None)


def _planned(report: Report) -> int:
    """So far: more repeats follow while a tier isn't settled."""
    return sum(len(task.scores) + task.missing for result in report.results for task in result.tasks)


def matrix(visit: Visit, run: str, suite: int, show: str, page: int) -> str:
    suites = frame(visit, run)["summary"].suites
    if suite >= len(suites) or show not in suites[suite].rows:
        raise HTTPException(404)
    return str(suites[suite].matrix(show, page))


def download(visit: Visit, run: str, format: str) -> Response:
    """Made from the store: the files beside it may be out of date, or a stranger's."""
    if format not in DOWNLOADS:
        raise HTTPException(404, f"A report can end in {', '.join(DOWNLOADS)}.")
    folder = visit.site.runs.folder(run)
    report = visit.site.runs.summary(folder).report
    with Store(folder) as store:
        text = render(report, DOWNLOADS[format], store.trace, share=bool(visit.query("share")))
    disposition = f'attachment; filename="agentbench-{address(run)[1:]}.{format}"'
    return Response(text, media_type="application/octet-stream", headers={"Content-Disposition": disposition})


def cancel(visit: Visit, run: str) -> dict[str, Any]:
    visit.site.children.cancel(visit.site.runs.folder(run))
    return {"go": address("runs", run)}


def resume(visit: Visit, run: str) -> dict[str, Any]:
    visit.site.children.resume(visit.site.runs.folder(run))
    return {"go": address("runs", run)}
