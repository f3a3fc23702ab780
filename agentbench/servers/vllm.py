"""vLLM, whose model and context are fixed when it starts."""

from typing import Any

from agentbench.records.subject import Model, Serving
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Request
from agentbench.servers.openai import OpenAI
from agentbench.servers.values import label


class Vllm(OpenAI):
    kind = "vllm"
    pulse_path = "/version"
    tools_advice = "Start vLLM with --enable-auto-tool-choice and the model's --tool-call-parser."

    def version(self) -> str | None:
        return label(self.http.page("/version").data.get("version"))

    def listed(self, entry: dict[str, Any]) -> Model:
        return Model(name=entry["id"], max_context=entry.get("max_model_len"))

    def answered_by_another(self, asked: str, answered: str) -> bool:
        return False  # its names are aliases of one model, and it refuses any other

    def load(self, serving: Serving, request: Request, deadline: Deadline) -> None:
        serving.context = serving.model.max_context
        super().load(serving, request, deadline)
