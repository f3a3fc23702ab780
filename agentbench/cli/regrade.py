"""agentbench regrade"""

from pathlib import Path

import click

from agentbench.cli import options
from agentbench.reports import terminal
from agentbench.reports.lines import outcome
from agentbench.reports.publish import publish
from agentbench.reports.tables import table
from agentbench.reports.text import number
from agentbench.runner.preparation import read_suite
from agentbench.runner.regrading import regrade
from agentbench.store.runs import find_run
from agentbench.store.store import Store


@click.command("regrade")
@click.argument("run")
@click.option(
    "--suite",
    metavar="FILE",
    help="A newer version of the suite, whose checks to use.  [default: the run's own copy]",
)
@options.sandbox
@options.results
def command(run: str, suite: str | None, sandbox: str | None, results: Path) -> None:
    """Run the checks again on what each trial of RUN left behind. The earlier verdicts are kept."""
    with Store(find_run(run, results), write=True) as store:
        pairs = regrade(store, read_suite(suite, [results]) if suite else None, sandbox)
        report = publish(store)
    changed = [(old, new) for old, new in pairs if (old.score, old.solved) != (new.score, new.solved)]
    columns = {
        "Trial": lambda pair: pair[0].id,
        "Subject": lambda pair: pair[0].subject,
        "Task": lambda pair: pair[0].task,
        "Before": lambda pair: f"{number(pair[0].score, 2)} {outcome(pair[0])}",
        "Now": lambda pair: f"{number(pair[1].score, 2)} {outcome(pair[1])}",
    }
    terminal.show(
        [
            terminal.grid(table(f"Regraded {len(pairs)} trials: {len(changed)} changed", changed, columns)),
            *terminal.summary(report),
        ]
    )
