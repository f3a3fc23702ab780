"""Vendors' APIs. Nothing goes to one unless the user named its model."""

import os
from typing import Any, ClassVar

from agentbench.records.subject import Box, Model, Serving, Target
from agentbench.servers.address import Address
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Request
from agentbench.servers.http import Http
from agentbench.servers.openai import OpenAI


class Hosted(OpenAI):
    url: ClassVar[str]
    listing = "/v1/models"
    may_cut_prompts = False
    tools_advice = "Choose a model that the vendor offers with tools."

    @classmethod
    def target(cls) -> Target:
        """From this table and the user's own environment, never from a stored run."""
        prefix = cls.kind.upper()
        url = Address.parse(os.environ.get(f"{prefix}_BASE_URL") or cls.url).url
        box = Box(id=cls.kind)
        return Target(name=cls.kind, url=url, box=box, key_variable=f"{prefix}_API_KEY", vendor=cls.kind)

    def list_models(self) -> list[Model]:
        models = [self.listed(entry) for entry in self.http.json(self.listing)["data"]]
        return [model.model_copy(update={"name": f"{self.kind}/{model.name}", "remote": True}) for model in models]

    def how_to_get(self, name: str) -> str:
        return "Check the name, and that your key may use it."

    def answered_by_another(self, asked: str, answered: str) -> bool:
        return False  # an alias is answered under a dated name

    def load(self, serving: Serving, request: Request, deadline: Deadline) -> None:
        serving.context = serving.model.max_context

    def body(self, request: Request) -> dict[str, Any]:
        body = super().body(request) | {"model": request.model.removeprefix(f"{self.kind}/")}
        if body.pop("chat_template_kwargs", None):
            self.refused_settings[request.model].add("think")
        return body


class OpenAiApi(Hosted):
    kind = "openai"
    url = "https://api.openai.com"

    def body(self, request: Request) -> dict[str, Any]:
        return {
            key.replace("max_tokens", "max_completion_tokens"): value for key, value in super().body(request).items()
        }


class AnthropicApi(Hosted):
    kind = "anthropic"
    url = "https://api.anthropic.com"
    listing = "/v1/models?limit=1000"

    def __init__(self, http: Http) -> None:
        super().__init__(http)
        # The list of models is on the native API, which wants the key in a header of its own.
        key = self.address.headers.get("Authorization", "").removeprefix("Bearer ")
        self.address.headers |= {"x-api-key": key, "anthropic-version": "2023-06-01"}

    def body(self, request: Request) -> dict[str, Any]:
        body = super().body(request)
        # It would ignore this without a word.
        if body.pop("reasoning_effort", None):
            self.refused_settings[request.model].add("think")
        return body

    def listed(self, entry: dict[str, Any]) -> Model:
        return Model(name=entry["id"], max_context=entry.get("max_input_tokens"), tools=True)


class OpenRouter(Hosted):
    kind = "openrouter"
    url = "https://openrouter.ai/api"

    def listed(self, entry: dict[str, Any]) -> Model:
        settings = entry.get("supported_parameters")
        tools = "tools" in settings if settings else None
        return Model(name=entry["id"], max_context=entry.get("context_length"), tools=tools)

    def body(self, request: Request) -> dict[str, Any]:
        # Otherwise small contexts lose the middle of a long prompt.
        return super().body(request) | {"plugins": [{"id": "context-compression", "enabled": False}]}


VENDORS: dict[str, type[Hosted]] = {vendor.kind: vendor for vendor in (OpenAiApi, AnthropicApi, OpenRouter)}
