"""agentbench tasks list, new, schema and import."""

import json
import os
import pty

import jsonschema
import pytest
import yaml
from conftest import ROOT

from agentbench.suites import bundled
from agentbench.suites.document import Document

SCHEMA = ROOT / "docs/suite.schema.json"
QUESTIONS = [
    {"qid": 1, "text": "Half of 9? 🙂", "answer": "4.5", "match": {"type": "number", "expected": 4.5}},
    {"qid": "01", "text": "Odds?", "answer": "3/8", "match": {"type": "fraction", "expected": "3/8"}},
    {"qid": "l", "text": "Squares?", "answer": "[1, 4]", "match": {"type": "list", "expected": [1, 4]}},
    {"qid": "t", "text": "Cost?", "answer": "O(n log n)", "match": {"type": "text", "accept": ["o(nlogn)"]}},
    {"qid": "a", "text": "Both?", "answer": "tea, milk", "match": {"type": "keyword_all", "keywords": ["tea", "milk"]}},
    {"qid": "o", "text": "Either?", "answer": "null", "match": {"type": "keyword_any", "keywords": ["null", "1e3"]}},
    {"qid": "j", "text": "Why?", "answer": "It rains.", "match": {"type": "judge"}},
]  # fmt: skip
CASES = [
    {"id": "word", "scoring": "exact", "expect": "yes"},
    {"id": "date", "scoring": "regex", "pattern": r"\d{4}"},
    {"id": "json", "scoring": "json-schema", "schema_file": "schemas/city.json"},
    {"id": "commit", "scoring": "conventional-commit"},
    {"id": "code", "scoring": "compilable-code"},
    {"id": "open", "scoring": "judge", "rubric": "It is polite."},
]


def tasks_in(cli, name="out.yaml"):
    return Document(cli.folder / name).data["tasks"]


def battery(cli, cases=CASES):
    cli.write("g/prompts/p.txt", "\ufeffCafé?\r\nAnswer.\r\n")
    cli.write("g/schemas/city.json", '{"type": "object", "required": ["city"]}')
    cases = [{"prompt_file": "prompts/p.txt"} | case for case in cases]
    return cli.write("g/batteries/mixed.yaml", {"capability": "mixed", "context_floor": 2048, "cases": cases})


def test_list_shows_each_suite_and_what_is_wrong_with_it(cli):
    cli.suite({}, {})
    cli.suite({"fixture": "nowhere"}, file="broken.yml")
    cli.suite(file="more/other.yaml")
    cli.write("compose.yaml", {"services": {}})
    suites = {suite["name"]: suite for suite in cli("tasks", "list", "--json").json}
    assert suites.keys() == {*bundled.suite_names(), "suite", "broken"}
    assert [name for name, suite in suites.items() if not suite["valid"]] == ["broken"]
    assert (suites["core"]["tasks"], suites["suite"]["tasks"], suites["suite"]["path"]) == (5, 2, "suite.yaml")
    shown = cli("tasks", "list", "more", "broken.yml").out
    assert "more/other.yaml" in shown and "broken.yml:4: there is no folder" in shown


def test_new_writes_a_suite_that_validates_and_adds_to_it(cli):
    cli.write("app/test_it.py", "def test_it():\n    assert False\n")
    (cli.folder / "suites").mkdir()
    cli("tasks", "new", "suites/mine.yaml")
    cli("tasks", "new", "suites/mine.yaml", "--id", "01", "--prompt", "Is it: #1?", "--answer", "yes")
    cli("tasks", "new", "suites/mine.yaml", "--prompt", "Fix it.", "--fixture", "app", "--tests", "test_it.py")
    assert [task["id"] for task in tasks_in(cli, "suites/mine.yaml")] == [1, "01", 3]
    assert "all 5 attempts at 3 tasks" in cli("validate", "suites/mine.yaml").out


def test_new_keeps_a_file_as_it_was_written(cli):
    text = """\ufeff# Mine.
name: "mine"   # quoted
tasks:
  # The first.
  - id: 01
    prompt: Café?
    checks:
      answer: {type: exact, expected: 1.10}  # a version
"""
    before = text.replace("\n", "\r\n").encode()
    path = cli.write("mine.yaml", before)
    for options in (["--id", "01"], ["--prompt", "No answer?"], ["--prompt", "x", "--fixture", "no", "--tests", "t"]):
        cli.refuses("tasks", "new", path, *options)
        assert path.read_bytes() == before
    cli("tasks", "new", path, "--prompt", "Odds?", "--answer", "3/8")
    assert path.read_bytes().startswith(before + b"  - id: 2\r\n")


def test_new_asks_on_a_terminal(cli):
    ours, theirs = pty.openpty()
    process = cli.start("tasks", "new", "mine.yaml", stdin=theirs)
    os.write(ours, b"Capital of Peru?\n\nLima\n")
    _, asked = process.communicate(timeout=60)
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 0 and "The right answer" in asked
    assert tasks_in(cli, "mine.yaml")[0]["checks"] == {"answer": {"type": "exact", "expected": "Lima"}}


def test_the_committed_schema_is_current(cli):
    stale = "Run: agentbench tasks schema > docs/suite.schema.json"
    assert cli("tasks", "schema").json == json.loads(SCHEMA.read_text()), stale


@pytest.mark.parametrize("name", bundled.suite_names())
def test_every_bundled_suite_fits_the_schema(name):
    jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text())).validate(Document(bundled.find_suite(name)).data)


@pytest.mark.parametrize(
    ("check", "fits"),
    [
        ({"type": "pytest", "path": "tests"}, True),
        ({"type": "pytest", "path": ["a", "b"], "threshold": 0.5}, True),
        ({"type": "exact", "expected": 42}, True),
        ({"type": "command", "run": "make"}, True),
        ({"type": "pytest"}, False),
        ({"type": "pytest", "path": "tests", "expected": 1}, False),
        ({"type": "used", "tools": "hammer"}, False),
        ({"type": "numbr", "expected": 1}, False),
    ],
)
def test_the_schema_knows_each_checks_options(check, fits):
    suite = {"name": "s", "tasks": [{"id": 1, "prompt": "p", "checks": {"c": check}}]}
    assert jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text())).is_valid(suite) is fits


def test_import_llm_bench(cli):
    cli.write("b/questions/set.json", json.dumps({"name": "Set", "questions": QUESTIONS}, indent="\t"))
    cli("tasks", "import", "llm-bench", "b", "--out", "out.yaml")
    tasks = tasks_in(cli)
    assert [task["id"] for task in tasks] == ["1", "01", "l", "t", "a", "o", "j"]
    assert tasks[0]["prompt"].startswith("Half of 9? 🙂") and "FINAL ANSWER" in tasks[0]["prompt"]
    assert tasks[5]["checks"]["answer"] == {"type": "keyword_any", "keywords": ["null", "1e3"]}
    assert "all 14 attempts" in cli("validate", "out.yaml").out


def test_import_gauntlet(cli):
    cli("tasks", "import", "gauntlet", battery(cli), "--out", "out.yaml")
    suite = Document(cli.folder / "out.yaml").data
    assert suite["context_floor"] == 2048 and suite["tasks"][0]["prompt"] == "Café?\nAnswer."
    assert [task["checks"]["answer"] for task in suite["tasks"]] == [
        {"type": "exact", "expected": "yes"},
        {"type": "regex", "pattern": r"\d{4}"},
        {"type": "json_schema", "schema": {"type": "object", "required": ["city"]}},
        {"type": "conventional_commit"},
        {"type": "compiles"},
        {"type": "judge", "rubric": "It is polite."},
    ]
    cli("validate", "out.yaml")


def test_import_exercism_keeps_the_answer_out_of_the_workspace(cli):
    files = {
        ".meta/config.json": '{"files": {"solution": ["twice.py"], "test": ["twice_test.py"], '
        '"example": [".meta/example.py"]}}',
        ".meta/example.py": "def twice(n):\n    return 2 * n\n",
        ".approaches/intro.md": "Multiply.",
        ".docs/introduction.md": "First.",
        ".docs/instructions.md": "Second.",
        ".docs/instructions.append.md": "Third.",
        ".docs/hints.md": "Multiply.",
        "twice.py": "def twice(n):\n    pass\n",
        "twice_test.py": "from twice import twice\n\ndef test_it():\n    assert twice(4) == 8\n",
    }
    for name, content in files.items():
        cli.write(f"clone/python/exercises/practice/twice/{name}", content)
    cli.write("clone/go/exercises/practice/twice/.meta/config.json", "{}")
    for options in ([], ["--force"]):
        cli("tasks", "import", "exercism", "clone", "--out", "out.yaml", *options)
    (task,) = tasks_in(cli)
    assert task["prompt"].startswith("First.\n\nSecond.\n\nThird.") and "Multiply" not in task["prompt"]
    assert sorted(os.listdir(cli.folder / task["fixture"])) == ["twice.py", "twice_test.py"]
    assert "all 2 attempts" in cli("validate", "out.yaml").out
    assert "no Python exercise" in cli.refuses("tasks", "import", "exercism", cli.home, "--out", "other.yaml")


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ({"id": "word", "scoring": "compilable-code"}, "`word` is given twice"),
        ({"id": "x", "scoring": "regex", "pattern": "("}, "not a valid regular expression"),
        ({"id": "x", "scoring": "exact"}, "needs `expect`"),
        ({"id": "x", "scoring": "compilable-code", "prompt_file": "../out.yaml"}, "is outside"),
    ],
)
def test_a_failed_import_names_its_line_and_changes_nothing(cli, case, cause):
    path, out = battery(cli, [CASES[0], case]), cli.write("out.yaml", "mine")
    message = cli.refuses("tasks", "import", "gauntlet", path, "--out", "out.yaml", "--force")
    assert cause in message and any(f"mixed.yaml:{line}:" in message for line in range(8, 12))
    assert sorted(os.listdir(cli.folder)) == ["g", "out.yaml"] and out.read_text() == "mine"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"questions": [\n,]}', "set.json:2: this is not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        (json.dumps({"questions": [QUESTIONS[0] | {"match": {"type": "number"}}]}), "0/match/expected: `expected` is"),
    ],
    ids=["syntax", "nesting", "option"],
)
def test_bad_json_is_refused(cli, text, cause):
    assert cause in cli.refuses("tasks", "import", "llm-bench", cli.write("set.json", text), "--out", "out.yaml")


def test_out_is_never_replaced_unasked(cli):
    out = cli.write("out.yaml", "name: mine")
    assert "--force" in cli.refuses("tasks", "import", "gauntlet", battery(cli), "--out", "out.yaml")
    assert yaml.safe_load(out.read_text()) == {"name": "mine"}
