"""The docs, and the package as users install it."""

import re
import shlex
import subprocess
import sys

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def test_the_readmes_examples_run(cli, serve):
    server = serve(models=["qwen3:8b", "llama3.2"])
    lines = [line for block in blocks(ROOT / "README.md", "sh") for line in block.splitlines()]
    examples = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("agentbench ")]
    assert len(examples) >= 5
    for arguments in examples:
        if arguments[0] == "serve":
            assert "http://127.0.0.1:" in cli.start(*arguments, "--port", 0, stderr=subprocess.STDOUT).stdout.readline()
        else:
            cli(*arguments, env={"OLLAMA_HOST": server.url})


def test_the_python_apis_examples_run(cli):
    (suite,) = blocks(ROOT / "docs" / "python-api.md", "yaml")
    cli.write("polite.yaml", suite)
    program = "\n".join(blocks(ROOT / "docs" / "python-api.md", "python"))
    done = subprocess.run([sys.executable, "-c", program], cwd=cli.folder, env=cli.env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_command_reference_is_current():
    fresh = subprocess.run(
        [sys.executable, ROOT / "scripts" / "reference.py"], capture_output=True, text=True, check=True
    )
    assert fresh.stdout == (ROOT / "docs" / "reference.md").read_text(), "run `make reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_every_page(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
    assert page.name == "README.md" or f"(docs/{page.name})" in (ROOT / "README.md").read_text()


def test_an_installed_copy_carries_its_tasks_and_works_from_any_folder(cli, tmp_path):
    site = tmp_path / "a folder with spaces"
    install = ["install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", site, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    report = cli(
        "--models", "builtin/solver,builtin/chatter", "--runs", 1, "--json", env={"PYTHONPATH": str(site)}
    ).json
    assert [each["score"] for each in report["results"]] == [15, 5]
    assert str(site).encode() in (cli.runs[0] / "run.sqlite").read_bytes(), "the suite came from the installed copy"
    assert (cli.runs[0] / "report.html").exists()


def test_the_shell_can_complete_commands_and_options(cli):
    def completions(line):
        env = {"_AGENTBENCH_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return cli(env=env).out

    assert completions("agentbench sc") == "plain,scan\n"
    assert completions("agentbench run --mod") == "plain,--models\n"
