"""agentbench tasks"""

import contextlib
import json
import os
import re
import shlex
import shutil
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agentbench.cli import options
from agentbench.errors import UsageError
from agentbench.reports.text import one_line, plain
from agentbench.suites import bundled
from agentbench.suites.formats import FORMATS

if TYPE_CHECKING:
    from agentbench.suites.history import Commit, Unsuitable

SKIPPED_SHOWN = 3
_HOLDS_TASKS = re.compile(rb"(?s)(?=.*\btasks\"?:).*\b(prompt|checks)\"?:")

out = click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="SUITE.yaml", help="The suite to write."
)
force = click.option("--force", is_flag=True, help="Replace --out, and its folder of files, if they exist.")


@click.group("tasks")
def command() -> None:
    """List suites, or make one: by hand, from git history or from another format."""


@command.command("list")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[PATH]...")
@options.as_json
def list_suites(paths: tuple[Path, ...], as_json: bool) -> None:
    """List the bundled suites, and those in each PATH or in this folder."""
    from agentbench.reports import terminal
    from agentbench.reports.tables import table

    files = {file.resolve(): file for path in (bundled.TASKS, *(paths or [Path()])) for file in _suite_files(path)}
    suites = list(map(_describe, files.values()))
    if as_json:
        click.echo(json.dumps(suites, indent=1))
        return
    columns = {
        "Suite": lambda suite: suite["name"],
        "Tasks": lambda suite: suite["tasks"],
        "Valid": lambda suite: "yes" if suite["valid"] else "no",
        "Path": lambda suite: suite["path"],
        "About": lambda suite: one_line(suite["description"] or ""),
    }
    problems = [terminal.text(suite["problem"]) for suite in suites if suite["problem"]]
    terminal.show([terminal.grid(table("", suites, columns)), *problems])


def _suite_files(path: Path) -> list[Path]:
    """In a folder, other YAML files are passed over."""
    from agentbench.suites.document import read_bytes

    if not path.is_dir():
        return [path]
    found = []
    for file in sorted(path.iterdir(), key=lambda file: file.stem):
        with contextlib.suppress(UsageError):
            if file.suffix in (".yaml", ".yml") and file.is_file() and _HOLDS_TASKS.match(read_bytes(file)):
                found.append(file)
    return found


def _describe(path: Path) -> dict[str, Any]:
    from agentbench.runner.preparation import read_suite

    place = {"path": str(path), "bundled": path.parent == bundled.TASKS}
    try:
        suite = read_suite(path).suite
    except UsageError as error:
        return {"name": path.stem, "description": None, "tasks": None, "valid": False, "problem": str(error)} | place
    about = {"name": suite.name, "description": suite.description, "tasks": len(suite.tasks)}
    return about | {"valid": True, "problem": None} | place


@command.command("new")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--id", "label", help="The task's id.  [default: the next free number]")
@click.option("--prompt", help="What the model is asked.")
@click.option("--answer", help="For a question: the right answer.")
@click.option("--fixture", metavar="DIR", help="For work on a project: its folder.")
@click.option("--tests", metavar="PATH", help="The fixture's pytest tests that must pass.")
@click.option("--command", "line", metavar="COMMAND", help="A command that must succeed in the fixture.")
def new(file: Path, label: str | None, **given: Any) -> None:
    """Start a suite in FILE, or add a task to the one that is there.

    On a terminal it asks for what the options leave out. Elsewhere, with no options, it writes an example.
    """
    from agentbench.reports.files import write_atomically
    from agentbench.runner.preparation import read_suite
    from agentbench.suites.document import Document
    from agentbench.suites.editor import with_task
    from agentbench.suites.scaffold import new_suite

    if not file.parent.is_dir():
        raise UsageError(f"There is no folder {file.parent}. Create it, or choose another FILE.")
    document = Document(file) if file.exists() and file.stat().st_size else None
    tasks = read_suite(file).suite.tasks if document else []
    taken = {name for task in tasks for name in (task.id, task.name)}
    if label and label in taken:
        raise UsageError(f"{file} already has a task `{label}`. Choose another --id.")
    number = next(each for each in range(len(tasks) + 1, 4 * len(tasks) + 2) if str(each) not in taken)
    task = {"id": label or number} | _task(file, **given)
    text = with_task(document, task) if document else new_suite(file.stem, task)
    read_suite(file, source=text.encode())
    write_atomically(file.resolve(), text)
    _say_written(f"Added task {task['id']} to" if document else "Wrote", file)


def _task(
    file: Path, prompt: str | None, answer: str | None, fixture: str | None, tests: str | None, line: str | None
) -> dict[str, Any]:
    from agentbench.suites import scaffold

    if answer and (fixture or tests or line):
        raise UsageError("--answer is for a question. Leave out --fixture, --tests and --command, or leave it out.")
    if sys.stdin.isatty():
        prompt = prompt or click.prompt("What is the model asked?", prompt_suffix=" ", err=True)
        if not answer and not fixture:
            fixture = click.prompt("Project folder (none for a question)", "", show_default=False, err=True)
        if fixture and not tests and not line:
            tests = click.prompt("Tests in it that must pass", "tests", err=True)
        if not fixture and not answer:
            answer = click.prompt("The right answer", err=True)
    elif not (prompt or answer or fixture or tests or line):
        prompt, answer = scaffold.EXAMPLE_PROMPT, scaffold.EXAMPLE_ANSWER
    if prompt and answer:
        return scaffold.question(prompt, answer.strip())
    if not (prompt and fixture and (tests or line)):
        raise UsageError("A task needs --prompt, and either --answer, or --fixture with --tests or --command.")
    if (folder := Path(fixture).expanduser()).is_dir():
        fixture = os.path.relpath(folder.resolve(), file.resolve().parent)
    elif fixture not in os.listdir(bundled.FIXTURES):
        raise UsageError(f"There is no folder {fixture}. Create it, or fix --fixture.")
    return scaffold.work(prompt, fixture, tests, line)


@command.command("schema")
def schema() -> None:
    """Print the JSON Schema of a suite file, for an editor."""
    from agentbench.runner.suite_schema import suite_schema

    click.echo(json.dumps(suite_schema(), indent=2))


@command.command("from-git")
@click.argument("repo", type=click.Path(exists=True, file_okay=False, path_type=Path))
@out
@click.option("--python", metavar="PATH", help="The project's interpreter.  [default: REPO's .venv, else agentbench's]")
@click.option("--limit", type=click.IntRange(min=1), default=20, metavar="N", help="Stop at N tasks.  [default: 20]")
@options.sandbox
@force
def from_git(repo: Path, out: Path, python: str | None, limit: int, sandbox: str | None, force: bool) -> None:
    """Make tasks of REPO's commits whose tests fail before them and pass after. REPO is only read."""
    from agentbench.sandbox.policy import Toolchain

    Toolchain().locate()  # GitPython can't even be imported without git
    from agentbench.runner.from_git import suite_from_git

    if not python and (own := repo / ".venv/bin/python").is_file():
        python = str(own)
        click.echo(plain(f"Using {python}."), err=True)
    skipped: Counter[str] = Counter()

    def tell(commit: "Commit", why: "Unsuitable | None") -> None:
        skipped.update([why.reason] if why else [])
        if not why or why.detail or skipped[why.reason] <= SKIPPED_SHOWN:
            verdict = f"skipped, as {why.reason}{why.detail and f' ({why.detail})'}" if why else "kept"
            click.echo(one_line(f"{commit.sha[:10]} {commit.message.partition(chr(10))[0]:.60}: {verdict}"), err=True)

    python = python and os.path.abspath(shutil.which(python) or os.path.expanduser(python))
    count = suite_from_git(repo, out, force, python, limit, sandbox, tell)
    for reason, times in skipped.most_common():
        click.echo(f"Skipped {times}: {reason}.", err=True)
    if not count:
        raise UsageError(f"No commit of {repo} makes a task. If its tests need packages, give --python.")
    _say_written(_tasks_to(count), out)


@command.command("import")
@click.argument("kind", type=click.Choice(list(FORMATS)))
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@out
@force
def import_(kind: str, path: Path, out: Path, force: bool) -> None:
    """Make a suite of another benchmark's tasks, from your copy at PATH."""
    from agentbench.runner.authoring import import_suite

    draft = import_suite(kind, path, out, force)
    for note in draft.notes:
        click.echo(plain(note), err=True)
    _say_written(_tasks_to(len(draft.suite["tasks"])), out)


def _tasks_to(count: int) -> str:
    return f"Wrote {count} task{'s' * (count != 1)} to"


def _say_written(what: str, file: Path) -> None:
    click.echo(plain(f"{what} {file}. Check it with: agentbench validate {shlex.quote(str(file))}"))
