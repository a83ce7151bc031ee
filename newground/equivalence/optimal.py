"""Reduce a comparison of optimal answer sets to one without costs."""

from dataclasses import replace

from newground.equivalence.ground import Ground
from newground.equivalence.solving import Solver, Task, minimize
from newground.syntax.aspif import GroundRule

_STRATEGIES = ("--opt-strategy=bb", "--opt-strategy=usc")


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
        bound = cost.get(priority, 0) + 1 - sum(weight for _, weight in pairs if weight < 0)
        rules.append(GroundRule(False, (), literals, tuple(abs(w) for _, w in pairs), bound))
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
