"""What a run will check. A plan holds only paths; files are read when their turn comes."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from newground import __version__
from newground.checking.pitfalls import Pair, read_pair
from newground.errors import NewgroundError, NotApplicable
from newground.execute.checks import Check, Tool
from newground.options import AGAINST, AUTO, BASE, EXPECT, EXTERNAL, MODES, NO_GROUND, expand_modes
from newground.phrases import as_word, listed
from newground.reading import DiskFile, File, read
from newground.results import Shard
from newground.revisions import file_named, in_revision
from newground.suite.cases import Case, bundled_suites, discover, encodings_in, instances_in, select
from newground.suite.setting_keys import Entry
from newground.suite.settings import Settings, Suites, case_settings, project_settings
from newground.syntax.program import Program


class Batch(NamedTuple):
    """The checks of one encoding on one instance, one for each mode."""

    case: str
    instance: str | None
    modes: Sequence[str | None]
    command: str
    """Repeats the batch."""
    settings: Settings
    instance_file: Path | None = None
    left: File | None = None
    right: File | None = None
    """None if each mode makes the right side."""
    rewriter: str | None = None
    problem: NewgroundError | None = None
    folder: Path = Path()
    """Where the paths in its settings start."""
    warnings: Sequence[str] = ()

    def again(self, mode: str | None) -> str:
        is_chosen = mode == EXTERNAL or mode in MODES
        words = choose(str(mode), self.rewriter) if is_chosen else []
        return f"{self.command} {shlex.join(words)}".rstrip()

    @property
    def source(self) -> File | None:
        """The file under test."""
        return self.right or self.left

    @property
    def to_run(self) -> list[str | None]:
        """The modes that the settings do not skip. The last one reports missed expectations."""
        return [mode for mode in self.modes if not self.settings.reason("skip", mode)]

    def only(self, mode: str | None, among: Sequence[str | None] | None = None) -> "Batch":
        """One check alone, where those `among` the batch's will run, or else all of them."""
        whole = self if among is None else self._replace(modes=among)
        is_last = [mode] == whole.to_run[-1:]
        settings = self.settings if is_last else self.settings.without("expect")
        return self._replace(modes=[mode], settings=settings)

    def _files(self, key: str) -> list[File]:
        return [file_named(path) for path in self.settings.paths(key, self.folder)]

    def read(self) -> Pair:
        """With no right side, the left stands in for it. Raises `NewgroundError`."""
        if self.problem or self.left is None:
            raise self.problem or NewgroundError("there is no encoding")
        instance = [file_named(self.instance_file)] if self.instance_file else []
        timeout = self.settings.limits().seconds
        if self.right is None:
            given = read(*self._files("with"), *instance, timeout=timeout)
            encoding = read(self.left, after=given, timeout=timeout)
            return Pair(encoding, encoding, given)
        left, right = (
            [self.left, *self._files("left_with")],
            [self.right, *self._files("right_with")],
        )
        return read_pair(left, right, instance, self._files("with"), timeout)

    def checks(self) -> list[Check]:
        """One for each mode that is to run. Raises `NewgroundError`."""
        whole = Check.of(self.read(), self.settings.comparison())
        checks = [
            whole if self.right else replace(whole, right=right_side(mode, self.rewriter))
            for mode in self.to_run
        ]
        if expected := {key: entry.value for key, entry in self.settings.table("expect").items()}:
            if "properties" in expected:
                expected["properties"] = read(self.folder / expected["properties"])
            checks[-1] = replace(checks[-1], expected=expected, expects_of_right=BASE in self.modes)
        return checks

    def files(self, with_includes: bool = False) -> Iterator[str]:
        """All that it reads."""
        named = (
            self.settings.paths(key, self.folder) for key in ("with", "left_with", "right_with")
        )
        paths = [self.instance_file, *(side.path for side in (self.left, self.right) if side)]
        paths += (path for own in named for path in own)
        if entry := self.settings.table("expect").get("properties"):
            paths.append(self.folder / entry.value)
        yield from map(str, filter(None, paths))
        for path in filter(None, paths) if with_includes else ():
            with suppress(NewgroundError):  # which its check will report
                yield from (file.identity for file in read(path).files) if path.is_file() else ()
        with suppress(ValueError):
            yield from shlex.split(self.rewriter or "")


def right_side(mode: str | None, rewriter: str | None) -> Program | Tool | str | None:
    return (
        Tool(rewriter)
        if mode == EXTERNAL and rewriter is not None
        else None
        if mode == EXPECT
        else mode
    )


def chosen_modes(modes: Sequence[str], rewriter: str | None) -> list[str]:
    if rewriter is not None and modes:
        raise NewgroundError("--rewriter takes the place of the modes; leave out --mode")
    return [EXTERNAL] if rewriter is not None else expand_modes(modes)


def choose(mode: str, rewriter: str | None) -> list[str]:
    return ["--mode", mode] if rewriter is None else ["--rewriter", rewriter]


def plan_comparison(
    left: Path, right: Path, instances: Sequence[Path], given: Settings
) -> list[Batch]:
    """The checks of `newground check`."""
    sides = file_named(left), file_named(right)
    case = Batch(f"{left} vs {right}", None, [None], "", project_settings() | given, None, *sides)
    taken = set(map(os.path.realpath, case.files()))
    files: list[Path] = []
    warnings = []
    for path in instances:
        if not os.path.isdir(path):  # noqa: PTH112  (Path raises on a name that is too long)
            files.append(path)
            continue
        found, left_out = instances_in(path)
        files += (found := [each for each in found if os.path.realpath(each) not in taken])
        warnings += _left_out(left_out)
        if not found:
            cause = f"{path}: the folder has no .lp or .asp file to use as an instance"
            raise NewgroundError("; ".join([cause, *_left_out(left_out)]))
    batches = []
    each_instance: Sequence[Path | None] = files or (None,)
    for file in each_instance:
        words = [*map(as_word, filter(None, (left, right, file))), *given.words()]
        command = f"newground check {shlex.join(words)}"
        name = str(file) if file else None
        batches.append(
            case._replace(instance=name, instance_file=file, command=command, warnings=warnings)
        )
    return batches


def _left_out(paths: Sequence[Path]) -> list[str]:
    return [f"not taken as instances: {listed(list(map(str, paths)))}"] if paths else []


def plan_tests(
    folders: Sequence[Path],
    modes: Sequence[str],
    patterns: Sequence[str],
    given: Settings,
    rewriter: str | None = None,
) -> list[Batch]:
    """The checks of `newground test`. `given` is what the command line says."""
    named = chosen_modes(modes, rewriter) if modes or rewriter is not None else None
    if rewriter is not None and given.get(BASE):
        raise NewgroundError("--rewriter and --base exclude each other")
    project = project_settings()
    offered = dict.fromkeys(folders, (EXTERNAL, *MODES))
    if not folders:
        if given.get(BASE):
            raise NewgroundError("--base compares your own cases; name them with --folder")
        # What a project says of its own programs would spoil the bundled ones.
        project = project.only("engine", "timeout", "memory", "modes")
        aggregates, rules = bundled_suites()
        offered = {
            aggregates: (EXTERNAL, AUTO, *(m for m in MODES if MODES[m].grounding == NO_GROUND)),
            rules: (EXTERNAL, *(m for m in MODES if MODES[m].grounding != NO_GROUND)),
        }
    roots = [root for root, own in offered.items() if set(own).intersection(named or own)]
    suites = Suites()
    batches: list[Batch] = []
    for case in select(discover(roots), patterns):
        settings = project | suites.above(case.folder) if folders else project
        command = f"newground test {shlex.join([*_place(case, bool(folders)), *given.words()])}"
        first = Batch(case.name, None, [None], command, settings | given, folder=case.folder)
        first = first._replace(
            rewriter=rewriter, left=DiskFile(case.encoding) if case.encoding else None
        )
        try:
            case, own = case_settings(case)
            batches += _plan_case(case, first, settings | own, given, named, offered[case.root])
        except NewgroundError as error:  # once, and not for each instance and mode
            batches.append(first._replace(problem=error, settings=first.settings.without("skip")))
    return batches


def _plan_case(
    case: Case,
    first: Batch,
    settings: Settings,
    given: Settings,
    named: list[str] | None,
    offered: Sequence[str],
) -> list[Batch]:
    if case.encoding is None or not case.instances:
        if reason := settings.reason("skip", None):
            return [first._replace(problem=NotApplicable(reason.value))]
        raise NewgroundError(case.problem)
    first = first._replace(left=DiskFile(case.encoding), warnings=_left_out(case.left_out))
    second = _second_encoding(case.encoding, case.folder, settings)
    if second and second.samefile(case.encoding):
        return []  # it is the other side of its neighbour
    pairs = []
    if first.rewriter is None and (revision := (settings | given).get(BASE)):
        pairs.append(_against_base(first, case.encoding, revision))
    if first.rewriter is None and second and not given.get(BASE):
        pairs.append(first._replace(modes=[AGAINST], right=DiskFile(second)))
    for key in () if pairs else ("left_with", "right_with"):
        if entry := (settings | given).entry(key):
            raise entry.error(f"{key} needs `against` or `base`; for the one encoding, use `with`")
    batches = []
    for instance in case.instances:
        name = case.name_of(instance)
        own = settings.of_instance(name) | given
        own = own.without("expect") if given.get("no_expectations") else own
        modes = named or own.get("modes")
        if modes is None and not pairs:
            modes = list(MODES)
        if named is None and given.get(BASE):
            modes = None
        todo = list(pairs)
        if modes:
            chosen = [mode for mode in named or expand_modes(modes) if mode in offered]
            todo += [first._replace(modes=chosen)] if chosen else []
        elif not pairs:
            if not own.table("expect"):
                raise (own.entry("modes") or Entry(None)).error(
                    "there is no mode and no expectation to check"
                )
            todo.append(first._replace(modes=[EXPECT]))
        for batch in todo:
            # A difference that names no mode is the second encoding's.
            is_excused = second is None or AGAINST in batch.modes
            settled = own if is_excused else own.without(("expected_difference", "*"))
            batches.append(batch._replace(instance=name, instance_file=instance, settings=settled))
            own = own.without("expect") if batches[-1].to_run else own
    return batches


def _against_base(first: Batch, encoding: Path, revision: str) -> Batch:
    batch = first._replace(modes=[BASE], right=DiskFile(encoding))
    old = in_revision(encoding, revision)
    if found := old if old.exists else old.before_renaming():
        return batch._replace(left=found)
    return batch._replace(problem=NotApplicable(f"{encoding} is not in {revision}"))


def _second_encoding(encoding: Path, folder: Path, settings: Settings) -> Path | None:
    if (entry := settings.entry(AGAINST)) is None:
        return None
    path: Path = folder / entry.value
    if not path.is_file():
        raise entry.error(f"the second encoding {path} does not exist")
    if not encoding.exists():
        return None
    if path.samefile(encoding) and all(map(path.samefile, encodings_in(folder))):
        raise entry.error(f"{path} is the first encoding; name another file")
    return path


def _place(case: Case, has_folder: bool) -> list[str]:
    """The options that choose the case."""
    name = case.name if "/" not in case.name and case.folder != case.root else None
    place = ["--folder", str(case.root if name else case.folder)] if has_folder else []
    return [*place, "--select", name] if name else place


def take_shard(batches: Sequence[Batch], text: str) -> tuple[list[Batch], Shard]:
    """Part `I/N` of a plan. The batches are dealt out in turn, since neighbours tend to cost alike.

    Checks of one batch share work, so they are parted only where a shard would get nothing.
    """
    first, _, second = text.partition("/")
    if not (text.isascii() and first.isdigit() and second.isdigit() and len(text) < 20) or not (
        1 <= (number := int(first)) <= (count := int(second))
    ):
        raise NewgroundError(f"--shard {text}: write I/N with I from 1 to N, such as 2/3")
    plan = _fingerprint(batches)
    if len(batches) < count:
        batches = [batch.only(mode) for batch in batches for mode in batch.modes]
    taken: list[Batch] = []
    positions: list[int] = []
    total = 0
    for index, batch in enumerate(batches):
        if index % count == number - 1:
            taken.append(batch)
            positions += range(total, total + len(batch.modes))
        total += len(batch.modes)
    return taken, Shard(number, count, plan, total, positions)


def _fingerprint(batches: Sequence[Batch]) -> str:
    """Equal for the shards of one run, wherever its files lie."""
    from hashlib import sha256

    digest = sha256(__version__.encode())
    for batch in batches:
        names = batch.case, batch.instance, batch.modes, batch.rewriter, batch.settings
        digest.update(ascii((names, getattr(batch.left, "tree", None))).encode())
        for path in map(Path, batch._replace(rewriter=None).files()):
            with suppress(OSError):
                digest.update(sha256(path.read_bytes() if path.is_file() else b"").digest())
    return digest.hexdigest()[:16]
