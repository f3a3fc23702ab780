"""What the endpoint for other agents adds to a request.

One client asks a scripted server directly, and then as the agent of a real, sandboxed trial. The
difference between its median times is all of agentbench's: the endpoint, the adapter and the bookkeeping.
"""

import statistics
import sys

from workload import AGENTBENCH, scratch, server, show, timed

import agentbench

REQUESTS, ROUNDS = 200, 3
SIZES = {"a short request": 1, "a request of 60 messages and 64 KB": 30}
CLIENT = """
import http.client, json, statistics, sys, time, urllib.parse

url, turns, requests = urllib.parse.urlsplit(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
parameters = {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]}
messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Fix calc.py."}]
for turn in range(1, turns):
    call = {"id": f"call_{turn}", "type": "function", "function": {"name": "bash", "arguments": '{"command": "ls"}'}}
    messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
    messages.append({"role": "tool", "tool_call_id": call["id"], "content": "    return x + y\\n" * 112})
tools = [{"type": "function", "function": {"name": "bash", "parameters": parameters}}]
body = json.dumps({"model": "scripted", "messages": messages, "tools": tools, "stream": True}).encode()
connection, seconds = http.client.HTTPConnection(url.netloc), []
for _ in range(requests):
    began = time.perf_counter()
    connection.request("POST", f"{url.path}/chat/completions", body)
    response = connection.getresponse()
    assert response.read().endswith(b"[DONE]\\n\\n") and response.status == 200
    seconds.append(time.perf_counter() - began)
print(statistics.median(seconds))
"""


def added_s(folder, url, turns):
    client = folder / "client.py"
    client.write_text(CLIENT)
    direct = float(timed([sys.executable, client, f"{url}/v1", turns, REQUESTS], folder).out)
    command = f'python {client} "$AGENTBENCH_BASE_URL" {turns} {REQUESTS}'
    options = ["--suite", "suite.yaml", "--runs", 1, "--max-turns", REQUESTS, "--context", 65536, "--quiet"]
    run = timed([AGENTBENCH, "--base-url", url, "--models", "scripted", "--agent-command", command, *options], folder)
    stored = agentbench.load(folder / run.out.strip())
    return float(stored.trace(stored.report.trials[0].id).data["output"]) - direct


def measure() -> list[tuple[str, str, str]]:
    with scratch() as folder, server() as url:
        added = {
            size: statistics.median(added_s(folder, url, turns) for _ in range(ROUNDS)) for size, turns in SIZES.items()
        }
    return [(f"The endpoint adds to {size}", f"{value * 1000:.1f} ms", "under 5 ms") for size, value in added.items()]


if __name__ == "__main__":
    show(measure())
