"""agentbench scan"""

import json
import shlex
import sys
from typing import Any

import click

from agentbench.cli import options
from agentbench.errors import UsageError
from agentbench.records.run import Config
from agentbench.records.subject import Model
from agentbench.reports import terminal
from agentbench.reports.tables import Table, table
from agentbench.reports.text import size
from agentbench.runner.roster import Contact, Roster
from agentbench.runner.targets_file import find_targets_file


@click.command("scan")
@options.base_url
@options.config
@options.as_json
def command(as_json: bool, **others: Any) -> None:
    """List the model servers on this machine's usual ports, or in the targets file, and their models.

    No model is loaded.
    """
    roster = Roster.gather(Config(**options.given(others)))
    found = roster.survey()
    contacts = [each for each in roster.contacts if each.server or each.passed_over or not roster.discovered]
    if not contacts:
        raise roster.nobody()
    if as_json:
        servers = [
            {
                "name": each.target.name,
                "url": each.target.url,
                "server": each.server and each.server.kind,
                "problem": each.problem,
                "models": [model.model_dump() for contact, model in found if contact is each],
            }
            for each in contacts
        ]
        click.echo(json.dumps({"servers": servers}, indent=1))
    else:
        terminal.show([terminal.grid(_table(found, contacts))])


def ask_for_models(config: Config) -> list[str]:
    """Nothing where a targets file says what to run."""
    file = None if config.base_url else find_targets_file(config.config)
    if file and (file.models or config.config):
        return []
    roster = Roster.gather(config)
    found = roster.survey()
    if not found and not any(contact.server for contact in roster.contacts):
        raise roster.nobody()
    if not found:
        raise UsageError("The server has no models yet. Get one, for example with `ollama pull qwen3:8b`.")
    terminal.show([terminal.grid(_table(found, [each for each in roster.contacts if each.passed_over]))])
    able = [model.name for _, model in found if model.chats and model.tools is not False and not model.remote]
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        names = ",".join(dict.fromkeys(able[:2] or [found[0][1].name]))
        urls = "".join(f" --base-url {shlex.quote(each.target.url)}" for each in roster.contacts if config.base_url)
        raise UsageError(
            f"No model was named. Choose from these, for example:\nagentbench --models {shlex.quote(names)}{urls}"
        )

    def named(word: str) -> str:
        numbered = {str(number): pair for number, pair in enumerate(found, 1)}
        if word not in numbered:
            if not any(contact.find(word) for contact in roster.contacts):
                raise click.BadParameter(f"Give numbers from 1 to {len(found)}, or names, with commas between them.")
            return word
        contact, model = numbered[word]
        if not any(host is contact for host, _ in roster.hosts_of(model.name)):
            raise click.BadParameter(f"Another server has that name too. Use --base-url {contact.target.url}.")
        return model.name

    def chosen(answer: str) -> list[str]:
        return [named(word) for word in answer.replace(",", " ").split() or [""]]

    return list(click.prompt("Which models? Numbers or names", value_proc=chosen, err=True))


def _table(found: list[tuple[Contact, Model]], contacts: list[Contact]) -> Table:
    rows = [(number, contact, model) for number, (contact, model) in enumerate(found, 1)]
    empty = [each for each in contacts if not (each.server and each.server.models)]
    return table(
        "",
        rows,
        {
            "#": lambda row: row[0],
            "Model": lambda row: row[2].name + " (hosted)" * row[2].remote,
            "Size": lambda row: size(row[2].size_bytes),
            "Quantisation": lambda row: row[2].quantisation,
            "Context": lambda row: row[2].max_context,
            "Tools": lambda row: (
                {True: "yes", False: "no", None: "unknown"}[row[2].tools] if row[2].chats else "embeds"
            ),
            "Server": lambda row: row[1].server and f"{row[1].server.kind} at {row[1].target.name}",
        },
        *(f"{each.target.name}: {each.problem or 'it has no models'}" for each in empty),
    )
