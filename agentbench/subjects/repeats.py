"""Tells a model that is going round in circles from one that edits and tries again."""

import json
import os
from collections import Counter

from agentbench.records.trial import ToolCall
from agentbench.sandbox.cell import Cell

LIMIT = 4


class Repeats:
    """A turn repeats another if its calls are the same, spaces aside, and leave the same files.

    Output is not compared: it holds timings, and can't bring progress that the files don't show.
    """

    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        self._seen: set[str] = set()
        self._repeats: Counter[tuple[frozenset[str], int]] = Counter()

    def is_stuck(self, calls: list[ToolCall]) -> bool:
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
