"""Commands as a job: a subject for each variant, on a suite of one task."""

import os
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agentbench.analysis.requirements import ALL_VALID
from agentbench.errors import UsageError
from agentbench.records.command import Command, Hook, Order, Watched, is_text
from agentbench.records.experiment import Experiment, Variant
from agentbench.records.gate import Gate
from agentbench.records.run import Config, Pairing, Plan
from agentbench.records.subject import Subject
from agentbench.records.suite import Snapshot, Suite, Task
from agentbench.runner.job import Job
from agentbench.store import ownership
from agentbench.store.runs import now
from agentbench.store.store import Store

SUITE = "time"


@dataclass
class Timing:
    """An experiment, with what only the command line can add."""

    experiment: Experiment
    from_manifest: bool = False
    require: Sequence[str] = ()
    gated: bool = False
    """Whether a run that isn't valid fails agentbench itself."""
    watched: list[Watched] = field(default_factory=list)
    metrics_interval_ms: int = 500

    @property
    def name(self) -> str:
        words = re.sub(r"[^a-z0-9]+", "-", (self.experiment.command or "").lower())
        return self.experiment.name or words.strip("-")[:50].strip("-") or "benchmark"

    def plan(self) -> Plan:
        if not is_text(os.getcwd()):
            raise UsageError("This folder's path is not UTF-8, so it can't be stored. Rename it, or work in another.")
        experiment = self.experiment
        variants: dict[str | None, Variant] = {**experiment.variants} or {None: Variant()}  # type: ignore[dict-item]
        commands = {name or self.name: self._command(name, variant) for name, variant in variants.items()}
        config = Config(
            name=self.name,
            message=experiment.message,
            runs=experiment.runs,
            seed=experiment.seed if self.from_manifest else None,
            capture_env=experiment.capture_env,
            require=[ALL_VALID] * self.gated,
        )
        labels = list(commands)
        return Plan(
            config=config,
            subjects=[
                Subject(label=label, kind="command", model=command.line, command=command)
                for label, command in commands.items()
            ],
            pairings=[Pairing(subject=label, suite=SUITE, repeats=experiment.runs) for label in labels],
            order=turns(labels, experiment.runs, experiment.order, experiment.seed) if len(labels) > 1 else None,
        )

    def _command(self, name: str | None, variant: Variant) -> Command:
        experiment, metrics = self.experiment, self.experiment.metrics.items()
        constraints = [f"{metric} {each.constraint}" for metric, each in metrics if each.constraint]
        return Command(
            line=variant.command or experiment.command or "",
            cwd=os.getcwd(),
            variant=name,
            env=variant.env,
            timeout=experiment.timeout,
            warmup=experiment.warmup,
            setup=Hook(line=experiment.setup, scope=experiment.setup_scope) if experiment.setup else None,
            cleanup=Hook(line=experiment.cleanup, scope=experiment.cleanup_scope) if experiment.cleanup else None,
            evaluate=experiment.evaluate,
            expect_exit=experiment.expect_exit,
            require=sorted({Gate.parse(text).text for text in (*constraints, *self.require)}),
            require_artifacts=sorted(set(experiment.require_artifacts)),
            watched=self.watched,
            metrics_interval_ms=self.metrics_interval_ms,
            goals={metric: each.goal for metric, each in metrics if each.goal},
            units={metric: each.unit for metric, each in metrics if each.unit},
            order=experiment.order if self.from_manifest else None,
            shell=os.environ.get("SHELL", ""),
            variables_omitted=len(os.environ.keys() - experiment.capture_env),
        )


def turns(labels: list[str], runs: int, order: Order, seed: int) -> list[str]:
    """Whose turn each run is. Interleaved, every variant goes first as often as any other."""
    if order == "sequential":
        return [label for label in labels for _ in range(runs)]
    rng, line_up, taken = random.Random(seed), labels, []
    for number in range(runs):
        drawn = order == "random" or number % len(labels) == 0
        line_up = sorted(labels, key=lambda _: rng.random()) if drawn else [*line_up[1:], line_up[0]]
        taken += line_up
    return taken


def new_timing_job(timing: Timing) -> Job:
    return Job.of(timing.plan(), [_snapshot()])


def resumed_timing_job(folder: Path, timing: Timing, force: bool) -> Job:
    """The folder gives only the runs so far. All that is run from here on comes from `timing`."""
    from agentbench.runner.resuming import resumed_job

    with Store(folder) as store:
        stored = store.run().plan
    _check_is_timing(folder, stored)
    labelled = {"name": stored.subjects[0].label} if not timing.experiment.variants else {"name": stored.config.name}
    message = timing.experiment.message or stored.config.message
    timing.experiment = timing.experiment.model_copy(update=labelled | {"message": message})
    plan = timing.plan()
    if _variants(plan) != _variants(stored):
        had, has = (", ".join(_variants(each)) or "none" for each in (stored, plan))
        raise UsageError(f"This run's variants were {had}, and are now {has}. Start a new run.")
    changes = "; ".join(_changes(stored, plan))
    if changes and not force:
        raise UsageError(f"This run can't be resumed as it was: {changes}.\nStart a new run, or pass --force-resume.")
    fresh = Job.of(plan, [_snapshot()])
    job = resumed_job(folder, Config(), force, commands_confirmed=True)
    assert job.store
    ownership.forget(folder, job.run.plan)
    job.run.plan, job.snapshots, job.run.provenance.suites = plan, fresh.snapshots, fresh.run.provenance.suites
    if changes:
        job.run.provenance.history[-1] = f"{now()} resumed with --force-resume, though {changes}"
    with job.store.transaction():
        job.store.replace_suite(job.snapshots[SUITE])
        job.store.save(run=job.run)
    ownership.claim(folder, plan)
    return job


def _snapshot() -> Snapshot:
    task = Task(id="run", prompt="Run the command.", checks={"valid": {"type": "valid_run"}})
    return Snapshot(suite=Suite(name=SUITE, tasks=[task]), digest="1")


def _check_is_timing(folder: Path, plan: Plan) -> None:
    commands = plan.subjects and all(subject.command for subject in plan.subjects)
    if not commands or plan.targets or plan.config.judge or any(each.suite != SUITE for each in plan.pairings):
        raise UsageError(f"{folder} is not a run of commands. Resume it with: agentbench --resume {folder}")


def _variants(plan: Plan) -> list[str]:
    return sorted(subject.label if subject.command and subject.command.variant else "" for subject in plan.subjects)


def _changes(stored: Plan, plan: Plan) -> list[str]:
    changes = []
    for subject in plan.subjects:
        before, after = stored.subject(subject.label).command, subject.command
        assert before and after
        was, now_is = (
            command.settings(each.config.runs) | {"seed": each.config.seed}
            for command, each in ((before, stored), (after, plan))
        )
        changes += [
            f"the env of {subject.label} has changed"
            if name == "env"
            else f"{name} was {was[name]!r} and is now {value!r}"
            for name, value in now_is.items()
            if value != was[name]
        ]
    return list(dict.fromkeys(changes))
