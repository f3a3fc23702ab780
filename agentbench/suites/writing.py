"""Writes suites as YAML that reads back the same."""

import codecs
import io
from dataclasses import dataclass, field
from typing import Any

import yaml

from agentbench.records.base import WrittenFloat
from agentbench.records.files import Tree
from agentbench.suites.document import Document, scalar

ASK_FOR_FINAL_ANSWER = "End with a last line `FINAL ANSWER: ...` that holds only the answer."
QUESTION_DEFAULTS = {"temperature": 0, "runs": 1}
LINE_WIDTH = 4096


@dataclass
class Draft:
    """A suite that is not written yet."""

    suite: dict[str, Any]
    folders: dict[str, Tree] = field(default_factory=dict)
    """By the name that its tasks give as `fixture` or `hidden`."""
    notes: list[str] = field(default_factory=list)


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    style = "|" if "\n" in text else None if isinstance(scalar(text), str) else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(WrittenFloat, lambda dumper, number: dumper.represent_float(float(number)))


def as_yaml(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=LINE_WIDTH)


def with_task(document: Document, task: dict[str, Any]) -> str:
    """The suite's text with one more task. Its comments, quotes and line endings are kept."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    editor, text = YAML(), io.StringIO()
    editor.preserve_quotes, editor.width = True, LINE_WIDTH
    try:
        suite = editor.load(document.source.decode("utf-8-sig").replace("\r\n", "\n"))
        offset = max(suite["tasks"].lc.col - suite.lc.col, 0) if not suite["tasks"].fa.flow_style() else 2
        editor.indent(mapping=2, sequence=offset + 2, offset=offset)
        suite["tasks"].append(editor.load(as_yaml(task)))
        editor.dump(suite, text)
    except (YAMLError, ValueError):
        document.fail(["tasks"], "this file can't be edited safely. Save it as UTF-8, or add the task by hand.")
    edited = text.getvalue().replace("\n", "\r\n" if b"\r\n" in document.source else "\n")
    if Document(document.path, edited.encode()).data != document.data | {"tasks": [*document.data["tasks"], task]}:
        document.fail(["tasks"], "editing this file would change another task. Add the new one by hand.")
    return "\ufeff" * document.source.startswith(codecs.BOM_UTF8) + edited
