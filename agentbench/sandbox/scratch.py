"""Temporary folders that are gone after a run, or after the next one if this one was killed."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

PREFIX = "agentbench-scratch-"


class Scratch:
    """A folder that counts as in use for as long as its owner holds the lock on it."""

    def __init__(self) -> None:
        while True:
            self.path = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
            # Another process may be clearing leftovers at this very moment.
            if (lock := _claim(self.path)) is not None:
                self._lock = lock
                return

    def close(self) -> None:
        remove(self.path)
        os.close(self._lock)


def clear_leftovers() -> None:
    for path in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        if (lock := _claim(path)) is not None:
            remove(path)
            os.close(lock)


def _claim(path: Path) -> int | None:
    try:
        lock = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except OSError:
        return None
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if path.stat().st_uid == os.getuid():
            return lock
    except (BlockingIOError, FileNotFoundError):
        pass
    os.close(lock)
    return None


def remove(path: str | Path) -> None:
    if os.path.islink(path) or not os.path.isdir(path):
        Path(path).unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        # Locked folders, or ones nested deeper than Python can go.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, path], stderr=subprocess.DEVNULL)
