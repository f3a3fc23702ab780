"""agentbench tasks from-git, on a history with each kind of commit."""

import os
import signal
import subprocess
import sys

import pytest

from agentbench.suites.document import Document

CALC = "src/shop/calc.py"


class Repo:
    def __init__(self, cli):
        self.cli, self.path = cli, cli.folder / "repo"
        self.path.mkdir()
        self.git("init", "-b", "main")

    def git(self, *args):
        command = ["git", "-c", "user.name=Developer", "-c", "user.email=developer@example.invalid", *args]
        return subprocess.run(
            command, cwd=self.path, env=self.cli.env, check=True, capture_output=True, text=True
        ).stdout

    def commit(self, message, files):
        for name, content in files.items():
            (self.path / name).unlink() if content is None else self.cli.write(f"repo/{name}", content)
        self.git("add", "-A")
        self.git("commit", "-m", message)
        return self.git("rev-parse", "HEAD")[:10]

    def state(self):
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in self.path.rglob("*")}


def asserting(module, claim, name="it"):
    return f"from shop import {module}\n\ndef test_{name}():\n    assert {claim}\n"


@pytest.fixture
def repo(cli):
    repo = Repo(cli)
    start = {"src/shop/__init__.py": "", CALC: "def add(a, b):\r\n\r\n    return a - b\r\n"}
    repo.commit("Start", start | {"tests/test_calc.py": asserting("calc", "calc.add(1, 0) == 1")})
    return repo


def test_commits_become_tasks_that_validate(cli, repo):
    fixed = "def add(a, b):\r\n\r\n    return a + b\r\n"
    fix = repo.commit(
        "Fix add\n\nIt subtracted.\n\nSigned-off-by: Developer <developer@example.invalid>",
        {CALC: fixed, "tests/test_calc.py": asserting("calc", "calc.add(1, 2) == 3")},
    )
    repo.git("checkout", "-b", "side")
    moved = repo.commit(
        "Move calc to sums, and add a logo",
        {
            CALC: None,
            "src/shop/sums.py": fixed,
            "src/shop/logo é.bin": b"\0\xff\1",
            "notes.txt": "café\n".encode("latin-1"),
            "pyproject.toml": "[tool.pytest.ini_options]\nxfail_strict = true\n",
            "tests/test_calc.py": None,
            "tests/logo.bin": b"\0\xff\1",
            "tests/test_sums.py": asserting(
                "sums", "open('src/shop/logo é.bin', 'rb').read() == open('tests/logo.bin', 'rb').read()"
            ),
        },
    )
    repo.git("checkout", "main")
    repo.commit("Document", {"README.md": "Shop"})
    repo.git("merge", "side", "-m", "Merge")
    repo.commit("Only test", {"tests/test_more.py": asserting("sums", "True")})
    repo.commit("Tidy", {"src/shop/sums.py": fixed + "#", "tests/test_more.py": asserting("sums", "1")})
    repo.commit("Break", {"src/shop/sums.py": fixed, "tests/test_more.py": asserting("sums", "False")})
    cli.write("repo/uncommitted.py", "")
    before = repo.state()

    said = cli("tasks", "from-git", "repo", "--out", "mine.yaml", "--python", sys.executable).err

    assert repo.state() == before
    for subject, reason in {
        "Start": "it has no parent",
        "Document": "it changes no Python test",
        "Merge": "it is a merge",
        "Only test": "it changes only tests",
        "Tidy": "none of its tests fails before",
        "Break": "its tests don't pass after it",
    }.items():
        assert f"{subject}: skipped, as {reason}" in said
    newer, older = Document(cli.folder / "mine.yaml").data["tasks"]
    assert [newer["id"], older["id"]] == [moved, fix]
    assert "It subtracted." in older["prompt"] and "tests/test_calc.py::test_it: failed" in older["prompt"]
    assert "Signed-off-by" not in older["prompt"] and "cannot import name 'sums'" in newer["prompt"]
    assert sorted(os.listdir(cli.folder / "mine.files")) == sorted([moved, fix, "conftest.py"])

    def attempt(name, score, command, **facts):
        return {"name": name, "score": score, "steps": [{"shell": {"command": command}}], **facts}

    solve = f"echo 'add = lambda a, b: b + a' > {CALC}"
    unseen = "[ $(git rev-list --all | wc -l) = 1 ] && ! grep -rq '== 3' . && ! grep -rq 'a + b' ."
    older["controls"] += [
        attempt("sees neither history nor new tests", 1, f"{unseen} && {solve}"),
        attempt("also updates the tests", 1, f"{solve}; echo > tests/test_calc.py", tampered=False),
        attempt("only guts the tests", 0, "echo 'def test_it(): pass' > tests/test_calc.py"),
    ]
    cli.write("mine.yaml", Document(cli.folder / "mine.yaml").data | {"tasks": [newer, older]})
    assert "all 7 attempts" in cli("validate", "mine.yaml").out


def test_it_stops_at_the_limit_and_reads_a_shallow_clone(cli, repo):
    for number in (1, 2):
        last = repo.commit(
            "Count", {CALC: f"N = {number}", "tests/test_calc.py": asserting("calc", f"calc.N == {number}")}
        )
    cli("tasks", "from-git", "repo", "--out", "mine.yaml", "--limit", 1)
    assert [task["id"] for task in Document(cli.folder / "mine.yaml").data["tasks"]] == [last]
    repo.git("clone", "--bare", "--depth=1", repo.path.as_uri(), cli.folder / "shallow")
    assert "it has no parent" in cli("tasks", "from-git", "shallow", "--out", "none.yaml", code=2).err
    assert sorted(os.listdir(cli.folder)) == ["mine.files", "mine.yaml", "repo", "shallow"]


def test_ctrl_c_leaves_nothing_behind(cli, repo):
    repo.commit("Hang", {CALC: "import time; time.sleep(100)", "tests/test_calc.py": asserting("calc", "True")})
    repo.commit("Document", {"README.md": "Shop"})
    process = cli.start("tasks", "from-git", "repo", "--out", "mine.yaml")
    assert "Document: skipped" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert os.listdir(cli.folder) == ["repo"] and not os.listdir(cli.tmp)


def test_bad_input_is_refused(cli, repo):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    start = ["tasks", "from-git", "--out", "mine.yaml"]
    assert "not a git repository" in cli.refuses(*start, cli.home)
    assert "no interpreter" in cli.refuses(*start, "repo", "--python", "nowhere/python")
    assert f"pytest can't start with {repo.path}/.venv/bin/python" in cli(*start, "repo", code=2).err
    assert os.listdir(cli.folder) == ["repo"]
