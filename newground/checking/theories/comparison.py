"""Decide a relation between the solutions of two programs with theory atoms.

The engines compare the programs with their constraints as free atoms. Where they find a
difference, the real solver searches the region around it. Either it finds a true difference, or
the region is left out of both programs and the engines go on.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from newground.checking.theories.abstraction import Abstraction, without_helpers
from newground.checking.theories.inclusion import Inclusion
from newground.checking.theories.sides import Finder, Region, Solution, TheoryGround
from newground.equivalence import Budget, Proved, Refuted, Unknown, compare
from newground.equivalence.ground import Cost, is_cheaper
from newground.equivalence.race import OUT_OF_TIME
from newground.equivalence.relations import costing_at_most
from newground.equivalence.verdicts import Verdict
from newground.errors import NewgroundError
from newground.options import Relation, Theory
from newground.results import Stage
from newground.solver.solving import GaveUp
from newground.syntax.aspif import GroundRule
from newground.syntax.linear import Values, at_most, clauses_of, plus
from newground.syntax.theory_atoms import SOLVERS

Pair = tuple[TheoryGround, TheoryGround]
_CONFLICTS = 2000
"""For a look at a solution that the verdict does not need."""
_FEW_VARIABLES = 10
"""With more, a listing is unlikely to end, and gets fewer turns."""
_QUIET_ROUNDS = 3
"""Most proofs end within these, and listing solutions would only slow them down."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RefutedAt(Refuted):
    values: Values = field(default_factory=dict)


def common_theory(pair: Pair) -> Theory:
    return "dl" if all(side.constraints.theory == "dl" for side in pair) else "clingcon"


@dataclass(frozen=True)
class Comparer:
    variables: frozenset[str]
    """Those that are part of a solution. Of the others, it is enough that some value does."""
    budget: Budget
    on_stage: Callable[[Stage], None]

    def compare(self, pair: Pair, relation: Relation, optimal: bool) -> Verdict:
        optimal = optimal and any(side.has_costs for side in pair)
        if relation != "optimum" and not optimal:
            verdict = _Search(self, pair, relation).run()
            if relation != "refinement" or not isinstance(verdict, Proved):
                return verdict
            relation = "optimum"
        # Programs that agree on every cost agree on the optimum, so that is tried in turns.
        equality = _Search(self, pair, "equal")
        conflicts, seconds = _CONFLICTS, self.budget.optimum_seconds
        while True:
            if len(pair[0].inputs) <= self.budget.listed_inputs:
                with suppress(GaveUp):
                    return self._by_optima(pair, relation, conflicts)
            if (proof := equality.at_once(seconds)) is not OUT_OF_TIME:
                return proof if isinstance(proof, Proved) else self._by_optima(pair, relation, None)
            conflicts, seconds = 4 * conflicts, 4 * seconds

    def _by_optima(self, pair: Pair, relation: Relation, conflicts: int | None) -> Verdict:
        """Each assignment of the inputs has its own optimum."""
        verdicts = []
        for assigned in _assignments(pair):
            self.on_stage(Stage("optimising"))
            optima = [Finder(side, is_optimising=True).best((), conflicts) for side in assigned]
            verdict: Verdict | None = None
            if relation != "optimum":
                left, right = map(_only_optimal, assigned, optima)
                verdict = _Search(self, (left, right), relation).run()
            if verdict is None or (relation == "refinement" and isinstance(verdict, Proved)):
                verdict = self._same_optimum(assigned, optima)
            if not isinstance(verdict, Proved):
                return verdict
            verdicts.append(verdict)
        if len(verdicts) == 1:
            return verdicts[0]
        seen = {verdict.is_satisfiable for verdict in verdicts}
        is_satisfiable = True in seen or (None if None in seen else False)
        return Proved(verdicts[0].engine, is_satisfiable=is_satisfiable)

    def _same_optimum(self, pair: Pair, optima: Sequence[Solution | None]) -> Verdict:
        first, second = (None if each is None else each.cost for each in optima)
        if first == second:
            return Proved("optimise", is_satisfiable=first is not None, optimum=first)
        lost = optima[_owner(first, second)]
        assert lost is not None
        return replace(self.confirmed(pair, lost), optima=(first, second))

    def confirmed(self, pair: Pair, suspect: Solution) -> RefutedAt:
        """Put a difference to new solvers, each with the theory atoms as its program has them."""
        values = {name: suspect.values.get(name, 0) for name in self.variables}
        found = (Finder(s.at(values), is_optimising=True).best_for(suspect.visible) for s in pair)
        first, second = (None if each is None else each.cost for each in found)
        solver = SOLVERS[common_theory(pair)]
        if first == second:
            raise NewgroundError(
                f"{solver} did not confirm a suspected difference; this is a fault in newground"
            )
        costs = None if first is None or second is None else (first, second)
        return RefutedAt(solver, suspect.visible, _owner(first, second), costs, pair, values=values)


def _owner(first: Cost | None, second: Cost | None) -> int:
    return int(first is None or (second is not None and is_cheaper(second, first)))


def _assignments(pair: Pair) -> Iterator[Pair]:
    inputs = sorted(pair[0].inputs)

    def assigned(side: TheoryGround, signs: Sequence[int]) -> TheoryGround:
        literals = (sign * side.atoms[s] for sign, s in zip(signs, inputs, strict=True))
        rules = (GroundRule(False, (), (literal,)) for literal in literals)
        return TheoryGround.of(side.extended(rules, side.size))

    for signs in product((1, -1), repeat=len(inputs)):
        yield assigned(pair[0], signs), assigned(pair[1], signs)


def _only_optimal(side: TheoryGround, optimum: Solution | None) -> TheoryGround:
    if optimum and (objective := side.constraints.objective):
        side = side.requiring(clauses_of((), [at_most(objective, optimum.cost.get(0, 0))]))
    side = replace(side, constraints=replace(side.constraints, objective={}))
    return TheoryGround.of(costing_at_most(side, None if optimum is None else optimum.cost))


class _Search:
    """For a solution that one side has and the other lacks, or has only at a higher cost."""

    def __init__(self, comparer: Comparer, pair: Pair, relation: Relation) -> None:
        self._comparer, self._pair = comparer, pair
        self._grounds = grounds = [side.in_theory(common_theory(pair)) for side in pair]
        variables = comparer.variables
        # A hidden variable of both sides most likely means the same in both.
        shared = variables | (pair[0].constraints.variables & pair[1].constraints.variables)
        self._clauses = [without_helpers(ground, shared) for ground in grounds]
        self._inner = 0 if relation in ("equal", "superset") else 1
        has_costs = any(side.has_costs for side in pair)
        self._claims = {
            index: Inclusion(
                grounds[index],
                grounds[1 - index],
                variables,
                self._clauses[1 - index],
                only_costs=relation != "equal" and index != self._inner,
            )
            for index in (0, 1)
            if relation == "equal" or has_costs or index == self._inner
        }
        self._relation: Relation = "equal"
        if len(self._claims) == 1:
            self._relation = "subset" if self._inner else "superset"
        self._cost_gap = plus(pair[0].constraints.objective, pair[1].constraints.objective, -1)
        self._swept: set[int] = set()

    @cached_property
    def _abstraction(self) -> Abstraction:
        return Abstraction(self._grounds, self._clauses)

    def at_once(self, seconds: float) -> Verdict | None:
        """Only a proof counts, for which the engines need no further help from the theory."""
        if any(self._cost_gap.values()) or self._settle_known():
            return None
        verdict = self._ask_engines(seconds)
        return self._proved(verdict.engine) if isinstance(verdict, Proved) else verdict

    def run(self) -> Verdict:
        if self._comparer.budget.engine == "enumerate":
            breach = next(filter(None, (c.breach_in([[]]) for c in self._claims.values())), None)
            return self._refuted(breach) if breach else self._proved("enumerate", True)
        breach, turn = self._settle_known(), 0
        while not breach:
            if all(claim.is_done for claim in self._claims.values()):
                return self._proved("enumerate")
            if isinstance(verdict := self._ask_engines(), Unknown):
                return verdict
            if isinstance(verdict, Proved):
                return self._proved(verdict.engine, verdict.is_satisfiable is False)
            self._comparer.on_stage(Stage("asking the theory", turn := turn + 1))
            size = max(len(self._comparer.variables), _FEW_VARIABLES)
            steps = (turn - _QUIET_ROUNDS) * _FEW_VARIABLES // size
            breach = self._settle(verdict) or self._list(max(steps, turn == 1), is_last=steps < 1)
        return self._refuted(breach)

    def _refuted(self, breach: Solution) -> Refuted:
        return self._comparer.confirmed(self._pair, breach)

    def _proved(self, engine: str, has_seen_all: bool = False) -> Proved:
        if not has_seen_all:
            self._claims[self._inner].look(_CONFLICTS)
        is_satisfiable = self._claims[self._inner].is_satisfiable
        return Proved(
            engine, is_satisfiable=bool(is_satisfiable) if has_seen_all else is_satisfiable
        )

    def _ask_engines(self, seconds: float | None = None) -> Verdict:
        left, right = self._abstraction.grounds
        return compare(left, right, self._relation, replace(self._comparer.budget, seconds=seconds))

    def _list(self, steps: int, is_last: bool) -> Solution | None:
        """A few solutions from anywhere. Small programs end this way."""
        for claim in self._claims.values():
            with suppress(GaveUp):
                for _ in range(steps):
                    found = not claim.is_done and claim.step((), _CONFLICTS, is_last)
                    if isinstance(found, Solution):
                        return found
        return None

    def _breach_in(self, regions: Sequence[Region]) -> Solution | None:
        return next(filter(None, (c.breach_in(regions) for c in self._claims.values())), None)

    def _settle_void(self, regions: Sequence[Region], lacking: int) -> Solution | None:
        """In these regions, one side has no solution."""
        if (claim := self._claims.get(1 - lacking)) is None:
            return None
        self._abstraction.leave_out(regions)
        return claim.breach_in(regions, is_void=True)

    def _settle_known(self) -> Solution | None:
        """What the engines cannot see, or would find only one by one."""
        gap = self._cost_gap
        unequal = [[at_most(gap, -1)], [at_most(gap).negated]] if any(gap.values()) else []
        return (
            self._breach_in(unequal)
            or self._settle_void(self._abstraction.never_in(0), 0)
            or self._settle_void(self._abstraction.never_in(1), 1)
        )

    def _sweep(self, index: int) -> None:
        """If the theory makes one of a side's constraints redundant, it may do so for all."""
        if index not in self._swept:
            self._swept.add(index)
            regions = self._abstraction.forbidden_only_by(index)
            if regions and all(self._grounds[i].is_void_in(regions) for i in (1 - index, index)):
                self._abstraction.leave_out(regions)

    def _settle(self, difference: Refuted) -> Solution | None:
        abstraction, lacking = self._abstraction, 1 - difference.owner
        region = abstraction.region_of(difference.visible)
        if not difference.costs and (reasons := list(abstraction.sides[lacking].reasons(region))):
            # Differences come in families, and more of them cost far less than a proof.
            while reasons:
                if breach := self._settle_void(reasons, lacking):
                    return breach
                self._sweep(lacking)
                visible = abstraction.sides[difference.owner].sample()
                region = abstraction.region_of(visible or frozenset())
                reasons = (
                    [] if visible is None else list(abstraction.sides[lacking].reasons(region))
                )
            return None
        if breach := self._breach_in([region]):
            return breach
        wider = (each for claim in self._claims.values() for each in claim.widened(region))
        abstraction.leave_out([list(dict.fromkeys(wider))])
        return None
