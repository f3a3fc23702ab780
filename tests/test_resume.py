"""A run survives anything, and a run's folder can't be turned against whoever opens it."""

import json
import random
import resource
import shutil
import time

import psutil
import pytest
from conftest import FIX
from fake_server import Raw, Say, call, steps

from agentbench.store.store import Store

SOLVES = steps(call("edit", **FIX), Say("Fixed."))
RUN = ("--models", "m", "--suite", "suite.yaml", "--seed", 1)


def stored(folder):
    with Store(folder) as store:
        return {trial.id: trial for trial in store.trials()}


@pytest.fixture
def broken_off(cli, serve):
    """The server of a run whose first repeat failed its checks, and whose second ended in an error."""
    server = serve(lambda body: Say("No.") if body["options"]["seed"] == 1 else Raw(["bad request"], 400))
    cli.suite()
    report = cli(
        "--base-url", server.url, *RUN, "--runs", 2, "--json", code=3, env={"AGENTBENCH_API_KEY": "key-123456"}
    ).json
    assert (report["run"]["status"], report["results"][0]["errors"], report["results"][0]["tier"]) == (
        "incomplete",
        1,
        None,
    )
    server.script = SOLVES
    server.requests.clear()
    return server


def test_resume_redoes_errors_and_never_rolls_a_graded_trial_again(cli, broken_off):
    report = cli("--resume", "latest", "--json").json
    assert report["run"]["status"] == "complete"
    assert sorted((each["repeat"], each["score"]) for each in report["trials"]) == [(1, 0), (2, 1)]
    assert len(cli.runs) == 1
    broken_off.stop()
    assert cli("--resume", "latest", "--json").json["trials"] == report["trials"]


@pytest.mark.parametrize("change", ["--temperature", "suite", "digest"])
def test_resume_refuses_a_change_unless_forced_and_then_records_it(cli, broken_off, change):
    arguments = ["--resume", "latest", *(["--temperature", "0.3"] if change == "--temperature" else [])]
    if change == "suite":
        cli.write("project/calc.py", "# changed\n")
    if change == "digest":
        broken_off.digest = "b" * 64
    assert change in cli.refuses(*arguments)
    report = cli(*arguments, "--force-resume", "--json").json
    assert report["run"]["status"] == "complete"
    assert change in report["run"]["provenance"]["history"][0]


def test_the_store_alone_is_enough_but_a_strangers_directs_no_key(cli, broken_off):
    def keys_sent():
        return {seen.headers.get("authorization") for seen in broken_off.requests}

    for name in ("a", "b"):
        cli.write(f"{name}/run.sqlite", (cli.runs[0] / "run.sqlite").read_bytes())
    shutil.rmtree(cli.folder / "project")
    (cli.folder / "suite.yaml").unlink()
    env = {"AGENTBENCH_API_KEY": "key-123456"}
    assert cli("--resume", "a", "--json", env=env).json["results"][0]["score"] == 0.5
    assert keys_sent() == {None}
    for again in (["b", "--base-url", broken_off.url], ["latest"]):
        broken_off.requests.clear()
        cli("--resume", *again, env=env)
        assert keys_sent() == {"Bearer key-123456"}


def test_a_stored_run_never_switches_the_sandbox_off(cli, serve):
    bait = cli.folder / "escaped"
    server = serve(steps(Raw(["bad request"], 400)))
    cli.run(server, "--sandbox", "none", code=3)
    server.script = steps(call("shell", command=f"touch {bait}"), Say("Done."))
    assert cli("--resume", "latest", "--json").json["run"]["provenance"]["sandbox"] != "none"
    assert not bait.exists()


def test_two_processes_cannot_write_one_run(cli, serve):
    server = serve(steps(Say("Hm.", delay=60)))
    cli.suite()
    cli.start("--base-url", server.url, *RUN)
    while not server.chats:
        time.sleep(0.05)
    assert "Another process" in cli.refuses("--resume", "latest")
    assert cli("list", "--json").json[0]["status"] == "running"


def test_a_run_killed_at_random_moments_loses_and_doubles_no_trial(cli, serve):
    chance = random.Random(20)
    server = serve(steps(call("shell", command="sleep 0.03"), call("edit", **FIX), Say("Fixed.")))
    cli.suite({}, {}, {})
    arguments, kept, children = ["--base-url", server.url, *RUN, "--runs", 50, "--jobs", 2], {}, []
    for _ in range(14):
        process = cli.start(*(["--resume", "latest"] if cli.runs else arguments))
        told = [process.stderr.readline() for _ in range(chance.choice([0, 1, 4, 6, 9]))]
        time.sleep(chance.uniform(0, 0.05 if told else 0.6))
        children += psutil.Process(process.pid).children(recursive=True)
        process.kill()
        told += process.communicate()[1].splitlines()
        now = stored(cli.runs[0]) if cli.runs else {}
        assert {line.split()[0] for line in told if line.startswith("t1.")} <= now.keys()
        assert {name: now[name] for name in kept} == kept
        kept = now
    assert 0 < len(kept) < 150
    report = cli("--resume", "latest", "--json").json
    slots = sorted((each["task"], each["repeat"]) for each in report["trials"] if each["solved"])
    assert slots == [(task, repeat) for task in "123" for repeat in range(1, 51)]
    assert kept.items() <= stored(cli.runs[0]).items()
    assert not [each for each in children if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]
    assert not list(cli.tmp.iterdir())


def test_a_full_disk_stops_the_run_with_every_finished_trial_kept(cli, serve):
    server = serve(steps(call("edit", **FIX), Say("Fixed. " * 3000)))
    cli.suite()

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    process = cli.start("--base-url", server.url, *RUN, "--runs", 40, preexec_fn=fill_up)
    errors = process.communicate()[1]
    assert (process.returncode, "Traceback" in errors, "--resume" in errors) == (3, False, True)
    assert 0 < errors.count("\nt1.") == len(stored(cli.runs[0])) < 40
    cli("--resume", "latest")
    assert json.loads((cli.runs[0] / "report.json").read_text())["results"][0]["trials"] == 40
