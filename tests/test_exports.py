"""CSV and JUnit, through `agentbench report`."""

import csv
import io
import random
from xml.etree import ElementTree

import pytest
from fake_server import Raw, Say

from agentbench import api
from agentbench.reports import junit, spreadsheet

FORMULA = '=HYPERLINK("x";"y")'
MARKUP = '</error>]]><b a="1">&amp; \x1b[31m'


@pytest.fixture
def mixed(cli, serve):
    """A run with a trial that is solved, one that is not, one without a score, and one in error."""
    replies = {"right": Say("42"), "wrong": Say("41"), "open": Say("A poem."), "down": Raw([{"error": MARKUP}], 400)}
    server = serve(lambda body: replies[body["messages"][-1]["content"]], models=["@m"])
    number, judge = {"type": "number", "expected": 42}, {"type": "judge", "rubric": "Is it a poem?"}
    names = {"right": "-1+1", "wrong": FORMULA, "open": 'é, "quoted"\nline', "down": "down"}
    tasks = [
        {"id": name, "fixture": None, "prompt": prompt, "checks": {"a": judge if prompt == "open" else number}}
        for prompt, name in names.items()
    ]
    cli.suite(*tasks)
    return cli.run(server, code=3)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_csv_has_a_row_for_each_trial_and_no_formula(cli, mixed):
    cli("report", "--out", "out/trials.csv")
    text = (cli.folder / "out/trials.csv").read_bytes().decode()
    rows = {row["task"]: row for row in rows_of(text)}
    assert {task: (row["status"], row["score"], row["solved"], row["failed_checks"]) for task, row in rows.items()} == {
        "'-1+1": ("graded", "1.0", "1", ""),
        f"'{FORMULA}": ("graded", "0.0", "0", "a"),
        'é, "quoted"\nline': ("unscored", "", "", ""),
        "down": ("error", "", "", ""),
    }
    solved = rows["'-1+1"]
    assert (solved["model"], solved["context"], solved["max_score"]) == ("'@m", "16384", "1.0")
    assert float(solved["metrics.completion_tokens"]) == 12
    assert "</error>" in rows["down"]["error"] and "\x1b" not in text
    assert rows_of(cli("report", "--format", "csv").out) == rows_of(text)


def test_junit_tells_failures_from_errors_and_open_verdicts(cli, mixed):
    cli("report", "--out", "junit.xml")
    root = ElementTree.parse(cli.folder / "junit.xml").getroot()
    (suite,) = root
    for group in (root, suite):
        assert [group.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    cases = suite.findall("testcase")
    assert [[child.tag for child in case] for case in cases] == [[], ["failure"], ["skipped"], ["error"]]
    assert cases[1].get("name") == f"{FORMULA} #1"
    assert "expected" in cases[1][0].text and "41" in cases[1][0].text
    assert '</error>]]><b a="1">&amp;' in cases[3][0].get("message")
    assert cli("report", "--format", "junit").out == (cli.folder / "junit.xml").read_text()


def test_trials_that_never_ran_are_no_pass_in_junit(cli, mixed):
    report = api.load(cli.runs[0]).report
    report.trials = [trial for trial in report.trials if trial.solved]
    report.results[0].errors = 0
    root = ElementTree.fromstring(junit.render(report))
    assert (root.get("tests"), root.get("errors")) == ("2", "1")
    assert "incomplete" in root.find(".//error").get("message")


def test_any_text_stays_in_its_cell_and_its_attribute(cli, mixed):
    report = api.load(cli.runs[0]).report
    (broken,) = (trial for trial in report.trials if trial.error)
    pieces = [*"=+-@＝ \t\r\n\0\x1b\x85\"',;<>&é\ud800\uffff", "]]>", "SUM(A1)", "\r\n"]
    chance = random.Random(7)
    for _ in range(300):
        broken.error = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
        broken.metrics = {broken.error: -1.5, "score": 9}
        rows = rows_of(spreadsheet.render(report).encode().decode())
        (row,) = (row for row in rows if row["status"] == "error")
        assert len(rows) == 4 and None not in row and "-1.5" in row.values()
        assert (row["score"], row["metrics.score"]) == ("", "9")
        assert row["error"].lstrip()[:1] not in list("=+-@＝")
        assert len(ElementTree.fromstring(junit.render(report).encode()).findall(".//error")) == 1
