"""Reads personas: Markdown whose front matter names the tools, or another agent's command."""

import os
import re
import shlex
import shutil
from pathlib import Path

from agentbench.errors import UsageError, suggest
from agentbench.records.subject import Persona, ToolName
from agentbench.sandbox.policy import shebang
from agentbench.suites.document import Document, read_bytes

BUNDLED = Path(__file__).with_name("personas")
MAX_BYTES = 2**20
_FRONT_MATTER = re.compile(r"\s*?---[ \t]*\n(?P<settings>(?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
# Settings that were meant as front matter must not be sent to the model as its prompt.
_UNOPENED = re.compile(r"\s*+(?:[-–—]++[ \t]*+\n)?(?:name|description|tools|command):")
_FOR_COMMANDS = {"requires", "files", "env", "tool_names"}
# What a command can start with that is not on the user's PATH: the shell's own words, and the sandbox's Python.
_PROVIDED = {
    *("cd", "exec", "exit", "export", "eval", "set", "source", ".", "read", "command", "time", "trap", "ulimit"),
    *("if", "for", "while", "until", "case", "python", "python3", "pytest"),
}
_USUAL_TOOL_NAMES: dict[str, ToolName] = {"bash": "shell", "run": "shell"}


def persona_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.md"))


def load_persona(name: str) -> Persona:
    path = BUNDLED / f"{name}.md" if name in persona_names() else Path(name).expanduser()
    if not path.is_file():
        raise UsageError(f"`{name}` is neither a bundled persona nor a file. {suggest(name, persona_names())}")
    try:
        text = re.sub(r"\r\n?", "\n", read_bytes(path, MAX_BYTES).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save the file as UTF-8.") from None
    front = _FRONT_MATTER.match(text)
    if not front and text.lstrip().startswith("---"):
        raise UsageError(f"{path}:1: the front matter is never closed. End it with a line `---`.")
    if not front and _UNOPENED.match(text):
        raise UsageError(f"{path}:1: the front matter is never opened. Start the file with a line `---`.")
    body = text[front.end() if front else 0 :].strip()
    settings = front["settings"] if front else ""
    has_settings = any(line.strip()[:1] not in ("", "#") for line in settings.split("\n"))
    # The blank lines stand for those before the settings, so that errors name the right line.
    padding = "\n" * text.count("\n", 0, front.start("settings") if front else 0)
    document = Document(path, (padding + settings if has_settings else "{}").encode())
    data = document.data
    if isinstance(data, dict):
        if body and "prompt" in data:
            document.fail(["prompt"], "there is a prompt here and another below the front matter. Keep one.")
        if isinstance(data.get("tools"), str):
            data["tools"] = data["tools"].lower().replace(",", " ").split()
        data = {"name": path.stem, "prompt": body} | data
    persona = document.parse(Persona, data)
    if not (persona.prompt or persona.command):
        raise UsageError(f"{path} has no prompt. Write it below the front matter, or give a `command`.")
    for key in sorted(persona.model_fields_set & _FOR_COMMANDS) if not persona.command else []:
        document.fail([key], f"`{key}` is for another agent. Give its `command`, or remove this.")
    for variable in persona.env:
        if not re.fullmatch(r"[^=\s\0]+", variable):
            document.fail(["env", variable], f"`{variable}` is no name for a variable. Write `NAME: value`.")
    persona.files = [os.path.abspath(path.parent / os.path.expanduser(each)) for each in persona.files]
    for each in persona.files:
        if not os.path.exists(each):
            document.fail(["files"], f"there is no {each}. Fix the path.")
    return persona


def command_persona(command: str) -> Persona:
    """For `--agent-command`. The sandbox is shown the command's program, and the files that it names."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        words = command.split()
    program = next((word for word in words if not re.match(r"\w+=", word)), "")
    if not program:
        raise UsageError("--agent-command names no program. Give the command that starts your agent.")
    for word in words:
        elsewhere = word.startswith("~/") or (word == program and "/" in word and not os.path.isabs(word))
        if elsewhere and os.path.isfile(path := os.path.abspath(os.path.expanduser(word))):
            raise UsageError(f"--agent-command runs in the task's workspace, with its own home. Write {path} in full.")
    if os.path.isabs(program) and not shutil.which(program):
        raise UsageError(f"--agent-command: there is no program at {program}. Fix the path, or `chmod +x` it.")
    files = [word for word in words if os.path.isabs(word) and os.path.isfile(word)]
    names = [program, *_run_through_env(shutil.which(program))]
    requires = [name for name in names if re.fullmatch(r"[\w.+-]+", name) and name not in _PROVIDED]
    return Persona(name="command", command=command, requires=requires, files=files, tool_names=_USUAL_TOOL_NAMES)


def _run_through_env(script: str | None) -> list[str]:
    """The `node` of `#!/usr/bin/env node`, which the sandbox's PATH must then have."""
    first, *rest = (shebang(Path(script)) if script else []) or [""]
    return [word for word in rest if not word.startswith("-")][:1] if first.endswith("/env") else []
