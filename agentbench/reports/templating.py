"""The templates that report.html and the web app share."""

import contextlib
import functools
import os
import zlib
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from agentbench.records.trial import Trial
from agentbench.reports import text
from agentbench.reports.lines import outcome

TEMPLATES = Path(__file__).with_name("templates")
MARKS = {"solved": "✓", "failed": "✗", "unscored": "?", "error": "!"}
"""So that no state is told by its colour alone."""


def state(trial: Trial) -> str:
    """One of the keys of MARKS."""
    return trial.status if trial.status != "graded" else "solved" if trial.solved else "failed"


def trial_key(trial_id: str) -> str:
    """Names a trial's view: in the web app as an address, and in report.html among the packed parts."""
    return f"trials/{quote(trial_id, safe=':')}"


class _Cache(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        # Without a home to write to, the templates are merely compiled each time.
        with contextlib.suppress(OSError):
            os.makedirs(self.directory, mode=0o700, exist_ok=True)
            super().dump_bytecode(bucket)

    def load_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            super().load_bytecode(bucket)


@functools.cache
def environment(*more_folders: Path) -> Environment:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "agentbench" / "templates"
    # Jinja notices a changed template, but not a change to the settings below.
    edition = zlib.crc32(Path(__file__).read_bytes())
    templates = Environment(
        loader=FileSystemLoader([*more_folders, TEMPLATES]),
        bytecode_cache=_Cache(str(cache), f"{edition:x}-%s"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    words = (text.duration, text.number, text.percent, text.points, text.size, text.span, outcome, state, trial_key)
    templates.filters.update({each.__name__: each for each in words})
    templates.globals["MARKS"] = MARKS
    return templates


def fill(name: str, /, *more_folders: Path, **values: Any) -> str:
    """Values are escaped, and control characters in them are written out."""
    return text.plain(environment(*more_folders).get_template(name).render(values))
