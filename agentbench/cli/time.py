"""agentbench time"""

import shlex
from pathlib import Path
from typing import Any

import click

from agentbench.cli import options
from agentbench.errors import UsageError
from agentbench.version import __version__


class OptionsEitherSide(click.Command):
    """Words after COMMAND belong to it, unless the very next one is an option of ours."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.allow_interspersed_args = False
        words = self.make_parser(ctx).parse_args(list(args))[0].get("words")
        words = words if isinstance(words, tuple) else ()
        own = {name for each in self.params for name in each.opts if name.startswith("--")} - {"--version"}
        if len(words) > 1 and words[1].partition("=")[0] in own and "--" not in args[: -len(words)]:
            ctx.allow_interspersed_args = True
        return super().parse_args(ctx, args)


@click.command("time", cls=OptionsEitherSide)
@click.argument("words", nargs=-1, required=True, metavar="COMMAND")
@click.option("--runs", type=int, metavar="N", help="[default: 10]")
@click.option("--warmup", type=int, metavar="N", help="Runs before those that count.  [default: 0]")
@click.option("--timeout", metavar="TIME", help="For one run, such as 30, 500ms or 5m.  [default: none]")
@click.option("--name", metavar="NAME", help="The folder that groups the results.  [default: from the command]")
@click.option("--message", metavar="TEXT", help="A note to keep with the run, such as what changed.")
@click.option("--pid", multiple=True, metavar="[NAME:]PID", help="Watch this process and its children. Repeatable.")
@click.option("--port", multiple=True, metavar="[NAME:]PORT", help="Watch the process that listens here. Repeatable.")
@click.option(
    "--metrics-interval",
    type=click.IntRange(100, 86_400_000),
    default=500,
    metavar="MS",
    help="Between samples of CPU and memory.  [default: 500]",
)
@click.option("--evaluate", metavar="CMD", help="Decides whether each run is valid. It gets the run's folder.")
@click.option("--expect-exit", metavar="CODE", help="The exit status of a valid run, or `any`.  [default: 0]")
@click.option("--require", multiple=True, metavar="EXPR", help="Must hold for each run, such as 'errors == 0'.")
@click.option(
    "--require-artifact", "require_artifacts", multiple=True, metavar="PATH", help="A file that each run must leave."
)
@click.option("--setup", metavar="CMD", help="Run before each run, and not timed.")
@click.option("--cleanup", metavar="CMD", help="Run after each run, and not timed.")
@options.listed("--capture-env", metavar="NAME", help="Variables to record. Credentials are refused.")
@click.option("--resume", metavar="RUN", help="Go on with an interrupted run. Give its command and options again.")
@click.option("--force-resume", is_flag=True, help="Resume though something has changed, and record that.")
@click.option(
    "--results", type=click.Path(path_type=Path), metavar="DIR", help="Where runs are kept.  [default: bench-results]"
)
@options.as_json
@options.quiet
@click.version_option(__version__, prog_name="agentbench")
def command(
    words: tuple[str, ...],
    pid: tuple[str, ...],
    port: tuple[str, ...],
    metrics_interval: int,
    require: tuple[str, ...],
    resume: str | None,
    force_resume: bool,
    results: Path | None,
    as_json: bool,
    quiet: bool,
    **others: Any,
) -> int:
    """Time a shell COMMAND, and keep its output, its own metrics and the CPU and memory of other processes.

    It is your own, and runs outside the sandbox. With --require or --require-artifact, the exit status is 1
    unless every run is valid.

    \b
      agentbench time --runs 20 --port 8080 "curl -s localhost:8080"
    """
    from agentbench.cli.experiment import run_timing
    from agentbench.records.experiment import Experiment
    from agentbench.runner.experiment import with_options
    from agentbench.runner.timing import Timing
    from agentbench.subjects.command.watching import watched

    given = options.given(others) | {"command": _line(words), "setup_scope": "run", "cleanup_scope": "run"}
    experiment = with_options(Experiment(), given)
    timing = Timing(
        experiment,
        require=require,
        gated=bool(require or experiment.require_artifacts),
        watched=watched(pid, port),
        metrics_interval_ms=metrics_interval,
    )
    return run_timing(timing, results, resume, force_resume, as_json, quiet)


def _line(words: tuple[str, ...]) -> str:
    if len(words) == 1:
        return words[0]
    if click.get_current_context().allow_interspersed_args:
        raise UsageError("It is unclear which options are the command's. Put it in quotes, or after `--`.")
    return " ".join(words) if " " in words[0] and not Path(words[0]).exists() else shlex.join(words)
