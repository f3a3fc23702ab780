"""A key goes to its own server alone, and is never stored or shown."""

import base64
from functools import partial

import pytest
from fake_server import Raw, Say, sse
from server_kinds import (
    by_model,
    delta,
    error,
    finish,
    llama_server,
    lm_studio,
    locked,
    of,
    question,
    run_all,
    trace,
    vendor,
    vllm,
)

KEY = "made-up-key-0123456789"
WITH_KEY = {"AGENTBENCH_API_KEY": KEY}
RUN = ("--suite", "suite.yaml", "--runs", 1)


def assert_nowhere(cli, done, *secrets):
    files = [path for folder in (cli.folder, cli.home, cli.tmp) for path in folder.rglob("*") if path.is_file()]
    assert any(path.name == "run.sqlite" for path in files)
    everything = b"".join(path.read_bytes() for path in files) + (done.out + done.err).encode()
    assert [secret for secret in secrets if secret.encode() in everything] == []


def sent_keys(server):
    return {seen.headers.get("authorization") for seen in server.requests}


def test_a_key_that_a_server_quotes_back_is_kept_nowhere(cli, serve):
    question(cli)
    server = by_model(
        partial(vllm, serve),
        status=error(401, f"Incorrect key: {KEY}"),
        long=error(400, "x" * 1990 + KEY),
        stream=Raw(sse({"error": {"message": f"error parsing tool call for {KEY}"}})),
        reply=Raw(sse(delta(content=KEY[:9], reasoning=KEY), delta(content=KEY[9:]), finish())),
        name=Say(calls=[(KEY, {"key": KEY})]),
    )
    server.routes["/version"] = {"version": KEY}
    locked(server, KEY)
    done = cli("--base-url", server.url, "--models", ",".join(server.models), *RUN, env=WITH_KEY, code=3)
    assert "Incorrect key: [hidden]" in done.err
    assert sent_keys(server) == {f"Bearer {KEY}"}
    assert_nowhere(cli, done, KEY[:9])


def test_a_stand_in_key_that_is_an_ordinary_word_never_changes_a_reply(cli, serve):
    question(cli)
    (trial,) = run_all(cli, serve(), env={"AGENTBENCH_API_KEY": "Done"})["trials"]
    assert (trial["solved"], trace(cli, trial).answer) == (True, "Done.")


def test_credentials_in_a_url_are_used_and_kept_nowhere(cli, serve):
    question(cli)
    basic = base64.b64encode(b"me:p@s5").decode()
    server = serve(lambda _: error(400, f"not for p@s5, {basic}, t0k/en or /api/chat?token=t0k%2Fen"))
    done = cli(
        "--base-url", f"http://me:p%40s5@127.0.0.1:{server.port}/v1?token=t0k%2Fen", "--models", "m", *RUN, code=3
    )
    assert sent_keys(server) == {f"Basic {basic}"}
    assert all(seen.path.endswith("?token=t0k%2Fen") for seen in server.requests)
    assert_nowhere(cli, done, "p@s5", "p%40s5", basic, "t0k")


@pytest.mark.parametrize("url", ["http://me:hunter2@{}", "http://{}?key=hunter2", "http://{}/hunter2@{}"])
def test_a_url_that_does_not_work_is_refused_without_its_secret(cli, serve, url):
    server = serve()
    server.stop()
    place = f"127.0.0.1:{server.port}"
    assert "hunter2" not in cli.refuses("--base-url", url.format(place, place), "--models", "m")


def test_no_key_goes_to_servers_that_were_found_or_are_several(cli, serve):
    servers = [serve(), locked(vllm(serve), "another"), llama_server(serve)]
    hosted, env = vendor(serve, "openai")
    env |= WITH_KEY | {"LMSTUDIO_API_TOKEN": KEY}
    cli("scan", env=env | {"AGENTBENCH_PORTS": ",".join(str(server.port) for server in servers)})
    cli("scan", "--base-url", servers[0].url, "--base-url", servers[2].url, env=env)
    assert [sent_keys(server) for server in servers] == [{None}] * 3
    assert hosted.requests == []


def test_a_key_does_not_follow_a_redirect_or_go_through_a_proxy(cli, serve):
    question(cli)
    elsewhere = serve()
    server = serve(lambda _: Raw([], 307, {"Location": f"{elsewhere.url}/api/chat"}))
    report = cli.run(server, env=WITH_KEY | {"HTTP_PROXY": elsewhere.url, "ALL_PROXY": elsewhere.url}, code=3)
    assert (of("m", report["trials"])["status"], elsewhere.requests) == ("error", [])


def test_lm_studio_gets_its_token_and_asks_for_it_by_name(cli, serve):
    question(cli)
    server = lm_studio(serve, token=KEY)
    assert "LMSTUDIO_API_TOKEN" in cli.refuses("--base-url", server.url, "--models", "m")
    done = cli("--models", "m", *RUN, env={"AGENTBENCH_PORTS": str(server.port), "LMSTUDIO_API_TOKEN": KEY})
    assert (len(server.chats), server.instances) == (1, {})
    assert_nowhere(cli, done, KEY)


def test_a_llama_server_that_lists_openly_is_refused_for_want_of_its_key(cli, serve):
    server = locked(llama_server(serve), KEY, but=["/v1/models", "/health"])
    assert "AGENTBENCH_API_KEY" in cli.refuses("--base-url", server.url, "--models", "m")


def test_a_vendor_that_refuses_its_key_is_named_without_it(cli, serve):
    server, env = vendor(serve, "openai")
    locked(server, "another", f"Incorrect API key provided: {env['OPENAI_API_KEY']}")
    env["OPENAI_BASE_URL"] += "?tenant=hunter2"
    message = cli.refuses("--models", "openai/big", env=env | WITH_KEY)
    assert "OPENAI_API_KEY" in message and "made-up" not in message and "hunter2" not in message
    assert [(seen.path, seen.headers["authorization"]) for seen in server.requests] == [
        ("/v1/models?tenant=hunter2", "Bearer made-up-openai-key")
    ]


def test_a_key_that_cannot_be_a_header_is_refused_without_being_shown(cli, serve):
    server = serve()
    message = cli.refuses("--base-url", server.url, "--models", "m", env={"AGENTBENCH_API_KEY": f"{KEY}\nX-Other: 1"})
    assert (KEY in message, server.requests) == (False, [])
