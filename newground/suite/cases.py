"""Find the cases in a folder, and pair their instances with their encodings."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.reading import COMPRESSIONS
from newground.suite.toml_files import parse, read_text

CASE_FILE = "case.toml"
_SUFFIXES = (".lp", ".asp")
_PACKAGE = Path(__file__).parent.parent


class Case(NamedTuple):
    name: str
    folder: Path
    encoding: Path | None
    instances: tuple[Path, ...]
    root: Path
    """The folder that was searched."""
    left_out: tuple[Path, ...] = ()
    """Other files in its folders of instances."""

    def name_of(self, instance: Path) -> str:
        return Path(os.path.relpath(instance, self.folder)).as_posix()

    @property
    def problem(self) -> str:
        if self.encoding is None:
            return f"{self.folder}: there is an instance but no encoding*.lp"
        return f"{self.encoding}: there is no instance*.lp beside it; an empty one will do"


def bundled_suites() -> tuple[Path, Path]:
    """The aggregate cases and the rule cases. A wheel has them inside the package."""
    folder = _PACKAGE / "regression_tests"
    folder = folder if folder.is_dir() else _PACKAGE.parent / "regression_tests"
    if folder.is_relative_to(Path.cwd()):
        folder = folder.relative_to(Path.cwd())
    return folder / "aggregate_tests", folder / "newground_tests"


def is_program_name(name: str) -> bool:
    """Benchmark sets ship their instances as `0001.asp.gz`, or just `0001.gz`."""
    stem, suffix = os.path.splitext(name.lower())  # noqa: PTH122
    if suffix in COMPRESSIONS:
        return stem.endswith(_SUFFIXES) or "." not in stem
    return suffix in _SUFFIXES


def _folders(root: Path, visited: set[str]) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As `os.walk`, in natural order, and through links but not in circles."""

    def refuse(error: OSError) -> None:
        raise NewgroundError(f"{error.filename}: cannot read the folder: {error.strerror}")

    for place, folders, files in os.walk(root, onerror=refuse, followlinks=True):
        if (identity := os.path.realpath(place)) in visited:
            folders.clear()
            continue
        visited.add(identity)
        folders.sort(key=_natural)
        yield Path(place), folders, files


def instances_in(root: Path) -> tuple[list[Path], list[Path]]:
    """The programs at any depth, and what is left out."""
    found: list[Path] = []
    left_out: list[Path] = []
    for folder, folders, files in _folders(root, set()):
        found += (programs := _programs(folder, files))
        hidden = [name for name in folders if name[0] == "."]
        others = {*files, *hidden}.difference(path.name for path in programs)
        left_out += (folder / name for name in sorted(others, key=_natural))
        folders[:] = [name for name in folders if name not in hidden]
    return found, left_out


def encodings_in(folder: Path) -> list[Path]:
    _, _, files = next(_folders(folder, set()))
    return _named("encoding", _programs(folder, files))


def is_case(folder: Path) -> bool:
    """For a folder with a `case.toml`, which may also be that of the cases below it."""
    path = folder / CASE_FILE
    return bool(encodings_in(folder)) or "encoding" in parse(read_text(path), path)


def _named(prefix: str, programs: list[Path]) -> list[Path]:
    return [path for path in programs if path.name.lower().startswith(prefix)]


def _programs(folder: Path, names: list[str]) -> list[Path]:
    names = [name for name in names if is_program_name(name) and name[0] != "."]
    return [folder / name for name in sorted(names, key=_natural)]


def _natural(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.lower()), name


def discover(roots: Sequence[Path]) -> list[Case]:
    """The cases at any depth, in a fixed order. Each has its folder's name, if that is unique."""
    cases: list[Case] = []
    visited: set[str] = set()
    what = "a case is a folder with an encoding*.lp file"
    for root in roots:
        if not root.is_dir():
            cause = "not a folder" if root.exists() else "no such folder"
            raise NewgroundError(f"{root}: {cause}; {what}")
        is_new = os.path.realpath(root) not in visited
        found = list(_walk(root, visited))
        if is_new and not found and not any(case.folder.is_relative_to(root) for case in cases):
            raise NewgroundError(f"{root}: no cases; {what}")
        cases += found
    for depth in range(2):
        counts = Counter(case.name for case in cases)
        cases = [_longer_name(case, depth) if counts[case.name] > 1 else case for case in cases]
    return cases


def _longer_name(case: Case, depth: int) -> Case:
    if depth:
        return case._replace(name=str(case.encoding or case.folder))
    above = case.folder.relative_to(case.root).parent
    return case._replace(name=(above / case.name).as_posix())


def _walk(root: Path, visited: set[str]) -> Iterator[Case]:
    for folder, folders, files in _folders(root, visited):
        left_out: list[Path] = []
        programs = _programs(folder, files)
        encodings, instances = _named("encoding", programs), _named("instance", programs)
        for name in sorted(name for name in folders if name.lower() == "instances"):
            inner, others = instances_in(folder / name)
            if inner and (encodings or not _named("encoding", inner)):
                instances += inner
                left_out += others
                folders.remove(name)
        folders[:] = [name for name in folders if name[0] != "."]
        name = folder.name if folder.name not in ("", "..") else folder.resolve().name
        if not encodings and (instances or (CASE_FILE in files and is_case(folder))):
            yield Case(name, folder, None, tuple(instances), root, tuple(left_out))
        for encoding in encodings:
            suffix = f"/{encoding.stem}" if len(encodings) > 1 else ""
            yield Case(name + suffix, folder, encoding, tuple(instances), root, tuple(left_out))


def select(cases: Sequence[Case], patterns: Sequence[str]) -> list[Case]:
    """The cases that match a name glob, an id or an id range. Each pattern must match one."""
    if not patterns:
        return list(cases)
    chosen: set[Case] = set()
    for pattern in patterns:
        exact = [case for case in cases if case.name == pattern]
        for part in [pattern] if exact else pattern.split(","):
            if not (matching := exact or [case for case in cases if _matches(case, part.strip())]):
                raise NewgroundError(f"--select {part}: no case matches; --list shows them all")
            chosen.update(matching)
    return [case for case in cases if case in chosen]


def _matches(case: Case, pattern: str) -> bool:
    if bounds := re.fullmatch(r"(\d+)(?:-(\d+))?", pattern):
        number = re.search(r"\d+", case.folder.name or case.name)
        return number is not None and int(bounds[1]) <= int(number[0]) <= int(
            bounds[2] or bounds[1]
        )
    names = (case.name, case.folder.name, case.folder.relative_to(case.root).as_posix())
    return any(fnmatch(name, pattern) for name in names)
