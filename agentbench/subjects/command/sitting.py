"""What the commands of one run share from its start, or its resuming, until it ends."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from threading import Event, Lock

import psutil

from agentbench.records.command import Command, Hook, Scope
from agentbench.servers.faults import Fault, Kind
from agentbench.subjects.command.folders import new_file
from agentbench.subjects.command.shell import Environment, Shell, tail

SWITCH_INTERVAL_S = 0.0001
"""The longest that another thread, such as the progress bar's, can delay the reading of the clock."""
LAST_RUN_S = 2

_sittings: dict[Path, "Sitting"] = {}


class SetupFailed(Fault):
    """It stops the whole experiment, which can then be resumed."""

    def __init__(self, problem: str) -> None:
        super().__init__(Kind.SETUP, problem)
        self._problem = problem

    def __str__(self) -> str:
        return self._problem


class Sitting:
    def __init__(self) -> None:
        # Inside another timed command, these would be that one's.
        self.env: Environment = {
            name: value for name, value in os.environb.items() if name not in (b"BENCH_VARIANT", b"BENCH_WARMUP")
        }
        self.turn = Lock()
        """Held for a whole run, so that no other run and no clean-up overlaps it."""
        self.units: dict[str, str] = {}
        self.processes: dict[str, psutil.Process | None] = {}
        self._open: dict[tuple[Scope, str | None], tuple[Hook | None, Shell, Path]] = {}
        self._switch_interval = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_INTERVAL_S)

    def enter(self, scope: Scope, command: Command, shell: Shell, folder: Path) -> None:
        """Runs the scope's set-up unless it has been, and notes its clean-up. Their logs go in `folder`."""
        if (key := _key(scope, command)) in self._open:
            return
        setup, cleanup = (hook if hook and hook.scope == scope else None for hook in (command.setup, command.cleanup))
        self._open[key] = cleanup, shell, folder
        if setup and (problem := _run("setup", setup, shell, folder)):
            if scope != "run":
                raise SetupFailed(problem)
            self.leave(scope, command, shell.cancel)
            raise OSError(problem)

    def leave(self, scope: Scope, command: Command, cancel: Event | None) -> list[str]:
        """Runs the scope's clean-up, and gives what went wrong in it."""
        return self._leave(_key(scope, command), cancel)

    def end(self) -> list[str]:
        sys.setswitchinterval(self._switch_interval)
        # After Ctrl-C, the run in flight may still be ending its processes.
        self.turn.acquire(timeout=LAST_RUN_S)
        return [problem for key in reversed(list(self._open)) for problem in self._leave(key, None)]

    def _leave(self, key: tuple[Scope, str | None], cancel: Event | None) -> list[str]:
        if key not in self._open:
            return []
        cleanup, shell, folder = self._open[key]
        problem = _run("cleanup", cleanup, replace(shell, cancel=cancel), folder) if cleanup else None
        # One that Ctrl-C has cut short stays, and is run again at the end.
        self._open.pop(key, None)
        return [problem] if problem else []


def sitting_of(folder: Path) -> Sitting:
    return _sittings.get(folder) or _sittings.setdefault(folder, Sitting())


def end_sittings() -> list[str]:
    """Runs every clean-up that is still owed, also after an interruption, and gives what went wrong."""
    return [problem for folder in list(_sittings) for problem in _sittings.pop(folder).end()]


def _key(scope: Scope, command: Command) -> tuple[Scope, str | None]:
    return scope, None if scope == "experiment" else command.variant


def _run(name: str, hook: Hook, shell: Shell, folder: Path) -> str | None:
    """What went wrong, if anything."""
    try:
        with new_file(folder / f"{name}.log") as log:
            code = replace(shell, timeout=None).run(hook.line, log, log).code
            said = tail(log).strip().rpartition("\n")[2][-300:]
    except OSError as error:
        return f"The {name} `{hook.line}` could not be run: {error}"
    return f"The {name} `{hook.line}` exited with {code}" + f": {said}" * bool(said) if code else None
