"""Prints docs/reference.md from the commands' own help: `make reference`."""

import click

from agentbench.cli import agentbench


def sections(command, name, parent=None):
    context = click.Context(command, parent, name, terminal_width=110, **command.context_settings)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```"
    for child in command.list_commands(context) if isinstance(command, click.Group) else []:
        yield from sections(command.get_command(context, child), child, context)


print(
    "# Command reference\n\n`make reference` writes this page from the code.",
    *sections(agentbench, "agentbench"),
    sep="\n\n",
)
