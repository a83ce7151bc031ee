"""The folders that commands write programs into."""

import os
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from newground.errors import NewgroundError


def prepare_folder(root: Path, option: str = "--out") -> None:
    """Fail before a long run instead of after it."""
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is not a folder" if root.exists() else error.strerror
        raise NewgroundError(f"{option} {root}: cannot write there: {cause}") from None
    if not os.access(root, os.W_OK | os.X_OK):
        raise NewgroundError(f"{option} {root}: cannot write there: permission denied")


def folder_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "_", text).strip("._")[-100:]


def save(root: Path, name: str, files: Mapping[str, str]) -> Path:
    """Make a new folder under `root`. If `name` is taken, it gets a number: nothing is replaced."""
    name = folder_name(name) or "case"
    numbers = count(2)
    folder = root / name
    while True:
        try:
            folder.mkdir()
            break
        except FileExistsError:
            folder = root / f"{name}-{next(numbers)}"
    for file, text in files.items():
        (folder / file).write_text(text, encoding="utf-8")
    return folder
