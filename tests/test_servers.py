"""Finding a model by its name, and its life on each kind of server."""

import pytest
from conftest import codes
from fake_server import Raw, Say, steps
from server_kinds import (
    SOLVE,
    by_model,
    error,
    llama_router,
    llama_server,
    lm_studio,
    mlx,
    of,
    question,
    run_all,
    vendor,
    vllm,
)

from agentbench.servers.address import ollama_url


def watching(serve, resident, **settings):
    """A server that notes what is in memory at each request of a trial."""
    server = serve(lambda _: server.seen.append(resident(server)) or Say("Done."), **settings)
    server.seen = []
    return server


def in_ollama(server):
    return sorted(name.removesuffix(":latest") for name in server.loaded)


def test_a_task_is_solved_on_every_kind_of_server(cli, serve):
    servers = {
        "ollama": serve(SOLVE, models=["a"]),
        "lm-studio": lm_studio(serve, SOLVE, ["b"]),
        "llama-server": llama_server(serve, SOLVE, ["c"]),
        "vllm": vllm(serve, SOLVE, ["d"]),
        "mlx-lm": mlx(serve, SOLVE, ["e"]),
        "openai-compatible": serve(SOLVE, kind="gateway", models=["f"]),
    }
    urls = [word for server in list(servers.values())[1:] for word in ("--base-url", f"{server.url}/v1/")]
    results = cli.run(servers["ollama"], *urls, "--models", "a,b,c,d,e,f")["results"]
    for kind, server in servers.items():
        result = of(server.models[0], results)
        untold = kind in ("mlx-lm", "openai-compatible")
        assert (result["score"], result["serving"]["server"]) == (1, kind)
        assert result["serving"]["context"] == (None if untold else 16384)
        assert codes(result) == ["context_not_guaranteed"] * untold


def test_the_warm_up_carries_the_very_options_of_the_trials_and_its_time_is_not_theirs(cli, serve):
    server = serve(SOLVE)
    chat = server.routes["/api/chat"]
    server.routes["/api/chat"] = lambda body: Raw([3.0, chat(body)]) if not server.loaded else chat(body)
    report = cli.run(server, "--context", 8192, "--temperature", 0.3, "--think", "off", "--timeout", 3)
    warm_up, *real, _ = [seen.body for seen in server.requests if seen.path == "/api/chat"]

    def settings(body):
        return {key: body[key] for key in body if key not in ("messages", "stream")} | {
            "options": body["options"] | {"seed": None}
        }

    assert [settings(body) for body in real] == [settings(warm_up)] * 2
    assert (warm_up["options"]["num_ctx"], warm_up["options"]["temperature"], warm_up["think"]) == (8192, 0.3, False)
    serving = report["results"][0]["serving"]
    assert serving["load_s"] >= 3 and report["trials"][0]["stop"] == "finished"
    assert (serving["server_version"], serving["model"]["digest"]) == ("0.24.0", server.digest)


@pytest.mark.parametrize(
    ("options", "during", "after", "note"),
    [
        ([], [["a", "mine"], ["b", "mine"]], ["mine"], "left so: mine:latest"),
        (["--unload-others"], [["a"], ["b"]], [], "Unloading mine:latest"),
        (["--keep-loaded"], [["a", "mine"], ["a", "b", "mine"]], ["a", "b", "mine"], "left so: mine:latest"),
    ],
)
def test_one_model_is_resident_at_a_time_beside_the_users_own(cli, serve, options, during, after, note):
    question(cli)
    server = watching(serve, in_ollama, models=["a", "b", "mine"])
    server.loaded["mine:latest"] = 4096
    done = cli("--base-url", server.url, "--models", "a,b", "--suite", "suite.yaml", "--runs", 1, "--json", *options)
    assert (server.seen, in_ollama(server)) == (during, after)
    assert done.err.count(note) == 1
    assert ("shared_memory" in codes(done.json["results"][0])) is bool(after)


def test_a_model_that_the_user_had_loaded_stays_after_its_own_trials(cli, serve):
    question(cli)
    server = serve()
    server.loaded["m:latest"] = 4096
    cli.run(server)
    assert in_ollama(server) == ["m"]


def test_a_model_that_only_partly_fits_the_gpu_is_flagged_but_one_on_a_cpu_is_not(cli, serve):
    question(cli)
    server, vram = serve(models=["part", "cpu"]), {"part:latest": 60, "cpu:latest": 0}
    server.routes["/api/ps"] = lambda _: {
        "models": [
            {"name": name, "size": 100, "size_vram": vram[name], "context_length": 16384} for name in server.loaded
        ]
    }
    results = run_all(cli, server)["results"]
    assert (codes(of("part", results)), codes(of("cpu", results))) == (["spilled_to_cpu"], [])
    assert "60%" in of("part", results)["findings"][0]["message"]


def test_a_context_that_the_server_fixed_lower_is_flagged(cli, serve):
    question(cli)
    other = vllm(serve, models=["v"], context=2048)
    results = cli.run(llama_server(serve, context=1024), "--base-url", other.url, "--models", "m,v")["results"]
    assert sorted((each["context"], codes(each)) for each in results) == [
        (1024, ["context_capped"]),
        (2048, ["context_capped"]),
    ]


def test_a_router_loads_each_model_in_turn_and_survives_one_that_fails(cli, serve):
    question(cli)

    def router(script, models):
        return llama_router(serve, script, models, broken=["broken"])

    def loaded(server):
        return [name for name, state in server.states.items() if state["value"] == "loaded"]

    server = watching(router, loaded, models=["broken", "a", "b"])
    results = run_all(cli, server, code=3)["results"]
    assert (server.seen, loaded(server)) == ([["a"], ["b"]], [])
    assert "exit code 1" in of("broken", results)["findings"][0]["message"]
    model = of("a", results)["serving"]["model"]
    assert (model["parameters"], model["digest"]) == ("120.0B", None)


def test_lm_studio_loads_at_each_context_and_unloads_only_its_own_instances(cli, serve):
    question(cli)
    server = watching(lambda script: lm_studio(serve, script), lambda server: dict(server.instances))
    mine = server.instances["m"] = "m", 4096
    results = cli.run(server, "--context", "4096,8192,65536")["results"]
    assert server.seen == [{"m": mine}, {"m": mine, "m:2": ("m", 8192)}, {"m": mine, "m:2": ("m", 32768)}]
    assert [body["model"] for body in server.chats] == ["m", "m:2", "m:2"]
    assert server.instances == {"m": mine}
    assert {each["context"]: codes(each) for each in results} == {4096: [], 8192: [], 32768: ["context_capped"]}


def test_an_lm_studio_that_cannot_load_guarantees_no_context(cli, serve):
    question(cli)
    (result,) = cli.run(lm_studio(serve, old=True))["results"]
    assert (result["serving"]["server"], codes(result)) == ("lm-studio", ["context_not_guaranteed"])


def test_ollama_host_names_the_server(cli, serve):
    question(cli)
    server = serve(models=["Qwen3"])
    cli(
        "--models",
        "library/qwen3",
        "--suite",
        "suite.yaml",
        "--runs",
        1,
        env={"OLLAMA_HOST": f'"0.0.0.0:{server.port}"'},
    )
    assert len(server.chats) == 1


@pytest.mark.parametrize(
    ("setting", "url"),
    [
        ("box", "http://box:11434"),
        (" :8000 ", "http://127.0.0.1:8000"),
        ("http://box", "http://box:80"),
        ("https://box/ollama", "https://box:443/ollama"),
        ("ollama.com", "https://ollama.com:443"),
        ("::", "http://[::1]:11434"),
        ("[::1]:9", "http://[::1]:9"),
        ("box:99999", "http://box:11434"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(setting, url):
    assert ollama_url(setting) == url


def test_a_name_that_is_not_found_stops_the_run_before_any_work(cli, serve):
    server = serve(models=["qwen3:8b", "llama3.2"])
    message = cli.refuses("--base-url", server.url, "--models", "llama3.2,qwen3:8")
    assert "Did you mean qwen3:8b?" in message and "ollama pull qwen3:8" in message
    assert not any(seen.path == "/api/chat" for seen in server.requests)


def test_a_server_that_is_not_there_is_named_with_the_fix(cli, serve):
    server = serve()
    server.stop()
    message = cli.refuses("--base-url", server.url, "--models", "m")
    assert server.url in message and "Start it" in message


def test_a_name_that_a_local_server_lists_never_goes_to_a_vendor(cli, serve):
    question(cli)
    hosted, env = vendor(serve, "openai", models=["gpt-oss-20b"])
    local = lm_studio(serve, models=["openai/gpt-oss-20b"])
    cli.run(local, env=env)
    assert (len(local.chats), hosted.requests) == (1, [])
    message = cli.refuses("--base-url", local.url, "--models", "openai/gpt-oss-2b", env=env | {"OPENAI_API_KEY": ""})
    assert "Did you mean openai/gpt-oss-20b?" in message and "OPENAI_API_KEY" in message


def test_each_vendor_is_spoken_to_in_its_own_way(cli, serve):
    cli.suite()
    openai, first = vendor(serve, "openai", SOLVE)
    anthropic, second = vendor(serve, "anthropic", SOLVE, max_input_tokens=200_000)
    router, third = vendor(serve, "openrouter", SOLVE, ["lab/big"], supported_parameters=["tools"])
    models = "openai/big,anthropic/big,openrouter/lab/big"
    done = cli("--models", models, "--suite", "suite.yaml", "--runs", 1, "--json", env=first | second | third)
    assert [(each["score"], each["hardware"], codes(each)) for each in done.json["results"]] == [
        (1, "a hosted service", [])
    ] * 3
    assert [server.chats[0]["model"] for server in (openai, anthropic, router)] == ["big", "big", "lab/big"]
    assert (openai.chats[0]["max_completion_tokens"], "max_tokens" in openai.chats[0]) == (4096, False)
    assert anthropic.requests[0].headers["x-api-key"] == second["ANTHROPIC_API_KEY"]
    assert router.chats[0]["plugins"] == [{"id": "context-compression", "enabled": False}]
    for server, name in ((openai, "openai"), (anthropic, "anthropic"), (router, "openrouter")):
        assert {seen.headers["authorization"] for seen in server.requests} == {f"Bearer made-up-{name}-key"}


def test_a_setting_that_one_model_refuses_is_left_out_for_it_alone_and_reported(cli, serve):
    question(cli)
    refusal = error(400, "Unsupported value: 'temperature' does not support 0.2 with this model")
    server = by_model(
        lambda script, models: serve(script, kind="gateway", models=models),
        picky=lambda body: refusal if "temperature" in body else Say("Done."),
        quoting=steps(error(422, "bad input: {'temperature': 0.2, 'seed': 1}")),
        easy=Say("Done."),
    )
    results = run_all(cli, server, "--temperature", 0.2, code=3)["results"]
    assert [of(name, results)["serving"]["refused_settings"] for name in server.models] == [["temperature"], [], []]
    assert (of("picky", results)["score"], server.chats[-1]["temperature"]) == (1, 0.2)
    assert "settings_refused" in codes(of("picky", results))
