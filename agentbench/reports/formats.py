"""The formats that a report can be written in."""

import importlib
from collections.abc import Callable

from agentbench.records.report import Report
from agentbench.records.trial import Trace

Traces = Callable[[str], Trace]
"""Gives a trial's trace by its id."""

_MODULES = {
    "md": "markdown",
    "html": "html",
    "csv": "spreadsheet",
    "junit": "junit",
    "scorecard": "scorecard",
}


def render(report: Report, format: str, traces: Traces | None = None, share: bool = False) -> str:
    if share:
        from agentbench.reports.share import guard, private_names, shared

        public = shared(report)
        # Every format is drawn from this, and from templates that hold nothing of the user's.
        guard(public.model_dump_json(), private_names(report))
        return render(public, format)
    if format == "json":
        return report.model_dump_json(indent=1) + "\n"
    module = importlib.import_module(f"agentbench.reports.{_MODULES[format]}")
    text: str = module.render(report, traces) if format == "html" else module.render(report)
    return text
