"""An output that was recorded earlier, as a subject."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from agentbench.records.base import Record


def _not_a_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value


Count = Annotated[int, Field(ge=0, le=10**12), BeforeValidator(_not_a_boolean)]
Amount = Annotated[float, Field(ge=0, le=10**12), BeforeValidator(_not_a_boolean)]


class Recording(Record):
    prompt: str
    output: str
    prompt_tokens: Count
    completion_tokens: Count
    latency_ms: Amount
    cost_usd: Amount
