"""Reduce each relation, and the comparison of optimal answer sets, to equality or inclusion."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from math import gcd
from typing import NamedTuple

from newground.equivalence.budget import Budget
from newground.equivalence.engines import Memory, Rival, decide
from newground.equivalence.ground import Cost, Ground, Visible, is_cheaper
from newground.equivalence.race import OUT_OF_TIME
from newground.equivalence.verdicts import Progress, Proved, Refuted, Verdict, confirm
from newground.options import Relation
from newground.solver.solving import Overflow
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule

_STRATEGIES = ("--opt-strategy=bb", "--opt-strategy=usc")


def compare(
    left: Ground,
    right: Ground,
    relation: Relation = "equal",
    budget: Budget | None = None,
    *,
    optimal: bool = False,
    memory: Memory | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
    rival: Rival | None = None,
) -> Verdict:
    """Whether the relation holds between the projected answer sets, with their best costs.

    With `optimal`, only optimal answer sets count, whatever they cost. An optimum is always that
    under one assignment of the inputs. Only a sum beyond 32 bits or `budget.seconds` can make the
    verdict unknown; a fault in an engine is raised. `on_progress` is called in this thread.
    """
    assert type(left) is type(right) is Ground, "the engines would ignore a theory"
    budget = budget or Budget()
    if relation == "superset":

        def mirror(progress: Progress) -> None:
            included, unproved = progress.included[::-1], progress.unproved[::-1]
            on_progress(progress._replace(included=included, unproved=unproved))

        return _mirrored(
            compare(right, left, "subset", budget, optimal=optimal, on_progress=mirror)
        )
    comparer = _Comparer(budget, memory or Memory(), on_progress)
    if relation == "optimum":
        return comparer.same_optimum(left, right)
    is_subset = relation != "equal"
    if optimal and (left.objective or right.objective):
        verdict = comparer.optimal_sets(left, right, is_subset)
    else:
        verdict = decide(left, right, is_subset, budget, comparer.memory, on_progress, rival)
    if relation != "refinement" or not isinstance(verdict, Proved):
        return verdict
    if isinstance(kept := comparer.same_optimum(left, right), Proved):
        return replace(kept, engine=verdict.engine, counts=verdict.counts)
    return kept


def _mirrored(verdict: Verdict) -> Verdict:
    if isinstance(verdict, Refuted):
        costs = verdict.costs and verdict.costs[::-1]
        grounds, counts = verdict.grounds[::-1], verdict.counts[::-1]
        return Refuted(verdict.engine, verdict.visible, 1 - verdict.owner, costs, grounds, counts)
    return replace(verdict, counts=verdict.counts[::-1]) if isinstance(verdict, Proved) else verdict


class _Optimum(NamedTuple):
    ground: Ground
    cost: Cost | None
    """None if the program is unsatisfiable."""
    visible: Visible


_Finish = Callable[[_Optimum, _Optimum, float | None], Verdict]
"""Judges two programs whose optima are known, in so many seconds."""


@dataclass(frozen=True)
class _Comparer:
    budget: Budget
    memory: Memory
    on_progress: Callable[[Progress], None]

    def decide(
        self, left: Ground, right: Ground, is_subset: bool = False, budget: Budget | None = None
    ) -> Verdict:
        return decide(left, right, is_subset, budget or self.budget, self.memory, self.on_progress)

    def optimal_sets(self, left: Ground, right: Ground, is_subset: bool) -> Verdict:
        def finish(first: _Optimum, second: _Optimum, seconds: float | None) -> Verdict:
            budget = replace(self.budget, seconds=seconds)
            return self.decide(_only_optimal(first), _only_optimal(second), is_subset, budget)

        if not left.inputs:
            return self._with_optima(left, right, finish)
        # Equal costs imply equal optima, so only an assignment where they differ needs a look.
        while isinstance(verdict := self.decide(left, right), Refuted):
            found = self._with_optima(*_assigned(left, right, verdict.visible), finish)
            if not isinstance(found, Proved):
                return found
            left, right = (
                side.extended([GroundRule(False, (), _inputs(side, verdict.visible))], side.size)
                for side in (left, right)
            )
        return Proved(verdict.engine) if isinstance(verdict, Proved) else verdict

    def same_optimum(self, left: Ground, right: Ground) -> Verdict:
        if not left.inputs:
            return self._with_optima(left, right, _compare_optima)
        if len(left.inputs) > self.budget.listed_inputs:
            # The optimum under an assignment is the best cost of that assignment.
            verdict = self.decide(_showing_inputs(left), _showing_inputs(right))
            if isinstance(verdict, Refuted):
                return self._with_optima(*_assigned(left, right, verdict.visible), _compare_optima)
            return replace(verdict, counts=(None, None)) if isinstance(verdict, Proved) else verdict
        seen = set()
        for parts in product(*(((), (symbol,)) for symbol in sorted(left.inputs))):
            pair = _assigned(left, right, frozenset().union(*parts))
            if not isinstance(verdict := self._with_optima(*pair, _compare_optima), Proved):
                return verdict
            seen.add(verdict.is_satisfiable)
        return Proved("optimise", is_satisfiable=True in seen or (None if None in seen else False))

    def _with_optima(self, left: Ground, right: Ground, finish: _Finish) -> Verdict:
        """Programs that agree on every cost agree on the optimum, so that is tried in turns."""
        conflicts, seconds = self.budget.optimum_conflicts, self.budget.optimum_seconds
        may_be_equal = self.budget.engine != "enumerate"
        first = second = None
        while True:
            first = first or _optimum(left, conflicts)
            second = second or _optimum(right, conflicts)
            if first and second:
                verdict = finish(first, second, seconds if may_be_equal else self.budget.seconds)
                if verdict is not OUT_OF_TIME or not may_be_equal:
                    return verdict
            if may_be_equal:
                budget = replace(self.budget, engine="prove", seconds=seconds)
                if isinstance(verdict := self.decide(left, right, budget=budget), Proved):
                    return verdict
                may_be_equal = verdict is OUT_OF_TIME
            if self.budget.seconds is not None and seconds > self.budget.seconds:
                return OUT_OF_TIME
            self.on_progress(Progress("optimising", bool(first) + bool(second), 2))
            conflicts, seconds = 4 * conflicts, 4 * seconds


def _inputs(ground: Ground, visible: Visible) -> tuple[int, ...]:
    return tuple(ground.atoms[s] if s in visible else -ground.atoms[s] for s in ground.inputs)


def _assigned(left: Ground, right: Ground, visible: Visible) -> tuple[Ground, Ground]:
    first, second = (
        side.extended((GroundRule(False, (), (-x,)) for x in _inputs(side, visible)), side.size)
        for side in (left, right)
    )
    return first, second


def _showing_inputs(ground: Ground) -> Ground:
    return replace(ground, facts=frozenset(), atoms={s: ground.atoms[s] for s in ground.inputs})


def _optimum(ground: Ground, conflicts: int) -> _Optimum | None:
    """None if that is too hard."""
    read = [*ground.cost_atoms, *ground.atoms.values()]
    # Each of clasp's strategies is hopeless on some problems.
    for options in [["0", each] for each in _STRATEGIES] if ground.objective else [[]]:
        solver = ground.solver(None, aspif.minimize(ground.objective), options)
        model, is_complete = solver.search([], read, conflicts)
        if model is not None and (is_complete or not ground.objective):
            return _Optimum(ground, ground.cost(model), ground.visible(model))
        if is_complete:
            return _Optimum(ground, None, frozenset())
    return None


def _compare_optima(first: _Optimum, second: _Optimum, _: float | None) -> Verdict:
    if first.cost == second.cost:
        is_satisfiable = first.cost is not None
        counts = (None, None) if is_satisfiable else (0, 0)
        return Proved("optimise", counts, is_satisfiable, first.cost)
    is_first = second.cost is None
    if first.cost is not None and second.cost is not None:
        is_first = is_cheaper(first.cost, second.cost)
    lost = first.visible if is_first else second.visible
    refuted = confirm("optimise", lost, first.ground, second.ground)
    return replace(refuted, optima=(first.cost, second.cost))


def _only_optimal(optimum: _Optimum) -> Ground:
    return costing_at_most(optimum.ground, optimum.cost)


def costing_at_most(ground: Ground, optimum: Cost | None) -> Ground:
    """The optimal answer sets, with no objective. None stands for unsatisfiable."""
    cost = optimum or {}
    rules = []
    # No answer set beats the optimum, so one that exceeds it at no level is optimal.
    for priority, pairs in ground.objective.items() if optimum is not None else ():
        literals = tuple(literal if weight > 0 else -literal for literal, weight in pairs)
        unit = gcd(*(weight for _, weight in pairs)) or 1
        weights = tuple(abs(weight) // unit for _, weight in pairs)
        if sum(weights) > aspif.MAX_SUM:  # clingo would wrap the bound without a word
            raise Overflow(
                f"the weights at priority {priority} add up to more than 32 bits, which --optimal "
                "cannot handle; scale them down, or compare without it"
            )
        total = cost.get(priority, 0) - sum(weight for _, weight in pairs if weight < 0)
        rules.append(GroundRule(False, (), literals, weights, total // unit + 1))
    return replace(ground.extended(rules, ground.size), objective={})
