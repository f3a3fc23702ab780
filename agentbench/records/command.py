"""A command of the user's own, as a subject."""

from agentbench.records.base import Record


class Command(Record):
    line: str
