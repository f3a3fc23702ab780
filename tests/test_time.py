import json
import random
import re
import shlex
import subprocess
import sys

import pytest
from timed import by_run, has_ended, read, says, statuses, timed, wait_for

from agentbench.subjects.command.emitted import MOST_BYTES, Reader
from agentbench.subjects.command.measuring import MOST_OUTPUT_BYTES, _given_folder

SERVER = """
import socket, subprocess, sys
listener = socket.create_server(("127.0.0.1", 0))
child = subprocess.Popen([sys.executable, "-c", '''
import os
held, parent = b"x" * 150 * 2**20, os.getppid()
print(flush=True)
while os.getppid() == parent: pass
'''], stdout=subprocess.PIPE)
child.stdout.readline()
print(listener.getsockname()[1], flush=True)
sys.stdin.read()
"""


def test_a_run_leaves_its_files_and_keys(cli):
    line = 'echo "out $BENCH_RUN_NUMBER/$BENCH_RUNS${BENCH_WARMUP:+ warm}" | tee -a seen; echo err >&2; sleep 0.02'
    options = ["--runs", 3, "--warmup", 1, "--name", "api", "--message", 'a "note"', "--capture-env", "REGION"]
    folder, benchmark = timed(cli, *options, line, env={"REGION": "north", "OTHER": "unseen", "BENCH_WARMUP": "1"})
    assert folder.parent == cli.folder / "bench-results" / "api"
    assert (cli.folder / "seen").read_text() == "out 1/3 warm\nout 1/3\nout 2/3\nout 3/3\n"
    kept = [(folder / "runs" / f"2.{ending}").read_text() for ending in ("stdout", "stderr", "log")]
    assert kept == ["out 2/3\n", "err\n", "out 2/3\nerr\n"]
    assert sorted(each.name for each in (folder / "runs" / "2").iterdir()) == ["artifacts", "metrics.json"]
    assert (benchmark["name"], benchmark["message"], benchmark["command"]) == ("api", 'a "note"', line)
    assert [(run["run_number"], run["exit_code"], run["stdout_bytes"]) for run in benchmark["runs"]] == [
        (number, 0, 8) for number in (1, 2, 3)
    ]
    low, middle, high = sorted(run["duration_ms"] for run in benchmark["runs"])
    timing = benchmark["timing"]
    assert low >= 20
    assert [timing[name] for name in ("min", "median", "max", "mean")] == pytest.approx(
        [low, middle, high, (low + middle + high) / 3]
    )
    assert middle <= timing["p95"] <= timing["p99"] <= high
    assert benchmark["provenance"]["environment"]["captured"] == {"REGION": "north"}
    assert "unseen" not in json.dumps(benchmark)


def test_the_store_alone_is_enough_to_report_and_export(cli):
    shown = cli("time", by_run(says({"metrics": {"tokens": 7}}), "exit 3"), "--runs", 2).out
    assert re.search(r"tokens +all 1 +7 ", shown)
    assert re.search(r"command_failed +1 +Run 2: it exited with 3, expected 0", shown)
    (folder,) = cli.folder.glob("bench-results/*/*")
    (copy := cli.folder / "copy").mkdir()
    (copy / "run.sqlite").write_bytes((folder / "run.sqlite").read_bytes())
    cli("regrade", copy)
    assert read(copy / "benchmark.json") == read(folder / "benchmark.json")
    shared = cli("report", copy, "--share").out
    assert "tokens" in shared and "BENCH" not in shared.upper().replace("AGENTBENCH", "")


def test_each_status_and_both_summaries(cli):
    def good(tokens, **more):
        return 'touch "$BENCH_ARTIFACTS/patch.diff"; ' + says({"metrics": {"tokens": tokens, "errors": 0}} | more)

    event = {"type": "metric", "name": "tokens", "value": 20, "unit": "token"}
    line = by_run(
        good(10, artifacts=["artifacts/patch.diff"], model="m"),
        good(1) + f"; echo '{json.dumps(event)}' >> $BENCH_METRICS",
        good(90, valid=True) + "; exit 1",
        says('{"metrics": {"accuracy": NaN}}'),
        says({"valid": False}),
        good(40, valid=True) + "; echo wrong",
        good(1) + "; " + says({"metrics": {"errors": 2, "grade": 100}}),
        says({"metrics": {"errors": 0}}) + '; ln -s "$PWD/grade.sh" "$BENCH_ARTIFACTS/patch.diff"',
        'touch "$BENCH_ARTIFACTS/patch.diff"',
    )
    grade = '[ "$1 $2 $BENCH_EXIT_CODE" = "--strict $BENCH_RUN_DIR 0" ] && ! grep wrong "$BENCH_STDOUT" || exit 4\n'
    cli.write("grade.sh", grade + says({"metrics": {"grade": 1}}))
    checks = ["--evaluate", "sh grade.sh --strict", "--require", "errors == 0", "--require-artifact", "patch.diff"]
    folder, benchmark = timed(cli, "--runs", 9, *checks, line, code=1)
    assert statuses(benchmark) == [
        *("ok", "ok", "command_failed", "invalid_result", "declared_invalid", "evaluator_failed"),
        *["constraint_failed"] * 3,
    ]
    why = [run["error"] for run in benchmark["runs"]]
    assert "`accuracy` must be a finite number" in why[3]
    assert "errors is 2" in why[6] and "patch.diff is missing" in why[7] and "errors is not measured" in why[8]
    assert benchmark["runs"][2]["evaluation"] is None
    assert (benchmark["runs_successful"], benchmark["runs_valid"], benchmark["validity"]["ok"]) == (8, 2, 2)
    tokens = benchmark["metrics"]["tokens"]
    assert (tokens["values"], tokens["runs"], tokens["unit"]) == ([10, 20, 90, 40], [1, 2, 3, 6], "token")
    assert (tokens["mean"], tokens["valid_only"]["count"], tokens["valid_only"]["mean"]) == (40, 2, 15)
    assert benchmark["metrics"]["grade"]["max"] == 1
    assert read(folder / "runs/1/metrics.json")["source"] == {"model": "m"}
    assert (folder / "runs/6/evaluator.stdout").read_text() == "wrong\n"


def test_a_command_cannot_write_its_own_evaluation(cli):
    forge = """echo '{"metrics": {"passed": 40}}' > "$BENCH_RUN_DIR/evaluation.json" """
    _, benchmark = timed(cli, "--runs", 1, "--evaluate", "true", "--require", "passed >= 40", forge, code=1)
    assert statuses(benchmark) == ["constraint_failed"]


def test_the_expected_exit_status(cli):
    _, benchmark = timed(cli, "--runs", 3, "--expect-exit", 3, by_run("exit 3", "exit 0", "kill -9 $$"))
    assert [(run["status"], run["exit_code"]) for run in benchmark["runs"]] == [
        ("ok", 3),
        ("command_failed", 0),
        ("command_failed", 137),
    ]


def test_a_timeout_ends_every_process_and_is_never_valid(cli):
    apart = f"{shlex.quote(sys.executable)} -Sc 'import os, time; os.setsid(); time.sleep(60)'"
    line = by_run(f"trap '' TERM; sleep 60 & echo $! > pids; {apart} & echo $! >> pids; wait", "exit 9")
    _, benchmark = timed(cli, "--runs", 2, "--timeout", "1s", "--expect-exit", "any", line)
    assert statuses(benchmark) == ["command_failed", "ok"]
    assert benchmark["runs"][0]["timed_out"] and "timeout" in benchmark["runs"][0]["error"]
    assert [has_ended(int(pid)) for pid in (cli.folder / "pids").read_text().split()] == [True, True]


def test_a_flood_of_output_is_counted_and_cut(cli):
    size = 3 * MOST_OUTPUT_BYTES
    done = cli("time", "-q", "--runs", 1, f"head -c {size} /dev/zero")
    (folder,) = cli.folder.glob("bench-results/*/*")
    (run,) = read(folder / "benchmark.json")["runs"]
    assert (run["status"], run["stdout_bytes"]) == ("ok", size)
    assert "Only the first 64 MiB" in done.err
    assert (folder / "run.sqlite").stat().st_size < 2**20
    for ending in ("stdout", "log"):
        assert (folder / f"runs/1.{ending}").stat().st_size == MOST_OUTPUT_BYTES
        (folder / f"runs/1.{ending}").unlink()


def test_watched_processes_with_their_children_and_their_death(cli):
    with subprocess.Popen([sys.executable, "-c", SERVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        port = int(server.stdout.readline())
        watch = ["--port", f"app:{port}", "--pid", server.pid, "--metrics-interval", 100]
        done = cli("time", "-q", "--runs", 3, *watch, by_run("sleep 0.5", f"kill {server.pid}; sleep 0.2", "true"))
        wait_for(lambda: has_ended(server.pid))
    (folder,) = cli.folder.glob("bench-results/*/*")
    benchmark = read(folder / "benchmark.json")
    unnamed, app = benchmark["processes"]
    assert unnamed["name"].lower().startswith("python")
    assert (app["name"], app["pid"], app["port"]) == ("app", server.pid, port)
    assert app["cpu"]["mean"] > 0 and app["memory"]["mean"] > 150 and abs(app["memory"]["delta"]) < 50
    lines = (folder / "runs/1.app.metrics").read_text().splitlines()
    assert len(lines) > 1 and all(re.fullmatch(r"\S+ cpu:[\d.]+ mem:[\d.]+", line) for line in lines)
    assert "The watched process `app` ended" in done.err
    assert benchmark["runs"][2]["processes"] == {} and benchmark["metrics"] == {}
    assert f"listening on port {port}" in cli.refuses("time", "--port", port, "true")
    assert f"no process {server.pid}" in cli.refuses("time", "--pid", server.pid, "true")


def test_a_command_in_several_words_keeps_its_quoting_and_its_options(cli):
    folder, _ = timed(cli, "--runs", 1, "printf", "%s|", "a b", "--runs", "$HOME")
    assert (folder / "runs/1.stdout").read_text() == "a b|--runs|$HOME|"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--name", "../out"], "--name: '../out' is not the name of a single folder"),
        (["--name", ".."], "single folder"),
        (["--require-artifact", "a/../../b"], "--require-artifact: 'a/../../b' leaves"),
        (["--runs", 0], "--runs"),
        (["--timeout", "soon"], "--timeout: 'soon' is no length of time"),
        (["--expect-exit", 256], "--expect-exit"),
        (["--require", "x == $(touch ran)"], "Can't read --require"),
        (["--pid", "a/b:1"], "Can't read --pid"),
        (["--capture-env", "API_TOKEN"], "credential"),
        (["grep", "--quiet", "x"], "Put it in quotes"),
    ],
)
def test_bad_options_run_nothing(cli, args, cause):
    assert cause in cli.refuses("time", *args, "touch ran")
    assert not list(cli.folder.iterdir())


def emitted(folder, result=None, events=None, units=None):
    for name, content in (("result.json", result), ("metrics.jsonl", events)):
        if content is not None:
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Reader(folder, {} if units is None else units).read("result.json", "metrics.jsonl")


@pytest.mark.parametrize("value", ["NaN", "-Infinity", "1e999", "1e200", "9" * 400, "true", "null", '"1"', "[1]"])
def test_a_metric_that_is_no_finite_number_is_named(tmp_path, value):
    found = emitted(tmp_path, f'{{"metrics": {{"speed": {value}, "size": 2}}}}')
    assert found.metrics == {"size": 2}
    assert len(found.errors) == 1 and "`speed` must be a finite number" in found.errors[0]


@pytest.mark.parametrize(
    ("result", "events", "cause"),
    [
        ("{oops", None, "result.json: invalid JSON"),
        ("[" * 100_000, None, "invalid JSON"),
        ("[1]", None, "one JSON object"),
        (b" " * (MOST_BYTES + 1), None, "larger than the limit"),
        ('{"metrics": [1]}', None, "`metrics` must be an object"),
        ('{"metrics": {"2x": 1}}', None, '"2x" is no metric'),
        ('{"artifacts": ["../x"]}', None, "stay inside"),
        ('{"evidence": ["/x"]}', None, "stay inside"),
        ('{"valid": "false"}', None, "true or false"),
        (None, '\n{"type": "metrc"}', "line 2: unknown event type"),
        (None, '{"type": "metric", "name": "a", "value": 1, "unit": "a b"}', "the unit of `a`"),
        (None, '{"type": "metric", "name": "known", "value": 1, "unit": "s"}', "changed unit, from ms to s"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_malformed_results_say_what_is_wrong(tmp_path, result, events, cause):
    assert cause in emitted(tmp_path, result, events, {"known": "ms"}).errors[0]


def test_the_last_value_wins_and_a_veto_stands(tmp_path):
    rng = random.Random(1)
    for _ in range(100):
        values = [(rng.choice("abc"), rng.choice([rng.randint(-9, 9), rng.uniform(-1e9, 1e9)])) for _ in range(8)]
        claims = rng.choices([True, False], k=2)
        events = [{"type": "metric", "name": name, "value": value} for name, value in values[3:]]
        events.insert(rng.randint(0, 5), {"type": "valid", "value": claims[1]})
        mark, ending = rng.choice(["", "\ufeff"]), rng.choice(["\n", "\r\n", "\n\n"])
        result = json.dumps({"metrics": dict(values[:3]), "valid": claims[0]})
        found = emitted(tmp_path, mark + result, mark + ending.join(map(json.dumps, events)))
        assert (found.metrics, found.declared_valid, found.errors) == (dict(values), all(claims), [])


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("basename", "7"),
        ("cd / && basename\n", "7"),
        ("sh -c 'basename $1' _", "7"),
        ('basename "$1"', "7"),
        ("echo 'a; b'", "a; b"),
        ("if true; then echo yes; fi", "yes"),
        ("test -d / && echo yes;", "yes"),
    ],
)
def test_an_evaluator_gets_the_folder_once(line, printed):
    done = subprocess.run(["sh", "-c", _given_folder(line), "sh", "runs/7"], capture_output=True, text=True, check=True)
    assert done.stdout == f"{printed}\n"
