"""Writes suites as YAML that reads back the same."""

from dataclasses import dataclass, field
from typing import Any

import yaml

from agentbench.records.base import WrittenFloat
from agentbench.records.files import Tree
from agentbench.suites.document import scalar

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
