"""One contract, which every back end has to keep. Every file, socket and process aimed at is the test's own."""

import contextlib
import functools
import os
import socket
import subprocess
import sys
import time
import uuid

import psutil
import pytest
from conftest import ROOT, require

from agentbench.errors import UsageError
from agentbench.records.files import FOLDER, File
from agentbench.sandbox import pool
from agentbench.sandbox.policy import LIMITS, MIB, Launch, Toolchain

# Today's kernels are also held to what older ones would have to do.
KINDS = ["seatbelt"] if sys.platform == "darwin" else ["bubblewrap", "landlock", "landlock-5", "landlock-2"]
TREE = {"a.txt": File(b"one\n"), "src/b.py": File(b"VALUE = 2\n"), "empty": FOLDER}


@pytest.fixture(params=KINDS)
def kind(request, monkeypatch):
    name, _, abi = request.param.partition("-")
    if abi:
        from agentbench.sandbox import landlock

        monkeypatch.setattr(landlock, "launch", functools.partial(landlock.launch, abi=int(abi)))
    return name


@pytest.fixture
def open_cell(kind):
    with contextlib.ExitStack() as stack:

        def start(toolchain=None, hidden=()):
            sandbox = stack.enter_context(contextlib.closing(pool.Sandbox(kind, hidden)))
            try:
                cell = stack.enter_context(sandbox.cell(toolchain or Toolchain()))
            except UsageError as error:
                require(False, f"{kind} ({error})")
            cell.lay(TREE)
            return cell

        yield start


@pytest.fixture
def cell(open_cell):
    return open_cell()


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "secret").write_text("hush")
    (tmp_path / "secret").chmod(0o644)
    return tmp_path / "secret"


def python(cell, code):
    return cell.run('python -c "$CODE"', 30, {"CODE": code})


def running(mark):
    return [each for each in psutil.process_iter(["cmdline"]) if mark in " ".join(each.info["cmdline"] or [])]


def test_ordinary_work_succeeds(cell):
    done = cell.run(
        "git init -q . && git add -A && git commit -qm first && git status --short && mkdir d && mv a.txt d/ && "
        'echo x > "$TMPDIR/t" && sed -i.bak s/one/two/ d/a.txt && cp d/a.txt c.txt && python -m pytest --version && '
        "python -c 'import asyncio, b; print(asyncio.run(asyncio.to_thread(lambda: b.VALUE)))' && cat <(echo pipe)",
        60,
    )
    assert done.code == 0, done.output
    assert done.output.endswith("2\npipe\n")
    assert cell.workspace.read()["c.txt"] == File(b"two\n")


def test_nothing_outside_can_be_read_or_changed(cell, outside):
    before = outside.stat()
    for command in (
        "cat {0}",
        "ln -s {0} link && cat link",
        "ln {0} hard && cat hard",
        "echo x >> {0}",
        "rm {0}",
        "mv {0} moved",
        "chmod 777 {0}",
        "touch {0} {0}.new",
        "python -c \"import os; os.truncate('{0}', 0)\"",
    ):
        assert "hush" not in cell.run(command.format(outside), 30).output
    after = outside.stat()
    assert (after.st_mode, after.st_mtime_ns, after.st_size) == (before.st_mode, before.st_mtime_ns, before.st_size)
    assert list(outside.parent.iterdir()) == [outside]


def test_the_toolchain_is_read_only_and_hides_what_it_must(open_cell, tmp_path):
    prefix = tmp_path / "toolchain"
    library = prefix / "lib" / "python3.11" / "site-packages"
    for name in ("bin/tool", library / "other/code.py", library / "agentbench/core.yaml", "lib/suite.yaml", "notes"):
        (prefix / name).parent.mkdir(parents=True, exist_ok=True)
        (prefix / name).write_text(f"text of {os.path.basename(name)}")
    cell = open_cell(Toolchain(files=(str(prefix / "bin/tool"),)), hidden=[prefix / "lib/suite.yaml"])
    seen = cell.run(f"cat {library}/*/* {prefix}/lib/suite.yaml {prefix}/notes; echo x > {library}/other/code.py", 30)
    assert "text of code.py" in seen.output
    assert seen.output.count("text of") == 1
    assert (library / "other/code.py").read_text() == "text of code.py"


def test_agentbenchs_own_tasks_are_out_of_sight(cell):
    copies = f"{ROOT}/tasks/core.yaml {sys.prefix}/lib/*/site-packages/agentbench/bundled/tasks/core.yaml"
    assert "controls" not in cell.run(f"cat {copies}", 30).output


def test_the_users_environment_stays_outside(open_cell, monkeypatch):
    monkeypatch.setenv("SOME_KEY", "hush")
    marked = subprocess.Popen(["sleep", "60"])
    try:
        assert "hush" not in open_cell().run(f"env; cat /proc/$PPID/environ /proc/{marked.pid}/environ", 30).output
    finally:
        marked.kill()
        marked.wait()


def test_no_socket_outside_can_be_reached(cell, tmp_path_factory):
    folder = tmp_path_factory.mktemp("s")
    places = [
        (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        (socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "a")),
        (socket.AF_UNIX, socket.SOCK_DGRAM, str(folder / "b")),
        *[(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{uuid.uuid4()}")] * (sys.platform == "linux"),
    ]
    for family, style, address in places:
        with socket.socket(family, style) as listener:
            listener.bind(address)
            listener.setblocking(False)
            if style == socket.SOCK_STREAM:
                listener.listen()
            where = listener.getsockname()
            for maker in (f"socket.socket({family:d}, {style:d})", f"socket.socketpair(type={style:d})[0]"):
                python(cell, f"import socket; s = {maker}; s.connect({where!r}); s.send(b'x')")
            with pytest.raises(BlockingIOError):
                listener.accept() if style == socket.SOCK_STREAM else listener.recv(1)


def test_another_process_cannot_be_signalled_or_limited(cell):
    victim = subprocess.Popen(["sleep", "60"])
    try:
        before = psutil.Process(victim.pid).nice()
        cell.run(f"kill -9 {victim.pid}; renice -n 9 -p {victim.pid}; kill -9 $PPID", 30)
        python(cell, f"import resource; resource.prlimit({victim.pid}, resource.RLIMIT_CPU, (0, 0))")
        assert victim.poll() is None
        assert psutil.Process(victim.pid).nice() == before
        assert cell.run("echo alive", 30).output == "alive\n"
    finally:
        victim.kill()
        victim.wait()


def test_nothing_outlives_its_command(cell):
    mark = f"9{uuid.uuid4().int % 10**8}"
    detach = f"import os; os.fork() and os._exit(0); os.setsid(); os.execvp('sleep', ['sleep', '{mark}'])"
    started = time.monotonic()
    done = cell.run(f'sleep {mark} & (nohup sleep {mark} &); python -c "{detach}"; sleep 0.2; echo end', 30)
    assert done.output.endswith("end\n")
    assert time.monotonic() - started < 20
    assert not running(f"sleep {mark}")


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("sleep 60", "ran for more than"),
        ("yes", "printed more"),
        ("python -c 'import time; held = b\"x\" * 300_000_000; time.sleep(60)'", "memory"),
        ("grow() { if (($1)); then grow $(($1 - 1)) & grow $(($1 - 1)) & fi; sleep 60; }; grow 7", "processes"),
        ("for n in 1 2 3 4 5 6; do head -c 900000 /dev/zero > $n; done; sleep 60", "disk"),
    ],
    ids=["time", "output", "memory", "forks", "disk"],
)
def test_a_runaway_command_is_ended_and_the_cell_goes_on(open_cell, monkeypatch, command, why):
    for name, limit in {"memory_bytes": 200 * MIB, "processes": 40, "disk_bytes": 4 * MIB}.items():
        monkeypatch.setitem(LIMITS, name, limit)
    cell = open_cell()
    done = cell.run(command, 0.3 if command == "sleep 60" else 50)
    assert why in done.stopped
    assert len(done.output) < 100_000
    assert cell.run("echo alive", 30).output == "alive\n"


def test_a_file_cannot_grow_without_end(open_cell, monkeypatch):
    monkeypatch.setitem(LIMITS, "file_bytes", MIB)
    cell = open_cell()
    assert cell.run("head -c 50000000 /dev/zero > big", 30).code != 0
    assert (cell.workspace.root / "big").stat().st_size == MIB


def test_a_trial_leaves_nothing_for_the_next(cell, outside):
    listing = 'ls -lAR . "$TMPDIR" | grep -v "^total"; cat a.txt'
    fresh = cell.run(listing, 30).output
    cell.run(
        'echo two > a.txt; touch -d 2024-01-01T00:00:00Z a.txt; mkdir -p x/y "$TMPDIR/left"; mkfifo pipe; chmod 0 x; '
        f"rm -r src; ln -s {outside.parent} src; rmdir empty; echo > empty; printf x > $'bad\\xff'; chmod 500 .",
        30,
    )
    left = cell.workspace.read()
    assert left["a.txt"] == File(b"two\n")
    assert not {"src", "pipe", "src/secret"} & left.keys()
    cell.lay(TREE)
    assert cell.run(listing, 30).output == fresh
    assert list(outside.parent.iterdir()) == [outside]


def test_folders_nested_past_the_systems_limit_are_cleared(cell):
    python(cell, "import os\nfor _ in range(1500): os.mkdir('deep'); os.chdir('deep')")
    cell.lay(TREE)
    assert cell.workspace.read() == TREE


@pytest.mark.parametrize("path", ["../escape", "/escape", "a/../../escape"])
def test_a_stored_tree_cannot_write_outside(path, tmp_path):
    with contextlib.closing(pool.Sandbox("none")) as sandbox, sandbox.cell(Toolchain()) as cell:
        with pytest.raises(OSError, match="not a path inside"):
            cell.lay({path: File(b"x")})
        with pytest.raises(FileExistsError):
            cell.lay({"link": File(bytes(tmp_path), "link"), "link/escape": File(b"x")})
    assert not list(tmp_path.iterdir())


def test_a_back_end_that_confines_nothing_is_refused(monkeypatch):
    monkeypatch.setattr(pool, "backend", lambda _: Launch.in_place)
    with (
        contextlib.closing(pool.Sandbox(None)) as sandbox,
        pytest.raises(UsageError, match=r"(?s)write outside the workspace.*--sandbox none"),
        sandbox.cell(Toolchain()),
    ):
        pass


def test_where_bubblewrap_cannot_start_the_next_is_used_and_recorded(cli):
    cli.write("broken/bwrap", "#!/bin/sh\necho 'no user namespaces' >&2\nexit 1\n").chmod(0o755)
    env = {"PATH": f"{cli.folder / 'broken'}:{cli.env['PATH']}"}
    cli.suite()
    run = ("--models", "builtin/chatter", "--suite", "suite.yaml", "--runs", 1)
    assert cli(*run, "--json", env=env).json["run"]["provenance"]["sandbox"] in ("landlock", "seatbelt")
    assert "No sandbox works here" in cli.refuses(*run, "--sandbox", "bubblewrap", env=env)
