"""The check that no rule decides."""

from agentbench.checks.answers.wording import Phrase
from agentbench.checks.base import Check, Evidence, Outcome
from agentbench.records.replies import without_thinking


class Judge(Check):
    """Passes when a judge or a person finds that the answer meets the rubric."""

    rubric: Phrase

    @property
    def expected_text(self) -> str:
        return self.rubric

    def run(self, evidence: Evidence) -> Outcome:
        if not without_thinking(evidence.answer):
            return Outcome(0, "no answer")
        return Outcome(None, "awaits a judge or a person")
