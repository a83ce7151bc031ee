"""Read what a user says about instances: inputs, a guide, assumptions and real instances."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from newground.errors import NewgroundError
from newground.explore.search.guide import read_guide
from newground.explore.search.problem import Problem
from newground.reading import Source, read
from newground.solver.parsing import parse_signature
from newground.suite.cases import instances_in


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
