"""Reports that are safe to publish: built from an allow-list, and checked once more as text."""

import ipaddress
import os
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from agentbench.analysis.findings import CAUSES
from agentbench.analysis.summary import assemble
from agentbench.errors import UsageError
from agentbench.records.report import Finding, Report, Result, RunSummary
from agentbench.records.run import Config, Provenance
from agentbench.records.subject import Model, Serving
from agentbench.records.suite import Limits
from agentbench.records.trial import Trial, Verdict

# A field that is added to a record later stays private until it is listed here.
RESULT = """agent context suite score max_score interval tier solve_rate trials errors unscored kind baseline run
    hardware context_requested suite_digest agentic bundled whole_suite variant_of complete stopped tier_floors
    tiers_spanned no_tier_because k pass_at_k pass_all_k majority_solved judged categories duration_s tool_calls metrics
    speed time_split depth hosted_cost_usd tasks"""
TRIAL = "id kind agent suite task repeat status stop score solved duration_s tool_calls metrics signals seed"
MODEL = "digest family parameters quantisation size_bytes max_context tools chats remote"
SERVING = "server server_version context memory_bytes vram_bytes load_s hardware price refused_settings"
NUMBERS_ONLY = ("too_slow", "context_capped", "context_not_guaranteed", "spilled_to_cpu", "tools_unsupported")
"""Findings whose whole message is agentbench's own. The others can quote a server."""

_PUBLIC_HUBS = r"(?:hf\.co|huggingface\.co|registry\.ollama\.ai)/"
_LEAKS = {
    "a URL": r"\b[a-z][a-z0-9+]{1,12}:\\?//(?!www\.w3\.org/)[\w\[]\S*",
    "an address": r"(?<![\w.-])(?<!version )(?:\d{1,3}\.){3}\d{1,3}(?![\w-]|\.\d)",
    "a host": r"\blocalhost\b|(?<![\w.-])[a-z][\w-]*(?:\.[\w-]+)*"
    r"\.(?:local|lan|home|internal|corp|localdomain|arpa|com|net|org|io|dev)\b(?![\w(-])",
    "a path": r"""(?<![^\s"'=(|>,\[])(?:(?:\\?~|\.\.?)?/[\w.@+-]+/[\w.@+/-]*|\\?~/[\w.-]+|[A-Z]:\\+\w\S*)""",
}
_IPV6 = re.compile(r"(?<![\w:])[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7}(?![\w:(-])", re.IGNORECASE)


def public_name(model: str) -> str:
    """Some servers name a model by its file's path, or by the private registry that it came from."""
    if re.match(r"[/~.]|[A-Za-z]:\\", model) or (model.endswith(".gguf") and not re.match(_PUBLIC_HUBS, model)):
        return re.split(r"[/\\]", model.rstrip("/\\"))[-1]
    host, slash, rest = model.partition("/")
    return rest if slash and re.search(r"[.:]|^localhost$", host) and not re.match(_PUBLIC_HUBS, model) else model


def shared(report: Report) -> Report:
    labels = _labels(report.results)
    results = [
        Result(
            **_allowed(result, RESULT),
            subject=labels[result.subject],
            model=labels[result.subject] if result.kind == "command" else public_name(result.model),
            findings=list(map(_finding, result.findings)),
            serving=result.serving and _serving(result.serving),
        )
        for result in report.results
    ]
    models = {result.subject: result.model for result in results}
    trials = [
        Trial(
            **_allowed(trial, TRIAL),
            subject=labels[trial.subject],
            model=models[labels[trial.subject]],
            verdicts=[
                Verdict(**_allowed(each, "check value passed tampered"), reason="", by=each.by.partition(":")[0])
                for each in trial.verdicts
            ],
        )
        for trial in report.trials
    ]
    return assemble([_run(run) for run in (report.run, *report.merged)], results, trials)


def guard(text: str, private: Iterable[str] = ()) -> str:
    """The text, unless it still holds an address, a host, a path or one of the `private` names."""
    for what, found in _leaks(text, private):
        raise UsageError(
            f"Nothing was written: it would give away {what}, `{found[:80]}`.\n"
            "That is in a label that you chose, such as a box's hardware, a suite, a task or a persona. Rename it."
        )
    return text


def private_names(report: Report) -> list[str]:
    """This machine's name, where it is not an everyday word, and the servers' hosts."""
    hosts = [urlsplit(url).hostname or "" for run in (report.run, *report.merged) for url in run.config.base_url]
    return [name for name in (os.uname().nodename, *hosts) if len(name) >= 6 and re.search(r"[\d.-]", name)]


def _leaks(text: str, private: Iterable[str]) -> Iterable[tuple[str, str]]:
    for what, pattern in _LEAKS.items():
        for match in re.finditer(pattern, text):
            if what != "an address" or _is_address(match[0]):
                yield what, match[0]
    yield from (
        ("an address", match[0])
        for match in _IPV6.finditer(text)
        if _is_address(match[0]) and re.search(r"\d", match[0])
    )
    yield from (
        ("a host", name) for name in private if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text, re.IGNORECASE)
    )


def _is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    # No machine has an address that starts with 0, and many programs have such a version.
    return not text.startswith("0.")


def _allowed(record: object, names: str) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names.split()}


def _labels(results: list[Result]) -> dict[str, str]:
    """A label can name a box or a command, so each is made again from what may be shown."""
    subjects = list({result.subject: result for result in reversed(results)}.values())[::-1]
    labels: dict[str, str] = {}
    for result in subjects:
        namesakes = [other for other in subjects if other.model == result.model]
        label = "command" if result.kind == "command" else public_name(result.model)
        if len({other.context_requested for other in namesakes}) > 1:
            label += f" @{result.context_requested}"
        if len({other.hardware for other in namesakes}) > 1:
            label += f" on {result.hardware}"
        if result.agent and len({other.agent for other in namesakes}) > 1:
            label += f" ({result.agent})"
        label += " [scripted]" * (result.kind == "scripted")
        labels[result.subject] = f"{label} #{len(labels) + 1}" if label in labels.values() else label
    return labels


def _finding(finding: Finding) -> Finding:
    if finding.code in NUMBERS_ONLY:
        return finding
    cause = CAUSES[finding.code]
    return Finding(
        **_allowed(finding, "code count points example"),
        message=f"{cause.what}. {cause.advice}".strip(),
        advice=cause.advice,
    )


def _serving(serving: Serving) -> Serving:
    model = Model(**_allowed(serving.model, MODEL), name=public_name(serving.model.name))
    return Serving(**_allowed(serving, SERVING), model=model, beside=["another model"] * bool(serving.beside))


def _run(run: RunSummary) -> RunSummary:
    config = Config(**_allowed(run.config, " ".join([*Limits.model_fields, "context jobs price"])))
    config.suite = list(run.provenance.suites)
    provenance = Provenance(**_allowed(run.provenance, "machine versions sandbox suites"))
    # A kernel's release can hold the name of whoever built it.
    provenance.machine = provenance.machine.model_copy(update={"os": provenance.machine.os.partition(" ")[0]})
    provenance.history = [re.sub(r"(, though|:) .*", "", entry) for entry in run.provenance.history]
    return RunSummary(**_allowed(run, "id status started wall_s"), config=config, provenance=provenance)
