"""The streaming OpenAI client, which serves every server but Ollama."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from agentbench.records.subject import Model
from agentbench.records.trial import Message
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Draft, PartialCall, Reply, Request
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.server import Server


class OpenAI(Server):
    """Any compatible endpoint. Nothing is known of its context, and nothing is loaded or unloaded."""

    kind = "openai-compatible"
    api = "/v1"

    def list_models(self) -> list[Model]:
        return [self.listed(entry) for entry in self.http.json(f"{self.api}/models")["data"]]

    def listed(self, entry: dict[str, Any]) -> Model:
        return Model(name=entry["id"])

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
        body = self.body(request)
        try:
            return self._read(request, body, deadline)
        except Fault as fault:
            if fault.kind is not Kind.CONTEXT_FULL or "maximum context length" not in fault.detail:
                raise
            # These servers count the output limit against the window. Without one, they fit it to the room left.
            unlimited = {key: body[key] for key in body if key not in ("max_tokens", "max_completion_tokens")}
            return self._read(request, unlimited, deadline)

    def _read(self, request: Request, body: dict[str, Any], deadline: Deadline) -> Reply:
        with Draft(request) as draft:
            open_calls: dict[int, PartialCall] = {}
            for frame in self._frames(self.http.lines(f"{self.api}/chat/completions", body, deadline)):
                if frame.get("error") or frame.get("object") == "error":
                    raise self.http.fault(frame)
                _read_counts(frame, draft.reply)
                for choice in (frame.get("choices") or [])[:1]:
                    if choice.get("error") or choice.get("finish_reason") in ("error", "abort"):
                        raise self.http.fault(choice.get("error") or "it aborted the reply")
                    _read_delta(choice.get("delta") or choice.get("message") or {}, draft, open_calls)
                    draft.finish_reason = choice.get("finish_reason") or draft.finish_reason
            if not draft.finish_reason:
                raise draft.broke_off()
            return draft.finish()

    def _frames(self, lines: Iterable[str]) -> Iterator[dict[str, Any]]:
        """Server-sent events, and the bare JSON or `error:` lines that some servers and proxies send."""
        event, loose = "", []
        for line in lines:
            field, _, value = line.partition(":")
            value = value.strip()
            if field == "event":
                event = value
            elif field == "error" or (field == "data" and event == "error"):
                raise self.http.fault(value)
            elif field == "data" and value not in ("", "[DONE]"):
                yield self._parsed(value)
            elif field not in ("", "data", "id", "retry"):
                loose.append(line)
        if loose:
            yield self._parsed("".join(loose))

    def _parsed(self, text: str) -> Any:
        try:
            return json.loads(text)
        except ValueError:
            raise Fault(Kind.TRANSIENT, f"its reply is not JSON: {self.address.redact(text)[:200]}") from None


def _read_counts(frame: dict[str, Any], reply: Reply) -> None:
    reply.model = frame.get("model") or reply.model
    if usage := frame.get("usage"):
        reply.prompt_tokens = int(usage.get("prompt_tokens") or 0)
        reply.completion_tokens = int(usage.get("completion_tokens") or 0)
        reply.cost_usd = usage["cost"] if isinstance(usage.get("cost"), int | float) else None
    if timings := frame.get("timings"):
        reply.prefill_s = (timings.get("prompt_ms") or 0) / 1000
        reply.generation_s = (timings.get("predicted_ms") or 0) / 1000


def _read_delta(delta: dict[str, Any], draft: Draft, open_calls: dict[int, PartialCall]) -> None:
    # Reasoning goes back under the name that it came in, or the server drops it without a word.
    field = next((name for name in ("reasoning_content", "reasoning") if delta.get(name)), None)
    draft.reasoning_field = field or draft.reasoning_field
    draft.write(delta.get("content") or delta.get("refusal"), field and delta[field])
    if details := delta.get("reasoning_details"):
        draft.echo.setdefault("reasoning_details", []).extend(details)
    for position, piece in enumerate(delta.get("tool_calls") or []):
        draft.heard()
        index, function = piece.get("index", position), piece.get("function") or {}
        call, call_id, name = open_calls.get(index), str(piece.get("id") or ""), function.get("name") or ""
        # Parallel calls can share an index. A new id starts one, as does a new name after a whole call.
        if (
            call is None
            or (call_id and call.id and call_id != call.id and (name or _is_whole(call)))
            or (name and not call_id and _is_whole(call))
        ):
            call = open_calls[index] = PartialCall()
            draft.calls.append(call)
        call.id = call.id or call_id
        call.name += name if name != call.name else ""
        call.add(function.get("arguments"))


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
                "function": {"name": call.name, "arguments": json.dumps(call.arguments, ensure_ascii=False)},
            }
            for call in message.calls
        ]
    elif message.role == "assistant" and not message.content.strip():
        wire["content"] = "(no reply)"  # an empty turn is refused by some
    if message.role == "tool":
        wire["tool_call_id"] = message.call_id
    return wire
