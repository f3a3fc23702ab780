"""From one pairing's trials to its row in the results."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from agentbench.analysis.describe import describe
from agentbench.analysis.findings import findings
from agentbench.analysis.intervals import Sample, extremes, interval, total
from agentbench.analysis.progress import Progress
from agentbench.analysis.rates import pass_all_k, pass_at_k
from agentbench.analysis.tiers import tier_of, tiers_spanned
from agentbench.records.report import Depth, Result, Speed, TaskResult
from agentbench.records.run import Run
from agentbench.records.suite import Snapshot
from agentbench.records.trial import Trial

SPEED_SCALE = {
    200: "instant",
    100: "very fast",
    50: "fast",
    25: "responsive",
    12: "usable",
    4: "slow",
    0: "very slow",
}
"""The least tokens a second for each label."""
FOUND_ENOUGH = 0.9
MOST_K = 3


def samples_of(tasks: Iterable[TaskResult]) -> list[Sample]:
    return [Sample(task.levels, tuple(task.scores), task.missing) for task in tasks]


def result_of(progress: Progress, run: Run, snapshot: Snapshot) -> Result:
    subject, serving, suite, trials = progress.subject, progress.serving, progress.suite, progress.trials
    tasks = _task_results(progress)
    samples = samples_of(tasks)
    graded = [trial for trial in trials if trial.status == "graded"]
    attempted = [trial for trial in trials if trial.status != "error"]
    result = Result(
        subject=subject.label,
        model=subject.model,
        agent=subject.persona.name if subject.persona and suite.agentic else None,
        context=progress.context,
        suite=suite.name,
        score=round(total(samples), 9) if graded else None,
        max_score=sum(task.max_score for task in progress.tasks or progress.chosen),
        interval=None,
        tier=None,
        solve_rate=fmean(trial.solved for trial in graded) if graded else None,
        trials=len(trials),
        errors=len(trials) - len(attempted),
        unscored=len(attempted) - len(graded),
        findings=[]
        if subject.command or subject.recording
        else findings(progress, run.plan.config.limits(suite.defaults)),
        kind=subject.kind,
        baseline=subject.baseline,
        run=run.id,
        hardware=run.provenance.machine.label
        if subject.kind != "model"
        else (serving and serving.hardware) or "unknown",
        serving=serving,
        context_requested=subject.context,
        suite_digest=snapshot.digest,
        agentic=suite.agentic,
        bundled=snapshot.bundled,
        whole_suite=len(progress.chosen) == len(suite.tasks),
        variant_of=suite.variant_of,
        complete=progress.complete,
        stopped=progress.why_stopped,
        tier_floors=progress.floors,
        judged=sum(any(verdict.by.startswith("judge") for verdict in trial.verdicts) for trial in trials),
        categories=_categories(tasks),
        depth=_depth(progress, tasks),
        tasks=tasks,
    )
    if graded:
        low, high = interval(samples)
        result.interval = round(low, 9), round(high, 9)
        _add_tier(result, progress, samples)
        _add_rates(result)
    if attempted:
        _add_costs(result, attempted)
    return result


def _task_results(progress: Progress) -> list[TaskResult]:
    due = Counter(task.id for task, _ in progress.due())
    results = []
    for task in progress.tasks:
        levels, scores, missing = progress.sample(task, due[task.id])
        solved = sum(trial.solved for trial in progress.by_task.get(task.id, {}).values())
        results.append(
            TaskResult(
                task=task.id,
                title=task.title,
                category=task.category,
                levels=levels,
                scores=list(scores),
                solved=solved,
                missing=missing,
            )
        )
    return results


def _add_tier(result: Result, progress: Progress, samples: list[Sample]) -> None:
    floors = result.tier_floors
    if not floors:
        result.no_tier_because = "only a whole suite gets one" if progress.suite.tier_floors else None
        return
    assert result.score is not None and result.interval
    result.tiers_spanned = tiers_spanned(*result.interval, floors)
    doubts = {}
    if any(sample.missing or not sample.scores for sample in samples):
        doubts["trials without a score"] = samples
    if any(trial.stop == "timeout" for trial in progress.trials):
        doubts["timeouts"] = [
            _without_timeouts(sample, progress, task) for sample, task in zip(samples, result.tasks, strict=True)
        ]
    for doubt, these in doubts.items():
        if len({tier_of(score, floors) for score in (*extremes(these), result.score)}) > 1:
            result.no_tier_because = f"{doubt} could change it"
            return
    result.tier = tier_of(result.score, floors)


def _without_timeouts(sample: Sample, progress: Progress, task: TaskResult) -> Sample:
    """A slow machine is not a bad model, so here a trial that ran out of time has no score."""
    trials = progress.by_task.get(task.task, {}).values()
    kept = tuple(each.score for each in trials if each.score is not None and (each.solved or each.stop != "timeout"))
    return Sample(sample.levels, kept, sample.repeats - len(kept))


def _add_rates(result: Result) -> None:
    counts = [(task.solved, len(task.scores)) for task in result.tasks if task.scores]
    result.k = min(MOST_K, *(graded for _, graded in counts))
    result.pass_at_k, result.pass_all_k = pass_at_k(counts, result.k), pass_all_k(counts, result.k)
    if result.k > 1:
        result.majority_solved = fmean(2 * solved > graded for solved, graded in counts)


def _add_costs(result: Result, trials: list[Trial]) -> None:
    values: dict[str, list[float]] = defaultdict(list)
    for trial in trials:
        for name, value in trial.metrics.items():
            values[name].append(value)
    result.duration_s = fmean(trial.duration_s for trial in trials)
    result.tool_calls = fmean(trial.tool_calls for trial in trials)
    result.metrics = {name: fmean(each) for name, each in values.items()}
    if result.kind != "model":
        return
    if speeds := values.get("tokens_per_s"):
        spread = describe(speeds)
        label = next(name for least, name in SPEED_SCALE.items() if spread.median >= least)
        estimated = "tokens_estimated" in values
        result.speed = Speed(
            median=spread.median, peak=spread.max, spread=spread.stdev, label=label, estimated=estimated
        )
    spent = {name: sum(values.get(f"{name}_s", [])) for name in ("prefill", "generation", "tools", "model")}
    waiting = spent.pop("model")
    result.time_split = {
        "load": (result.serving and result.serving.load_s) or 0,
        **spent,
        "other server time": max(0, waiting - spent["prefill"] - spent["generation"]),
        "agentbench": max(0, result.duration_s * len(trials) - waiting - spent["tools"]),
    }


def _categories(tasks: list[TaskResult]) -> dict[str, tuple[float, float]]:
    categories: dict[str, tuple[float, float]] = {}
    for task in tasks:
        if task.category and task.mean is not None:
            score, most = categories.get(task.category, (0, 0))
            categories[task.category] = score + task.mean, most + task.max_score
    return categories


def _depth(progress: Progress, results: list[TaskResult]) -> Depth | None:
    counts: dict[int, list[TaskResult]] = defaultdict(list)
    for task, result in zip(progress.tasks, results, strict=True):
        if task.haystack:
            counts[task.haystack.tokens].append(result)
    if not counts:
        return None
    found, effective, holding = {}, None, True
    for tokens, tasks in sorted(counts.items()):
        solved, graded = sum(each.solved for each in tasks), sum(len(each.scores) for each in tasks)
        if graded:
            found[tokens] = solved / graded
        holding = holding and solved >= FOUND_ENOUGH * (graded + sum(each.missing for each in tasks))
        effective = tokens if holding else effective
    return Depth(
        advertised=progress.serving.model.max_context if progress.serving else None,
        effective=effective,
        found=found,
    )
