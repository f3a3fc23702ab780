"""From a run's trials to its report: ranked results, the gaps between them, and what to choose."""

import itertools
from collections import Counter

from agentbench.analysis.comparison import lead
from agentbench.analysis.progress import progress_of
from agentbench.analysis.recommendation import recommend
from agentbench.analysis.result import result_of
from agentbench.records.report import Gap, Headline, Report, Result, RunSummary
from agentbench.records.run import Run
from agentbench.records.suite import Snapshot
from agentbench.records.trial import Trial


def summarise(run: Run, snapshots: dict[str, Snapshot], trials: list[Trial]) -> Report:
    suites = {name: snapshot.suite for name, snapshot in snapshots.items()}
    rows = progress_of(run, suites, trials)
    results = [result_of(row, run, snapshots[row.suite.name]) for row in rows]
    prices = (serving.price for serving in run.servings.values() if serving.price)
    if price := run.plan.config.price or next(prices, None):
        for row, result in zip(rows, results, strict=True):
            if result.kind == "model" and row.trials:
                used = (
                    sum(t.metrics.get(name, 0) for t in row.trials) for name in ("prompt_tokens", "completion_tokens")
                )
                result.hosted_cost_usd = (
                    sum(tokens * dollars for tokens, dollars in zip(used, price, strict=True)) / 1e6
                )
    summary = RunSummary(
        id=run.id,
        status="complete" if all(result.complete for result in results) else "incomplete",
        started=run.started,
        wall_s=run.wall_s,
        config=run.plan.config,
        provenance=run.provenance,
    )
    return assemble([summary], results, trials)


def assemble(runs: list[RunSummary], results: list[Result], trials: list[Trial]) -> Report:
    places = {suite: place for place, suite in enumerate(dict.fromkeys(result.suite for result in results))}
    results = sorted(results, key=lambda each: (places[each.suite], *_standing(each)))
    for upper, lower in itertools.pairwise(results):
        measured = upper.suite == lower.suite and upper.kind not in ("command", "recording")
        gap = lead(upper, lower) if measured else None
        upper.tied_with_next = gap is not None and not gap.clear
    return Report(
        run=runs[0],
        merged=runs[1:],
        recommendation=recommend(results),
        results=results,
        baseline_gaps=_baseline_gaps(results),
        variant_gaps=_variant_gaps(results),
        trials=trials,
    )


def merge(reports: list[Report]) -> Report:
    """Several runs as one report. Rows stay apart, since other machines and days are other conditions."""
    if len(reports) == 1:
        return reports[0]
    labels = Counter(label for report in reports for label in {result.subject for result in report.results})
    versions = Counter(name for name, _ in {(each.suite, each.suite_digest) for r in reports for each in r.results})
    results, trials = [], []
    for number, report in enumerate(reports, 1):
        subjects = {label: f"{label} (run {number})" if count > 1 else label for label, count in labels.items()}
        suites = {
            each.suite: f"{each.suite} ({each.suite_digest[:6]})" if versions[each.suite] > 1 else each.suite
            for each in report.results
        }
        for result in report.results:
            results.append(
                result.model_copy(
                    deep=True, update={"subject": subjects[result.subject], "suite": suites[result.suite]}
                )
            )
            results[-1].tied_with_next = False
            for finding in results[-1].findings:
                finding.example = finding.example and f"{number}:{finding.example}"
        trials += [
            trial.model_copy(
                update={
                    "id": f"{number}:{trial.id}",
                    "subject": subjects[trial.subject],
                    "suite": suites[trial.suite],
                }
            )
            for trial in report.trials
        ]
    return assemble([report.run for report in reports], results, trials)


def headline_of(run: Run, report: Report | None = None) -> Headline:
    results = report.results if report else []
    best = next((each for each in results if each.score is not None and each.kind != "command"), None)
    return Headline(
        id=run.id,
        started=run.started,
        status=run.status,
        name=run.plan.config.name,
        subjects=[subject.label for subject in run.plan.subjects],
        suites=list(dict.fromkeys(pairing.suite for pairing in run.plan.pairings)),
        hardware=list(dict.fromkeys(each.hardware for each in results)),
        best=best and f"{best.subject} {round(best.score or 0, 2):g}/{best.max_score:g}",
    )


def _standing(result: Result) -> tuple[bool, float, float, float]:
    # A buried-fact suite gives a larger context more tasks, and there more points do mean better.
    share = (result.score or 0) / (1 if result.depth else result.max_score or 1)
    return result.score is None, -round(share, 9), -(result.solve_rate or 0), result.duration_s or 0


def _gap(behind: Result, ahead: Result, name: str) -> list[Gap]:
    if not (found := lead(ahead, behind)):
        return []
    low, high = (edge / found.max_score for edge in found.interval)
    share = found.difference / found.max_score
    return [
        Gap(
            subject=behind.subject,
            suite=behind.suite,
            behind=name,
            tasks=found.tasks,
            gap=share,
            interval=(low, high),
        )
    ]


def _baseline_gaps(results: list[Result]) -> list[Gap]:
    gaps = []
    for baseline in (result for result in results if result.baseline):
        rivals = (each for each in results if each.suite == baseline.suite and each.serving and each.score is not None)
        if best := next(
            (each for each in rivals if each.serving and not each.serving.model.remote and not each.baseline),
            None,
        ):
            gaps += _gap(best, baseline, baseline.subject)
    return gaps


def _variant_gaps(results: list[Result]) -> list[Gap]:
    originals = {(result.subject, result.suite): result for result in results}
    return [
        gap
        for result in results
        if (original := originals.get((result.subject, result.variant_of or "")))
        for gap in _gap(result, original, original.suite)
    ]
