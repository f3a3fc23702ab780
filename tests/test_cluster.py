"""Trials on a real Dask scheduler and workers, all on loopback."""

import json
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from conftest import FIX
from fake_server import Say, call, steps

DASK = Path(sys.executable).with_name("dask")
SOLVES = steps(call("edit", **FIX), Say("Fixed.", delay=0.1))


@pytest.fixture
def cluster(cli, tmp_path):
    """The scheduler's address and its two workers. They have a key that the coordinator lacks."""
    elsewhere = tmp_path / "workers"
    elsewhere.mkdir()
    env = cli.env | {"AGENTBENCH_API_KEY": "workers-key", "TMPDIR": str(elsewhere)}

    def start(*arguments):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        cli.started.append(
            subprocess.Popen([DASK, *arguments, *common], cwd=elsewhere, env=env, stderr=subprocess.DEVNULL)
        )
        return cli.started[-1]

    start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
    workers = [start("worker", "--scheduler-file", "scheduler.json", "--nthreads", "4", "--no-nanny") for _ in range(2)]
    from distributed import Client

    with Client(scheduler_file=elsewhere / "scheduler.json", timeout=60) as client:
        client.wait_for_workers(2, timeout=60)
    return json.loads((elsewhere / "scheduler.json").read_text())["address"], workers


def test_a_lost_workers_trials_run_again_and_are_recorded_once(cli, serve, cluster):
    address, workers = cluster
    lock, flying = threading.Lock(), [0, 0]

    def script(body):
        with lock:
            flying[0] += 1
            flying[1] = max(flying)
        time.sleep(0.1)
        if len(server.chats) > 20:
            workers[0].kill()
        with lock:
            flying[0] -= 1
        return SOLVES(body)

    server = serve(script)
    cli.suite(
        {"checks": {"fixed": {"type": "command", "run": "python -c 'from calc import add; assert add(1, 2) == 3'"}}}
    )
    report = cli.run(server, "--runs", 24, "--jobs", 3, "--scheduler", address)
    assert workers[0].poll() is not None
    assert sorted((each["repeat"], each["score"]) for each in report["trials"]) == [(n, 1) for n in range(1, 25)]
    assert 2 <= flying[1] <= 4, "three in flight, and one that the dead worker left on the server"
    chats = [seen for seen in server.requests if seen.body and seen.body.get("messages")]
    assert {seen.headers.get("authorization") for seen in chats} == {"Bearer workers-key"}


def test_an_unreachable_scheduler_or_a_missing_extra_gives_the_cause_and_the_fix(cli):
    cli.suite()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        run = (
            "--models",
            "builtin/chatter",
            "--suite",
            "suite.yaml",
            "--scheduler",
            f"127.0.0.1:{closed.getsockname()[1]}",
        )
        assert "dask scheduler" in cli.refuses(*run)
        absent = cli.write("absent/distributed.py", "raise ImportError\n").parent
        assert "[cluster]" in cli.refuses(*run, env={"PYTHONPATH": str(absent)})
