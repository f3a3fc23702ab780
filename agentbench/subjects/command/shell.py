"""Runs one line of shell, and times it."""

import contextlib
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

import psutil

from agentbench.servers.deadline import Cancelled

TICK_S = 0.05
GRACE_S = 0.25
"""Between asking a process to end and killing it."""
TIMED_OUT = 124
"""The exit status that timeout(1) gives."""
TAIL_BYTES = 2000

Environment = dict[bytes, bytes]


class Exit(NamedTuple):
    code: int
    started: float
    duration_s: float
    timed_out: bool


@dataclass
class Shell:
    cwd: str
    env: Environment
    cancel: threading.Event | None = None
    timeout: float | None = None

    def run(
        self, line: str, out: BinaryIO, err: BinaryIO, args: Sequence[str] = (), tick: Callable[[], None] | None = None
    ) -> Exit:
        """Output goes straight to the files, so agentbench neither holds it nor slows it."""
        if self.cancel and self.cancel.is_set():
            raise Cancelled
        guard = _Guard(self.cancel, self.timeout, tick)
        if self.cancel:
            guard.start()
        words = ["sh", "-c", line, *(["sh", *args] if args else [])]
        try:
            started, guard.began = time.time(), time.perf_counter()
            guard.process = subprocess.Popen(
                words, executable="/bin/sh", cwd=self.cwd, env=self.env, start_new_session=True,
                stdin=subprocess.DEVNULL, stdout=out, stderr=err,
            )  # fmt: skip
            code = guard.process.wait()
            duration_s = time.perf_counter() - guard.began
        except KeyboardInterrupt:
            guard.end_process()
            raise
        finally:
            guard.dismiss()
        if self.cancel and self.cancel.is_set():
            raise Cancelled
        code = TIMED_OUT if guard.timed_out else 128 - code if code < 0 else code
        return Exit(code, started, duration_s, guard.timed_out)


class _Guard(threading.Thread):
    """Minds the timeout and Ctrl-C, so that the thread with the clock can block until the process ends."""

    def __init__(self, cancel: threading.Event | None, timeout: float | None, tick: Callable[[], None] | None) -> None:
        super().__init__(daemon=True)
        self.process: subprocess.Popen[bytes] | None = None
        self.began = time.perf_counter()
        self.timed_out = False
        self._cancel, self._timeout, self._tick = cancel, timeout or float("inf"), tick
        self._over = threading.Event()

    def run(self) -> None:
        while not self._over.wait(min(TICK_S, max(self._left_s(), 0.001))):
            if self.process and (self._left_s() <= 0 or (self._cancel and self._cancel.is_set())):
                self.timed_out = self.process.returncode is None
                self.end_process()
                return
            if self._tick:
                with contextlib.suppress(OSError):
                    self._tick()

    def dismiss(self) -> None:
        self._over.set()
        if self.is_alive():
            self.join()

    def end_process(self) -> None:
        """Its group, and descendants that have left the group."""
        if self.process is None:
            return
        family = []
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self.process.pid)
            family = [root, *root.children(recursive=True)]
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, ending)
            for member in family:
                with contextlib.suppress(psutil.Error, OSError):
                    if os.getpgid(member.pid) != self.process.pid:
                        member.send_signal(ending)
            until = time.monotonic() + GRACE_S
            while time.monotonic() < until and any(map(_is_alive, family)):
                time.sleep(0.005)

    def _left_s(self) -> float:
        return self.began + self._timeout - time.perf_counter()


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def size_of(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size


def tail(file: BinaryIO) -> str:
    size = size_of(file)
    text = os.pread(file.fileno(), TAIL_BYTES, max(0, size - TAIL_BYTES)).decode(errors="replace")
    return f"[...]{text}" if size > TAIL_BYTES else text
