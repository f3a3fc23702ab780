"""The agent loop and its tools, as a model meets them."""

import pytest
from conftest import FIX, codes
from fake_server import Say, call, steps, turn_of


@pytest.fixture
def replies(cli, serve):
    """What the tools answer to these calls, made one after another."""

    def make(*calls, arguments=()):
        # Each turn has a call of its own beside, so that no rule stops the trial early.
        turns = [Say(calls=[*each.calls, ("glob", {"pattern": f"none{n}"})]) for n, each in enumerate(calls)]
        server = serve(steps(*turns, Say("Done.")), kind="openai")
        (trial,) = cli.run(server, "--max-turns", 99, *arguments)["trials"]
        assert trial["stop"] == "finished"
        return [each["content"] for each in server.chats[-1]["messages"] if each["role"] == "tool"][::2]

    return make


def test_each_tool_does_its_job(cli, replies):
    cli.suite()
    cli.write("project/long.txt", "".join(f"line {number}\n" for number in range(1, 3001)))
    cli.write("project/sub/dos.txt", b"one\r\ntwo\r\n")
    got = replies(
        call("read", path="/calc.py"),
        call("read", path="long.txt", offset="10", limit=2),
        call("read", path="long.txt"),
        call("grep", pattern=r"def \w+"),
        call("glob", pattern="**/*.txt"),
        call("edit", path="sub/dos.txt", old_string="one\ntwo", new_string="1\n2"),
        call("write", path="new/é.py", content="print('é')\n"),
        call("shell", command="cd sub; export LEFT=1; od -An -c dos.txt | tr -d ' '; exit 3"),
        call("shell", command="python new/é.py; echo ${LEFT:-fresh}; git status --short"),
        call("shell", command="seq 100000"),
    )
    assert got[0] == "def add(a, b):\n    return a - b"
    assert got[1] == "line 10\nline 11\n[Lines 10 to 11 of 3000. Read on with offset 12.]"
    assert len(got[2]) < 7000
    assert "Read on with offset" in got[2]
    assert got[3:5] == ["calc.py:1:def add(a, b):", "long.txt\nsub/dos.txt"]
    assert got[7] == "1\\r\\n2\\r\\n\n[The command exited with status 3.]"
    assert got[8] == "é\nfresh\n M sub/dos.txt\n?? new/"
    assert (got[9][:4], got[9][-6:], len(got[9]) < 7000) == ("1\n2\n", "100000", True)


def test_a_bad_call_is_told_how_to_mend_it(replies):
    cases = [
        (call("bash", command="ls"), "The tools are: read, grep"),
        (call("shell", command=["ls", "-l"]), '{"command": "ls -l"}'),
        (call("edit", path="calc.py", new_string="x"), "`old_string` is missing"),
        (Say(calls=[("read", '{"path": ')]), "not a valid JSON object"),
        (call("read", path="/home/user/calc.py"), 'Call again with the path "calc.py"'),
        (call("edit", path="calc.py", old_string="return a-b", new_string="x"), "    return a - b"),
        (call("edit", path="calc.py", old_string="a", new_string="x"), "replace_all"),
        (call("grep", pattern="add("), "bad regular expression"),
        (call("shell", command="echo \0"), "null byte"),
    ]
    for (_, advice), reply in zip(cases, replies(*(made for made, _ in cases)), strict=True):
        assert advice in reply


def test_the_file_tools_hold_the_sandboxs_line(cli, replies):
    secret = cli.write("private/secret.txt", "hush")
    links = f"ln -s {secret} link; ln -s {secret.parent} folder; ln -s {secret}.new dangling; ln -s loop loop"
    got = replies(
        call("shell", command=f"{links}; mkfifo pipe; printf '%060d!' 0 > zeros"),
        call("write", path="pipe", content="x"),
        call("read", path="pipe"),
        *(call("read", path=path) for path in (str(secret), "../" * 12 + str(secret), "link", "folder/secret.txt")),
        call("read", path="loop/../link"),
        call("edit", path="link", old_string="hush", new_string="x"),
        *(call("write", path=path, content="x") for path in ("link", "dangling", "folder/new", "../new")),
        call("grep", pattern="hush", path="folder"),
        call("grep", pattern=r"^(0|00)+$"),
        call("grep", pattern="(0{9999}){9999}"),
        call("grep", pattern="hush"),
        call("glob", pattern="folder/*"),
    )
    assert all(reply.startswith("Error: ") for reply in got[1:-2]), got
    assert got[-2:] == ["No matches.", "No file has such a name. grep looks inside files."]
    assert [(each.name, each.read_text()) for each in secret.parent.iterdir()] == [("secret.txt", "hush")]


def test_a_repository_that_the_model_rigged_is_never_run_outside(cli, serve):
    bait = cli.folder / "ran"
    rig = f"git config core.fsmonitor 'touch {bait}'; git config diff.external 'touch {bait}'; echo x >> calc.py"
    report = cli.run(serve(steps(call("shell", command=rig), Say("Done."))))
    assert "+x" in cli("show", "latest", report["trials"][0]["id"]).out
    assert not bait.exists()


def respaced(body):
    return call("shell", command=f"python{' ' * (1 + turn_of(body))}-c 'import time; print(time.time())'")


def cycling(body):
    return call("read", path="calc.py") if turn_of(body) % 2 else call("shell", command="git status")


def undoing(body):
    old, new = ("a - b", "a * b") if turn_of(body) % 2 == 0 else ("a * b", "a - b")
    return call("edit", path="calc.py", old_string=old, new_string=new)


@pytest.mark.parametrize(
    ("script", "stop", "turns", "finding"),
    [
        (respaced, "loop", 4, "looping"),
        (cycling, "loop", 7, "looping"),
        (undoing, "loop", 7, "looping"),
        (lambda body: call("read", path="calc.py", limit=2 + turn_of(body)), "loop", 7, "looping"),
        (lambda body: call("glob", pattern=f"{turn_of(body)}"), "turn_limit", 12, "turn_limit"),
        (steps(call("nothing")), "bad_calls", 3, "bad_arguments"),
        (steps(Say("")), "empty", 3, "empty_replies"),
        (steps(Say("<think>Hm.</think>")), "empty", 3, "empty_replies"),
        (steps(Say("And so", reason="length", completion_tokens=4096)), "token_limit", 1, "token_limit"),
        (steps(call("edit", path="calc.py", old_string="nope", new_string="x")), "loop", 4, "edit_mismatch"),
    ],
)
def test_a_model_that_gets_nowhere_is_stopped_scores_nothing_and_is_told_why(cli, serve, script, stop, turns, finding):
    cli.suite({"rubric": [{"score": 3, "when": ["fixed"]}, {"score": 1}]})
    server = serve(script)
    report = cli.run(server, "--max-turns", 12)
    (trial,), (result,) = report["trials"], report["results"]
    assert (trial["status"], trial["stop"], trial["score"], len(server.chats)) == ("graded", stop, 0, turns)
    found = next(each for each in result["findings"] if each["code"] == finding)
    assert (found["count"], found["points"], found["example"]) == (1, 3, trial["id"])


def test_editing_and_rerunning_the_same_command_is_no_loop(cli, serve):
    tries = [each for n in range(6) for each in (call("write", path="n", content=f"{n}"), call("shell", command="ls"))]
    appends = [call("shell", command="echo x >> n")] * 6
    (trial,) = cli.run(serve(steps(*tries, *appends, call("edit", **FIX), Say("Fixed."))))["trials"]
    assert (trial["stop"], trial["solved"], trial["tool_calls"]) == ("finished", True, 19)


def test_work_that_was_done_before_a_limit_keeps_its_score(cli, serve):
    (trial,) = cli.run(serve(steps(call("edit", **FIX), call("shell", command="ls"))))["trials"]
    assert (trial["stop"], trial["score"]) == ("loop", 1)


def test_findings_come_most_costly_first(cli, serve):
    said = {1: "I have fixed it.", 2: "All tests pass now.", 3: "I could not get it fixed."}
    text_call = Say('{"name": "edit", "arguments": {"path": "calc.py"}}')
    server = serve(
        lambda body: (
            steps(call("shell", command="ls"), Say(said[seed]))(body)
            if (seed := body["options"]["seed"]) in said
            else text_call
        )
    )
    (result,) = cli.run(server, "--runs", 4, "--seed", 1)["results"]
    assert codes(result) == ["claimed_success", "calls_as_text", "failed_checks"]
    assert [each["count"] for each in result["findings"]] == [2, 1, 1]
