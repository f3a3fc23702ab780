"""Writes a file whole or not at all."""

import os
import shutil
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    """What is at `path` is replaced, even a link: one in a stranger's run could lead anywhere."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("x", encoding="utf-8", errors="surrogateescape", newline="") as file:
            file.write(text)
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
