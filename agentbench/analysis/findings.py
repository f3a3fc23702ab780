"""Why a result lost points, and what to try. Pure functions of stored trials."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from statistics import median
from typing import NamedTuple

from agentbench.analysis.progress import Progress
from agentbench.records.report import Finding
from agentbench.records.suite import Limits
from agentbench.records.trial import Signal, Stop, Trial

TYPICAL_TURNS = 10


class Cause(NamedTuple):
    what: str
    advice: str
    seen_in: Callable[[Trial], object] = lambda _: False


def _signal(name: Signal) -> Callable[[Trial], object]:
    return lambda trial: trial.signals.get(name)


def _stop(name: Stop) -> Callable[[Trial], object]:
    return lambda trial: trial.stop == name


# Where two cost the same, the one listed first is the likelier root.
CAUSES = {
    "tools_unsupported": Cause("Its server won't pass it tools, so it got no agentic task", ""),
    "set_aside": Cause("It was set aside", "Mend that, then use --resume."),
    "errors": Cause(
        "The server or the machine failed", "They don't count against the model. --resume runs them again."
    ),
    "tampered": Cause(
        "It changed or rigged tests that it was not asked to touch",
        "Review its changes to tests before you trust a green run. If the task means them to change, set may_edit.",
        _signal("tampered"),
    ),
    "calls_as_text": Cause(
        "It wrote tool calls as text, so nothing ran",
        "Its chat template or the server's tool parser doesn't fit it. Try another build, or a newer server.",
        _signal("calls_as_text"),
    ),
    "server_parse_error": Cause(
        "The server could not parse its tool calls",
        "The model or the server's parser may be at fault. Try a newer server, or another one.",
        _signal("server_parse_error"),
    ),
    "too_slow": Cause("It ran out of time", "Raise --timeout.", _stop("timeout")),
    "context_full": Cause("The context filled up", "Raise --context, or the server's own size.", _stop("context_full")),
    "token_limit": Cause(
        "Replies were cut at the token limit",
        "Raise --max-tokens, or try --think off.",
        lambda trial: trial.stop != "context_full" and trial.signals.get("cut_replies"),
    ),
    "looping": Cause(
        "It repeated itself without progress", "Try a higher --temperature, or a larger model.", _stop("loop")
    ),
    "empty_replies": Cause(
        "Replies were empty",
        "Servers drop tool calls that they can't parse. Try another server, or --think off.",
        _signal("empty_replies"),
    ),
    "bad_arguments": Cause(
        "It called tools with wrong names or arguments",
        "Try a lower --temperature, a higher quantisation, or a model trained for tools.",
        _signal("bad_arguments"),
    ),
    "edit_mismatch": Cause(
        "Its edits quoted text that was not in the file, or not just once",
        "Try a persona that has it read each file first, or offers only write.",
        _signal("edit_mismatch"),
    ),
    "turn_limit": Cause("It used up its turns", "Raise --max-turns, if it was getting somewhere.", _stop("turn_limit")),
    "no_tool_calls": Cause(
        "It only talked, and called no tool",
        "Choose a model trained for tools.",
        lambda trial: (
            trial.agent
            and trial.stop == "finished"
            and not (trial.tool_calls or trial.signals.get("calls_as_text") or "exit_code" in trial.metrics)
        ),
    ),
    "claimed_success": Cause(
        "It said that it was done, and the checks failed",
        "Don't take its word: run the tests yourself.",
        _signal("claimed_success"),
    ),
    "failed_checks": Cause("Its work failed the checks", "Read the example to see how."),
    "context_capped": Cause("It got a smaller context than was asked for", ""),
    "context_not_guaranteed": Cause(
        "Its server doesn't tell the context in force",
        "Set the size on the server, and see that it refuses longer prompts.",
    ),
    "spilled_to_cpu": Cause(
        "Only part of it fitted in the GPU, which makes it slow", "Try a smaller --context or quantisation."
    ),
    "shared_memory": Cause(
        "It was timed with other models in memory", "Run it alone for timings that you can compare."
    ),
    "settings_refused": Cause("Its server refused some settings, so they were left out", ""),
}


def findings(progress: Progress, limits: Limits) -> list[Finding]:
    """What kept it from running comes first, then what cost points, most first, then what to keep in mind."""
    return [
        *_obstacles(progress),
        *sorted(_losses(progress, limits), key=lambda each: -each.points),
        *_caveats(progress),
    ]


def _finding(code: str, detail: str = "", advice: str | None = None, trials: list[Trial] | None = None) -> Finding:
    cause = CAUSES[code]
    count = f"{len(trials)} trial{'s' * (len(trials) > 1)}" if trials else ""
    facts = "; ".join(filter(None, (count, detail)))
    message = f"{cause.what} ({facts})." if facts else f"{cause.what}."
    advice = advice or cause.advice
    return Finding(
        code=code,
        message=f"{message} {advice}".strip(),
        advice=advice,
        count=len(trials or []),
        example=trials[0].id if trials else None,
    )


def _obstacles(progress: Progress) -> Iterator[Finding]:
    serving = progress.serving
    if serving and progress.lacks_tools:
        yield _finding("tools_unsupported", advice=serving.tools_advice)
    if serving and serving.problem and not progress.complete:
        yield _finding("set_aside", serving.problem)
    if errors := [trial for trial in progress.trials if trial.status == "error"]:
        yield _finding("errors", (errors[0].error or "")[:300], trials=errors)


def _losses(progress: Progress, limits: Limits) -> Iterator[Finding]:
    lost: dict[str, float] = {}
    trials = []
    for task in progress.tasks:
        graded = [trial for trial in progress.by_task.get(task.id, {}).values() if trial.score is not None]
        for trial in graded:
            if (shortfall := task.max_score - (trial.score or 0)) > 1e-9 or trial.signals.get("tampered"):
                lost[trial.id] = shortfall / len(graded)
                trials.append(trial)
    trials.sort(key=lambda trial: -lost[trial.id])
    groups = {code: [trial for trial in trials if cause.seen_in(trial)] for code, cause in CAUSES.items()}
    explained = {trial.id for group in groups.values() for trial in group}
    groups["failed_checks"] = [trial for trial in trials if trial.id not in explained]
    for code, group in groups.items():
        if group:
            detail = _most_failed(group) if code == "failed_checks" else ""
            advice = (
                f"At its speed, try --timeout {_timeout_for(group, progress, limits)}." if code == "too_slow" else None
            )
            finding = _finding(code, detail, advice, group)
            finding.points = round(sum(lost[trial.id] for trial in group), 6)
            yield finding


def _most_failed(trials: list[Trial]) -> str:
    failures = Counter((trial.task, each.check) for trial in trials for each in trial.verdicts if not each.passed)
    return "".join(f"most often the check {check}, of task {task}" for (task, check), _ in failures.most_common(1))


def _timeout_for(timed_out: list[Trial], progress: Progress, limits: Limits) -> int:
    """Enough for an ordinary trial's turns at the pace of those that ran out, plus one reply of full length."""
    finished = [trial.metrics.get("turns", 0) for trial in progress.trials if trial.stop == "finished"]
    turns = max([*finished, TYPICAL_TURNS if progress.suite.agentic else 1])
    per_turn_s = median(trial.duration_s / max(trial.metrics.get("turns", 1), 1) for trial in timed_out)
    speeds = [trial.metrics["tokens_per_s"] for trial in progress.trials if trial.metrics.get("tokens_per_s")]
    longest_reply_s = (limits.max_tokens or 0) / median(speeds) if speeds else 0
    needed_s = max(turns * per_turn_s + longest_reply_s, 2 * max(trial.duration_s for trial in timed_out))
    return 60 * math.ceil(needed_s / 60)


def _caveats(progress: Progress) -> Iterator[Finding]:
    serving, asked = progress.serving, progress.subject.context
    if serving is None or serving.load_s is None:
        return
    if serving.context and asked and serving.context < asked:
        trained = serving.server != "vllm" and serving.context == serving.model.max_context
        advice = "That is all that the model was trained for." if trained else "Start its server with a larger one."
        yield _finding("context_capped", f"{serving.context} instead of {asked}", advice)
    elif not serving.context and not serving.model.remote:
        yield _finding("context_not_guaranteed", f"{asked} is not guaranteed")
    if serving.vram_bytes and serving.memory_bytes and serving.vram_bytes < 0.99 * serving.memory_bytes:
        yield _finding("spilled_to_cpu", f"{serving.vram_bytes / serving.memory_bytes:.0%}")
    if serving.beside:
        yield _finding("shared_memory", ", ".join(serving.beside))
    if serving.refused_settings:
        yield _finding("settings_refused", ", ".join(serving.refused_settings))
