"""Chooses a sandbox that provably works, and lends out its cells."""

import importlib
import shlex
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from agentbench.errors import UsageError
from agentbench.sandbox.cell import Backend, Cell, SandboxError
from agentbench.sandbox.policy import Launch, Policy, Toolchain
from agentbench.sandbox.scratch import Scratch, clear_leftovers

STRONGEST_FIRST = {"linux": ["bubblewrap", "landlock"], "darwin": ["seatbelt"]}
PACKAGE = Path(__file__).resolve().parents[1]


def backend(kind: str) -> Backend:
    if kind == "none":
        return Launch.in_place
    if kind not in STRONGEST_FIRST.get(sys.platform, []):
        raise OSError(f"it doesn't exist on {sys.platform}")
    launch: Backend = importlib.import_module(f"agentbench.sandbox.{kind}").launch
    return launch


class Sandbox:
    """Nothing is started until a cell is asked for, so work that runs no code needs no sandbox."""

    def __init__(self, kind: str | None, hidden: Iterable[str | Path] = ()) -> None:
        clear_leftovers()
        self.kind: str | None = None
        """The back end in use, once one has proved itself."""
        self._wanted = kind
        self._hidden = [PACKAGE, Path.home(), *map(Path, hidden)]
        self._scratch: Scratch | None = None
        self._views: dict[Toolchain, tuple[Path, list[Path], list[Path]]] = {}
        self._idle: dict[Toolchain, list[Cell]] = defaultdict(list)
        self._cells: list[Cell] = []
        self._lock = threading.Lock()
        self._closed = False

    @contextmanager
    def cell(self, toolchain: Toolchain) -> Iterator[Cell]:
        cell = self._take(toolchain)
        try:
            yield cell
        except OSError:
            cell.stop()
            raise
        finally:
            if not cell.stopped:
                self._idle[toolchain].append(cell)

    def _take(self, toolchain: Toolchain) -> Cell:
        with self._lock:
            if self._closed:
                raise SandboxError("the sandbox stopped")
            if self._idle[toolchain]:
                return self._idle[toolchain].pop()
            cell = self._open(self.kind, toolchain) if self.kind else self._choose(toolchain)
            self._cells.append(cell)
            return cell

    def _choose(self, toolchain: Toolchain) -> Cell:
        reasons = []
        for kind in [self._wanted] if self._wanted else STRONGEST_FIRST.get(sys.platform, []):
            try:
                cell = self._open(kind, toolchain)
                if kind != "none":
                    _prove(cell)
            except OSError as error:
                reasons.append(f"{kind}: {error}")
            else:
                self.kind = kind
                return cell
        raise UsageError(
            f"No sandbox works here ({'; '.join(reasons) or f'there is none for {sys.platform}'}).\n"
            "Install bubblewrap or use Linux 5.13 or later (WSL 2 on Windows). "
            "Or pass --sandbox none, which lets a model's commands do anything that you can."
        )

    def _open(self, kind: str, toolchain: Toolchain) -> Cell:
        self._scratch = self._scratch or Scratch()
        if toolchain not in self._views:
            launchers = Path(tempfile.mkdtemp(dir=self._scratch.path))
            toolchain.write_launchers(launchers)
            readable = toolchain.readable()
            # Any interpreter may have its own copy of agentbench, with the tasks' solutions in it.
            copies = [copy for path in readable for copy in _copies_in(path)]
            hidden = {path.resolve() for path in (*self._hidden, self._scratch.path, *copies) if path.exists()}
            self._views[toolchain] = launchers, readable, sorted(hidden)
        launchers, readable, hidden_paths = self._views[toolchain]
        folder = Path(tempfile.mkdtemp(dir=self._scratch.path))
        policy = Policy(folder / "workspace", folder / "tmp", launchers, toolchain, readable, hidden_paths)
        policy.workspace.mkdir()
        policy.tmp.mkdir()
        return Cell(backend(kind), policy, own_network=kind == "bubblewrap")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for cell in self._cells:
                cell.stop()
            while self._cells:
                self._cells.pop().close()
            if self._scratch:
                self._scratch.close()
                self._scratch = None


def _copies_in(path: Path) -> list[Path]:
    libraries = {"/usr": ["lib", "local/lib"]}.get(str(path), ["."] if path.name == "lib" else [])
    return [copy for name in libraries for copy in (path / name).glob("python3*/*-packages/agentbench")]


def _prove(cell: Cell) -> None:
    outside = cell.tmp.with_name("outside")
    try:
        done = cell.run(f"echo > inside; echo > {shlex.quote(str(outside))}", timeout=20)
        if not (cell.workspace.root / "inside").exists():
            raise SandboxError(f"commands don't run in it ({done.output.strip()[:200]})")
        if outside.exists():
            raise SandboxError("it let a command write outside the workspace")
    except OSError:
        cell.close()
        raise
