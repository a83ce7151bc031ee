"""Read programs from text, disk or git and follow their includes, as clingo would."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Protocol

from newground.errors import NewgroundError, Undecided
from newground.processes import in_background
from newground.solver.parsing import parse
from newground.syntax.program import (
    BASE,
    MARKER,
    Include,
    Inclusion,
    Part,
    Program,
    Statement,
    header,
    join,
)

if TYPE_CHECKING:
    from concurrent.futures import Future

MAX_INPUT_MIB = 256
MAX_INCLUDE_DEPTH = 100
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_REMEMBERED_BYTES = 100_000


class File(Protocol):
    """Where a program comes from. As text, it is its name in messages."""

    @property
    def path(self) -> Path:
        """Where it lies, or would lie, on disk."""

    @property
    def identity(self) -> str:
        """As in clingo, files with the same identity go into a program once."""

    def read(self, timeout: float | None = None) -> bytes: ...

    def find(self, path: Path) -> "File | None":
        """The file that an `#include` in this one would get from that path."""


@dataclass(frozen=True)
class DiskFile:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def identity(self) -> str:
        return os.path.realpath(self.path)

    def read(self, timeout: float | None = None) -> bytes:
        # Path's own tests raise on a name that is too long.
        if os.path.isfile(self.path) or not os.path.exists(self.path):  # noqa: PTH110, PTH113
            return self._read()
        try:
            return _from_pipe(self).result(min(timeout or 1e9, 1e9))
        except TimeoutError:
            raise Undecided(f"{self}: this pipe did not end within {timeout:g} s", "time") from None

    def _read(self) -> bytes:
        try:
            with self.path.open("rb") as stream:
                return read_bytes(stream, str(self))
        except OSError as error:
            raise NewgroundError(f"{self}: cannot read the file: {error.strerror}") from None

    def find(self, path: Path) -> File | None:
        return DiskFile(path) if os.path.isfile(path) else None  # noqa: PTH113


@lru_cache(maxsize=64)
def _from_pipe(file: DiskFile) -> "Future[bytes]":
    """A pipe, such as `<(cat a.lp)`, can be read only once, and may never end."""
    return in_background(file._read)


Source = str | os.PathLike[str] | File | Program
"""A `str` is program text and a path is a file."""


def read_bytes(stream: IO[bytes], name: str) -> bytes:
    """Within the size limit, and unpacked if the name says so."""
    chunks: list[bytes] = []
    compression = COMPRESSIONS.get(Path(name).suffix.lower())
    try:
        stream = import_module(compression).open(stream) if compression else stream
        while chunk := stream.read(1 << 16):
            chunks.append(chunk)
            if len(chunks) << 16 > MAX_INPUT_MIB << 20:
                raise NewgroundError(f"{name}: larger than the limit of {MAX_INPUT_MIB} MiB")
    except Exception as error:  # each of the three modules has errors of its own
        if isinstance(error, NewgroundError) or not compression:
            raise
        raise NewgroundError(f"{name}: cannot unpack the file: {error}") from None
    return b"".join(chunks)


def decode(data: bytes) -> str:
    """Other bytes stay distinct. The parser allows them in comments alone."""
    return data.decode("utf-8", "surrogateescape")


def read(
    *sources: Source,
    name: str = "<text>",
    after: Program | None = None,
    timeout: float | None = None,
) -> Program:
    """The sources as one program, without the files that went into the one that it comes `after`.

    `name` stands for text in messages, and `timeout` bounds the wait for a pipe.
    """
    reader = _Reader({file.identity for file in after.files} if after else set(), timeout)
    return join(*(reader.source(source, name) for source in sources))


_remembered = lru_cache(maxsize=16)(parse)


def _parse(text: str, name: str) -> Program:
    """An encoding comes again with each of its instances."""
    return (_remembered if len(text) < _REMEMBERED_BYTES else parse)(text, name)


class _Reader:
    def __init__(self, seen: set[str], timeout: float | None) -> None:
        self._seen, self._timeout = seen, timeout

    def source(self, source: Source, name: str) -> Program:
        if isinstance(source, Program):
            return source
        if isinstance(source, str):
            return self._inline(_parse(source, name), DiskFile(Path("-")), BASE, 0)
        file = DiskFile(Path(source)) if isinstance(source, os.PathLike) else source
        return self._file(file, Inclusion(file.identity), BASE, 0)

    def _file(self, file: File, inclusion: Inclusion, part: Part, depth: int) -> Program:
        program = Program(name=str(file))
        if inclusion.identity not in self._seen:
            self._seen.add(inclusion.identity)
            program = _parse(decode(file.read(self._timeout)), str(file))
            program = self._inline(program, file, part, depth)
        return replace(program, files=(inclusion, *program.files))

    def _inline(self, program: Program, file: File, part: Part, depth: int) -> Program:
        """An included file starts in the current part. After it, clingo goes back to `base`."""
        statements: list[Statement] = []
        files: list[Inclusion] = []
        for statement in program.statements:
            part = statement.value if isinstance(statement.value, Part) else part
            if not isinstance(statement.value, Include):
                statements.append(statement)
                continue
            if depth >= MAX_INCLUDE_DEPTH:
                raise NewgroundError(
                    f"{statement.place}: includes nest deeper than {MAX_INCLUDE_DEPTH} files"
                )
            target, inclusion = _resolve(statement.value.path, file, statement.place)
            is_new = inclusion.identity not in self._seen
            included = self._file(target, inclusion, part, depth + 1)
            if included.is_aspif:
                raise NewgroundError(f"{statement.place}: an aspif file cannot be included")
            statements += included.statements
            files += included.files
            if is_new and (not part.is_base or included.values(Part)):
                part = MARKER if part == MARKER else BASE
                statements.append(header(part))
        return Program(tuple(statements), program.name, tuple(files)) if files else program


def _resolve(target: str, file: File, place: str) -> tuple[File, Inclusion]:
    """clingo tries the working directory, then the including file's, then `CLINGOPATH`."""
    library: Iterable[str] = filter(None, os.environ.get("CLINGOPATH", "").split(os.pathsep))
    own = file.find(file.path.parent / target)
    others = (file.find(Path(folder, target)) for folder in library)
    if (taken := file.find(Path(target)) or own or next(filter(None, others), None)) is None:
        raise NewgroundError(f"{place}: the included file {target} does not exist, or is no file")
    if own is None or own.identity == taken.identity or own.read() == taken.read():
        return taken, Inclusion(taken.identity, place)
    return taken, Inclusion(taken.identity, place, own.identity)
