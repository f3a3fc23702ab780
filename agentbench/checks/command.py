"""A shell command as a check."""

import re
from typing import Self

from pydantic import Field

from agentbench.checks.base import Evidence, Outcome, SandboxedCheck, last_lines
from agentbench.errors import UsageError
from agentbench.records.base import Text

_MISSING_PROGRAM = re.compile(r"(?:sh|sh: \d+|line \d+): ([\w.+-]+): (?:command )?not found$", re.MULTILINE)


class Command(SandboxedCheck):
    """Passes when the shell command exits 0."""

    line: Text = Field(alias="run", min_length=1)

    def prepare(self, untouched: Evidence, reference: Evidence | None) -> Self:
        evidence = reference or untouched
        done = evidence.fresh_cell().run(self.line, self.timeout)
        if done.code and (missing := _MISSING_PROGRAM.search(done.output)):
            raise UsageError(
                f"the sandbox has no `{missing[1]}`. Install it, and add `requires: [{missing[1]}]` to the suite."
            )
        return self

    def run(self, evidence: Evidence) -> Outcome:
        done = evidence.fresh_cell().run(self.line, self.timeout)
        return Outcome(done.code == 0, f"the command {done.ending}{last_lines(done.output) if done.code else ''}")
