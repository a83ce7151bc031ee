"""Pass aspif to and from clingo, which knows only paths."""

import os
import select
import tempfile
from typing import IO

import clingo


def path_of(file: IO[bytes]) -> str:
    """A path to a file that has no name, which is gone even if the process is killed."""
    return f"/dev/fd/{file.fileno()}"


def scratch_file() -> IO[bytes]:
    """A file for `path_of`. In memory where that can be had: small checks notice a disk."""
    if hasattr(os, "memfd_create"):
        return open(os.memfd_create("aspif"), "w+b")  # noqa: PTH123
    return tempfile.TemporaryFile()


def load_aspif(control: clingo.Control, aspif: bytes) -> None:
    """clingo reads only pipes and named files."""
    if len(aspif) <= select.PIPE_BUF:
        source, sink = os.pipe()
        with open(source, "rb", 0) as file:  # noqa: PTH123
            os.write(sink, aspif)
            os.close(sink)
            control.load_aspif([path_of(file)])
        return
    with tempfile.NamedTemporaryFile(suffix=".aspif") as named:
        named.write(aspif)
        named.flush()
        control.load_aspif([named.name])
