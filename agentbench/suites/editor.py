"""Edits a suite's text and keeps its comments."""

import codecs
import io
import itertools
import re
import textwrap
from pathlib import Path
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.anchor import Anchor
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, FoldedScalarString, LiteralScalarString, ScalarString

from agentbench.errors import UsageError
from agentbench.suites.document import Document, Location
from agentbench.suites.writing import as_yaml

USE_YAML = "Make this change in the YAML itself."
_PREAMBLE = re.compile(r"(?:[ \t]*(?:#.*)?\n|---[ \t]*\n)*")
_FITS_A_BLOCK = re.compile(r"(?=\S)[^\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]*\S\n?")


class Editor:
    """ruamel.yaml hangs a comment on the value above it, but one above a task is about that task.

    So those lines are taken out before it parses, move with their task, and are put back afterwards.
    """

    def __init__(self, path: Path, source: str) -> None:
        self._path = path
        self._before = Document(path, source.encode()).data
        preamble = _PREAMBLE.match(source)
        self._preamble = preamble[0] if preamble else ""
        lines = source.removeprefix(self._preamble).removesuffix("\n").split("\n")
        try:
            starts, self._indent = _task_lines(lines)
            self._headings = [_take_heading(lines, start, self._indent) for start in reversed(starts)][::-1]
            self.root = self._yaml().load("\n".join([*lines, ""]))
        except (YAMLError, yaml.YAMLError, ValueError) as error:
            raise UsageError(f"This file can't be edited safely: {str(error).splitlines()[0]}. {USE_YAML}") from None
        self._origins: list[int | None] = list(range(len(self.root["tasks"])))
        """Where each task that must come out unchanged stood before."""
        self._headings = self._headings or [[] for _ in range(len(self._origins) + 1)]

    def get(self, location: Location) -> Any:
        node = self.root
        for part in location:
            node = node[_key(node, part)]
        return node

    def set(self, location: Location, value: Any) -> None:
        """None removes the key."""
        node, in_brackets = self.root, self.root.fa.flow_style()
        for part in location[:-1]:
            node = _own(node, _key(node, part))
            in_brackets = in_brackets or node.fa.flow_style()
        if location[0] == "tasks":
            self._origins[int(location[1])] = None
        key = _key(node, location[-1])
        if value is None:
            node.pop(key, None)
            return
        old = node.get(key)
        if type(value) is str and not value.isprintable():
            # A comment at the end of the line would land inside a block.
            room = key not in node.ca.items or isinstance(old, LiteralScalarString | FoldedScalarString)
            as_block = "\n" in value and room and not in_brackets and _FITS_A_BLOCK.fullmatch(value)
            value = LiteralScalarString(value) if as_block else DoubleQuotedScalarString(value)
        elif type(value) is str and in_brackets:
            value = _bracketed(value)
        elif type(value) is list:
            value = CommentedSeq(map(_bracketed, value))
            value.fa.set_flow_style()
        if isinstance(old, ScalarString):
            # Or ruamel.yaml would give the new text the old one's style.
            node[key] = None
        node[key] = value

    def insert(self, index: int, task: Any) -> None:
        self._arrange([*range(index), task, *range(index, len(self._origins))])

    def remove(self, index: int) -> None:
        self._arrange([each for each in range(len(self._origins)) if each != index])

    def move(self, index: int, to: int) -> None:
        order = [each for each in range(len(self._origins)) if each != index]
        self._arrange([*order[:to], index, *order[to:]])

    def text(self) -> str:
        lines = self.dump(self.root).removesuffix("\n").split("\n")
        try:
            starts, _ = _task_lines(lines)
        except yaml.YAMLError:
            raise UsageError(f"This can't be written safely. {USE_YAML}") from None
        for start, heading in reversed(list(zip(starts, self._headings, strict=False))):
            lines[start:start] = heading
        source = self._preamble + "\n".join([*lines, ""])
        tasks = Document(self._path, source.encode()).data["tasks"]
        for task, origin in zip(tasks, self._origins, strict=True):
            if origin is not None and task != self._before["tasks"][origin]:
                raise UsageError(f"That would also change task {task.get('id')}, which shares an anchor. {USE_YAML}")
        return source

    def dump(self, node: Any) -> str:
        out = io.StringIO()
        writer = self._yaml()
        writer.indent(mapping=2, sequence=self._indent + 2, offset=self._indent)
        writer.dump(node, out)
        return out.getvalue().removesuffix("...\n")

    def excerpt(self, location: Location) -> str:
        """A value as YAML. It is written at its own depth first, since comments keep their column."""
        node = self.get(location)
        for part in reversed(location):
            node = [node] if isinstance(part, int) else {part: node}
        keys = sum(isinstance(part, str) for part in location)
        key_line, _, below = self.dump(node).split("\n", keys - 1)[-1].partition("\n")
        beside = key_line.partition(":")[2].strip()
        return (f"{beside}\n{below}" if beside else textwrap.dedent(below)).strip("\n")

    def parse(self, label: str, text: str, depth: int = 0) -> Any:
        """YAML that was typed into one field, for a location of that length."""
        # It has the limits, and the better messages.
        Document(Path(label), text.encode())
        try:
            return _without_anchors(self._yaml().load(textwrap.indent(text, " " * (2 * depth - 2 + self._indent))))
        except (YAMLError, ValueError) as error:
            raise UsageError(f"{label}: {str(error).splitlines()[0]}. Put it in quotes.") from None

    def _arrange(self, order: list[Any]) -> None:
        """Each is a task's present index, or a new task."""
        tasks, headings = self.root["tasks"], self._headings
        blanks = [list(itertools.takewhile(lambda line: not line.strip(), each)) for each in headings[:-1]]
        arranged, self._headings = CommentedSeq(), []
        for place, each in enumerate(order):
            old = type(each) is int
            arranged.append(tasks[each] if old else each)
            # The blank lines between tasks stay where they were.
            gap = blanks[min(place, len(blanks) - 1)] if blanks else []
            self._headings.append(gap + (headings[each][len(blanks[each]) :] if old else []))
        self._headings.append(headings[-1])
        self._origins = [self._origins[each] if type(each) is int else None for each in order]
        self.root["tasks"] = arranged

    @staticmethod
    def _yaml() -> YAML:
        tool = YAML()
        tool.preserve_quotes, tool.width = True, 100_000
        return tool


def with_task(document: Document, task: dict[str, Any]) -> str:
    """The suite's text with one more task. Its line endings and byte-order mark are kept too."""
    try:
        editor = Editor(document.path, document.source.decode("utf-8-sig").replace("\r\n", "\n"))
    except UnicodeDecodeError:
        document.fail(["tasks"], "this file can't be edited safely. Save it as UTF-8, or add the task by hand.")
    editor.insert(len(editor.root["tasks"]), editor.parse("task", as_yaml(task)))
    text = editor.text().replace("\n", "\r\n" if b"\r\n" in document.source else "\n")
    return "\ufeff" * document.source.startswith(codecs.BOM_UTF8) + text


def _task_lines(lines: list[str]) -> tuple[list[int], int]:
    """The line on which each task starts and that after the last, and the column of their dashes."""
    text = "\n".join([*lines, ""])
    root: Any = yaml.compose(text, Loader=yaml.CSafeLoader)
    tasks = next(value for key, value in root.value if key.value == "tasks")
    if tasks.flow_style:
        return [], 2
    marks = [*(task.start_mark for task in tasks.value), tasks.end_mark]
    return [text.count("\n", 0, mark.index) for mark in marks], tasks.start_mark.column


def _take_heading(lines: list[str], start: int, indent: int) -> list[str]:
    """Removes the comments and blank lines above a line. Anything indented further may be a block's text."""
    first = start
    while first and re.fullmatch(rf" {{0,{indent}}}(#.*)?", lines[first - 1]):
        first -= 1
    heading, lines[first:start] = lines[first:start], []
    return heading


def _bracketed(text: str) -> str:
    """Inside brackets, ruamel.yaml leaves bare some text that the suite's own parser needs quoted."""
    return text if re.fullmatch(r"\w[\w ./-]*", text) else DoubleQuotedScalarString(text)


def _key(node: Any, part: str | int) -> Any:
    """ruamel.yaml reads a key such as `1` as a number."""
    return next((key for key in node if str(key) == part), part) if isinstance(node, dict) else part


def _own(parent: Any, key: Any) -> Any:
    """A mapping is copied before it is changed, since other places may share it through an anchor."""
    if isinstance(node := parent[key], CommentedMap):
        node = parent[key] = node.copy()
        setattr(node, Anchor.attrib, Anchor())
    return node


def _without_anchors(node: Any) -> Any:
    """The file may have anchors of the same names."""
    if hasattr(node, "yaml_set_anchor"):
        node.yaml_set_anchor(None)
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else []:
        _without_anchors(child)
    return node
