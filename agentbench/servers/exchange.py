"""One request to a model and its reply, in no server's own format."""

import json
import time
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic_core import from_json

from agentbench.records.suite import Limits
from agentbench.records.trial import Message, ToolCall
from agentbench.servers.faults import Fault, Kind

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


def clean(text: str) -> str:
    """Joins surrogate pairs that frames split, and replaces lone halves, which can't be stored."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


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
        if isinstance(arguments, dict):
            call.arguments = arguments
        else:
            call.malformed = text
        return call


class Draft:
    """A reply that is still arriving."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.content: list[str] = []
        self.reasoning: list[str] = []
        self.calls: list[PartialCall] = []
        self.echo: dict[str, Any] = {}
        self.reasoning_field: str | None = None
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
                parts.append(text)
                self.heard()

    def broke_off(self) -> Fault:
        """Why a stream ended without its end marker."""
        for parts in (self.content, self.reasoning):
            if len(parts) >= STUCK_REPEATS and len({part.strip() for part in parts[-STUCK_REPEATS:]}) == 1:
                return Fault(Kind.REPETITION, repr(parts[-1][:40]))
        return Fault(Kind.TRANSIENT, "the reply broke off" if self._first else "the reply was empty and unfinished")

    def finish(self) -> Reply:
        reply, message, now = self.reply, self.reply.message, time.monotonic()
        message.content, message.reasoning = clean("".join(self.content)), clean("".join(self.reasoning))
        if self.reasoning_field:
            self.echo[self.reasoning_field] = message.reasoning
        message.echo = json.loads(clean(json.dumps(self.echo, ensure_ascii=False))) if self.echo else {}
        # Some chat templates insist on ids of nine letters and digits.
        turn = len(self.request.messages)
        message.calls = [call.finish(f"c{turn:04}{index:04}") for index, call in enumerate(self.calls)]
        reply.first_token_s = (self._first or now) - self._sent - reply.load_s
        # A call that the token limit cut can be labelled complete.
        at_limit = reply.completion_tokens >= (self.request.limits.max_tokens or float("inf"))
        unfinished = not message.calls[-1].arguments if message.calls else not message.content
        reply.cut = self.finish_reason == "length" or (at_limit and unfinished)
        written = len(message_text(message)) + len(message.reasoning)
        if not reply.prompt_tokens or (written and not reply.completion_tokens):
            reply.estimated = True
            reply.prompt_tokens = reply.prompt_tokens or self.request.estimated_tokens()
            reply.completion_tokens = reply.completion_tokens or -(-written // CHARACTERS_PER_TOKEN)
        if not reply.generation_s:
            # Where a reply arrives in a few large pieces, the wait for the first is generation too.
            trickled = self._pieces > max(1, reply.completion_tokens / 8)
            reply.prefill_s = reply.first_token_s if trickled else 0
            reply.generation_s = now - self._sent - reply.prefill_s
        return reply
