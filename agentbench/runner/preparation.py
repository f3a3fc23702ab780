"""Makes tasks ready, and makes sure that they work on this machine before any model time is spent."""

import os
from collections.abc import Iterable
from pathlib import Path

from agentbench.checks import registry
from agentbench.checks.base import last_lines
from agentbench.checks.grading import gather, tally
from agentbench.errors import UsageError
from agentbench.records.files import Tree
from agentbench.records.run import Config
from agentbench.records.subject import TOOL_NAMES, Persona, Subject
from agentbench.records.suite import Control, Snapshot, Task
from agentbench.records.trial import Attempt, Trace, Trial
from agentbench.runner.parallel import in_parallel
from agentbench.runner.trial import Bench, Material, Order, attempt_task, run_trial
from agentbench.sandbox.pool import Sandbox
from agentbench.subjects.scripted import SOLVER
from agentbench.suites import bundled
from agentbench.suites.loader import load_suite

SETUP_S = 600
TOLERANCE = 0.005
"""So that a control may give a third as 0.33."""
CORES = os.cpu_count() or 1
# Packed, so that laying and walking a workspace costs a handful of files for its history.
INITIAL_COMMIT = (
    "git init -q -b main --template= && git config gc.auto 0 && git config maintenance.auto false && "
    "git -c core.bigFileThreshold=0 add -Af && git commit -q --allow-empty -m 'Initial commit'"
)

Materials = dict[tuple[str, str], Material]
"""By suite and task."""


def read_suite(name: str | Path, without: Iterable[Path] = (), source: bytes | None = None) -> Snapshot:
    """A bundled suite by its name, or a suite file."""
    path = name if isinstance(name, Path) else bundled.find_suite(name)
    return load_suite(path, registry.check_type, without, source)


def sandbox_for(kind: str | None, snapshots: Iterable[Snapshot], *hidden: Path) -> Sandbox:
    sources = (source for snapshot in snapshots for source in snapshot.sources)
    return Sandbox(kind, [bundled.TASKS, bundled.FIXTURES, *hidden, *sources])


def prepare(work: Iterable[tuple[Snapshot, Task]], bench: Bench, prove: bool = True) -> Materials:
    """With `prove`, each task that runs code must give its first control the right score."""
    materials = {}
    for snapshot, task in work:
        checks = {name: registry.build(spec) for name, spec in task.checks.items()}
        base, hidden = (
            snapshot.fixtures.get(task.fixture or "", {}),
            snapshot.hidden.get(task.hidden or "", {}),
        )
        materials[snapshot.suite.name, task.id] = Material(snapshot.suite, task, checks, base, hidden)
    sandboxed = [material for material in materials.values() if material.task.agentic or material.runs_code]

    def start(material: Material) -> tuple[str, str | None, str | None]:
        return material.suite.name, material.task.fixture, material.task.setup

    starts = {start(material): material for material in sandboxed if material.task.agentic}
    trees = in_parallel(lambda material: _starting_tree(material, bench), starts.values(), CORES, bench.cancel)
    bases = dict(zip(starts, trees, strict=True))
    for material in sandboxed:
        material.base = bases.get(start(material), {})
    # A suite's questions all run on the same tools, so one of them shows whether those work.
    questions = {each.suite.name: each for each in sandboxed if not each.task.agentic and each.task.controls}

    def ready(material: Material) -> None:
        _ready_checks(
            material, bench, prove and (material.task.agentic or questions.get(material.suite.name) is material)
        )

    in_parallel(ready, sandboxed, CORES, bench.cancel)
    return materials


def play(control: Control, material: Material, bench: Bench) -> Trial:
    return run_trial(_order(control, material), material, bench).trial


def judged_kindly(task: Task, trial: Trial) -> tuple[float, bool]:
    """A control's score and whether it is solved. What only a judge could tell counts as passed."""
    return tally(task, trial, undecided=1)


def _order(control: Control, material: Material) -> Order:
    persona = Persona(name="control", prompt="", tools=TOOL_NAMES)
    subject = Subject(label=control.name, kind="scripted", model=SOLVER, persona=persona)
    limits = Config().limits(material.suite.defaults)
    limits.max_turns = len([call for step in control.steps for call in step]) + 1
    return Order(control.name, subject, 1, limits, control=control)


def _starting_tree(material: Material, bench: Bench) -> Tree:
    with bench.sandbox.cell(material.toolchain) as cell:
        cell.lay(material.base)
        for what, command in (("git", INITIAL_COMMIT), ("setup", material.task.setup)):
            if command and (done := cell.run(command, SETUP_S)).code:
                raise _unfit(material, f"its {what} {done.ending}{last_lines(done.output)}")
        return cell.workspace.read(room=2**40, largest=2**40)


def _ready_checks(material: Material, bench: Bench, prove: bool) -> None:
    task, reference = material.task, None
    if task.controls and material.runs_code:
        reference = Attempt()
        attempt_task(_order(task.controls[0], material), material, bench, reference)
    with bench.sandbox.cell(material.toolchain) as cell:
        untouched = gather(task, Trace(), {}, material.base, material.hidden, cell)
        solution = gather(task, reference.trace, {}, material.base, material.hidden, cell) if reference else None
        for name, check in material.checks.items():
            try:
                material.checks[name] = check.prepare(untouched, solution)
            except UsageError as error:
                raise _unfit(material, f"for the check `{name}`, {error}") from None
    if prove and reference:
        control = task.controls[0]
        trial = play(control, material, bench)
        if trial.error or abs(judged_kindly(task, trial)[0] - control.score) > TOLERANCE:
            why = trial.error or "; ".join(f"{each.check}: {each.reason}" for each in trial.verdicts if not each.passed)
            raise _unfit(material, f"its control `{control.name}` doesn't score {control.score:g} ({why})")


def _unfit(material: Material, cause: str) -> UsageError:
    return UsageError(
        f"Task {material.task.id} of {material.suite.name} can't be scored on this machine: {cause.rstrip('.')}.\n"
        "Fix the task, or give the suite the `python` and the `requires` that it needs."
    )
