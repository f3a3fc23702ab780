"""The scorecard: a flat JSON summary for programs that route work between models."""

import json
from statistics import median
from typing import Any

from agentbench.records.report import Report, Result
from agentbench.records.trial import Trial
from agentbench.version import __version__


def render(report: Report) -> str:
    trials: dict[tuple[str, str], list[Trial]] = {}
    for trial in report.trials:
        if trial.status != "error":
            trials.setdefault((trial.subject, trial.suite), []).append(trial)
    models = {result.subject: result.model for result in report.results}
    card = {
        "schema_version": 1,
        "run": {"id": report.run.id, "date": report.run.started[:10], "agentbench_version": __version__},
        "cells": [_cell(result, trials.get((result.subject, result.suite), [])) for result in report.results],
        "context_depth": [
            {
                "model": result.model,
                "advertised": result.depth.advertised,
                "effective_90pct": result.depth.effective or 0,
            }
            for result in report.results
            if result.depth
        ],
        "baseline_gaps": [
            {
                "capability": gap.suite,
                "local_champion": models[gap.subject],
                "frontier": models[gap.behind],
                "gap": gap.gap,
                "interval": gap.interval,
            }
            for gap in report.baseline_gaps
        ],
    }
    return json.dumps(card, indent=2, ensure_ascii=False) + "\n"


def _cell(result: Result, trials: list[Trial]) -> dict[str, Any]:
    first_tokens = [trial.metrics["first_token_s"] for trial in trials if "first_token_s" in trial.metrics]
    judges = (verdict.by for trial in trials for verdict in trial.verdicts if verdict.by.startswith("judge"))
    return {
        "model": result.model,
        "box": result.hardware,
        "context": result.context,
        "capability": result.suite,
        "agent": result.agent,
        "scripted": result.kind == "scripted",
        "quality": None if result.score is None else result.score / result.max_score,
        "pass_rate": result.solve_rate,
        "latency_p50_s": median(trial.duration_s for trial in trials) if trials else None,
        "tokens_per_s": result.speed and result.speed.median,
        "ttft_p50_s": median(first_tokens) if first_tokens else None,
        **{
            name: int(sum(trial.metrics.get(name, 0) for trial in trials))
            for name in ("prompt_tokens", "completion_tokens")
        },
        "judge": next((by.removeprefix("judge:") for by in judges), None),
        "cases": len(result.tasks),
        "errors": result.errors,
        "unscored": result.unscored,
    }
