"""Checks on what a model answered. A reply that could be read two ways never passes."""

from agentbench.checks.answers.documents import JsonSchema
from agentbench.checks.answers.forms import Compiles, ConventionalCommit, Length, Regex
from agentbench.checks.answers.judge import Judge
from agentbench.checks.answers.lists import List, Recall
from agentbench.checks.answers.numeric import Fraction, Number
from agentbench.checks.answers.phrases import AcceptedText, Exact, KeywordAll, KeywordAny
from agentbench.checks.base import Check

CHECKS: dict[str, type[Check]] = {
    "number": Number,
    "fraction": Fraction,
    "list": List,
    "exact": Exact,
    "text": AcceptedText,
    "keyword_all": KeywordAll,
    "keyword_any": KeywordAny,
    "regex": Regex,
    "json_schema": JsonSchema,
    "conventional_commit": ConventionalCommit,
    "compiles": Compiles,
    "length": Length,
    "judge": Judge,
    "recall": Recall,
}
