"""Ollama, through its native API: its OpenAI route ignores the context size and reloads the model."""

import json
import re
import shlex
from collections.abc import Iterable
from typing import Any

from agentbench.records.subject import Model, Serving
from agentbench.records.trial import Message
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Draft, PartialCall, Reply, Request
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.server import Server

KEEP_ALIVE = "30m"
NANOSECONDS = 1e9


class Ollama(Server):
    kind = "ollama"
    pulse_path = "/api/version"
    tools_advice = "Pull a tag of it that lists `tools`, or create it again with a TEMPLATE that has .Tools."

    def version(self) -> str | None:
        return self.http.page("/api/version").data.get("version")

    def list_models(self) -> list[Model]:
        return [_listed(entry) for entry in self.http.json("/api/tags")["models"] or []]

    def describe(self, model: Model) -> Model:
        shown = self.http.page("/api/show", {"model": model.name}).data
        facts, abilities = shown.get("model_info") or {}, shown.get("capabilities")
        trained = (size for key, size in facts.items() if key.count(".") == 1 and key.endswith(".context_length"))
        known = {"tools": "tools" in abilities, "chats": "completion" in abilities} if abilities else {}
        return model.model_copy(update={"max_context": next(trained, None), **known})

    def same_name(self, asked: str, listed: str) -> bool:
        return _full_name(asked) == _full_name(listed)

    def how_to_get(self, name: str) -> str:
        return f"Get it with: ollama pull {shlex.quote(name)}"

    def resident(self) -> list[str]:
        return [entry["name"] for entry in self._running()]

    def load(self, serving: Serving, request: Request, deadline: Deadline) -> None:
        if request.messages:
            body = self._body(request) | {"messages": [], "stream": False}
            self.retrying(lambda: self.http.json("/api/chat", body, deadline), deadline)
        else:
            self.embed(request, ["Hi"], deadline)
        for entry in self._running():
            if self.same_name(request.model, entry["name"]):
                serving.context = entry.get("context_length")
                serving.memory_bytes, serving.vram_bytes = entry.get("size"), entry.get("size_vram")

    def unload(self, name: str, deadline: Deadline) -> None:
        self.http.page("/api/chat", {"model": name, "messages": [], "keep_alive": 0, "stream": False}, deadline)
        self.wait_until(lambda: name not in self.resident(), deadline)

    def embeddings(self, request: Request, texts: list[str], deadline: Deadline) -> list[list[float]]:
        body = {key: value for key, value in self._body(request).items() if key not in ("messages", "shift")}
        return [
            list(map(float, each))
            for each in self.http.json("/api/embed", body | {"input": texts}, deadline)["embeddings"]
        ]

    def stream(self, request: Request, deadline: Deadline) -> Reply:
        with Draft(request) as draft:
            return self._read(self.http.lines("/api/chat", self._body(request) | {"stream": True}, deadline), draft)

    def _read(self, lines: Iterable[str], draft: Draft) -> Reply:
        last = None
        for line in filter(None, lines):
            try:
                frame = json.loads(line)
            except ValueError:
                raise Fault(Kind.TRANSIENT, f"its reply is not JSON: {self.address.redact(line)[:200]}") from None
            if frame.get("error"):
                raise self.http.fault(frame)
            message = frame.get("message") or {}
            draft.write(message.get("content"), message.get("thinking"))
            for call in message.get("tool_calls") or []:
                draft.heard()
                draft.calls.append(PartialCall(call.get("id") or "", call["function"].get("name") or ""))
                draft.calls[-1].add(call["function"].get("arguments"))
            last = frame if frame.get("done") else last
        if last is None:
            raise draft.broke_off()
        draft.finish_reason = last.get("done_reason")
        reply = draft.reply
        reply.model = last.get("model")
        reply.prompt_tokens = int(last.get("prompt_eval_count") or 0)
        reply.completion_tokens = int(last.get("eval_count") or 0)
        reply.prefill_s = (last.get("prompt_eval_duration") or 0) / NANOSECONDS
        reply.generation_s = (last.get("eval_duration") or 0) / NANOSECONDS
        reply.load_s = (last.get("load_duration") or 0) / NANOSECONDS
        return draft.finish()

    def _running(self) -> list[dict[str, Any]]:
        return self.http.page("/api/ps").data.get("models") or []

    def _body(self, request: Request) -> dict[str, Any]:
        """The warm-up sends this too: any other context size or `shift` would load the model again."""
        limits = request.limits
        options = {"num_ctx": request.context, "num_predict": limits.max_tokens}
        options |= limits.model_dump(include={"temperature", "top_p", "seed"})
        body = {
            "model": request.model,
            "messages": [_message(message) for message in request.messages],
            "tools": request.tools or None,
            "think": limits.think,
            "format": request.schema,
            "options": {name: value for name, value in options.items() if value is not None},
            "keep_alive": KEEP_ALIVE,
            # Otherwise a prompt that doesn't fit loses its start, and the reply doesn't say so.
            "truncate": False,
            "shift": False,
        }
        return {name: value for name, value in body.items() if value is not None}


def _full_name(name: str) -> str:
    name = re.sub(r"^(registry\.ollama\.ai/)?library/", "", name.lower())
    return name if ":" in name.rpartition("/")[2] else f"{name}:latest"


def _listed(entry: dict[str, Any]) -> Model:
    details, name = entry.get("details") or {}, entry.get("name") or entry["model"]
    return Model(
        name=name,
        digest=entry.get("digest"),
        family=details.get("family") or None,
        parameters=details.get("parameter_size") or None,
        quantisation=details.get("quantization_level") or None,
        size_bytes=entry.get("size"),
        remote=bool(entry.get("remote_host")) or name.endswith((":cloud", "-cloud")),
    )


def _message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.reasoning:
        wire["thinking"] = message.reasoning
    if message.calls:
        wire["tool_calls"] = [
            {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}} for call in message.calls
        ]
    if message.role == "tool":
        wire |= {"tool_name": message.tool, "tool_call_id": message.call_id}
    return wire
