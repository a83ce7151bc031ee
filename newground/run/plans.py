"""What a run will check."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from newground.errors import NewgroundError
from newground.options import EXTERNAL, MODES, NO_GROUND, Comparison, expand_modes
from newground.run.batches import Batch
from newground.run.cases import Case, bundled_suites, discover, encodings_in, program_files, select
from newground.run.checks import Label
from newground.run.setting_keys import AGAINST
from newground.run.settings import Settings, Suites, case_settings, project_settings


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
        project = project.without("constants", "project", "parts", "costs", "externals")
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
