"""Holds results to the conditions of `--require`."""

from collections.abc import Iterable, Mapping

from agentbench.analysis.gate import Gate
from agentbench.errors import UsageError, suggest
from agentbench.records.report import Result

FIELDS = (
    *("score", "max_score", "tier", "solve_rate", "pass_at_k", "pass_all_k", "trials", "errors", "unscored"),
    *("duration_s", "tool_calls", "context", "subject", "model", "agent", "suite"),
)
METRICS = ("tokens_per_s", "first_token_s", "prompt_tokens", "completion_tokens", "turns")
NAMES = (*FIELDS, "low", "high", *METRICS)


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
    return values | {name: getattr(result, name) for name in FIELDS}


def unmet(gates: list[Gate], name: str, values: Mapping[str, float | str | None]) -> list[str]:
    def shown(value: float | str | None) -> str:
        return "not measured" if value is None else value if isinstance(value, str) else f"{value:.4g}"

    return [
        f"{name} fails `{gate.text}`: "
        + ", ".join(f"{each} is {shown(values.get(each))}" for each in sorted(gate.names))
        for gate in gates
        if not gate.holds(values)
    ]
