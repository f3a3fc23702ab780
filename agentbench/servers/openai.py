"""The streaming OpenAI client, which serves every server but Ollama."""

import json
import re
from collections.abc import Iterator
from typing import Any

from agentbench.records.subject import Model
from agentbench.records.trial import Message
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Draft, PartialCall, Reply, Request
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.http import Stream
from agentbench.servers.server import CLOSE_S, Server
from agentbench.servers.values import amount, label

OPTIONAL_SETTINGS = ("temperature", "top_p", "seed", "reasoning_effort", "chat_template_kwargs", "stream_options")
TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")
USAGE_S = 3
"""How long the token counts may take to follow the end of a reply."""


class OpenAI(Server):
    """Any compatible endpoint. Nothing is known of its context, and nothing is loaded or unloaded."""

    kind = "openai-compatible"
    api = "/v1"

    def list_models(self) -> list[Model]:
        return [self.listed(entry) for entry in self.http.json(f"{self.api}/models")["data"]]

    def listed(self, entry: dict[str, Any]) -> Model:
        return Model(name=entry["id"])

    def answered_by_another(self, asked: str, answered: str) -> bool:
        """Gateways have their own names for a model, so only another listed name, or a change, proves a swap."""
        if answered == asked or re.fullmatch(rf"{re.escape(asked.removesuffix('-latest'))}-[\d-]{{4,10}}", answered):
            return False
        return answered != self.answers_as[asked] or self.find(answered) is not None

    def embeddings(self, request: Request, texts: list[str], deadline: Deadline) -> list[list[float]]:
        answer = self.http.json(f"{self.api}/embeddings", {"model": request.model, "input": texts}, deadline)
        ordered = sorted(answer["data"], key=lambda entry: entry.get("index", 0))
        return [list(map(float, entry["embedding"])) for entry in ordered]

    def body(self, request: Request) -> dict[str, Any]:
        limits = request.limits
        body = {
            "model": request.model,
            "messages": [wire_message(message) for message in request.messages],
            "stream": True,
            "stream_options": {"include_usage": True},
            **limits.model_dump(include={"max_tokens", "temperature", "top_p", "seed"}, exclude_none=True),
        }
        if request.tools:
            body["tools"] = request.tools
        if request.schema:
            shape = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": shape}
        if isinstance(limits.think, str):
            body["reasoning_effort"] = limits.think
        elif limits.think is not None:
            body["chat_template_kwargs"] = {"enable_thinking": limits.think}
        return body

    def stream(self, request: Request, deadline: Deadline) -> Reply:
        """Settings that the server refuses by name are left out, and the report says so."""
        body, refused = self.body(request), self.refused_settings[request.model]
        left_out = set(refused)
        while True:
            sent = {key: value for key, value in body.items() if key not in left_out}
            try:
                reply = self._read(request, sent, deadline)
            except Fault as fault:
                if not (obstacle := _obstacle(fault, sent)):
                    raise
                left_out.add(obstacle)
            else:
                # Only now, since an error may name a setting just because it quotes the request.
                refused |= left_out.difference(TOKEN_LIMITS)
                return reply

    def _read(self, request: Request, body: dict[str, Any], deadline: Deadline) -> Reply:
        draft = Draft(request, self.address.scrub)
        open_calls: dict[int, PartialCall] = {}
        with draft, self.http.stream(f"{self.api}/chat/completions", body, deadline) as stream:
            for frame in self._frames(stream, draft):
                if frame.get("error") or frame.get("object") == "error":
                    raise self.http.fault(frame)
                _read_counts(frame, draft.reply)
                for choice in (frame.get("choices") or [])[:1]:
                    if choice.get("error") or choice.get("finish_reason") in ("error", "abort"):
                        raise self.http.fault(choice.get("error") or "it aborted the reply")
                    _read_delta(choice.get("delta") or choice.get("message") or {}, draft, open_calls)
                    draft.finish_reason = choice.get("finish_reason") or draft.finish_reason
                if draft.finish_reason:
                    stream.end_within(USAGE_S)
            if not draft.finish_reason:
                raise draft.broke_off()
        if draft.finish_reason == "content_filter":
            raise Fault(Kind.REFUSED, "its content filter stopped the reply")
        reply = draft.finish()
        # The words before a call that the server dropped are not the model's final answer.
        if draft.finish_reason == "tool_calls" and reply.message.content.strip() and not (draft.calls or reply.cut):
            fault = Fault(Kind.UNPARSED, "the reply announced a tool call and held none")
            fault.unfinished = reply
            raise fault
        return reply

    def _frames(self, stream: Stream, draft: Draft) -> Iterator[dict[str, Any]]:
        """Server-sent events, and the bare JSON or `error:` lines that some servers and proxies send."""
        event, done = "", False
        loose: list[str] = []
        for line in stream:
            field, _, value = line.partition(":")
            value = value.strip()
            if done or field in ("", "id", "retry"):
                continue  # reading to the end is what keeps the connection
            if field == "event":
                event = value
            elif field == "error" or (field == "data" and event == "error"):
                raise self.http.fault(value)
            elif (field, value) == ("data", "[DONE]"):
                done = True
                stream.end_within(CLOSE_S)
            elif field == "data":
                yield self.frame(value or "{}")
            elif not loose and line.startswith("{") and line.endswith("}"):
                yield self.frame(line)
            else:
                loose.append(line)
        if loose and not draft.finish_reason:
            yield self.frame(" ".join(loose))


def _obstacle(fault: Fault, sent: dict[str, Any]) -> str | None:
    """The setting without which the server may take the request."""
    if fault.kind is Kind.CONTEXT_FULL and "maximum context length" in fault.detail and not fault.unfinished:
        # These servers count the output limit against the window. Without one, they fit it to the room left.
        return next((name for name in TOKEN_LIMITS if name in sent), None)
    named = [name for name in OPTIONAL_SETTINGS if name in sent and re.search(rf"\b{name}\b", fault.detail)]
    return named[-1] if named and fault.kind is Kind.REFUSED else None


def _read_counts(frame: dict[str, Any], reply: Reply) -> None:
    reply.model = label(frame.get("model")) or reply.model
    if isinstance(usage := frame.get("usage"), dict):
        reply.prompt_tokens = int(amount(usage.get("prompt_tokens"))) or reply.prompt_tokens
        reply.completion_tokens = int(amount(usage.get("completion_tokens"))) or reply.completion_tokens
        reply.cost_usd = reply.cost_usd if usage.get("cost") is None else amount(usage["cost"])
    if isinstance(timings := frame.get("timings"), dict):
        reply.prefill_s = amount(timings.get("prompt_ms")) / 1000
        reply.generation_s = amount(timings.get("predicted_ms")) / 1000


def _read_delta(delta: dict[str, Any], draft: Draft, open_calls: dict[int, PartialCall]) -> None:
    # Reasoning goes back under the name that it came in, or the server drops it without a word.
    fields = [name for name in ("reasoning_content", "reasoning") if delta.get(name)]
    draft.reasoning_fields.update(fields)
    draft.write(delta.get("content") or delta.get("refusal"), fields and delta[fields[0]])
    if details := delta.get("reasoning_details"):
        draft.echo.setdefault("reasoning_details", []).extend(details)
    for position, piece in enumerate(delta.get("tool_calls") or []):
        draft.heard()
        draft.within_call = True
        index, function = piece.get("index", position), piece.get("function") or {}
        call, call_id, name = open_calls.get(index), str(piece.get("id") or ""), function.get("name") or ""
        if call is None or _starts_another(call, call_id, name, bool(function.get("arguments"))):
            call = open_calls[index] = PartialCall()
            draft.calls.append(call)
        call.id = call.id or call_id
        call.name += name if name != call.name else ""
        call.add(function.get("arguments"))


def _starts_another(call: PartialCall, call_id: str, name: str, has_arguments: bool) -> bool:
    """Parallel calls can share an index and even an id, and some servers repeat the name or renew the id."""
    if call_id and call.id and call_id != call.id:
        return bool(name) or _is_whole(call)
    only_repeats = call_id and name == call.name and not has_arguments
    return bool(name) and not only_repeats and _is_whole(call)


def _is_whole(call: PartialCall) -> bool:
    return bool(call.arguments) and call.finish("").malformed is None


def wire_message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.content, **message.echo}
    if message.calls:
        # Never the malformed text itself: servers would refuse every later request.
        wire["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {
                    "name": call.name or "unnamed",
                    "arguments": json.dumps(call.arguments, ensure_ascii=False),
                },
            }
            for call in message.calls
        ]
    elif message.role == "assistant" and not message.content.strip():
        wire["content"] = "(no reply)"  # an empty turn is refused by some
    if message.role == "tool":
        wire["tool_call_id"] = message.call_id
    return wire
