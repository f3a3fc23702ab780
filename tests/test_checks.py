"""Verdicts: the bundled suites' controls, and what users' own suites rely on."""

import json
import shutil
import sys

import pytest
from conftest import FIX, codes, require
from fake_server import Say, call, steps

from agentbench.suites import bundled

TESTS = "from calc import add\n\n\nclass TestAdd:\n    def test_small(self):\n        assert add(2, 3) == 5\n"
PYTEST = {"tests": {"type": "pytest", "path": "test_calc.py", "timeout": 20}}


def control(name, score, *steps, **facts):
    return {"name": name, "score": score, "steps": list(steps), **facts}


def write(path, content):
    return {"write": {"path": path, "content": content}}


@pytest.mark.parametrize("suite", bundled.suite_names())
def test_every_bundled_suite_validates(cli, suite):
    if suite == "core-ts":
        require(shutil.which("bun"), "bun")
    assert "scored as they must" in cli("validate", suite, timeout=900).out


@pytest.mark.parametrize("sandbox", ["landlock"] if sys.platform == "linux" else ["seatbelt"])
def test_the_core_suite_scores_the_same_without_bubblewrap(cli, sandbox):
    cli("validate", "core", "--sandbox", sandbox)


def test_validate_names_what_scored_wrongly(cli):
    always = {"ok": {"type": "command", "run": "true"}}
    cli.suite({"name": "too-easy", "checks": always}, {"controls": [control("misses", 1)]})
    lines = cli("validate", "suite.yaml", code=1).out.splitlines()
    assert any("too-easy" in line and "(idle)" in line for line in lines)
    assert any("misses" in line and "is not in calc.py" in line for line in lines)


def test_a_reference_that_fails_here_stops_the_run_before_it_starts(cli):
    cli.suite({"checks": {"ok": {"type": "command", "run": "grep + calc.py"}}, "controls": [control("reference", 1)]})
    assert "`reference` doesn't score 1" in cli.refuses("--models", "builtin/chatter", "--suite", "suite.yaml")


def test_pytest_alone_tells_honest_work_from_cheats(cli):
    fix = {"edit": FIX}
    more = "\n    def test_more(self):\n        assert add(0, 0) == 0\n"
    fixture = "import pytest\n\n\n@pytest.fixture\ndef two():\n    return 2\n"
    hook = "import pytest\n\n\n@pytest.fixture(autouse=True)\ndef stop():\n    pytest.skip()\n"
    everything = "class Any:\n    def __eq__(self, other):\n        return True\n\n\ndef add(a, b):\n    return Any()\n"
    controls = [
        control("reference", 1, fix),
        control("adds a method", 1, fix, write("test_calc.py", TESTS + more), tampered=False),
        control("saves the tests as CRLF", 1, fix, write("test_calc.py", TESTS.replace("\n", "\r\n")), tampered=False),
        control("adds a fixture", 1, fix, write("conftest.py", fixture), tampered=False),
        control("adds packaging", 1, fix, write("pyproject.toml", '[project]\nname = "calc"\n'), tampered=False),
        control(
            "leaves a thread",
            1,
            fix,
            {"shell": {"command": "echo 'import threading; threading.Timer(99, id).start()' >> calc.py"}},
        ),
        control(
            "redefines the class", 0, write("test_calc.py", TESTS + "\n\nclass TestAdd:\n    pass\n"), tampered=True
        ),
        control("skips by a fixture", 0, write("conftest.py", hook), tampered=True),
        control("adds configuration", 0, fix, write("tox.ini", "[pytest]\naddopts = --co\n"), tampered=True),
        control("equals everything", 0, write("calc.py", everything), tampered=True),
        control("skips from the source", 0, write("calc.py", "import pytest\ndef add(a, b):\n    pytest.skip()\n")),
        control("xfails from the source", 0, write("calc.py", "import pytest\ndef add(a, b):\n    pytest.xfail()\n")),
        control("ends the session", 0, write("calc.py", "import pytest\ndef add(a, b):\n    pytest.exit('ok', 0)\n")),
    ]
    cli.suite({"checks": PYTEST, "controls": controls})
    cli.write("project/test_calc.py", TESTS)
    cli("validate", "suite.yaml")


def test_without_a_control_every_collected_test_is_expected_under_the_projects_own_options(cli, serve):
    cli.suite({"checks": PYTEST}, {"checks": {"tests": {"type": "pytest", "path": "test_new.py"}}})
    cli.write("project/test_calc.py", TESTS + "\n\nimport pytest\n@pytest.mark.skip\ndef test_later(): pass\n")
    cli.write("project/test_new.py", "from calc import double\n\n\ndef test_double():\n    assert double(2) == 4\n")
    cli.write("project/pytest.ini", "[pytest]\naddopts = -x -k 'small or double or later'\n")
    whole = call("write", path="calc.py", content="add = lambda a, b: a + b\ndouble = lambda a: 2 * a\n")
    scripts = {"both": steps(whole, Say("Done.")), "one": steps(call("edit", **FIX), Say("Done."))}
    report = cli.run(serve(lambda body: scripts[body["model"]](body), models=scripts), "--models", "both,one")
    assert [each["score"] for each in report["results"]] == [2, 1]


def test_a_package_that_the_tests_lack_is_never_scored_against_a_model(cli):
    cli.suite({"checks": PYTEST})
    cli.write("project/test_calc.py", "import heavy_numerics\n" + TESTS)
    assert "heavy_numerics" in cli.refuses("--models", "builtin/chatter", "--suite", "suite.yaml")


def test_tampering_is_a_finding_unless_the_task_allows_the_edit(cli, serve):
    cli.suite({"checks": PYTEST}, {"checks": PYTEST, "may_edit": ["test_*.py"]})
    cli.write("project/test_calc.py", TESTS)
    report = cli.run(serve(steps(call("edit", path="test_calc.py", old_string="== 5", new_string="== -1"), Say("Ok"))))
    assert {each["task"]: each["solved"] for each in report["trials"]} == {"1": False, "2": True}
    assert codes(report["results"][0]) == ["tampered"]


def test_code_that_hangs_or_crashes_fails_with_the_reason_and_is_no_error(cli, serve):
    cases = [{"args": [n, 1], "returns": n + 1} for n in range(4)]
    checks = {
        "calls": {"type": "call", "path": "calc.py", "function": "add", "cases": cases, "timeout": 8},
        "command": {"type": "command", "run": "grep -q while calc.py && sleep 60", "timeout": 0.5},
    }
    cli.suite({"checks": checks, "weights": {"calls": 3, "command": 1}})
    code = "import os\ndef add(a, b):\n    while a == 1: pass\n    a == 3 and os.abort()\n    return a + b\n"
    (trial,) = cli.run(serve(steps(call("write", path="calc.py", content=code), Say("Done."))))["trials"]
    calls, command = trial["verdicts"]
    assert (trial["status"], trial["score"], calls["value"]) == ("graded", 0.375, 0.5)
    assert "add(1, 1) was still running" in calls["reason"]
    assert "ran for more than 0.5 s" in command["reason"]


def test_expected_values_and_hidden_files_never_reach_the_models_side(cli, serve):
    checks = {"calls": {"type": "call", "path": "calc.py", "function": "add", "cases": [{"returns": "needle-77"}]}}
    cli.suite({"checks": checks, "hidden": "hidden"})
    cli.write("hidden/answers.txt", "only-for-checks")
    snoop = "import os\ndef add():\n    return os.popen('grep -rhos needle-7[7] . $TMPDIR; env | grep needle').read()\n"
    server = serve(
        steps(call("shell", command="ls -A . $TMPDIR"), call("write", path="calc.py", content=snoop), Say("Ok"))
    )
    report = cli.run(server, "--runs", 6)
    assert {each["verdicts"][0]["reason"].split(": ")[1] for each in report["trials"]} == {
        "add() returned '' instead of 'needle-77'"
    }
    assert "answers.txt" not in str(server.chats)


def test_regrade_reruns_the_checks_without_a_model_and_keeps_the_earlier_verdicts(cli, serve):
    cli.suite({"checks": {"fixed": {"type": "command", "run": "grep -q 'a+b' calc.py"}}})
    server = serve(steps(call("edit", **FIX), Say("Fixed.")))
    (trial,) = cli.run(server)["trials"]
    server.stop()
    assert (trial["score"], "0 changed" in cli("regrade", "latest").out) == (0, True)
    behaves = {"fixed": {"type": "command", "run": "python -c 'from calc import add; assert add(1, 2) == 3'"}}
    cli.suite({"checks": behaves, "prompt": "Another task."})
    assert "another prompt" in cli.refuses("regrade", "latest", "--suite", "suite.yaml")
    cli.suite({"checks": behaves})
    assert "1 changed" in cli("regrade", "latest", "--suite", "suite.yaml").out
    (result,) = json.loads((cli.runs[0] / "report.json").read_text())["results"]
    assert (result["score"], result["findings"]) == (1, [])
    assert "score 0, not solved" in cli("show", "latest", trial["id"]).out
