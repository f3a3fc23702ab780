"""The targets file: the user's machines, their servers, and the models to try on each."""

import fnmatch
import os
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PositiveInt

from agentbench.errors import UsageError, suggest
from agentbench.records.base import OneOrMore, Record, Text
from agentbench.records.subject import Box, Target
from agentbench.servers.address import Address
from agentbench.suites.document import Document, Location

_SECRET_NAME = re.compile(r"(api_?)?key|token|secret|password|auth(orization)?|headers", re.IGNORECASE)
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
_USE_A_VARIABLE = "Keys don't belong in this file. Put it in a variable, and name that with `api_key_env`."


class TargetEntry(Record):
    name: Text
    base_url: Text
    box: Text | None = None
    api_key_env: Text | None = None
    # Read and not used: the kind of server is told by its answers.
    api: Text | None = None
    enrich: Text | None = None


class Profile(Record):
    target: Text
    id: Text
    context: PositiveInt | None = None


class TargetsFile(Record):
    version: Annotated[int, Field(ge=1, le=1)] = 1
    targets: Annotated[list[TargetEntry], Field(min_length=1)]
    boxes: list[Box] = []
    models: list[Profile] = []
    keep_list: OneOrMore[Text] = []

    def resolved(self) -> list[Target]:
        boxes = {box.id: box for box in self.boxes}
        targets = []
        for entry in self.targets:
            address = Address.parse(entry.base_url)
            box = boxes[entry.box] if entry.box else Box(id=address.machine)
            targets.append(Target(name=entry.name, url=address.url, box=box, key_variable=entry.api_key_env))
        return targets

    def keeps(self, model: str) -> bool:
        """Whether the model is left alone unless it is named."""
        return any(fnmatch.fnmatch(model.lower(), glob.lower()) for glob in self.keep_list)


def find_targets_file(given: str | None) -> TargetsFile | None:
    if named := given or os.environ.get("AGENTBENCH_CONFIG"):
        return read_targets_file(Path(named).expanduser())
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    places = (folder / "agentbench" / "targets.yaml", Path("targets.yaml"))
    return next((read_targets_file(path) for path in places if os.path.isfile(path)), None)


def read_targets_file(path: Path) -> TargetsFile:
    document = Document(path)
    _refuse_secrets(document, document.data, [])
    data = document.data
    file = document.parse(
        TargetsFile,
        {key: data[key] for key in data if data[key] is not None} if isinstance(data, dict) else data,
    )
    names = {
        "targets": [target.name for target in file.targets],
        "boxes": [box.id for box in file.boxes],
        "models": [
            f"{profile.id} on {profile.target} at {profile.context or 'the default context'}" for profile in file.models
        ],
    }
    for section, listed in names.items():
        for index, name in enumerate(listed):
            if name in listed[:index]:
                document.fail([section, index], f"`{name}` is listed twice. Remove or rename one.")
    for index, target in enumerate(file.targets):
        _check_target(document, ["targets", index], target, names["boxes"])
    for index, profile in enumerate(file.models):
        if profile.target not in names["targets"]:
            document.fail(
                ["models", index, "target"],
                f"there is no target `{profile.target}`. {suggest(profile.target, names['targets'])}",
            )
    return file


def _check_target(document: Document, at: Location, target: TargetEntry, boxes: list[str]) -> None:
    try:
        address = Address.parse(target.base_url)
    except UsageError as error:
        document.fail([*at, "base_url"], str(error))
    if address.headers or address.query:
        document.fail([*at, "base_url"], f"this URL holds credentials. {_USE_A_VARIABLE}")
    if target.api_key_env and not _VARIABLE.fullmatch(target.api_key_env):
        document.fail([*at, "api_key_env"], f"this is not a variable's name, such as DESKTOP_KEY. {_USE_A_VARIABLE}")
    if target.box and target.box not in boxes:
        document.fail([*at, "box"], f"there is no box `{target.box}`. {suggest(target.box, boxes)}")


def _refuse_secrets(document: Document, value: Any, at: Location) -> None:
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    for key, part in parts:
        if isinstance(key, str) and _SECRET_NAME.fullmatch(key):
            document.fail([*at, key], _USE_A_VARIABLE)
        _refuse_secrets(document, part, [*at, key])
