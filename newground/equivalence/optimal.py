"""Reduce a comparison of optimal answer sets to one without costs."""

from contextlib import suppress
from dataclasses import replace
from math import gcd

from newground.equivalence.engines import decide
from newground.equivalence.ground import Ground, Visible
from newground.equivalence.listing import Listing
from newground.equivalence.outcome import Outcome
from newground.equivalence.solving import Solver, Task, minimize
from newground.errors import NewgroundError, Undecided
from newground.options import Engine
from newground.syntax.aspif import GroundRule

_STRATEGIES = ("--opt-strategy=bb", "--opt-strategy=usc")
_FIRST_CONFLICTS, _FIRST_SECONDS = 10_000, 1.0
_MAX_SUM = 2**31 - 2


def decide_optimal(
    left: Ground, right: Ground, engine: Engine
) -> tuple[Outcome, tuple[Ground, Ground]]:
    """The outcome, and the two programs that it is about."""
    if not left.inputs or not (left.objective or right.objective):
        return _decide_one_optimum(left, right, engine)
    # Equal costs imply equal optima, so only an assignment under which costs differ needs a look.
    while (suspect := (outcome := decide(Listing(left, left), right, engine)).suspect) is not None:
        first, second = (_assigned(side, suspect) for side in (left, right))
        if (found := _decide_one_optimum(first, second, engine))[0].suspect is not None:
            return found
        left, right = (_excluding(side, suspect) for side in (left, right))
    return outcome._replace(counts=(None, None)), (left, right)


def _assignment(ground: Ground, visible: Visible) -> tuple[int, ...]:
    return tuple(ground.atoms[s] if s in visible else -ground.atoms[s] for s in ground.inputs)


def _assigned(ground: Ground, visible: Visible) -> Ground:
    rules = (GroundRule(False, (), (-literal,)) for literal in _assignment(ground, visible))
    return ground.extended(rules, ground.size)


def _excluding(ground: Ground, visible: Visible) -> Ground:
    return ground.extended([GroundRule(False, (), _assignment(ground, visible))], ground.size)


def _decide_one_optimum(
    left: Ground, right: Ground, engine: Engine
) -> tuple[Outcome, tuple[Ground, Ground]]:
    conflicts, seconds = _FIRST_CONFLICTS, _FIRST_SECONDS
    may_cost_alike = engine != "enumerate" and bool(left.objective or right.objective)
    first = second = None
    while True:
        first = first or _only_optimal(left, conflicts)
        second = second or _only_optimal(right, conflicts)
        if first and second:
            with suppress(TimeoutError):
                patience = seconds if may_cost_alike else None
                return decide(Listing(first, first), second, engine, patience), (first, second)
        # Programs that agree on every cost agree on the optimum, however hard that is.
        if may_cost_alike:
            try:
                outcome = decide(Listing(left, left), right, "prove", seconds)
                if outcome.suspect is None:
                    return outcome, (left, right)
                may_cost_alike = False
            except (TimeoutError, Undecided) as error:
                may_cost_alike = isinstance(error, TimeoutError)
        conflicts, seconds = 4 * conflicts, 4 * seconds


def _only_optimal(ground: Ground, conflicts: int) -> Ground | None:
    """A program whose answer sets are the optimal ones of this; None if that is too hard."""
    if not ground.objective:
        return ground
    # Each of clasp's strategies is hopeless on some problems.
    for strategy in _STRATEGIES:
        solver = Solver(ground, Task(), minimize(ground.objective), ["0", strategy])
        model, is_complete = solver.search([], ground.cost_atoms, conflicts)
        if is_complete:
            return _bounded(ground, model)
    return None


def _bounded(ground: Ground, model: set[int] | None) -> Ground:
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
