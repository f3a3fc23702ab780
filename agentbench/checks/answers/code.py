"""The Python code in a reply. It is parsed here, and never run."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from agentbench.records.replies import without_thinking

_FENCE = re.compile(r"(?P<lead>[^`~]*+)(?P<fence>`{3,}+|~{3,}+) *+(?P<language>[\w+#-]*+)[^`]*+")
_PYTHON = re.compile(r"(?:i?py(?:thon)?[\d.]*|code)?", re.IGNORECASE)
_STATEMENT = re.compile(
    r"(?:async def|def|class) \w+ *[(:\[]|import \w|from [\w.]+ import |@\w"
    r"|\w+(?:: [^=]{1,80})? = |[A-Z_]++[.\[]\S"
)
_PROSE = re.compile(
    r"[^\sa-z_#)\]}\"']|(?!(?:for|while|if|elif|with|return|assert|raise|del|except)\b)[a-z']++ [a-z']++ \w"
)
_QUOTES_OLD_CODE = re.compile(r"\b(?:original|buggy|broken|before|old|previous|wrong|incorrect)\b", re.IGNORECASE)
_OFFERS_NEW_CODE = re.compile(r"(?i)\b(?:fix|correct|after|new|updat|revis|improv|final|solution|replac|remov)")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_EXAMPLE_NAMES = {"print", "input", "exit", "__name__", "unittest", "doctest", "pytest"}


class Block(NamedTuple):
    text: str
    language: str = ""
    lead: str = ""
    """The line of prose that introduces it."""


def fenced_blocks(text: str) -> Iterator[Block]:
    """Markdown's code blocks. The last may lack its closing fence."""
    fence, language, lead, nested = "", "", "", ""
    lines: list[str] = []
    for line in text.replace("\r\n", "\n").split("\n"):
        if not fence:
            if opening := _FENCE.fullmatch(line):
                fence, language, lines = opening["fence"], opening["language"], []
                line = opening["lead"]
                nested = " " * (len(line) + 4) + fence  # as in a docstring's example
            lead = line.strip() or lead
        elif line.rstrip().endswith(fence) and nested not in line:
            lines.append(line.rstrip().rstrip(fence[0]))
            yield Block(textwrap.dedent("\n".join(lines)).strip("\n"), language, lead)
            fence = lead = ""
        else:
            lines.append(line)
    if fence and any(lines):
        yield Block(textwrap.dedent("\n".join(lines)).strip("\n"), language, lead)


def _bare_blocks(text: str) -> Iterator[Block]:
    """Runs of lines that look like Python, between lines of prose."""
    lead = ""
    lines: list[str] = []
    for line in [*text.replace("\r\n", "\n").split("\n"), "The end."]:
        if _STATEMENT.match(line) or (lines and not _PROSE.match(line)):
            lines.append(line)
        elif line.strip():
            if lines:
                yield Block("\n".join(lines).rstrip(), lead=lead)
            lead, lines = line, []


def parse(code: str) -> ast.Module:
    """Raises SyntaxError for all that Python would refuse to compile."""
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(code, "<reply>", "exec", dont_inherit=True)  # finds more than the parser does
            return ast.parse(code)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "nested too deeply") from None


def _statements(code: str) -> list[ast.stmt]:
    try:
        return parse(code).body
    except SyntaxError:
        return []


def _python_blocks(said: str) -> list[Block]:
    if said.startswith("`") and said.count("`") in (2, 6) and "\n" not in said:
        said = said.strip("`")
    if _statements(said):
        return [Block(said)]
    fenced = list(fenced_blocks(said))
    return [block for block in fenced if _PYTHON.fullmatch(block.language)] or fenced


def _offered(blocks: list[Block], name: str) -> Block | None:
    """The last block that defines the name, unless it is a stub or is shown as the old code."""
    definition = re.compile(rf"^(?:(?:async )?def|class) +{name}\b|^{name} *= *lambda\b", re.MULTILINE)
    defining = [block for block in blocks if definition.search(block.text)]
    offered = [
        block
        for block in defining
        if not block.text.endswith((":", " ..."))
        and (_OFFERS_NEW_CODE.search(block.lead) or not _QUOTES_OLD_CODE.search(block.lead))
    ]
    return (offered or defining)[-1] if defining else None


def _names(statement: ast.stmt, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    if isinstance(statement, _IMPORTS):
        return {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
    return _names(statement, ast.Store)


def _free(statement: ast.stmt) -> set[str]:
    """The names that it takes from outside."""
    parameters = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    return _names(statement, ast.Load) - _names(statement, ast.Store) - parameters


def _without_examples(statements: list[ast.stmt], function: str) -> list[ast.stmt]:
    """Drops what only tries the function out, where a slip or an `input()` would break the import."""
    tainted = {function, *_EXAMPLE_NAMES}
    needed = {function}.union(*(_free(statement) for statement in statements if function in _bound(statement)))
    kept = []
    for statement in statements:
        uses, bound = _free(statement) & tainted, _bound(statement)
        if isinstance(statement, _DEFINITIONS):
            tainted |= bound if function in uses else set()
        elif not bound & needed and (uses or isinstance(statement, ast.Assert)):
            tainted |= bound
            continue
        kept.append(statement)
    return kept


def _borrowed(statements: list[ast.stmt], others: list[Block]) -> list[ast.stmt]:
    """The imports, constants and helpers that the statements need and other blocks hold."""
    offered = [statement for block in others for statement in _statements(block.text)]
    supply = {name: statement for statement in offered for name in _bound(statement)}
    for statement in statements:
        for name in _bound(statement):
            supply.pop(name, None)
    needed: set[ast.stmt] = set()
    pending = list(statements)
    while pending:
        for name in _free(pending.pop()):
            if (source := supply.pop(name, None)) and source not in needed:
                needed.add(source)
                pending.append(source)
    return [statement for statement in offered if statement in needed]


def code_of(reply: str, function: str | None = None) -> str:
    """The code that a reply offers, or "" if it has none.

    That is the last block that defines `function` (without one, anything). With `function`, examples of
    its use are left out, and what it needs from other blocks is put in front.
    """
    said = without_thinking(reply)
    name = re.escape(function) if function else r"\w+"
    blocks = _python_blocks(said)
    if not (main := _offered(blocks, name)):
        bare = list(_bare_blocks(said))
        if main := _offered(bare, name):
            blocks = [*blocks, *bare]
        elif not (main := max(blocks or bare, key=lambda block: len(block.text), default=None)):
            return ""
    if not function or not (written := _statements(main.text)):
        return main.text
    statements = _without_examples(written, function)
    statements = _borrowed(statements, [block for block in blocks if block is not main]) + statements
    if statements == written:
        return main.text
    statements.sort(key=lambda statement: getattr(statement, "module", None) != "__future__")
    try:
        return "\n".join(map(ast.unparse, statements))
    except RecursionError:
        return main.text
