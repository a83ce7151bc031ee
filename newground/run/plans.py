"""What a run will check. A plan holds only paths; files are read when their turn comes."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from newground.errors import NewgroundError
from newground.options import EXTERNAL, MODES, NO_GROUND, Comparison, expand_modes
from newground.run.cases import Case, bundled_suites, discover, encodings_in, program_files, select
from newground.run.checks import Check, Label, rewriting_check
from newground.run.limits import Limits
from newground.run.setting_keys import AGAINST
from newground.run.settings import Settings, Suites, case_settings, project_settings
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
    settings: Settings = Settings()
    """What the settings files say. `comparison` has taken its part of that already."""
    limits: Limits | None = None
    """These take the place of the run's."""

    @property
    def to_run(self) -> list[Label]:
        """The labels that the settings do not skip. The last one reports missed expectations."""
        return [label for label in self.labels if not self.settings.reason("skip", label.mode)]

    def only(self, label: Label, among: Sequence[Label] | None = None) -> "Batch":
        """One check alone, where those `among` the batch's will run, or else all of them."""
        whole = self if among is None else self._replace(labels=list(among))
        is_last = [label] == whole.to_run[-1:]
        settings = self.settings if is_last else self.settings.without("expect")
        return self._replace(labels=[label], settings=settings)

    def overruled(self, given: Mapping[str, Any], fallback: Limits) -> "Batch":
        """With the `engine`, `timeout` and `memory` that were given, before those from files."""
        seconds, mebibytes = (
            given.get(key) or self.settings.get(key) or default
            for key, default in zip(("timeout", "memory"), fallback, strict=True)
        )
        engine = given.get("engine")
        comparison = replace(self.comparison, engine=engine) if engine else self.comparison
        return self._replace(comparison=comparison, limits=Limits(seconds, mebibytes))  # type: ignore[arg-type]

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
    named = chosen_modes(modes, rewriter) if modes or rewriter is not None else None
    project = project_settings()
    offered = dict.fromkeys(folders, (EXTERNAL, *MODES))
    if not folders:
        # What a project says of its own programs would spoil the bundled ones.
        project = project.without("constants", "project", "parts", "costs")
        aggregates, rules = bundled_suites()
        offered = {
            aggregates: (EXTERNAL, *(m for m in MODES if MODES[m].grounding == NO_GROUND)),
            rules: (EXTERNAL, *(m for m in MODES if MODES[m].grounding != NO_GROUND)),
        }
    roots = [root for root, own in offered.items() if set(own).intersection(named or own)]
    suites = Suites()
    batches: list[Batch] = []
    for case in select(discover(roots), patterns):
        settings = project | suites.above(case.folder) if folders else project
        problem, second = case.problem, None
        try:
            settings |= case_settings(case)
            second = _second_encoding(case, settings)
        except NewgroundError as error:
            settings, problem = settings.without("skip"), str(error)
        if second and case.encoding and second.samefile(case.encoding):
            continue  # it is the other side of its neighbour
        command = f"newground test {shlex.join([*_place(case, bool(folders)), *options])}"
        for instance in case.instances or [None]:
            shown = instance.relative_to(case.folder).as_posix() if instance else None
            own = settings.of_instance(shown)
            common = (instance,) if instance else ()
            batch = Batch(
                [], common, case.encoding, None, own.fill(comparison), rewriter, problem, own
            )
            if second and rewriter is None:
                pair = [Label(case.name, shown, AGAINST, command)]
                batches.append(batch._replace(labels=pair, right=second))
                own = own.without("expect") if batches[-1].to_run else own
                if not named and not own.get("modes"):
                    continue
            if second:  # a difference that names no mode is the second encoding's
                batch = batch._replace(settings=own.without(("expected_difference", "*")))
            labels = [
                Label(case.name, shown, mode, f"{command} {shlex.join(choose(mode, rewriter))}")
                for mode in named or expand_modes(own.get("modes") or ())
                if mode in offered[case.root]
            ]
            batches += [batch._replace(labels=labels)] * bool(labels)
    return batches


def _second_encoding(case: Case, settings: Settings) -> Path | None:
    entry = settings.entry(AGAINST)
    if entry is None or case.encoding is None:
        return None
    path: Path = case.folder / entry.value
    if not path.is_file():
        raise entry.place.error(f"the second encoding {path} does not exist")
    if not case.encoding.exists():
        return None
    if path.samefile(case.encoding) and all(map(path.samefile, encodings_in(case.folder))):
        raise entry.place.error(f"{path} is the first encoding; name another file")
    return path


def _place(case: Case, has_folder: bool) -> list[str]:
    """The options that choose the case."""
    name = case.name if "/" not in case.name and case.folder != case.root else None
    place = ["--folder", str(case.root if name else case.folder)] * has_folder
    return [*place, "--select", name] if name else place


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
    settings = project_settings()
    comparison = settings.fill(comparison)
    batches = []
    each: list[tuple[Path, ...]] = [(path,) for path in files]
    for common in each or [()]:
        words = [
            *map(str, (left, right, *common)),
            *(w for p in extras for w in ("--with", str(p))),
        ]
        again = f"newground check {shlex.join([*words, *options])}"
        label = Label(f"{left} vs {right}", str(common[0]) if common else None, None, again)
        batches.append(
            Batch([label], (*extras, *common), left, right, comparison, settings=settings)
        )
    return batches
