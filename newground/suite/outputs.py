"""Write reports and programs, and never in place of a user's file."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

from newground.errors import NewgroundError
from newground.processes import discard
from newground.reading import DiskFile, decode
from newground.results import SIDES, Result, Side
from newground.solver.parsing import parse
from newground.suite.cases import is_program_name

STANDARD_OUTPUT = Path("-")
_STAMP = "Written by newground, which may replace this file."
_EARLIER_OUTPUTS = (b'{"format"', b"<?xml", b"<!doctype", b"\x89png", b"%pdf", b"case,instance")
_OTHER_SOURCES = (".ug", ".toml", ".py")

Reads = Callable[[bool], Iterable[str]]
"""The real paths of what a run reads: those that it names or, if asked, the included ones too."""


def stamped(text: str) -> str:
    """A program that a later run knows for ours."""
    if not text.startswith("asp 1 "):
        return f"{text}% {_STAMP}\n"
    return f"{text.rstrip()[:-1]}10 {_STAMP}\n0\n"


class Guard:
    """Asked before any work, so that a bad path costs neither a long run nor a file."""

    def __init__(self, reads: Reads) -> None:
        self._reads = cache(lambda deep: set(map(_inode, reads(deep))))

    def require_writable(self, path: Path) -> None:
        if path == STANDARD_OUTPUT:
            return
        self.require_replaceable(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise NewgroundError(f"{path}: cannot write the report: {error.strerror}") from None
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            cause = "it is a folder" if path.is_dir() else "permission denied"
            raise NewgroundError(f"{path}: cannot write the report: {cause}")

    def require_replaceable(self, path: Path) -> None:
        if not os.path.isfile(path):  # noqa: PTH113  (Path raises on a name that is too long)
            return
        with path.open("rb") as file:
            is_report = file.read(20).lower().startswith(_EARLIER_OUTPUTS)
            file.seek(max(file.seek(0, 2) - 2 * len(_STAMP), 0))
            is_ours = is_report or _STAMP.encode() in file.read()
        if _inode(path) in self._reads(not is_report):
            raise NewgroundError(f"{path}: this run reads the file; write to another path")
        if not is_ours and _is_program(path):
            raise NewgroundError(f"{path}: this would replace a program; write to another path")


def _inode(path: str | Path) -> tuple[int, int] | None:
    """The same under all of a file's names."""
    with suppress(OSError):
        status = Path(path).stat()
        return status.st_dev, status.st_ino
    return None


def _is_program(path: Path) -> bool:
    suffixes = {path.suffix.lower(), Path(os.path.realpath(path)).suffix.lower()}
    if is_program_name(path.name) or suffixes & {".lp", ".asp", ".aspif", *_OTHER_SOURCES}:
        return True
    with suppress(NewgroundError):
        return bool(parse(decode(DiskFile(path).read())).text.strip())
    return False


def write_report(path: Path, pieces: Iterable[str]) -> None:
    """Whole or not at all. `-` is standard output."""
    data = (piece.encode(errors="backslashreplace") for piece in pieces)
    is_stream = path.exists() and not path.is_file()
    target = path if is_stream else Path(os.path.realpath(path))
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


def prepare_folder(root: Path, option: str = "--out") -> None:
    """Fail before a long run instead of after it."""
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is not a folder" if root.exists() else error.strerror
        raise NewgroundError(f"{option} {root}: cannot write there: {cause}") from None
    if not os.access(root, os.W_OK | os.X_OK):
        raise NewgroundError(f"{option} {root}: cannot write there: permission denied")


def _folder_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "_", text).strip("._")[-100:]


def save(root: Path, name: str, files: Mapping[str, str]) -> Path:
    """Make a new folder under `root`. If `name` is taken, it gets a number: nothing is replaced."""
    name = _folder_name(name) or "case"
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


class Keeper:
    """Gives each check a folder of its own under `root`, for `--keep`."""

    def __init__(self, root: Path, checks: Iterable[Iterable[str | None]], guard: Guard) -> None:
        """Each check of the plan comes as its case, instance and mode."""
        self._folders: dict[Path, None] = {}
        for names in checks:
            folder = first = root.joinpath(*map(_folder_name, filter(None, names)))
            numbers = count(2)
            while folder in self._folders:
                folder = first.with_name(f"{first.name}-{next(numbers)}")
            self._folders[folder] = None
            for side in SIDES:
                guard.require_replaceable(folder / f"{side}.lp")
                guard.require_replaceable(folder / f"{side}.aspif")
        self._in_order = list(self._folders)
        prepare_folder(root, "--keep")

    def keep(self, position: int, texts: Mapping[Side, str], result: Result) -> Result:
        """The result with its `files`. If they cannot be written, it has a warning instead."""
        folder = self._in_order[position]
        files: dict[Side, str] = {}
        for side, text in texts.items():
            path = folder / f"{side}.{'aspif' if text.startswith('asp 1 ') else 'lp'}"
            try:
                folder.mkdir(parents=True, exist_ok=True)
                path.write_text(stamped(text), encoding="utf-8", errors="surrogateescape")
            except OSError as error:
                return result.with_warnings([f"{path}: cannot write: {error.strerror}"])
            files[side] = str(path)
        return replace(result, files=files)
