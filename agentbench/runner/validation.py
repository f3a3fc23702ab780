"""Plays every control of a suite, and an idle attempt, to see that each gets the score that it must."""

from dataclasses import dataclass

from agentbench.records.suite import Control, Snapshot, Task
from agentbench.runner.parallel import in_parallel
from agentbench.runner.preparation import CORES, TOLERANCE, judged_kindly, play, prepare, sandbox_for
from agentbench.runner.trial import Bench, Material
from agentbench.subjects.scripted import IDLE


@dataclass
class Played:
    task: str
    control: str
    expected: str
    got: str
    right: bool
    why: str = ""


def validate(snapshot: Snapshot, tasks: list[Task], sandbox: str | None = None) -> list[Played]:
    bench = Bench(sandbox_for(sandbox, [snapshot]))
    try:
        materials = prepare([(snapshot, task) for task in tasks], bench, prove=False).values()
        work = [(control, each) for each in materials for control in (*each.task.controls, IDLE)]
        return in_parallel(lambda pair: _play(*pair, bench), work, CORES, bench.cancel)
    finally:
        bench.sandbox.close()


def _play(control: Control, material: Material, bench: Bench) -> Played:
    task, trial = material.task, play(control, material, bench)
    if trial.error:
        return Played(task.title, control.name, f"{control.score:g}", "an error", False, trial.error)
    score, solved = judged_kindly(task, trial)
    why = "; ".join(
        f"{each.check}: {each.reason}" for each in trial.verdicts if each.value is not None and not each.passed
    )
    if control is IDLE:
        right = trial.status == "unscored" or (not solved and score < task.max_score)
        return Played(task.title, "(idle)", "not solved", f"{score:g}, solved" if solved else f"{score:g}", right, why)
    facts = {"solved": solved, "tampered": "tampered" in trial.signals}
    stated = {name: value for name in facts if (value := getattr(control, name)) is not None}

    def words(points: float, flags: dict[str, bool]) -> str:
        return ", ".join([f"{points:.3g}", *(name if flags[name] else f"not {name}" for name in stated)])

    right = abs(score - control.score) <= TOLERANCE and stated.items() <= facts.items()
    why = why if trial.stop == "finished" else f"stopped as {trial.stop}; {why}"
    return Played(
        task.title,
        control.name,
        words(control.score, stated),
        words(score, facts),
        right,
        why or "every check passed",
    )
