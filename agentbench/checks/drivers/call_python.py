"""Imports a function, calls it, and reports plain data. It is never told what is expected."""

from __future__ import annotations

import importlib.util
import json
import os
import signal
import sys

# Importing typing would add half to this program's start-up.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class TooSlow(BaseException):
    pass


def give_up(*_: object) -> None:
    raise TooSlow


def load(path: str, function: str) -> Any:
    name = os.path.splitext(os.path.normpath(path))[0].removeprefix("src/").removesuffix("/__init__").replace("/", ".")
    folder = os.path.dirname(os.path.abspath(path))
    sys.path.append(folder)
    if "." in name:
        found: Any = importlib.import_module(name)
    else:
        # By its path, since a module of the standard library may have the same name.
        spec = importlib.util.spec_from_file_location(name, os.path.abspath(path))
        assert spec and spec.loader
        found = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(found)
    for part in function.split("."):
        found = getattr(found, part)
    return found


def attempt(function: Any, call: dict[str, Any], seconds: float) -> str:
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            value = function(*call["args"], **call["kwargs"])
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except TooSlow:
        return json.dumps({"trouble": f"was still running after {seconds:g} s"})
    except Exception as error:
        return json.dumps({"raised": [kind.__name__ for kind in type(error).__mro__], "message": str(error)})
    except SystemExit:
        return json.dumps({"trouble": "tried to exit"})
    try:
        # The encoder reads a subclass's real content, so an overloaded == is of no use.
        return json.dumps({"returned": value})
    except (TypeError, ValueError, RecursionError):
        return json.dumps({"trouble": f"returned a {type(value).__name__}, which is not plain data"})


def main(job: dict[str, Any]) -> None:
    reports = os.open(job["reports"], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.environ["PYTHONPATH"] = os.environ.pop("WORKSPACE_PATH")
    sys.path[:1] = os.environ["PYTHONPATH"].split(":")
    signal.signal(signal.SIGALRM, give_up)
    try:
        function = load(job["path"], job["function"])
    except BaseException as error:
        os.write(reports, json.dumps({"unloadable": f"{type(error).__name__}: {error}"}).encode())
        return
    for call in job["calls"]:
        os.write(reports, attempt(function, call, job["seconds"]).encode() + b"\n")


if __name__ == "__main__":
    with open(sys.argv.pop()) as order:
        main(json.load(order))
    os._exit(0)
