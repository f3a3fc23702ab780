"""agentbench grade"""

from pathlib import Path

import click

from agentbench.cli import options
from agentbench.records.replies import without_thinking
from agentbench.reports import terminal
from agentbench.reports.publish import publish
from agentbench.runner.judging import open_checks, settle
from agentbench.store.runs import find_run
from agentbench.store.store import Store

CHOICES = click.Choice(["y", "n", "s", "q"], case_sensitive=False)


@click.command("grade")
@click.argument("run", default="latest")
@options.results
def command(run: str, results: Path) -> None:
    """Decide the unscored trials of RUN yourself. You are not told whose answer you are reading."""
    with Store(find_run(run, results), write=True) as store:
        try:
            _ask_each(store)
        finally:
            report = publish(store)
    left = sum(result.unscored for result in report.results)
    terminal.show([*terminal.summary(report), terminal.text(f"{left} trials are unscored.")])


def _ask_each(store: Store) -> None:
    tasks = {(name, task.id): task for name, snapshot in store.snapshots().items() for task in snapshot.suite.tasks}
    waiting = sorted(
        (trial for trial in store.trials() if trial.status == "unscored"),
        key=lambda each: (each.suite, each.task),
    )
    for number, trial in enumerate(waiting, 1):
        task = tasks[trial.suite, trial.task]
        for check, expected in open_checks(task, trial).items():
            parts = {
                "Task": task.prompt,
                "Expected": expected,
                "Answer": without_thinking(store.trace(trial.id).answer),
            }
            terminal.show([terminal.text(f"\n{number} of {len(waiting)}: {trial.suite}, task {task.title}", "bold")])
            terminal.show(
                line
                for name, text in parts.items()
                for line in (terminal.text(f"── {name}", "cyan"), terminal.text(text))
            )
            choice = click.prompt("Is it right? yes, no, skip or quit", type=CHOICES)
            if choice == "q":
                return
            if choice != "s":
                settle(store, task, trial, check, choice == "y", "decided by a person", "person")
