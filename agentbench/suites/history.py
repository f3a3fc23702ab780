"""Reads a git repository's commits. Nothing here writes to it, or runs its code."""

import base64
import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import git

from agentbench.errors import UsageError
from agentbench.records.files import File, Tree, is_safe, leaves_tree
from agentbench.suites.folders import MAX_BYTES, MAX_FILES

PATCH_FILE = ".reference.patch"
MAX_PATCH_BYTES = 2**20
KINDS: dict[int, Literal["executable", "link"]] = {0o100755: "executable", 0o120000: "link"}

_TRAILER = re.compile(r"^([\w-]+-by|Change-Id|Cc): .*\n?", re.IGNORECASE | re.MULTILINE)


class Unsuitable(Exception):
    """Why a commit can't be a task: a reason that commits may share, and what is particular to this one."""

    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason, self.detail = reason, detail


@dataclass
class Commit:
    repo: git.Repo
    sha: str
    parents: list[str]

    @cached_property
    def message(self) -> str:
        """Without the trailers that name people."""
        message = self.repo.commit(self.sha).message
        text = message.decode(errors="replace") if isinstance(message, bytes) else message
        return _TRAILER.sub("", text.replace("\r\n", "\n")).strip()

    @cached_property
    def paths(self) -> list[str]:
        """What it adds, changes or deletes. A rename is a deletion and an addition."""
        return self._diff("--name-only", "-z").decode(errors="surrogateescape").split("\0")[:-1]

    def before(self) -> Tree:
        blobs = self.repo.commit(self.parents[0]).tree.traverse()
        return _read([blob for blob in blobs if isinstance(blob, git.Blob)])

    def after(self) -> Tree:
        """Only the files that it adds or changes."""
        blobs, changed = self.repo.commit(self.sha).tree.traverse(), set(self.paths)
        return _read([blob for blob in blobs if isinstance(blob, git.Blob) and blob.path in changed])

    def steps(self, without: Iterable[str]) -> list[dict[str, Any]]:
        """A control's steps that make its change."""
        patch = self._diff("--patch", "--binary", "--", *(f":(exclude,literal){path}" for path in without))
        if len(patch) > MAX_PATCH_BYTES:
            raise Unsuitable(f"its change is larger than {MAX_PATCH_BYTES // 2**20} MiB")
        try:
            # git takes an empty line as context, and YAML can show a text as it is only if no line ends in a space.
            content, reader = re.sub(r"(?m)^ $", "", patch.decode()), "cat"
        except UnicodeDecodeError:
            content, reader = base64.encodebytes(patch).decode(), "base64 -d"
        command = f"{reader} < {PATCH_FILE} | git apply --whitespace=nowarn && rm {PATCH_FILE}"
        return [{"write": {"path": PATCH_FILE, "content": content}}, {"shell": {"command": command}}]

    def _diff(self, *options: str) -> bytes:
        # Plumbing, so that no setting of the user's changes its form or runs a program.
        arguments = ("-r", "--no-renames", "--ignore-submodules", self.parents[0], self.sha, *options)
        output: bytes = self.repo.git.diff_tree(*arguments, stdout_as_string=False, strip_newline_in_stdout=False)
        return output


def commits(path: Path) -> Generator[Commit, None, None]:
    """Those that lead to HEAD, newest first."""
    try:
        repo = git.Repo(path, expand_vars=False)
    except git.GitError:
        raise UsageError(f"{path} is not a git repository. Give the top folder of one.") from None
    with repo:
        repo.git.update_environment(GIT_NO_LAZY_FETCH="1")
        try:
            lines = repo.git.rev_list("--parents", "--date-order", "HEAD", "--").splitlines()
        except git.GitCommandError as error:
            raise UsageError(f"{path} has no commits that git can read ({' '.join(error.stderr.split())}).") from None
        for sha, *parents in map(str.split, lines):
            yield Commit(repo, sha, parents)


def _read(blobs: list[git.Blob]) -> Tree:
    if len(blobs) > MAX_FILES or sum(blob.size for blob in blobs) > MAX_BYTES:
        raise Unsuitable("its tree is past the limits of a fixture")
    tree = {}
    for blob in blobs:
        path, file = str(blob.path), File(blob.data_stream.read(), KINDS.get(blob.mode, "file"))
        if not is_safe(path) or ".git" in path.lower().split("/"):
            raise Unsuitable("a file's name can't be used", ascii(path))
        if file.kind != "link" or not leaves_tree(path, file.text):
            tree[path] = file
    return tree
