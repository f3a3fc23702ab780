"""agentbench validate"""

from pathlib import Path

import click

from agentbench.analysis.requirements import parse_gates
from agentbench.cli import FAILED, options
from agentbench.records.run import Config
from agentbench.reports import terminal
from agentbench.reports.tables import table
from agentbench.runner.job import read_files
from agentbench.runner.manifest import is_experiment, options_in
from agentbench.runner.planning import choose_tasks
from agentbench.runner.preparation import read_suite
from agentbench.runner.validation import validate
from agentbench.suites import bundled
from agentbench.suites.document import Document


@click.command("validate")
@click.argument("suites", nargs=-1, metavar="[SUITE]...")
@click.option("--all", "everything", is_flag=True, help="Every bundled suite.")
@options.listed("--tasks", metavar="1,2", help="Tasks, by id or name.  [default: all]")
@options.sandbox
def command(suites: tuple[str, ...], everything: bool, tasks: list[str], sandbox: str | None) -> int:
    """Play every control of each SUITE, and an idle attempt. Exit 1 if one scores wrongly.

    The default is core. An experiment's manifest can be checked too.
    """
    names = [*suites, *(bundled.suite_names() if everything else [])] or ["core"]
    snapshots = [read_suite(name) for name in names if name in bundled.suite_names() or not _checked_as_manifest(name)]
    chosen = choose_tasks(tasks, [snapshot.suite for snapshot in snapshots])
    failed = False
    for snapshot in snapshots:
        name = snapshot.suite.name
        played = validate(snapshot, chosen[name], sandbox)
        if wrong := [each for each in played if not each.right]:
            failed = True
            columns = {
                "Task": lambda each: each.task,
                "Control": lambda each: each.control,
                "Expected": lambda each: each.expected,
                "Got": lambda each: each.got,
                "Why": lambda each: each.why,
            }
            terminal.show(
                [terminal.grid(table(f"{name}: {len(wrong)} of {len(played)} attempts scored wrongly", wrong, columns))]
            )
        else:
            bare = sum(not task.controls for task in chosen[name])
            caveat = f" {bare} have no control, so nothing shows that they can be solved." if bare else ""
            terminal.show(
                [
                    terminal.text(
                        f"{name}: all {len(played)} attempts at {len(chosen[name])} tasks scored as they must.{caveat}"
                    )
                ]
            )
    return FAILED if failed else 0


def _checked_as_manifest(name: str) -> bool:
    """False for a suite. A manifest that is wrong raises UsageError."""
    document = Document(bundled.find_suite(name))
    if is_experiment(document):
        from agentbench.cli.experiment import check_experiment

        check_experiment(document)
    elif isinstance(document.data, dict) and document.data.keys() & {"models", "config"}:
        config = Config(**options_in(document))
        parse_gates(config.require)
        read_files(config, Path("results"))
        terminal.show([terminal.text(f"{name} is a valid manifest. Its models are looked up when it runs.")])
    else:
        return False
    return True
