"""Manifests: a run's options in a file, so that a comparison can be committed and repeated."""

import os
from typing import Any

from agentbench.records.experiment import Experiment
from agentbench.records.run import Config
from agentbench.subjects.persona import persona_names
from agentbench.suites import bundled
from agentbench.suites.document import Document

VERSIONS = ("1", "1.0")
LISTS = ("models", "agent", "suite", "tasks", "context", "capture_env", "price")


def is_experiment(document: Document) -> bool:
    """Whether it compares commands, and not models."""
    keys = document.data.keys() if isinstance(document.data, dict) else set()
    own = Experiment.model_fields.keys() - Config.model_fields.keys()
    return "command" in keys or (bool(keys & own) and not keys & {"models", "tasks"})


def fields_of(document: Document) -> Any:
    """Its keys, with `_` for `-`, once its version is known to be one that can be read."""
    if not isinstance(document.data, dict):
        return document.data
    fields = {}
    for key, value in document.data.items():
        if (name := key.replace("-", "_")) in fields:
            document.fail([key], f"`{key}` is given twice, with `-` and with `_`. Remove one.")
        fields[name] = value
    if str(version := fields.pop("schema_version", "1")) not in VERSIONS:
        document.fail(["schema_version"], f"`schema_version` is {version}, and this agentbench reads 1.0.")
    return fields


def options_in(document: Document) -> dict[str, Any]:
    """Written as on the command line or as YAML. Paths are relative to the manifest."""
    data = fields_of(document)
    if isinstance(data, dict):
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
