"""The batteries of Gauntlet: `batteries/<capability>.yaml`."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt

from agentbench.records.base import Text
from agentbench.records.suite import Name
from agentbench.suites.document import Document, Location
from agentbench.suites.formats.source import (
    Foreign,
    JsonDocument,
    check_spec,
    files_at,
    named_file,
    refuse_repeats,
    text_of,
)
from agentbench.suites.loader import CheckTypes
from agentbench.suites.writing import QUESTION_DEFAULTS, Draft

CHECKS = {
    "exact": ("exact", {"expect": "expected"}),
    "regex": ("regex", {"pattern": "pattern"}),
    "json-schema": ("json_schema", {"schema_file": "schema"}),
    "conventional-commit": ("conventional_commit", {}),
    "compilable-code": ("compiles", {}),
    "judge": ("judge", {"rubric": "rubric"}),
}
"""For each way of scoring: our check, and the option that each of the case's keys becomes."""


class Case(Foreign):
    id: Name
    prompt_file: Text
    scoring: Literal["exact", "regex", "json-schema", "conventional-commit", "compilable-code", "judge"]
    expect: Text | None = None
    pattern: Any = None
    schema_file: Text | None = None
    rubric: Text | None = None


class Battery(Foreign):
    capability: Name
    context_floor: NonNegativeInt | None = None
    weights: Any = None
    cases: Annotated[list[Case], Field(min_length=1)]


def convert(path: Path, check_type: CheckTypes) -> Draft:
    files, tasks, floors, notes = files_at(path, "batteries", ".yaml", ".yml"), [], set(), []
    for file in files:
        document = Document(file)
        battery = document.parse(Battery)
        refuse_repeats([case.id for case in battery.cases], document, "cases")
        for index, case in enumerate(battery.cases):
            label = {"id": f"{file.stem}-{case.id}" if len(files) > 1 else case.id, "category": battery.capability}
            tasks.append(label | _task(case, check_type, document, ["cases", index]))
        floors.add(battery.context_floor or 0)
        if battery.weights:
            notes.append(f"The `weights` of {file.name} are left out: every case counts the same.")
    if len(floors) > 1:
        notes.append(f"The suite has the highest context_floor, {max(floors)}. Import each battery to keep its own.")
    floor = {"context_floor": max(floors)} if max(floors) else {}
    return Draft(floor | {"defaults": QUESTION_DEFAULTS, "tasks": tasks}, notes=notes)


def _task(case: Case, check_type: CheckTypes, document: Document, at: Location) -> dict[str, Any]:
    root = Path(os.path.abspath(document.path)).parent.parent
    kind, keys = CHECKS[case.scoring]
    options = {}
    for key, option in keys.items():
        if (value := getattr(case, key)) is None:
            document.fail(at, f"`{case.scoring}` scoring needs `{key}`. Add it.")
        options[option] = JsonDocument(named_file(root, value, document, [*at, key])).data if "_file" in key else value
    if not (prompt := text_of(named_file(root, case.prompt_file, document, [*at, "prompt_file"])).strip()):
        document.fail([*at, "prompt_file"], f"{case.prompt_file} is empty. Write the prompt in it.")
    task: dict[str, Any] = {"prompt": prompt, "checks": {"answer": check_spec(kind, options, check_type, document, at)}}
    if kind == "judge":
        task["weights"] = {"answer": 1}  # so that a verdict between 0 and 1 is the score
    if kind == "exact":
        task["controls"] = [{"name": "reference", "score": 1, "reply": case.expect}]
    return task
