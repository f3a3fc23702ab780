"""Manifests: a run's options in a file, so that a comparison can be committed and repeated."""

import os
from typing import Any

from agentbench.records.run import Config
from agentbench.subjects.persona import persona_names
from agentbench.suites import bundled
from agentbench.suites.document import Document

VERSIONS = ("1", "1.0")
LISTS = ("models", "agent", "suite", "tasks", "context", "capture_env", "price")


def is_experiment(document: Document) -> bool:
    """Whether it compares commands, and not models."""
    return isinstance(document.data, dict) and bool(document.data.keys() & {"command", "variants"})


def options_in(document: Document) -> dict[str, Any]:
    """Written as on the command line or as YAML. Paths are relative to the manifest."""
    data = document.data
    if isinstance(data, dict):
        data = {key.replace("-", "_"): value for key, value in data.items()}
        if str(data.pop("schema_version", "1")) not in VERSIONS:
            document.fail(["schema_version"], "this agentbench reads version 1.0. Upgrade it.")
        if isinstance(tasks := data.get("tasks"), list) and any(isinstance(task, dict) for task in tasks):
            document.fail(["tasks"], f"this is a suite. Run it with: agentbench --suite {document.path}")
        if data.get("sandbox") == "none":
            document.fail(["sandbox"], "a file can't switch the sandbox off. Pass --sandbox none yourself.")
        for name in LISTS:
            if isinstance(data.get(name), str):
                data[name] = [word.strip() for word in data[name].split(",")]
    options = document.parse(Config, data).model_dump(exclude_unset=True)

    def beside(path: str) -> str:
        return str(document.path.parent / os.path.expanduser(path))

    for name, own in (("suite", bundled.suite_names()), ("agent", persona_names())):
        if name in options:
            options[name] = [each if each in own else beside(each) for each in options[name]]
    return options | {name: beside(options[name]) for name in ("config", "compat_doc") if options.get(name)}
