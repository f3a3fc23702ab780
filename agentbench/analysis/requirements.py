"""Holds results to the conditions of `--require`."""

from collections.abc import Iterable

from agentbench.errors import UsageError, suggest
from agentbench.records.gate import Gate, Values
from agentbench.records.report import Result

FIELDS = (
    *("score", "max_score", "tier", "solve_rate", "pass_at_k", "pass_all_k", "trials", "errors", "unscored"),
    *("duration_s", "tool_calls", "context", "subject", "model", "agent", "suite"),
)
METRICS = ("tokens_per_s", "first_token_s", "prompt_tokens", "completion_tokens", "turns")
NAMES = (*FIELDS, "low", "high", "invalid_share", *METRICS)
ALL_VALID = "invalid_share == 0"
"""What a command's `--require`, which holds for each run, comes to for its result."""


def parse_gates(texts: Iterable[str], names: Iterable[str] = NAMES) -> list[Gate]:
    gates, known = [Gate.parse(text) for text in texts], list(names)
    for gate in gates:
        for name in sorted(gate.names.difference(known)):
            raise UsageError(
                f"--require names `{name}`, which isn't measured. {suggest(name, known)} Text needs quotes."
            )
    return gates


def values_of(result: Result) -> dict[str, float | str | None]:
    low, high = result.interval or (None, None)
    values = {name: result.metrics.get(name) for name in METRICS} | {"low": low, "high": high}
    return values | {"invalid_share": invalid_share(result)} | {name: getattr(result, name) for name in FIELDS}


def invalid_share(result: Result) -> float | None:
    """Of a command's runs."""
    valid = sum(task.solved for task in result.tasks)
    return (result.trials - valid) / result.trials if result.kind == "command" and result.trials else None


def unmet(gates: list[Gate], name: str, values: Values) -> list[str]:
    return [f"{name} fails {gate.shortfall(values)}" for gate in gates if not gate.holds(values)]
