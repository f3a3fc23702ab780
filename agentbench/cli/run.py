"""agentbench run"""

from pathlib import Path
from typing import Any

import click

from agentbench.cli import FAILED, INCOMPLETE, options
from agentbench.errors import UsageError

THINK = {
    "on": True,
    "true": True,
    "off": False,
    "false": False,
    "low": "low",
    "medium": "medium",
    "high": "high",
}


@click.command("run")
@click.argument("manifest", required=False, type=click.Path(path_type=Path))
@options.listed(
    "--models",
    metavar="A,B",
    help="As the server lists them, or builtin/solver and builtin/chatter.  [default: ask]",
)
@options.listed("--agent", metavar="A,B", help="Personas, by name or as Markdown files.  [default: build]")
@click.option("--agent-command", metavar="CMD", help="Another agent, to run in place of the built-in loop.")
@options.listed("--suite", metavar="A,B", help="Suites, by name or as files.  [default: core]")
@options.listed("--tasks", metavar="1,2", help="Tasks, by id or name.  [default: all]")
@click.option("--runs", type=int, metavar="N", help="Repeats of each task.  [default: until the tier is settled]")
@click.option("--timeout", type=float, metavar="S", help="Seconds for one trial, without loading.  [default: 900]")
@options.listed("--context", metavar="N,M", help="Context sizes, each a subject of its own.  [default: 16384]")
@options.base_url
@options.config
@click.option("--jobs", type=int, metavar="N", help="Trials in flight on one server.  [default: 1]")
@click.option("--temperature", type=float, help="[default: the suite's, else the server's]")
@click.option("--top-p", type=float, help="[default: the suite's, else the server's]")
@click.option("--seed", type=int, help="Of the first repeat; each later one adds 1.  [default: drawn, and recorded]")
@click.option(
    "--think",
    type=click.Choice(list(THINK), case_sensitive=False),
    is_flag=False,
    flag_value="on",
    metavar="[on|off|low|medium|high]",
    callback=lambda _, __, value: THINK.get(value),
    help="[default: the suite's, else the server's]",
)
@click.option("--max-tokens", type=int, metavar="N", help="For one reply.  [default: the suite's, else 4096]")
@click.option("--max-turns", type=int, metavar="N", help="For one trial.  [default: the suite's, else 30]")
@click.option("--judge", metavar="MODEL", help="Grades what no rule can.")
@click.option("--judge-own-family", is_flag=True, help="Let the judge grade models of its own family.")
@click.option("--baseline", metavar="MODEL", help="A hosted model to measure the gap to.")
@click.option("--baseline-sample", type=int, metavar="N", help="Give the baseline only N tasks of each suite.")
@click.option(
    "--price",
    metavar="IN,OUT",
    callback=lambda _, __, value: value and value.split(","),
    help="Hosted prices in US dollars for a million tokens.  [default: the baseline's]",
)
@options.sandbox
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler whose workers run the trials.")
@click.option("--keep-loaded", is_flag=True, help="Leave each model loaded.")
@click.option("--unload-others", is_flag=True, help="First unload the models that you had loaded.")
@options.results
@click.option(
    "--compat-doc",
    metavar="PATH",
    help="The compatibility doc, for any suite.  [default: docs/model-compatibility.md]",
)
@click.option("--no-compat-doc", is_flag=True, help="Leave the compatibility doc alone.")
@click.option("--message", metavar="TEXT", help="A note to keep with the run.")
@options.listed("--capture-env", metavar="NAME", help="Variables to record. Credentials are refused.")
@click.option("--resume", metavar="RUN", help="Run only that run's missing and failed trials.")
@click.option("--force-resume", is_flag=True, help="Resume though something has changed, and record that.")
@options.require
@click.option("--dry-run", is_flag=True, help="Print the plan, and run nothing.")
@options.as_json
@options.quiet
def command(
    manifest: Path | None,
    results: Path,
    resume: str | None,
    force_resume: bool,
    dry_run: bool,
    as_json: bool,
    quiet: bool,
    **others: Any,
) -> int:
    """Run models on tasks, and report how they did.

    A MANIFEST is a YAML file that holds these options, or an experiment on commands.
    """
    from agentbench import api
    from agentbench.analysis.requirements import parse_gates, unmet, values_of
    from agentbench.cli.running import carry_out, how_to_resume, say
    from agentbench.runner.job import new_job

    given = options.given(others)
    options.refuse_beside_json(as_json, "--quiet", quiet)
    if manifest:
        from agentbench.runner.manifest import is_experiment, options_in
        from agentbench.suites.document import Document

        if is_experiment(document := Document(manifest)):
            from agentbench.cli.experiment import run_experiment

            folder = options.given({"results": results}).get("results")
            return run_experiment(document, given, folder, resume, force_resume, dry_run, as_json, quiet)
        given = options_in(document) | given
    config = api.config_of(given)
    gates = parse_gates(config.require)
    if resume:
        from agentbench.runner.resuming import resumed_job
        from agentbench.store.runs import find_run

        if dry_run:
            raise UsageError("--dry-run plans a new run. To see what a stored one lacks, use `agentbench show`.")
        job = resumed_job(find_run(resume, results), config, force_resume)
        results, gates = (
            job.store.folder.parent if job.store else results,
            parse_gates(job.run.plan.config.require),
        )
    else:
        if not config.models:
            from agentbench.cli.scan import ask_for_models

            config.models = ask_for_models(config)
        job = new_job(config, results)
    if dry_run:
        from agentbench.cli.plan import show_plan

        return show_plan(job, results, as_json)
    stored = carry_out(job, results, quiet)
    if quiet:
        click.echo(stored.folder)
    elif as_json:
        click.echo(stored.report.model_dump_json(indent=1))
    else:
        from agentbench.reports import terminal

        terminal.show(["", *terminal.summary(stored.report), terminal.text(f"Reports are in {stored.folder}", "dim")])
    if stored.report.run.status == "incomplete":
        say(f"The run is incomplete. {how_to_resume(job)}")
        return INCOMPLETE
    held = [result for result in stored.report.results if not result.baseline]
    failures = [line for each in held for line in unmet(gates, f"{each.subject} on {each.suite}", values_of(each))]
    for line in failures:
        say(line)
    return FAILED if failures else 0
