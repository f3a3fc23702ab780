"""Checks on the form of an answer."""

import ast
import re
from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from agentbench.checks.answers import wording
from agentbench.checks.answers.code import code_of, fenced_blocks, parse
from agentbench.checks.answers.extract import explicit_answer
from agentbench.checks.base import Check, Evidence, Outcome, Pattern, search
from agentbench.records.base import OneOrMore
from agentbench.records.replies import without_thinking

COMMIT_TYPES = ["build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test"]

_HEADER = re.compile(r"(?P<type>[A-Za-z]++)(?:\([^()\n]++\))?!?: (?P<description>\S.*)")
_INTRODUCTION = re.compile(r"(?:[^\n]*:[* ]*+\n\s*+|[*# ]*+commit message[*]*+:[*\s]*+)", re.IGNORECASE)
_CODE_EXPRESSIONS = (ast.Call, ast.Lambda, ast.comprehension)


class Regex(Check):
    """Passes when the pattern is found in the final answer or, if the reply marks none, anywhere in it."""

    pattern: Pattern

    @property
    def expected_text(self) -> str:
        return f"/{self.pattern}/"

    def run(self, evidence: Evidence) -> Outcome:
        said = without_thinking(evidence.answer)
        if not said:
            return Outcome(0, "no answer")
        answer = explicit_answer(said, firm=True)
        forms = [answer, wording.plain(answer), f"FINAL ANSWER: {wording.plain(answer)}"] if answer else [said]
        if any(search(self.pattern, form) for form in forms):
            return Outcome(1, f"matches {wording.shown(self.pattern)}")
        return Outcome(0, f"no match for {wording.shown(self.pattern)} in {wording.shown(forms[0])}")


class ConventionalCommit(Check):
    """Passes when the answer is one Conventional Commits message, of one of the `types`."""

    types: Annotated[OneOrMore[wording.Phrase], Field(min_length=1)] = COMMIT_TYPES

    @property
    def expected_text(self) -> str:
        return f"{'|'.join(self.types)}(scope): description"

    def run(self, evidence: Evidence) -> Outcome:
        said = without_thinking(evidence.answer)
        said = explicit_answer(said, firm=True) or said
        if not _header(said) and (block := next(fenced_blocks(said), None)):
            message = block.text.strip()
        else:
            introduction = _INTRODUCTION.match(said)
            message = said[introduction.end() :] if introduction and not _header(said) else said
        lines = message.splitlines()
        header = _header(message)
        if not header or not re.search(r"\w", re.sub(r"<[\w ]*+>", "", header["description"])):
            return wording.wrong(lines[0] if lines else "", "type(scope): description")
        if header["type"].lower() not in map(str.lower, self.types):
            return Outcome(0, f"the type is {wording.shown(header['type'])}, not {' or '.join(self.types)}")
        headers = {found[0] for line in said.splitlines() if (found := _header(line))}
        if any(re.split(r"\W", other)[0] in (*COMMIT_TYPES, *self.types) for other in headers - {header[0]}):
            return Outcome(0, "offers more than one message")
        if lines[1:] and lines[1].strip():
            return Outcome(0, "no blank line between the subject and the body")
        return wording.right(header[0])


def _header(message: str) -> re.Match[str] | None:
    line = message.partition("\n")[0].strip()
    header = _HEADER.fullmatch(re.sub(r"(?<=:)\*\*|\*\*(?=:)", "", line).strip("*`\"'"))
    # `Note: ...` and `Sure: ...` have the same shape.
    return header if header and (header["type"].islower() or header["type"].lower() in COMMIT_TYPES) else None


class Compiles(Check):
    """Passes when the reply holds Python code that compiles. The code is never run."""

    def run(self, evidence: Evidence) -> Outcome:
        try:
            module = parse(code_of(evidence.answer))
        except SyntaxError as error:
            return Outcome(0, f"does not compile: {error.msg} (line {error.lineno or 1})")
        if not any(map(_is_code, module.body)):
            return Outcome(0, "holds no Python code")
        return Outcome(1, "compiles")


def _is_code(statement: ast.stmt) -> bool:
    """`Sorry`, `it is fine` and `Answer: yes` are valid Python too."""
    if isinstance(statement, ast.Expr):
        if isinstance(call := statement.value, ast.Call) and isinstance(call.func, ast.Name):
            return not call.func.id.istitle()
        return any(isinstance(node, _CODE_EXPRESSIONS) for node in ast.walk(statement))
    if isinstance(statement, ast.AnnAssign):
        return statement.value is not None
    return not isinstance(statement, ast.Pass)


class Length(Check):
    """Passes at the target length. Its value falls evenly to 0 at no text and at twice the target."""

    target: PositiveInt
    unit: Literal["chars", "words"] = "chars"

    @property
    def expected_text(self) -> str:
        return f"{self.target} {self.unit}"

    def run(self, evidence: Evidence) -> Outcome:
        said = without_thinking(evidence.answer)
        length = len(said.split() if self.unit == "words" else said)
        value = max(0, self.target - abs(length - self.target)) / self.target
        return Outcome(value, f"{length} {self.unit}, for a target of {self.target}")
