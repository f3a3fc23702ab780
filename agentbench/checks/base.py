"""What a check is, and what it gets to see."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, ClassVar, NamedTuple, Self

import regex
from pydantic import AfterValidator, BeforeValidator, Field

from agentbench.records.base import Record, Text
from agentbench.records.files import Tree, overlay
from agentbench.records.suite import Task
from agentbench.records.trial import Trace

if TYPE_CHECKING:
    from agentbench.sandbox.cell import Cell

REGEX_TIMEOUT_S = 5


class Outcome(NamedTuple):
    value: float | None
    """From 0 to 1 (a bool will do), or None when only a judge or a person can tell."""
    reason: str
    tampered: bool = False


@dataclass
class Evidence:
    """What a trial left behind."""

    task: Task
    trace: Trace
    metrics: dict[str, float] = field(default_factory=dict)
    base: Tree = field(default_factory=dict)
    """The workspace before the subject touched it."""
    checked: Tree = field(default_factory=dict)
    """What code is run on: the subject's work, with the fixture's own tests and the hidden files."""
    cell: "Cell | None" = None
    tampered: list[str] = field(default_factory=list)
    """Tests, or their configuration, that were changed without leave."""

    @property
    def answer(self) -> str:
        """The last reply, with any thinking that was written into it."""
        return self.trace.answer

    @cached_property
    def files(self) -> Tree:
        """The workspace as the subject left it."""
        return overlay(self.base, self.trace.changes)

    def fresh_cell(self, extra: Tree | None = None) -> "Cell":
        """A sandbox whose workspace holds `checked` and nothing that an earlier check left."""
        assert self.cell, "only a check with runs_code gets a sandbox"
        self.cell.lay(overlay(self.checked, extra) if extra else self.checked)
        return self.cell


class Check(Record):
    """A verdict, with a reason, on what a trial left behind. Its fields are its options in a suite file."""

    runs_code: ClassVar[bool] = False
    needs_fixture: ClassVar[bool] = False

    threshold: Annotated[float, Field(gt=0, le=1)] = 1

    def prepare(self, untouched: Evidence, reference: Evidence | None) -> Self:
        """Learn what to expect, once per task. Raises UsageError if the check can't work on this machine."""
        return self

    def run(self, evidence: Evidence) -> Outcome:
        raise NotImplementedError


class SandboxedCheck(Check):
    """A check that runs the subject's code."""

    runs_code: ClassVar[bool] = True
    needs_fixture: ClassVar[bool] = True

    timeout: Annotated[float, Field(gt=0)] = 120


def some_of(names: Sequence[str], separator: str = ", ") -> str:
    return separator.join(names[:3]) + (f"{separator}and {len(names) - 3} more" if len(names) > 3 else "")


def last_lines(output: str) -> str:
    """The end of a command's output, to follow a reason."""
    lines = [line.strip() for line in output.split("\n") if line.strip()]
    return f": {' / '.join(lines[-3:])[-400:]}" if lines else ""


def _not_a_boolean(pattern: object) -> object:
    if isinstance(pattern, bool):
        raise ValueError("was read as a boolean, which loses its case. Put it in quotes")
    return pattern


def _compiles(pattern: str) -> str:
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"is not a valid regular expression ({error})") from None
    return pattern


Pattern = Annotated[Text, BeforeValidator(_not_a_boolean), AfterValidator(_compiles)]


def search(pattern: str, text: str) -> bool:
    """Raises TimeoutError, which fails the check, where the text makes the pattern backtrack for ever."""
    return regex.search(pattern, text, regex.MULTILINE, timeout=REGEX_TIMEOUT_S) is not None
