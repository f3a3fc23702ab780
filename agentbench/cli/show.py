"""agentbench show"""

from pathlib import Path

import click

from agentbench.cli import options
from agentbench.errors import UsageError, suggest
from agentbench.reports import terminal
from agentbench.reports.lines import outcome
from agentbench.reports.publish import report_of
from agentbench.reports.tables import table
from agentbench.reports.text import duration, number
from agentbench.store.runs import find_run
from agentbench.store.store import Store

MOST_LISTED = 200


@click.command("show")
@click.argument("run", default="latest")
@click.argument("trial", required=False)
@options.results
@click.option("--interactive", "-i", is_flag=True, help="Browse the run with the keyboard.")
def command(run: str, trial: str | None, results: Path, interactive: bool) -> None:
    """Show a RUN and its trials, or one TRIAL's transcript, diff and checks."""
    with Store(find_run(run, results)) as store:
        if trial:
            if not (found := store.trial(trial)):
                raise UsageError(
                    f"There is no trial `{trial}` in this run. {suggest(trial, (each.id for each in store.trials()))}"
                )
            earlier = [
                terminal.text(
                    f"Until it was {why} at {when}: score {number(was.score, 2)}, {was.error or outcome(was)}",
                    "dim",
                )
                for when, why, was in store.earlier(trial)
            ]
            terminal.show([*terminal.trial_view(found, store.trace(trial)), *earlier])
            return
        report = report_of(store)
        if interactive:
            from agentbench.reports.browser import browse

            browse(report, store.trace)
            return
    trials = table(
        "Trials",
        report.trials[:MOST_LISTED],
        {
            "Trial": lambda each: each.id,
            "Subject": lambda each: each.subject,
            "Suite": lambda each: each.suite,
            "Task": lambda each: each.task,
            "Score": lambda each: number(each.score, 2),
            "Outcome": outcome,
            "Time": lambda each: duration(each.duration_s),
        },
        f"The first {MOST_LISTED}. `agentbench report --format csv` has them all." * (len(report.trials) > MOST_LISTED),
        f"To read one: agentbench show {run} TRIAL",
    )
    terminal.show([terminal.grid(trials), *terminal.summary(report, whole=True)])
