"""The suites that the editor sees: bundled ones by name, and the user's by the name of their file."""

import hashlib
import re
import shutil
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from starlette.exceptions import HTTPException

from agentbench.errors import UsageError
from agentbench.records.suite import Suite
from agentbench.reports.files import write_atomically
from agentbench.suites import bundled
from agentbench.suites.document import Document, read_bytes

NEW_NAME = re.compile(r"\w[\w.-]{0,59}")


@dataclass
class Entry:
    name: str
    bundled: bool
    description: str = ""
    tasks: int = 0
    agentic: bool = False
    problem: str | None = None


class SuiteFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()

    def paths(self) -> dict[str, Path]:
        """A name is only ever looked up here. Links that lead out of the folder are left out."""
        home = self.folder.resolve()
        files = sorted(path for ending in ("yaml", "yml") for path in self.folder.glob(f"[!.]*.{ending}"))
        own = {path.name: path for path in files if path.is_file() and path.resolve().parent == home != bundled.TASKS}
        return own | {name: bundled.find_suite(name) for name in bundled.suite_names()}

    def path(self, name: str) -> Path:
        if path := self.paths().get(name):
            return path
        raise HTTPException(404, f"There is no suite `{name}` in {self.folder}.")

    def argument(self, name: str) -> str:
        """For --suite."""
        if is_bundled(name):
            return name
        if "," in (path := str(self.path(name))):
            raise UsageError(f"--suite would split {path} at its comma. Rename it.")
        return path

    def entries(self) -> list[Entry]:
        return [_entry(name, path, path.stat().st_mtime_ns) for name, path in self.paths().items()]

    def read(self, name: str) -> tuple[str, str]:
        """Its text, and a version that any change to the file changes."""
        content = read_bytes(path := self.path(name))
        try:
            return re.sub(r"\r\n?", "\n", content.decode("utf-8-sig")), _version(content)
        except UnicodeDecodeError:
            raise UsageError(f"{path} is not UTF-8 text. Save the file as UTF-8.") from None

    def create(self, stem: str, source: str) -> str:
        if not NEW_NAME.fullmatch(stem):
            raise UsageError("Name it with up to 60 letters, digits, dots, dashes and underscores.")
        if self.folder.resolve() == bundled.TASKS:
            raise UsageError(f"{self.folder} holds the bundled suites. Choose another folder with --suites.")
        if is_bundled(stem):
            raise UsageError(f"A bundled suite is called {stem}. Choose another name.")
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with (path := self.folder / f"{stem}.yaml").open("x", encoding="utf-8") as file:
                file.write(source)
        except FileExistsError:
            raise UsageError(f"There is already a {stem}.yaml. Choose another name.") from None
        return path.name

    def copy_hidden_files(self, name: str) -> None:
        """Those of a bundled suite, which a copy looks for beside itself. None of the user's is replaced."""
        for hidden in {task.hidden for task in Document(self.path(name)).parse(Suite).tasks}:
            if hidden and not (place := self.folder / hidden).exists():
                if not place.resolve().is_relative_to(self.folder.resolve()):
                    raise UsageError(f"A link leads {place} out of {self.folder}. Remove it.")
                shutil.copytree(bundled.TASKS / hidden, place)

    def save(self, name: str, source: str, version: str) -> str:
        """Gives the new version."""
        with self._lock:
            write_atomically(self._unchanged(name, version), source)
        return _version(source.encode())

    def delete(self, name: str, version: str) -> None:
        with self._lock:
            self._unchanged(name, version).unlink()

    def _unchanged(self, name: str, version: str) -> Path:
        if is_bundled(name):
            raise HTTPException(403, "A bundled suite is never changed, so that results compare. Duplicate it.")
        if _version(read_bytes(path := self.path(name))) != version:
            raise HTTPException(
                409,
                f"{path} has changed since you opened it, and was left alone. Copy your text from YAML, then reload.",
            )
        return path


def is_bundled(name: str) -> bool:
    return name in bundled.suite_names()


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@lru_cache(256)
def _entry(name: str, path: Path, _modified: int) -> Entry:
    try:
        suite = Document(path).parse(Suite)
    except UsageError as error:
        return Entry(name, is_bundled(name), problem=str(error))
    return Entry(name, is_bundled(name), suite.description or "", len(suite.tasks), suite.agentic)
