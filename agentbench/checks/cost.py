"""What an answer cost."""

from pydantic import NonNegativeFloat

from agentbench.checks.base import Check, Evidence, Outcome


class Cost(Check):
    """Its value falls from 1 for a free answer to 0 for one that costs `most` US dollars."""

    most: NonNegativeFloat

    def run(self, evidence: Evidence) -> Outcome:
        cost = evidence.metrics.get("cost_usd", 0)
        value = max(0, 1 - cost / self.most) if self.most else float(not cost)
        return Outcome(value, f"${_decimal(cost)}, of at most ${_decimal(self.most)}")


def _decimal(dollars: float) -> str:
    return f"{dollars:.10f}".rstrip("0").rstrip(".")
