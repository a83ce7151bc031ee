"""A shortcut for programs whose grounding is mostly constraints that the edit did not touch.

A constraint only filters answer sets by the atoms that it reads. So if two programs agree without
it, on those atoms too, they agree with it. The converse is false, and so only a proof counts.
"""

from collections.abc import Sequence

from newground.checking.projection import Projection
from newground.checking.sides import Side, projected
from newground.equivalence import Budget, Ground, Proved, compare
from newground.options import Comparison
from newground.syntax.program import Program, Statement
from newground.syntax.rules import Signature, predicates_in
from newground.syntax.terms import Kind, contains

_LARGE_BYTES = 12_000_000
"""Below this, cancelling the ground rules is quick enough."""
_BYTES_A_SECOND = 10_000_000
"""The shortcut gets about a third of the time that the proof needs to read the whole programs."""


def proof_without_constraints(
    sides: tuple[Side, Side],
    grounds: tuple[Ground, Ground],
    projection: Projection,
    comparison: Comparison,
) -> Proved | None:
    left, right = sides
    is_plain = comparison.relation == "equal" and comparison.costs != "optimal"
    if not is_plain or comparison.engine == "enumerate":
        return None
    if left.theory or right.theory or not _is_mostly_constraints(grounds[0]):
        return None
    compared: Sequence[Signature] | None = projection.predicates
    if compared is None and left.program.shown == right.program.shown:
        compared = None if left.shown_term or right.shown_term else left.program.shown
    found = _without_shared_constraints([left.program, right.program])
    if compared is None or found is None or grounds[0].is_same(grounds[1]):
        return None
    rests, read = found
    visible = tuple(sorted(read.union(compared)))
    first, second = (Side(rest, comparison, wanted=visible) for rest in rests)
    smaller = projected((first, second), visible)
    whole = len(grounds[0].statements)
    if 2 * len(smaller[0].statements) > whole:
        return None
    seconds = 1 + whole / _BYTES_A_SECOND
    verdict = compare(*smaller, "equal", Budget(engine="prove", seconds=seconds))
    if not isinstance(verdict, Proved):
        return None
    # The constraints may leave no answer set.
    return verdict if verdict.is_satisfiable is False else Proved("prove", (None, None), None)


def _is_mostly_constraints(ground: Ground) -> bool:
    rules = ground.statements
    return len(rules) > _LARGE_BYTES and 3 * rules.count(b"\n1 0 0 ") > 2 * rules.count(b"\n")


def _without_shared_constraints(
    programs: Sequence[Program],
) -> tuple[list[Program], set[Signature]] | None:
    """The two programs, and the predicates that the constraints read."""
    left, right = programs
    if left.constants != right.constants:
        return None
    if any(contains(rule, Kind.CALL) for each in programs for rule in each.written_rules):
        return None
    constraints = [_constraints(each) for each in programs]
    if not (shared := set(constraints[0].values()).intersection(constraints[1].values())):
        return None
    rests, read = [], set[Signature]()
    for program, own in zip(programs, constraints, strict=True):
        statements: list[Statement] = []
        for index, statement in enumerate(program.statements):
            if own.get(index) in shared:
                read |= predicates_in(statement.rules[0].body)
            else:
                statements.append(statement)
        rests.append(program.having(statements))
    return rests, read


def _constraints(program: Program) -> dict[int, str]:
    return {
        index: str(statement.rules[0])
        for index, (part, statement) in enumerate(program.in_parts())
        if part.is_base and len(statement.rules) == 1 and statement.rules[0].head is None
    }
