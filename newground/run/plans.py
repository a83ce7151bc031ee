"""What a run will check. A plan holds only paths; files are read when their turn comes."""

import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.options import EXTERNAL, MODES, NO_GROUND, Comparison, expand_modes
from newground.run.cases import bundled_suites, discover, program_files, select
from newground.run.checks import Check, Label, rewriting_check
from newground.syntax.program import Program
from newground.syntax.reading import read, read_each


class Batch(NamedTuple):
    """The checks of one encoding on one instance."""

    labels: list[Label]
    common: tuple[Path, ...]
    """The instance, and whatever else both sides get."""
    left: Path | None
    right: Path | None
    """None if each label's mode makes the right side."""
    comparison: Comparison
    rewriter: str | None = None
    problem: str | None = None

    def checks(self) -> Iterator[Check]:
        """One for each label. Raises `NewgroundError` if the files cannot be read."""
        if self.left is None or self.problem:
            raise NewgroundError(self.problem)
        if self.right is None:
            instance, encoding = read_each([*self.common, self.left])
            for label in self.labels:
                yield rewriting_check(
                    instance, encoding, str(label.mode), self.comparison, self.rewriter
                )
        else:
            left, right = (
                read(*map(read_once, [*self.common, side])) for side in (self.left, self.right)
            )
            names = (str(self.left), str(self.right))
            yield Check(left=left, right=right, comparison=self.comparison, names=names)


def read_once(path: Path) -> Path | Program:
    """A pipe, such as `<(git show HEAD:a.lp)`, can be read only once."""
    return _read_pipe(path) if path.is_fifo() else path


_read_pipe = cache(read)


def plan_tests(
    folders: Sequence[Path],
    modes: Sequence[str],
    patterns: Sequence[str],
    comparison: Comparison,
    rewriter: str | None = None,
    options: Sequence[str] = (),
) -> list[Batch]:
    """The checks of `newground test`. `options` go into each command that repeats a check."""
    chosen = chosen_modes(modes, rewriter)
    suites = dict.fromkeys(folders, chosen)
    if not folders:
        aggregates, rules = bundled_suites()
        suites = {
            aggregates: [m for m in chosen if m == EXTERNAL or MODES[m].grounding == NO_GROUND],
            rules: [m for m in chosen if m == EXTERNAL or MODES[m].grounding != NO_GROUND],
        }
    batches = []
    for case in select(discover([folder for folder, own in suites.items() if own]), patterns):
        name = case.name if "/" not in case.name and case.folder != case.root else None
        place = ["--folder", str(case.root if name else case.folder)] * bool(folders)
        place += ["--select", name] if name else []
        command = f"newground test {shlex.join([*place, *options])}"
        for instance in case.instances or [None]:
            shown = instance.relative_to(case.folder).as_posix() if instance else None
            labels = [
                Label(case.name, shown, mode, f"{command} {shlex.join(choose(mode, rewriter))}")
                for mode in suites[case.root]
            ]
            common = (instance,) if instance else ()
            batches.append(
                Batch(labels, common, case.encoding, None, comparison, rewriter, case.problem)
            )
    return batches


def chosen_modes(modes: Sequence[str], rewriter: str | None) -> list[str]:
    if rewriter is not None and modes:
        raise NewgroundError("--rewriter takes the place of the modes; leave out --mode")
    return [EXTERNAL] if rewriter is not None else expand_modes(modes)


def choose(mode: str, rewriter: str | None) -> list[str]:
    return ["--mode", mode] if rewriter is None else ["--rewriter", rewriter]


def plan_comparison(
    left: Path,
    right: Path,
    instances: Sequence[Path],
    extras: Sequence[Path],
    comparison: Comparison,
    options: Sequence[str] = (),
) -> list[Batch]:
    """The checks of `newground check`."""
    files: list[Path] = []
    sides = {path.resolve() for path in (left, right, *extras)}
    for path in instances:
        found = (
            [p for p in program_files(path) if p.resolve() not in sides]
            if path.is_dir()
            else [path]
        )
        if not found:
            raise NewgroundError(
                f"{path}: the folder has no .lp or .asp file to use as an instance"
            )
        files += found
    batches = []
    each: list[tuple[Path, ...]] = [(path,) for path in files]
    for common in each or [()]:
        words = [
            *map(str, (left, right, *common)),
            *(w for p in extras for w in ("--with", str(p))),
        ]
        again = f"newground check {shlex.join([*words, *options])}"
        label = Label(f"{left} vs {right}", str(common[0]) if common else None, None, again)
        batches.append(Batch([label], (*extras, *common), left, right, comparison))
    return batches
