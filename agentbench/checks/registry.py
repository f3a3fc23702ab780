"""The one registry of checks. Each is imported when a suite first names it."""

import functools
import pkgutil
from typing import Any

from agentbench.checks.base import Check
from agentbench.errors import UsageError, suggest

ENTRY_POINTS = "agentbench.checks"

_PLACES = {
    "command": "agentbench.checks.command:Command",
    "pytest": "agentbench.checks.pytest:Pytest",
    "bun_test": "agentbench.checks.bun_test:BunTest",
    "call": "agentbench.checks.call:Call",
    "contains": "agentbench.checks.files:Contains",
    "absent": "agentbench.checks.files:Absent",
    "changed": "agentbench.checks.files:Changed",
    "unchanged": "agentbench.checks.files:Unchanged",
    "used": "agentbench.checks.files:Used",
    "valid_run": "agentbench.checks.valid_run:ValidRun",
    "mentions": "agentbench.checks.mentions:Mentions",
    "cost": "agentbench.checks.cost:Cost",
}
_registered: dict[str, type[Check]] = {}


def register(name: str, check: type[Check]) -> None:
    if name in _PLACES or name in _answer_checks():
        raise UsageError(f"`{name}` is one of agentbench's own checks. Choose another name.")
    _registered[name] = check


def check_type(name: str) -> type[Check]:
    if name in _registered:
        return _registered[name]
    if name in _PLACES:
        return _imported(_PLACES[name])
    if name in _answer_checks():
        return _answer_checks()[name]
    if name in _installed():
        return _imported(_installed()[name])
    raise UsageError(f"there is no check of type `{name}`. {suggest(name, check_names())}")


def check_names() -> list[str]:
    return list(dict.fromkeys([*_PLACES, *_answer_checks(), *_installed(), *_registered]))


def build(spec: dict[str, Any]) -> Check:
    return check_type(spec["type"]).model_validate({key: spec[key] for key in spec if key != "type"})


@functools.cache
def _imported(place: str) -> type[Check]:
    try:
        check = pkgutil.resolve_name(place)
    except (ImportError, AttributeError) as error:
        raise UsageError(f"the check at {place} can't be imported ({error}). Reinstall its package.") from None
    if not (isinstance(check, type) and issubclass(check, Check)):
        raise UsageError(f"{place} is not a subclass of agentbench.Check. Fix its package's entry point.")
    return check


@functools.cache
def _answer_checks() -> dict[str, type[Check]]:
    from agentbench.checks.answers import CHECKS

    return CHECKS


@functools.cache
def _installed() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}
