"""The main job, from the command to its reports."""

import contextlib
import itertools
import json
import os
import pty
import re
import signal
import sqlite3
import time

import psutil
import pytest
from conftest import FIX, codes
from fake_server import Say, call, steps, turn_of

SOLVES = steps(call("edit", **FIX), Say("Fixed."))


def test_the_yardsticks_score_as_they_must_and_leave_whole_reports(cli):
    done = cli("--models", "builtin/chatter,builtin/solver", "--runs", 1, "--json")
    report, (folder,) = done.json, cli.runs
    assert report == json.loads((folder / "report.json").read_text())
    assert {each.name for each in folder.iterdir()} == {"run.sqlite", "report.json", "report.md", "report.html"}
    rows = [
        (each["model"], each["score"], each["max_score"], each["tier"], each["solve_rate"])
        for each in report["results"]
    ]
    assert rows == [("builtin/solver", 15, 15, "Full Agentic", 1), ("builtin/chatter", 5, 15, "Chat Only", 0)]
    assert all(
        "scripted" in each["subject"] and each["interval"][0] < each["interval"][1] for each in report["results"]
    )
    assert (report["schema_version"], report["run"]["status"], len(report["trials"])) == (1, "complete", 10)
    assert report["run"]["provenance"]["sandbox"] in ("bubblewrap", "landlock", "seatbelt")
    assert "fix-failing-test" in (folder / "report.md").read_text()
    assert not (cli.folder / "docs").exists()
    assert not list(cli.tmp.iterdir())
    assert "\x1b" not in done.err


def test_models_are_ranked_and_their_personas_set_side_by_side(cli, serve):
    server = serve(lambda body: SOLVES(body) if body["model"] == "good" else Say("Try +."), models=["poor", "good"])
    cli.write("mine.md", "---\nname: terse\ntools: [edit]\n---\nBe brief.\n")
    report = cli.run(server, "--models", "poor,good", "--agent", "build,mine.md", "--runs", 8)
    assert [each["score"] for each in report["results"]] == [1, 1, 0, 0]
    assert {each["subject"] for each in report["results"][:2]} == {"good (build)", "good (terse)"}
    assert [each["tied_with_next"] for each in report["results"]] == [True, False, True, False]
    assert report["recommendation"].startswith("Choose good")
    terse = [chat for chat in server.chats if chat["messages"][0]["content"] == "Be brief."]
    assert {tool["function"]["name"] for chat in terse for tool in chat["tools"]} == {"edit"}
    assert report["results"][0]["speed"]["median"] == pytest.approx(50)


@pytest.mark.parametrize("sandbox", ["landlock", "none"] if os.uname().sysname == "Linux" else ["none"])
def test_prompts_are_small_the_same_in_every_trial_and_only_ever_grow(cli, serve, sandbox):
    looks = call("shell", command='pwd; ls -lA . .git; echo "$TMPDIR"; git log; python -c "import calc; print(calc)"')
    server = serve(steps(looks, call("edit", **FIX), Say("Fixed.")))
    report = cli.run(server, "--runs", 3, "--seed", 7, "--sandbox", sandbox)
    first = server.chats[0]
    assert len(json.dumps([first["messages"][0], first["tools"]]).encode()) <= 3000
    for earlier, later in itertools.pairwise(server.chats):
        assert turn_of(later) == 0 or later["messages"][: len(earlier["messages"])] == earlier["messages"]
    assert len({json.dumps(chat["messages"]) for chat in server.chats}) == 3
    assert str(cli.tmp) not in json.dumps(server.chats)
    assert not re.search(r"(?<!00:)\b(?!00:00)\d\d:\d\d\b", json.dumps(server.chats[2]["messages"]))
    assert (
        {chat["options"]["seed"] for chat in server.chats} == {each["seed"] for each in report["trials"]} == {7, 8, 9}
    )


def test_a_subject_stops_when_its_tier_is_settled(cli, serve):
    coin = itertools.count()
    server = serve(
        lambda body: SOLVES(body) if body["model"] == "sure" or turn_of(body) or next(coin) % 2 else Say("No."),
        models=["sure", "unsure"],
    )
    cli.suite({}, {}, {}, tiers={"Good": 1.5, "Poor": 0})
    sure, unsure = cli("--base-url", server.url, "--models", "sure,unsure", "--suite", "suite.yaml", "--json").json[
        "results"
    ]
    assert (sure["tier"], unsure["trials"]) == ("Good", 30)
    assert sure["trials"] <= 9
    assert "unlikely to change the tier" in sure["stopped"]


def test_only_a_whole_suite_gets_a_tier_and_without_one_there_are_three_repeats(cli):
    cli.suite({"name": "first"}, {})
    (result,) = cli("--models", "builtin/chatter", "--suite", "suite.yaml", "--tasks", "first", "--json").json[
        "results"
    ]
    assert (result["tier"], result["trials"], result["max_score"]) == (None, 3, 1)


def test_timeouts_that_could_change_the_tier_leave_none(cli, serve):
    server = serve(steps(call("shell", command="sleep 60")))
    report = cli.run(server, "--timeout", 0.5)
    (result,), (trial,) = report["results"], report["trials"]
    assert (trial["status"], trial["stop"], trial["score"], result["tier"]) == ("graded", "timeout", 0, None)
    assert codes(result) == ["too_slow"]
    assert re.search(r"--timeout \d+", result["findings"][0]["message"])


def test_a_suite_is_skipped_below_its_context_floor(cli, serve):
    cli.suite(context_floor=8000)
    big, small = cli.run(serve(SOLVES), "--context", "4096,8192")["results"]
    assert (big["context"], big["trials"], small["context"], small["trials"], small["score"]) == (
        8192,
        1,
        4096,
        0,
        None,
    )


@pytest.mark.parametrize(("condition", "code"), [("score >= 1 and errors == 0", 0), ("solve_rate > 100%", 1)])
def test_require_gates_the_exit_status(cli, serve, condition, code):
    cli.run(serve(SOLVES), "--require", condition, code=code)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--models", "builtin/solvr"], "builtin/solver"),
        (["--tasks", "9"], "no task `9`"),
        (["--agent", "debuger"], "debugger"),
        (["--suite", "cor"], "core"),
        (["--runs", "0"], "--runs"),
        (["--timeout", "nan"], "--timeout"),
        (["--context", "big"], "--context"),
        (["--require", "scor > 1"], "score"),
        (["--require", "__import__('os')"], "--require"),
        (["--results", "suite.yaml/below"], "--results"),
        (["--capture-env", "MY_API_KEY"], "credential"),
        (["--resume", "nothing"], "--results"),
        (["--modles", "x"], "--models"),
    ],
)
def test_bad_input_gets_its_cause_and_fix(cli, arguments, words):
    cli.suite()
    assert words in cli.refuses(*["--models", "builtin/solver"] * ("--models" not in arguments), *arguments)


def test_a_missing_program_is_found_before_any_model_time(cli, serve):
    server = serve(SOLVES)
    cli.suite({"checks": {"builds": {"type": "command", "run": "no-such-compiler main.c"}}})
    assert "no-such-compiler" in cli.refuses("--base-url", server.url, "--models", "m", "--suite", "suite.yaml")
    assert not server.chats
    assert not server.loaded


def test_ctrl_c_keeps_finished_trials_and_leaves_nothing_running(cli, serve):
    mark = f"sleep 8{os.getpid()}"
    server = serve(
        lambda body: SOLVES(body) if body["options"]["seed"] < 3 else call("shell", command=f"setsid {mark} & wait")
    )
    cli.suite()
    process = cli.start("--base-url", server.url, "--models", "m", "--suite", "suite.yaml", "--runs", 5, "--seed", 1)
    ended, family = [], []
    while len(ended) < 2:
        ended += re.findall(r"^t\S+", process.stderr.readline())
    while not any(mark in " ".join(each.cmdline()) for each in family if each.is_running()):
        time.sleep(0.05)
        family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate(timeout=20)
    assert (process.returncode, "--resume" in errors, "Traceback" in errors) == (130, True, False)
    report = json.loads((cli.runs[0] / "report.json").read_text())
    assert (report["run"]["status"], sorted(each["id"] for each in report["trials"])) == ("incomplete", sorted(ended))
    assert not [each for each in family if each.is_running()]
    assert not list(cli.tmp.iterdir())
    assert not server.loaded


def test_a_models_text_stays_text(cli, serve):
    nasty = "a|b [red]x[/red] <script>*y*</script> \x1b[2J\x1b]0;title\x07"
    server = serve(steps(call("write", path="new.txt", content=nasty), Say(nasty)), kind="openai", models=[nasty])
    report = cli.run(server)
    shown = cli("show", "latest", report["trials"][0]["id"]).out + cli("show").out + cli("list").out
    markdown = cli("report", "latest").out
    assert "[red]x[/red]" in shown
    assert not re.search("[\x1b\x07]", shown + markdown)
    assert "<script>" not in markdown
    for table in re.findall(r"(?m)(?:^\|.*\n)+", markdown):
        assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}) == 1


def test_a_stored_run_can_be_listed_shown_and_reported_from_its_store_alone(cli, serve):
    report = cli.run(serve(SOLVES), "--message", "first try")
    (folder,), trial = cli.runs, report["trials"][0]["id"]
    moved = cli.write("from a friend/run.sqlite", (folder / "run.sqlite").read_bytes()).parent
    assert [(each["id"], each["trials"]) for each in cli("list", "--json").json] == [(folder.name, 1)]
    assert cli("report", moved, "--format", "json").json == report
    assert cli("report", folder.name[:12]).out == (folder / "report.md").read_text()
    shown = cli("show", moved, trial).out
    assert all(part in shown for part in ("Fix add in calc.py.", "→ edit", "+    return a + b", "✓ fixed"))
    assert trial in cli.refuses("show", "latest", "t1.1.2")
    with sqlite3.connect(moved / "run.sqlite") as store:
        store.execute("PRAGMA user_version = 99")
    assert "Upgrade" in cli.refuses("report", moved)


def test_provenance_has_the_commit_and_only_the_variables_asked_for(cli):
    cli.suite()
    identity = "-c user.name=t -c user.email=t@example.invalid"
    assert (
        os.system(
            f"cd '{cli.folder}' && git init -q && git add -A && git {identity} commit -qm x && echo >> suite.yaml"
        )
        == 0
    )
    env = {"WANTED": "yes", "OTHER": "hush", "MIRROR": "http://me:hush@mirror.example/x?key=hush"}
    folder = cli(
        "--models", "builtin/chatter", "--suite", "suite.yaml", "--capture-env", "WANTED,MIRROR", "--quiet", env=env
    ).out
    provenance = json.loads((cli.folder / folder.strip() / "report.json").read_text())["run"]["provenance"]
    assert (len(provenance["git"]["commit"]), provenance["git"]["dirty"]) == (40, True)
    assert provenance["environment"]["WANTED"] == "yes"
    assert provenance["machine"]["memory_bytes"] == psutil.virtual_memory().total
    assert not any(b"hush" in file.read_bytes() for file in cli.runs[0].iterdir())


def test_a_terminal_shows_the_matrix_filling_in_and_the_time_left(cli, serve):
    server = serve(steps(call("edit", **FIX), Say("Fixed.", delay=0.4)))
    cli.suite()
    ours, theirs = pty.openpty()
    arguments = ("--base-url", server.url, "--models", "m", "--suite", "suite.yaml", "--runs", 4)
    process = cli.start(*arguments, stdout=theirs, stderr=theirs, env={"TERM": "xterm"})
    os.close(theirs)
    screen = b""
    with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
        while chunk := terminal.read(4096):
            screen += chunk
    assert process.wait() == 0
    assert re.search(r"of 4 trials, about .* left", screen.decode())
    assert "●" in screen.decode()
