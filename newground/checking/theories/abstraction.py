"""Two programs with theory atoms as plain programs, in which each constraint is a free atom.

Both sides show these atoms. Any values give them one assignment, the same on both sides, so if the
plain programs agree then the solutions do. The reverse fails, since no values may give an
assignment, and since a hidden variable need not have the same value on both sides.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from math import inf

from newground.checking.theories.forbidden import forbidden
from newground.checking.theories.sides import Condition, Region, TheoryGround
from newground.equivalence.ground import Ground, Visible
from newground.solver.solving import Solver
from newground.solver.theories import needed
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule
from newground.syntax.linear import Clause, Linear, eliminated

_CONSTRAINT = b"#constraint "
_MAX_REGIONS = 256
_FEW_CONFLICTS = 1000


def _upright(constraint: Linear) -> Linear:
    """A constraint and its negation share one atom."""
    return constraint if constraint.terms[0][1] > 0 else constraint.negated


def without_helpers(ground: TheoryGround, kept: Set[str]) -> list[Clause]:
    """The clauses, with those variables eliminated that are not `kept` and that allow it."""
    own = ground.constraints
    helpers = own.variables.difference(kept, own.objective)
    return eliminated(ground.simplified, helpers, own.theory == "clingcon", own.in_bodies)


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
            side.leave_out(regions)

    def region_of(self, visible: Visible) -> Region:
        """The solutions that an answer set of a plain program stands for."""
        constraints = (x if s in visible else x.negated for x, s in self._symbols.items())
        return [*((symbol, symbol in visible) for symbol in self._visible), *constraints]

    def never_in(self, index: int) -> list[Region]:
        """Where a constraint fails that one side always has, and the other does not state so."""
        own, other = (self.sides[each].unconditional for each in (index, 1 - index))
        tightest = dict(sorted(other, reverse=True))
        return [[x.negated] for x in sorted(own - other) if x.bound < tightest.get(x.terms, inf)]

    def forbidden_only_by(self, index: int) -> list[Region]:
        """What the integrity constraints of one side rule out, and those of the other do not."""
        own, other = (self.sides[each].forbidden() for each in (index, 1 - index))
        known = set(map(frozenset, other))
        return [region for region in own if frozenset(region) not in known]


class _Side:
    def __init__(
        self, ground: TheoryGround, clauses: list[Clause], symbols: dict[Linear, bytes]
    ) -> None:
        self._original = ground
        self._atoms = {x: atom for atom, x in enumerate(symbols, ground.never + 1)}
        self.unconditional = {c.options[0] for c in clauses if not c.guard and len(c.options) == 1}
        plain = replace(
            ground.plain,
            statements=ground.own_rules,
            atoms=ground.atoms | {symbols[x]: atom for x, atom in self._atoms.items()},
        )
        rules = self._rules(clauses, ground.constraints.in_bodies)
        self.ground = self._whole = plain.extended(rules, ground.never + len(symbols))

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
        return self._original.literal(*condition)

    def leave_out(self, regions: Sequence[Region]) -> None:
        rules = [GroundRule(False, (), tuple(map(self.literal, each))) for each in regions]
        self.ground = self.ground.extended(rules, self.ground.size)

    def forbidden(self) -> list[Region]:
        conditions: dict[int, Condition] = {}
        for constraint, atom in self._atoms.items():
            conditions |= {atom: constraint, -atom: constraint.negated}
        for symbol, atom in self._original.atoms.items():
            conditions |= {atom: (symbol, True), -atom: (symbol, False)}
        found = forbidden(aspif.rules(self.ground.statements), conditions)
        return [[conditions[literal] for literal in literals] for literals in found]

    def sample(self) -> Visible | None:
        """An answer set of what is left, if one is easy to find."""
        solver = self.ground.solver()
        solver.set_random_signs(True)
        model, _ = solver.search((), self.ground.atoms.values(), _FEW_CONFLICTS)
        return None if model is None else self.ground.visible(model)

    @cached_property
    def _solver(self) -> Solver:
        return self._whole.solver()

    def reasons(self, region: Region) -> Iterator[Region]:
        """Wider regions in which this side has no solution, each for another reason."""
        conditions = {self.literal(condition): condition for condition in region}
        fewest = len(conditions)
        for _ in range(_MAX_REGIONS):
            if (core := needed(self._solver, list(conditions))) is None:
                return
            if len(core) <= fewest:  # longer ones mostly follow from short ones
                fewest = len(core)
                yield [conditions[literal] for literal in core]
            if not core:
                return
            del conditions[max(core, key=abs)]
