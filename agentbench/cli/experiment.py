"""Experiments on commands, for `agentbench run`, `validate` and `time`."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from agentbench.api import StoredRun
from agentbench.checks.valid_run import standing
from agentbench.cli import FAILED, INCOMPLETE, options
from agentbench.cli.running import carry_out, how_to_resume, say
from agentbench.errors import UsageError
from agentbench.records.command import RESULTS
from agentbench.records.run import Plan
from agentbench.reports.timing import notes
from agentbench.runner.experiment import experiment_in, with_options
from agentbench.runner.job import Job
from agentbench.runner.timing import Timing, new_timing_job, resumed_timing_job
from agentbench.store.runs import find_run

if TYPE_CHECKING:
    from agentbench.suites.document import Document

OPTIONS = ("runs", "timeout", "seed", "message", "capture_env", "require")
"""Those of `agentbench run` that mean something for commands."""


def run_experiment(
    document: "Document",
    given: dict[str, Any],
    results: Path | None,
    resume: str | None,
    force_resume: bool,
    dry_run: bool,
    as_json: bool,
    quiet: bool,
) -> int:
    for name in (name for name in given if name not in OPTIONS):
        raise UsageError(f"--{name.replace('_', '-')} is for models, and {document.path} times commands. Leave it out.")
    require = given.get("require", ())
    experiment = with_options(experiment_in(document), {name: given[name] for name in given if name != "require"})
    timing = Timing(experiment, from_manifest=True, require=require, gated=bool(require))
    if not dry_run:
        return run_timing(timing, results, resume, force_resume, as_json, quiet)
    if resume:
        raise UsageError("--dry-run plans a new run. To see what a stored one lacks, use `agentbench show`.")
    plan = new_timing_job(timing).run.plan
    if as_json:
        variants = {subject.label: subject.model for subject in plan.subjects}
        order = plan.order or list(variants) * experiment.runs
        click.echo(json.dumps({"variants": variants, "runs": experiment.runs, "order": order}, indent=1))
    else:
        _describe(f"{document.path} would run", timing, plan)
    return 0


def check_experiment(document: "Document") -> None:
    timing = Timing(experiment_in(document), from_manifest=True)
    _describe(f"{document.path} is valid. It runs", timing, new_timing_job(timing).run.plan)


def run_timing(
    timing: Timing, results: Path | None, resume: str | None, force_resume: bool, as_json: bool, quiet: bool
) -> int:
    options.refuse_beside_json(as_json, "--quiet", quiet)
    if force_resume and not resume:
        raise UsageError("--force-resume has no run to resume. Add --resume RUN.")
    if resume:
        folder = find_run(resume, results or RESULTS)
        job, group = resumed_timing_job(folder, timing, force_resume), folder.parent
    else:
        job, group = new_timing_job(timing), (results or RESULTS) / timing.name
    try:
        stored = carry_out(job, group, quiet)
    finally:
        if quiet and job.store:
            click.echo(job.store.folder.absolute())
    if as_json:
        click.echo(stored.report.model_dump_json(indent=1))
    if as_json or quiet:
        for note in notes(stored.report):
            say(note)
    else:
        _show(stored, list(timing.experiment.variants))
    return _exit_status(job, stored, timing.gated)


def _describe(opening: str, timing: Timing, plan: Plan) -> None:
    from agentbench.reports import terminal

    experiment = timing.experiment
    turns = f", {experiment.order} with seed {experiment.seed}" if plan.order else ""
    hooks = {"setup": experiment.setup, "evaluate": experiment.evaluate, "cleanup": experiment.cleanup}
    lines = [(subject.label, subject.model) for subject in plan.subjects] + list(hooks.items())
    heading = f"{opening} each command {experiment.runs} times after {experiment.warmup} warm-ups{turns}:"
    terminal.show(map(terminal.text, [heading, *(f"  {name}: {line}" for name, line in lines if line)]))


def _show(stored: StoredRun, variants: list[str]) -> None:
    from agentbench.reports import terminal

    hints = [f"Reports are in {stored.folder}"]
    if len(variants) > 1:
        sides = (str(stored.folder / "variants" / name) for name in variants[:2])
        hints.insert(0, f"To compare two: agentbench compare {shlex.join(sides)}")
    terminal.show(["", *terminal.summary(stored.report), *(terminal.text(hint, "dim") for hint in hints)])


def _exit_status(job: Job, stored: StoredRun, gated: bool) -> int:
    trials = stored.report.trials
    if stored.report.run.status == "incomplete":
        for trial in [trial for trial in trials if trial.error][:1]:
            say(f"Run {trial.repeat} of {trial.subject} could not be made: {trial.error}")
        say(f"The run is incomplete. {how_to_resume(job)}")
        return INCOMPLETE
    if gated and (invalid := [trial for trial in trials if not trial.solved]):
        first, (status, why, _) = invalid[0], standing(invalid[0])
        example = f"Run {first.repeat} of {first.subject} is {status}: {why}"
        say(f"{len(invalid)} of {len(trials)} runs are not valid. {example}")
        return FAILED
    return 0
