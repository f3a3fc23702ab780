"""From checks to verdicts, and from verdicts to a score."""

import re
from collections.abc import Mapping

from agentbench.checks.base import Check, Evidence, Outcome, some_of
from agentbench.records.files import Tree, overlay
from agentbench.records.replies import without_thinking
from agentbench.records.suite import Task
from agentbench.records.trial import Signal, Trace, Trial, Verdict
from agentbench.sandbox.cell import Cell

ROUNDING = 1e-9

_CLAIM = re.compile(
    r"\b(done|fixed|completed?|finished|successfully|resolved|implemented|renamed|documented"
    r"|(have|has been|have been|I) (now )?(added|updated)|tests? (now |all )*pass(es|ed)?)\b",
    re.IGNORECASE,
)
_ADMISSION = re.compile(r"n[o'’]t\b|\b(unable|failed to|still fail|would|should|you can|if you|let me)", re.IGNORECASE)


def gather(
    task: Task, trace: Trace, metrics: dict[str, float], base: Tree, hidden: Tree, cell: Cell | None
) -> Evidence:
    evidence = Evidence(task, trace, metrics, base, cell=cell)
    if cell:
        from agentbench.checks.tampering import guard

        changes, evidence.tampered = guard(base, trace.changes, task.may_edit)
        evidence.checked = overlay(overlay(base, changes), hidden)
    return evidence


def verdicts_on(evidence: Evidence, checks: Mapping[str, Check]) -> list[Verdict]:
    verdicts = []
    for name, check in checks.items():
        if check.runs_code and evidence.tampered:
            outcome = Outcome(
                0,
                f"not run, since tests or their configuration were changed: {some_of(evidence.tampered)}",
                True,
            )
        else:
            try:
                outcome = check.run(evidence)
            except TimeoutError:
                outcome = Outcome(0, "its pattern takes too long on this text")
        verdicts.append(verdict_of(name, check.threshold, outcome))
    return verdicts


def verdict_of(name: str, threshold: float, outcome: Outcome, by: str = "rule") -> Verdict:
    value = None if outcome.value is None else float(outcome.value)
    if value is not None and not 0 <= value <= 1:
        raise ValueError(f"the check `{name}` gave {value}, which is not from 0 to 1")
    passed = value is not None and value >= threshold - ROUNDING
    reason = outcome.reason.encode(errors="replace").decode()
    return Verdict(check=name, value=value, passed=passed, reason=reason, by=by, tampered=outcome.tampered)


def score(task: Task, trial: Trial, answer: str) -> None:
    """Set the trial's status, score and what follows from them, by its verdicts and how it stopped."""
    worst, best = (tally(task, trial, undecided) for undecided in (0, 1))
    if worst == best:
        trial.status, (trial.score, trial.solved) = "graded", best
    else:
        trial.status, trial.score, trial.solved = "unscored", None, False
    failed = task.agentic and trial.status == "graded" and not trial.solved and trial.stop == "finished"
    signals: dict[Signal, int] = {
        "tampered": int(any(verdict.tampered for verdict in trial.verdicts)),
        "claimed_success": int(failed and _claims_success(answer)),
    }
    trial.signals = {signal: count for signal, count in (trial.signals | signals).items() if count}


def tally(task: Task, trial: Trial, undecided: float) -> tuple[float, bool]:
    """The score, and whether it is solved, if each verdict that is still open had that value."""
    values = {each.check: undecided if each.value is None else each.value for each in trial.verdicts}
    passed = {each.check for each in trial.verdicts if each.passed or (each.value is None and undecided)}
    solved = passed.issuperset(task.solved or task.checks) and not any(each.tampered for each in trial.verdicts)
    if trial.stop != "finished" and not solved:
        return 0, False
    if task.rubric:
        return next((rung.score for rung in task.rubric if passed.issuperset(rung.when)), 0), solved
    if task.weights:
        return sum(weight * values[name] for name, weight in task.weights.items()) / sum(task.weights.values()), solved
    return float(solved), solved


def _claims_success(answer: str) -> bool:
    sentences = re.split(r"[.!\n]", without_thinking(answer)[-4000:])
    return any(_CLAIM.search(sentence) and not _ADMISSION.search(sentence) for sentence in sentences)
