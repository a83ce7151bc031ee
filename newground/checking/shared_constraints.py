"""A shortcut for programs whose grounding is mostly constraints that the edit did not touch.

A constraint only filters answer sets by the atoms that it reads. So if two programs agree without
it, on those atoms too, they agree with it. The converse is false, and so only a proof counts.
"""

from collections.abc import Sequence

from newground.equivalence import Ground
from newground.syntax.program import Program, Statement
from newground.syntax.rules import Signature, predicates_in
from newground.syntax.terms import Kind, contains

_LARGE_BYTES = 12_000_000
"""Below this, cancelling the ground rules is quick enough."""


def is_mostly_constraints(ground: Ground) -> bool:
    rules = ground.statements
    return len(rules) > _LARGE_BYTES and 3 * rules.count(b"\n1 0 0 ") > 2 * rules.count(b"\n")


def without_shared_constraints(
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
