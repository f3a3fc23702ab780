"""Tells a model that is going round in circles from one that edits and tries again."""

import json
import os
from collections import Counter

from agentbench.records.trial import Message, ToolCall
from agentbench.sandbox.cell import Cell

LIMIT = 4
REREADS = 6
"""Turns in a row that only read again, in other slices, lines that the model has already been shown."""


class Repeats:
    """A turn repeats another if its calls are the same, spaces aside, and leave the same files.

    Output is not compared: it holds timings, and can't bring progress that the files don't show.
    """

    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        self._seen: set[str] = set()
        self._repeats: Counter[tuple[frozenset[str], int]] = Counter()
        self._lines: set[str] = set()
        self._rereads = 0

    def is_stuck(self, calls: list[ToolCall], results: list[Message]) -> bool:
        lines = {line for each in results for line in each.content.split("\n") if not line.startswith("[Lines ")}
        idle = all(call.name == "read" for call in calls) and lines <= self._lines
        self._rereads = self._rereads + 1 if idle else 0
        self._lines |= lines
        return self._is_a_repeat(calls) or self._rereads >= REREADS

    def _is_a_repeat(self, calls: list[ToolCall]) -> bool:
        turn = frozenset(map(_essence, calls))
        if not turn <= self._seen:
            self._seen |= turn
            self._repeats.clear()
            return False
        key = turn, self._files()
        self._repeats[key] += 1
        return 1 + self._repeats[key] >= LIMIT

    def _files(self) -> int:
        tree = self._cell.workspace.read()
        tree.pop(".git/index", None)  # a mere `git status` rewrites it
        scratch = [
            (entry.name, entry.stat(follow_symlinks=False).st_size)
            for entry in os.scandir(self._cell.tmp)
            if entry.is_file(follow_symlinks=False)
        ]
        return hash((frozenset(tree.items()), frozenset(scratch)))


def _essence(call: ToolCall) -> str:
    arguments = {name: "".join(str(value).split()) for name, value in call.arguments.items()}
    return json.dumps([call.name, arguments], sort_keys=True)
