"""Suite files as people write them, and what their workspaces hold."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from agentbench.errors import UsageError
from agentbench.runner.preparation import read_suite
from agentbench.suites import document, folders
from agentbench.suites.document import Document
from agentbench.suites.writing import as_yaml

SUITE = """\
name: café
tasks:
  - id: 1
    prompt: |
      Où est la gare ?
      Réponds.
    checks:
      answer: {type: exact, expected: là}
"""
WORDS = ["yes", "No", "null", "~", "01", "1e3", "1.10", "-0", "3/8", "1:30", "2024-01-01", "true", "é", "🙂", "a"]
MARKS = [*" \n\t\r:#-'\"\\{}[],&*!|>%@`\x85\u2028\ufeff\x1b", ": ", "- ", "---", "\n  "]


def refusal(cli, text):
    with pytest.raises(UsageError) as caught:
        read_suite(cli.write("s.yaml", text))
    return str(caught.value).removeprefix(f"{cli.folder}/")


def shell(command, score=1):
    return [{"name": "reference", "score": score, "steps": [{"shell": {"command": command}}]}]


@pytest.mark.parametrize(
    "saved",
    [
        SUITE.replace("\n", "\r\n").encode(),
        SUITE.replace("\n", "\r\n").encode("utf-8-sig"),
        SUITE.encode("utf-16"),
        SUITE.rstrip().encode(),
        f"---\n{SUITE}...\n".encode(),
        f"# Mine\n\n{SUITE}\n\n---\n".encode(),
    ],
    ids=["crlf", "bom", "utf-16", "no last newline", "markers", "comments"],
)
def test_however_it_is_saved_it_is_the_same_suite(cli, saved):
    assert read_suite(cli.write("saved.yaml", saved)).digest == read_suite(cli.write("clean.yaml", SUITE)).digest


def test_unquoted_ids_and_answers_keep_their_spelling(cli):
    words = ["1", "01", "1.10", "1.1", "yes", "no", "off", "3/8", "1:30", "0x1F", "1_000", "2024-01-01", "true", "été"]
    task = "- {{id: {0}, prompt: Say it., checks: {{a: {{type: exact, expected: {0}}}}}, controls: [{1}]}}\n"
    tasks = [task.format(word, f"{{name: c, score: 1, reply: '{word}'}}") for word in words]
    cli.write("s.yaml", "name: s\ntasks:\n" + "".join(tasks))
    trials = cli("--suite", "s.yaml", "--models", "builtin/solver", "--runs", 1, "--json").json["trials"]
    assert {trial["task"]: trial["score"] for trial in trials} == dict.fromkeys(words, 1)


@pytest.mark.parametrize(
    ("addition", "line", "cause"),
    [
        ("  - {id: '1', prompt: p, checks: {a: {type: compiles}}}", 9, "`1` already stands for another task"),
        ("    prompt: Again.", 9, "`prompt` is given twice"),
        ("      answer: {type: compiles}", 9, "`answer` is given twice"),
        ("    rubric:\n      - {score: 1, when: [anser]}", 10, "no check of this task. Did you mean answer?"),
        ("    solved: other", 9, "`other` is no check"),
        ("    weights: {other: 1}", 9, "`other` is no check"),
        ("      b:\n        type: regex\n        pattern: '(a'", 11, "not a valid regular expression"),
        ("    fixture: nowhere", 9, "there is no folder"),
        ("    fixture: toolbox\n    hidden: nowhere", 10, "there is no folder"),
        ("    fixture: .\n    hidden: .", 10, "would not be hidden"),
        ("    setup: make", 9, "needs a `fixture`"),
        ("      b: {type: changed, path: a}", 9, "Give the task a `fixture`"),
        ("    categry: x", 9, "unknown key `categry`. Did you mean category?"),
        ("defaults:\n  temprature: 1", 10, "Did you mean temperature?"),
        ("      b: {type: number, expected: 1, tolerence: 1}", 9, "Did you mean tolerance?"),
        ("      b: {type: call, function: f, cases: [{arg: [1], returns: 1}]}", 9, "Did you mean args"),
        ("      b: {type: numbr, expected: 1}", 9, "Did you mean number?"),
        (
            "    fixture: toolbox\n    controls:\n    - {name: c, score: 1, steps: [shel: {}]}",
            11,
            "Did you mean shell?",
        ),
        ("      b: {type: number, expected: 1,200}", 9, "put that text in quotes"),
        ("      b:\n        type: exact\n        expected: #fff", 11, "`expected` has no value"),
        ("      b:\n        type: exact\n        expected: [a]", 11, "Put it in quotes"),
        ("      b:\n        type: exact\n        expected: !a b", 11, "read as a tag"),
        ("    name: !!python/object/apply:os.getcwd []", 9, "read as a tag"),
        ("    name: Note: this", 9, "not valid YAML"),
        ("\tname: tab", 9, "Indent with spaces"),
        ("    name:\xa0pasted\n    category: x", 10, "no-break space"),
        ("```", 9, "Remove the ``` lines"),
        ("    name: ''", 9, "`name` is empty"),
        ("python: nowhere/python", 9, "no interpreter"),
        ("tiers: {Good: 2}", 9, "past the suite's maximum"),
    ],
)
def test_a_mistake_is_refused_with_its_file_and_line(cli, addition, line, cause):
    message = refusal(cli, f"{SUITE}{addition}\n".replace("\n", "\r\n"))
    assert message.startswith(f"s.yaml:{line}: ") and cause in message


def test_a_mistake_stops_a_run_before_the_model_is_asked(cli, serve):
    server = serve()
    cli.write("s.yaml", SUITE.encode("cp1252"))
    message = cli.refuses("--suite", "s.yaml", "--base-url", server.url, "--models", server.models[0])
    assert "s.yaml:1:" in message and "Save the file as UTF-8" in message and not server.chats


def test_limits_of_a_suite(cli):
    assert "deeper than the limit of 50" in refusal(cli, "name: " + "[" * 1_000_000)
    aliases = "".join(f"a{level + 1}: &a{level + 1} [{f'*a{level}, ' * 9}]\n" for level in range(30))
    assert "limit of 2,000,000 values" in refusal(cli, f"a0: &a0 x\n{aliases}")
    assert "names no anchor" in refusal(cli, "tasks: &loop [*loop]")
    with cli.write("huge.yaml", "").open("wb") as file:
        file.truncate(document.MAX_BYTES + 1)
    assert "limit of 50 MiB" in cli.refuses("validate", "huge.yaml")


def test_limits_of_a_fixture(cli, monkeypatch):
    path = cli.suite()
    with cli.write("project/weights.bin", "").open("wb") as file:
        file.truncate(folders.MAX_BYTES + 1)
    assert "limit of 500 MiB" in cli.refuses("validate", path)
    cli.write("project/.gitignore", "*.bin")
    assert len(read_suite(path).fixtures["project"]) == 2
    monkeypatch.setattr(folders, "MAX_FILES", 1)
    with pytest.raises(UsageError, match="more than the limit of 1 files"):
        read_suite(path)


def test_ten_thousand_questions_are_planned(cli):
    tasks = [
        f"- {{id: {n}, prompt: Say {n}., checks: {{a: {{type: number, expected: {n}}}}}}}\n" for n in range(10_000)
    ]
    cli.write("s.yaml", "name: s\ntasks:\n" + "".join(tasks))
    plan = cli("--suite", "s.yaml", "--models", "builtin/solver", "--runs", 1, "--dry-run", "--json").json
    assert plan["steps"][0]["trials"] == [10_000, 10_000]


@pytest.mark.parametrize("in_git", [False, True])
def test_what_a_workspace_never_holds(cli, in_git):
    kept = {".gitignore": ".env\nbuild/\n", "app.py": "", "pytest.ini": "[pytest]\n"}
    secret = [".env", "build/out", "hidden/a/key", "hidden/b/key", "old/run/run.sqlite", "old/run/report.json"]
    for name, content in (kept | dict.fromkeys(secret, "secret")).items():
        cli.write(name, content)
    (cli.home / "outside").write_text("secret")
    for name, target in {"out": cli.home / "outside", "up": "../home", "inner": "app.py"}.items():
        (cli.folder / name).symlink_to(target)
    if in_git:
        commit = "git init -q && git add -A && git -c user.name=d -c user.email=d@example.invalid commit -qm secret"
        subprocess.run(commit, shell=True, cwd=cli.folder, env=cli.env, check=True)
    cli.write("results/notes.txt", "secret")
    look = (
        "found=$(git log --all --format=%s; find . -path ./.git -prune -o ! -type d -print | sort); echo $found > seen"
    )
    wanted = r"^Initial commit \./\.gitignore \./app\.py \./inner \./project/calc\.py \./pytest\.ini$"
    task = {"fixture": ".", "checks": {"seen": {"type": "contains", "path": "seen", "pattern": wanted}}}
    cli.suite(task | {"hidden": "hidden/a", "controls": shell(look)}, task | {"hidden": "hidden/b"})
    options = ["--suite", "suite.yaml", "--tasks", 1, "--models", "builtin/solver", "--runs", 1, "--json"]
    assert cli(*options).json["trials"][0]["solved"]


def test_setup_prepares_the_workspace_and_only_checks_see_hidden_files(cli):
    cli.write("hidden/check.sh", "grep -q made copy")
    task = {"hidden": "hidden", "checks": {"copied": {"type": "command", "run": "sh check.sh"}}}
    controls = shell("[ ! -e check.sh ] && cp prepared copy")
    controls.append(shell("echo true > check.sh", score=0)[0] | {"name": "replaces the check"})
    cli.suite(task | {"setup": "echo made > prepared", "controls": controls})
    assert "all 3 attempts" in cli("validate", "suite.yaml").out
    assert not (cli.folder / "project/prepared").exists()
    cli.suite(task | {"setup": "echo broken; exit 3"})
    assert "its setup exited with status 3: broken" in cli.refuses("validate", "suite.yaml")


def test_the_suites_python_is_used_and_the_workspace_comes_first(cli):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", cli.folder / "project/env"], check=True)
    (packages,) = cli.folder.glob("project/env/lib/*/site-packages")
    (packages / "only_here.py").write_text("")
    (packages / "calc.py").write_text("raise SystemExit('the installed copy')")
    run = "[ ! -e env ] && cd $TMPDIR && python -c 'import only_here, calc; assert calc.add(1, 2) == 3'"
    task = {
        "checks": {"runs": {"type": "command", "run": run}},
        "controls": shell("echo 'add = int.__add__' > calc.py"),
    }
    cli.suite(task, python="project/env/bin/python")
    assert "all 2 attempts" in cli("validate", "suite.yaml").out


def random_value(chance, depth=0):
    def text():
        return "".join(chance.choices(WORDS + MARKS, k=chance.choice([0, 1, 1, 2, 6])))

    kinds = [text, text, lambda: chance.choice([None, True, False, 0, -17, 10**30, 0.5, 1e-7, -2e22])]
    if depth < 4:
        kinds.append(lambda: [random_value(chance, depth + 1) for _ in range(chance.randrange(4))])
        kinds.append(lambda: {text(): random_value(chance, depth + 1) for _ in range(chance.randrange(4))})
    return chance.choice(kinds)()


@pytest.mark.parametrize("seed", range(4))
def test_what_is_written_is_read_back(seed):
    chance = random.Random(seed)
    for _ in range(300):
        data = {"value": random_value(chance)}
        for text in (as_yaml(data), as_yaml(data).replace("\n", "\r\n")):
            assert json.dumps(Document(Path("s.yaml"), text.encode()).data) == json.dumps(data), text


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_suite_loads_or_is_refused_with_a_line(seed, tmp_path):
    chance = random.Random(seed)
    whole = (
        f"{SUITE}      b: &b {{type: regex, pattern: a+}}\n      c: {{<<: *b}}\n    rubric: [{{score: 2, when: c}}]\n"
    )
    for _ in range(300):
        text = whole
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(["", *WORDS, *MARKS]) + text[at + chance.choice([0, 1, 12]) :]
        try:
            assert read_suite(tmp_path / "s.yaml", source=text.encode()).suite.tasks
        except UsageError as error:
            assert str(error).removeprefix(f"{tmp_path}/s.yaml:").partition(":")[0].isdigit(), text
