"""What is measured, and where it runs."""

from typing import Literal

from pydantic import PositiveInt

from agentbench.records.base import OneOrMore, Record, Text
from agentbench.records.command import Command
from agentbench.records.recording import Recording
from agentbench.records.trial import SubjectKind

ToolName = Literal["read", "grep", "glob", "edit", "write", "shell"]
TOOL_NAMES: list[ToolName] = ["read", "grep", "glob", "edit", "write", "shell"]


class Persona(Record):
    """A system prompt with its tools, or another agent's command."""

    name: Text
    description: Text | None = None
    prompt: Text = ""
    tools: OneOrMore[ToolName] = TOOL_NAMES
    command: Text | None = None
    requires: OneOrMore[Text] = []
    files: OneOrMore[Text] = []
    """Files and folders outside the workspace that the command may read."""
    env: dict[str, Text] = {}
    tool_names: dict[str, ToolName] = {}
    """What the other agent's tools count as."""


class Box(Record):
    """A machine that serves models."""

    id: Text
    hardware: Text | None = None
    vram_gb: float | None = None
    usage_class: Literal["tight", "broad"] = "broad"
    busy: bool = False


class Target(Record):
    """A model server. Its URL is kept without credentials, and its key only as a variable's name."""

    name: str
    url: str
    box: Box
    key_variable: str | None = None
    vendor: str | None = None


class Model(Record):
    """A model as its server lists it."""

    name: str
    digest: str | None = None
    family: str | None = None
    parameters: str | None = None
    quantisation: str | None = None
    size_bytes: int | None = None
    max_context: int | None = None
    tools: bool | None = None
    chats: bool = True
    remote: bool = False
    """The server only passes requests on, so this machine's hardware says nothing about it."""


class Serving(Record):
    """How a subject's model was really served."""

    model: Model
    server: str | None = None
    server_version: str | None = None
    context: int | None = None
    """The size read back from the server, where it tells."""
    memory_bytes: int | None = None
    vram_bytes: int | None = None
    load_s: float | None = None
    hardware: str | None = None
    """A label that is safe to publish."""
    price: tuple[float, float] | None = None
    """Of a baseline: US dollars for a million tokens, in and out."""
    tools_advice: str | None = None
    beside: list[str] = []
    """Other models that were in memory at the same time."""
    refused_settings: list[str] = []
    problem: str | None = None
    """Why it was set aside."""


class Subject(Record):
    label: str
    kind: SubjectKind
    model: str
    target: str | None = None
    context: PositiveInt | None = None
    persona: Persona | None = None
    baseline: bool = False
    command: Command | None = None
    recording: Recording | None = None
