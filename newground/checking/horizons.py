"""Compare two programs at each horizon that `--steps` names, or that clingo would visit."""

import sys
from collections.abc import Callable
from dataclasses import replace

from newground.checking.incremental import (
    HORIZON,
    STEP_PARTS,
    can_join_horizons,
    is_incremental,
    with_query,
)
from newground.checking.judge import Judge, Judgement
from newground.equivalence import Refuted
from newground.equivalence.ground import INPUT
from newground.errors import NewgroundError
from newground.options import Comparison, parse_steps
from newground.results import Stage
from newground.solver.grounding import atoms_of
from newground.solver.parsing import parse, parse_signature, with_constants
from newground.solver.parts import instances_of
from newground.solver.scripts import Scripting
from newground.solver.steps import Stop, last_step
from newground.solver.symbols import SymbolType
from newground.syntax.dependencies import Dependencies
from newground.syntax.program import Constant, Opaque, Program, join
from newground.syntax.rules import defined_predicates

_FIRST_LIMIT = 7


def has_horizons(left: Program, right: Program, comparison: Comparison) -> bool:
    is_asked = comparison.steps is not None or comparison.horizon is not None
    return is_asked or is_incremental(left, comparison) or is_incremental(right, comparison)


def compare_at_horizons(
    judge: Judge, right: Program, names: tuple[str, str], on_stage: Callable[[Stage], None]
) -> Judgement:
    """The difference at the lowest horizon, or else the pass at the highest that had content."""
    comparison = judge.comparison
    programs = judge.program, with_constants(right, comparison.constants)
    single = [each for each in programs if not is_incremental(each, comparison)]
    _require_use(single, comparison)

    def at(horizons: range) -> Judgement:
        def tell(stage: Stage) -> None:
            on_stage(replace(stage, name=f"{_named(horizons)}, {stage.name}"))

        own = at_horizon(comparison, horizons[-1])
        return Judge(judge.program, own, judge.context, horizons).compare(right, names, tell)

    def over(horizons: range) -> Judgement:
        todo = horizons
        if len(horizons) > 1 and not single and all(map(can_join_horizons, programs)):
            if not isinstance((joint := at(horizons)).verdict, Refuted):
                return _covering(joint, horizons)
            taken = (
                INPUT + b"%s(%d)" % (HORIZON, h) in joint.verdict.visible for h in horizons[1:]
            )
            todo = horizons[: [*taken, False].index(False) + 1]
            if len(todo) > 1 and not (lower := over(todo[:-1])).result:
                return lower
            if (found := at(todo[-1:])).result:
                raise NewgroundError("a difference did not show again at its horizon alone")
            return _covering(found, todo, todo[-1])
        best = None
        for horizon in todo:
            if not (found := at(range(horizon, horizon + 1))).result:
                return _covering(found, range(todo[0], horizon + 1), horizon)
            if best is None or best[0].result.vacuous or not found.result.vacuous:
                best = found, horizon
        assert best is not None
        return _covering(best[0], horizons, best[1])

    if comparison.steps is not None:
        return over(named_horizons(comparison.steps, *programs))
    # A side may never stop, and must not hide an early difference by that.
    limit = _FIRST_LIMIT
    while True:
        on_stage(Stage(f"solving up to horizon {limit}, to find where clingo stops"))
        stops = [stop_of(each, limit, comparison, judge.context) for each in programs]
        found = over(range(max(limit if stop is None else stop for stop in stops) + 1))
        if not found.result or None not in stops:
            return found
        limit = 2 * limit + 1


def at_horizon(comparison: Comparison, horizon: int) -> Comparison:
    if comparison.horizon is None:
        return comparison
    return replace(comparison, constants=(*comparison.constants, f"{comparison.horizon}={horizon}"))


def _require_use(single: list[Program], comparison: Comparison) -> None:
    """An option with no effect would leave a horizon unchecked that the user takes for checked."""
    name = comparison.horizon
    if comparison.steps is None and (single or name):
        cause = f"--horizon {name} is given" if name else f"{single[0].name} is not incremental"
        raise NewgroundError(f"{cause}, so name the horizons with --steps, such as --steps 1..5")
    if name and not any(name in program.names for program in single):
        raise NewgroundError(f"--horizon {name}: no single-shot side uses this constant")
    if len(single) == 2 and not name:
        raise NewgroundError(
            "--steps: neither side has a part step(t) or check(t); "
            "name the constant that holds the horizon with --horizon"
        )


def _named(horizons: range) -> str:
    return f"horizons {horizons[0]}..{horizons[-1]}" if horizons[1:] else f"horizon {horizons[0]}"


def _covering(judgement: Judgement, horizons: range, about: int | None = None) -> Judgement:
    """The judgement is `about` one of the horizons, or else about all of them at once."""
    result = judgement.result
    if about is None:
        message = f"at each of the {_named(horizons)}: {result.message}"
    else:
        message = f"at horizon {about}: {result.message}"
        if result and horizons[1:]:
            message += f"\nall of the {_named(horizons)} were compared"
        elif horizons[1:]:
            message += f"\nno difference at {_named(horizons[:-1])}"
    return judgement._replace(result=replace(result, message=message, horizons=list(horizons)))


def named_horizons(steps: str, *programs: Program) -> range:
    if (horizons := parse_steps(steps)) is not None:
        return horizons
    signature = parse_signature(steps)
    for program in programs:
        # Only what the predicate depends on is grounded.
        needed = Dependencies(program.written_rules).below([signature], ())
        statements = (
            statement
            for part, statement in program.in_parts()
            if isinstance(statement.value, Constant)
            or (part.is_base and statement.value is Opaque.FACTS)
            or (part.is_base and needed & defined_predicates(statement.rules))
        )
        atoms = atoms_of(program.having(statements), signature.name)
        values = [each.arguments[0] for each in atoms if each.match(*signature)]
        numbers = [value.number for value in values if value.type == SymbolType.Number]
        if numbers and max(numbers) >= 0:
            return range(max(numbers), max(numbers) + 1)
    raise NewgroundError(f"--steps {steps}: the instance has no fact of {signature} with a number")


def last_horizon(program: Program, comparison: Comparison) -> range:
    """For one program alone."""
    if comparison.steps is not None:
        return named_horizons(comparison.steps, program)[-1:]
    _require_use([], comparison)
    last = stop_of(program, sys.maxsize - 1, comparison, None) or 0
    return range(last, last + 1)


def stop_of(program: Program, limit: int, comparison: Comparison, context: object) -> int | None:
    """Where clingo's incremental mode stops; None if that is beyond the limit."""
    for statement in program.theory_statements:
        raise NewgroundError(
            f"{statement.place}: with theory atoms, name the horizons with --steps, such as 1..5"
        )
    defaults = {"imin": "0", "imax": "none", "istop": '"SAT"'}
    values = (name if name in program.constants else value for name, value in defaults.items())
    (fact,) = atoms_of(join(program.only(Constant), parse(f"v({','.join(values)}).")))
    fewest, most, outcome = fact.arguments
    stop = Stop(
        fewest.number if fewest.type == SymbolType.Number else 0,
        most.number if most.type == SymbolType.Number else None,
        str(outcome).strip('"'),
    )
    program = with_query(program)
    parts = instances_of(comparison.parts, program, STEP_PARTS)
    return last_step(program, stop, limit, parts, Scripting(comparison.allow_scripts, context))
