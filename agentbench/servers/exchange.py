"""One request to a model and its reply, in no server's own format."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic_core import from_json

from agentbench.records.suite import Limits
from agentbench.records.trial import Message, ToolCall
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.values import clean, clean_json, is_storable

CHARACTERS_PER_TOKEN = 4
STUCK_REPEATS = 25


@dataclass
class Request:
    model: str
    messages: list[Message]
    limits: Limits
    context: int | None = None
    tools: list[dict[str, Any]] = field(default_factory=list)
    schema: dict[str, Any] | None = None
    """The JSON that the reply has to be."""

    def estimated_tokens(self) -> int:
        size = sum(len(message_text(message)) for message in self.messages) + len(json.dumps(self.tools))
        return size // CHARACTERS_PER_TOKEN


@dataclass
class Reply:
    message: Message
    cut: bool = False
    last_call_cut: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    estimated: bool = False
    first_token_s: float = 0
    prefill_s: float = 0
    generation_s: float = 0
    load_s: float = 0
    cost_usd: float | None = None
    model: str | None = None


def message_text(message: Message) -> str:
    return message.content + "".join(call.name + json.dumps(call.arguments) for call in message.calls)


@dataclass
class PartialCall:
    id: str = ""
    name: str = ""
    arguments: str = ""

    def add(self, arguments: Any) -> None:
        if arguments is not None:
            self.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)

    def finish(self, fallback_id: str) -> ToolCall:
        text = clean(self.arguments).strip()
        try:
            arguments = {} if text in ("", "null") else from_json(text, allow_inf_nan=False)
        except ValueError:
            arguments = None
        call = ToolCall(id=clean(self.id) or fallback_id, name=clean(self.name), arguments={})
        if isinstance(arguments, dict) and is_storable(arguments):
            call.arguments = arguments
        else:
            call.malformed = text
        return call


class Draft:
    """A reply that is still arriving."""

    def __init__(self, request: Request, scrub: Callable[[str], str]) -> None:
        self.request, self._scrub = request, scrub
        self.content: list[str] = []
        self.reasoning: list[str] = []
        self.calls: list[PartialCall] = []
        self.echo: dict[str, Any] = {}
        self.reasoning_fields: set[str] = set()
        self.within_call = False
        """Whether the last thing to arrive was a fragment of a call."""
        self.finish_reason: str | None = None
        self.reply = Reply(Message(role="assistant"))
        self._sent = time.monotonic()
        self._first: float | None = None
        self._pieces = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, Fault) and error.kind.blame == "model" and self._pieces:
            self.calls.clear()
            error.unfinished = self.finish()

    def heard(self) -> None:
        self._pieces += 1
        self._first = self._first or time.monotonic()

    def write(self, content: Any, reasoning: Any) -> None:
        for text, parts in ((content, self.content), (reasoning, self.reasoning)):
            if text:
                if not isinstance(text, str):
                    raise TypeError(f"text was sent as a {type(text).__name__}")
                parts.append(text)
                self.within_call &= text.isspace()
                self.heard()

    def broke_off(self) -> Fault:
        """Why a stream ended without its end marker."""
        for parts in (self.content, self.reasoning):
            if len(parts) >= STUCK_REPEATS and len({part.strip() for part in parts[-STUCK_REPEATS:]}) == 1:
                return Fault(Kind.REPETITION, repr(parts[-1][:40]))
        return Fault(Kind.TRANSIENT, "the reply broke off") if self._pieces else Fault(Kind.SILENT)

    def finish(self) -> Reply:
        self._assemble(self.reply.message)
        self._judge_cut(self.reply)
        self._estimate_counts(self.reply)
        self._time(self.reply)
        return self.reply

    def _assemble(self, message: Message) -> None:
        message.content = self._scrub(clean("".join(self.content)))
        message.reasoning = self._scrub(clean("".join(self.reasoning)))
        if self.echo and is_storable(self.echo):
            message.echo = clean_json(self.echo)
        message.echo |= dict.fromkeys(sorted(self.reasoning_fields), message.reasoning)
        turn = len(self.request.messages)
        for index, call in enumerate(self.calls):
            scrubbed = PartialCall(*map(self._scrub, (call.id, call.name, call.arguments)))
            # Some chat templates insist on ids of nine letters and digits.
            message.calls.append(scrubbed.finish(f"c{turn:04}{index:04}"))

    def _judge_cut(self, reply: Reply) -> None:
        """A call that the token limit cut can be labelled complete, and even have its JSON closed for it."""
        calls, most = reply.message.calls, self.request.limits.max_tokens or float("inf")
        unfinished = not calls[-1].arguments if calls else not reply.message.content
        suspect = unfinished or self.finish_reason == "tool_calls"
        reply.cut = (
            self.finish_reason == "length"
            or (reply.completion_tokens == most and suspect)
            or (reply.completion_tokens > most and unfinished)
        )
        reply.last_call_cut = reply.cut and bool(calls) and (unfinished or self.within_call)

    def _estimate_counts(self, reply: Reply) -> None:
        written = len(message_text(reply.message)) + len(reply.message.reasoning)
        if not reply.prompt_tokens or (written and not reply.completion_tokens):
            reply.estimated = True
            reply.prompt_tokens = reply.prompt_tokens or self.request.estimated_tokens()
            reply.completion_tokens = reply.completion_tokens or -(-written // CHARACTERS_PER_TOKEN)

    def _time(self, reply: Reply) -> None:
        now = time.monotonic()
        waited_s = (self._first or now) - self._sent
        reply.load_s = min(reply.load_s, waited_s)
        reply.first_token_s = waited_s - reply.load_s
        if not reply.generation_s:
            # Where a reply arrives in a few large pieces, the wait for the first is generation too.
            trickled = self._pieces > max(1, reply.completion_tokens / 8)
            reply.prefill_s = reply.first_token_s if trickled else 0
            reply.generation_s = now - self._sent - reply.load_s - reply.prefill_s
