"""Carries a job out with its progress on standard error, for every command that makes a run."""

import contextlib
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from agentbench import api
from agentbench.cli import INCOMPLETE, INTERRUPTED
from agentbench.reports.lines import line_for
from agentbench.reports.text import plain
from agentbench.runner.events import Event, Listener, Note
from agentbench.runner.job import Job


def say(message: str) -> None:
    click.echo(plain(message), err=True)


def carry_out(job: Job, results: Path, quiet: bool) -> api.StoredRun:
    try:
        with _progress(quiet) as listener:
            stored = api.finish(job, results, listener)
    except (KeyboardInterrupt, OSError) as error:
        if job.store is None:
            raise
        interrupted = isinstance(error, KeyboardInterrupt)
        cause = "Interrupted" if interrupted else f"Stopped: {error}"
        say(f"{cause}. Every finished trial is kept. {how_to_resume(job)}")
        raise click.exceptions.Exit(INTERRUPTED if interrupted else INCOMPLETE) from None
    return stored


def how_to_resume(job: Job) -> str:
    assert job.store
    unsandboxed = " --sandbox none" * (job.run.plan.config.sandbox == "none")
    return f"To go on: agentbench --resume {shlex.quote(str(job.store.folder))}{unsandboxed}"


@contextlib.contextmanager
def _progress(quiet: bool) -> Iterator[Listener]:
    def lines(event: Event) -> None:
        if (not quiet or isinstance(event, Note)) and (line := line_for(event)):
            # A closed terminal or pipe must not end an overnight run.
            with contextlib.suppress(OSError):
                click.echo(line, err=True)

    if quiet or not sys.stderr.isatty():
        yield lines
        return
    from agentbench.reports.live import LiveView
    from agentbench.reports.terminal import console

    with LiveView(console(stderr=True)) as view:
        yield view
