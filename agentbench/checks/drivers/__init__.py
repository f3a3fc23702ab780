"""Small programs that run beside a model's code in the sandbox, and report in JSON lines."""

import functools
import json
import secrets
import shlex
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from agentbench.sandbox.cell import Cell, Completed

# The workspace joins the import path only once the driver has its own imports, so nothing can shadow them.
_INTERPRETERS = {
    ".py": 'WORKSPACE_PATH="$PYTHONPATH" PYTHONPATH= exec python',
    ".ts": "exec bun --config=/dev/null --no-env-file --no-install",
}


def drive(cell: Cell, driver: str, job: dict[str, Any], timeout: float) -> tuple[Completed, list[dict[str, Any]]]:
    reports = secrets.token_hex(8)
    program = cell.put(driver, _source(driver))
    order = cell.put("job.json", json.dumps(job | {"reports": f"{cell.inside.tmp}/{reports}"}).encode())
    done = cell.run(f"{_INTERPRETERS[Path(driver).suffix]} {shlex.join([program, order])}", timeout)
    lines = cell.without_paths(cell.take(reports).decode(errors="replace")).split("\n")
    return done, [report for line in lines if isinstance(report := _parsed(line), dict)]


@functools.cache
def _source(driver: str) -> bytes:
    return Path(__file__).with_name(driver).read_bytes()


def _parsed(line: str) -> Any:
    try:
        return from_json(line)
    except ValueError:
        return {"trouble": "gave something that can't be read"} if line else None
