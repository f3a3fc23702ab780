"""Runs a command of the user's own, unsandboxed, and measures it."""

from agentbench.records.trial import Attempt
from agentbench.subjects.assignment import Assignment


def run_command(assignment: Assignment, attempt: Attempt) -> None:
    raise NotImplementedError
