"""Prove both inclusions, in turns, so that a hard one cannot hide an easy difference."""

import time

from newground.equivalence.budget import Budget
from newground.equivalence.ground import Ground
from newground.equivalence.proof.circuit import Circuit
from newground.equivalence.proof.inclusion import Inclusion
from newground.equivalence.proof.sides import Side
from newground.equivalence.verdicts import Proved, Unknown, Verdict, confirm
from newground.solver.solving import GaveUp, Overflow, Task


def prove(left: Ground, right: Ground, is_subset: bool, budget: Budget, task: Task) -> Verdict:
    if is_subset:
        return Unknown("the proof decides only equality; use --engine enumerate")
    try:
        return _prove(left, right, budget, task)
    except Overflow:
        return Unknown(
            "the proof exceeds clasp's range with sums beyond 32 bits; use --engine enumerate"
        )


def _inclusions(left: Ground, right: Ground, task: Task) -> list[Inclusion]:
    circuit = Circuit()
    first, second = Side(left, circuit, task), Side(right, circuit, task)
    first.evaluate(second)
    second.evaluate(first)
    return [Inclusion(first, second, task), Inclusion(second, first, task)]


def _prove(left: Ground, right: Ground, budget: Budget, task: Task) -> Verdict:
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
                return confirm("prove", end.value, left, right)
            del spent[search]

    # Users should hear of a pass that holds only because there is nothing to compare.
    if not any(inclusion.is_satisfiable for inclusion in inclusions):
        try:
            if left.solver(task).solve([], [], budget.vacuity_conflicts) is None:
                return Proved("prove", (0, 0), False)
        except GaveUp:
            return Proved("prove")
    return Proved("prove", is_satisfiable=True)
