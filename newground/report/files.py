"""Write a report whole or not at all."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from newground.errors import NewgroundError

STANDARD_OUTPUT = Path("-")


def discard(stream: TextIO) -> None:
    """Drop what is still to be written, or Python would exit 120 over it."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def check_writable(path: Path) -> None:
    """Fail before a long run instead of after it."""
    if path == STANDARD_OUTPUT:
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NewgroundError(f"{path}: cannot write the report: {error.strerror}") from None
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        cause = "it is a folder" if path.is_dir() else "permission denied"
        raise NewgroundError(f"{path}: cannot write the report: {cause}")


def write_report(path: Path, pieces: Iterable[str]) -> None:
    """`-` is standard output."""
    data = (piece.encode(errors="backslashreplace") for piece in pieces)
    is_stream = path.exists() and not path.is_file()
    target = path if is_stream else path.resolve()
    draft = target if is_stream else target.with_name(f".newground-{os.getpid()}.tmp")
    try:
        if path == STANDARD_OUTPUT:
            sys.stdout.buffer.writelines(data)
            sys.stdout.buffer.flush()
            return
        with draft.open("wb") as file:
            file.writelines(data)
        if not is_stream:
            draft.replace(target)
    except BrokenPipeError:
        if path == STANDARD_OUTPUT:  # the reader has seen enough
            discard(sys.stdout)
    except OSError as error:
        raise NewgroundError(f"{path}: cannot write the report: {error.strerror}") from None
    finally:
        if not is_stream:
            draft.unlink(missing_ok=True)
