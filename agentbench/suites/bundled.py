"""Finds what ships with agentbench."""

from pathlib import Path

from agentbench.errors import UsageError, suggest

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package, a checkout beside it.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
TASKS = _ROOT / "tasks"
FIXTURES = _ROOT / "fixtures"


def suite_names() -> list[str]:
    return sorted(path.stem for path in TASKS.glob("*.yaml"))


def find_suite(name: str) -> Path:
    if name in suite_names():
        return TASKS / f"{name}.yaml"
    if (path := Path(name).expanduser()).is_file():
        return path
    raise UsageError(f"`{name}` is neither a bundled suite nor a file. {suggest(name, suite_names())}")
