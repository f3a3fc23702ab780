"""A scripted model server on loopback, which speaks the formats of the real ones."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    """A well-formed reply, in the format of whichever server is being played."""

    text: str = ""
    calls: list = field(default_factory=list)
    reason: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int = 12
    delay: float = 0


@dataclass
class Raw:
    """Exactly these pieces: bytes, text, JSON, or a float for a pause. They may never end."""

    pieces: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def call(tool, /, **arguments):
    return Say(calls=[(tool, arguments)])


def turn_of(body):
    return sum(message["role"] == "assistant" for message in body["messages"])


def steps(*replies):
    """A script that gives these replies in turn in each trial, and then keeps giving the last."""
    return lambda body: replies[min(turn_of(body), len(replies) - 1)]


def sse(*frames):
    return [f"data: {frame if isinstance(frame, str) else json.dumps(frame)}\n\n" for frame in frames]


class FakeServer(ThreadingHTTPServer):
    """`script` answers chat requests. `routes` maps a path to JSON, a Raw, or a function of the body."""

    request_queue_size = 128

    def __init__(self, script=None, kind="ollama", models=("m",), routes=None, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.script = script or steps(Say("Done."))
        self.kind, self.models = kind, list(models)
        self.routes = self._usual_routes() | (routes or {})
        self.requests, self.chats, self.loaded = [], [], {}
        self.digest = "a" * 64
        self.port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self.shutdown()
            self.server_close()

    def handle_error(self, request, client_address):
        with contextlib.suppress(ConnectionError):
            raise

    def _usual_routes(self):
        if self.kind != "ollama":
            listing = lambda _: {"data": [{"id": name, "owned_by": self.kind} for name in self.models]}  # noqa: E731
            return {"/v1/models": listing, "/v1/chat/completions": self._openai_chat}
        details = {"family": "fake", "quantization_level": "Q4_K_M", "parameter_size": "7B"}
        return {
            "/": Raw(["Ollama is running"]),
            "/api/version": {"version": "0.24.0"},
            "/api/tags": lambda _: {
                "models": [
                    {"name": _tagged(name), "digest": self.digest, "size": 2**30, "details": details}
                    for name in self.models
                ]
            },
            "/api/show": {"capabilities": ["completion", "tools"], "model_info": {"fake.context_length": 32768}},
            "/api/ps": lambda _: {
                "models": [
                    {"name": name, "size": 3 * 2**30, "size_vram": 3 * 2**30, "context_length": context}
                    for name, context in self.loaded.items()
                ]
            },
            "/api/chat": self._ollama_chat,
        }

    def _scripted(self, body, limit):
        """A request for one token is agentbench seeing that the model answers, and is not part of a trial."""
        if limit == 1:
            reply = Say("Hi", completion_tokens=1, reason="length")
        else:
            self.chats.append(body)
            reply = self.script(body)
        if isinstance(reply, Say):
            self.stopped.wait(reply.delay)
        return reply

    def _ollama_chat(self, body):
        name = _tagged(body["model"])
        if body.get("keep_alive") == 0:
            self.loaded.pop(name, None)
            return {"done": True, "done_reason": "unload"}
        self.loaded[name] = min(body["options"].get("num_ctx", 4096), 32768)
        if not body["messages"]:
            return {"done": True, "done_reason": "load"}
        reply = self._scripted(body, body["options"].get("num_predict"))
        if not isinstance(reply, Say):
            return reply
        calls = [{"function": {"name": tool, "arguments": arguments}} for tool, arguments in reply.calls]
        first = {"message": {"role": "assistant", "content": reply.text, "tool_calls": calls}, "done": False}
        last = {
            "model": body["model"],
            "done": True,
            "done_reason": reply.reason or "stop",
            "prompt_eval_count": _prompt_tokens(reply, body),
            "eval_count": reply.completion_tokens,
            "eval_duration": reply.completion_tokens * 20_000_000,
        }
        return Raw([f"{json.dumps(first)}\n{json.dumps(last)}\n"])

    def _openai_chat(self, body):
        reply = self._scripted(body, body.get("max_tokens") or body.get("max_completion_tokens"))
        if not isinstance(reply, Say):
            return reply
        calls = [
            {
                "index": index,
                "id": f"call_{turn_of(body)}_{index}",
                "function": {"name": tool, "arguments": given if isinstance(given, str) else json.dumps(given)},
            }
            for index, (tool, given) in enumerate(reply.calls)
        ]
        reason = reply.reason or ("tool_calls" if calls else "stop")
        usage = {"prompt_tokens": _prompt_tokens(reply, body), "completion_tokens": reply.completion_tokens}
        frames = sse(
            {"model": body["model"], "choices": [{"delta": {"content": reply.text, "tool_calls": calls}}]},
            {"choices": [{"delta": {}, "finish_reason": reason}]},
            {"choices": [], "usage": usage},
            "[DONE]",
        )
        return Raw(["".join(frames)])


def _tagged(name):
    return name if ":" in name.rpartition("/")[2] else f"{name}:latest"


def _prompt_tokens(reply, body):
    return len(json.dumps(body["messages"])) // 4 if reply.prompt_tokens is None else reply.prompt_tokens


@dataclass
class Seen:
    path: str
    body: dict | None
    headers: dict
    time: float


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        sent = self.rfile.read(size := int(self.headers.get("Content-Length", 0)))
        if len(sent) < size or (self.command == "POST" and not sent):
            raise ConnectionResetError("the client was killed in mid-request")
        body = json.loads(sent) if sent else None
        server = self.server
        server.requests.append(Seen(self.path, body, {k.lower(): v for k, v in self.headers.items()}, time.monotonic()))
        route = server.routes.get(self.path.partition("?")[0], Raw(["404 page not found"], 404))
        answer = route(body) if callable(route) else route
        answer = answer if isinstance(answer, Raw) else Raw([answer])
        # None hangs up without a word, as a server that has died does.
        if server.stopped.is_set() or answer.pieces is None:
            self.close_connection = True
            return
        headers = "".join(f"{name}: {value}\r\n" for name, value in answer.headers.items())
        self.wfile.write(f"HTTP/1.1 {answer.status} Scripted\r\nTransfer-Encoding: chunked\r\n{headers}\r\n".encode())
        for piece in answer.pieces:
            if isinstance(piece, float):
                if server.stopped.wait(piece):
                    self.close_connection = True
                    return
                continue
            data = (
                piece if isinstance(piece, bytes) else (piece if isinstance(piece, str) else json.dumps(piece)).encode()
            )
            if data:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    do_GET = do_POST

    def log_message(self, *_):
        pass
