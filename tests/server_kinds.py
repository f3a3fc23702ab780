"""Fakes of the servers that are not Ollama, each built from its documented answers, and pieces of their streams."""

import json

from conftest import FIX
from fake_server import Raw, Say, call, sse, steps

from agentbench.store.store import Store

SOLVE = steps(call("edit", **FIX), Say("Done."))


def llama_server(serve, script=None, models=("m",), context=16384, tools=True):
    server = serve(script, kind="llamacpp", models=models)
    server.routes["/health"] = {"status": "ok"}
    server.routes["/props"] = {
        "build_info": "b9000",
        "model_path": "/weights/m-Q5_K_M.gguf",
        "default_generation_settings": {"n_ctx": context},
        "chat_template_caps": {"supports_tools": tools},
    }
    return server


def llama_router(serve, script=None, models=("m",), broken=()):
    server = llama_server(serve, script, models)
    states = server.states = {name: {"value": "unloaded"} for name in models}

    def load(body):
        failed = {"value": "unloaded", "failed": True, "exit_code": 1}
        states[body["model"]] = failed if body["model"] in broken else {"value": "loaded"}
        return {"success": True}

    def unload(body):
        states[body["model"]] = {"value": "unloaded"}
        return {"success": True}

    def entry(name, state):
        meta = {"meta": {"size": 2**30, "n_params": 120e9, "n_ctx_train": 32768}} if state["value"] == "loaded" else {}
        return {"id": name, "owned_by": "llamacpp", "status": state, **meta}

    listing = lambda _: {"data": [entry(*pair) for pair in states.items()]}  # noqa: E731
    server.routes |= {"/v1/models": listing, "/models/load": load, "/models/unload": unload}
    return server


def vllm(serve, script=None, models=("m",), context=16384):
    listing = {"data": [{"id": name, "owned_by": "vllm", "max_model_len": context} for name in models]}
    return serve(script, kind="vllm", models=models, routes={"/v1/models": listing, "/version": {"version": "0.25.0"}})


def mlx(serve, script=None, models=("m",), tools=True):
    server = serve(script, kind="mlx", models=models)
    chat = server.routes["/v1/chat/completions"]

    def counted(body):
        if body["max_tokens"] > 1:
            return chat(body)
        tokens = len(json.dumps([body["messages"], body.get("tools") if tools else None])) // 4
        return Raw(sse(delta(content="Hi"), finish("length"), usage(tokens, 1), "[DONE]"))

    server.routes |= dict.fromkeys(("/", "/api/version", "/api/v1/models", "/api/v0/models"), Raw(["Not Found"], 404))
    server.routes |= {"/v1/models": {"data": [{"id": name} for name in models]}, "/v1/chat/completions": counted}
    return server


def lm_studio(serve, script=None, models=("m",), token=None, old=False):
    """`instances` maps the id of each one in memory to its model and context. An `old` one can only list."""
    server = serve(script, kind="organization_owner", models=models)
    instances = server.instances = {}

    def entry(name):
        loaded = [
            {"id": each, "config": {"context_length": size}} for each, (key, size) in instances.items() if key == name
        ]
        return {
            "type": "llm",
            "key": name,
            "quantization": {"name": "Q6_K"},
            "size_bytes": 2**31,
            "max_context_length": 32768,
            "loaded_instances": loaded,
            "capabilities": {"trained_for_tool_use": True},
        }

    def load(body):
        name = body["model"] + ":2" * (body["model"] in instances)
        instances[name] = body["model"], body["context_length"]
        return {"instance_id": name, "status": "loaded"}

    def unload(body):
        del instances[body["instance_id"]]
        return body

    unknown = {"error": "Unexpected endpoint or method. Returning 200 anyway"}
    server.routes |= dict.fromkeys(("/", "/api/version", "/api/tags", "/api/v1/models", "/props"), unknown)
    server.routes["/api/v0/models"] = {"data": [{"id": name, "state": "not-loaded", "type": "llm"} for name in models]}
    if not old:
        listing = lambda _: {"models": [entry(name) for name in models]}  # noqa: E731
        server.routes |= {"/api/v1/models": listing, "/api/v1/models/load": load, "/api/v1/models/unload": unload}
    return locked(server, token, "An LM Studio API token is required") if token else server


def vendor(serve, name, script=None, models=("big",), **listed):
    """The server, and the environment that points the vendor's prefix at it."""
    listing = {"data": [{"id": model, **listed} for model in models]}
    server = serve(script, kind=name, models=[f"{name}/{model}" for model in models], routes={"/v1/models": listing})
    return server, {f"{name.upper()}_BASE_URL": f"{server.url}/v1", f"{name.upper()}_API_KEY": f"made-up-{name}-key"}


def locked(server, key, refusal="Unauthorized", but=()):
    """Every route then wants that key."""

    def guard(route):
        def guarded(body):
            seen = next(each for each in reversed(server.requests) if each.body is body)
            if seen.headers.get("authorization") != f"Bearer {key}":
                return error(401, refusal)
            return route(body) if callable(route) else route

        return guarded

    server.routes = {path: route if path in but else guard(route) for path, route in server.routes.items()}
    return server


def by_model(serve_kind, **scripts):
    """One server with a model for each script, so that one run can try them all. A lone reply is given every turn."""

    def script(body):
        chosen = scripts[body["model"].partition(":")[0]]
        return chosen(body) if callable(chosen) else chosen

    return serve_kind(script, models=list(scripts))


def in_order(*replies):
    """These replies to successive requests, whatever their turn, and then the last one again."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def error(status, message, **headers):
    return Raw([{"error": message}], status, {name.replace("_", "-"): value for name, value in headers.items()})


def delta(**fields):
    return {"choices": [{"delta": fields}]}


def fragment(arguments=None, name=None, id=None, index=0):
    return delta(tool_calls=[{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}])


def finish(reason="stop"):
    return {"choices": [{"delta": {}, "finish_reason": reason}]}


def usage(prompt, completion):
    return {"choices": [], "usage": {"prompt_tokens": prompt, "completion_tokens": completion}}


def ndjson(*frames):
    return [json.dumps(frame) + "\n" for frame in frames]


def says(content="", **fields):
    return {"message": {"content": content, **fields}, "done": False}


def question(cli, *prompts):
    """Makes `suite.yaml` one of questions, which need no sandbox. The right answer is `Done.`"""
    checks = {"said": {"type": "keyword_all", "keywords": ["Done"]}}
    cli.suite(*({"fixture": None, "prompt": prompt, "checks": checks} for prompt in prompts or ["Say Done."]))


def run_all(cli, server, *args, **settings):
    return cli.run(server, "--models", ",".join(server.models), *args, **settings)


def outcomes(report):
    """By model: how its one trial stopped, or `error`."""
    return {trial["model"]: trial["stop"] or trial["status"] for trial in report["trials"]}


def of(model, rows):
    return next(row for row in rows if row["model"] == model)


def chats(server, model):
    return [body for body in server.chats if body["model"].partition(":")[0] == model]


def trace(cli, trial):
    with Store(cli.runs[-1]) as store:
        return store.trace(trial["id"])
