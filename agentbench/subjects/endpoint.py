"""The OpenAI-compatible endpoint through which another agent reaches the model, and nothing else."""

import contextlib
import json
import select
import socket
import threading
from collections.abc import Callable
from dataclasses import replace
from http.server import BaseHTTPRequestHandler
from typing import Any, Self

from agentbench.records.replies import without_thinking
from agentbench.records.suite import Limits
from agentbench.records.trial import Attempt, Message, Stop
from agentbench.servers.exchange import PartialCall, Reply, Request
from agentbench.servers.faults import Fault, Kind
from agentbench.servers.http import MAX_REPLY_BYTES
from agentbench.servers.openai import wire_message
from agentbench.servers.server import MALFORMED
from agentbench.servers.values import object_in
from agentbench.subjects.assignment import Assignment
from agentbench.subjects.conversation import STOPS, Conversation
from agentbench.subjects.tools import looks_like_a_call

MAX_CONNECTIONS = 64
Answer = tuple[int, str, bytes]
"""Status, content type and body."""


class Endpoint:
    def __init__(
        self, assignment: Assignment, attempt: Attempt, listener: socket.socket, on_end: Callable[[], None]
    ) -> None:
        """`on_end` is called when a limit or a fault means that the agent must be stopped."""
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        self._assignment, self._attempt, self._listener, self._on_end = assignment, attempt, listener, on_end
        self._conversation = Conversation(assignment, attempt)
        self._one_at_a_time = threading.Lock()
        self._connections: set[socket.socket] = set()
        self._logged: set[tuple[int, str]] = set()
        self._open = True
        self._fault: Exception | None = None
        self._limit: Stop | None = None

    def __enter__(self) -> Self:
        self._closing, self._close = socket.socketpair()
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._open = False
        self._close.close()
        self._acceptor.join()
        self._closing.close()
        # A request that the agent left behind must not keep the server busy, or touch the attempt later.
        deadline = self._assignment.deadline
        allowed_s, deadline.allowed_s = deadline.allowed_s, 0
        with self._one_at_a_time:
            deadline.allowed_s = allowed_s

    def outcome(self, timed_out: bool) -> Stop:
        """How the trial ended. Raises whatever went wrong that was not the subject's fault."""
        if fault := self._fault:
            if not isinstance(fault, Fault) or fault.kind not in STOPS:
                raise fault
            if fault.kind is Kind.TIMEOUT and timed_out:
                return self._conversation.stop_for(fault)
        return "timeout" if timed_out else self._limit or "finished"

    def _accept(self) -> None:
        # Connections still waiting are taken first, so that none is left for the next trial.
        while self._listener in select.select([self._listener, self._closing], [], [])[0]:
            connection, _ = self._listener.accept()
            if len(self._connections) >= MAX_CONNECTIONS:
                connection.close()
                continue
            self._connections.add(connection)
            threading.Thread(target=self._serve, args=[connection], daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        with connection, contextlib.suppress(OSError, ValueError):
            _Handler(connection, ("127.0.0.1", 0), self)  # type: ignore[arg-type]
        self._connections.discard(connection)

    def respond(self, path: str, body: bytes) -> Answer:
        if path.endswith("/models"):
            return _json(200, {"object": "list", "data": [{"id": self._assignment.subject.model, "object": "model"}]})
        if not path.endswith("/chat/completions"):
            return _error(404, "Only /v1/chat/completions and /v1/models are served.")
        try:
            asked = object_in(body.decode())
            request = self._request(asked)
            offered = _required_arguments(request.tools)
        except MALFORMED as error:
            return _error(400, f"This is not a chat request: {error}"[:500])
        with self._one_at_a_time:
            if not self._open:
                return _error(400, "The trial has ended.")
            if self._attempt.metrics.get("turns", 0) >= (self._assignment.limits.max_turns or 0):
                # An agent that kept sending a prompt too long for the window failed for that reason.
                self._limit = self._limit if self._limit == "context_full" else "turn_limit"
                return self._end("The trial's turns are used up.")
            self._log(request.messages)
            try:
                reply = self._conversation.ask(request)
            except Exception as error:
                return self._failed(error)
            self._fault, self._limit = None, self._conversation.limit_reached(reply)
            self._note(reply.message, offered)
        return _completion(reply, request.model, streamed=bool(asked.get("stream")))

    def _failed(self, error: Exception) -> Answer:
        self._fault = error
        if not isinstance(error, Fault) or error.kind not in STOPS:
            # The cause is for the user alone: it can name the server.
            return self._end("The model's server failed.")
        # The agent may recover, as by shortening its history. The turn still counts.
        if error.kind is not Kind.TIMEOUT:
            self._limit = STOPS[error.kind]
        if error.kind is not Kind.CONTEXT_FULL:
            return _error(400, error.kind.description, "invalid_output")
        # Clients know an overflow by these words.
        size = f"{self._assignment.context} tokens" if self._assignment.context else "less than this prompt"
        return _error(400, f"This model's maximum context length is {size}.", "context_length_exceeded")

    def _end(self, why: str) -> Answer:
        self._open = False
        self._on_end()
        return _error(400, why)

    def _request(self, asked: dict[str, Any]) -> Request:
        """The model, context and limits are the run's. The agent's sampling counts where the run set none."""
        if not asked.get("messages"):
            raise ValueError("it is no JSON object with messages")
        tool_names: dict[str, str] = {}
        messages = [_read_message(message, tool_names) for message in asked["messages"]]
        request = self._assignment.request(messages=messages, tools=list(asked.get("tools") or []))
        sampling = Limits(temperature=asked.get("temperature"), top_p=asked.get("top_p"))
        return replace(request, limits=request.limits.over(sampling))

    def _log(self, messages: list[Message]) -> None:
        for place, message in enumerate(messages):
            if message.role != "assistant" and (place, message.content) not in self._logged:
                self._logged.add((place, message.content))
                self._attempt.trace.transcript.append(message)

    def _note(self, message: Message, offered: dict[str, set[str]]) -> None:
        attempt, persona = self._attempt, self._assignment.subject.persona
        assert persona
        attempt.trace.transcript.append(message)
        for call in message.calls:
            # As in the built-in loop, a call that can't be carried out is no use of a tool.
            if call.malformed is None and call.name in offered and offered[call.name] <= call.arguments.keys():
                attempt.trace.tools_used.append(persona.tool_names.get(call.name, call.name))
            else:
                attempt.count("bad_arguments")
        if message.calls:
            return
        if looks_like_a_call(said := without_thinking(message.content)):
            attempt.count("calls_as_text")
        elif not said and not self._limit:
            attempt.count("empty_replies")
            self._limit = "empty"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        assert isinstance(self.server, Endpoint)
        size = int(self.headers.get("Content-Length") or 0)
        if 0 <= size <= MAX_REPLY_BYTES and "Transfer-Encoding" not in self.headers:
            status, kind, body = self.server.respond(self.path.partition("?")[0], self.rfile.read(size))
        else:
            status, kind, body = _error(413, "Send a Content-Length, of at most 64 MiB.")
            self.close_connection = True
        head = f"HTTP/1.1 {status} {self.responses[status][0]}\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}"
        self.wfile.write(f"{head}\r\n\r\n".encode() + body)

    do_GET = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _required_arguments(tools: list[dict[str, Any]]) -> dict[str, set[str]]:
    functions = [tool["function"] for tool in tools]
    return {each["name"]: set((each.get("parameters") or {}).get("required") or []) for each in functions}


def _read_message(wire: dict[str, Any], tool_names: dict[str, str]) -> Message:
    """`tool_names` gathers each call's tool by the call's id, for the results that follow."""
    content = wire.get("content") or ""
    if isinstance(content, list):
        content = "\n".join(part.get("text") or "" for part in content)
    calls = []
    for call in wire.get("tool_calls") or []:
        partial = PartialCall(call.get("id") or "", call["function"]["name"])
        partial.add(call["function"].get("arguments"))
        calls.append(partial.finish("call"))
        tool_names[calls[-1].id] = calls[-1].name
    return Message(
        role=wire["role"].replace("developer", "system"),
        content=content,
        reasoning=str(wire.get("reasoning_content") or wire.get("reasoning") or ""),
        echo={name: wire[name] for name in ("reasoning", "reasoning_content", "reasoning_details") if wire.get(name)},
        calls=calls,
        call_id=wire.get("tool_call_id"),
        tool=tool_names.get(wire.get("tool_call_id") or ""),
    )


def _completion(reply: Reply, model: str, streamed: bool) -> Answer:
    message: dict[str, Any] = wire_message(reply.message) | {"content": reply.message.content}
    if reply.message.reasoning and not reply.message.echo:
        message["reasoning_content"] = reply.message.reasoning
    for index, (wire, call) in enumerate(zip(message.get("tool_calls", []), reply.message.calls, strict=True)):
        wire["index"] = index
        # The agent is to meet what the model really wrote.
        wire["function"]["arguments"] = call.malformed or wire["function"]["arguments"]
    finish = "length" if reply.cut else "tool_calls" if reply.message.calls else "stop"
    usage = {"prompt_tokens": reply.prompt_tokens, "completion_tokens": reply.completion_tokens}
    usage["total_tokens"] = sum(usage.values())
    head = {"id": "chatcmpl-agentbench", "created": 0, "model": model, "object": "chat.completion"}
    if not streamed:
        return _json(
            200,
            head | {"choices": [{"index": 0, "message": message, "finish_reason": finish}], "usage": usage},
        )
    chunks: list[dict[str, Any]] = [
        {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
    ]
    events = [json.dumps(head | {"object": "chat.completion.chunk"} | chunk) for chunk in chunks] + ["[DONE]"]
    return 200, "text/event-stream", "".join(f"data: {event}\n\n" for event in events).encode()


def _json(status: int, body: dict[str, Any]) -> Answer:
    return status, "application/json", json.dumps(body).encode()


def _error(status: int, message: str, code: str = "invalid_request") -> Answer:
    return _json(status, {"error": {"message": message, "type": "invalid_request_error", "code": code}})
