import json
from pathlib import Path

import pytest
from conftest import FIX, Cli
from fake_server import Say, call, steps
from timed import says, timed

QUESTION = {"fixture": None, "checks": {"answer": {"type": "number", "expected": 42}}}
WORK = """
n=$BENCH_RUN_NUMBER errors=0
[ "$BENCH_VARIANT" = flaky ] && [ $n -le 2 ] && errors=3 BASE=-500
ms=$((BASE + n * n % 7))
printf '{"metrics": {"latency_ms": %s, "errors": %s, "duration_ms": 0.1}}' $ms $errors > "$BENCH_RESULT_JSON"
[ "$BENCH_VARIANT" != broken ]
"""


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("experiment"))
    bases = {"slow": 100, "fast": 50, "flaky": 50, "broken": 1}
    manifest = {
        "command": WORK,
        "runs": 7,
        "variants": {name: {"env": {"BASE": base}} for name, base in bases.items()},
        "metrics": {"latency_ms": {"goal": "minimize"}, "errors": {"constraint": "== 0"}},
    }
    cli.write("e.yaml", manifest)
    return cli, Path(cli("run", "e.yaml", "-q").out.strip()) / "variants"


def compared(cli, *args, **settings):
    (comparison,) = cli("compare", *args, "--json", **settings).json["comparisons"]
    return comparison, {shift["name"]: shift for shift in comparison["metrics"]}


def test_variants_are_compared_by_their_goals_with_seeded_intervals(experiment):
    cli, variants = experiment
    comparison, shifts = compared(cli, variants / "slow", variants / "fast", "--require", "errors == 0")
    latency = shifts["latency_ms"]
    assert (latency["a"]["mean"], latency["b"]["mean"], latency["difference"]) == (102, 52, -50)
    assert -53 < latency["interval"][0] < -50 < latency["interval"][1] < -47
    assert (comparison["better"], latency["better"], shifts["errors"]["better"]) == ("b", "b", None)
    assert shifts["duration_ms"]["interval"] == [0, 0]
    assert compared(cli, "slow", "fast")[1] == shifts
    reseeded = compared(cli, "slow", "fast", "--seed", 1)[1]
    assert reseeded["measured.duration_ms"]["interval"] != shifts["measured.duration_ms"]["interval"]
    shown = cli("compare", "fast", "slow", "--require", "latency_ms.change < 5%", code=1)
    assert "fast is better than slow" in shown.out and "latency_ms is 96.2% higher (worse)" in shown.out
    assert "latency_ms.change is 0.96" in shown.err


def test_invalid_runs_neither_help_nor_hide(experiment):
    cli, _ = experiment
    comparison, shifts = compared(cli, "slow", "flaky")
    assert (shifts["latency_ms"]["b"]["count"], shifts["latency_ms"]["b"]["min"]) == (5, 50)
    assert comparison["b"]["invalid_share"] == pytest.approx(2 / 7)
    assert comparison["better"] is None and "more of the runs of flaky were invalid" in comparison["verdict"]
    gates = ["--require", "errors == 0", "--require", "latency_ms < 10", "--require", "latency_ms < 60"]
    done = cli("compare", "slow", "flaky", *gates, code=1)
    assert "5 of 7 runs valid (29% invalid)" in done.out
    hidden, helped = done.err.splitlines()
    assert "with its invalid runs, fails `errors == 0`" in hidden and "latency_ms is 51.8" in helped


def test_a_side_with_no_valid_run_passes_no_gate(experiment):
    cli, _ = experiment
    done = cli("compare", "slow", "broken", "--require", "errors == 0", code=1)
    assert "broken has no valid run" in done.out and "errors is not measured" in done.err
    assert "Did you mean latency_ms" in cli.refuses("compare", "slow", "fast", "--require", "latency < 1")
    assert "Did you mean fast" in cli.refuses("compare", "slow", "fats")


def test_two_timed_runs_are_compared_by_time_and_never_across_units(cli):
    first, _ = timed(cli, "--runs", 5, says({"metrics": {"size": 1}, "units": {"size": "MB"}}))
    second, _ = timed(cli, "--runs", 5, "sleep 0.2; " + says({"metrics": {"size": 900}, "units": {"size": "kB"}}))
    comparison, shifts = compared(cli, first, second / "benchmark.json")
    assert list(shifts) == ["duration_ms"] and shifts["duration_ms"]["goal"] == "minimize"
    assert shifts["duration_ms"]["b"]["min"] >= 200
    assert comparison["warnings"] == ["size is not compared: it is in MB for A, and in kB for B."]
    assert "`errors`, which isn't measured" in cli.refuses("compare", first, second, "--require", "errors == 0")


def test_two_model_runs_task_by_task(cli, serve):
    answer = ["7"]
    server = serve(lambda body: Say("42" if "easy" in json.dumps(body) else answer[0]))
    tasks = [QUESTION | {"prompt": "An easy one."}, QUESTION, QUESTION]
    cli.suite(*tasks)
    before = cli.run(server, "--runs", 8)["run"]["id"]
    answer[0] = "42"
    cli.run(server, "--runs", 8)
    comparison, _ = compared(cli, before, "latest", "--require", "low > 0 and errors == 0 and solve_rate == 1")
    assert [task["difference"] for task in comparison["tasks"]] == [0, 1, 1]
    assert comparison["better"] == "b" and comparison["warnings"] == []
    done = cli("compare", "latest", before, "--require", "difference >= 0", code=1)
    assert f"is better than m in {before}, by 2.0 of 3 points" in done.out and "difference is -2" in done.err

    cli.suite(*tasks[:2])
    cli.run(server)
    comparison, _ = compared(cli, before, "latest")
    assert comparison["better"] is None and "can't be told apart" in comparison["verdict"]
    assert [each[:16] for each in comparison["warnings"]] == ["The suites diffe", "Only the 2 tasks"]
    command, _ = timed(cli, "--runs", 1, "true")
    assert "two of a kind" in cli.refuses("compare", before, command)


def test_two_personas_of_one_run(cli, serve):
    fix, idle = steps(call("edit", **FIX), Say("Done.")), steps(Say("No."))
    server = serve(lambda body: (fix if "Be keen" in json.dumps(body) else idle)(body))
    for name in ("keen", "lazy"):
        cli.write(f"{name}.md", f"---\nname: {name}\n---\nBe {name}.\n")
    cli.run(server, "--agent", "keen.md,lazy.md", "--runs", 6)
    comparison, shifts = compared(cli, "lazy", "latest:keen")
    assert (comparison["a"]["subject"], comparison["b"]["subject"]) == ("m (lazy)", "m (keen)")
    assert (comparison["total"]["difference"], comparison["better"], shifts["turns"]["difference"]) == (1, "b", 1)
    assert "no result on the suite `core`" in cli.refuses("compare", "lazy", "keen", "--suite", "core")
