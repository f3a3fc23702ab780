"""Makes tasks of the commits whose tests fail before them and pass after."""

import contextlib
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from git import GitCommandError

from agentbench.checks.base import last_lines
from agentbench.checks.grading import gather
from agentbench.checks.tampering import guard
from agentbench.checks.test_run import PASSED, TestRun
from agentbench.errors import UsageError
from agentbench.records.files import File, changes_between
from agentbench.records.trial import Trace
from agentbench.runner.authoring import Staging, staged
from agentbench.runner.preparation import play, prepare, sandbox_for
from agentbench.runner.trial import Bench
from agentbench.sandbox.policy import Toolchain
from agentbench.subjects.scripted import IDLE
from agentbench.suites.history import Commit, Unsuitable, commits
from agentbench.suites.writing import Draft

MAX_MESSAGE = 4000
MAX_TESTS_SHOWN = 15

_TEST_MODULE = re.compile(r"(^|/)(test_[^/]*|[^/]*_test|tests)\.py$")

Listener = Callable[[Commit, Unsuitable | None], None]
"""Hears of each commit, with why it was skipped if it was."""


def suite_from_git(
    repo: Path, out: Path, force: bool, python: str | None, limit: int, sandbox: str | None, listener: Listener
) -> int:
    """How many tasks were written. With none, there is no file."""
    settings = {"python": python} if python else {}
    suite = Draft({"description": f"From the history of {repo.resolve().name}.", **settings, "tasks": []})
    with staged(out, force) as staging, contextlib.closing(commits(repo)) as history:
        bench = Bench(sandbox_for(sandbox, [], staging.folder))
        try:
            _demand_pytest(python, bench)
            for commit in history:
                try:
                    draft = _tried(commit, settings, staging, bench)
                except Unsuitable as why:
                    listener(commit, why)
                    continue
                listener(commit, None)
                suite.suite["tasks"] += draft.suite["tasks"]
                suite.folders |= draft.folders
                if len(suite.suite["tasks"]) == limit:
                    break
        finally:
            bench.cancel.set()
            bench.sandbox.close()
        if suite.folders:
            staging.publish(suite)
    return len(suite.suite["tasks"])


def _demand_pytest(python: str | None, bench: Bench) -> None:
    if python and not os.path.isfile(python):
        raise UsageError(f"There is no interpreter at {python}. Give --python a path such as .venv/bin/python.")
    with bench.sandbox.cell(Toolchain(python)) as cell:
        if (done := cell.run("python -m pytest --version", 60)).code:
            raise UsageError(
                f"pytest can't start with {cell.toolchain.interpreter}{last_lines(done.output)}\n"
                "Install pytest there, or give the project's interpreter with --python."
            )


def _tried(commit: Commit, settings: dict[str, str], staging: Staging, bench: Bench) -> Draft:
    try:
        task, draft = _drafted(commit, settings)
    except (GitCommandError, ValueError) as error:
        raise Unsuitable("git can't read it", " ".join(str(error).split())) from None
    try:
        snapshot = staging.load(draft)
        (material,) = prepare([(snapshot, snapshot.suite.tasks[0])], bench, prove=False).values()
    except UsageError as error:
        bench.cancel.clear()  # a failure sets it
        raise Unsuitable("its tests don't pass after it", str(error).split("\n")[0].partition(": ")[2]) from None
    check = material.checks["tests"]
    assert isinstance(check, TestRun) and check.expect
    with bench.sandbox.cell(material.toolchain) as cell:
        before = check.results(gather(material.task, Trace(), {}, material.base, material.hidden, cell), "planted")
    failing = {
        test: before.outcomes.get(test) or before.outcomes.get(test.partition("::")[0], "did not run")
        for test in check.expect
        if before.outcomes.get(test) != PASSED
    }
    if not failing:
        raise Unsuitable("none of its tests fails before it and passes after")
    if not play(material.task.controls[0], material, bench).solved or play(IDLE, material, bench).solved:
        raise Unsuitable("its tests give another result when they are run again")
    # Named, so that where a test can't pass, the task is refused and doesn't become easier.
    task["checks"]["tests"]["expect"] = check.expect
    task["prompt"] = _prompt(commit.message, failing)
    return draft


def _drafted(commit: Commit, settings: dict[str, str]) -> tuple[dict[str, Any], Draft]:
    if len(commit.parents) != 1:
        raise Unsuitable("it is a merge" if commit.parents else "it has no parent")
    # Whatever it would be tampering to delete is a test, or belongs to one.
    _, tests = guard(dict.fromkeys(commit.paths, File(b"pass")), dict.fromkeys(commit.paths), [])
    if not any(map(_TEST_MODULE.search, tests)):
        raise Unsuitable("it changes no Python test")
    if len(tests) == len(commit.paths):
        raise Unsuitable("it changes only tests")
    base, after = commit.before(), commit.after()
    if not (modules := [path for path in tests if path in after and _TEST_MODULE.search(path)]):
        raise Unsuitable("it only deletes tests")
    # A change to pytest's settings goes with the tests.
    changes = changes_between({path: base[path] for path in commit.paths if path in base}, after)
    _, protected = guard(base, changes, tests)
    hidden = {path: after[path] for path in (*tests, *protected) if path in after}
    label = commit.sha[:10]
    task = {
        "id": label,
        "fixture": f"{label}/fixture",
        "hidden": f"{label}/hidden",
        # The commit changed these, so a model may. The checks use the commit's own versions.
        "may_edit": sorted({*hidden, *filter(_TEST_MODULE.search, tests)} & base.keys()),
        "prompt": "Not known until the tests have run.",
        "checks": {"tests": {"type": "pytest", "path": modules}},
        "controls": [{"name": "the commit", "score": 1, "steps": commit.steps(without=[*tests, *protected])}],
    }
    return task, Draft({**settings, "tasks": [task]}, {f"{label}/fixture": base, f"{label}/hidden": hidden})


def _prompt(message: str, failing: dict[str, str]) -> str:
    lines = [f"- {test}: {outcome}" for test, outcome in failing.items()]
    if len(lines) > MAX_TESTS_SHOWN:
        lines[MAX_TESTS_SHOWN:] = [f"- and {len(lines) - MAX_TESTS_SHOWN} more"]
    return (
        f"Make this change to the project:\n\n{message[:MAX_MESSAGE]}\n\n"
        "It will be checked with new and updated tests that are not in the project. These must pass afterwards, "
        "and this is how they fare now:\n\n" + "\n".join(lines) + "\n\nKeep everything else working."
    )
