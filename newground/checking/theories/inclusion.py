"""Go through one side's solutions in the real solver, and put each to the other side.

A solution that the other side has is ruled out together with all values that would do as well.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from newground.checking.theories.sides import Condition, Finder, Region, Solution, TheoryGround
from newground.equivalence.ground import is_cheaper
from newground.solver.solving import GaveUp
from newground.solver.theories import TheorySolver, needed
from newground.syntax.linear import CONSTANT, Clause, Linear, Sum, around, at_most, plus
from newground.syntax.theory_atoms import Constraints

_FEW_CONFLICTS = 100
_OTHER = "other "
"""Opens the name of a hidden variable of the other side."""


class Inclusion:
    """The claim that `target` has each solution of `source`, at no higher cost."""

    def __init__(
        self,
        source: TheoryGround,
        target: TheoryGround,
        variables: frozenset[str],
        target_clauses: Sequence[Clause],
        only_costs: bool = False,
    ) -> None:
        """With `only_costs`, the target may lack a solution. Its clauses may lack helpers."""
        self._source, self._target, self._variables = source, target, variables
        self._target_clauses = target_clauses
        self._only_costs = only_costs
        self.is_satisfiable: bool | None = None
        self.is_done = False

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._source)

    @cached_property
    def _oracle(self) -> Finder:
        return Finder(self._target, is_optimising=True)

    @cached_property
    def _background(self) -> TheorySolver:
        always = [clause for clause in self._source.simplified if not clause.guard]
        return TheorySolver(b"", 1, Constraints(self._source.constraints.theory, added=always))

    @cached_property
    def _target_hides_nothing(self) -> bool:
        return all(clause.variables <= self._variables for clause in self._target_clauses)

    def look(self, conflicts: int) -> None:
        """Find out, if that is easy, whether the source has a solution."""
        if self.is_satisfiable is None:
            with suppress(GaveUp):
                self.is_satisfiable = self._finder.any((), conflicts) is not None

    def step(
        self, assumptions: Sequence[int] = (), conflicts: int | None = None, is_last: bool = False
    ) -> Solution | bool:
        """A solution that breaks the claim; else whether there was one to look at."""
        if (own := self._finder.any(assumptions, conflicts)) is None:
            if not assumptions:
                self.is_done, self.is_satisfiable = True, bool(self.is_satisfiable)
            return False
        self.is_satisfiable = True
        values = {name: own.values.get(name, 0) for name in self._variables}
        oracle = Finder(self._target.at(values), is_optimising=True) if values else self._oracle
        other = oracle.best_for(own.visible, conflicts)
        if is_cheaper(own.cost, other.cost) if other else not self._only_costs:
            return own._replace(values=values)
        if not is_last:
            self._rule_out(own, self._covered(own, other) if other else self._lacking(values))
        return True

    def _rule_out(self, own: Solution, constraints: Sequence[Linear]) -> None:
        atoms = [*self._source.atoms.values(), *self._source.cost_atoms]
        guard = tuple(atom if atom in own.true_atoms else -atom for atom in atoms)
        self._finder.solver.require([Clause(guard, tuple(x.negated for x in constraints))])

    def _covered(self, own: Solution, other: Solution) -> list[Linear]:
        """The values at which the target's answer set serves as well as it does here."""
        ours, theirs = self._source.constraints, self._target.constraints
        if not (self._variables or ours.objective):
            return []
        hidden = {name: _OTHER + name for name in theirs.variables - self._variables}

        def apart(total: Sum) -> Sum:
            return {hidden.get(name, name): factor for name, factor in total.items()}

        # The clauses past its own fix the values.
        count = sum(clause.applies(other.true_atoms) for clause in theirs.clauses)
        required = [at_most(apart(each.excess)) for each in other.required[:count]]
        if ours.objective or theirs.objective:
            cost = ours.objective or {CONSTANT: own.cost.get(0, 0)}
            other_cost = apart(theirs.objective) or {CONSTANT: other.cost.get(0, 0)}
            required.append(at_most(plus(other_cost, cost, -1)))
        values = {**own.values, **{new: other.values.get(old, 0) for old, new in hidden.items()}}
        return around(required, set(hidden.values()), values, theirs.theory == "clingcon")

    def _lacking(self, values: dict[str, int]) -> list[Linear]:
        """The values at which the target lacks the answer set, as it does at these."""
        if not self._target_hides_nothing:
            return [at_most({v: sign}, sign * values[v]) for v in values for sign in (1, -1)]
        options = {option for clause in self._target_clauses for option in clause.options}
        return [each if each.holds(values) else each.negated for each in sorted(options)]

    def breach_in(self, regions: Sequence[Region], is_void: bool = False) -> Solution | None:
        """`is_void` says that the target has no solution there."""
        is_excused = is_void and self._only_costs and self._target_hides_nothing
        if self.is_done or is_excused or not regions:
            return None
        wanted = list(self._possible(regions))
        for assumptions in self._source.literals_in(self._finder.solver, wanted) if wanted else ():
            while (found := self.step(assumptions)) is True:
                pass
            if found:
                return found
        return None

    def _possible(self, regions: Sequence[Region]) -> Iterator[Region]:
        """A small solver can tell if a lone constraint is at odds with those that always hold."""
        lone = [region[0] for region in regions if len(region) == 1 and type(region[0]) is Linear]
        switches: dict[Condition, int] = dict(
            zip(lone, self._background.literals(lone) if lone else (), strict=True)
        )
        for region in regions:
            switch = switches.get(region[0]) if len(region) == 1 else None
            if not switch or self._background.search([switch], (), _FEW_CONFLICTS) != (None, True):
                yield region

    def widened(self, region: Region) -> Region:
        """For a region with no breach: some of its conditions, which leave none either."""
        if self.is_done:
            return []
        [literals] = self._source.literals_in(self._finder.solver, [region])
        conditions = dict(zip(literals, region, strict=True))
        core = needed(self._finder.solver, list(conditions))
        return region if core is None else [conditions[literal] for literal in core]
