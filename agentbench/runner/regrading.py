"""Runs the checks again on what trials left behind, with no model."""

from agentbench.checks.grading import score
from agentbench.errors import UsageError
from agentbench.records.suite import Snapshot, Task
from agentbench.records.trial import Trial
from agentbench.runner.parallel import in_parallel
from agentbench.runner.preparation import CORES, prepare, sandbox_for
from agentbench.runner.trial import Bench, grade
from agentbench.store.runs import now
from agentbench.store.store import Store


def regrade(store: Store, replacement: Snapshot | None = None, sandbox: str | None = None) -> list[tuple[Trial, Trial]]:
    """Each trial before and after. Either all are stored anew, or none."""
    run, stored = store.run(), store.snapshots(with_files=True)
    snapshots = stored | {_replaced(stored, replacement): replacement} if replacement else stored
    trials = [trial for trial in store.trials() if trial.status != "error"]
    if replacement:
        trials = [trial for trial in trials if trial.suite == replacement.suite.name]
    asked, tasks = (
        {(name, task.id): task for name in each for task in each[name].suite.tasks} for each in (stored, snapshots)
    )
    used = dict.fromkeys((trial.suite, trial.task) for trial in trials)
    for key in used:
        if _as_given(tasks[key], snapshots[key[0]]) != _as_given(asked[key], stored[key[0]]):
            raise UsageError(f"Task {key[1]} has another prompt or fixture in that suite. Only checks can change.")
    bench = Bench(sandbox_for(sandbox, snapshots.values(), store.folder.parent))

    def again(before: Trial) -> Trial:
        key, trace, after = (
            (before.suite, before.task),
            store.trace(before.id, with_files=True),
            before.model_copy(deep=True),
        )
        grade(after, trace, materials[key], bench.sandbox)
        # What a judge or a person decided stands, while the check that they decided is the same.
        decided = {each.check: each for each in before.verdicts if each.by != "rule"}
        for index, verdict in enumerate(after.verdicts):
            name = verdict.check
            if verdict.value is None and name in decided and tasks[key].checks[name] == asked[key].checks[name]:
                after.verdicts[index] = decided[name]
        score(tasks[key], after, trace.answer)
        return after

    try:
        materials = prepare([(snapshots[key[0]], tasks[key]) for key in used], bench)
        pairs = list(zip(trials, in_parallel(again, trials, CORES, bench.cancel), strict=True))
    finally:
        bench.sandbox.close()
    changed = sum(before.score != after.score for before, after in pairs)
    run.provenance.history.append(
        f"{now()} regraded{' with a changed suite' if replacement else ''}: {changed} scores changed"
    )
    with store.transaction():
        if replacement:
            store.replace_suite(replacement)
            run.provenance.suites[replacement.suite.name] = replacement.digest
        for _, after in pairs:
            store.revise(after, "regraded")
        store.save(run=run)
    return pairs


def _replaced(stored: dict[str, Snapshot], replacement: Snapshot) -> str:
    name = replacement.suite.name
    if name not in stored and len(stored) > 1:
        raise UsageError(f"The run has no suite `{name}`. Give the file the name of one of: {', '.join(stored)}.")
    replacement.suite.name = name if name in stored else next(iter(stored))
    if [task.id for task in replacement.suite.tasks] != [
        task.id for task in stored[replacement.suite.name].suite.tasks
    ]:
        raise UsageError(
            "That suite has other tasks than the run's, or has them in another order. Only checks can change."
        )
    return replacement.suite.name


def _as_given(task: Task, snapshot: Snapshot) -> object:
    """All that a subject saw of a task."""
    return task.prompt, task.setup, task.haystack, snapshot.fixtures.get(task.fixture or "")
