"""Whether a run of a command counts. The command itself can only veto."""

import functools
from typing import NamedTuple, get_args

from agentbench.checks.base import Check, Evidence, Outcome, some_of
from agentbench.records.command import TIME, CommandRun, RunStatus
from agentbench.records.gate import Gate
from agentbench.records.trial import Trial

STATUSES: tuple[RunStatus, ...] = get_args(RunStatus)
_gate = functools.lru_cache(256)(Gate.parse)


class ValidRun(Check):
    """Its reason is the run's status and why, and then a line for each note."""

    def run(self, evidence: Evidence) -> Outcome:
        if "run" not in evidence.trace.data:
            return Outcome(0, "only a timed command has runs that can be valid")
        run = CommandRun.model_validate(evidence.trace.data["run"])
        status, why = _status(run, evidence.metrics)
        lines = (f"{status}: {why}" if why else status, *run.notes)
        return Outcome(status == "ok", "\n".join(" ".join(line.split()) for line in lines))


class Standing(NamedTuple):
    status: str
    why: str
    notes: list[str]


def standing(trial: Trial) -> Standing:
    """Read back from a command's trial. A shared report has no reasons, so there a run is just ok or invalid."""
    if trial.status == "error":
        return Standing("infrastructure_failed", trial.error or "", [])
    first, *notes = (trial.verdicts[0].reason if trial.verdicts else "").split("\n")
    status, _, why = first.partition(": ")
    return Standing(status if status in STATUSES else "ok" if trial.solved else "invalid", why, notes)


def _status(run: CommandRun, metrics: dict[str, float]) -> tuple[RunStatus, str]:
    evaluation = run.evaluation
    if run.timed_out:
        return "command_failed", "it ran past its timeout"
    if not run.exited_as_expected:
        return "command_failed", f"it exited with {run.exit_code}, expected {run.expect_exit}"
    if run.emitted.errors:
        return "invalid_result", some_of(run.emitted.errors, "; ")
    if run.emitted.declared_valid is False:
        return "declared_invalid", "it declared itself invalid"
    if evaluation and evaluation.exit_code:
        ending = "ran past the timeout" if evaluation.timed_out else f"exited with {evaluation.exit_code}"
        return "evaluator_failed", f"the evaluator {ending}"
    if evaluation and evaluation.errors:
        return "invalid_result", some_of(evaluation.errors, "; ")
    if evaluation and evaluation.declared_valid is False:
        return "evaluator_failed", "the evaluator declared it invalid"
    values = {TIME: run.duration_s * 1000, "exit_code": run.exit_code} | metrics
    unmet = [f"it fails {gate.shortfall(values)}" for gate in map(_gate, run.require) if not gate.holds(values)]
    unmet += [f"the required artifact {path} is missing" for path in run.missing_artifacts]
    return ("constraint_failed", "; ".join(unmet)) if unmet else ("ok", "")
