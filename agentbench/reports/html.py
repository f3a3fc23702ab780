"""report.html: one file that needs nothing else.

Trials, and a long matrix's pages, are packed in compressed chunks that the browser opens on demand.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator

from markupsafe import Markup

from agentbench.records.report import Report
from agentbench.reports.formats import Traces
from agentbench.reports.templating import TEMPLATES, fill, trial_key
from agentbench.reports.views import SuiteView, results_view, suite_views, tasks_of, trial_view

CHUNK_CHARACTERS = 250_000


def render(report: Report, traces: Traces | None) -> str:
    style, script = ((TEMPLATES / name).read_text(encoding="utf-8") for name in ("report.css", "report.js"))
    suites = suite_views(report)
    return fill(
        "report.html",
        report=report,
        results=results_view(report, suites),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; base-uri 'none'; style-src {_allow(style)}; script-src {_allow(script)}",
        chunks=_chunks(_parts(report, suites, traces)),
    )


def _allow(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _parts(report: Report, suites: list[SuiteView], traces: Traces | None) -> Iterator[tuple[str, str]]:
    for suite in suites:
        yield from suite.matrices()
    tasks = tasks_of(report)
    for trial in report.trials:
        trace = traces(trial.id) if traces else None
        yield trial_key(trial.id), trial_view(trial, trace, tasks.get((trial.suite, trial.task)))


def _chunks(parts: Iterable[tuple[str, str]]) -> Iterator[tuple[str, Markup]]:
    """The keys in each, and its content. Only one is ever unpacked in memory."""
    chunk: dict[str, str] = {}
    size = 0
    for key, part in parts:
        chunk[key] = part
        if (size := size + len(part)) > CHUNK_CHARACTERS:
            yield _packed(chunk)
            chunk, size = {}, 0
    if chunk:
        yield _packed(chunk)


def _packed(chunk: dict[str, str]) -> tuple[str, Markup]:
    return " ".join(chunk), Markup(base64.b64encode(zlib.compress(json.dumps(chunk).encode(), 4)).decode())
