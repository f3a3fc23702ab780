"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from agentbench.errors import UsageError

Command = TypeVar("Command", bound=Callable[..., Any])


def commas(_: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> list[str]:
    """`--option a,b --option c` gives a, b and c."""
    names = [name.strip() for value in values for name in value.split(",") if name.strip()]
    if values and not names:
        raise click.BadParameter("it names nothing.")
    return list(dict.fromkeys(names))


def listed(*names: str, **settings: Any) -> Callable[[Command], Command]:
    return click.option(*names, multiple=True, callback=commas, **settings)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Only those that the user passed, so that a suite's, a manifest's or a stored run's values can stand."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in options.items() if source(name) is click.core.ParameterSource.COMMANDLINE}


def refuse_beside_json(as_json: bool, other: str, is_given: bool) -> None:
    if as_json and is_given:
        raise UsageError(f"--json and {other} each want standard output to themselves. Give one of them.")


results = click.option(
    "--results",
    type=click.Path(path_type=Path),
    default="results",
    metavar="DIR",
    help="Where runs are kept.  [default: results]",
)
sandbox = click.option(
    "--sandbox",
    type=click.Choice(["bubblewrap", "landlock", "seatbelt", "none"]),
    help="What confines a model's code.  [default: the strongest that works]",
)
base_url = click.option(
    "--base-url",
    multiple=True,
    metavar="URL",
    help="A server to use. Repeatable.  [default: those on this machine]",
)
config = click.option("--config", metavar="FILE", help="A targets file, for several machines.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
quiet = click.option("--quiet", "-q", is_flag=True, help="Print only the run's folder.")
require = click.option(
    "--require",
    multiple=True,
    metavar="EXPR",
    help="Exit 1 unless this holds, such as 'score >= 12'. Repeatable.",
)
