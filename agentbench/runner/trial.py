"""One trial: lay the workspace, let the subject act, run the checks, score."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from agentbench.checks.base import Check
from agentbench.checks.grading import gather, score, verdicts_on
from agentbench.records.files import Tree, changes_between
from agentbench.records.subject import Subject
from agentbench.records.suite import Control, Limits, Suite, Task
from agentbench.records.trial import Attempt, Trace, Trial
from agentbench.runner.diff import unified_diff
from agentbench.sandbox.cell import Cell
from agentbench.sandbox.policy import Toolchain
from agentbench.sandbox.pool import Sandbox
from agentbench.servers.deadline import Cancelled, Deadline
from agentbench.servers.faults import Fault, Kind
from agentbench.subjects.act import act
from agentbench.subjects.assignment import Assignment, Responder
from agentbench.subjects.scripted import Script, control_for


@dataclass
class Material:
    """A task, made ready once for all its trials."""

    suite: Suite
    task: Task
    checks: dict[str, Check]
    base: Tree = field(default_factory=dict)
    hidden: Tree = field(default_factory=dict)

    @property
    def toolchain(self) -> Toolchain:
        return Toolchain(self.suite.python, tuple(self.suite.requires))

    @property
    def runs_code(self) -> bool:
        return any(check.runs_code for check in self.checks.values())


@dataclass
class Order:
    """Which trial to run. With a Material, it is all that another machine needs."""

    id: str
    subject: Subject
    repeat: int
    limits: Limits
    context: int | None = None
    control: Control | None = None


@dataclass
class Bench:
    """What one process runs trials with."""

    sandbox: Sandbox
    cancel: threading.Event = field(default_factory=threading.Event)
    folder: Path | None = None
    memos: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass
class Ended:
    trial: Trial
    trace: Trace
    fault: Kind | None = None


Turn = Callable[[], AbstractContextManager[object]]
"""Held while the subject acts. Set-up and checks happen outside it, and so overlap other trials."""


def run_trial(
    order: Order, material: Material, bench: Bench, server: Responder | None = None, turn: Turn = nullcontext
) -> Ended:
    trial, attempt = blank_trial(order, material), Attempt()
    fault = None
    try:
        attempt_task(order, material, bench, attempt, server, turn)
        trial.stop, trial.metrics, trial.signals = attempt.stop, attempt.metrics, attempt.signals
        grade(trial, attempt.trace, material, bench.sandbox)
    except Cancelled:
        raise
    except Exception as error:
        # Whatever went wrong, it costs this trial alone, and is never scored against the subject.
        fault = error.kind if isinstance(error, Fault) else None
        cause = str(error) if isinstance(error, Fault | OSError) else f"{type(error).__name__}: {error}"
        trial.status, trial.stop, trial.score, trial.solved = "error", None, None, False
        trial.error = cause.encode(errors="replace").decode()
    if bench.cancel.is_set() and trial.status == "error":
        raise Cancelled
    trial.duration_s = round(attempt.duration_s, 9)
    trial.tool_calls = sum(len(message.calls) for message in attempt.trace.transcript)
    attempt.trace.diff = unified_diff(material.base, attempt.trace.changes)
    return Ended(trial, attempt.trace, fault)


def blank_trial(order: Order, material: Material) -> Trial:
    subject, task = order.subject, material.task
    return Trial(
        id=order.id,
        subject=subject.label,
        kind=subject.kind,
        model=subject.model,
        agent=subject.persona.name if subject.persona and task.agentic else None,
        suite=material.suite.name,
        task=task.id,
        repeat=order.repeat,
        status="error",
        seed=order.limits.seed,
    )


def attempt_task(
    order: Order,
    material: Material,
    bench: Bench,
    attempt: Attempt,
    server: Responder | None = None,
    turn: Turn = nullcontext,
) -> None:
    subject, task, toolchain = order.subject, material.task, material.toolchain
    if subject.kind == "scripted":
        server = Script(order.control or control_for(subject.model, task))
    if subject.persona and subject.persona.command:
        toolchain = agent_toolchain(toolchain, subject)
    with _cell(bench.sandbox, toolchain, needed=task.agentic) as cell:
        if cell:
            cell.lay(material.base)
        with turn():
            deadline = Deadline(order.limits.timeout or float("inf"), bench.cancel)
            memo = bench.memos.setdefault(subject.label, {})
            act(
                Assignment(
                    subject,
                    material.suite,
                    task,
                    order.repeat,
                    order.limits,
                    deadline,
                    server,
                    order.context,
                    cell,
                    bench.folder,
                    memo,
                ),
                attempt,
            )
        if cell:
            attempt.trace.changes = changes_between(material.base, cell.workspace.read())


def agent_toolchain(toolchain: Toolchain, subject: Subject) -> Toolchain:
    assert subject.persona
    programs = (*toolchain.programs, *subject.persona.requires)
    return replace(toolchain, programs=programs, files=tuple(subject.persona.files), endpoint=True)


def grade(trial: Trial, trace: Trace, material: Material, sandbox: Sandbox) -> None:
    started = time.monotonic()
    with _cell(sandbox, material.toolchain, needed=material.runs_code) as cell:
        evidence = gather(material.task, trace, trial.metrics, material.base, material.hidden, cell)
        trial.verdicts = verdicts_on(evidence, material.checks)
    if cell:
        trial.metrics["checks_s"] = time.monotonic() - started
    score(material.task, trial, trace.answer)


def _cell(sandbox: Sandbox, toolchain: Toolchain, needed: bool) -> AbstractContextManager[Cell | None]:
    return sandbox.cell(toolchain) if needed else nullcontext()
