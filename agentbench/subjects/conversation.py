"""Asks a model, keeps count of what that costs, and sees through replies that hide a fault."""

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
PROBE_S = (10, 120)
"""How long a server gets to show that it is alive after a timeout: the trial's own time, within these."""


class Conversation:
    def __init__(self, assignment: Assignment, attempt: Attempt) -> None:
        self.assignment, self.attempt = assignment, attempt
        self._counted: tuple[list[Message], int] = ([], 0)
        """The messages in the last request that the server counted, and their tokens."""

    def ask(self, request: Request) -> Reply:
        assignment, attempt, deadline = self.assignment, self.attempt, self.assignment.deadline
        assert assignment.responder
        attempt.add("turns", 1)
        before_s = deadline.used_s
        try:
            reply = assignment.responder.chat(request, deadline)
        except Fault as fault:
            if fault.kind.blame == "model" and fault.detail:
                attempt.trace.data.setdefault("server_errors", []).append(fault.detail)
            if fault.kind is Kind.UNPARSED:
                attempt.count("server_parse_error")
            elif fault.unfinished:
                self._record(fault.unfinished)
                attempt.trace.transcript.append(fault.unfinished.message)
            raise
        finally:
            attempt.add("model_s", max(0, deadline.used_s - before_s))
        self._record(reply)
        if self._prompt_was_cut(request, reply):
            attempt.count("prompt_cut")
            raise Fault(Kind.CONTEXT_FULL, f"the server read only {reply.prompt_tokens} tokens of it")
        return reply

    def stop_for(self, fault: Fault) -> Stop:
        """How a fault of the model's ends its trial. Any other fault is raised again."""
        if fault.kind not in STOPS:
            raise fault
        server, deadline = self.assignment.responder, self.assignment.deadline
        if fault.kind is Kind.TIMEOUT and isinstance(server, Server):
            # A server can look healthy and never generate again. That must not count as a slow model.
            self.attempt.duration_s = deadline.used_s
            patience_s = min(max(deadline.allowed_s, PROBE_S[0]), PROBE_S[1])
            server.say_a_word(self.assignment.request(messages=[]), deadline.within(patience_s))
        return STOPS[fault.kind]

    def limit_reached(self, reply: Reply) -> Stop | None:
        if not reply.cut:
            return None
        self.attempt.count("cut_replies")
        context, most = self.assignment.context, self.assignment.limits.max_tokens or 0
        # Servers say "length" for a full window too.
        full = context and reply.prompt_tokens + reply.completion_tokens >= 0.9 * context
        return "context_full" if full and reply.completion_tokens < most else "token_limit"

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

    def _prompt_was_cut(self, request: Request, reply: Reply) -> bool:
        """Whether the prompt was too long for the window, and was counted as shorter than it can be."""
        if reply.estimated:
            return False
        earlier, tokens = self._counted
        self._counted = list(request.messages), reply.prompt_tokens
        if request.messages[: len(earlier)] != earlier:  # another agent may shorten its own history
            earlier, tokens = [], 0
        # Templates drop the thinking in earlier replies, so those are left out of both figures.
        added = " ".join(message_text(each) for each in request.messages[len(earlier) :] if each.role != "assistant")
        window = self.assignment.context or SMALLEST_DEFAULT_CONTEXT
        if tokens + len(added) / CHARACTERS_PER_TOKEN <= window:
            return False
        # No tokeniser makes fewer tokens than words, and none of these servers keeps under a quarter.
        return window / 4 <= reply.prompt_tokens < 0.9 * (tokens + len(added.split()))
