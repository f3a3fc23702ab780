"""The stored runs, and the summaries of those that were last looked at."""

import os
import threading
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from markupsafe import Markup
from starlette.exceptions import HTTPException

from agentbench.records.report import Report, TaskResult
from agentbench.records.run import STORE_FILE
from agentbench.reports.publish import report_of
from agentbench.reports.views import SuiteView, results_view, suite_views, tasks_of
from agentbench.store.runs import run_folders
from agentbench.store.store import Store

KEPT = 4
REST = 20
"""A live run is summarised again only after this many times what that took: watching must not slow it."""


@dataclass
class Summary:
    report: Report
    stamp: object
    fresh_until: float

    @cached_property
    def suites(self) -> list[SuiteView]:
        return suite_views(self.report)

    @cached_property
    def html(self) -> Markup:
        return results_view(self.report, self.suites)

    @cached_property
    def tasks(self) -> dict[tuple[str, str], TaskResult]:
        return tasks_of(self.report)

    @property
    def unscored(self) -> int:
        return sum(result.unscored for result in self.report.results)


class Runs:
    def __init__(self, results: Path) -> None:
        self.results = results
        self._summaries: dict[Path, Summary] = {}
        self._lock = threading.Lock()

    def folders(self) -> list[Path]:
        return run_folders(self.results)

    def holds(self, folder: Path) -> bool:
        """Not so if a link leads out of the results folder."""
        return (folder / STORE_FILE).resolve().is_relative_to(self.results.resolve())

    def folder(self, name: str) -> Path:
        """A name is only ever looked up, and never made into a path."""
        for folder in self.folders():
            if folder.name == name and self.holds(folder):
                return folder
        raise HTTPException(404, f"There is no run `{name}` in {self.results}.")

    def summary(self, folder: Path, live: bool = False) -> Summary:
        with self._lock:
            stamp, began = _stamp(folder), time.monotonic()
            summary = self._summaries.pop(folder, None)
            if not summary or (summary.stamp != stamp and not (live and began < summary.fresh_until)):
                with Store(folder) as store:
                    report = report_of(store)
                summary = Summary(report, stamp, began + REST * (time.monotonic() - began))
            self._summaries = dict([*self._summaries.items(), (folder, summary)][-KEPT:])
            return summary


def _stamp(folder: Path) -> object:
    def of(name: str) -> object:
        try:
            status = os.stat(folder / name)
        except FileNotFoundError:
            return None
        return status.st_mtime_ns, status.st_size

    return of(STORE_FILE), of(f"{STORE_FILE}-wal")
