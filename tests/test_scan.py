"""`agentbench scan`, and `agentbench` without --models."""

import contextlib
import os
import pty
import shlex

from fake_server import Raw
from server_kinds import error, in_order, llama_router, llama_server, lm_studio, locked, mlx, question, vllm


def ports(*servers):
    return {"AGENTBENCH_PORTS": ",".join(str(server.port) for server in servers)}


def loading():
    return error(503, {"code": 503, "message": "Loading model", "type": "unavailable_error"})


def on_a_terminal(cli, typed, *args, env):
    ours, theirs = pty.openpty()
    process = cli.start(*args, env=env | {"COLUMNS": "160"}, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    os.write(ours, typed.encode())
    shown = b""
    with contextlib.suppress(OSError):
        while chunk := os.read(ours, 65536):
            shown += chunk
    os.close(ours)
    return process.wait(60), shown.decode()


def test_servers_are_told_apart_by_their_answers_and_nothing_is_loaded(cli, serve):
    imitator = llama_server(serve)
    imitator.routes |= {"/api/tags": {"models": []}, "/api/version": {"version": "0.6.4"}}
    without_v1 = serve(kind="gateway", routes={"/v1/models": Raw([], 404), "/models": {"data": [{"id": "m"}]}})
    servers = [
        ("ollama", serve()),
        ("ollama", serve(routes={"/": Raw(["<html>A proxy's own page</html>"])})),
        ("lm-studio", lm_studio(serve)),
        ("lm-studio", lm_studio(serve, old=True)),
        ("llama-server", imitator),
        ("llama-server", llama_router(serve)),
        ("vllm", vllm(serve)),
        ("mlx-lm", mlx(serve)),
        ("openai-compatible", serve(kind="gateway")),
        ("openai-compatible", without_v1),
    ]
    fakes = [server for _, server in servers]
    found = cli("scan", "--json", env=ports(*fakes)).json["servers"]
    assert [(each["server"], each["url"], len(each["models"])) for each in found] == [
        (kind, server.url, 1) for kind, server in servers
    ]
    assert {seen.path for server in fakes for seen in server.requests if seen.body} == {"/api/show"}


def test_the_list_gives_size_quantisation_context_and_tools(cli, serve):
    servers = [
        serve(models=["coder:7b"]),
        serve(models=["embedder"], routes={"/api/show": {"capabilities": ["embedding"]}}),
        lm_studio(serve, models=["lab/studio"]),
        llama_server(serve, models=["plain"], tools=False),
        vllm(serve, models=["[red]odd\x1b[2J"]),
    ]
    out = cli("scan", env=ports(*servers)).out
    rows = {line.split()[1]: " ".join(line.split()[2:]) for line in out.splitlines() if line[:1].isdigit()}
    assert rows["coder:7b"] == f"1.0 GiB Q4_K_M 32768 yes ollama at 127.0.0.1:{servers[0].port}"
    assert "embeds" in rows["embedder:latest"]
    assert rows["lab/studio"].startswith("2.0 GiB Q6_K 32768 yes")
    assert "Q5_K_M – no" in rows["plain"]
    assert "[red]odd" in out and "\x1b" not in out


def test_other_programs_are_passed_over_and_servers_that_are_locked_or_loading_are_named(cli, serve):
    closed = serve()
    closed.stop()
    strangers = [
        closed,
        serve(kind="web", routes={"/v1/models": Raw(["<html>Hello</html>"])}),
        serve(kind="web", routes={"/v1/models": Raw(None)}),
        serve(kind="web", routes={"/v1/models": {"data": [{"owned_by": []}, 7]}}),
    ]
    starting = serve(kind="web", routes={"/v1/models": loading()})
    found = cli("scan", "--json", env=ports(*strangers, serve(), locked(vllm(serve), "key"), starting)).json["servers"]
    assert [each["server"] for each in found] == ["ollama", None, None]
    assert "wants a key" in found[1]["problem"] and "Loading model" in found[2]["problem"]


def test_a_named_server_that_is_still_loading_is_waited_for(cli, serve):
    server = llama_server(serve)
    server.routes["/v1/models"] = in_order(loading(), server.routes["/v1/models"](None))
    assert cli("scan", "--json", "--base-url", server.url).json["servers"][0]["server"] == "llama-server"


def test_no_server_and_bad_ports_are_explained(cli, serve):
    closed = serve()
    closed.stop()
    message = cli.refuses("scan", env=ports(closed))
    assert str(closed.port) in message and "--base-url" in message
    assert "AGENTBENCH_PORTS" in cli.refuses("scan", env={"AGENTBENCH_PORTS": "99999"})
    assert "ollama pull" in cli.refuses(env=ports(serve(models=[])))


def test_in_a_pipe_the_list_comes_with_a_command_that_works(cli, serve):
    question(cli)
    server = serve(models=["embedder", "big:cloud", "coder"])
    server.routes["/api/show"] = lambda body: {
        "capabilities": ["embedding"] if "embedder" in body["model"] else ["completion", "tools"]
    }
    done = cli("--base-url", server.url, code=2)
    assert "big:cloud (hosted)" in done.out and cli.runs == []
    cli(*shlex.split(done.err.splitlines()[-1])[1:], "--suite", "suite.yaml", "--runs", 1)
    assert [body["model"] for body in server.chats] == ["coder:latest"]


def test_on_a_terminal_models_are_chosen_by_number_or_name_until_the_answer_is_good(cli, serve):
    question(cli)
    first, second = serve(models=["a", "b", "c"]), serve(models=["a"])
    code, shown = on_a_terminal(cli, "9\n4\n3, a\n", "--suite", "suite.yaml", "--runs", 1, env=ports(first, second))
    assert code == 0, shown
    assert "Give numbers from 1 to 4" in shown and f"--base-url {second.url}" in shown
    assert (sorted(body["model"] for body in first.chats), second.chats) == (["a", "c:latest"], [])


def test_leaving_the_question_runs_nothing(cli, serve):
    code, shown = on_a_terminal(cli, "\x04", env=ports(serve()))
    assert (code, cli.runs, "Traceback" in shown) == (130, [], False)
