"""Two programs with theory atoms as plain programs, in which each constraint is a free atom.

Both sides show these atoms. Any values give them one assignment, the same on both sides, so if the
plain programs agree then the solutions do. The reverse fails, since no values may give an
assignment, and since a hidden variable need not have the same value on both sides.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from newground.checking.theories.sides import TheoryGround
from newground.equivalence.ground import Ground, Visible
from newground.solver.solving import Solver
from newground.solver.theories import needed
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule
from newground.syntax.linear import Clause, Linear, eliminated

Condition = Linear | tuple[bytes, bool]
"""A constraint that holds, or a visible symbol with its truth value."""
Region = Sequence[Condition]
"""The solutions that meet all of these."""

_CONSTRAINT = b"#constraint "
_MAX_REGIONS = 256


def _upright(constraint: Linear) -> Linear:
    """A constraint and its negation share one atom."""
    return constraint if constraint.terms[0][1] > 0 else constraint.negated


def literal_of(ground: Ground, symbol: bytes, is_true: bool, never: int) -> int:
    atom = ground.atoms.get(symbol) or (-never if symbol in ground.facts else never)
    return atom if is_true else -atom


def without_helpers(ground: TheoryGround, kept: Set[str]) -> list[Clause]:
    """The clauses, with those variables eliminated that are not `kept` and that allow it."""
    own = ground.constraints
    facts, _ = aspif.split_facts(ground.statements)
    clauses = [c._replace(guard=()) if facts.issuperset(c.guard) else c for c in own.clauses]
    helpers = own.variables.difference(kept, own.objective)
    return eliminated(clauses, helpers, own.theory == "clingcon", own.in_bodies)


class Abstraction:
    def __init__(self, grounds: Sequence[TheoryGround], clauses: Sequence[list[Clause]]) -> None:
        options = {option for own in clauses for clause in own for option in clause.options}
        constraints = sorted(set(map(_upright, options)))
        self._symbols = {x: _CONSTRAINT + str(x).encode() for x in constraints}
        self.sides = [_Side(*each, self._symbols) for each in zip(grounds, clauses, strict=True)]
        left, right = grounds
        self._visible = sorted({*left.atoms, *right.atoms, *(left.facts ^ right.facts)})

    @property
    def grounds(self) -> list[Ground]:
        return [side.ground for side in self.sides]

    def leave_out(self, regions: Sequence[Region]) -> None:
        for side in self.sides:
            rules = (GroundRule(False, (), tuple(map(side.literal, each))) for each in regions)
            side.ground = side.ground.extended(rules, side.ground.size)

    def region_of(self, visible: Visible) -> Region:
        """The solutions that an answer set of a plain program stands for."""
        constraints = (x if s in visible else x.negated for x, s in self._symbols.items())
        return [*((symbol, symbol in visible) for symbol in self._visible), *constraints]

    def never_in(self, index: int) -> list[Region]:
        """Where a constraint fails that one side always has, and the other does not state so."""
        own, other = (self.sides[each].unconditional for each in (index, 1 - index))
        return [[constraint.negated] for constraint in sorted(own - other)]


class _Side:
    def __init__(
        self, ground: TheoryGround, clauses: list[Clause], symbols: dict[Linear, bytes]
    ) -> None:
        self._never = ground.size + 1
        self._atoms = {x: atom for atom, x in enumerate(symbols, self._never + 1)}
        self.unconditional = {c.options[0] for c in clauses if not c.guard and len(c.options) == 1}
        plain = replace(
            ground.plain,
            statements=ground.own_rules,
            atoms=ground.atoms | {symbols[x]: atom for x, atom in self._atoms.items()},
        )
        rules = self._rules(clauses, ground.constraints.in_bodies)
        self.ground = self._whole = plain.extended(rules, self._never + len(symbols))

    def _rules(self, clauses: list[Clause], in_bodies: Set[int]) -> Iterable[GroundRule]:
        atoms = self._atoms
        yield from (GroundRule(True, (atom,), ()) for atom in atoms.values())
        for tighter, looser in pairwise(atoms):
            if tighter.terms == looser.terms:
                yield GroundRule(False, (), (atoms[tighter], -atoms[looser]))
        for guard, options in clauses:
            failing = tuple([-self.literal(option) for option in options])
            if not guard or abs(guard[0]) not in in_bodies:
                yield GroundRule(False, (), guard + failing)
            elif guard[0] < 0:  # an atom in a body holds if its negation fails
                yield GroundRule(False, (-guard[0],), failing)

    def literal(self, condition: Condition) -> int:
        if isinstance(condition, Linear):
            return self._atoms.get(condition) or -self._atoms[condition.negated]
        return literal_of(self.ground, *condition, self._never)

    @cached_property
    def _solver(self) -> Solver:
        return self._whole.solver()

    def reasons(self, region: Region) -> Iterator[Region]:
        """Wider regions in which this side has no solution, each for other constraints."""
        conditions = {self.literal(condition): condition for condition in region}
        for _ in range(_MAX_REGIONS):
            if (core := needed(self._solver, list(conditions))) is None:
                return
            yield [conditions[literal] for literal in core]
            if not core:
                return
            del conditions[max(core, key=abs)]
