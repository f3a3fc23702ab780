"""Turns a suite file into a snapshot, refusing whatever could lead to a wrong score."""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from pydantic import BaseModel

from agentbench.errors import UsageError, suggest
from agentbench.records.files import Tree
from agentbench.records.subject import TOOL_NAMES
from agentbench.records.suite import Snapshot, Suite, Task
from agentbench.suites import bundled
from agentbench.suites.document import Document, Location
from agentbench.suites.folders import read_folder

CheckTypes = Callable[[str], type[BaseModel]]
"""Finds a check by its type, or raises UsageError."""


def load_suite(
    path: Path, check_type: CheckTypes, without: Iterable[Path] = (), source: bytes | None = None
) -> Snapshot:
    """`source` stands in for the file's content. Nothing in `without` enters a fixture."""
    document = Document(path, source)
    suite = document.parse(Suite)
    _check_suite(document, suite)
    for index, task in enumerate(suite.tasks):
        _check_task(document, ("tasks", index), task)
        _normalise_checks(document, ("tasks", index), task, check_type)

    path = path.resolve()
    is_bundled = path.parent == bundled.TASKS
    places = {key: _folders(document, suite, key, path.parent) for key in ("fixture", "hidden")}
    _keep_apart(document, suite, places["fixture"], places["hidden"])
    secret = [path, *places["hidden"].values(), *(each.resolve() for each in without)]
    if suite.python:
        suite.python = os.path.abspath(path.parent / os.path.expanduser(suite.python))
        if not os.path.isfile(suite.python):
            document.fail(["python"], f"there is no interpreter at {suite.python}. Create it, or fix the path.")
        if (environment := Path(suite.python).parents[1]).joinpath("pyvenv.cfg").exists():
            secret.append(environment.resolve())
    try:
        fixtures = {
            name: read_folder(folder, secret, ask_git=folder.parent != bundled.FIXTURES)
            for name, folder in places["fixture"].items()
        }
        hidden = {name: read_folder(folder, ask_git=False) for name, folder in places["hidden"].items()}
    except OSError as error:
        raise UsageError(f"Can't read {error.filename}: {error.strerror}. Fix that, or git-ignore it.") from None
    return Snapshot.model_construct(
        suite=suite,
        digest=_digest(suite, fixtures, hidden),
        path=str(path),
        bundled=is_bundled,
        fixtures=fixtures,
        hidden=hidden,
        sources=[str(each) for each in (path, *places["fixture"].values(), *places["hidden"].values())],
    )


def _check_suite(document: Document, suite: Suite) -> None:
    seen: set[str] = set()
    for index, task in enumerate(suite.tasks):
        for key, label in (("id", task.id), ("name", task.name if task.name != task.id else None)):
            if label in seen:
                document.fail(("tasks", index, key), f"`{label}` already stands for another task. Change one.")
            seen.update([label] if label else [])
        if suite.corpus and task.agentic:
            document.fail(("tasks", index, "fixture"), "a suite with a `corpus` holds only queries.")
    for name, floor in (suite.tiers or {}).items():
        if floor > suite.max_score:
            document.fail(("tiers", name), f"`{name}` is past the suite's maximum of {suite.max_score:g}.")


def _check_task(document: Document, at: Location, task: Task) -> None:
    named: list[tuple[Location, Iterable[str]]] = [
        (["solved"], task.solved or []),
        (["weights"], task.weights or []),
    ]
    named += [(["rubric", index, "when"], rung.when) for index, rung in enumerate(task.rubric or [])]
    for place, names in named:
        for name in names:
            if name not in task.checks:
                document.fail([*at, *place], f"`{name}` is no check of this task. {suggest(name, task.checks)}")
    problems = {
        "weights": (
            task.weights is not None and task.rubric is not None,
            "give `rubric` or `weights`, not both.",
        ),
        "solved": (task.solved == [], "`solved` names no check, so any attempt would count. Name one."),
        "rubric": (task.rubric is not None and not task.max_score, "the rubric gives no points. Add a rung."),
        "hidden": (task.hidden and not task.fixture, "`hidden` needs a `fixture`."),
        "setup": (task.setup and not task.fixture, "`setup` needs a `fixture`."),
        "haystack": (task.haystack and "{haystack}" not in task.prompt, "the prompt has no `{haystack}`."),
    }
    for key, (found, problem) in problems.items():
        if found:
            document.fail([*at, key], problem)
    if task.weights is not None and not sum(task.weights.values()):
        document.fail([*at, "weights"], "the weights add up to 0. Give a check some weight.")
    for index, rung in enumerate((task.rubric or [])[:-1]):
        if not rung.when:
            document.fail([*at, "rubric", index], "this rung always matches, so none after it can. Put it last.")
    for index, control in enumerate(task.controls):
        if control.steps and not task.agentic:
            document.fail([*at, "controls", index, "steps"], "a question has no tools, so give only a `reply`.")
        for number, step in enumerate(control.steps):
            for tool in step.keys() - TOOL_NAMES:
                place = [*at, "controls", index, "steps", number, tool]
                document.fail(place, f"there is no tool `{tool}`. {suggest(tool, TOOL_NAMES)}")


def _normalise_checks(document: Document, at: Location, task: Task, check_type: CheckTypes) -> None:
    for name, spec in task.checks.items():
        place = [*at, "checks", name]
        options = dict(spec)
        if not isinstance(kind := options.pop("type", None), str):
            document.fail(place, f"the check `{name}` has no `type`. Add one.")
        try:
            model = check_type(kind)
        except UsageError as error:
            document.fail([*place, "type"], str(error))
        check = document.parse(model, options, place)
        if getattr(check, "needs_fixture", False) and not task.agentic:
            document.fail(place, f"this `{kind}` check looks at a workspace. Give the task a `fixture`.")
        task.checks[name] = {"type": kind} | check.model_dump(mode="json", by_alias=True, exclude_unset=True)


def _folders(document: Document, suite: Suite, key: str, beside: Path) -> dict[str, Path]:
    found = {}
    for index, task in enumerate(suite.tasks):
        if (name := getattr(task, key)) and name not in found:
            folder = beside / os.path.expanduser(name)
            if key == "fixture" and not folder.is_dir() and name in os.listdir(bundled.FIXTURES):
                folder = bundled.FIXTURES / name
            if not folder.is_dir():
                document.fail(("tasks", index, key), f"there is no folder {folder}. Create it, or fix the path.")
            found[name] = folder.resolve()
    return found


def _keep_apart(document: Document, suite: Suite, fixtures: dict[str, Path], hidden: dict[str, Path]) -> None:
    """Hidden files can be left out of a fixture, but not if they are all of it."""
    around = {folder for fixture in fixtures.values() for folder in (fixture, *fixture.parents)}
    for index, task in enumerate(suite.tasks):
        if task.hidden and hidden[task.hidden] in around:
            problem = f"`{task.hidden}` holds a fixture, so it would not be hidden. Use a folder of its own."
            document.fail(("tasks", index, "hidden"), problem)


def _digest(suite: Suite, *folders: Mapping[str, Tree]) -> str:
    digest = hashlib.sha256(suite.model_dump_json(exclude_defaults=True).encode())
    for trees in folders:
        for name, tree in sorted(trees.items()):
            for path, file in sorted(tree.items()):
                digest.update(f"{name}\0{path}\0{file.kind}\0{len(file.data)}\0".encode() + file.data)
    return digest.hexdigest()[:16]
