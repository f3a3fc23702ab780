"""A trial's changes for people to read. It is made in Python: git is never run on what a model could write."""

import difflib

from agentbench.records.files import Changes, Tree, in_git_folder

MAX_LINES = 10_000
MAX_CHARACTERS = 500_000


def unified_diff(base: Tree, changes: Changes) -> str:
    lines: list[str] = []
    size = 0
    for path, after in sorted(changes.items()):
        before = base.get(path)
        files = [file for file in (before, after) if file and file.kind != "folder"]
        if in_git_folder(path) or not files:
            continue
        names = f"a/{path}" if before else "/dev/null", f"b/{path}" if after else "/dev/null"
        if any(
            b"\0" in each.data or each.data.count(b"\n") > MAX_LINES or len(each.data) > MAX_CHARACTERS
            for each in files
        ):
            part = [f"--- {names[0]}", f"+++ {names[1]}", "(binary, or too long to show)"]
        else:
            old, new = (file.text.splitlines() if file else [] for file in (before, after))
            part = list(difflib.unified_diff(old, new, *names, lineterm=""))
        lines += part or [f"--- {names[0]}", f"+++ {names[1]}", "(no line differs)"]
        if (size := size + sum(map(len, part)) + 100) > MAX_CHARACTERS:
            lines.append("(further changes are not shown)")
            break
    return "\n".join(lines)
