"""agentbench replay"""

import contextlib
import math
import os
import tempfile
from pathlib import Path
from typing import Any

import click

from agentbench.cli import INCOMPLETE, options
from agentbench.errors import UsageError

CHECKS = ("keywords", "length", "cost")


class Amount(click.FloatRange):
    """A FloatRange alone lets `nan` through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(amount := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return amount


AMOUNT = Amount(0, 10**9)


def _weights(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, float]:
    weights = {}
    for pair in options.commas(context, parameter, values):
        name, _, weight = (part.strip() for part in pair.partition("="))
        if name not in CHECKS or not weight or name in weights:
            raise click.BadParameter(f"`{pair}` won't do. Give each of {', '.join(CHECKS)} at most once, as in cost=2.")
        weights[name] = AMOUNT.convert(weight, parameter, context)
    return weights


@click.command("replay")
@click.argument("file", required=False)
@click.option("--list", "list_examples", is_flag=True, help="List the bundled examples.")
@options.listed("--keywords", metavar="A,B", help="Score the share of these words that an output has.")
@click.option("--case-sensitive", is_flag=True, help="Keywords count only as they are written.")
@click.option("--target-length", type=click.IntRange(1, 10**9), metavar="N", help="Score nearness to this length.")
@click.option("--length-unit", type=click.Choice(["chars", "words"]), help="Of --target-length.  [default: chars]")
@click.option("--max-cost", type=AMOUNT, metavar="USD", help="The cost that scores 0.  [default: the dearest's]")
@click.option("--weights", multiple=True, callback=_weights, metavar="keywords=2,cost=1", help="[default: 1 each]")
@click.option("--interactive", "-i", is_flag=True, help="Browse the variants with the keyboard.")
@click.option("--bar-width", type=click.IntRange(1, 200), default=12, metavar="N", help="[default: 12]")
@click.option("--pane-width", type=click.IntRange(10, 1000), metavar="N", help="With -i.  [default: what is left]")
@click.option("--no-color", is_flag=True, help="Use no colours.")
@click.option("--results", type=click.Path(path_type=Path), metavar="DIR", help="Keep the run here.  [default: don't]")
@options.as_json
def command(
    file: str | None,
    list_examples: bool,
    interactive: bool,
    bar_width: int,
    pane_width: int | None,
    no_color: bool,
    results: Path | None,
    as_json: bool,
    **scoring: Any,
) -> int:
    """Rank the recorded outputs in FILE by keywords, length and cost, with no network.

    FILE is a JSON file of variants, or the name of a bundled example.
    """
    if list_examples:
        return _list_examples()
    if not file:
        raise UsageError("Name a FILE of recordings, or one of the examples that `agentbench replay --list` shows.")
    if scoring["length_unit"] and not scoring["target_length"]:
        raise UsageError("--length-unit is the unit of --target-length. Give that too.")
    options.refuse_beside_json(as_json, "--interactive", interactive)
    from agentbench.cli.running import carry_out, say
    from agentbench.reports import terminal
    from agentbench.reports.leaderboard import leaderboard
    from agentbench.runner.replaying import Scoring, replay_job
    from agentbench.suites.recording_file import read_recordings

    job = replay_job(read_recordings(file), Scoring(**options.given(scoring)))
    if interactive:
        from agentbench.reports import browser

        browser.need_terminal()
    with contextlib.nullcontext(results) if results else tempfile.TemporaryDirectory() as folder:
        stored = carry_out(job, Path(folder), quiet=True)
        if interactive:
            if no_color:
                os.environ["NO_COLOR"] = "1"
            browser.browse(stored.report, stored.trace, bar_width, pane_width)
        elif as_json:
            click.echo(stored.report.model_dump_json(indent=1))
        else:
            terminal.show([leaderboard(stored.report.results, bar_width, terminal.console().width, not no_color)])
    if results:
        say(f"The run is kept in {stored.folder}")
    return INCOMPLETE if stored.report.run.status == "incomplete" else 0


def _list_examples() -> int:
    from agentbench.suites.recording_file import EXAMPLES, example_names, read_recordings

    names = example_names()
    for name in names:
        example = read_recordings(str(EXAMPLES / f"{name}.json"))
        click.echo(f"{name:{max(map(len, names))}}  {len(example.variants)} variants  {example.description}")
    return 0
