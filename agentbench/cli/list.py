"""agentbench list"""

import json
from pathlib import Path

import click

from agentbench.cli import options
from agentbench.errors import UsageError
from agentbench.reports import terminal
from agentbench.reports.tables import table
from agentbench.store.lock import writer_of
from agentbench.store.runs import run_folders
from agentbench.store.store import Store


@click.command("list")
@options.results
@options.as_json
def command(results: Path, as_json: bool) -> None:
    """List stored runs, newest first."""
    runs = []
    for folder in run_folders(results):
        try:
            with Store(folder) as store:
                run = store.headline().model_dump() | {"trials": store.trial_count(), "folder": str(folder)}
            runs.append(run | {"status": "running"} if writer_of(folder) else run)
        except UsageError as error:
            terminal.show([terminal.text(str(error))], stderr=True)
    if as_json:
        click.echo(json.dumps(runs, indent=1))
    elif not runs:
        click.echo(f"There are no runs in {results}. Start one with `agentbench --models ...`.")
    else:
        columns = {
            "Run": lambda run: run["id"],
            "Name": lambda run: run["name"],
            "Status": lambda run: run["status"],
            "Suites": lambda run: ", ".join(run["suites"]),
            "Subjects": lambda run: ", ".join(run["subjects"]),
            "Trials": lambda run: run["trials"],
            "Best": lambda run: run["best"],
        }
        terminal.show([terminal.grid(table("", runs, columns))])
