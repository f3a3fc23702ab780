"""Reads an experiment from a manifest, or from options."""

import re
from typing import Any

from pydantic import ValidationError

from agentbench.errors import UsageError
from agentbench.records.experiment import Experiment
from agentbench.records.gate import Gate
from agentbench.runner.manifest import fields_of
from agentbench.suites.document import Document


def experiment_in(document: Document) -> Experiment:
    experiment = document.parse(Experiment, fields_of(document))
    if not experiment.command:
        for name in [name for name, variant in experiment.variants.items() if not variant.command]:
            document.fail(["variants", name], f"`{name}` has no `command`. Add one to it, or one for all at the top.")
        if not experiment.variants:
            document.fail(["command"], "`command` is missing. Add it.")
    for name, metric in experiment.metrics.items():
        if metric.constraint is not None and not _is_constraint(name, metric.constraint):
            problem = f'the `constraint` of `{name}` must be a comparison in quotes, such as "== 0" or "< 250".'
            document.fail(["metrics", name, "constraint"], problem)
    return experiment


def with_options(experiment: Experiment, options: dict[str, Any]) -> Experiment:
    try:
        given = Experiment(**options)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).replace("require_artifacts", "require_artifact").replace("_", "-")
        option = "COMMAND" if name == "command" else f"--{name}"
        cause = first["msg"].removeprefix("Value error, ")
        raise UsageError(
            f"{option}: {cause}" + ("." if first["type"] == "value_error" else f", but is {first['input']!r}.")
        ) from None
    return experiment.model_copy(update={name: getattr(given, name) for name in given.model_fields_set})


def _is_constraint(name: str, constraint: str) -> bool:
    try:
        Gate.parse(f"{name} {constraint}")
    except UsageError:
        return False
    return re.match(r"\s*[<>=!]", constraint) is not None
