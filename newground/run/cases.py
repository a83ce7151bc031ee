"""Find the cases in a folder, and pair their instances with their encodings."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from newground.errors import NewgroundError

_SUFFIXES = (".lp", ".asp")
_PACKAGE = Path(__file__).parent.parent


class Case(NamedTuple):
    name: str
    folder: Path
    encoding: Path | None
    instances: tuple[Path, ...]
    root: Path
    """The folder that was searched."""

    @property
    def problem(self) -> str | None:
        if self.encoding is None:
            return f"{self.folder}: there is an instance but no encoding*.lp"
        if not self.instances:
            return f"{self.encoding}: there is no instance*.lp beside it; an empty one will do"
        return None


def bundled_suites() -> tuple[Path, Path]:
    """The aggregate cases and the rule cases. A wheel has them inside the package."""
    folder = _PACKAGE / "regression_tests"
    folder = folder if folder.is_dir() else _PACKAGE.parent / "regression_tests"
    if folder.is_relative_to(Path.cwd()):
        folder = folder.relative_to(Path.cwd())
    return folder / "aggregate_tests", folder / "newground_tests"


def program_files(folder: Path) -> list[Path]:
    """The programs directly in the folder, in natural order."""
    try:
        return _programs(folder, [path.name for path in folder.iterdir() if not path.is_dir()])
    except OSError as error:
        raise NewgroundError(f"{folder}: cannot read the folder: {error.strerror}") from None


def encodings_in(folder: Path) -> list[Path]:
    return _named("encoding", program_files(folder))


def _named(prefix: str, programs: list[Path]) -> list[Path]:
    return [path for path in programs if path.name.lower().startswith(prefix)]


def _programs(folder: Path, names: list[str]) -> list[Path]:
    names = [name for name in names if name.lower().endswith(_SUFFIXES) and name[0] != "."]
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
    def refuse(error: OSError) -> None:
        raise NewgroundError(f"{error.filename}: cannot read the folder: {error.strerror}")

    for place, folders, files in os.walk(root, onerror=refuse, followlinks=True):
        if (identity := os.path.realpath(place)) in visited:
            folders.clear()
            continue
        visited.add(identity)
        folder = Path(place)
        programs = _programs(folder, files)
        encodings, instances = _named("encoding", programs), _named("instance", programs)
        for name in sorted(name for name in folders if name.lower() == "instances"):
            if inner := program_files(folder / name):
                instances += inner
                folders.remove(name)
        folders[:] = sorted((name for name in folders if name[0] != "."), key=_natural)
        name = folder.name if folder.name not in ("", "..") else Path(identity).name
        if instances and not encodings:
            yield Case(name, folder, None, tuple(instances), root)
        for encoding in encodings:
            suffix = f"/{encoding.stem}" if len(encodings) > 1 else ""
            yield Case(name + suffix, folder, encoding, tuple(instances), root)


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
