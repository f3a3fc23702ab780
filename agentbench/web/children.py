"""Runs that the app starts. Each is `agentbench run` in a process of its own, and outlives the app."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from agentbench.errors import UsageError
from agentbench.store.lock import writer_of
from agentbench.web.runs import Runs

BAD_USAGE = 2
MOST_SHOWN = 4000


class Child:
    def __init__(self, options: Iterable[tuple[str, str]]) -> None:
        # Files, since a pipe would fill up, or break when the app ends.
        self._out, self._err = tempfile.TemporaryFile(), tempfile.TemporaryFile()  # noqa: SIM115
        # Joined to its option, a value can't be read as another.
        arguments = [f"--{name}={value}" for name, value in options]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "agentbench", "run", "--quiet", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=self._out,
            stderr=self._err,
            start_new_session=True,
        )

    @property
    def printed(self) -> str:
        return _end_of(self._out)

    @property
    def complaints(self) -> str:
        return _end_of(self._err).removeprefix("Error: ")


class Children:
    def __init__(self, runs: Runs, sandbox: str | None) -> None:
        self._runs = runs
        self._usual = [("results", str(runs.results)), *([("sandbox", sandbox)] if sandbox else [])]
        self._by_folder: dict[Path, Child] = {}
        self._cancelled: set[tuple[Path, int]] = set()

    def start(self, options: list[tuple[str, str]]) -> Path:
        """Waits until the run has a folder. Raises UsageError with its own words if it is refused."""
        known = set(self._runs.folders())
        child = Child([*options, *self._usual])
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.process.wait(0.1)
            ended = child.process.returncode is not None
            for folder in set(self._runs.folders()) - known:
                if str(folder) == child.printed if ended else writer_of(folder) == child.process.pid:
                    self._by_folder[folder] = child
                    return folder
            if ended:
                raise UsageError(child.complaints or f"The run ended at once, with status {child.process.returncode}.")

    def resume(self, folder: Path) -> None:
        if self.running(folder):
            raise UsageError("This run is already going.")
        self._by_folder[folder] = Child([("resume", str(folder)), *self._usual])

    def running(self, folder: Path) -> bool:
        return self._pid(folder) is not None

    def cancel(self, folder: Path) -> None:
        """Only once: further interrupts would cut its cleaning up short."""
        if (pid := self._pid(folder)) and not self.cancelling(folder):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT)
            self._cancelled.add((folder, pid))

    def cancelling(self, folder: Path) -> bool:
        return (folder, self._pid(folder)) in self._cancelled

    def news(self, folder: Path) -> tuple[str, bool]:
        """What the run's process has said, and whether that is a refusal."""
        child = self._by_folder.get(folder)
        if not child or (folder, child.process.pid) in self._cancelled:
            return "", False
        return child.complaints, child.process.poll() == BAD_USAGE

    def _pid(self, folder: Path) -> int | None:
        if (child := self._by_folder.get(folder)) and child.process.poll() is None:
            return child.process.pid
        # The app is itself the writer while it stores a grade.
        pid = writer_of(folder)
        return pid if pid and pid > 1 and pid != os.getpid() else None


def _end_of(file: IO[bytes]) -> str:
    start = max(0, os.fstat(file.fileno()).st_size - MOST_SHOWN)
    return os.pread(file.fileno(), MOST_SHOWN, start).decode(errors="replace").strip()
