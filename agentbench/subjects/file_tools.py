"""read, grep, glob, edit and write. They run outside the sandbox, so they hold its line themselves."""

import difflib
import errno
import math
import os
import time
from pathlib import Path
from typing import Any

import regex

from agentbench.records.files import Tree, in_git_folder, matching
from agentbench.sandbox.cell import Cell
from agentbench.sandbox.workspace import MAX_FILE_BYTES

MAX_REPLY = 6000
"""Characters. Every one of them is paid for again in each later request."""
MAX_LINE = 240
SEARCH_S = 3
MACHINE_TROUBLE = (
    errno.ENOSPC,
    errno.EDQUOT,
    errno.EIO,
    errno.EMFILE,
    errno.ENFILE,
    errno.ENOMEM,
    errno.EROFS,
)


class Refusal(Exception):
    """A well-formed call that can't be carried out, and what to do about it."""


class EditMismatch(Refusal):
    pass


class FileTools:
    def __init__(self, cell: Cell) -> None:
        self._cell, self._root = cell, cell.workspace.root

    def use(self, tool: str, arguments: dict[str, Any]) -> str:
        try:
            reply: str = getattr(self, tool)(**arguments)
        except OSError as error:
            if error.errno in MACHINE_TROUBLE:
                raise
            raise Refusal(f"{arguments.get('path')}: {error.strerror}.") from None
        return reply.encode(errors="replace").decode()

    def read(self, path: str, offset: int = 1, limit: int | None = None) -> str:
        if (target := self._resolve(path)).is_dir():
            return _listing(self._under(target), "files") or "(empty folder)"
        lines = self._text(path).replace("\r\n", "\n").removesuffix("\n").split("\n")
        first = max(offset, 1) if offset >= 0 else max(len(lines) + offset + 1, 1)
        if first > len(lines):
            raise Refusal(f"{path} has only {len(lines)} lines.")
        shown = _fitting(lines[first - 1 :][: limit if limit and limit > 0 else None])
        last = first + len(shown) - 1
        text = "\n".join(shown)
        if len(text) > MAX_REPLY:
            text = f"{text[:MAX_REPLY]}[... the line goes on]"
        if len(shown) == len(lines):
            return text or "(empty file)"
        more = f" Read on with offset {last + 1}." if last < len(lines) else ""
        return f"{text}\n[Lines {first} to {last} of {len(lines)}.{more}]"

    def grep(self, pattern: str, path: str = ".") -> str:
        tree = self._tree()
        names = self._matching(path, tree) if "*" in path else self._under(self._resolve(path))
        if not names:
            raise self._missing(path)
        # Compiling has no time limit, and counted repeats are written out when it does.
        counts = [int(count) or 1 for count in regex.findall(r"\{(\d{1,20})", pattern[:2000])]
        if len(pattern) > 2000 or math.prod(counts) > 10_000:
            raise Refusal("that pattern is too large. Use a simpler one.")
        try:
            search = regex.compile(pattern).search
        except (regex.error, RecursionError, ValueError, KeyError) as error:
            raise Refusal(f"bad regular expression: {error}. Put a \\ before ( [ * + ? to match them.") from None
        found, ends = [], time.monotonic() + SEARCH_S
        for name in names:
            if (file := tree[name]).kind != "link" and b"\0" not in file.data:
                for number, line in enumerate(file.text.split("\n"), 1):
                    try:
                        hit = search(line, timeout=max(ends - time.monotonic(), 1e-6), concurrent=len(line) > 20)
                    except (TimeoutError, MemoryError):
                        raise Refusal("that search takes too long. Use a simpler pattern, or a path.") from None
                    if hit:
                        found.append(f"{name}:{number}:{line[:MAX_LINE]}")
        return _listing(found, "matches") or "No matches."

    def glob(self, pattern: str) -> str:
        return (
            _listing(self._matching(pattern, self._tree()), "files")
            or "No file has such a name. grep looks inside files."
        )

    def edit(self, path: str, old_string: str, new_string: str, replace_all: bool = False) -> str:
        text = self._text(path)
        if not old_string:
            raise EditMismatch("old_string is empty. Give text that is now in the file, to show where the change goes.")
        if "\r\n" in text and (old_string not in text or "\n" not in old_string):
            old_string, new_string = (
                each.replace("\r\n", "\n").replace("\n", "\r\n") for each in (old_string, new_string)
            )
        count = text.count(old_string)
        if not count:
            raise EditMismatch(f"old_string is not in {path}. It must match exactly. {_nearest(text, old_string)}")
        if count > 1 and not replace_all:
            raise EditMismatch(f"old_string is in {path} {count} times. Add lines around it, or set replace_all.")
        if old_string == new_string:
            raise Refusal("old_string and new_string are the same, so nothing changed.")
        if len(text) + count * len(new_string) > MAX_FILE_BYTES:
            raise Refusal(f"that would make {path} too large.")
        self._resolve(path).write_bytes(text.replace(old_string, new_string).encode(errors="surrogateescape"))
        return f"Edited {path}." if count == 1 else f"Edited {path} in {count} places."

    def write(self, path: str, content: str) -> str:
        target = self._resolve(path)
        if target.exists() and not target.is_file():
            raise Refusal(f"{path} is not a plain file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content.encode())
        return f"Wrote {path}."

    def _resolve(self, path: str) -> Path:
        """No sandboxed process is alive between commands, so what this finds can't change before it is used."""
        if "\0" in path or len(path) > 500:
            raise Refusal("that is not a usable path.")
        relative = self._relative(path)
        try:
            target = Path(os.path.realpath(self._root / relative))
        except RecursionError:
            raise Refusal(f"{path} leads through too many links.") from None
        # A loop of links makes realpath give up, and leave the links after it unresolved.
        if not target.is_relative_to(self._root) or os.path.realpath(target) != str(target):
            raise Refusal(f"{path} is outside the project. Use a path relative to its root. {self._near(path)}")
        return target

    def _relative(self, path: str) -> str:
        """Models also write `/src/a.py` for a path from the project's root."""
        root = self._cell.inside.workspace
        if f"{path}/".startswith(f"{root}/"):
            return f".{path.removeprefix(root)}"
        from_root = path.startswith("/") and path.split("/")[1] in ("", *os.listdir(self._root))
        return f".{path}" if from_root else path

    def _text(self, path: str) -> str:
        target = self._resolve(path)
        if not target.exists():
            raise self._missing(path)
        if not target.is_file() or target.stat().st_size > MAX_FILE_BYTES:
            raise Refusal(f"{path} is not a plain file of readable size.")
        if b"\0" in (data := target.read_bytes()):
            raise Refusal(f"{path} is a binary file.")
        return data.decode(errors="surrogateescape")

    def _tree(self) -> Tree:
        tree = self._cell.workspace.read()
        return {path: file for path, file in tree.items() if file.kind != "folder" and not in_git_folder(path)}

    def _under(self, target: Path) -> list[str]:
        prefix = "" if target == self._root else f"{target.relative_to(self._root)}/"
        return sorted(path for path in self._tree() if f"{path}/".startswith(prefix))

    def _matching(self, pattern: str, tree: Tree) -> list[str]:
        if len(pattern) > 500 or pattern.count("*") > 7:
            raise Refusal("that pattern is too large. Use a simpler one.")
        pattern = self._relative(pattern)
        return matching(tree, pattern) or matching(tree, f"**/{pattern}")

    def _missing(self, path: str) -> Refusal:
        return Refusal(f"there is no {path}. {self._near(path)}")

    def _near(self, path: str) -> str:
        names = sorted(self._tree())
        same = [name for name in names if os.path.basename(name) == os.path.basename(path)]
        if len(same) == 1:
            return f'Call again with the path "{same[0]}".'
        if near := same or (names if len(names) <= 12 else difflib.get_close_matches(path, names)):
            return f"There is: {', '.join(near[:12])}"
        return "Find the file with glob."


def _fitting(lines: list[str]) -> list[str]:
    """As many as fit in a reply, and at least one."""
    size = 0
    for index, line in enumerate(lines):
        if (size := size + len(line) + 1) > MAX_REPLY:
            return lines[: index or 1]
    return lines


def _listing(lines: list[str], noun: str) -> str:
    shown = _fitting(lines)
    more = [f"[{len(lines) - len(shown)} more {noun}. Narrow it down.]"] if len(shown) < len(lines) else []
    return "\n".join(shown + more)


def _nearest(text: str, wanted: str) -> str:
    lines, wanted_lines = text.splitlines(), wanted.strip().splitlines() or [""]
    stripped = [line.strip()[:MAX_LINE] for line in lines[:20_000]]
    if not (near := difflib.get_close_matches(wanted_lines[0].strip()[:MAX_LINE], stripped, n=1)):
        return "Read the file, and copy from it."
    start = stripped.index(near[0])
    return "The nearest text is:\n" + "\n".join(lines[start : start + min(len(wanted_lines), 12)])
