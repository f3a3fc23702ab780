"""Faults that make a model look worse or better than it is, or put the blame in the wrong place."""

import itertools
import json
import threading
import time
from functools import partial

from conftest import FIX, codes
from fake_server import Raw, Say, call, sse, steps, turn_of
from server_kinds import (
    SOLVE,
    by_model,
    chats,
    delta,
    error,
    finish,
    fragment,
    in_order,
    llama_server,
    lm_studio,
    mlx,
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

EDIT = call("edit", **FIX)
DONE = Say("Done.")


def only(report):
    (trial,) = report["trials"]
    return trial


def test_a_prompt_that_the_server_cut_silently_ends_as_context_full(cli, serve):
    question(cli, "many words " * 4000)
    server = by_model(serve, cut=Say("Done.", prompt_tokens=2051), cached=Say("Done.", prompt_tokens=9))
    report = run_all(cli, server, "--context", 4096)
    assert outcomes(report) == {"cut": "context_full", "cached": "finished"}
    assert of("cut", report["trials"])["score"] == 0
    assert all(body["truncate"] is False and body["shift"] is False for body in server.chats)


def test_a_count_that_stops_growing_at_the_window_shows_a_cut_but_dropped_thinking_does_not(cli, serve):
    cli.suite()
    cli.write("project/notes.txt", "a few words\n" * 100)
    read = [("read", {"path": "notes.txt"})]
    thought = "<think>" + "hm " * 600 + "</think>"
    sliding = steps(Say(calls=read, prompt_tokens=3900), Say("Done.", prompt_tokens=3950))
    thinker = steps(
        Say(thought, EDIT.calls, prompt_tokens=3000),
        Say(calls=read, prompt_tokens=3900),
        Say("Done.", prompt_tokens=3600),
    )
    server = by_model(partial(lm_studio, serve), sliding=sliding, thinker=thinker)
    assert outcomes(run_all(cli, server, "--context", 4096)) == {"sliding": "context_full", "thinker": "finished"}


def test_every_wording_of_an_overflow_is_context_full_and_is_not_retried(cli, serve):
    question(cli)
    nested = json.dumps({"error": {"code": 400, "type": "exceed_context_size_error", "message": "too big"}})
    server = by_model(
        serve,
        lost_task=error(500, "no user query found in messages"),
        too_long=error(400, "the input length exceeds the context length"),
        no_shift=error(400, "the prompt is longer than the context length"),
        nested=error(400, nested),
        in_stream=Raw(ndjson({"error": "Trying to keep the first 5000 tokens"})),
    )
    assert outcomes(run_all(cli, server)) == dict.fromkeys(server.models, "context_full")
    assert len(server.chats) == len(server.models)


def test_the_context_goes_to_the_native_api_and_is_read_back(cli, serve):
    question(cli)
    server = serve(steps(Say("Do", reason="length", prompt_tokens=32700, completion_tokens=68)))
    report = cli.run(server, "--context", 65536)
    (result,) = report["results"]
    assert server.chats[0]["options"]["num_ctx"] == 65536
    assert not any(seen.path == "/v1/chat/completions" for seen in server.requests)
    assert (result["context_requested"], result["context"]) == (65536, 32768)
    assert {"context_capped", "context_full"} <= set(codes(result))


def test_a_reply_cut_far_below_the_token_limit_met_a_window_that_the_server_never_told(cli, serve):
    question(cli)
    server = serve(steps(Say("Do", reason="length", prompt_tokens=4000, completion_tokens=96)), kind="gateway")
    assert only(cli.run(server))["stop"] == "context_full"


def test_silence_is_context_full_when_the_prompt_is_too_long(cli, serve):
    question(cli, "many words " * 4000)
    overflow = ["event: error\n", *sse({"message": "Cannot truncate prompt with n_keep (9000) >= n_ctx (4096)"})]
    server = by_model(
        partial(lm_studio, serve), nothing=Raw(sse("[DONE]")), blank=Raw(sse(finish(), "[DONE]")), event=Raw(overflow)
    )
    assert outcomes(run_all(cli, server, "--context", 4096)) == dict.fromkeys(server.models, "context_full")


def test_silence_is_the_servers_fault_when_the_prompt_fits(cli, serve):
    question(cli)
    trial = only(cli.run(lm_studio(serve, steps(Raw(sse("[DONE]")))), code=3))
    assert (trial["status"], trial["score"]) == ("error", None)


def test_victims_of_a_shared_context_pool_run_again_alone(cli, serve):
    question(cli, "One.", "Two.")
    together, inside, crowds = threading.Barrier(2), [], []

    def script(body):
        if len(server.chats) <= 2:
            together.wait(30)
            return error(500, "Context size has been exceeded.")
        inside.append(body)
        time.sleep(0.1)
        crowds.append(len(inside))
        inside.remove(body)
        return DONE

    server = llama_server(serve, script)
    assert [trial["solved"] for trial in cli.run(server, "--jobs", 2)["trials"]] == [True, True]
    assert crowds == [1, 1]


def test_a_request_that_fills_the_pool_alone_is_context_full(cli, serve):
    question(cli)
    server = llama_server(serve, steps(error(500, "Context size has been exceeded.")))
    assert only(cli.run(server))["stop"] == "context_full"
    assert len(server.chats) == 1


def test_a_prompt_that_fits_only_without_the_output_limit_is_answered(cli, serve):
    question(cli)
    refusal = error(400, "This model's maximum context length is 4096 tokens. Your prompt has at least 1 input tokens")
    server = by_model(
        partial(vllm, serve, context=4096),
        fits=lambda body: refusal if "max_tokens" in body else DONE,
        too_long=refusal,
        no_room=in_order(refusal, error(400, "max_tokens must be at least 1, got -7.")),
    )
    report = run_all(cli, server)
    assert outcomes(report) == {"fits": "finished", "too_long": "context_full", "no_room": "context_full"}
    assert "settings_refused" not in codes(of("fits", report["results"]))


def test_a_call_that_the_server_cannot_parse_costs_a_turn_and_is_never_retried_for_free(cli, serve):
    server = by_model(
        serve,
        always=error(500, "error parsing tool call: raw='maximum context length', err=invalid character"),
        once=steps(error(500, "The output does not match the expected peg-native format"), EDIT, DONE),
        terse=error(500, "EOF"),
    )
    report = run_all(cli, server)
    assert outcomes(report) == {"always": "bad_calls", "once": "finished", "terse": "bad_calls"}
    assert [turn_of(body) for body in chats(server, "always")] == [0, 1, 2]
    assert "could not be parsed" in chats(server, "once")[1]["messages"][-1]["content"]
    assert of("always", report["results"])["score"] == 0
    assert of("once", report["trials"])["metrics"]["turns"] == 3


def test_a_parse_error_inside_a_stream_is_handled_like_one_before_it(cli, serve):
    server = serve(steps(Raw(ndjson(says("I will write it."), {"error": "XML syntax error on line 127"})), EDIT, DONE))
    trial = only(cli.run(server))
    assert (trial["solved"], trial["signals"]) == (True, {"server_parse_error": 1})
    assert [(each["role"], each["content"][:9]) for each in server.chats[1]["messages"][2:]] == [
        ("assistant", "I will wr"),
        ("user", "Your tool"),
    ]


def test_a_parse_error_is_kept_raw_and_laid_on_the_model_and_server_together(cli, serve):
    raw = 'Failed to parse input at pos 12: <tool_call>{"name": "shell", "arguments": {"command": "a && b"}}'
    report = cli.run(llama_server(serve, steps(error(500, raw))))
    (result,) = report["results"]
    assert codes(result)[0] == "server_parse_error"
    assert result["serving"]["server_version"] == "b9000"
    assert raw in trace(cli, only(report)).data["server_errors"][0]


def test_a_call_that_vanished_is_never_read_as_finished(cli, serve):
    empty = Say(completion_tokens=40)
    server = by_model(
        partial(mlx, serve),
        always=empty,
        once=steps(empty, EDIT, DONE),
        announced=steps(Say("I will edit it.", reason="tool_calls"), EDIT, DONE),
    )
    report = run_all(cli, server)
    assert outcomes(report) == {"always": "empty", "once": "finished", "announced": "finished"}
    assert [of(name, report["trials"])["solved"] for name in server.models] == [False, True, True]
    assert len(chats(server, "always")) == 3
    assert codes(of("always", report["results"]))[0] == "empty_replies"


def test_a_call_written_as_text_is_counted_and_not_run(cli, serve):
    report = cli.run(serve(steps(Say(json.dumps({"name": "edit", "arguments": FIX})))))
    assert (only(report)["solved"], only(report)["tool_calls"]) == (False, 0)
    assert codes(report["results"][0])[0] == "calls_as_text"


def test_parallel_calls_that_share_an_index_stay_apart(cli, serve):
    def both(first, second):
        edit = json.dumps(FIX)
        frames = [
            fragment('{"path": "calc.py"}', "read", first),
            fragment(edit[:9], "edit", second),
            fragment(edit[9:]),
        ]
        return steps(Raw(sse(*frames, finish("tool_calls"), "[DONE]")), DONE)

    server = by_model(partial(vllm, serve), own_ids=both("a", "b"), no_ids=both("", ""), one_id=both("a", "a"))
    trials = run_all(cli, server)["trials"]
    assert [(trial["solved"], trial["tool_calls"], trial["signals"]) for trial in trials] == [(True, 2, {})] * 3


def test_a_call_without_arguments_is_answered_as_one_with_none(cli, serve):
    frames = [fragment(given, "glob", f"c{index}", index) for index, given in enumerate([None, "", "null"])]
    server = vllm(serve, steps(Raw(sse(*frames, finish("tool_calls"), "[DONE]")), DONE))
    cli.run(server)
    _, _, asked, *results = server.chats[1]["messages"]
    assert [each["function"]["arguments"] for each in asked["tool_calls"]] == ["{}"] * 3
    assert [(each["tool_call_id"], "`pattern` is missing" in each["content"]) for each in results] == [
        (f"c{index}", True) for index in range(3)
    ]


def test_a_malformed_call_never_enters_the_history(cli, serve):
    texts = ["{", '{"path": 1e999}', '{"path": ' + "[" * 150 + "]" * 150 + "}", "[1]"]
    server = llama_server(serve, steps(Say(calls=[("read", text) for text in texts] + [("", "{}")]), EDIT, DONE))
    trial = only(cli.run(server))
    sent = [each["function"] for each in server.chats[1]["messages"][2]["tool_calls"]]
    assert trial["solved"]
    assert all(function["name"] and function["arguments"] == "{}" for function in sent)
    assert "not a valid JSON object" in server.chats[1]["messages"][3]["content"]
    assert [each.malformed for each in trace(cli, trial).transcript[2].calls[:4]] == texts


def test_a_refused_history_is_not_held_against_the_model(cli, serve):
    refusal = error(500, "Failed to parse tool call arguments as JSON: last read 'XML syntax error'")
    server = llama_server(serve, steps(call("glob", pattern="*"), refusal))
    assert only(cli.run(server, code=3))["status"] == "error"
    assert len(server.chats) == 2


def test_a_call_cut_by_the_token_limit_is_not_run_whatever_its_label(cli, serve):
    half = {"path": "calc.py", "content": "def add(a, b):\n    return a + b"}
    server = by_model(
        partial(vllm, serve),
        left_open=Say(calls=[("write", json.dumps(half)[:-2])], completion_tokens=64),
        closed_for_it=Say(calls=[("write", half)], completion_tokens=64),
        by_the_window=Say(calls=[("write", "{")], prompt_tokens=16354, completion_tokens=30),
        rambled_on=steps(Raw(sse(fragment(json.dumps(half), "write"), delta(content="So"), finish("length"))), DONE),
    )
    report = run_all(cli, server, "--max-tokens", 64)
    assert list(map(outcomes(report).get, server.models)) == ["token_limit", "token_limit", "context_full", "finished"]
    assert [trial["model"] for trial in report["trials"] if trial["solved"]] == ["rambled_on"]
    assert not any("bad_arguments" in trial["signals"] for trial in report["trials"])


def test_a_model_that_gets_no_tools_is_not_run_rather_than_scored_zero(cli, serve):
    refuses = serve(models=["refuses"], routes={"/api/show": {}})
    refuses.routes["/api/chat"] = lambda body, chat=refuses.routes["/api/chat"]: (
        error(400, "refuses does not support tools") if body.get("tools") else chat(body)
    )
    servers = [
        serve(models=["declared"], routes={"/api/show": {"capabilities": ["completion"]}}),
        refuses,
        llama_server(serve, models=["template"], tools=False),
        mlx(serve, models=["dropped"], tools=False),
        vllm(serve, steps(error(400, '"auto" tool choice requires --enable-auto-tool-choice')), ["parserless"]),
    ]
    urls = [word for server in servers[1:] for word in ("--base-url", server.url)]
    report = cli.run(servers[0], *urls, "--models", ",".join(server.models[0] for server in servers))
    assert (report["run"]["status"], report["trials"]) == ("complete", [])
    assert [(each["score"], each["tier"], codes(each)[0]) for each in report["results"]] == [
        (None, None, "tools_unsupported")
    ] * len(servers)


def test_reasoning_goes_back_under_the_name_that_it_came_in(cli, serve):
    def thinks(**fields):
        return steps(Raw(sse(delta(**fields), fragment(json.dumps(FIX), "edit", "a"), finish("tool_calls"))), DONE)

    fields = {
        "new": {"reasoning": "Hm."},
        "old": {"reasoning_content": "Hm."},
        "signed": {"reasoning": "Hm.", "reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}]},
    }
    server = by_model(partial(vllm, serve), **{name: thinks(**given) for name, given in fields.items()})
    edit = {"function": {"name": "edit", "arguments": FIX}}
    native = serve(steps(Raw(ndjson(says(thinking="Hm.", tool_calls=[edit]), {"done": True})), DONE))
    cli.run(server, "--base-url", native.url, "--models", "new,old,signed,m")
    for name, given in fields.items():
        returned = chats(server, name)[1]["messages"][2]
        assert {key: returned[key] for key in returned if key.startswith("reasoning")} == given
    assert native.chats[1]["messages"][2]["thinking"] == "Hm."


def test_thinking_that_uses_up_the_output_is_reported_as_the_token_limit(cli, serve):
    question(cli)
    server = vllm(serve, steps(Raw(sse(delta(content=None, reasoning="Hm"), finish("length"), usage(20, 4096)))))
    report = cli.run(server)
    finding = report["results"][0]["findings"][0]
    assert (only(report)["stop"], finding["code"], finding["count"]) == ("token_limit", "token_limit", 1)
    assert server.chats[0]["max_tokens"] == 4096


def test_a_stream_that_stops_is_the_models_fault_only_after_a_repeated_tail(cli, serve):
    question(cli)
    server = by_model(
        serve,
        stuck=Raw(ndjson(*[says("ha")] * 31)),
        stopped=error(500, "prediction aborted, token repeat limit reached"),
        dropped=in_order(Raw(ndjson(says("Don"))), DONE),
    )
    report = run_all(cli, server)
    assert outcomes(report) == {"stuck": "loop", "stopped": "loop", "dropped": "finished"}
    assert trace(cli, of("dropped", report["trials"])).answer == "Done."
    assert [len(chats(server, name)) for name in server.models] == [1, 1, 2]


def test_errors_are_read_in_every_form_that_a_stream_gives_them(cli, serve):
    question(cli)
    full = {"code": 400, "message": "the request exceeds the available context size"}
    server = by_model(
        partial(llama_server, serve),
        own_field=Raw([f"error: {json.dumps(full)}\n\n", *sse("[DONE]")]),
        bare=Raw([{"error": full}]),
        indented=Raw([json.dumps({"error": full}, indent=2)]),
        flat=Raw(sse({"object": "error", **full}, "[DONE]")),
        late=Raw(sse(delta(content="Do"), {"error": full}, "[DONE]")),
        in_choice=Raw(sse({"choices": [{"finish_reason": "error", "error": full}]})),
        no_reason=in_order(Raw(sse(delta(content="Do"), "[DONE]")), Raw([{"error": full}])),
    )
    assert outcomes(run_all(cli, server)) == dict.fromkeys(server.models, "context_full")


def test_a_server_that_looks_healthy_and_never_generates_stops_the_run(cli, serve):
    question(cli, "One.", "Two.")
    server = serve(kind="gateway", models=["a", "b"])
    answers = in_order(Raw(sse(finish("length"))), None)
    pings = lambda: Raw(itertools.cycle([": keepalive\n\n", 0.2]))  # noqa: E731
    server.routes["/v1/chat/completions"] = lambda body: answers(body) or pings()
    report = run_all(cli, server, "--timeout", 0.5, code=3)
    assert (only(report)["status"], only(report)["score"]) == ("error", None)
    assert "stopped answering" in only(report)["error"]
    assert all(codes(result)[0] == "set_aside" for result in report["results"])


def test_an_answer_from_another_model_is_never_scored(cli, serve):
    question(cli)

    def named(name):
        return Raw(sse(delta(content="Done.") | {"model": name}, finish()))

    gateway = by_model(
        partial(serve, kind="gateway"),
        swapped=named("dated"),
        changed=named("unlisted"),
        dated=named("dated-2026-01-31"),
    )
    gateway.models.append("dated-2026-01-31")
    others = [
        lm_studio(serve, steps(named("other")), ["studio"]),
        llama_server(serve, steps(named("other")), ["llama"]),
        serve(steps(Raw(ndjson(says("Done."), {"model": "other", "done": True}))), models=["native"]),
    ]
    urls = [word for server in others for word in ("--base-url", server.url)]
    report = cli.run(gateway, *urls, "--models", "swapped,changed,dated,studio,llama,native", code=3)
    assert [trial["model"] for trial in report["trials"] if trial["status"] != "error"] == ["dated"]
    assert "answered as other" in of("studio", report["trials"])["error"]


def test_errors_stand_beside_the_score_and_never_flatter_it(cli, serve):
    cli.suite({}, {"prompt": "Hard."}, {"prompt": "Hard."})
    server = serve(lambda body: error(400, "no") if body["messages"][1]["content"] == "Hard." else SOLVE(body))
    report = cli.run(server, code=3)
    (result,) = report["results"]
    assert (report["run"]["status"], result["errors"], result["tier"]) == ("incomplete", 2, None)
    assert result["interval"][0] <= 1 and result["interval"][1] == 3


def test_neither_a_cached_prompt_nor_a_reload_enters_a_speed_or_a_time(cli, serve):
    question(cli)
    counts = {"prompt_eval_count": 2410, "prompt_eval_duration": 128e6, "eval_count": 50, "eval_duration": 2e9}
    reply = Raw([1.0, *ndjson(says("Done."), {"done": True, "load_duration": 1e9, **counts})])
    started = []
    report = cli.run(serve(lambda _: started.append(time.monotonic()) or reply))
    metrics = only(report)["metrics"]
    assert {name: value for name, value in metrics.items() if name.endswith("per_s")} == {"tokens_per_s": 25}
    assert only(report)["duration_s"] < time.monotonic() - started[0] - 1
    assert metrics["first_token_s"] <= only(report)["duration_s"]
