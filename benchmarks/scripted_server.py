"""A scripted OpenAI-compatible server for benchmarks: `python scripted_server.py DELAY_S`. It prints its port.

To any harness with a shell tool it gives six commands that fix calc.py, and then finishes as that harness asks.
To a prompt of the core suite it plays that task's reference solution. GET /busy tells when it was answering.
"""

import functools
import itertools
import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import yaml

# The number makes every trial's files differ, so that no harness can reuse a verdict.
COMMANDS = (
    "ls",
    "cat calc.py",
    "grep -n BUG calc.py util.py",
    "sed -i 's/x - y  # BUG/x + y  # FIXED/' calc.py",
    "echo '# attempt {number}' >> calc.py",
    "cat calc.py",
)
MINI_FINISH = "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
DELAY_S = float(sys.argv[1])
numbers = itertools.count()
busy = []


@functools.cache
def references():
    core = yaml.load((Path(__file__).parents[1] / "tasks" / "core.yaml").read_bytes(), yaml.CSafeLoader)
    return {
        task["prompt"]: [next(iter(step.items())) for step in task["controls"][0]["steps"]] for task in core["tasks"]
    }


def next_call(request):
    messages = request["messages"]
    offered = [tool["function"]["name"] for tool in request.get("tools", [])]
    turn = sum(message["role"] == "assistant" for message in messages)
    shell = "shell" if "shell" in offered else "bash"
    calls = references().get(str(messages[min(1, len(messages) - 1)]["content"]))
    if calls is None:
        lines = [*COMMANDS, *[f"echo {MINI_FINISH}"] * (MINI_FINISH in json.dumps(messages[:2]))]
        calls = [(shell, {"command": line.format(number=next(numbers))}) for line in lines]
    return calls[turn] if shell in offered and turn < len(calls) else None


def completion(request):
    message, reason = {"role": "assistant", "content": "Done."}, "stop"
    if call := next_call(request):
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        calls = [{"index": 0, "id": f"call_{next(numbers)}", "type": "function", "function": function}]
        message, reason = {"role": "assistant", "content": None, "tool_calls": calls}, "tool_calls"
    size = len(json.dumps(request)) // 4
    whole = {
        "id": "scripted",
        "created": 0,
        "model": request["model"],
        "object": "chat.completion.chunk" if request.get("stream") else "chat.completion",
        "choices": [{"index": 0, "delta" if request.get("stream") else "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": size, "completion_tokens": 10, "total_tokens": size + 10},
    }
    if request.get("stream"):
        return "text/event-stream", f"data: {json.dumps(whole)}\n\ndata: [DONE]\n\n"
    return "application/json", json.dumps(whole)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        pages = {"/v1/models": {"data": [{"id": "scripted", "owned_by": "benchmarks"}]}, "/busy": busy}
        self.answer("application/json", json.dumps(pages.get(self.path, {})), 200 if self.path in pages else 404)

    def do_POST(self):
        began = time.monotonic()
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if DELAY_S and request.get("max_tokens") != 1:
            time.sleep(DELAY_S)
            busy.append((began, time.monotonic()))
        self.answer(*completion(request))

    def answer(self, kind, text, status=200):
        body = text.encode()
        self.wfile.write(
            b"HTTP/1.1 %d X\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s"
            % (status, kind.encode(), len(body), body)
        )


class Server(ThreadingHTTPServer):
    request_queue_size = 256


if __name__ == "__main__":
    references()
    server = Server(("127.0.0.1", 0), Handler)
    print(server.server_address[1], flush=True)
    server.serve_forever()
