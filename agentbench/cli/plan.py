"""agentbench run --dry-run"""

import contextlib
import json
from pathlib import Path
from typing import Any

import click

from agentbench.analysis.progress import Progress, progress_of
from agentbench.analysis.stopping import DEFAULT_REPEATS, MAX_REPEATS, MIN_REPEATS
from agentbench.errors import UsageError
from agentbench.reports import terminal
from agentbench.reports.tables import table
from agentbench.reports.text import duration
from agentbench.runner.job import Job
from agentbench.runner.planning import schedule
from agentbench.store.runs import run_folders
from agentbench.store.store import Store

RECENT_RUNS = 50
USUAL_REPEATS = 5


def show_plan(job: Job, results: Path, as_json: bool) -> int:
    rows, paces = progress_of(job.run, job.suites, []), _earlier_paces(results)
    steps = [
        {"box": box, "step": step, **_describe(row, job, paces)}
        for box, waves in schedule(job.run.plan, job.run.servings).items()
        for step, wave in enumerate(waves, 1)
        for load in wave
        for row in rows
        if row.subject in load.subjects
    ]
    boxes = {step["box"] for step in steps}
    known = all(step["estimate_s"] is not None for step in steps)
    estimate_s = (
        max(sum(each["estimate_s"] for each in steps if each["box"] == box) for box in boxes) if known else None
    )
    if as_json:
        click.echo(json.dumps({"steps": steps, "estimate_s": estimate_s}, indent=1))
        return 0
    columns = {
        "Box": lambda step: step["box"],
        "Step": lambda step: step["step"],
        "Subject": lambda step: step["subject"],
        "Context": lambda step: step["context"],
        "Suite": lambda step: step["suite"],
        "Trials": lambda step: " to ".join(map(str, dict.fromkeys(step["trials"]))),
        "Estimate": lambda step: duration(step["estimate_s"] or None),
        "Note": lambda step: step["note"],
    }
    note = (
        f"About {duration(estimate_s)}, going by earlier runs."
        if known
        else "Earlier runs allow no estimate of the whole."
    )
    terminal.show(
        [terminal.grid(table("Plan", steps, columns, "Boxes run side by side; a box's steps one after another.", note))]
    )
    return 0


def _describe(row: Progress, job: Job, paces: dict[tuple[str | None, str, str], float]) -> dict[str, Any]:
    subject, tasks, fixed = row.subject, len(row.tasks), row.pairing.repeats
    contact = job.roster.contact(subject.target)
    deferred = contact and contact.problem
    fixed = fixed or (None if any(row.floors.values()) else DEFAULT_REPEATS)
    pace = 0 if deferred or not tasks else paces.get((subject.target, subject.model, row.suite.name))
    return {
        "subject": subject.label,
        "context": subject.context,
        "suite": row.suite.name,
        "trials": [tasks * (fixed or MIN_REPEATS), tasks * (fixed or MAX_REPEATS)],
        "estimate_s": None if pace is None else pace * tasks * (fixed or USUAL_REPEATS) / job.run.plan.config.jobs,
        "note": f"left for --resume: {deferred}" if deferred else None if tasks else row.why_stopped,
    }


def _earlier_paces(results: Path) -> dict[tuple[str | None, str, str], float]:
    """Seconds a trial, by target, model and suite, from the newest run that has any."""
    paces: dict[tuple[str | None, str, str], float] = {}
    for folder in run_folders(results)[:RECENT_RUNS]:
        with contextlib.suppress(UsageError), Store(folder) as store:
            targets = {subject.label: subject.target for subject in store.run().plan.subjects}
            times: dict[tuple[str | None, str, str], list[float]] = {}
            for trial in store.trials():
                if trial.status != "error":
                    times.setdefault((targets[trial.subject], trial.model, trial.suite), []).append(trial.duration_s)
            paces = {key: sum(each) / len(each) for key, each in times.items()} | paces
    return paces
