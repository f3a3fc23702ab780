"""What the tests of timed commands share."""

import json
import shlex
import time
from pathlib import Path

import psutil


def timed(cli, *args, **settings):
    """The folder and the benchmark.json of `agentbench time`."""
    folder = Path(cli("time", "--quiet", *args, **settings).out.strip())
    return folder, read(folder / "benchmark.json")


def read(path):
    return json.loads(path.read_text())


def says(result):
    """Shell that writes this result, given as text or as an object."""
    return f'printf %s {shlex.quote(result if isinstance(result, str) else json.dumps(result))} > "$BENCH_RESULT_JSON"'


def by_run(*lines):
    """Shell that runs the first line in run 1, the second in run 2, and so on."""
    cases = "".join(f"{number}) {line};;\n" for number, line in enumerate(lines, 1))
    return f'case "$BENCH_RUN_NUMBER" in\n{cases}esac'


def statuses(benchmark):
    return [run["status"] for run in benchmark["runs"]]


def wait_for(condition):
    until = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < until
        time.sleep(0.01)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
