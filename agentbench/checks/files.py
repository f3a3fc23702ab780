"""Checks that only look: at the files, and at the tools that were used."""

from typing import Annotated, ClassVar, Self

from pydantic import Field

from agentbench.checks.base import Check, Evidence, Outcome, Pattern, search, some_of
from agentbench.errors import UsageError
from agentbench.records.base import OneOrMore, Text
from agentbench.records.files import File, Tree, in_git_folder, matching
from agentbench.records.subject import ToolName


class FileCheck(Check):
    needs_fixture: ClassVar[bool] = True

    path: Annotated[OneOrMore[Text], Field(min_length=1)]

    def named_in(self, tree: Tree) -> list[str]:
        """git's own files count only where a glob asks for them."""
        with_git = any(map(in_git_folder, self.path))
        paths = (path for path, file in tree.items() if file.kind != "folder" and (with_git or not in_git_folder(path)))
        return matching(paths, *self.path)

    def differing(self, paths: list[str], evidence: Evidence) -> list[str]:
        return [path for path in paths if not _same(evidence.base.get(path), evidence.files.get(path))]

    def demand_files(self, *trees: Tree) -> Self:
        if not any(map(self.named_in, trees)):
            raise UsageError(f"no file matches {some_of(self.path)}, so it could never fail. Fix its `path`.")
        return self


class Contains(FileCheck):
    """Passes when a matching file holds the pattern."""

    pattern: Pattern

    def holders(self, evidence: Evidence) -> list[str]:
        return [path for path in self.named_in(evidence.files) if search(self.pattern, evidence.files[path].text)]

    def run(self, evidence: Evidence) -> Outcome:
        found = self.holders(evidence)
        return Outcome(bool(found), f"`{self.pattern}` is {'in' if found else 'not in'} {some_of(found or self.path)}")


class Absent(Contains):
    """Passes when no matching file holds the pattern."""

    def run(self, evidence: Evidence) -> Outcome:
        found = super().run(evidence)
        return Outcome(not found.value, found.reason)


class Changed(FileCheck):
    """Passes when a matching file was added, edited or deleted."""

    def run(self, evidence: Evidence) -> Outcome:
        changed = self.differing(self.named_in(evidence.base | evidence.files), evidence)
        return Outcome(
            bool(changed), f"changed {some_of(changed)}" if changed else f"{some_of(self.path)} is as it was"
        )


class Unchanged(FileCheck):
    """Passes when the fixture's own matching files are as they were. A new file doesn't break it."""

    def prepare(self, untouched: Evidence, reference: Evidence | None) -> Self:
        return self.demand_files(untouched.base)

    def run(self, evidence: Evidence) -> Outcome:
        changed = self.differing(self.named_in(evidence.base), evidence)
        return Outcome(not changed, f"changed {some_of(changed)}" if changed else f"{some_of(self.path)} is as it was")


class Used(Check):
    """Passes when one of these tools was called, with valid arguments."""

    needs_fixture: ClassVar[bool] = True

    tools: Annotated[OneOrMore[ToolName], Field(min_length=1)]

    def run(self, evidence: Evidence) -> Outcome:
        used = [tool for tool in self.tools if tool in evidence.trace.tools_used]
        return Outcome(bool(used), f"used {', '.join(used)}" if used else f"never used {' or '.join(self.tools)}")


def _same(before: File | None, after: File | None) -> bool:
    """Line endings and the executable bit aside."""
    if before is None or after is None or before is after:
        return before is after
    same_kind = (before.kind == "link") == (after.kind == "link")
    return same_kind and before.data.replace(b"\r\n", b"\n") == after.data.replace(b"\r\n", b"\n")
