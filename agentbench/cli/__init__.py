"""The command line. Each command is a file that parses, calls and renders, imported when it is called."""

import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from agentbench.errors import UsageError
from agentbench.version import __version__

FAILED, BAD_USAGE, INCOMPLETE, INTERRUPTED = 1, 2, 3, 130

COMMANDS = {
    "run": "Run models on tasks. This is the default command.",
    "scan": "List the model servers and their models.",
    "list": "List stored runs.",
    "show": "Show a run, or one trial's transcript, diff and checks.",
    "report": "Write a run's report in any format.",
    "compare": "Compare two runs, or two subjects.",
    "regrade": "Run the checks again on a stored run, with no model.",
    "grade": "Settle unscored trials yourself.",
    "validate": "Check that a suite scores its controls as it must.",
    "tasks": "List suites, or make one: by hand, from git history or from another format.",
    "time": "Time and measure any command.",
    "replay": "Rank recorded outputs, with no network.",
    "serve": "Browse, start and grade runs in a web app.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"agentbench.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options_only = (
            args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")
            if args
            else not ctx.resilient_parsing
        )
        return super().parse_args(ctx, ["run", *args] if options_only else args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="agentbench")
def agentbench() -> None:
    """Find out which of your local models can be your coding agent, how sure that is, and why one fails.

    \b
      agentbench --models qwen3:8b,llama3.2 --runs 3
      agentbench run --help
    """


def main(args: Sequence[str] | None = None) -> NoReturn:
    # httpx would import its own command line, and rich and pygments with it.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    gc.set_threshold(20_000)  # imports and reports make many objects, and little garbage
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # nohup has asked for hang-ups to be ignored.
        if ending is not signal.SIGHUP or signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, _interrupt)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        status = agentbench.main(args, "agentbench", standalone_mode=False)
    except click.ClickException as error:
        fix = f" See `{error.ctx.command_path} --help`." if isinstance(error, click.UsageError) and error.ctx else ""
        _fail(error.format_message() + fix)
    except UsageError as error:
        _fail(str(error))
    except (click.Abort, KeyboardInterrupt):
        status = INTERRUPTED
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    gc.freeze()  # so that leaving doesn't walk every object
    sys.exit(status or 0)


def _interrupt(*_: object) -> NoReturn:
    """Cleaning up takes a moment, and a second Ctrl-C must not cut it short. A third ends it at once."""
    signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED)))
    raise KeyboardInterrupt


def _fail(message: str) -> NoReturn:
    from agentbench.reports.text import plain

    click.echo(f"Error: {plain(message)}", err=True)
    sys.exit(BAD_USAGE)
