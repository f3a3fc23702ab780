"""The first text of a suite or a task, for a person to build on."""

import re
from typing import Any

from agentbench.suites.writing import ASK_FOR_FINAL_ANSWER, as_yaml

EXAMPLE_PROMPT, EXAMPLE_ANSWER = "What is 17 + 25?", "42"

_HEADING = """\
# Check this file with `agentbench validate FILE`, and run it with `agentbench --suite FILE`.
# Add a task with `agentbench tasks new FILE`. `agentbench tasks schema` gives editors completion.
"""


def question(prompt: str, answer: str) -> dict[str, Any]:
    kind = "exact"
    if found := re.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+|(/[1-9][0-9]*))?", answer):
        kind = "fraction" if found[1] else "number"
    return {
        "prompt": f"{prompt}\n\n{ASK_FOR_FINAL_ANSWER}",
        "checks": {"answer": {"type": kind, "expected": answer}},
        "controls": [{"name": "reference", "score": 1, "reply": f"FINAL ANSWER: {answer}"}],
    }


def work(prompt: str, fixture: str, tests: str | None, command: str | None) -> dict[str, Any]:
    checks = {"tests": {"type": "pytest", "path": tests}} if tests else {}
    checks |= {"command": {"type": "command", "run": command}} if command else {}
    return {"fixture": fixture, "prompt": prompt, "checks": checks}


def new_suite(name: str, task: dict[str, Any]) -> str:
    return _HEADING + as_yaml({"name": name, "tasks": [task]})
