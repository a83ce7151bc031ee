"""Read TOML, and say on which line a key stands."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from newground.errors import NewgroundError


class Place(NamedTuple):
    """A key in a file. As text it is `file:line`, which is slow and meant for messages."""

    path: Path
    keys: tuple[str, ...] = ()

    def at(self, key: str) -> "Place":
        return Place(self.path, (*self.keys, key))

    def error(self, problem: str) -> NewgroundError:
        return NewgroundError(f"{self}: {problem}")

    def __str__(self) -> str:
        try:
            return f"{self.path}:{_line_of(read_text(self.path), self.keys)}"
        except NewgroundError:
            return f"{self.path}:1"


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise NewgroundError(f"{path}: cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise NewgroundError(f"{path}:{line}: not UTF-8") from None


def parse(text: str, path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        match = re.search(r"at line (\d+)", str(error))
        line = match[1] if match else text.rstrip().count("\n") + 1
        raise NewgroundError(f"{path}:{line}: not valid TOML: {error}") from None


def _line_of(text: str, keys: tuple[str, ...]) -> int:
    """tomllib keeps no positions, so find the shortest beginning of the text that has the key."""
    lines = text.split("\n")
    start = 1
    for end in range(1, len(lines) + 1):
        try:
            table: Any = parse("\n".join([*lines[:end], ""]), Path())
        except NewgroundError:  # inside a value of several lines
            continue
        for key in keys:
            table = table.get(key) if isinstance(table, dict) else None
        if table is not None:
            return start
        start = end + 1
    return 1
