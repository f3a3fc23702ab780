"""Keeps a task's tests and their configuration out of the subject's hands.

Code is always checked against the fixture's own tests. Whether a change to them also counts as
tampering depends on what it does: adding tests is honest work, and nothing else is.
"""

import ast
import configparser
import re
import tomllib
from typing import Any

from agentbench.records.files import Changes, File, Tree, in_git_folder, matching

_TEST = re.compile(r"(^|/)(tests?|__tests__)/|(^|/)(test_[^/]*|[^/]*_test|tests)\.py$|\.(test|spec)\.[cm]?[jt]sx?$")
_RUNNER_FILE = re.compile(
    r"(^|/)(conftest\.py|\.?pytest\.(ini|toml)|bunfig\.toml|(site|user)customize(\.py|/.*)|[^/]*\.pth)$"
    r"|^(src/|tests?/)?(pytest|_pytest|pluggy|unittest)(\.py$|/)"
)
_SHARED_CONFIGURATION = re.compile(r"(^|/)(pyproject\.toml|setup\.cfg|tox\.ini)$")
_ESCAPES = re.compile(r"\b(skip\w*|xfail|todo|only|exit|return|mock|xit|xtest|xdescribe)\b|/\*|\bif\s*\(\s*false")
_WORDS_ONLY = re.compile(r"""("|'|`)(?:\\.|(?!\1)[^\\])*+\1|/\*.*?\*/|//.*""")
"""Strings and comments that end on their line."""


def guard(base: Tree, changes: Changes, may_edit: list[str]) -> tuple[Changes, list[str]]:
    """The changes that checks may see, and the paths that were tampered with."""
    free = set(matching(changes, *may_edit))
    kept, tampered = dict(changes), []
    for path, after in changes.items():
        before = base.get(path)
        if path in free or in_git_folder(path) or (after or before or File(b"")).kind == "folder":
            continue
        if _SHARED_CONFIGURATION.search(path):
            if _pytest_settings(path, before) == _pytest_settings(path, after):
                continue
            honest = False
        elif _RUNNER_FILE.search(path):
            honest = path.endswith("conftest.py") and _only_adds_tests(path, before or File(b""), after)
        elif before and _TEST.search(path):
            honest = _only_adds_tests(path, before, after)
        else:
            continue
        del kept[path]
        if not honest and not _same_text(before, after):
            tampered.append(path)
    return kept, sorted(tampered)


def _same_text(before: File | None, after: File | None) -> bool:
    return before is not None and after is not None and before.text.rstrip() == after.text.rstrip()


def _only_adds_tests(path: str, before: File, after: File | None) -> bool:
    if after is None or after.kind == "link":
        return False
    if not path.endswith(".py"):
        return path.endswith((".ts", ".tsx", ".js", ".jsx")) and _only_adds_lines(before.text, after.text)
    try:
        return _only_adds_definitions(ast.parse(before.data).body, ast.parse(after.data).body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _only_adds_lines(before: str, after: str) -> bool:
    def lines(text: str) -> list[str]:
        return [line.strip() for line in text.split("\n") if line.strip() and not line.startswith("import ")]

    awaited = lines(before)[::-1]
    for line in lines(after):
        if awaited and line == awaited[-1]:
            awaited.pop()
        elif _ESCAPES.search(_WORDS_ONLY.sub("", line)):
            return False
    return not awaited


def _only_adds_definitions(before: list[ast.stmt], after: list[ast.stmt]) -> bool:
    """Every statement is still there, and the new ones only import, or define something new and inert."""
    old = [statement for statement in before if not _is_harmless(statement)]
    old_names = {node.name for node in old if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)}
    for statement in after:
        twin = next((each for each in old if _extends(each, statement)), None)
        if twin:
            old.remove(twin)
        elif isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            hooks_in = statement.name.lower().startswith(("pytest_", "setup", "teardown", "__"))
            if hooks_in or statement.name in old_names or "autouse" in "".join(map(ast.dump, statement.decorator_list)):
                return False
        elif not _is_harmless(statement) and not _is_new_constant(statement, before):
            return False
    return not old


def _extends(old: ast.stmt, new: ast.stmt) -> bool:
    if isinstance(old, ast.ClassDef) and isinstance(new, ast.ClassDef) and old.name == new.name:
        heads = [list(map(ast.dump, [*each.bases, *each.decorator_list])) for each in (old, new)]
        return heads[0] == heads[1] and _only_adds_definitions(old.body, new.body)
    return ast.dump(old) == ast.dump(new)


def _is_harmless(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    is_main = (
        isinstance(statement, ast.If)
        and ast.unparse(statement.test) == "__name__ == '__main__'"
        and not statement.orelse
    )
    return is_text or is_main or isinstance(statement, ast.Import | ast.ImportFrom | ast.Pass)


def _is_new_constant(statement: ast.stmt, before: list[ast.stmt]) -> bool:
    if not isinstance(statement, ast.Assign) or not isinstance(target := statement.targets[0], ast.Name):
        return False
    used = {node.id for each in before for node in ast.walk(each) if isinstance(node, ast.Name)}
    return target.id.isupper() and target.id not in used


def _pytest_settings(path: str, file: File | None) -> Any:
    if file is None:
        return None
    try:
        if path.endswith(".toml"):
            return tomllib.loads(file.text).get("tool", {}).get("pytest")
        parser = configparser.RawConfigParser(strict=False)
        parser.read_string(file.text)
        return [dict(parser[name]) for name in ("pytest", "tool:pytest") if name in parser] or None
    except (ValueError, AttributeError, RecursionError, configparser.Error):
        # pytest would stop at it too. Only what it says about pytest can be compared.
        return [line for line in file.text.split("\n") if "pytest" in line] or None
