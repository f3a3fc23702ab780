"""A folder's content, held in memory."""

import functools
import posixpath
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple


class File(NamedTuple):
    data: bytes
    kind: Literal["file", "executable", "link", "folder"] = "file"
    """A link's data is its target. Only empty folders are listed."""

    @property
    def text(self) -> str:
        return self.data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


Tree = dict[str, File]
"""Files by their relative POSIX path."""

Changes = dict[str, File | None]
"""What differs from another tree. None is a deletion."""

FOLDER = File(b"", "folder")

_UNSAFE = re.compile("(^|/)\\.{0,2}(/|$)|[\0\ud800-\udfff]")
_LITTER = re.compile(r"(^|/)(__pycache__|\.(pytest|mypy|ruff)_cache)(/|$)|\.pyc$")


def changes_between(before: Tree, after: Tree) -> Changes:
    changes: Changes = {path: file for path, file in after.items() if before.get(path) != file}
    return changes | dict.fromkeys(before.keys() - after.keys())


def overlay(tree: Tree, changes: Changes | Tree) -> Tree:
    """The tree with the changes laid over it. They win where a file and a folder want one name."""
    merged = dict(tree)
    for path, file in changes.items():
        if file is None:
            merged.pop(path, None)
        else:
            merged[path] = file
    added = [path for path, file in changes.items() if file and path not in tree]
    if not added:
        return merged
    folders = {folder for path in added for folder in parents(path)}
    below = tuple(f"{path}/" for path in added if merged[path] != FOLDER)
    return {path: file for path, file in merged.items() if path not in folders and not path.startswith(below)}


def parents(path: str) -> Iterable[str]:
    while path := path.rpartition("/")[0]:
        yield path


def is_safe(path: str) -> bool:
    """Whether a path stays inside its tree, and can be stored and laid on any machine."""
    return len(path) < 800 and not _UNSAFE.search(path)


def leaves_tree(link: str, target: str) -> bool:
    return f"{posixpath.normpath(posixpath.join(posixpath.dirname(link), target))}/".startswith(("/", "../"))


def is_litter(path: str) -> bool:
    """Caches that tools leave. Compiled code is among them, so none can stand in for a source file."""
    return _LITTER.search(path) is not None


def in_git_folder(path: str) -> bool:
    return path == ".git" or path.startswith(".git/")


def matching(paths: Iterable[str], *globs: str) -> list[str]:
    """The paths that any glob names. `*` stays in one folder, `**` doesn't, and a folder names its content."""
    patterns = [_compile(glob) for glob in globs]
    return sorted(path for path in paths if any(pattern.fullmatch(path) for pattern in patterns))


_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@functools.lru_cache(256)
def _compile(glob: str) -> "re.Pattern[str]":
    def translate(token: re.Match[str]) -> str:
        text = token[0]
        if len(text) > 1 and text[0] == "{":
            return f"(?:{'|'.join(map(re.escape, text[1:-1].split(',')))})"
        if len(text) > 1 and text[0] == "[":
            return text.replace("[!", "[^", 1)
        return _WILDCARDS.get(text) or re.escape(text)

    glob = glob.removeprefix("./").rstrip("/")
    tokens = r"\*\*/|\*\*|\{[^{}*]*\}|\[!?(?:[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d|[\w.])+\]|."
    body = ".*" if glob in ("", ".") else re.sub(tokens, translate, glob, flags=re.DOTALL)
    content = "" if any(wildcard in glob.rpartition("/")[2] for wildcard in "*?") else "(?:/.*)?"
    return re.compile(body + content, re.DOTALL)
