"""Exercism's Python exercises, as Aider's polyglot benchmark lays them out."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from agentbench.errors import UsageError
from agentbench.records.files import matching
from agentbench.suites.folders import read_folder
from agentbench.suites.formats.source import Foreign, JsonDocument, named_file, text_of
from agentbench.suites.loader import CheckTypes
from agentbench.suites.writing import Draft

PLACES = ("python/exercises/practice/*/", "exercises/practice/*/", "practice/*/", "*/", "")
"""Where exercises are, seen from a clone's root and from each folder on the way down."""
DOCUMENTS = ("introduction.md", "instructions.md", "instructions.append.md")
GIVEAWAYS = (".meta", ".approaches", ".articles", ".docs", ".git")

Paths = Annotated[list[str], Field(min_length=1)]


class Files(Foreign):
    solution: Paths
    test: Paths
    example: Paths


class Exercise(Foreign):
    files: Files


def convert(path: Path, check_type: CheckTypes) -> Draft:
    draft = Draft({"description": "Python exercises from Exercism.", "tasks": []})
    for config in next(filter(None, (sorted(path.glob(f"{place}.meta/config.json")) for place in PLACES)), []):
        document = JsonDocument(config)
        files = document.parse(Exercise).files
        if all(name.endswith(".py") for name in files.solution):
            _add(draft, config.parents[1].resolve(), files, document)
    if not draft.suite["tasks"]:
        raise UsageError(
            f"There is no Python exercise in {path}. Give the root of your clone, or an exercise's folder."
        )
    return draft


def _add(draft: Draft, folder: Path, files: Files, document: JsonDocument) -> None:
    if len(files.example) != len(files.solution):
        document.fail(["files", "example"], "each file of the solution needs one example. Add or remove one.")
    examples = [text_of(named_file(folder, name, document, ["files", "example"])) for name in files.example]
    for name in (*files.test, ".docs/instructions.md"):
        named_file(folder, name, document, ["files", "test"])
    pages = [name for page in DOCUMENTS if (folder / (name := f".docs/{page}")).exists()]
    request = (
        f"Write your solution in {', '.join(files.solution)}, keeping the names that are there. Use only the standard "
        f"library. `python -m pytest {' '.join(files.test)}` must pass. Leave the tests alone."
    )
    steps = [{"write": {"path": name, "content": text}} for name, text in zip(files.solution, examples, strict=True)]
    tree = read_folder(folder, ask_git=False)
    secret = set(matching(tree, *GIVEAWAYS, *files.example))
    draft.folders[folder.name] = {name: file for name, file in tree.items() if name not in secret}
    draft.suite["tasks"].append(
        {
            "id": folder.name,
            "fixture": folder.name,
            "prompt": "\n\n".join(
                [*(text_of(named_file(folder, page, document, [])).strip() for page in pages), request]
            ),
            "checks": {"tests": {"type": "pytest", "path": files.test}},
            "controls": [{"name": "example", "score": 1, "steps": steps}],
        }
    )
