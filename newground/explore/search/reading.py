"""Read what a user says about instances: inputs, a guide, assumptions and real instances."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.explore.search.problem import Problem
from newground.reading import DiskFile, Source, decode, read
from newground.solver.parsing import parse_signature
from newground.suite.cases import instances_in
from newground.syntax.program import Program
from newground.syntax.rules import Signature

NAME = r"[_']*[a-z][\w']*"
_ENTRY = re.compile(r"\S(?:[^.]|\.\.)*+\.?")
_DECLARATION = re.compile(r"(input|output) ?: ?(.*?) ?\.")
_PLACEHOLDER = re.compile(rf"({NAME}) ?(?:-> ?(i|integer|g|general|s|symbol))?", re.ASCII)


class Guide(NamedTuple):
    inputs: list[Signature]
    outputs: list[Signature]
    integers: list[str]
    """The placeholders that have no value, and so range over the integers."""
    warnings: list[str]
    """One for each entry that is not honoured."""


def read_guide(path: Path, constants: Sequence[str], programs: Sequence[Program]) -> Guide:
    """A placeholder that is no integer needs a value, from `constants` or from the programs."""
    guide = Guide([], [], [], [])
    values = {name.strip(): value for name, _, value in (c.partition("=") for c in constants)}
    for where, entry in _entries(path):
        declaration = _DECLARATION.fullmatch(entry)
        if declaration is None and not re.match(r"input|output", entry):
            is_assumption = entry.startswith("assumption")
            advice = "; give it as constraints with --assume" if is_assumption else ""
            guide.warnings.append(f"{where}: not honoured: {entry}{advice}")
        elif declaration is None:
            raise NewgroundError(f"{where}: {entry}: write it like `input: p/2.`")
        elif declaration[1] == "input" and (placeholder := _PLACEHOLDER.fullmatch(declaration[2])):
            name, sort = placeholder.groups("general")
            if name in values:
                _check_sort(where, name, sort, values[name].strip())
            elif sort.startswith("i") and not any(name in each.constants for each in programs):
                guide.integers.append(name)
            else:
                _require_definition(where, name, programs)
                guide.warnings.append(
                    f"{where}: not honoured: {entry} No -c sets {name}, so #const stands"
                )
        else:
            try:
                predicates = [parse_signature(each) for each in declaration[2].split(",")]
            except NewgroundError as error:
                raise NewgroundError(f"{where}: {error}") from None
            (guide.inputs if declaration[1] == "input" else guide.outputs).extend(predicates)
    return guide


def _entries(path: Path) -> Iterator[tuple[str, str]]:
    text = re.sub("%.*", "", decode(DiskFile(path).read()).removeprefix("\ufeff"))
    for entry in _ENTRY.finditer(text):
        line = text.count("\n", 0, entry.start()) + 1
        yield f"{path}:{line}", " ".join(entry[0].split())


def _check_sort(where: str, name: str, sort: str, value: str) -> None:
    pattern = {"i": r"-?\d+", "s": NAME, "g": ".*"}[sort[0]]
    if not re.fullmatch(pattern, value):
        raise NewgroundError(f"{where}: {name} is declared as {sort}, but -c sets it to {value}")


def _require_definition(where: str, name: str, programs: Sequence[Program]) -> None:
    """Left as a symbol, it would empty `1..n` on both sides, and so hide every difference."""
    for program in programs:
        if name in program.names and name not in program.constants:
            raise NewgroundError(f"{where}: {name} has no value; set it with -c {name}=VALUE")


def real_instances(paths: Iterable[Path]) -> list[Path]:
    """Each file, and the programs in each folder."""
    files = []
    for path in paths:
        found = instances_in(path)[0] if os.path.isdir(path) else [path]  # noqa: PTH112
        if not found:
            raise NewgroundError(f"--like {path}: this folder has no .lp or .asp file")
        files += found
    return files


def read_problem(
    problem: Problem,
    inputs: Sequence[str],
    guide_path: Path | None,
    assume: Sequence[Source],
    like: Sequence[Source],
    keeps_project: bool,
) -> tuple[Problem, list[str]]:
    """With warnings. `keeps_project` lets the problem's projection overrule a guide's outputs."""
    comparison = problem.comparison
    if problem.strong:
        _refuse_with_strong(problem, bool(inputs or guide_path or assume or like))
    named = [parse_signature(each) for value in inputs for each in value.split(",")]
    assumptions = read(*assume, name="assumptions") if assume else None
    warnings = list(assumptions.warnings) if assumptions else []
    if guide_path:
        guide = read_guide(guide_path, comparison.constants, [problem.left, problem.right])
        if not (guide.inputs or guide.outputs or guide.integers or named):
            raise NewgroundError(f"{guide_path}: no line like `input: p/2.` or `output: q/1.`")
        named += guide.inputs
        warnings += guide.warnings
        problem = problem._replace(integers=tuple(guide.integers))
        if guide.outputs and keeps_project:
            warnings.append(f"{guide_path}: not honoured: the outputs, since --project is given")
        elif guide.outputs:
            comparison = replace(comparison, project=tuple(map(str, guide.outputs)))
    problem = problem._replace(
        comparison=comparison,
        inputs=tuple(dict.fromkeys(named)) if named or guide_path else None,
        assumptions=assumptions,
        like=tuple(read(source, name="instance") for source in like),
    )
    return problem, warnings


def _refuse_with_strong(problem: Problem, has_instances: bool) -> None:
    comparison = problem.comparison
    if has_instances:
        raise NewgroundError(
            "--strong is about all added rules, so it takes no --input, --guide, --assume or --like"
        )
    if comparison.project is not None or comparison.relation != "equal":
        raise NewgroundError("--strong compares all atoms, so it takes no --project or --relation")
