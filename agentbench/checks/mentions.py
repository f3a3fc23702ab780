"""Keywords in a text that is prose, and not an answer to a question."""

from agentbench.checks.answers import wording
from agentbench.checks.answers.phrases import KeywordAll
from agentbench.checks.base import Evidence, Outcome


class Mentions(KeywordAll):
    """Like `keyword_all`, but on the whole reply, whatever it marks as its answer and whatever it denies."""

    case_sensitive: bool = False

    def run(self, evidence: Evidence) -> Outcome:
        text = wording.unified(evidence.answer).casefold()
        mentions = zip(self.keywords, self._mentions(), strict=True)
        missing = [
            wording.shown(keyword)
            for keyword, mention in mentions
            if not mention.search(text) or (self.case_sensitive and keyword not in evidence.answer)
        ]
        reason = f"lacks {', '.join(missing)}" if missing else "has every keyword"
        return Outcome(1 - len(missing) / len(self.keywords), reason)
