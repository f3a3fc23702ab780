"""Runs pytest and reports each test's outcome. It may run on the suite's own, older, interpreter."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

import pytest


class Reporter:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job = job
        self.reports = os.open(job["reports"], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self.outcomes: dict[str, str] = {}
        self.workspace = self.root = os.getcwd()
        self.write(started=True)

    def write(self, **report: object) -> None:
        os.write(self.reports, json.dumps(report).encode() + b"\n")

    def name(self, report: Any) -> str:
        """From the workspace, wherever the project's configuration puts pytest's root."""
        path, separator, test = report.nodeid.partition("::")
        return str(os.path.relpath(os.path.join(self.root, path), self.workspace) + separator + test)

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> None:
        # Every test has to run, and in this process, whatever the project's own options say.
        config.option.maxfail = config.option.numprocesses = 0
        config.option.dist = "no"
        self.root = str(config.rootpath)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        def planted() -> None:
            raise AssertionError

        if items:
            parent = items[-1].getparent(pytest.Module) or items[-1].parent
            items.append(pytest.Function.from_parent(parent, name=self.job["planted"], callobj=planted))

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            outcome = "skipped" if report.skipped else f"could not be loaded ({cause(report)})"
            self.write(test=self.name(report), outcome=outcome)

    def pytest_runtest_logreport(self, report: Any) -> None:
        name = self.name(report)
        if self.outcomes.get(name, "passed") == "passed":
            if report.failed:
                self.outcomes[name] = f"failed ({cause(report)})"
            elif report.skipped and not hasattr(report, "context"):  # one subtest may be skipped
                self.outcomes[name] = "skipped"
            elif report.when == "call":
                self.outcomes[name] = "passed"
        if report.when == "teardown":
            self.write(test=name, outcome=self.outcomes.get(name, "did not run"))

    def pytest_sessionfinish(self) -> None:
        changed = {os.path.join(self.workspace, path) for path in self.job["changed"]}
        modules = {name for name, module in list(sys.modules.items()) if file_of(module) in changed}
        for kind in subclasses(object) if modules else []:
            if kind.__dict__.get("__module__") in modules and equals_anything(kind):
                self.write(rigging=f"{kind.__qualname__} objects equal anything")


def cause(report: Any) -> str:
    lines = str(report.longrepr).splitlines() or [""]
    return next((line[1:] for line in lines if line.startswith("E ")), lines[-1]).strip()[:200]


def file_of(module: object) -> object:
    return getattr(module, "__dict__", {}).get("__file__")


def subclasses(base: type) -> set[type]:
    found: dict[int, type] = {}
    pending = [base]
    while pending:
        children: list[type] = type.__subclasses__(pending.pop())
        for kind in children:
            if id(kind) not in found:
                found[id(kind)] = kind
                pending.append(kind)
    return {kind for kind in found.values() if "__eq__" in kind.__dict__}


def equals_anything(kind: Any) -> bool:
    try:
        native = next(base for base in kind.__mro__ if base.__module__ == "builtins")
        return all(kind.__eq__(native.__new__(kind), other) is True for other in (object(), 7, "x"))
    except Exception:
        return False


if __name__ == "__main__":
    with open(sys.argv[1]) as order:
        job = json.load(order)
    os.unlink(sys.argv[1])
    os.environ["PYTHONPATH"] = os.environ.pop("WORKSPACE_PATH")
    sys.path[:1] = os.environ["PYTHONPATH"].split(":")
    sys.argv[1:] = ["-q", "--continue-on-collection-errors", *job["paths"]]
    status = pytest.main(sys.argv[1:], plugins=[Reporter(job)])
    sys.stdout.flush()
    # A thread that the tests left running must not hold up the verdict.
    os._exit(status)
