"""llama.cpp's llama-server, with one model or as a router."""

import re
from typing import Any
from urllib.parse import quote

from agentbench.records.subject import Model, Serving
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Request
from agentbench.servers.faults import Fault, Kind, WantsKey
from agentbench.servers.openai import OpenAI
from agentbench.servers.values import label, whole

_RUNNING = ("loading", "loaded", "sleeping")
_QUANTISATION = re.compile(r"(?<![a-z0-9])(I?Q\d(?:_[A-Z0-9]+)+|B?F16|F32|MXFP4)(?![a-z0-9])", re.IGNORECASE)


class LlamaServer(OpenAI):
    kind = "llama-server"
    pulse_path = "/health"
    tools_advice = "Start llama-server with --jinja and a --chat-template-file that has tools."

    def version(self) -> str | None:
        return label(self.http.page("/props").data.get("build_info"))

    def list_models(self) -> list[Model]:
        # The list needs no key, so it would not show that one is missing.
        if self.http.page("/props").status in (401, 403):
            raise WantsKey(self.address.url)
        return super().list_models()

    def listed(self, entry: dict[str, Any]) -> Model:
        meta = entry.get("meta") or {}
        count = whole(meta.get("n_params")) or 0
        parameters = f"{count / 1e9:.1f}B" if count >= 1e9 else f"{count / 1e6:.0f}M" if count else None
        return Model(
            name=entry["id"],
            size_bytes=meta.get("size"),
            parameters=parameters,
            max_context=meta.get("n_ctx_train"),
            # It gives no hash of the weights, but others rarely have the same size. A router tells only while loaded.
            digest=f"size:{meta['size']}" if meta.get("size") and "status" not in entry else None,
        )

    def describe(self, model: Model) -> Model:
        properties = self._properties(model.name)
        file = str(properties.get("model_path") or "")
        named = _QUANTISATION.search(f"{file.rpartition('/')[2]} {model.name}")
        tools = (properties.get("chat_template_caps") or {}).get("supports_tools")
        return model.model_copy(
            update={
                # Without this, tools that the template can't hold are dropped and the request succeeds.
                "tools": tools if isinstance(tools, bool) else None,
                "quantisation": named[0].upper() if named else None,
            }
        )

    def how_to_get(self, name: str) -> str:
        return "Start llama-server with it, and name it with --alias."

    def answered_by_another(self, asked: str, answered: str) -> bool:
        # It ignores the name in a request, and may have been started again with other weights.
        return answered != asked

    def resident(self) -> list[str]:
        return [name for name, status in self._statuses().items() if status.get("value") in ("loaded", "loading")]

    def load(self, serving: Serving, request: Request, deadline: Deadline) -> None:
        name = request.model
        if status := self._statuses().get(name):
            if status.get("value") not in _RUNNING:
                self.http.json("/models/load", {"model": name}, deadline)
            self.wait_until(lambda: self._loaded(name), deadline)
            serving.model = self.describe(next(each for each in self.list_models() if each.name == name))
        serving.context = whole((self._properties(name).get("default_generation_settings") or {}).get("n_ctx"))
        super().load(serving, request, deadline)

    def unload(self, name: str, deadline: Deadline) -> None:
        if self._statuses(deadline).get(name, {}).get("value") in _RUNNING:
            self.http.json("/models/unload", {"model": name}, deadline)
            self.wait_until(lambda: self._statuses(deadline)[name].get("value") not in _RUNNING, deadline)

    def _loaded(self, name: str) -> bool:
        status = self._statuses()[name]
        if status.get("failed") and status.get("value") not in _RUNNING:
            raise Fault(Kind.SETUP, f"loading it failed with exit code {status.get('exit_code')}; see the server's log")
        return status.get("value") in ("loaded", "sleeping")

    def _statuses(self, deadline: Deadline | None = None) -> dict[str, dict[str, Any]]:
        """Only a router has any."""
        entries = self.http.page("/v1/models", deadline=deadline).data.get("data") or []
        return {str(entry["id"]): entry["status"] for entry in entries if isinstance(entry.get("status"), dict)}

    def _properties(self, name: str) -> dict[str, Any]:
        query = f"?model={quote(name, safe='')}&autoload=false" if self._statuses() else ""
        return self.http.page(f"/props{query}").data
