"""Someone else's agent, as small as one can be. It runs inside the sandbox, on the standard library alone."""

import json
import os
import subprocess
import sys
import urllib.error
import urllib.request

PARAMETERS = {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]}
TOOLS = [{"type": "function", "function": {"name": "run", "parameters": PARAMETERS}}]


def ask(messages):
    body = {"model": os.environ["AGENTBENCH_MODEL"], "messages": messages, "tools": TOOLS, "temperature": 0.25}
    url = f"{os.environ['AGENTBENCH_BASE_URL']}/chat/completions"
    try:
        with urllib.request.urlopen(url, json.dumps(body).encode()) as response:
            return json.load(response)["choices"][0]["message"]
    except urllib.error.HTTPError as error:
        sys.exit(error.read().decode())


def result_of(function):
    command = json.loads(function["arguments"]).get("command")
    if function["name"] != "run" or not command:
        return "That is no valid call."
    return subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout


def main():
    with open(os.environ["AGENTBENCH_PROMPT_FILE"], encoding="utf-8") as prompt:
        messages = [{"role": "system", "content": "Be small."}, {"role": "user", "content": prompt.read()}]
    while calls := (reply := ask(messages)).get("tool_calls"):
        messages.append(reply)
        messages += [{"role": "tool", "tool_call_id": c["id"], "content": result_of(c["function"])} for c in calls]


if __name__ == "__main__":
    main()
