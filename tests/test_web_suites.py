"""The suite editor."""

import random
import re
from pathlib import Path

import pytest
import yaml
from conftest import ROOT
from web_kit import HOSTILE, app, browser, page  # noqa: F401

from agentbench.records.suite import Task
from agentbench.suites import bundled
from agentbench.suites.document import Document
from agentbench.suites.editor import Editor
from agentbench.web.suite_form import Change, apply, inputs

# ruff: noqa: F811

MINE = """\
# Kept at the top.
name: mine
tasks:
  # About the sum.
  - id: sum
    prompt: What is 17 + 25?  # kept short
    checks:
      answer: {type: number, expected: 42}

  # About the poem.
  - id: poem
    prompt: |
      Write a poem.
      # This line is the prompt's.
    checks:
      form: {type: judge, rubric: It rhymes.}
    controls:
      # The first is the reference.
      - {name: reference, score: 1, reply: A cat sat.}  # good enough
# Kept at the end.
"""


def data(text):
    return Document(Path("suite.yaml"), text.encode()).data


def comments(text):
    return sorted(re.findall(r"# .*", text))


def edited(text, location, kind, value):
    draft = Editor(Path("suite.yaml"), text)
    apply(Change(location=location, kind=kind, value=value), draft)
    return draft.text()


def test_a_suite_is_edited_in_the_form_and_keeps_its_comments(app, cli, page):
    path = cli.write("suites/mine.yaml", MINE)
    app.open(page, "/suites/mine.yaml")
    page.fill("[name=prompt]", HOSTILE)
    page.fill("[name=id]", "poem")
    page.click("button:text-is('Save')")
    page.wait_for_selector("#toast:has-text('already stands for another task')")
    assert page.input_value("[name=prompt]") == HOSTILE
    assert path.read_text() == MINE

    page.fill("[name=id]", "words")
    page.select_option("[aria-label='Type of answer']", "keyword_any")
    page.fill("[name=keywords]", "red\nno\n")
    assert page.locator("[name=tolerance]").count() == 0
    page.click("text=Move down")
    page.wait_for_selector("text=Task 2 of 2")
    page.click("text=Add a task")
    page.wait_for_selector("text=Task 3 of 3")
    page.fill("[name=prompt]", "Say yes.\nOnly that.")
    page.fill("[name=expected]", "007")
    page.click("button:text-is('Validate')")
    page.wait_for_selector("#toast:has-text('scored as they must')")
    assert path.read_text() == MINE
    page.click("button:text-is('Save')")
    page.wait_for_selector("#toast:has-text('Saved')")

    saved = path.read_text()
    words = {"id": "words", "prompt": HOSTILE, "checks": {"answer": {"type": "keyword_any", "keywords": ["red", "no"]}}}
    added = {
        "id": "task-3",
        "prompt": "Say yes.\nOnly that.",
        "checks": {"answer": {"type": "exact", "expected": "007"}},
    }
    assert data(saved)["tasks"] == [data(MINE)["tasks"][1], words, added]
    assert comments(saved) == comments(MINE)
    assert "tasks:\n  # About the poem.\n  - id: poem" in saved
    assert "\n\n  # About the sum.\n  - id: words" in saved

    path.write_text(newer := saved + "# From another editor.\n")
    page.fill("[name=prompt]", "Mine.")
    page.click("button:text-is('Save')")
    page.wait_for_selector("#toast:has-text('has changed since you opened it')")
    assert path.read_text() == newer
    page.click("button:text-is('YAML')")
    assert "Mine." in page.input_value("#source")


def test_a_bundled_suite_is_duplicated_and_a_broken_one_is_mended_as_yaml(app, cli, page):
    original = (ROOT / "tasks/core.yaml").read_text()
    app.open(page, "/suites/core")
    assert page.is_disabled("[name=prompt]")
    page.click("summary:text-is('Duplicate')")
    page.fill("[aria-label='Name of the copy']", "ours")
    page.click("text=Make the copy")
    page.wait_for_url("**/suites/ours.yaml")
    assert data((cli.folder / "suites/ours.yaml").read_text()) == data(original) | {"name": "ours"}
    cli("validate", "suites/ours.yaml", "--tasks", 1)
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#delete")
    page.wait_for_url("**/suites")
    assert not (cli.folder / "suites/ours.yaml").exists()

    path = cli.write("suites/broken.yaml", "name: [")
    app.open(page, "/suites/broken.yaml")
    page.wait_for_selector("#toast:has-text('not valid YAML')")
    page.fill("#source", MINE)
    page.click("button:text-is('Save')")
    page.wait_for_selector("#toast:has-text('Saved')")
    assert path.read_text() == MINE


def test_nothing_replaces_a_bundled_suite_or_another_file(app, cli):
    app.post("/suites", name="mine")
    text = (cli.folder / "suites/mine.yaml").read_text()
    assert "already" in app.post("/suites", 400, name="mine", original="reasoning")["error"]
    app.post("/suites/mine.yaml/delete", 409, version="stale")
    assert (cli.folder / "suites/mine.yaml").read_text() == text
    # With no such version, a failure of this test could not harm the bundled file.
    app.post("/suites/reasoning", 403, source=text, version="", view="yaml", action="save")
    app.post("/suites/reasoning/delete", 403, version="")
    wrong = app.post(
        "/suites/mine.yaml", source=text.replace("expected: 42", "expected: 4"), version="", view=0, action="validate"
    )
    assert "sum, reference: expected 1, got 0" in wrong["error"]


@pytest.mark.parametrize("name", bundled.suite_names())
def test_rearranging_keeps_every_task_and_comment(name):
    text, rng = bundled.find_suite(name).read_text(), random.Random(name)
    expected, draft = data(text), Editor(Path(name), text)
    for _ in range(5):
        index, to = (rng.randrange(len(expected["tasks"])) for _ in range(2))
        draft.move(index, to)
        expected["tasks"].insert(to, expected["tasks"].pop(index))
    assert data(moved := draft.text()) == expected
    assert comments(moved) == comments(text)


def test_typed_text_is_stored_exactly():
    rng = random.Random(0)
    pieces = [
        "a",
        " ",
        "\n",
        "\n",
        ": ",
        "# ",
        "- ",
        "'",
        '"',
        "\\",
        "\t",
        "é",
        "yes",
        "null",
        "1.10",
        "{",
        "&x",
        "---",
    ]
    for _ in range(60):
        typed = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        for location in (["tasks", 0, "prompt"], ["tasks", 1, "prompt"], ["tasks", 1, "checks", "form", "rubric"]):
            stored = data(edited(MINE, location, "text", typed))
            for part in location:
                stored = stored[part] if isinstance(part, int) else stored.get(part)
            assert stored == (typed if typed.strip() else None)


@pytest.mark.parametrize(
    "text",
    [
        MINE,
        MINE.replace("name: mine", "---\nname: mine"),
        MINE.replace("\n  ", "\n").replace("    - {", "  - {"),
        MINE.replace("name: mine\n", "") + "name: mine\n",
    ],
)
def test_an_edit_changes_only_its_own_line(text):
    assert edited(text, ["tasks", 0, "checks", "answer", "expected"], "number", "43") == text.replace("42", "43")


def test_an_edit_never_reaches_another_task_through_an_anchor():
    shared = {"answer": {"type": "number", "expected": 1}}
    text = yaml.safe_dump({"name": "s", "tasks": [{"id": each, "prompt": "?", "checks": shared} for each in "ab"]})
    for index in (0, 1):
        tasks = data(edited(text, ["tasks", index, "checks", "answer", "expected"], "number", "2"))["tasks"]
        assert [task["checks"]["answer"]["expected"] for task in tasks] == [2 - index, 1 + index]


def test_a_field_of_yaml_keeps_the_comments_in_it():
    text = MINE.replace("# good enough\n", "# good enough\n      # Then a wrong one.\n      - {name: bad, score: 0}\n")
    shown = inputs(Task, data(text)["tasks"][1], ["tasks", 1], Editor(Path("suite.yaml"), text))["controls"].value
    after = edited(text, ["tasks", 1, "controls"], "yaml", shown.replace("A cat", "A bat"))
    assert data(after) == data(text.replace("A cat", "A bat"))
    assert comments(after) == comments(text)
