"""benchmark.json and experiment.json, from the store alone."""

from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from pydantic_core import to_json

from agentbench.analysis.describe import describe
from agentbench.checks.valid_run import STATUSES, standing
from agentbench.records.command import SCHEMA_VERSION, Command, CommandRun, Watched
from agentbench.records.report import Report
from agentbench.records.run import Run
from agentbench.records.trial import Trial
from agentbench.reports.files import write_atomically
from agentbench.store.store import Store
from agentbench.subjects.command.folders import own_folder
from agentbench.subjects.command.watching import local_time

Json = dict[str, Any]


class _Ran(NamedTuple):
    trial: Trial
    facts: CommandRun
    samples: dict[str, list[list[float]]]


def export(store: Store, report: Report) -> None:
    run = store.run()
    commands = {subject.label: subject.command for subject in run.plan.subjects if subject.command}
    benchmarks = {}
    for label, command in commands.items():
        trials = sorted((trial for trial in report.trials if trial.subject == label), key=lambda trial: trial.repeat)
        benchmarks[label] = _benchmark(run, command, trials, store)
        _write(own_folder(store.folder, *command.place) / "benchmark.json", benchmarks[label])
    if any(command.order for command in commands.values()):
        _write(store.folder / "experiment.json", _experiment(run, commands, benchmarks, report.trials))


def _write(path: Path, content: Json) -> None:
    write_atomically(path, to_json(content, indent=2).decode() + "\n")


def _heading(run: Run) -> Json:
    return {
        "schema_version": SCHEMA_VERSION,
        "tool": "agentbench",
        "tool_version": run.provenance.versions.get("agentbench"),
        "name": run.plan.config.name,
        "message": run.plan.config.message or "",
        "runs_requested": run.plan.config.runs,
        "interrupted": run.status != "complete",
    }


def _benchmark(run: Run, command: Command, trials: list[Trial], store: Store) -> Json:
    ran = {}
    for trial in (trial for trial in trials if trial.status != "error"):
        data = store.trace(trial.id).data
        ran[trial.id] = _Ran(trial, CommandRun.model_validate(data["run"]), data.get("samples", {}))
    measured = list(ran.values())
    statuses = Counter(standing(trial).status for trial in trials)
    successful = sum(each.facts.exited_as_expected for each in measured)
    times = {each.trial.repeat: round(each.trial.duration_s * 1000, 6) for each in measured}
    valid = {trial.repeat for trial in trials if trial.solved}
    return _heading(run) | {
        "variant": command.variant,
        "command": command.line,
        "evaluator": command.evaluate or "",
        "expect_exit": command.expect_exit,
        "constraints": command.require,
        "required_artifacts": command.require_artifacts,
        "runs_completed": len(trials),
        "runs_successful": successful,
        "runs_failed": len(trials) - successful,
        "runs_valid": len(valid),
        "runs_invalid": len(trials) - len(valid),
        "success_rate": _tidy(100 * successful / len(trials)) if trials else None,
        "validity": {status: statuses[status] for status in STATUSES},
        "timing": {"unit": "milliseconds"} | _both_ways(times, valid),
        "metrics": _metrics(command, measured, valid),
        "processes": [_process(each, measured) for each in command.watched],
        "environment": {"os": run.provenance.machine.os.partition(" ")[0], "shell": command.shell, "pwd": command.cwd},
        "provenance": {"config_fingerprint": command.fingerprint(run.plan.config.runs)} | _provenance(run, command),
        "runs": [_one_run(trial, ran[trial.id].facts if trial.id in ran else None) for trial in trials],
    }


def _metrics(command: Command, measured: list[_Ran], valid: set[int]) -> Json:
    series: dict[str, dict[int, float]] = {}
    units = dict(command.units)
    for trial, facts, _ in measured:
        units |= facts.units
        for name, value in facts.reported.items():
            series.setdefault(name, {})[trial.repeat] = value
    return {
        name: {"unit": units.get(name), "goal": command.goals.get(name)} | _both_ways(values, valid)
        for name, values in series.items()
    }


def _both_ways(by_run: dict[int, float], valid: set[int]) -> Json:
    return _summary(list(by_run.values())) | {
        "valid_only": _summary([value for number, value in by_run.items() if number in valid]),
        "values": list(by_run.values()),
        "runs": list(by_run),
    }


def _summary(values: list[float]) -> Json:
    """With no values there is no mean, and 0 would pass for one."""
    names = ("mean", "median", "min", "max", "p95", "p99")
    if not values:
        return {"count": 0} | dict.fromkeys((*names, "stddev"))
    spread = describe(values)
    figures = {name: getattr(spread, name) for name in names} | {"stddev": spread.stdev or 0}
    return {"count": spread.count} | {name: _tidy(figure) for name, figure in figures.items()}


def _tidy(value: float) -> float:
    """Without the last bits of rounding, and whole where it is, so that a script can compare it as text."""
    value = value if value == int(value) else float(f"{value:.14g}")
    return int(value) if value == int(value) and abs(value) < 2**63 else value


def _one_run(trial: Trial, facts: CommandRun | None) -> Json:
    status, why, notes = standing(trial)
    entry: Json = {"run_number": trial.repeat, "status": status, "valid": trial.solved, "error": why or None}
    if facts is None:
        return entry | {"exit_code": None, "duration_ms": None}
    evaluation = facts.evaluation
    return entry | {
        "exit_code": facts.exit_code,
        "timed_out": facts.timed_out,
        "start": local_time(facts.started),
        "end": local_time(facts.started + facts.duration_s),
        "duration_seconds": trial.duration_s,
        "duration_ms": round(trial.duration_s * 1000, 6),
        "stdout_bytes": facts.stdout_bytes,
        "stderr_bytes": facts.stderr_bytes,
        "metrics": facts.reported,
        "evidence": facts.emitted,
        "evaluation": evaluation and evaluation.model_dump() | {"valid": evaluation.declared_valid},
        "processes": {
            name: {"cpu_percent": usage.cpu_percent, "memory_mb": usage.memory_mb}
            for name, usage in facts.processes.items()
        },
        "notes": notes,
    }


def _process(watched: Watched, measured: list[_Ran]) -> Json:
    name = watched.name
    usages = [each.facts.processes[name] for each in measured if name in each.facts.processes]
    samples = [sample for each in measured for sample in each.samples.get(name, [])]
    cpu: Json = dict.fromkeys(("mean", "min", "max"))
    memory: Json = dict.fromkeys(("mean", "min", "max", "initial", "final", "delta"))
    if usages and samples:
        _, percents, sizes = zip(*samples, strict=True)
        mean = fmean([each.cpu_percent for each in usages], [each.seconds for each in usages])
        cpu = {"mean": round(mean, 2), "min": min(percents), "max": max(percents)}
        initial, final = usages[0].initial_memory_mb, sizes[-1]
        memory = {"mean": round(fmean(sizes), 2), "min": min(sizes), "max": max(sizes)}
        memory |= {"initial": initial, "final": final, "delta": round(final - initial, 2)}
    return {
        "name": name,
        "pid": usages[-1].pid if usages else watched.pid,
        "port": watched.port,
        "cpu": {"unit": "percent"} | cpu,
        "memory": {"unit": "megabytes"} | memory,
    }


def _provenance(run: Run, command: Command) -> Json:
    source = run.provenance
    system = dict(zip(("os", "kernel", "arch"), source.machine.os.split(" "), strict=False))
    resumes = [entry.partition(" ") for entry in source.history if " resumed" in entry]
    return {
        "started": run.started,
        "machine": source.machine.model_dump() | system,
        "tools": source.versions,
        **({"git": source.git} if source.git else {}),
        "environment": {"captured": source.environment, "omitted_count": command.variables_omitted},
        "resumes": [{"at": when, "forced": "--force-resume" in what, "note": what} for when, _, what in resumes],
    }


def _experiment(run: Run, commands: dict[str, Command], benchmarks: dict[str, Json], trials: list[Trial]) -> Json:
    first = next(iter(commands.values()))
    counts = ("runs_completed", "runs_valid")
    return _heading(run) | {
        "order": first.order,
        "seed": run.plan.config.seed,
        "warmup": first.warmup,
        "goals": first.goals,
        "variants": {
            label: {"command": command.line, "result": "/".join((*command.place, "benchmark.json"))}
            | {name: benchmarks[label][name] for name in counts}
            for label, command in commands.items()
        },
        "execution_order": [{"variant": trial.subject, "run": trial.repeat} for trial in trials],
        "provenance": _provenance(run, first),
    }
