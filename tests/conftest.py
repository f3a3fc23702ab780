"""Tests drive the real command, in a throwaway folder and home, against servers that they start themselves."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from fake_server import FakeServer

ROOT = Path(__file__).parents[1]
FIX = {"path": "calc.py", "old_string": "a - b", "new_string": "a + b"}
"""The edit that solves the task of `Cli.suite`."""


def require(present, what):
    """Skips where something optional isn't installed. CI installs everything, so there it fails."""
    if not present:
        (pytest.fail if os.environ.get("AGENTBENCH_SKIP_NOTHING") else pytest.skip)(f"needs {what}")


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Cli:
    """Calling it runs `agentbench` with these arguments, and checks the exit status."""

    def __init__(self, base):
        self.folder, self.home, self.tmp = (base / name for name in ("work", "home", "tmp"))
        for each in (self.folder, self.home, self.tmp):
            each.mkdir()
        # No key, proxy or server of the developer's is in sight, and no port is scanned.
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "TMPDIR": str(self.tmp),
            "LANG": "C.UTF-8",
            "AGENTBENCH_PORTS": "",
        }
        self.started = []

    def __call__(self, *args, code=0, env=None, input="", timeout=300):
        process = self.start(*args, env=env, stdin=subprocess.PIPE)
        out, err = process.communicate(input, timeout)
        assert "Traceback" not in err, err
        assert code is None or process.returncode == code, f"exit {process.returncode}\n{out[-3000:]}\n{err[-3000:]}"
        return Done(process.returncode, out, err)

    def start(self, *args, env=None, **settings):
        settings = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | settings
        command = [sys.executable, "-P", "-m", "agentbench", *map(str, args)]
        self.started.append(
            subprocess.Popen(command, cwd=self.folder, env=self.env | (env or {}), text=True, **settings)
        )
        return self.started[-1]

    def run(self, server, *args, **settings):
        """The report of a run on that server: by default its first model, once, on `suite.yaml`."""
        if not (self.folder / "suite.yaml").exists():
            self.suite()
        usual = {"--models": server.models[0], "--suite": "suite.yaml", "--runs": 1}
        defaults = [word for pair in usual.items() if pair[0] not in args for word in pair]
        return self("--base-url", server.url, "--json", *defaults, *args, **settings).json

    def write(self, name, content):
        """Text and bytes as they are, anything else as YAML."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else yaml.safe_dump(content, sort_keys=False)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def suite(self, *tasks, file="suite.yaml", **settings):
        """Each task is what differs from a quick agentic one. A key set to None is left out."""
        self.write("project/calc.py", "def add(a, b):\n    return a - b\n")
        usual = {
            "fixture": "project",
            "prompt": "Fix add in calc.py.",
            "checks": {"fixed": {"type": "contains", "path": "calc.py", "pattern": r"a \+ b"}},
        }
        whole = [{"id": number} | usual | task for number, task in enumerate(tasks or [{}], 1)]
        kept = [{key: value for key, value in task.items() if value is not None} for task in whole]
        return self.write(file, {"name": Path(file).stem, **settings, "tasks": kept})

    @property
    def runs(self):
        """The folders of the stored runs, oldest first."""
        return sorted(store.parent for store in self.folder.glob("results/*/run.sqlite"))

    def refuses(self, *args, **settings):
        """The message for bad input, which is short, and leaves no run behind."""
        before = self.runs
        message = self(*args, code=2, **settings).err
        assert self.runs == before
        assert 1 <= len(message.strip().splitlines()) <= 2, message
        return message


def codes(result):
    return [finding["code"] for finding in result["findings"]]


@pytest.fixture
def cli(tmp_path):
    cli = Cli(tmp_path)
    yield cli
    for process in cli.started:
        if process.poll() is None:
            process.kill()
            process.wait()


@pytest.fixture
def serve():
    """Starts a FakeServer."""
    servers = []

    def start(*args, **settings):
        servers.append(FakeServer(*args, **settings))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def bun():
    require(shutil.which("bun"), "bun")
