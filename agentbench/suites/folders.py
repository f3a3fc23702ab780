"""Reads a fixture, or a folder of hidden files, into memory."""

import os
import stat
import subprocess
from collections.abc import Iterable
from pathlib import Path

from agentbench.errors import UsageError
from agentbench.records.files import File, Tree, is_litter, is_safe, leaves_tree
from agentbench.records.run import STORE_FILE

EMPTY_REPOSITORY = Path(__file__).with_name("empty-repository")
"""git wants one to list files with. A temporary one would be left behind by a kill."""
MAX_FILES = 50_000
MAX_BYTES = 500 * 2**20


def read_folder(folder: Path, without: Iterable[Path] = (), ask_git: bool = True) -> Tree:
    """Its files, less those that git ignores, runs' results, links that lead outside, and `without`."""
    names = _not_ignored(folder) if ask_git else _all(folder)
    unwanted = [str(path.relative_to(folder)) for path in without if folder in path.parents]
    unwanted += [os.path.dirname(name) for name in names if name.endswith(f"/{STORE_FILE}")]
    prefixes = tuple(f"{name}/" for name in unwanted)
    names = [name for name in names if not f"{name}/".startswith(prefixes) and not is_litter(name)]
    advice = "List what the task doesn't need in a .gitignore there."
    if len(names) > MAX_FILES:
        raise UsageError(f"{folder} has more than the limit of {MAX_FILES:,} files. {advice}")
    statuses = {name: os.lstat(path) for name in names if os.path.lexists(path := f"{folder}/{name}")}
    if sum(status.st_size for status in statuses.values()) > MAX_BYTES:
        raise UsageError(f"{folder} is larger than the limit of {MAX_BYTES // 2**20} MiB. {advice}")
    tree = {}
    for name, status in statuses.items():
        if not is_safe(name):
            raise UsageError(f"The name {name!a} in {folder} is too long, or is not UTF-8. Rename it.")
        if stat.S_ISREG(status.st_mode):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                tree[name] = File(file.read(), "executable" if status.st_mode & stat.S_IXUSR else "file")
        elif stat.S_ISLNK(status.st_mode):
            target = os.path.relpath((folder / name).resolve(), (folder / name).parent)
            if not leaves_tree(name, target):
                tree[name] = File(os.fsencode(target), "link")
    return tree


def _all(folder: Path) -> list[str]:
    return sorted(os.path.relpath(f"{top}/{name}", folder) for top, _, names in os.walk(folder) for name in names)


def _not_ignored(folder: Path) -> list[str]:
    names = _git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if not names:
        # It is in no repository, or in one that ignores all of it. Its own .gitignore files still count.
        place = (f"--git-dir={EMPTY_REPOSITORY}", "--work-tree=.")
        names = _git(folder, *place, "ls-files", "-z", "--others", "--exclude-standard")
    files = []
    for name in sorted({name.rstrip("/") for name in names.split("\0")} - {"", "."}):
        if os.path.lexists(f"{folder}/{name}/.git") and not os.path.islink(folder / name):
            files += [f"{name}/{inner}" for inner in _not_ignored(folder / name)]
        else:
            files.append(name)
    return files


def _git(folder: Path, *arguments: str) -> str:
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        return os.fsdecode(subprocess.run(command, cwd=folder, env=env, capture_output=True).stdout)
    except FileNotFoundError:
        raise UsageError("git is needed, and is not on the PATH. Install it, then run this again.") from None
