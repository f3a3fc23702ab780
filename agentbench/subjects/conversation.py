"""Asks a model, keeps count of what that costs, and sees through replies that hide a fault."""

import re
from dataclasses import replace
from typing import NamedTuple

from agentbench.records.replies import without_thinking
from agentbench.records.trial import Attempt, Message, Stop
from agentbench.servers.exchange import CHARACTERS_PER_TOKEN, Reply, Request, message_text
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.server import Server
from agentbench.subjects.assignment import Assignment

STOPS: dict[Kind, Stop] = {
    Kind.TIMEOUT: "timeout",
    Kind.CONTEXT_FULL: "context_full",
    Kind.REPETITION: "loop",
    Kind.UNPARSED: "bad_calls",
}
SMALLEST_DEFAULT_CONTEXT = 2048
NEARLY = 0.9
UNANSWERED = "the server answered it with nothing"


class _Size(NamedTuple):
    """A prompt's tokens, from the server's last count and the text that has been added since."""

    least: float
    likely: float


class Conversation:
    def __init__(self, assignment: Assignment, attempt: Attempt) -> None:
        self.assignment, self.attempt = assignment, attempt
        self._counted: tuple[Request, int] | None = None
        """The last request that the server counted, and its tokens."""

    def ask(self, request: Request) -> Reply:
        assignment, attempt, deadline = self.assignment, self.attempt, self.assignment.deadline
        assert assignment.responder
        attempt.add("turns", 1)
        before_s = deadline.used_s
        try:
            reply = assignment.responder.chat(request, deadline)
        except Fault as fault:
            if fault.kind is Kind.SILENT and self._overflows(request):
                raise Fault(Kind.CONTEXT_FULL, UNANSWERED) from None
            if fault.kind.blame == "model" and fault.detail:
                attempt.trace.data.setdefault("server_errors", []).append(fault.detail)
            if fault.kind is Kind.UNPARSED:
                attempt.count("server_parse_error")
            if fault.unfinished:
                self._record(fault.unfinished)
                attempt.trace.transcript.append(fault.unfinished.message)
            raise
        finally:
            attempt.add("model_s", max(0, deadline.used_s - before_s))
        self._record(reply)
        self._check_fit(request, reply)
        return reply

    def stop_for(self, fault: Fault) -> Stop:
        """How a fault of the model's ends its trial. Any other fault is raised again."""
        if fault.kind not in STOPS:
            raise fault
        server, deadline = self.assignment.responder, self.assignment.deadline
        if fault.kind is Kind.TIMEOUT and isinstance(server, Server):
            self.attempt.duration_s = deadline.used_s
            server.prove_alive(self.assignment.request(messages=[]), deadline)
        return STOPS[fault.kind]

    def limit_reached(self, reply: Reply) -> Stop | None:
        if not reply.cut:
            return None
        self.attempt.count("cut_replies")
        # Servers say "length" for a full window too, and may not have told its size.
        window = self.assignment.context or SMALLEST_DEFAULT_CONTEXT
        full = reply.prompt_tokens + reply.completion_tokens >= NEARLY * window
        short = reply.completion_tokens < (self.assignment.limits.max_tokens or 0)
        return "context_full" if full and short and (self.assignment.context or not reply.estimated) else "token_limit"

    def _record(self, reply: Reply) -> None:
        attempt, metrics = self.attempt, self.attempt.metrics
        if not isinstance(self.assignment.responder, Server):
            return
        metrics.setdefault("first_token_s", reply.first_token_s)
        for name in ("prompt_tokens", "completion_tokens", "prefill_s", "generation_s"):
            attempt.add(name, getattr(reply, name))
        metrics["peak_prompt_tokens"] = max(metrics.get("peak_prompt_tokens", 0), reply.prompt_tokens)
        # The first token is the prefill's, so a reply of one says nothing about speed.
        if metrics["generation_s"] and metrics["completion_tokens"] > metrics["turns"]:
            metrics["tokens_per_s"] = metrics["completion_tokens"] / metrics["generation_s"]
        if reply.estimated:
            metrics["tokens_estimated"] = 1
        if reply.cost_usd is not None:
            attempt.add("cost_usd", reply.cost_usd)

    def _check_fit(self, request: Request, reply: Reply) -> None:
        """Look for a full window behind a reply that doesn't mention one."""
        if self._prompt_was_cut(request, reply):
            self.attempt.count("prompt_cut")
            raise Fault(Kind.CONTEXT_FULL, f"the server read only {reply.prompt_tokens} tokens of it")
        blank = reply.estimated and not (reply.completion_tokens or message_text(reply.message))
        if blank and self._overflows(request):
            raise Fault(Kind.CONTEXT_FULL, UNANSWERED)
        calls, used = reply.message.calls, reply.prompt_tokens + reply.completion_tokens
        if calls and calls[-1].malformed is not None and used >= (self.assignment.context or float("inf")):
            reply.cut = reply.last_call_cut = True
        if not reply.estimated:
            self._counted = replace(request, messages=list(request.messages)), reply.prompt_tokens

    def _overflows(self, request: Request) -> bool:
        context = self.assignment.context
        return context is not None and self._size(request).likely >= context

    def _prompt_was_cut(self, request: Request, reply: Reply) -> bool:
        """Whether the prompt was too long for the window, and was counted as shorter than it can be."""
        server, context = self.assignment.responder, self.assignment.context
        if reply.estimated or not (isinstance(server, Server) and server.may_cut_prompts):
            return False
        window = context or SMALLEST_DEFAULT_CONTEXT
        # No server keeps under a quarter of its window, so a lower count leaves out a cached part.
        if reply.prompt_tokens < window / 4:
            return False
        size = self._size(request)
        return size.likely > window and reply.prompt_tokens < size.least * (1 if context else NEARLY)

    def _size(self, request: Request) -> _Size:
        earlier: list[Message] = []
        counted = len(str(request.tools or "")) / CHARACTERS_PER_TOKEN
        least = 0.0
        if self._counted:
            before, tokens = self._counted
            # Another agent may shorten its own history, or change its tools.
            if request.tools == before.tools and request.messages[: len(before.messages)] == before.messages:
                # Templates may drop the thinking of earlier replies at any turn, at worst a token a character.
                earlier, counted = before.messages, tokens
                least = max(0, tokens - sum(map(_thinking, earlier)))
        added = " ".join(_said(message) for message in request.messages[len(earlier) :])
        # No tokeniser makes fewer tokens than words.
        least += NEARLY * len(re.findall(r"\w{1,16}", added))
        return _Size(least, counted + len(added) / CHARACTERS_PER_TOKEN)


def _said(message: Message) -> str:
    """The part that every chat template keeps."""
    if message.role != "assistant":
        return message.content
    return " ".join(str(value) for call in message.calls for value in call.arguments.values())


def _thinking(message: Message) -> int:
    if message.role != "assistant":
        return 0
    return len(message.reasoning) + len(message.content) - len(without_thinking(message.content))
