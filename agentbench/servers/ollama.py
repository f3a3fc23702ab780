"""Ollama, through its native API: its OpenAI route ignores the context size and reloads the model."""

import re
import shlex
from typing import Any

from agentbench.records.subject import Model, Serving
from agentbench.records.trial import Message
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Draft, PartialCall, Reply, Request
from agentbench.servers.server import CLOSE_S, Server
from agentbench.servers.values import amount, label, whole

KEEP_ALIVE = "30m"
NANOSECONDS = 1e9


class Ollama(Server):
    kind = "ollama"
    pulse_path = "/api/version"
    tools_advice = "Pull a tag of it that lists `tools`, or create it again with a TEMPLATE that has .Tools."

    def version(self) -> str | None:
        return label(self.http.page("/api/version").data.get("version"))

    def list_models(self) -> list[Model]:
        return [_listed(entry) for entry in self.http.json("/api/tags")["models"] or []]

    def describe(self, model: Model) -> Model:
        shown = self.http.page("/api/show", {"model": model.name}).data
        facts, abilities = shown.get("model_info") or {}, shown.get("capabilities")
        trained = (size for key, size in facts.items() if key.count(".") == 1 and key.endswith(".context_length"))
        known = {"tools": "tools" in abilities, "chats": "completion" in abilities} if abilities else {}
        return model.model_copy(update={"max_context": whole(next(trained, None)), **known})

    def same_name(self, asked: str, listed: str) -> bool:
        return _full_name(asked) == _full_name(listed)

    def answered_by_another(self, asked: str, answered: str) -> bool:
        if self.same_name(asked, answered):
            return False
        # A cloud model is answered under its name on the other service.
        model = self.find(asked)
        return not (model and model.remote)

    def how_to_get(self, name: str) -> str:
        return f"Get it with: ollama pull {shlex.quote(name)}"

    def resident(self) -> list[str]:
        return [str(entry["name"]) for entry in self._running()]

    def load(self, serving: Serving, request: Request, deadline: Deadline) -> None:
        if request.messages:
            body = self._body(request) | {"messages": [], "stream": False}
            self.retrying(lambda: self.http.json("/api/chat", body, deadline), deadline)
        else:
            self.embed(request, ["Hi"], deadline)
        for entry in self._running():
            if self.same_name(request.model, entry["name"]):
                serving.context = whole(entry.get("context_length"))
                serving.memory_bytes, serving.vram_bytes = whole(entry.get("size")), int(amount(entry.get("size_vram")))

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
        draft, last = Draft(request, self.address.scrub), None
        with draft, self.http.stream("/api/chat", self._body(request) | {"stream": True}, deadline) as stream:
            # Reading to the end is what keeps the connection.
            for line in (line for line in stream if line and last is None):
                frame = self.frame(line)
                if frame.get("error"):
                    raise self.http.fault(frame)
                _read_message(frame.get("message") or {}, draft)
                if frame.get("done"):
                    last = frame
                    stream.end_within(CLOSE_S)
            if last is None:
                raise draft.broke_off()
        draft.finish_reason = last.get("done_reason")
        reply = draft.reply
        reply.model = label(last.get("model"))
        reply.prompt_tokens = int(amount(last.get("prompt_eval_count")))
        reply.completion_tokens = int(amount(last.get("eval_count")))
        reply.prefill_s = amount(last.get("prompt_eval_duration")) / NANOSECONDS
        reply.generation_s = amount(last.get("eval_duration")) / NANOSECONDS
        reply.load_s = amount(last.get("load_duration")) / NANOSECONDS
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


def _read_message(message: dict[str, Any], draft: Draft) -> None:
    draft.write(message.get("content"), message.get("thinking"))
    for call in message.get("tool_calls") or []:
        draft.heard()
        draft.calls.append(PartialCall(str(call.get("id") or ""), call["function"].get("name") or ""))
        draft.calls[-1].add(call["function"].get("arguments"))


def _full_name(name: str) -> str:
    name = re.sub(r"^(registry\.ollama\.ai/)?(library/)?", "", name.lower())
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
