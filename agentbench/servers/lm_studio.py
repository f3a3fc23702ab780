"""LM Studio. From 0.4 it loads at a given context and unloads; before that it can only list."""

import shlex
from typing import Any

from agentbench.records.subject import Model, Serving
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Request
from agentbench.servers.http import Http
from agentbench.servers.openai import OpenAI
from agentbench.servers.values import whole

TOKEN_VARIABLE = "LMSTUDIO_API_TOKEN"


class LmStudio(OpenAI):
    kind = "lm-studio"
    pulse_path = "/v1/models"

    def __init__(self, http: Http) -> None:
        super().__init__(http)
        self._instances: dict[str, str] = {}
        self._started: dict[str, str] = {}
        """The model of each instance that agentbench loaded."""

    def list_models(self) -> list[Model]:
        if (entries := self._managed()) is None:
            return [_listed(entry["id"], entry) for entry in self.http.json("/api/v0/models")["data"]]
        return [_listed(entry["key"], entry) for entry in entries]

    def how_to_get(self, name: str) -> str:
        return f"Get it with: lms get {shlex.quote(name)}"

    def answered_by_another(self, asked: str, answered: str) -> bool:
        # It answers a name that it doesn't know with whichever model is loaded.
        return answered.lower() not in (asked.lower(), self._instances.get(asked, "").lower())

    def body(self, request: Request) -> dict[str, Any]:
        return super().body(request) | {"model": self._instances.get(request.model, request.model)}

    def resident(self) -> list[str]:
        return [str(entry["key"]) for entry in self._managed() or [] if entry.get("loaded_instances")]

    def load(self, serving: Serving, request: Request, deadline: Deadline) -> None:
        name = request.model
        if self._managed() is None:
            super().load(serving, request, deadline)
            entries = self.http.json("/api/v0/models")["data"]
            sizes = {each["id"]: each.get("loaded_context_length") for each in entries}
            serving.context = whole(sizes.get(name))
            return
        wanted = min(filter(None, (request.context, serving.model.max_context)), default=None)
        instance = next((each for each, size in self._loaded(name).items() if size == wanted), None)
        if instance is None:
            settings = {"model": name, "echo_load_config": True} | ({"context_length": wanted} if wanted else {})
            answer = self.http.json("/api/v1/models/load", settings, deadline)
            instance, wanted = answer["instance_id"], whole((answer.get("load_config") or {}).get("context_length"))
            self._started[instance] = name
        self._instances[name] = instance
        serving.context = self._loaded(name).get(instance) or wanted
        super().load(serving, request, deadline)

    def unload(self, name: str, deadline: Deadline) -> None:
        self._stop(list(self._loaded(name)), deadline)

    def release(self, name: str, was_resident: bool, deadline: Deadline) -> None:
        # The user's own instance stays, but not a second one that was started beside it.
        self._stop([instance for instance, model in self._started.items() if model == name], deadline)

    def _stop(self, instances: list[str], deadline: Deadline) -> None:
        for instance in instances:
            self._started.pop(instance, None)
            self.http.json("/api/v1/models/unload", {"instance_id": instance}, deadline)

    def _managed(self) -> list[dict[str, Any]] | None:
        entries: list[dict[str, Any]] | None = self.http.page("/api/v1/models").data.get("models")
        return entries

    def _loaded(self, name: str) -> dict[str, int | None]:
        """Each instance's context."""
        return {
            instance["id"]: whole((instance.get("config") or {}).get("context_length"))
            for entry in self._managed() or []
            if entry["key"] == name
            for instance in entry.get("loaded_instances") or []
        }


def _listed(name: str, entry: dict[str, Any]) -> Model:
    quantisation, abilities = entry.get("quantization"), entry.get("capabilities") or []
    trained = abilities.get("trained_for_tool_use") if isinstance(abilities, dict) else "tool_use" in abilities
    return Model(
        name=name,
        digest=f"size:{entry['size_bytes']}" if entry.get("size_bytes") else None,
        family=entry.get("architecture") or entry.get("arch"),
        parameters=entry.get("params_string"),
        quantisation=quantisation.get("name") if isinstance(quantisation, dict) else quantisation,
        size_bytes=entry.get("size_bytes"),
        max_context=entry.get("max_context_length"),
        # Other models still get the tools, in a format of LM Studio's own.
        tools=True if trained else None,
        chats=not str(entry.get("type")).startswith("embedding"),
    )
