"""Read files and follow their includes, so that a program needs no disk afterwards."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from newground.errors import NewgroundError
from newground.syntax.program import BASE, Include, Origin, Program, concatenate, from_text, join

MAX_INPUT_MIB = 256
MAX_INCLUDE_DEPTH = 100
_INCLUDE = re.compile(r'#include\s*"(_*)"\s*\.')

Source = str | os.PathLike[str] | Program
"""A `str` is program text and a path is a file."""


def read(*sources: Source, name: str = "<text>") -> Program:
    """The sources as one program. `name` stands for text in messages."""
    return join(*read_each(sources, name))


def read_each(sources: Iterable[Source], name: str = "<text>") -> list[Program]:
    """One program per source. As in clingo, a file that several of them name counts once."""
    seen: set[str] = set()
    return [_read(source, name, seen) for source in sources]


def read_stream(stream: BinaryIO, name: str) -> Program:
    return read(_decode(stream, name), name=name)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return _decode(stream, str(path))
    except OSError as error:
        raise NewgroundError(f"{path}: cannot read the file: {error.strerror}") from None


def _decode(stream: BinaryIO, name: str) -> str:
    limit = MAX_INPUT_MIB << 20
    chunks = []
    while chunk := stream.read(1 << 16):
        chunks.append(chunk)
        if len(chunks) << 16 > limit:
            raise NewgroundError(f"{name}: larger than the limit of {MAX_INPUT_MIB} MiB")
    # Escaped bytes stay distinct; `scan` allows them in comments alone.
    return b"".join(chunks).decode("utf-8", "surrogateescape")


def _read(source: Source, name: str, seen: set[str], depth: int = 0) -> Program:
    if isinstance(source, Program):
        return source
    if isinstance(source, str):
        return _inline(from_text(source, name), Path(), seen, depth)
    path = Path(source)
    identity = os.path.realpath(path)
    if identity in seen:
        return from_text("", str(path))
    seen.add(identity)
    return _inline(from_text(read_text(path), str(path)), path.parent, seen, depth)


def _inline(program: Program, folder: Path, seen: set[str], depth: int) -> Program:
    if "#include" not in program.code:
        return program
    pieces = []
    position = 0
    for match in _INCLUDE.finditer(program.code):
        where = program.locate(match.start())
        if depth >= MAX_INCLUDE_DEPTH:
            raise NewgroundError(f"{where}: includes nest deeper than {MAX_INCLUDE_DEPTH} files")
        target = re.sub(r'\\([\\"])', r"\1", program.text[match.start(1) : match.end(1)])
        path, include = _resolve(target, folder, where)
        is_new = os.path.realpath(path) not in seen
        included = _read(path, "", seen, depth + 1)
        if included.is_aspif:
            raise NewgroundError(f"{where}: an aspif file cannot be included")
        before = _slice(program, position, match.start())._replace(includes=(include,))
        join(before, included)  # neither may end inside a statement
        pieces += [before, included]
        if is_new and ("#program" in program.code or "#program" in included.code):
            pieces.append(BASE)  # clingo goes back to the base part after an include
        position = match.end()
    return concatenate([*pieces, _slice(program, position, len(program.text))])


def _resolve(target: str, folder: Path, where: str) -> tuple[Path, Include]:
    """clingo tries the working directory first, then that of the including file."""
    # Path.is_file would raise on a name that is too long.
    found = [path for path in (Path(target), folder / target) if os.path.isfile(path)]  # noqa: PTH113
    if not found:
        raise NewgroundError(f"{where}: the included file {target} does not exist, or is no file")
    taken, own = found[0], found[-1]
    is_same = taken.samefile(own) or read_text(taken) == read_text(own)
    passed_over = None if is_same else os.path.realpath(own)
    return taken, Include(where, os.path.realpath(taken), passed_over)


def refuse_shared_includes(left: Program, right: Program) -> None:
    """Two versions of a project would share the working directory's library, and look alike."""
    for ours, theirs in ((left.includes, right.includes), (right.includes, left.includes)):
        for place, path, passed_over in ours:
            others = {each.passed_over for each in theirs if each.path == path}
            if passed_over and others and passed_over not in others:
                raise NewgroundError(
                    f"{place}: both programs would include {path} from the working directory, "
                    f"and {passed_over} would not be compared; run this from another directory"
                )


def _slice(program: Program, start: int, end: int) -> Program:
    origin = Origin(1, program.name, program.text.count("\n", 0, start) + 1)
    return Program(program.text[start:end] + "\n", program.code[start:end] + "\n", (origin,))
