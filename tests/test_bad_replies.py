"""Replies that no format allows, retries, time limits and dead servers."""

import contextlib
import itertools
import json
import socket
import time
from email.utils import formatdate
from functools import partial

import pytest
from conftest import codes
from fake_server import Raw, Say, sse, steps
from server_kinds import (
    by_model,
    chats,
    delta,
    error,
    finish,
    fragment,
    in_order,
    ndjson,
    of,
    outcomes,
    question,
    run_all,
    says,
    trace,
    usage,
    vllm,
)

from agentbench.records.suite import Limits
from agentbench.records.trial import Message
from agentbench.servers import http
from agentbench.servers.address import Address
from agentbench.servers.deadline import Deadline
from agentbench.servers.detect import connect
from agentbench.servers.exchange import Request
from agentbench.servers.faults import Fault, Kind, classify

DONE = Say("Done.")
PAGE = "<html><head><title>{}</title></head><body><h1>Proxy</h1>maximum context length</body></html>"
BOTH_FORMATS = pytest.mark.parametrize("kind", ["ollama", "gateway"])


def broken(*pieces):
    """These pieces, and then a connection that is closed in the middle of the body."""
    yield from pieces
    raise ConnectionResetError


@BOTH_FORMATS
def test_a_garbled_reply_is_retried_and_never_scored(cli, serve, kind):
    question(cli)
    garbled = {
        "words": Raw(["data: upstream went away\n\n"]),
        "page": Raw([PAGE.format("Log in")]),
        "gateway_page": Raw([PAGE.format("502 Bad Gateway")], 502),
        "missing_page": Raw([PAGE.format("404 Not Found")], 404),
        "binary": Raw([bytes(range(128, 256))]),
        "no_object": Raw(["data: [1]\n\n" if kind == "gateway" else "[1]\n"]),
        "nested": Raw(["data: " * (kind == "gateway") + "[" * 100_000 + "\n"]),
        "odd_content": Raw(sse(delta(content=7), finish()) if kind == "gateway" else ndjson(says(7), {"done": True})),
        "hang_up": Raw(None),
        "reset": Raw(broken(*(sse(delta(content="Do")) if kind == "gateway" else ndjson(says("Do"))))),
    }
    server = by_model(partial(serve, kind=kind), **{name: in_order(bad, DONE) for name, bad in garbled.items()})
    assert [trial["solved"] for trial in run_all(cli, server)["trials"]] == [True] * len(garbled)
    assert len(server.chats) == 2 * len(garbled)


def test_a_reply_that_stays_garbled_costs_that_trial_alone(cli, serve):
    question(cli, "Bad.", "Good.")
    server = serve(lambda body: Raw([PAGE.format("Denied")], 403) if "Bad." in str(body) else DONE)
    bad, good = cli.run(server, code=3)["trials"]
    assert (bad["status"], bad["score"], good["solved"]) == ("error", None, True)
    assert "Denied" in bad["error"] and "<" not in bad["error"]
    assert len(server.chats) == 4 + 1


@BOTH_FORMATS
def test_text_that_is_not_unicode_is_mended_and_stored(cli, serve, kind):
    def stream(*texts):
        frames = [says(text) if kind == "ollama" else delta(content=text) for text in texts]
        return ndjson(*frames, {"done": True}) if kind == "ollama" else sse(*frames, finish())

    question(cli)
    server = by_model(
        partial(serve, kind=kind),
        bytes=Raw([piece.encode().replace(b"?", b"\xff") for piece in stream("Done ?")]),
        lone=Raw(stream("Done \ud83d")),
        split=Raw(stream("Done \ud83d", "\ude00")),
        in_error=error(400, "no \ud83d"),
    )
    trials = run_all(cli, server, code=3)["trials"]
    answers = [trace(cli, of(name, trials)).answer for name in ("bytes", "lone", "split")]
    assert answers == ["Done \ufffd", "Done \ufffd", "Done \U0001f600"]
    assert "no \ufffd" in of("in_error", trials)["error"]


def test_lone_surrogates_in_a_call_can_be_sent_back(cli, serve):
    server = vllm(serve, steps(Raw(sse(fragment('{"path": "\ud83d"}', "re\ud83dad", "\ude00"), finish())), DONE))
    assert cli.run(server)["trials"][0]["stop"] == "finished"
    assert json.loads(server.chats[1]["messages"][2]["tool_calls"][0]["function"]["arguments"]) == {"path": "\ufffd"}


def test_counts_that_are_missing_or_absurd_are_estimated_and_marked(cli, serve):
    question(cli)
    reply = [delta(content="Done. " * 20), finish()]
    absurd = usage(-5, 10**400) | {"timings": {"prompt_ms": float("nan"), "predicted_ms": float("inf")}}
    server = by_model(
        partial(vllm, serve),
        missing=Raw(sse(*reply, "[DONE]")),
        absurd=Raw(sse(*reply, absurd)),
        text=Raw(sse(*reply, usage("many", None))),
        counted=Raw(sse(*reply, usage(9, 41))),
    )
    run_all(cli, server)
    report = cli("report", "latest", "--format", "json").json
    for name in server.models:
        counted = name == "counted"
        assert of(name, report["trials"])["metrics"]["completion_tokens"] == (41 if counted else 30)
        assert of(name, report["results"])["speed"]["estimated"] is not counted


def test_a_server_that_describes_itself_absurdly_leaves_a_readable_run(cli, serve):
    question(cli)
    running = {"models": [{"name": "m:latest", "context_length": "large", "size": float("nan"), "size_vram": []}]}
    shown = {"model_info": {"fake.context_length": "\ud83d"}}
    cli.run(serve(routes={"/api/version": {"version": {"major": 1}}, "/api/ps": running, "/api/show": shown}))
    (result,) = cli("report", "latest", "--format", "json").json["results"]
    assert (result["score"], codes(result)) == (1, ["context_not_guaranteed"])


def test_an_endless_reply_is_dropped_at_the_size_limit(cli, serve):
    question(cli, "Bad.", "Good.")
    server = serve(lambda body: Raw(itertools.repeat(b"x" * 2**20)) if "Bad." in str(body) else DONE)
    bad, good = cli.run(server, code=3)["trials"]
    assert "64 MiB" in bad["error"] and good["solved"]


@BOTH_FORMATS
def test_the_timeout_cuts_a_reply_that_is_still_streaming(cli, serve, kind):
    question(cli)
    (piece,) = ndjson(says("and ")) if kind == "ollama" else sse(delta(content="and "))
    report = cli.run(serve(lambda _: Raw(itertools.cycle([piece, 0.02])), kind=kind), "--timeout", 1)
    (trial,) = report["trials"]
    assert (trial["status"], trial["stop"], trial["score"]) == ("graded", "timeout", 0)
    assert trace(cli, trial).answer.startswith("and and ")
    assert codes(report["results"][0])[0] == "too_slow"


@BOTH_FORMATS
def test_a_whole_reply_counts_whatever_then_becomes_of_its_connection(cli, serve, kind):
    question(cli)
    whole = (
        ndjson(says("Done."), {"done": True}) if kind == "ollama" else sse(delta(content="Done."), finish(), "[DONE]")
    )
    server = by_model(
        partial(serve, kind=kind),
        left_open=Raw([*whole, 600.0]),
        reset=Raw(broken(*whole[:2])),
        trailing=Raw([*whole, "<p>Served by a proxy</p>\n"]),
    )
    assert outcomes(run_all(cli, server, "--timeout", 60)) == dict.fromkeys(server.models, "finished")
    assert len(server.chats) == 3


def test_retries_wait_as_long_as_they_are_told_outside_the_trials_time(cli, serve):
    question(cli)
    asked = []
    replies = in_order(error(429, "slow down", Retry_After=2), Raw([0.5, {"error": "runner stopped"}]), DONE)
    server = serve(lambda body: asked.append(time.monotonic()) or replies(body))
    (trial,) = cli.run(server, "--timeout", 2)["trials"]
    assert (trial["stop"], trial["metrics"]["turns"]) == ("finished", 1)
    assert asked[1] - asked[0] >= 2
    assert server.chats[0] == server.chats[2]


def test_a_pause_of_many_minutes_is_not_waited_for_and_a_permanent_refusal_is_not_retried(cli, serve):
    question(cli)
    server = by_model(
        serve,
        seconds=error(429, "later", Retry_After=3600),
        date=error(503, "later", Retry_After=formatdate(time.time() + 3600, usegmt=True)),
        milliseconds=error(429, "later", retry_after_ms=3_600_000),
        quota=error(429, {"type": "insufficient_quota", "message": "pay"}),
        bad_request=error(400, "failed to parse JSON body"),
    )
    report = run_all(cli, server, code=3)
    assert outcomes(report) == dict.fromkeys(server.models, "error")
    assert len(server.chats) == len(server.models)
    assert "a pause of 3600 s" in of("seconds", report["trials"])["error"]


def test_three_errors_in_a_row_or_a_failed_load_set_a_model_aside_while_others_go_on(cli, serve):
    question(cli)
    refusal = Raw([{"error": "no"}], 400)
    server = by_model(
        serve, big=DONE, failing=refusal, flaky=in_order(refusal, refusal, DONE, refusal, DONE), good=DONE
    )
    chat = server.routes["/api/chat"]
    too_big = error(500, "model requires more system memory (40 GiB) than is available")
    server.routes["/api/chat"] = lambda body: too_big if body["model"] == "big" else chat(body)
    results = run_all(cli, server, "--runs", 5, code=3)["results"]
    assert [len(chats(server, name)) for name in server.models] == [0, 3, 5, 5]
    assert ["set_aside" in codes(of(name, results)) for name in server.models] == [True, True, False, False]
    assert "more system memory" in of("big", results)["findings"][0]["message"]
    assert of("good", results)["score"] == 1


def test_a_server_that_dies_gives_errors_and_never_timeouts(cli, serve):
    question(cli)
    server = serve(lambda _: DONE if len(server.chats) == 1 else server.stop() or DONE)
    report = cli.run(server, "--runs", 50, code=3, timeout=120)
    assert [trial["status"] for trial in report["trials"]] == ["graded", "error", "error", "error"]


def test_a_machine_that_takes_no_connection_is_not_a_slow_model(monkeypatch):
    monkeypatch.setattr(http, "CONNECT_S", 0.1)
    with socket.create_server(("127.0.0.1", 0), backlog=0) as full, contextlib.ExitStack() as stack:
        for _ in range(200):
            waiting = stack.enter_context(socket.socket())
            waiting.setblocking(False)
            waiting.connect_ex(full.getsockname())
        with pytest.raises(Fault) as raised:
            http.Http(Address.parse(f"127.0.0.1:{full.getsockname()[1]}")).page("/")
    assert raised.value.kind is Kind.UNREACHABLE


@pytest.mark.parametrize("frozen", [True, False])
def test_a_frozen_server_is_told_from_a_slow_one_long_before_the_timeout(serve, monkeypatch, frozen):
    monkeypatch.setattr(http, "SILENCE_S", 0.1)
    monkeypatch.setattr(http, "PULSE_S", 0.1 if frozen else 30)
    fake = serve(steps(Say("Done.", delay=600 if frozen else 0.5)))
    server = connect(Address.parse(fake.url))
    request = Request("m", [Message(role="user", content="Hi")], Limits())
    if frozen:
        fake.routes["/api/version"] = Raw([600.0])
        with pytest.raises(Fault) as raised:
            server.chat(request, Deadline(60))
        assert raised.value.kind is Kind.HUNG
    else:
        assert server.chat(request, Deadline(60)).message.content == "Done."


@pytest.mark.parametrize(
    ("text", "status", "kind"),
    [
        ("expected element type <function> but have <parameter>", 500, Kind.UNPARSED),
        ("failed to parse JSON: unexpected end of JSON input", 500, Kind.UNPARSED),
        ("incomplete GLM tool call", None, Kind.UNPARSED),
        ("tool 'browse' not found", 500, Kind.UNPARSED),
        ("an error was encountered while running the model: unexpected EOF", 500, Kind.TRANSIENT),
        ("model runner has unexpectedly stopped", 500, Kind.TRANSIENT),
        ("Unterminated string starting at: line 1", 400, Kind.BAD_HISTORY),
        ("prompt is too long: 210000 tokens", 400, Kind.CONTEXT_FULL),
        ("input exceeds the model's maximum context length", None, Kind.CONTEXT_FULL),
        ("tools param requires --jinja flag", 500, Kind.NO_TOOLS),
        ('"m" does not support thinking', 400, Kind.SETUP),
        ("model 'm' not found", None, Kind.SETUP),
        ("No models loaded", 400, Kind.SETUP),
        ("Insufficient credits", 402, Kind.SETUP),
        ("server busy, please try again", 503, Kind.BUSY),
        ("Overloaded", 529, Kind.BUSY),
        ("timed out", 408, Kind.TRANSIENT),
        ("moved", 307, Kind.REFUSED),
    ],
)
def test_an_error_means_the_same_in_a_body_and_in_a_frame(text, status, kind):
    assert classify(json.dumps({"error": text}), status).kind is kind
    assert classify({"error": {"message": text, "code": status}}).kind is kind
