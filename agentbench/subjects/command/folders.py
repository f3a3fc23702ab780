"""Files within a run's folder. It may have come from someone else, so no link in it is followed."""

import os
import shutil
from pathlib import Path
from typing import BinaryIO

from agentbench.records.command import is_inside


def own_folder(root: Path, *names: str) -> Path:
    """Made if it is missing, in place of any link or file of that name."""
    for name in names:
        root = root / name
        if root.is_symlink() or not root.is_dir():
            root.unlink(missing_ok=True)
            root.mkdir()
    return root


def empty_folder(path: Path) -> Path:
    try:
        path.mkdir()
    except FileExistsError:
        remove(path)
        path.mkdir()
    return path


def new_file(path: Path) -> BinaryIO:
    try:
        return path.open("x+b")
    except FileExistsError:
        remove(path)
        return path.open("x+b")


def write(path: Path, content: bytes) -> None:
    with new_file(path) as file:
        file.write(content)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def stays_in(folder: Path, path: str) -> bool:
    """Whether a relative path is inside the folder, wherever links lead."""
    return is_inside(path) and Path(os.path.realpath(folder / path)).is_relative_to(os.path.realpath(folder))
