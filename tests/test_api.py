"""The names that Python programs import, and checks that other packages add."""

import subprocess
import sys

PROGRAM = """
import agentbench


class Says(agentbench.Check):
    word: str

    def run(self, evidence):
        return agentbench.Outcome(self.word in evidence.answer, f"looked for {self.word}")


agentbench.register_check("says", Says)
agentbench.register_check("half", lambda evidence: 0.5)
made = agentbench.run(models=["builtin/solver"], suite="suite.yaml", runs=2)
loaded = agentbench.load()
assert loaded.report == made.report
trial = loaded.report.trials[0]
print(loaded.report.results[0].score, trial.verdicts[0].reason, loaded.trace(trial.id).answer)
try:
    agentbench.run(modles=["x"])
except agentbench.UsageError as error:
    print(error)
"""


def question(checks, **more):
    return {"fixture": None, "checks": checks, "controls": [{"name": "c", "score": 1, "reply": "Hello"}], **more}


def test_a_program_runs_loads_and_scores_with_its_own_checks(cli):
    cli.suite(question({"a": {"type": "says", "word": "Hello"}, "b": {"type": "half"}}, weights={"a": 1, "b": 1}))
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=cli.folder, env=cli.env, capture_output=True, text=True)
    assert done.stderr == ""
    assert done.stdout == "0.75 looked for Hello Hello\nThere is no option `modles`. Did you mean models?\n"


def test_an_installed_package_adds_a_check_whose_crash_is_no_score(cli):
    cli.write(
        "site/shouting.py",
        "from agentbench import Check, Outcome\n"
        "class Loud(Check):\n"
        "    by: int = 1\n"
        "    def run(self, evidence):\n"
        "        return Outcome(1 / self.by, 'loud')\n",
    )
    cli.write("site/shouting-1.dist-info/METADATA", "Name: shouting\nVersion: 1\n")
    cli.write("site/shouting-1.dist-info/entry_points.txt", "[agentbench.checks]\nloud = shouting:Loud\n")
    cli.suite(question({"a": {"type": "loud"}}), question({"a": {"type": "loud", "by": 0}}))
    run = ("--models", "builtin/solver", "--suite", "suite.yaml", "--runs", 1, "--json")
    report = cli(*run, env={"PYTHONPATH": str(cli.folder / "site")}, code=3).json
    assert sorted((each["task"], each["status"], each["score"]) for each in report["trials"]) == [
        ("1", "graded", 1),
        ("2", "error", None),
    ]
