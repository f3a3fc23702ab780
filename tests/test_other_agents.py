"""Other agents in the sandbox, and the endpoint through which they reach the model."""

import json
import shlex
import shutil
import signal
import socket
import time
import venv
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import FIX, require
from fake_server import Raw, Say, call, steps

from agentbench import api

AGENT = Path(__file__).with_name("small_agent.py")
COMMAND = f"python {shlex.quote(str(AGENT))}"
MEND = call("run", command="sed -i 's/a - b/a + b/' calc.py && echo mended")
CHECKS = {
    "fixed": {"type": "contains", "path": "calc.py", "pattern": r"a \+ b"},
    "shell": {"type": "used", "tools": ["shell"]},
}
KEY = "key-that-only-the-server-may-see"
sandboxes = pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])


def attempt(cli, server, *options, command=COMMAND, **settings):
    """The one trial of a run, and its trace."""
    (trial,) = cli.run(server, "--agent-command", command, *options, **settings)["trials"]
    return trial, api.load(cli.runs[-1]).trace(trial["id"])


def tool_results(trace):
    return [message.content for message in trace.transcript if message.role == "tool"]


@sandboxes
def test_an_agent_leaves_a_trial_like_any_other(cli, serve, sandbox):
    server = serve(steps(replace(MEND, prompt_tokens=100), Say("Done.", prompt_tokens=130, completion_tokens=3)))
    cli.suite({"checks": CHECKS})
    trial, trace = attempt(cli, server, "--sandbox", sandbox, "--context", 8192, "--max-tokens", 500)
    assert (trial["agent"], trial["stop"], trial["solved"], trial["tool_calls"]) == ("command", "finished", True, 1)
    counts = [trial["metrics"][name] for name in ("turns", "prompt_tokens", "completion_tokens", "exit_code")]
    assert counts == [2, 230, 15, 0]
    assert [(message.role, message.content) for message in trace.transcript] == [
        ("system", "Be small."),
        ("user", "Fix add in calc.py."),
        ("assistant", ""),
        ("tool", "mended\n"),
        ("assistant", "Done."),
    ]
    assert "+    return a + b" in trace.diff
    options = server.chats[0]["options"]
    assert (options["num_ctx"], options["num_predict"], options["temperature"]) == (8192, 500, 0.25)


@sandboxes
def test_it_gets_the_prompt_as_data_no_key_and_no_other_port(cli, serve, sandbox):
    prompt = 'Say "$(touch one)" and `touch two`; touch three \' é\n-x $HOME'
    cli.suite({"prompt": prompt})
    server = serve(kind="openai")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        ports = ["${AGENTBENCH_BASE_URL##*:}", server.port, listener.getsockname()[1]]
        connect = "import socket, sys; socket.create_connection(('127.0.0.1', int(sys.argv[1].partition('/')[0])), 5)"
        tries = "; ".join(f'python -c "{connect}" {port} 2>/dev/null; echo $?' for port in ports)
        commands = ['printf %s "$AGENTBENCH_PROMPT"', "env", tries]
        server.script = steps(*(call("run", command=command) for command in commands), Say("Done."))
        _, trace = attempt(cli, server, "--sandbox", sandbox, "--temperature", 0.75, env={"AGENTBENCH_API_KEY": KEY})
    echoed, environment, reached = tool_results(trace)
    assert echoed == prompt == server.chats[0]["messages"][1]["content"]
    assert not trace.changes
    assert "AGENTBENCH_MODEL=m\n" in environment and KEY not in environment and server.url not in environment
    assert {seen.headers["authorization"] for seen in server.requests if seen.body} == {f"Bearer {KEY}"}
    assert reached.split() == ["0", "1", "1"]
    assert server.chats[0]["temperature"] == 0.75


def test_a_call_that_the_agent_cannot_carry_out_is_no_use_of_a_tool(cli, serve):
    cli.suite({"checks": CHECKS})
    trial, _ = attempt(cli, serve(steps(call("shell", command="ls"), call("run", cmd="ls"), Say("I give up."))))
    assert trial["verdicts"][1]["reason"] == "never used shell"
    assert trial["signals"] == {"bad_arguments": 2}


@pytest.mark.parametrize(
    ("reply", "options", "stop"),
    [
        (call("run", command="true"), ["--max-turns", 3], "turn_limit"),
        (call("run", command="sleep 60"), ["--timeout", 1.5], "timeout"),
        (Say("Late.", delay=60), ["--timeout", 1.5], "timeout"),
        (Say("<think>Hm.</think>"), [], "empty"),
        (Say("And so on", reason="length"), [], "token_limit"),
        (Raw([{"error": "the input length exceeds the context length"}], 400), [], "context_full"),
    ],
)
def test_the_limits_of_a_run_hold_for_it(cli, serve, reply, options, stop):
    server = serve(steps(reply))
    trial, trace = attempt(cli, server, *options)
    assert (trial["status"], trial["stop"], trial["score"]) == ("graded", stop, 0)
    assert len(server.chats) == 3 if stop == "turn_limit" else len(server.chats) <= 1
    assert ("context_length_exceeded" in trace.data["output"]) == (stop == "context_full")


def test_a_server_s_fault_is_retried_and_never_scored(cli, serve):
    failures = [Raw(["down"], 500)]
    server = serve(lambda body: failures.pop() if failures else steps(MEND, Say("Done."))(body))
    assert attempt(cli, server)[0]["solved"] and not failures
    server.script = steps(Raw([{"error": "no such option"}], 400))
    trial, _ = attempt(cli, server, command=f"{COMMAND}; sleep 600", code=3, timeout=60)
    assert (trial["status"], trial["score"]) == ("error", None) and "no such option" in trial["error"]


@pytest.mark.parametrize("status", [0, 7])
def test_an_agent_that_never_asks_the_model_says_nothing_about_it(cli, serve, status):
    trial, _ = attempt(cli, serve(), command=f"echo no provider; exit {status}", code=3)
    assert trial["score"] is None
    assert f"status {status} before any request" in trial["error"] and "no provider" in trial["error"]


def test_the_endpoint_streams_lists_its_model_and_refuses_the_rest(cli, serve):
    client = """
import json, os, urllib.error, urllib.request
hello = [{"role": "developer", "content": [{"type": "text", "text": "Hi"}]}]
for path, body in [
    ("models", None), ("embeddings", b"{}"), ("chat/completions", b"{"), ("chat/completions", b'{"messages": []}'),
    ("chat/completions", json.dumps({"model": "another", "messages": hello, "stream": True}).encode()),
]:
    try:
        response = urllib.request.urlopen(f"{os.environ['AGENTBENCH_BASE_URL']}/{path}", body)
    except urllib.error.HTTPError as error:
        response = error
    print(json.dumps([response.status, response.read().decode()]))
"""
    server = serve(steps(Say("Grüß dich", prompt_tokens=5, completion_tokens=2)), models=["m", "another"])
    _, trace = attempt(cli, server, command=f"python {cli.write('client.py', client)}")
    statuses, bodies = zip(*map(json.loads, trace.data["output"].splitlines()), strict=True)
    assert statuses == (200, 404, 400, 400, 200)
    assert [model["id"] for model in json.loads(bodies[0])["data"]] == ["m"]
    *chunks, end = (event.removeprefix("data: ") for event in bodies[-1].strip().split("\n\n"))
    first, last = map(json.loads, chunks)
    assert (first["choices"][0]["delta"]["content"], last["usage"]["total_tokens"], end) == ("Grüß dich", 7, "[DONE]")
    (asked,) = server.chats
    assert (asked["model"].removesuffix(":latest"), asked["messages"]) == ("m", [{"role": "system", "content": "Hi"}])


def test_an_interrupted_run_ends_the_agent_and_can_be_resumed(cli, serve):
    server = serve(steps(call("run", command="sleep 600")))
    cli.suite()
    options = ["--base-url", server.url, "--models", "m", "--suite", "suite.yaml", "--runs", 1]
    process = cli.start(*options, "--agent-command", COMMAND)
    while not server.chats and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    server.script = steps(MEND, Say("Done."))
    assert [trial["solved"] for trial in cli("--resume", "latest", "--json").json["trials"]] == [True]


def test_it_is_compared_with_the_built_in_loop_in_one_report(cli, serve):
    shutil.copy(AGENT, cli.write("agents/small.py", ""))
    settings = f"command: python {cli.folder}/agents/small.py\nfiles: small.py\ntool_names: {{run: shell}}"
    cli.write("agents/small.md", f"---\n{settings}\n---\n")
    cli.suite({"checks": CHECKS})

    def script(body):
        return steps(MEND if len(body["tools"]) == 1 else call("edit", **FIX), Say("Done."))(body)

    results = cli.run(serve(script), "--agent", "build,agents/small.md", "--runs", 3, "--jobs", 2)["results"]
    assert [(each["subject"], each["score"]) for each in results] == [("m (small)", 1), ("m (build)", 0)]


@sandboxes
def test_a_script_on_the_path_brings_its_own_interpreter_and_libraries(cli, serve, sandbox):
    environment = cli.home / "environment"
    venv.create(environment, symlinks=True)
    shutil.copy(AGENT, next(environment.glob("lib/*/site-packages")))
    script = cli.write("scripts/my-agent", f"#!{environment}/bin/python\nimport small_agent\nsmall_agent.main()\n")
    script.chmod(0o755)
    env = {"PATH": f"{script.parent}:{cli.env['PATH']}"}
    server = serve(steps(MEND, Say("Done.")))
    assert attempt(cli, server, "--sandbox", sandbox, command="MODE=1 my-agent", env=env)[0]["solved"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [("not-installed --yes", "not-installed is needed"), ("./mine.sh", "in full"), ("python ~/mine.py", "in full")],
)
def test_a_command_that_cannot_start_is_refused_before_any_work(cli, serve, command, cause):
    cli.suite()
    cli.write("mine.sh", "")
    (cli.home / "mine.py").touch()
    options = ["--base-url", serve().url, "--models", "m", "--suite", "suite.yaml"]
    assert cause in cli.refuses(*options, "--agent-command", command)


TESTS = "python -m pytest -q tests/test_arithmetic.py"
REAL = {
    "opencode": (
        ["opencode", "rg"],
        [
            call("bash", command=TESTS, description="Run the tests"),
            call("grep", pattern="def average"),
            call("edit", filePath="src/arithmetic.py", oldString="(len(numbers) + 1)", newString="len(numbers)"),
            Say("Fixed."),
        ],
    ),
    "mini-swe-agent": (
        ["mini"],
        [
            call("bash", command=TESTS),
            call("bash", command="grep -rn 'def average' src"),
            call("bash", command="sed -i 's/(len(numbers) + 1)/len(numbers)/' src/arithmetic.py"),
            call("bash", command="echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"),
        ],
    ),
}


@pytest.mark.parametrize(("agent", "sandbox"), [("opencode", "landlock"), ("mini-swe-agent", "bubblewrap")])
def test_a_bundled_agent_solves_a_core_task(cli, serve, agent, sandbox):
    programs, replies = REAL[agent]
    for program in programs:
        require(shutil.which(program), program)
    server = serve(steps(*replies))
    (trial,) = cli.run(server, "--agent", agent, "--sandbox", sandbox, "--suite", "core", "--tasks", 2)["trials"]
    assert (trial["score"], trial["stop"], trial["metrics"]["exit_code"], len(server.chats)) == (3, "finished", 0, 4)
    tested, found, _ = tool_results(api.load(cli.runs[0]).trace(trial["id"]))
    assert "1 failed, 3 passed" in tested and "def average(numbers)" in found
