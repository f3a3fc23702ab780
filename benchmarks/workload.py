"""What the benchmarks share: a scratch project, scripted servers, and a stopwatch for whole processes."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

HERE = Path(__file__).parent
AGENTBENCH = Path(sys.executable).with_name("agentbench")
PROJECT = {
    "calc.py": "def add(x, y):\n    return x - y  # BUG\n\n\ndef double(x):\n    return 2 * x\n",
    "util.py": "def is_even(number):\n    return number % 2 == 0\n",
    "test_calc.py": "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n",
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1"\n',
    "README.md": "Sums.\n",
}
TASK = {
    "id": "fix",
    "fixture": "project",
    "prompt": "calc.py has a bug. Fix it.",
    "checks": {"fixed": {"type": "command", "run": "grep -q FIXED calc.py"}},
}


class Timed(NamedTuple):
    seconds: float
    peak_mib: float
    """Of the largest single process."""
    out: str
    family_mib: float = 0
    """Of all its processes together, with shared pages counted once."""


@contextlib.contextmanager
def scratch():
    """A folder with the project and suite.yaml, which is also the home of whatever runs in it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "project").mkdir()
        for file, text in PROJECT.items():
            (folder / "project" / file).write_text(text)
        (folder / "suite.yaml").write_text(json.dumps({"name": "overhead", "tasks": [TASK]}))
        yield folder


@contextlib.contextmanager
def server(delay_s=0):
    with subprocess.Popen(
        [sys.executable, HERE / "scripted_server.py", str(delay_s)], stdout=subprocess.PIPE
    ) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}"
        finally:
            process.kill()


def timed(command, folder, watch_family=False):
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", "AGENTBENCH_PORTS": ""}
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        began, family = time.perf_counter(), 0
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=errors
        )
        while not (ended := os.wait4(process.pid, os.WNOHANG if watch_family else 0))[0]:
            with contextlib.suppress(psutil.Error):
                root = psutil.Process(process.pid)
                family = max(
                    family, sum(each.memory_full_info().pss for each in (root, *root.children(recursive=True)))
                )
            time.sleep(0.2)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(ended[1])
        out.seek(0), errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} exited with {process.returncode}:\n{errors.read()[-2000:]}")
        return Timed(seconds, ended[2].ru_maxrss / 1024, out.read(), family / 2**20)


def solving(url, *options, suite="suite.yaml"):
    """A run that fails unless every trial is solved, with the sandbox and the store on."""
    where = ["--base-url", url, "--models", "scripted"] if url else []
    return [AGENTBENCH, *where, "--suite", suite, "--no-compat-doc", "--require", "solve_rate == 1", *options]


def show(rows):
    print("| Measure | Result | Target |\n|---|---|---|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
