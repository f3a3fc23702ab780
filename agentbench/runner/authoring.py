"""Puts a new suite on disk, whole and valid or not at all."""

import contextlib
import importlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agentbench.checks import registry
from agentbench.errors import UsageError
from agentbench.records.files import File, Tree
from agentbench.records.suite import Snapshot
from agentbench.runner.preparation import read_suite
from agentbench.sandbox.scratch import remove
from agentbench.sandbox.workspace import Workspace
from agentbench.suites.formats import FORMATS
from agentbench.suites.writing import Draft, as_yaml

KEEP_PYTEST_OUT = File(b'# The tests in these folders belong to tasks.\ncollect_ignore_glob = ["*"]\n')


class Staging:
    """A folder beside the suite's place, where the same git-ignore rules hold and from which a move is atomic."""

    def __init__(self, out: Path, folder: Path) -> None:
        self.out, self.folder = out, folder
        self.files = folder / files_of(out).name

    def load(self, draft: Draft) -> Snapshot:
        """Write the draft here, in place of any other, and read it as a run would."""
        tree: Tree = {f"{name}/{path}": file for name, each in draft.folders.items() for path, file in each.items()}
        if tree:
            self.files.mkdir(exist_ok=True)
            Workspace(self.files).lay(tree | {"conftest.py": KEEP_PYTEST_OUT})
        suite = {"name": self.out.stem, **draft.suite, "tasks": list(map(self._placed, draft.suite["tasks"]))}
        (self.folder / self.out.name).write_bytes(as_yaml(suite).encode())
        try:
            return read_suite(self.folder / self.out.name)
        except UsageError as error:
            raise UsageError(str(error).replace(f"{self.folder}/", "")) from None

    def publish(self, draft: Draft) -> None:
        self.load(draft)
        moves = [(self.files, files_of(self.out))] if draft.folders else []
        if moves and os.path.lexists(files_of(self.out)):
            moves.insert(0, (files_of(self.out), self.folder / ".replaced"))
        with contextlib.ExitStack() as undo:
            for source, target in moves:
                source.rename(target)
                undo.callback(target.rename, source)
            (self.folder / self.out.name).replace(self.out)
            undo.pop_all()

    def _placed(self, task: dict[str, Any]) -> dict[str, Any]:
        return task | {key: f"{self.files.name}/{task[key]}" for key in ("fixture", "hidden") if key in task}


def files_of(out: Path) -> Path:
    """Where a made suite's fixtures and hidden files go."""
    return out.with_name(f"{out.stem}.files")


@contextlib.contextmanager
def staged(out: Path, force: bool) -> Iterator[Staging]:
    if out.suffix not in (".yaml", ".yml") or out.is_dir():
        raise UsageError(f"--out must name a file that ends in .yaml, and {out} doesn't.")
    for path in (out, files_of(out)):
        if os.path.lexists(path) and not force:
            raise UsageError(f"{path} already exists. Choose another --out, or pass --force to replace it.")
    try:
        folder = Path(tempfile.mkdtemp(prefix=".draft-", dir=out.parent)).resolve()
    except OSError as error:
        raise UsageError(f"Can't write to {out.parent}: {error.strerror}. Choose another --out.") from None
    try:
        yield Staging(out, folder)
    finally:
        remove(folder)


def import_suite(kind: str, path: Path, out: Path, force: bool) -> Draft:
    with staged(out, force) as staging:
        reader = importlib.import_module(f"agentbench.suites.formats.{FORMATS[kind]}")
        draft: Draft = reader.convert(path, registry.check_type)
        staging.publish(draft)
    return draft
