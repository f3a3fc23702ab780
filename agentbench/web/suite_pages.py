"""The suite editor. The page holds the draft's text, and sends it with each step; only a save writes."""

import itertools
from pathlib import Path
from typing import Any, Literal

from agentbench.checks import registry
from agentbench.errors import UsageError
from agentbench.records.base import Record
from agentbench.records.suite import Snapshot, Suite, Task
from agentbench.reports.templating import environment
from agentbench.runner.preparation import read_suite
from agentbench.runner.validation import validate
from agentbench.suites.document import Document
from agentbench.suites.editor import USE_YAML, Editor
from agentbench.web import suite_form
from agentbench.web.site import TEMPLATES, Visit, address
from agentbench.web.suite_files import is_bundled

LARGEST_FORM = 300_000
"""In characters. A parser that keeps comments is too slow for more."""
NEW_TASK = """\
tasks:
  - id:
    prompt:
    checks:
      answer: {type: exact}
"""
NEW_SUITE = """\
name: new
tasks:
  - id: sum
    prompt: "What is 17 + 25? End with a line `FINAL ANSWER: ...`."
    checks:
      answer: {type: number, expected: 42}
    controls:
      - {name: reference, score: 1, reply: "FINAL ANSWER: 42"}
"""

View = Literal["suite", "yaml"] | int
"""A number is a task's index."""


class Creation(Record):
    name: str
    original: str = ""


class Version(Record):
    version: str


class Step(Version):
    source: str
    view: View
    changes: list[suite_form.Change] = []
    action: Literal["show", "save", "validate", "add", "duplicate", "remove", "up", "down", "add_check", "remove_check"]
    check: str = ""


def listing(visit: Visit) -> str:
    return visit.fill("suites.html", entries=visit.site.suites.entries())


def editor(visit: Visit, name: str) -> str:
    source, version = visit.site.suites.read(name)
    return visit.fill("suite.html", name=name, state={"source": source, "version": version}, bundled=is_bundled(name))


def create(visit: Visit) -> dict[str, Any]:
    sent, files = visit.sent(Creation), visit.site.suites
    stem = sent.name.strip().removesuffix(".yaml")
    draft = _draft(Path(sent.original), files.read(sent.original)[0] if sent.original else NEW_SUITE)
    draft.set(["name"], stem)
    name = files.create(stem, draft.text())
    if is_bundled(sent.original):
        files.copy_hidden_files(sent.original)
    return {"go": address("suites", name)}


def delete(visit: Visit, name: str) -> dict[str, Any]:
    visit.site.suites.delete(name, visit.sent(Version).version)
    return {"go": "/suites"}


def edit(visit: Visit, name: str) -> dict[str, Any]:
    step, site = visit.sent(Step), visit.site
    path = site.suites.path(name)
    source, view = _edited(path, step)
    answer: dict[str, Any] = {"source": source, "version": step.version}
    if step.action in ("save", "validate"):
        snapshot = read_suite(path, [site.runs.results], source.encode())
        if step.action == "save":
            answer |= {"version": site.suites.save(name, source, step.version), "said": f"Saved {path}."}
        else:
            answer |= _validated(snapshot, site.sandbox)
    try:
        values = _form(path, source, view)
    except UsageError as error:
        values = {"view": "yaml", "tasks": []}
        answer.setdefault("error", str(error))
    # Not through `fill`, which would write out control characters in text that is to be sent back.
    html = (
        environment(TEMPLATES).get_template("suite_form.html").render(values, source=source, bundled=is_bundled(name))
    )
    return answer | {"view": values["view"], "html": html}


def _data(path: Path, source: str) -> dict[str, Any]:
    """Refuses a file that is not of a shape that the form can show."""
    if len(source) > LARGEST_FORM:
        raise UsageError(f"This is past the form's limit of {LARGEST_FORM:,} characters, so it is edited as YAML.")
    data = Document(path, source.encode()).data
    tasks = data.get("tasks") if isinstance(data, dict) else None
    if not isinstance(tasks, list) or not all(
        isinstance(task, dict)
        and isinstance(checks := task.get("checks"), dict)
        and all(isinstance(spec, dict) for spec in checks.values())
        for task in tasks
    ):
        raise UsageError("The form needs a list of `tasks`, each with its `checks`. Mend that here.")
    return dict(data)


def _draft(path: Path, source: str) -> Editor:
    _data(path, source)
    return Editor(path, source)


def _edited(path: Path, step: Step) -> tuple[str, View]:
    """Text that nothing changed is left exactly as it is."""
    if not step.changes and step.action in ("show", "save", "validate"):
        return step.source, step.view
    draft = _draft(path, step.source)
    try:
        # A new type drops the old one's options, so it comes after them.
        for change in sorted(step.changes, key=lambda each: each.location[-1] == "type"):
            suite_form.apply(change, draft)
        view = _act(step, draft)
    except (LookupError, TypeError, ValueError, AttributeError):
        raise UsageError(f"The form doesn't fit this part of the file. {USE_YAML}") from None
    return draft.text(), view


def _act(step: Step, draft: Editor) -> View:
    tasks, index = draft.root["tasks"], step.view
    if step.action in ("add", "duplicate"):
        place = index + 1 if isinstance(index, int) else len(tasks)
        text = draft.dump({"tasks": [tasks[index]]}) if step.action == "duplicate" else NEW_TASK
        task = draft.parse("task", text)["tasks"][0]
        task["id"] = _unused("task", [each.get(key) for each in tasks for key in ("id", "name")], len(tasks) + 1)
        task.pop("name", None)
        draft.insert(place, task)
        return place
    if not isinstance(index, int):
        return index
    if step.action == "remove":
        draft.remove(index)
        return max(index - 1, 0)
    if step.action in ("up", "down"):
        place = min(max(index + (1 if step.action == "down" else -1), 0), len(tasks) - 1)
        draft.move(index, place)
        return place
    if step.action == "add_check":
        name = step.check.strip() or _unused("check", list(tasks[index]["checks"]), 1)
        if name in map(str, tasks[index]["checks"]):
            raise UsageError(f"This task has a check called `{name}` already. Choose another name.")
        draft.set(["tasks", index, "checks", name], draft.parse("check", "{type: exact}"))
    elif step.action == "remove_check":
        draft.set(["tasks", index, "checks", step.check], None)
    return index


def _unused(word: str, taken: list[Any], first: int) -> str:
    return next(name for number in itertools.count(first) if (name := f"{word}-{number}") not in taken)


def _form(path: Path, source: str, view: View) -> dict[str, Any]:
    if view == "yaml" and len(source) > LARGEST_FORM:
        return {"view": view, "tasks": []}
    data = _data(path, source)
    if isinstance(view, int) and not 0 <= view < len(data["tasks"]):
        view = "suite"
    values = {"view": view, "tasks": data["tasks"]}
    if view == "yaml":
        return values
    draft = Editor(path, source)
    if view == "suite":
        return values | {"inputs": suite_form.inputs(Suite, data, [], draft)}
    task = data["tasks"][view]
    checks = [
        (name, spec.get("type"), *suite_form.check_inputs(spec, ["tasks", view, "checks", name], draft))
        for name, spec in task["checks"].items()
    ]
    inputs = suite_form.inputs(Task, task, ["tasks", view], draft)
    return values | {"inputs": inputs, "checks": checks, "types": registry.check_names()}


def _validated(snapshot: Snapshot, sandbox: str | None) -> dict[str, str]:
    tasks = snapshot.suite.tasks
    played = validate(snapshot, tasks, sandbox)
    if wrong := [each for each in played if not each.right]:
        lines = [
            f"{each.task}, {each.control}: expected {each.expected}, got {each.got} ({each.why})" for each in wrong
        ]
        return {"error": "\n".join([f"{len(wrong)} of {len(played)} attempts scored wrongly.", *lines[:20]])}
    bare = sum(not task.controls for task in tasks)
    caveat = f" Tasks with no control, which nothing shows to be solvable: {bare}." * bool(bare)
    return {"said": f"All {len(played)} attempts scored as they must.{caveat}"}
