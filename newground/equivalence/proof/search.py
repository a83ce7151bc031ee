"""Prove both inclusions, in turns, so that a hard one cannot hide an easy difference."""

import time
from contextlib import suppress

from newground.equivalence.ground import Ground
from newground.equivalence.outcome import Outcome
from newground.equivalence.proof.circuit import Circuit
from newground.equivalence.proof.inclusion import Inclusion
from newground.equivalence.proof.sides import Side
from newground.equivalence.solving import GaveUp, Solver, Task, is_overflow
from newground.errors import Undecided

_SATISFIABILITY_CONFLICTS = 2000


def prove(left: Ground, right: Ground, task: Task) -> Outcome:
    try:
        return _prove(left, right, task)
    except (OverflowError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not is_overflow(error):
            raise
        raise Undecided(
            "the proof exceeds clasp's range with sums beyond 32 bits; use --engine enumerate"
        ) from None


def _inclusions(left: Ground, right: Ground, task: Task) -> list[Inclusion]:
    circuit = Circuit()
    first, second = Side(left, circuit, task), Side(right, circuit, task)
    first.evaluate(second)
    second.evaluate(first)
    return [Inclusion(first, second, task), Inclusion(second, first, task)]


def _prove(left: Ground, right: Ground, task: Task) -> Outcome:
    inclusions = [] if left.is_same(right) else _inclusions(left, right, task)
    spent = {inclusion.search(): 0.0 for inclusion in inclusions}
    while spent:
        search = min(spent, key=spent.__getitem__)
        start = time.perf_counter()
        try:
            next(search)
            spent[search] += time.perf_counter() - start
        except StopIteration as end:
            if end.value is not None:
                return Outcome("prove", end.value)
            del spent[search]

    # Users should hear of a pass that holds only because there is nothing to compare.
    if not any(inclusion.is_satisfiable for inclusion in inclusions):
        with suppress(GaveUp):
            if Solver(left, task).solve([], [], _SATISFIABILITY_CONFLICTS) is None:
                return Outcome("prove", None, (0, 0))
    return Outcome("prove", None)
