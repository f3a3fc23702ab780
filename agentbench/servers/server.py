"""What every model server can do, and how its faults are retried."""

import functools
import json
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from agentbench.records.subject import Model, Serving
from agentbench.records.suite import Limits
from agentbench.records.trial import Message
from agentbench.servers.deadline import Deadline
from agentbench.servers.exchange import Reply, Request
from agentbench.servers.faults import Fault, Kind, readable
from agentbench.servers.http import Http

T = TypeVar("T")
LOAD_S = 900
LONGEST_WAIT_S = 120
CLOSE_S = 0.2
"""How long a stream may stay open after its end marker."""
PROBE_S = (15, 900)
"""How long a server gets to show that it is alive after a timeout: the trial's own time, within these."""
MALFORMED = (AttributeError, IndexError, KeyError, TypeError, ValueError, OverflowError, RecursionError)
"""What reading a reply raises when it isn't shaped as its format says."""


class Server:
    """A subclass says how its server lists, loads and unloads models, and streams one reply."""

    kind: ClassVar[str]
    pulse_path: ClassVar[str | None] = None
    tools_advice: ClassVar[str] = "Serve it with a chat template that has tools."
    may_cut_prompts: ClassVar[bool] = True
    """Whether it might drop part of a prompt and answer as if it hadn't."""

    def __init__(self, http: Http) -> None:
        self.http, self.address = http, http.address
        http.pulse_path = self.pulse_path
        self.refused_settings: defaultdict[str, set[str]] = defaultdict(set)
        self.answers_as: dict[str, str] = {}
        """The name on each model's first reply."""
        self._slowest_start_s = 0.0
        self._traffic = _Traffic()

    def list_models(self) -> list[Model]:
        raise NotImplementedError

    def stream(self, request: Request, deadline: Deadline) -> Reply:
        raise NotImplementedError

    def embeddings(self, request: Request, texts: list[str], deadline: Deadline) -> list[list[float]]:
        raise NotImplementedError

    def version(self) -> str | None:
        return None

    def describe(self, model: Model) -> Model:
        """Add what takes a request of its own to learn. It never loads the model."""
        return model

    def resident(self) -> list[str]:
        """The models in memory that could be unloaded."""
        return []

    def load(self, serving: Serving, request: Request, deadline: Deadline) -> None:
        """Get ready for requests like this one, and note in `serving` what was really loaded."""
        if request.messages:
            self.say_a_word(request, deadline)

    def unload(self, name: str, deadline: Deadline) -> None:
        pass

    def release(self, name: str, was_resident: bool, deadline: Deadline) -> None:
        """Undo `load`. A model that the user had loaded stays."""
        if not was_resident:
            self.unload(name, deadline)

    def how_to_get(self, name: str) -> str:
        return f"Start the server with {name}."

    def same_name(self, asked: str, listed: str) -> bool:
        return asked == listed

    def answered_by_another(self, asked: str, answered: str) -> bool:
        return not self.same_name(asked, answered)

    @functools.cached_property
    def models(self) -> list[Model]:
        with self.well_formed():
            return self.list_models()

    def find(self, name: str) -> Model | None:
        return next((model for model in self.models if self.same_name(name, model.name)), None)

    def chat(self, request: Request, deadline: Deadline, alone: bool = False) -> Reply:
        def once() -> Reply:
            nonlocal alone
            with self._traffic.turn(alone, deadline) as had_company:
                try:
                    return self.stream(request, deadline)
                except Fault as fault:
                    if fault.kind is Kind.POOL_FULL:
                        alone = True
                        if not had_company():
                            raise Fault(Kind.CONTEXT_FULL, fault.detail) from None
                    raise

        reply = self.retrying(once, deadline)
        deadline.refund(reply.load_s)
        self._slowest_start_s = max(self._slowest_start_s, reply.first_token_s)
        if reply.model:
            self.answers_as.setdefault(request.model, reply.model)
            if self.answered_by_another(request.model, reply.model):
                answered = self.address.redact(reply.model)[:200]
                raise Fault(Kind.SETUP, f"it was asked for {request.model} and answered as {answered}")
        return reply

    def warm_up(self, serving: Serving, request: Request, deadline: Deadline) -> None:
        with self.well_formed():
            self.load(serving, request, deadline)

    def embed(self, request: Request, texts: list[str], deadline: Deadline) -> list[list[float]]:
        vectors = self.retrying(lambda: self.embeddings(request, texts, deadline), deadline)
        if len(vectors) != len(texts):
            raise Fault(Kind.REFUSED, f"it gave {len(vectors)} embeddings for {len(texts)} texts")
        return vectors

    def say_a_word(self, request: Request, deadline: Deadline, alone: bool = False) -> Reply | None:
        """The least that proves that a model answers. What it makes of one token doesn't matter."""
        system = [message for message in request.messages if message.role == "system"]
        limits = Limits(max_tokens=1).over(request.limits)
        tiny = replace(request, messages=[*system, Message(role="user", content="Hi")], limits=limits, schema=None)
        try:
            return self.chat(tiny, deadline, alone)
        except Fault as fault:
            if fault.kind is Kind.TIMEOUT:
                raise Fault(Kind.HUNG, f"no reply to a request for one token in {deadline.allowed_s:.0f} s") from None
            too_few = fault.kind is Kind.REFUSED and "tokens" in fault.detail
            if fault.kind.blame != "model" and not too_few:
                raise
            return None

    def prove_alive(self, request: Request, deadline: Deadline) -> None:
        """After a timeout. A server can look healthy and never generate again, which is not a slow model."""
        # It may first finish reading the prompt that was abandoned, and must not queue behind other trials.
        patience_s = min(max(deadline.allowed_s, PROBE_S[0]), PROBE_S[1]) + 3 * self._slowest_start_s
        self.say_a_word(request, deadline.within(patience_s), alone=True)

    def retrying(self, action: Callable[[], T], deadline: Deadline) -> T:
        """Failed attempts and the pauses after them are not the subject's time."""
        failures: Counter[Kind] = Counter()
        while True:
            used_s = deadline.used_s
            try:
                with self.well_formed():
                    return action()
            except Fault as fault:
                if failures[fault.kind] >= len(fault.kind.waits_s):
                    raise
                pause_s = max(fault.kind.waits_s[failures[fault.kind]], fault.retry_after_s or 0)
                if pause_s > LONGEST_WAIT_S:
                    raise Fault(fault.kind, f"{fault.detail}; it asks for a pause of {pause_s:.0f} s") from None
                deadline.refund(deadline.used_s - used_s + pause_s)
                deadline.sleep(pause_s)
                failures[fault.kind] += 1

    def frame(self, text: str) -> Any:
        try:
            return json.loads(text)
        except ValueError:
            raise self.http.unreadable(text) from None

    def wait_until(self, done: Callable[[], bool], deadline: Deadline) -> None:
        while not done():
            if deadline.left_s <= 0:
                raise Fault(Kind.HUNG, f"still waiting after {deadline.allowed_s:.0f} s")
            deadline.sleep(0.1)

    @contextmanager
    def well_formed(self) -> Iterator[None]:
        try:
            yield
        except MALFORMED as error:
            cause = self.address.redact(readable(f"{type(error).__name__}: {error}"))
            raise Fault(Kind.TRANSIENT, f"its reply has an unexpected shape ({cause[:200]})") from None


class _Traffic:
    """Lets requests overlap, and lets one that suffered from that have the server to itself."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._inside = self._entries = 0
        self._reserved = False

    @contextmanager
    def turn(self, alone: bool, deadline: Deadline) -> Iterator[Callable[[], bool]]:
        """Gives a way to ask whether another request was in flight at any time during this one."""
        arrived = time.monotonic()
        with self._changed:
            self._changed.wait_for(lambda: not self._reserved)
            self._reserved = alone
            self._changed.wait_for(lambda: not (alone and self._inside))
            self._inside += 1
            self._entries += 1
            crowded, entries = self._inside > 1, self._entries
        deadline.refund(time.monotonic() - arrived)
        try:
            yield lambda: crowded or self._entries > entries
        finally:
            with self._changed:
                self._inside -= 1
                self._reserved &= not alone
                self._changed.notify_all()
