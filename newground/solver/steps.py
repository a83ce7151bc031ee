"""Ground a program step by step, as clingo's incremental mode does."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from clingo import Function, Number

from newground.errors import NewgroundError
from newground.solver.grounding import Grounded, Grounder, isolated
from newground.solver.scratch import path_of, scratch_file
from newground.solver.scripts import Functions, Scripting
from newground.syntax.program import Program


class Step(NamedTuple):
    added: Grounded
    query: int | None
    """The atom of `query(t)`, if it is external."""


def _parts(step: int, first: Sequence[str]) -> list[str]:
    return [*(["base", *first] if step == 0 else [f"step({step})"]), f"check({step})"]


def ground_steps(
    program: Program, horizon: int, parts: Sequence[str], scripting: Scripting
) -> list[Step]:
    """The steps from 0 to the horizon. Other `parts` go with the base part."""
    return isolated(partial(_ground_steps, program, horizon, parts, scripting), program, scripting)


def _ground_steps(
    program: Program, horizon: int, parts: Sequence[str], scripting: Scripting
) -> list[Step]:
    steps = []
    with scratch_file() as file:
        # Between steps, clingo needs its solver to forget the atoms that nothing has defined.
        functions = Functions(program, scripting)
        grounder = Grounder(program, path_of(file), functions, solving=["--solve-limit=0"])
        for step in range(horizon + 1):
            grounder.ground(_parts(step, parts))
            query = grounder.control.symbolic_atoms[Function("query", [Number(step)])]
            atom = query.literal if query is not None and query.is_external else None
            steps.append(Step(grounder.finish(file), atom))
            grounder.control.release_external(Function("query", [Number(step)]))
    return steps


class Stop(NamedTuple):
    """The values of clingo's constants `imin`, `imax` and `istop`."""

    fewest: int
    most: int | None
    outcome: str


def last_step(
    program: Program, stop: Stop, limit: int, parts: Sequence[str], scripting: Scripting
) -> int | None:
    """The horizon at which clingo stops; None if it goes on beyond `limit`."""
    return isolated(partial(_last_step, program, stop, limit, parts, scripting), program, scripting)


def _last_step(
    program: Program, stop: Stop, limit: int, parts: Sequence[str], scripting: Scripting
) -> int | None:
    if stop.most is not None and stop.most < 1:
        raise NewgroundError(f"{program.name}: with imax={stop.most}, clingo runs no step")
    if stop.most is not None and (stop.most <= stop.fewest or stop.outcome == "UNKNOWN"):
        return stop.most - 1 if stop.most - 1 <= limit else None
    outcomes = _outcomes(program, parts, scripting)
    for step, outcome in zip(range(limit + 1), outcomes, strict=False):
        if step + 1 == stop.most or (step + 1 >= stop.fewest and outcome == stop.outcome):
            return step
    return None


def _outcomes(program: Program, parts: Sequence[str], scripting: Scripting) -> Iterator[str]:
    grounder = Grounder(program, None, Functions(program, scripting), solving=[])
    for step in count():
        grounder.ground(_parts(step, parts))
        grounder.control.assign_external(query := Function("query", [Number(step)]), True)
        yield "SAT" if grounder.solve() else "UNSAT"
        grounder.control.release_external(query)
