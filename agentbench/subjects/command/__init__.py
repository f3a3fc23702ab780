"""Runs a command of the user's own, unsandboxed, and measures it."""

from agentbench.subjects.command.measuring import run_command

__all__ = ["run_command"]
