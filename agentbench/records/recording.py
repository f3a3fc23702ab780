"""An output that was recorded earlier, as a subject."""

from pydantic import NonNegativeFloat, NonNegativeInt

from agentbench.records.base import Record


class Recording(Record):
    prompt: str
    output: str
    prompt_tokens: NonNegativeInt
    completion_tokens: NonNegativeInt
    latency_ms: NonNegativeFloat
    cost_usd: NonNegativeFloat
