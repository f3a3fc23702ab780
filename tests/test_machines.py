"""Several machines: the targets file, the plan, the baseline, and reports that can be shared."""

import json
import threading

import pytest
from conftest import FIX, ROOT, codes
from fake_server import Say, call, steps

from agentbench.errors import UsageError
from agentbench.reports.share import guard, public_name
from agentbench.runner.targets_file import read_targets_file

SOLVES = steps(call("edit", **FIX), Say("Fixed."))
RUN = ("--suite", "suite.yaml", "--runs", 1, "--json")


def targets(cli, servers, models=("m",), file="targets.yaml", **boxes):
    cli.suite()
    content = {
        "targets": [{"name": f"{name}-host", "base_url": each.url, "box": name} for name, each in servers.items()],
        "boxes": [{"id": name, "hardware": f"GPU {n}"} | boxes.get(name, {}) for n, name in enumerate(servers)],
        "models": [{"target": f"{name}-host", "id": model, "context": 4096} for name in servers for model in models],
        "keep_list": ["kept*"],
    }
    return cli.write(file, content)


def test_boxes_run_side_by_side_and_one_model_on_two_is_two_subjects(cli, serve):
    both_asked = threading.Barrier(2, timeout=60)

    def meet(body):
        both_asked.wait()
        return SOLVES(body)

    servers = {name: serve(meet, models=["m", "kept"]) for name in ("attic", "cellar")}
    targets(cli, servers, models=["m", "kept"])
    results = cli(*RUN).json["results"]
    assert sorted((each["subject"], each["hardware"], each["context"], each["score"]) for each in results) == [
        ("m on attic", "GPU 0", 4096, 1),
        ("m on cellar", "GPU 1", 4096, 1),
    ]
    assert {each["model"] for each in cli(*RUN, "--models", "kept").json["results"]} == {"kept"}


def test_a_busy_or_unreachable_box_costs_only_its_own_trials_until_resume(cli, serve):
    servers = {name: serve(SOLVES) for name in ("free", "gaming", "off")}
    servers["off"].stop()
    targets(cli, servers, gaming={"busy": True})
    results = {each["subject"]: each for each in cli(*RUN, code=3).json["results"]}
    assert [results[f"m on {name}"]["score"] for name in servers] == [1, None, None]
    assert codes(results["m on gaming"]) == ["set_aside"]
    assert not servers["gaming"].requests
    assert [each["problem"] is None for each in cli("scan", "--json").json["servers"]] == [True, False, False]
    serve(SOLVES, port=servers["off"].port)
    targets(cli, servers)
    assert [each["score"] for each in cli("--resume", "latest", "--json").json["results"]] == [1, 1, 1]


def test_only_a_tight_box_shares_its_memory_and_the_report_says_so(cli, serve):
    servers = {name: serve(SOLVES, models="abc") for name in ("tight", "broad")}
    targets(cli, servers, models="abc", tight={"usage_class": "tight", "vram_gb": 4}, broad={"vram_gb": 99})
    plan = cli(*RUN, "--dry-run").json
    assert [(each["box"], each["step"]) for each in plan["steps"]] == [
        *[("tight", 1), ("tight", 1), ("tight", 2)],
        *[("broad", 1), ("broad", 2), ("broad", 3)],
    ]
    assert (plan["estimate_s"], cli.runs, servers["tight"].chats) == (None, [], [])
    shared = {each["subject"] for each in cli(*RUN).json["results"] if "shared_memory" in codes(each)}
    assert shared == {"a on tight", "b on tight"}
    assert "a on tight was timed beside b" in cli("report").out
    assert cli(*RUN, "--dry-run").json["estimate_s"] > 0


def test_the_file_is_looked_for_in_order_and_a_key_goes_only_to_its_target(cli, serve):
    places = ["given.yaml", "named.yaml", cli.home / ".config/agentbench/targets.yaml", "targets.yaml"]
    server = serve()
    for number, place in enumerate(places):
        targets(cli, {f"box{number}": server}, file=place)

    def found(*arguments, **env):
        return cli("scan", "--json", *arguments, env=env).json["servers"][0]["name"]

    assert found("--config", "given.yaml", AGENTBENCH_CONFIG="named.yaml") == "box0-host"
    assert (found(AGENTBENCH_CONFIG="named.yaml"), found()) == ("box1-host", "box2-host")
    locked, other = serve(), serve()
    entries = [{"name": "a", "base_url": locked.url, "api_key_env": "A_KEY"}, {"name": "b", "base_url": other.url}]
    found("--config", cli.write("keys.yaml", {"targets": entries}), A_KEY="key-123456", AGENTBENCH_API_KEY="key-other")
    assert [{seen.headers.get("authorization") for seen in each.requests} for each in (locked, other)] == [
        {"Bearer key-123456"},
        {None},
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("{name: b, base_url: 'http://127.0.0.1:1', box: atic}", "attic"),
        ("{name: a, base_url: 'http://127.0.0.1:1'}", "twice"),
        ("{name: b, base_url: 'htp://127.0.0.1:1'}", "not a server's URL"),
        ("{name: b, base_url: 'http://127.0.0.1:1', api_key: sk-hush}", "api_key_env"),
        ("{name: b, base_url: 'http://127.0.0.1:1', api_key_env: sk-hush}", "variable"),
        ("{name: b, base_url: 'http://me:sk-hush@127.0.0.1:1'}", "credentials"),
    ],
)
def test_a_bad_targets_file_is_refused_with_its_line(cli, line, words):
    cli.write(
        "targets.yaml",
        f"boxes: [{{id: attic}}]\ntargets:\n  - {{name: a, base_url: 'http://127.0.0.1:1'}}\n  - {line}\n",
    )
    message = cli.refuses("scan")
    assert ("targets.yaml:4:" in message, words in message, "sk-hush" in message) == (True, True, False)


def test_the_example_is_a_valid_targets_file():
    assert len(read_targets_file(ROOT / "targets.example.yaml").resolved()) == 3


def test_a_baseline_gives_the_gap_and_what_local_tokens_would_have_cost(cli, serve):
    local, vendor = (
        serve(steps(Say("No.", prompt_tokens=1000, completion_tokens=100))),
        serve(SOLVES, "openai", ["gpt-4o"]),
    )
    cli.suite(*[{}] * 6)
    baseline = ("--baseline", "openai/gpt-4o", "--baseline-sample", 4)
    env = {"OPENAI_BASE_URL": vendor.url}
    assert "OPENAI_API_KEY" in cli.refuses("--base-url", local.url, "--models", "m", *RUN, *baseline, env=env)
    env["OPENAI_API_KEY"] = "key-123456"
    cli.run(local, env=env)
    assert not vendor.requests
    report = cli.run(local, *baseline, "--runs", 2, env=env)
    (gap,) = report["baseline_gaps"]
    assert (gap["subject"], gap["behind"], gap["tasks"], gap["gap"]) == ("m", "openai/gpt-4o", 4, 1)
    assert 0 < gap["interval"][0] < 1
    assert report["results"][1]["hosted_cost_usd"] == pytest.approx(12 * (1000 * 2.5 + 100 * 10) / 1e6)
    card = cli("report", "--format", "scorecard").json
    assert (card["baseline_gaps"][0]["local_champion"], card["cells"][1]["prompt_tokens"]) == ("m", 12_000)
    assert cli.run(local, "--price", "1,0")["results"][0]["hosted_cost_usd"] == pytest.approx(0.006)


def test_a_shared_report_holds_labels_and_numbers_and_nothing_private(cli, serve):
    models = ["hf.co/maker/coder:Q4", "/srv/private-folder/coder.gguf"]
    script = steps(call("write", path="private-file", content="private-diff"), Say("private-reply"))
    servers = {f"private-{name}": serve(script, "openai", models) for name in "ab"}
    targets(cli, servers, models=models)
    cli.suite({"prompt": "private-prompt", "checks": {"c": {"type": "command", "run": "echo private-output; false"}}})
    cli(*RUN, "--message", "private-note", "--capture-env", "HOME", "--compat-doc", "doc.md")
    texts = [
        cli("report", "--share", "--format", each).out for each in ("md", "json", "html", "csv", "junit", "scorecard")
    ]
    for text in (*texts, (cli.folder / "doc.md").read_text()):
        assert all(kept in text for kept in ("hf.co/maker/coder:Q4", "coder.gguf", "GPU 1"))
        assert not any(secret in text for secret in ("private-", "127.0.0.1", str(cli.folder.parent)))


def test_a_label_that_would_leak_stops_the_shared_report(cli, serve):
    targets(cli, {"attic": serve()}, attic={"hardware": "the PC at 203.0.113.9"})
    cli(*RUN)
    assert "203.0.113.9" in cli.refuses("report", "--share", "--out", "public.md")
    assert not (cli.folder / "public.md").exists()


@pytest.mark.parametrize(
    "text",
    [
        "on 203.0.113.9.",
        "[2001:db8::7]:80",
        "box.lan",
        "gpu.example.com",
        "in /home/me/x",
        "~/x",
        r"C:\Users\me",
        "http://box",
    ],
)
def test_the_last_check_catches(text):
    with pytest.raises(UsageError):
        guard(text)


@pytest.mark.parametrize(
    "text",
    [
        "0.24.0 0.4.1.2 b9222-1a2b",
        "hf.co/x/y:Q4 org/model@q4_k_m qwen2.5:7b",
        "12/15 tokens/s",
        "2027-01-02T10:11:12+00:00",
        "llama.cpp",
    ],
)
def test_the_last_check_lets_through(text):
    assert guard(text) == text


def test_a_private_registry_is_dropped_from_a_models_name():
    assert public_name("registry.lan:5000/team/coder:7b") == "team/coder:7b"


def test_runs_from_different_machines_merge_into_one_report_and_doc(cli, serve):
    for script, hardware in ((steps(Say("No.")), "Small GPU"), (SOLVES, "Large GPU")):
        targets(cli, {"box": serve(script)}, box={"hardware": hardware})
        cli(*RUN)
    report = cli("report", *cli.runs, "--format", "json").json
    assert [(each["hardware"], each["score"]) for each in report["results"]] == [("Large GPU", 1), ("Small GPU", 0)]
    assert len({each["id"] for each in report["trials"]}) == 2
    assert (
        json.loads(cli("report", *cli.runs, "--format", "scorecard", "--share").out)["cells"][0]["box"] == "Large GPU"
    )
    cli("report", *cli.runs, "--compat-doc", "doc.md")
    assert all(label in (cli.folder / "doc.md").read_text() for label in ("Small GPU", "Large GPU"))
