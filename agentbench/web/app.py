"""The app's addresses. A page is a function of a Visit, which gives HTML, or JSON for the page's script."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from agentbench.errors import UsageError
from agentbench.reports.templating import TEMPLATES
from agentbench.reports.text import plain
from agentbench.web import audit, dashboard, new_run, review, run_page, suite_pages
from agentbench.web.guard import Guard
from agentbench.web.site import Site, Visit

MOST_SENT = 64 * 2**20
STATIC = {path.name: path for path in (*Path(__file__).with_name("static").iterdir(), *TEMPLATES.glob("report.[cj]s*"))}

Handler = Callable[..., str | dict[str, Any] | Response]


def static(_: Visit, name: str) -> Response:
    if name not in STATIC:
        raise HTTPException(404)
    return FileResponse(STATIC[name])


PAGES: dict[str, Handler] = {
    "/": dashboard.runs,
    "/compare": dashboard.comparison,
    "/new": new_run.form,
    "/runs/{run}": run_page.overview,
    "/runs/{run}/matrix/{suite:int}/{show}/{page:int}": run_page.matrix,
    "/runs/{run}/report.{format}": run_page.download,
    "/runs/{run}/trials": audit.trials,
    "/runs/{run}/trials/{trial_id:path}": audit.trial,
    "/runs/{run}/review": review.waiting,
    "/suites": suite_pages.listing,
    "/suites/{name}": suite_pages.editor,
    "/static/{name}": static,
}
ACTIONS: dict[str, Handler] = {
    "/scan": new_run.scan,
    "/runs": new_run.start,
    "/runs/{run}/cancel": run_page.cancel,
    "/runs/{run}/resume": run_page.resume,
    "/runs/{run}/review": review.grade,
    "/suites": suite_pages.create,
    "/suites/{name}": suite_pages.edit,
    "/suites/{name}/delete": suite_pages.delete,
}


def make_app(site: Site, token: str, port: int) -> ASGIApp:
    def route(method: str, path: str, handler: Handler) -> Route:
        async def endpoint(request: Request) -> Response:
            visit = Visit(site, request, await _body(request))
            answer = await run_in_threadpool(handler, visit, **request.path_params)
            if isinstance(answer, Response):
                return answer
            return HTMLResponse(answer) if isinstance(answer, str) else JSONResponse(answer)

        return Route(path, endpoint, methods=[method])

    def refuse(request: Request, error: Exception) -> Response:
        status, message = (error.status_code, error.detail) if isinstance(error, HTTPException) else (400, str(error))
        if request.method == "POST":
            return JSONResponse({"error": plain(message)}, status)
        return HTMLResponse(Visit(site, request).fill("problem.html", message=message), status)

    routes = [route("GET", *each) for each in PAGES.items()] + [route("POST", *each) for each in ACTIONS.items()]
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys((HTTPException, UsageError, OSError), refuse))
    return Guard(app, token, port)


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > MOST_SENT:
            raise HTTPException(413, f"This is larger than the limit of {MOST_SENT // 2**20} MiB.")
    return bytes(body)
