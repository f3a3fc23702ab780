"""One writer to a run. The kernel frees the lock when its holder dies, however it dies."""

import fcntl
import os
import time
from pathlib import Path

from agentbench.errors import UsageError

PID_FILE = "writer.pid"


class WriterLock:
    def __init__(self, folder: Path) -> None:
        self._pid_file = folder / PID_FILE
        self._folder = os.open(folder, os.O_RDONLY)
        # A reader holds it for an instant, to see whether the run is going.
        if not any(_lock(self._folder, fcntl.LOCK_EX, pause_s) for pause_s in (0, 0.01, 0.05, 0.2)):
            os.close(self._folder)
            raise UsageError(f"Another process is writing to {folder}. Wait for it to end, or stop it.")
        try:
            self._pid_file.unlink(missing_ok=True)
            self._pid_file.write_text(str(os.getpid()))
        except OSError as error:
            os.close(self._folder)
            raise UsageError(f"Can't write to {folder}: {error.strerror}. Fix that, and run this again.") from None

    def release(self) -> None:
        self._pid_file.unlink(missing_ok=True)
        os.close(self._folder)


def writer_of(folder: Path) -> int | None:
    """The id of the process that is writing to this run now."""
    try:
        pid = int((folder / PID_FILE).read_text())
    except (OSError, ValueError):
        return None
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        return None if _lock(descriptor, fcntl.LOCK_SH, 0) else pid
    finally:
        os.close(descriptor)


def _lock(descriptor: int, kind: int, after_s: float) -> bool:
    time.sleep(after_s)
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
