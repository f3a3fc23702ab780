import json
import random
from collections import Counter
from pathlib import Path

import pytest
from fake_server import Say, steps
from timed import read, statuses

from agentbench.errors import UsageError
from agentbench.runner.experiment import experiment_in
from agentbench.runner.manifest import options_in
from agentbench.runner.timing import turns
from agentbench.suites.document import Document

MANIFEST = """\
schema_version: "1.0"
name: cache
command: sh work.sh
setup: echo "setup $BENCH_VARIANT $CACHE" >> seen
setup_scope: variant
cleanup: echo "cleanup $BENCH_VARIANT" >> seen
runs: 4
warmup: 1
timeout: 60s
seed: 42
variants:
  baseline:
  candidate:
    env:
      CACHE: true
metrics:
  latency_ms: {goal: minimize, unit: ms}
  errors:
    constraint: "== 0"
"""
WORK = """
echo "${BENCH_WARMUP:+warm }$BENCH_VARIANT $BENCH_RUN_NUMBER" >> seen
[ "$CACHE" = true ] && ms=10 || ms=20
[ "$BENCH_VARIANT $BENCH_RUN_NUMBER" = "baseline 2" ] && errors=1 || errors=0
echo "{\\"metrics\\": {\\"latency_ms\\": $ms, \\"errors\\": $errors}}" > "$BENCH_RESULT_JSON"
"""


def run(cli, *args, **settings):
    return Path(cli("run", "e.yaml", "--quiet", *args, **settings).out.strip())


def seen(cli):
    return [line.strip() for line in (cli.folder / "seen").read_text().splitlines()]


def test_an_experiment_runs_in_the_order_that_it_records(cli):
    cli.write("e.yaml", MANIFEST)
    cli.write("work.sh", WORK)
    assert "is valid" in cli("validate", "e.yaml").out
    planned = cli("run", "e.yaml", "--dry-run", "--json").json["order"]
    assert sorted(each.name for each in cli.folder.iterdir()) == ["e.yaml", "work.sh"]
    folder = run(cli)
    experiment = read(folder / "experiment.json")
    assert folder.parent == cli.folder / "bench-results/cache"
    assert (experiment["order"], experiment["seed"]) == ("interleaved", 42)
    order = [f"{each['variant']} {each['run']}" for each in experiment["execution_order"]]
    assert [each.split()[0] for each in order] == planned
    first, second = planned[:2]
    setups = {"baseline": "setup baseline", "candidate": "setup candidate true"}
    assert seen(cli) == [
        *(setups[first], f"warm {first} 1", order[0], setups[second], f"warm {second} 1"),
        *(*order[1:], "cleanup"),
    ]
    baseline, candidate = (read(folder / each["result"]) for each in experiment["variants"].values())
    assert statuses(baseline) == ["ok", "constraint_failed", "ok", "ok"] and candidate["runs_valid"] == 4
    latencies = [each["metrics"]["latency_ms"] for each in (baseline, candidate)]
    assert [(each["mean"], each["unit"]) for each in latencies] == [(20, "ms"), (10, "ms")]
    assert (folder / "variants/candidate/runs/4.stdout").exists()


def test_a_variant_is_cleaned_up_before_the_next_is_set_up(cli):
    hooks = {name: f"echo {name} $BENCH_VARIANT >> seen" for name in ("setup", "cleanup")}
    scopes = {"setup_scope": "run", "cleanup_scope": "variant", "order": "sequential"}
    variants = {name: {"command": f"echo {name} >> seen"} for name in "ab"}
    cli.write("e.yaml", json.dumps({"runs": 9, "variants": variants} | hooks | scopes, indent="\t"))
    run(cli, "--runs", 2)
    assert seen(cli) == [line for name in "ab" for line in (*[f"setup {name}", name] * 2, f"cleanup {name}")]


def test_a_failed_setup_stops_the_experiment_until_it_is_resumed(cli):
    setup = "echo setup >> seen; test -e ready || { echo no database; exit 5; }"
    cli.write("e.yaml", {"command": "echo run >> seen", "setup": setup, "runs": 2, "variants": {"a": {}, "b": {}}})
    done = cli("run", "e.yaml", "-q", code=3)
    assert "exited with 5: no database" in done.err and seen(cli) == ["setup"]
    folder = Path(done.out.strip())
    failed = [status for path in folder.glob("variants/*/benchmark.json") for status in statuses(read(path))]
    assert failed == ["infrastructure_failed"]
    cli.write("ready", "")
    assert run(cli, "--resume", folder) == folder
    assert seen(cli) == ["setup", "setup", *["run"] * 4]
    assert statuses(read(folder / "variants/a/benchmark.json")) == ["ok", "ok"]
    cli.write("e.yaml", {"command": "true", "variants": {"a": {}, "c": {}}})
    assert "variants were a, b" in cli.refuses("run", "e.yaml", "--resume", folder, "--force-resume")


def test_a_failed_setup_of_one_run_costs_only_that_run(cli):
    hooks = ["--setup", "test $BENCH_RUN_NUMBER != 2", "--cleanup", "echo cleanup >> seen; exit 6"]
    done = cli("time", "-q", "--runs", 3, *hooks, "echo run >> seen", code=3)
    assert "Run 2 of echo-run-seen could not be made: The setup" in done.err and "exited with 6" in done.err
    assert seen(cli) == ["run", "cleanup", "cleanup", "run", "cleanup"]
    assert statuses(read(Path(done.out.strip(), "benchmark.json"))) == ["ok", "infrastructure_failed", "ok"]


def test_without_variants_it_is_a_plain_benchmark(cli):
    cli.write("e.yaml", {"command": "true", "runs": 2})
    folder = run(cli, "--results", "elsewhere", "--require", "duration_ms < 0", code=1)
    assert folder.parents[1] == cli.folder / "elsewhere" and not (folder / "variants").exists()
    assert statuses(read(folder / "benchmark.json")) == ["constraint_failed"] * 2
    assert "--models is for models" in cli.refuses("run", "e.yaml", "--models", "m")
    cli.write("e.yaml", {"comand": "true", "warmup": 1})
    assert "e.yaml:1: unknown key `comand`. Did you mean command" in cli.refuses("validate", "e.yaml")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"1.0"', '"2.0"', ":1: `schema_version` is 2.0"),
        ("name: cache", "name: ../cache", ":2: `name`: '../cache' is not the name of a single folder"),
        ("command: sh work.sh", "command:", ":12: `baseline` has no `command`"),
        ("scope: variant", "scope: always", ":5: `setup_scope`"),
        ("runs: 4", "runs: -4", ":7: `runs`"),
        ("runs: 4", "runs: true", ":7: `runs`"),
        ("60s", "60 years", ":9: `timeout`: '60 years' is no length of time"),
        ("baseline:", "../up:", "'../up' can't name a file"),
        ("baseline:", "Candidate:", "differ only in case"),
        ("    env:", "    envs:", ":14: unknown key `envs`. Did you mean env?"),
        ("CACHE:", "A=B:", "'A=B' is no variable's name"),
        ("minimize", "least", ":17: `goal`"),
        ('"== 0"', '"rm x"', ":19: the `constraint` of `errors`"),
        ('"== 0"', "0", ":19: the `constraint` of `errors`"),
    ],
)
def test_a_broken_manifest_names_the_line_and_the_field(old, new, cause):
    with pytest.raises(UsageError) as refusal:
        experiment_in(Document(Path("e.yaml"), MANIFEST.replace(old, new).encode()))
    assert cause in str(refusal.value)


def test_turns_are_fair_and_seeded():
    rng = random.Random(3)
    for _ in range(200):
        labels, blocks, seed = list("abcde"[: rng.randint(2, 5)]), rng.randint(1, 4), rng.randint(-99, 99)
        size = len(labels)
        for order in ("random", "interleaved"):
            taken = turns(labels, blocks * size, order, seed)
            assert taken == turns(labels, blocks * size, order, seed)
            rounds = [taken[start : start + size] for start in range(0, len(taken), size)]
            assert [sorted(each) for each in rounds] == [labels] * blocks * size
        for place in range(size):
            assert Counter(each[place] for each in rounds) == dict.fromkeys(labels, blocks)
    assert len({tuple(turns(["a", "b"], 30, "interleaved", seed)) for seed in range(5)}) == 5


def test_a_manifest_holds_a_model_run_with_paths_beside_it(cli, serve):
    server = serve(steps(Say("42")), models=("m", "n"))
    question = {"fixture": None, "checks": {"answer": {"type": "number", "expected": 42}}}
    cli.suite(question, file="bench/suite.yaml")
    options = f"models: m, n\nsuite: suite.yaml\nbase-url: {server.url}\nruns: 5\nrequire: score >= 1\nthink: off\n"
    cli.write("bench/run.yaml", options)
    assert "valid manifest" in cli("validate", "bench/run.yaml").out
    report = cli("run", "bench/run.yaml", "--runs", 2, "--json").json
    assert sorted((each["model"], each["trials"], each["score"]) for each in report["results"]) == [
        ("m", 2, 1),
        ("n", 2, 1),
    ]
    assert {chat["think"] for chat in server.chats} == {False}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("models: m\nsandbox: none", ":2: a file can't switch the sandbox off"),
        ("models: m\nmax-turns: 0", "`max_turns`"),
        ("models: m\nrun: 3", ":2: unknown key `run`. Did you mean runs?"),
        ("top-p: 1\ntop_p: 1", ":2: `top_p` is given twice"),
        ("name: s\ntasks: [{id: 1}]", "this is a suite"),
        ("- m", "should hold `key: value` pairs"),
    ],
)
def test_a_broken_manifest_of_models(text, cause):
    with pytest.raises(UsageError) as refusal:
        options_in(Document(Path("run.yaml"), text.encode()))
    assert cause in str(refusal.value)
