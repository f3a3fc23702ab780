"""The tools that a model gets, and the replies that tell it how to mend a bad call."""

import json
import re
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from agentbench.records.trial import Attempt, ToolCall
from agentbench.sandbox.cell import Cell
from agentbench.servers.deadline import Deadline
from agentbench.subjects.file_tools import MAX_REPLY, EditMismatch, FileTools, Refusal

COMMAND_S = 120


class Parameter(NamedTuple):
    name: str
    type: str = "string"
    required: bool = True
    description: str | None = None


class Tool(NamedTuple):
    description: str
    parameters: tuple[Parameter, ...]


# Flat, because servers differ in which other schema keywords they show the model.
TOOLS = {
    "read": Tool(
        "Read a file, or list a folder.",
        (
            Parameter("path"),
            Parameter("offset", "integer", False, "First line, from 1"),
            Parameter("limit", "integer", False, "Number of lines"),
        ),
    ),
    "grep": Tool("Search files for a regular expression.", (Parameter("pattern"), Parameter("path", required=False))),
    "glob": Tool("List the files that match a pattern, such as **/*.py.", (Parameter("pattern"),)),
    "edit": Tool(
        "Replace exact text in a file.",
        (
            Parameter("path"),
            Parameter("old_string", description="Text now in the file"),
            Parameter("new_string"),
            Parameter("replace_all", "boolean", False),
        ),
    ),
    "write": Tool("Create a file, or replace all of it.", (Parameter("path"), Parameter("content"))),
    "shell": Tool("Run a shell command in the project's root.", (Parameter("command"),)),
}

_CALL_AS_TEXT = re.compile(
    rf"""<tool_call>|\[TOOL_(CALLS|REQUEST)\]|<\|python_tag\|>|<function=\w|<invoke\ name=
    |["'](name|tool)["']\s*:\s*["']({"|".join(TOOLS)})["']\s*,\s*["'](arguments|parameters|args)["']
    |^[\s`\[]{{0,8}}({"|".join(TOOLS)})\((path|pattern|command)=""",
    re.VERBOSE | re.MULTILINE,
)
# pytest's rules and padding, which cost a token for every few characters.
_DECORATION = re.compile(
    r"(?<=^[=_!-]{3})[=_!-]{5,}+(?= \S)|(?<=\S [=_!-]{3})[=_!-]{5,}$|(?<=\S ) +(?=\[ *\d+%\]$)", re.M
)


class BadCall(Exception):
    pass


def schemas(names: Sequence[str]) -> list[dict[str, Any]]:
    def schema(name: str, tool: Tool) -> dict[str, Any]:
        properties = {
            each.name: {"type": each.type} | ({"description": each.description} if each.description else {})
            for each in tool.parameters
        }
        required = [each.name for each in tool.parameters if each.required]
        parameters = {"type": "object", "properties": properties, "required": required}
        return {"name": name, "description": tool.description, "parameters": parameters}

    return [{"type": "function", "function": schema(name, tool)} for name, tool in TOOLS.items() if name in names]


def looks_like_a_call(text: str) -> bool:
    return _CALL_AS_TEXT.search(text) is not None


def checked_arguments(call: ToolCall, offered: Sequence[str]) -> dict[str, Any]:
    if call.name not in offered:
        raise BadCall(f"there is no tool `{call.name[:80]}`. The tools are: {', '.join(offered)}.")
    parameters = TOOLS[call.name].parameters
    wanted = ", ".join(f'"{each.name}": <{each.type}>' for each in parameters if each.required)
    usage = f"Call {call.name} again, with {{{wanted}}}."
    if call.malformed is not None:
        raise BadCall(f"the arguments were not a valid JSON object. {usage}")
    arguments: dict[str, Any] = {}
    for name, kind, required, _ in parameters:
        value = call.arguments.get(name)
        if value is None or (value == "" and not required):
            if required:
                raise BadCall(f"`{name}` is missing. {usage}")
        # Servers that parse XML calls can only guess at types, so 10 and "10" must mean the same.
        elif kind == "string" and isinstance(value, str | int | float) and not isinstance(value, bool):
            arguments[name] = str(value)
        elif kind == "integer" and re.fullmatch(r"-?[0-9]{1,12}(\.0)?", str(value)):
            arguments[name] = int(float(value))
        elif kind == "boolean" and str(value).lower() in ("true", "false"):
            arguments[name] = str(value).lower() == "true"
        elif name == "command" and isinstance(value, list):
            mended = json.dumps({name: " ".join(map(str, value))[:200]})
            raise BadCall(f"`command` must be one string, not a list. Call shell again, with {mended}.")
        else:
            raise BadCall(f"`{name}` must be one {kind}, not a {type(value).__name__}. {usage}")
    return arguments


def clip(text: str, most: int = MAX_REPLY) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n[... the middle is left out; ask for less ...]\n{text[-most // 2 :]}"


class Toolbox:
    def __init__(self, names: Sequence[str], cell: Cell, deadline: Deadline, attempt: Attempt) -> None:
        self.schemas = schemas(names)
        self._names, self._cell, self._deadline, self._attempt = names, cell, deadline, attempt
        self._files = FileTools(cell)

    def use(self, call: ToolCall) -> str:
        attempt, started = self._attempt, time.monotonic()
        if self._deadline.left_s <= 0:
            return "Not run: time is up."
        try:
            arguments = checked_arguments(call, self._names)
            attempt.trace.tools_used.append(call.name)
            if call.name == "shell":
                return self._shell(**arguments)
            return self._files.use(call.name, arguments)
        except (BadCall, Refusal) as problem:
            if isinstance(problem, BadCall | EditMismatch):
                attempt.count("bad_arguments" if isinstance(problem, BadCall) else "edit_mismatch")
            return clip(f"Error: {problem}")
        finally:
            attempt.add("tools_s", time.monotonic() - started)

    def _shell(self, command: str) -> str:
        done = self._cell.run(command, min(COMMAND_S, self._deadline.left_s))
        output = done.output.rstrip()
        if "===" in output and re.search(r"\b(passed|failed|errors?|no tests ran)\b.* in \d", output[-500:]):
            output = _DECORATION.sub("", output)
        ending = f"[The command {done.ending}.]" if done.code or done.stopped else ""
        return f"{clip(output)}\n{ending}".strip("\n") or "(no output)"
