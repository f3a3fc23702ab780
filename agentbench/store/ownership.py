"""Tells the user's own unfinished runs from folders that came from someone else.

Only the first kind may, on resuming, run commands, use keys or write outside itself. The record is
kept outside the run, and is for that folder with that plan, so nothing in a run can forge it.
"""

import contextlib
import hashlib
import os
from pathlib import Path

from agentbench.records.run import Plan


def _mark(folder: Path, plan: Plan) -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    identity = os.fsencode(folder.resolve()) + plan.model_dump_json(exclude_defaults=True).encode()
    return state / "agentbench" / "unfinished" / hashlib.sha256(identity).hexdigest()


def claim(folder: Path, plan: Plan) -> None:
    # Without a home to write to, the run is merely resumed as a stranger's would be.
    with contextlib.suppress(OSError):
        mark = _mark(folder, plan)
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


def is_own(folder: Path, plan: Plan) -> bool:
    return os.path.exists(_mark(folder, plan))


def forget(folder: Path, plan: Plan) -> None:
    with contextlib.suppress(OSError):
        _mark(folder, plan).unlink()
