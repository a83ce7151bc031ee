"""Write samples into folders of their own, so that no existing file is ever replaced."""

import os
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from newground.errors import NewgroundError


def prepare_folder(root: Path) -> None:
    """Fail before a long run instead of after it."""
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is not a folder" if root.exists() else error.strerror
        raise NewgroundError(f"--out {root}: cannot write there: {cause}") from None
    if not os.access(root, os.W_OK | os.X_OK):
        raise NewgroundError(f"--out {root}: cannot write there: permission denied")


def save(root: Path, name: str, files: Mapping[str, str]) -> Path:
    """Make a new folder under `root`. If `name` is taken, a number is added to it."""
    name = re.sub(r"[^\w.-]+", "_", name).strip("._")[-100:] or "case"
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
