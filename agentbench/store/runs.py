"""The folder that holds runs."""

import os
import time
from datetime import UTC, datetime
from pathlib import Path

from agentbench.errors import UsageError, suggest
from agentbench.records.run import STORE_FILE


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def make_results_folder(results: Path) -> None:
    try:
        results.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Can't create {results}: {error.strerror}. Choose another folder with --results.") from None


def new_run_folder(results: Path) -> Path:
    """Named by the time to the millisecond, so that names sort as runs started."""
    make_results_folder(results)
    while True:
        folder = results / datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")[:-3]
        try:
            folder.mkdir()
        except FileExistsError:
            time.sleep(0.001)
        except OSError as error:
            raise UsageError(
                f"Can't write to {results}: {error.strerror}. Choose another folder with --results."
            ) from None
        else:
            return folder


def run_folders(results: Path) -> list[Path]:
    """Newest first. Timed commands keep theirs one level down, under the command's name."""
    found = []
    for entry in os.scandir(results) if results.is_dir() else []:
        if os.path.exists(f"{entry.path}/{STORE_FILE}"):
            found.append(Path(entry.path))
        elif entry.is_dir():
            found += [store.parent for store in Path(entry.path).glob(f"*/{STORE_FILE}")]
    return sorted(found, key=lambda folder: folder.name, reverse=True)


def find_run(name: str, results: Path) -> Path:
    """By its id, a unique start of that, `latest`, or its folder."""
    if os.path.isfile(os.path.join(name, STORE_FILE)):
        return Path(name)
    if Path(name).parent.name == "variants" and os.path.isfile(Path(name).parents[1] / STORE_FILE):
        return Path(name).parents[1]
    folders = run_folders(results)
    if not folders:
        raise UsageError(f"`{name}` is no run's folder, and {results} holds no runs. Point to them with --results.")
    if name == "latest":
        return folders[0]
    exact = [folder for folder in folders if folder.name == name]
    matches = exact or [folder for folder in folders if folder.name.startswith(name)]
    if len(matches) > 1:
        raise UsageError(f"`{name}` fits {len(matches)} runs, such as {matches[0].name}. Give more of the id.")
    if not matches:
        raise UsageError(f"There is no run `{name}` in {results}. {suggest(name, (each.name for each in folders))}")
    return matches[0]
