import shutil
import signal

import pytest
from timed import by_run, has_ended, read, statuses, timed, wait_for

HANG = "if [ ! -e go ]; then touch $BENCH_ARTIFACTS/stale; sleep 60 & echo $! > pid; wait; fi"
LINE = "echo $BENCH_RUN_NUMBER >> seen; " + by_run("true", "exit 1", HANG, "true")


def interrupt(cli, *args):
    """Starts agentbench, and presses Ctrl-C once a command hangs."""
    process, pid = cli.start(*args), cli.folder / "pid"
    wait_for(lambda: pid.exists() and pid.read_text())
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert process.returncode == 130, err
    assert has_ended(int(pid.read_text()))
    cli.write("go", "")
    return cli.folder / out.strip()


@pytest.fixture
def interrupted(cli):
    return interrupt(cli, "time", "-q", "--runs", 4, LINE)


def seen(cli):
    return "".join((cli.folder / "seen").read_text().split())


def test_only_the_run_in_flight_is_redone(cli, interrupted):
    benchmark = read(interrupted / "benchmark.json")
    assert benchmark["interrupted"] and statuses(benchmark) == ["ok", "command_failed"]
    assert (interrupted / "runs/3/INCOMPLETE").exists()
    assert "runs was 4 and is now 10" in cli.refuses("time", "--resume", interrupted, LINE)
    assert "command was" in cli.refuses("time", "--runs", 4, "--resume", interrupted, "true")
    folder, resumed = timed(cli, "--runs", 4, "--name", "other", "--resume", interrupted, LINE)
    assert folder == interrupted and seen(cli) == "12334"
    assert statuses(resumed) == ["ok", "command_failed", "ok", "ok"] and resumed["runs"][:2] == benchmark["runs"]
    assert not list(folder.glob("runs/*/INCOMPLETE")) and not list(folder.glob("runs/3/artifacts/*"))
    assert [each["forced"] for each in resumed["provenance"]["resumes"]] == [False]


def test_ones_own_run_needs_only_its_folder_and_keeps_its_gate(cli):
    folder = interrupt(cli, "time", "-q", "--runs", 4, "--require", "exit_code == 0", LINE)
    here, cli.folder = cli.folder, cli.home
    assert "invalid_share is 0.25" in cli("--resume", folder, code=1).err
    cli.folder = here
    assert seen(cli) == "12334" and read(folder / "benchmark.json")["runs_valid"] == 3


def test_a_strangers_folder_starts_nothing_and_reaches_nothing_outside(cli, interrupted):
    theirs = shutil.copytree(interrupted, cli.folder / "theirs")
    precious = cli.write("outside/3/file", "mine")
    shutil.rmtree(theirs / "runs/3")
    (theirs / "runs/3").symlink_to(precious.parent)
    (theirs / "warmup").symlink_to(precious.parents[1])
    for name in ("runs/3.stdout", "runs/4.log", "benchmark.json"):
        (theirs / name).unlink(missing_ok=True)
        (theirs / name).symlink_to(precious)
    assert "not begun by you" in cli.refuses("--resume", theirs, "--force-resume")
    _, benchmark = timed(cli, "--runs", 4, "--warmup", 3, "--resume", theirs, "--force-resume", "echo given")
    assert seen(cli) == "123" and (theirs / "runs/3.stdout").read_text() == "given\n"
    assert precious.read_text() == "mine" and len(list(precious.parents[1].rglob("*"))) == 2
    assert benchmark["command"] == "echo given"
    (resume,) = benchmark["provenance"]["resumes"]
    assert resume["forced"] and "command was" in resume["note"]


def test_more_runs_do_not_start_a_strangers_finished_command(cli):
    folder, _ = timed(cli, "--runs", 1, "echo $BENCH_RUN_NUMBER >> seen")
    theirs = shutil.copytree(folder, cli.folder / "theirs")
    cli("--resume", theirs, "--runs", 3, "--force-resume", code=None)
    assert seen(cli) == "1"


def test_cleanups_run_after_an_interruption_and_after_a_plain_resume(cli):
    hooks = {"setup": "echo s >> seen", "cleanup": "echo c >> seen"}
    cli.write("e.yaml", {"command": LINE, "runs": 4, **hooks})
    folder = interrupt(cli, "run", "e.yaml", "-q")
    assert seen(cli) == "s123c"
    cli("--resume", folder)
    assert seen(cli) == "s123cs34c"
