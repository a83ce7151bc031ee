"""Reduce a comparison of optimal answer sets to one without costs."""

from dataclasses import replace
from math import gcd

from newground.equivalence.ground import Ground
from newground.equivalence.solving import Solver, Task, minimize
from newground.errors import NewgroundError
from newground.syntax.aspif import GroundRule

_STRATEGIES = ("--opt-strategy=bb", "--opt-strategy=usc")
_MAX_SUM = 2**31 - 2


def only_optimal(ground: Ground) -> Ground:
    """A program whose answer sets are the optimal ones of this."""
    if not ground.objective:
        return ground
    model = _optimum(ground)
    cost = ground.cost(model or set())
    rules = []
    # No answer set beats the optimum, so one that exceeds it at no level is optimal.
    for priority, pairs in ground.objective.items() if model is not None else ():
        literals = tuple(literal if weight > 0 else -literal for literal, weight in pairs)
        unit = gcd(*(weight for _, weight in pairs)) or 1
        weights = tuple(abs(weight) // unit for _, weight in pairs)
        if sum(weights) > _MAX_SUM:  # clingo would wrap the bound without a word
            raise NewgroundError(
                f"the weights at priority {priority} add up to more than 32 bits, which --optimal "
                "cannot handle; scale them down, or compare without it"
            )
        optimum = cost.get(priority, 0) - sum(weight for _, weight in pairs if weight < 0)
        rules.append(GroundRule(False, (), literals, weights, optimum // unit + 1))
    return replace(ground.extended(rules, ground.size), objective={})


def _optimum(ground: Ground) -> set[int] | None:
    """Each of clasp's strategies is hopeless on some problems, so they take turns."""
    conflicts = 10_000
    while True:
        for strategy in _STRATEGIES:
            solver = Solver(ground, Task(), minimize(ground.objective), ["0", strategy])
            model, is_complete = solver.search([], ground.cost_atoms, conflicts)
            if is_complete:
                return model
        conflicts *= 4
