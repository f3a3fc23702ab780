"""Runs a job to its end, and what Python programs import from `agentbench`."""

import contextlib
import gc
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from pydantic import ValidationError

from agentbench.checks import registry
from agentbench.checks.base import Check, Evidence, Outcome
from agentbench.errors import UsageError, suggest
from agentbench.records.report import Report
from agentbench.records.run import Config
from agentbench.records.trial import Trace
from agentbench.reports.publish import publish, report_of
from agentbench.runner.events import Listener, Note, ignore
from agentbench.runner.job import COMPAT_DOC, Job, new_job
from agentbench.store import ownership
from agentbench.store.runs import find_run
from agentbench.store.store import Store

Folder = str | os.PathLike[str]


@dataclass
class StoredRun:
    """A run's folder and its report."""

    folder: Path
    report: Report

    def trace(self, trial_id: str) -> Trace:
        """A trial's transcript, diff and changed files."""
        with Store(self.folder) as store:
            if store.trial(trial_id) is None:
                raise UsageError(f"There is no trial `{trial_id}` in {self.folder}. `report.trials` has their ids.")
            return store.trace(trial_id, with_files=True)


def run(*, results: Folder = "results", on_event: Listener = ignore, **options: Any) -> StoredRun:
    """Run a benchmark. The options are those of `agentbench run`, with `_` for `-` and lists for commas."""
    return finish(new_job(config_of(options), Path(results)), Path(results), on_event)


def load(run: Folder = "latest", results: Folder = "results") -> StoredRun:
    """A stored run, by its id, a unique start of that, `latest`, or its folder."""
    with Store(find_run(os.fspath(run), Path(results))) as store:
        return StoredRun(store.folder, report_of(store))


def register_check(name: str, check: type[Check] | Callable[[Evidence], float | tuple[float, str]]) -> None:
    """Make `type: name` usable in suites: a Check with options, or a function that gives a value from 0 to 1."""
    if isinstance(check, type):
        registry.register(name, check)
        return

    class Scorer(Check):
        function: ClassVar[Any] = staticmethod(check)

        def run(self, evidence: Evidence) -> Outcome:
            given = self.function(evidence)
            return Outcome(*given) if isinstance(given, tuple) else Outcome(given, f"{name} gave {given}")

    registry.register(name, Scorer)


def config_of(options: dict[str, Any]) -> Config:
    def plain(value: Any) -> Any:
        return (
            list(map(plain, value))
            if isinstance(value, list)
            else os.fspath(value)
            if isinstance(value, os.PathLike)
            else value
        )

    try:
        return Config(**{name: plain(value) for name, value in options.items()})
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            raise UsageError(f"There is no option `{name}`. {suggest(name, Config.model_fields)}") from None
        raise UsageError(f"--{name.replace('_', '-')}: {first['msg']}, but is {first['input']!r}.") from None


def finish(job: Job, results: Path, listener: Listener = ignore) -> StoredRun:
    """Carry a job out and write its reports. An interrupted run gets them too, for the trials that ended."""
    config = job.run.plan.config
    real = any(subject.kind == "model" for subject in job.run.plan.subjects)
    listed = config.compat_doc or any(each.bundled and each.suite.agentic for each in job.snapshots.values())
    compat_doc = Path(config.compat_doc or COMPAT_DOC) if real and listed and not config.no_compat_doc else None
    try:
        if compat_doc:
            from agentbench.reports import compat

            compat.check_usable(compat_doc)
        job.carry_out(results, listener)
    except BaseException:
        if job.store:
            # The disk may be full. The trials are stored, and reports can be made from them later.
            with job.store, contextlib.suppress(OSError):
                job.store.save(run=job.run)
                publish(job.store, hurried=True)
        raise
    assert job.store
    gc.collect()  # the runner's copy of the trials, before the reports read theirs
    with job.store as store:
        store.save(run=job.run)
        report = publish(store)
    if report.run.status == "complete":
        ownership.forget(store.folder, job.run.plan)
        if compat_doc:
            try:
                if rows := compat.update(compat_doc, report, any_suite=bool(config.compat_doc)):
                    listener(Note(f"Wrote {rows} row{'s' * (rows > 1)} to {compat_doc}."))
            except (UsageError, OSError) as error:
                listener(Note(f"{compat_doc} was not updated: {error} Then use `agentbench report --compat-doc`."))
    return StoredRun(store.folder, report)
