"""What a comparison reports. In each pair, the left side comes first."""

from dataclasses import dataclass
from typing import NamedTuple

from newground.equivalence.ground import Cost, Ground, Oracle, Visible, is_cheaper
from newground.errors import NewgroundError
from newground.solver.solving import Task

SEARCHING = "whole program"
"""The last stage of the proof, which may never end."""

Counts = tuple[int | None, int | None]
"""The numbers of projected answer sets, where they were all seen."""


@dataclass(frozen=True, slots=True)
class Proved:
    engine: str
    counts: Counts = (None, None)
    is_satisfiable: bool | None = None
    """False if the relation holds for want of answer sets; None if that is not known."""
    optimum: Cost | None = None
    """The optimal cost of both sides, where one was computed."""


@dataclass(frozen=True, slots=True)
class Refuted:
    """A difference that plain solvers have confirmed on both programs."""

    engine: str
    visible: Visible
    owner: int
    """0 or 1: the side that has the answer set, or has it cheaper."""
    costs: tuple[Cost, Cost] | None
    """Its best costs, if both sides have it."""
    grounds: tuple[Ground, Ground]
    """The programs that this is about: cut down to optimal answer sets, if those were compared."""
    counts: Counts = (None, None)
    optima: tuple[Cost | None, Cost | None] | None = None
    """Set if the optima differ; None stands for unsatisfiable. `visible` is then optimal."""


@dataclass(frozen=True, slots=True)
class Unknown:
    reason: str


Verdict = Proved | Refuted | Unknown


def difference(
    engine: str,
    visible: Visible,
    left: Ground,
    right: Ground,
    task: Task | None = None,
    found_in: Ground | None = None,
) -> Refuted | None:
    """Put a projected answer set to solvers that the engines never saw.

    A side in which a plain solver has found it is asked only for the best cost.
    """
    first, second = (
        (Cost(), set[int]())
        if side is found_in and not side.objective
        else Oracle(side, task).ask(visible)
        for side in (left, right)
    )
    if (first is None) != (second is None):
        return Refuted(engine, visible, int(first is None), None, (left, right))
    if first and second and first[0] != second[0]:
        owner = int(is_cheaper(second[0], first[0]))
        return Refuted(engine, visible, owner, (first[0], second[0]), (left, right))
    return None


def confirm(engine: str, visible: Visible, left: Ground, right: Ground) -> Refuted:
    if refuted := difference(engine, visible, left, right):
        return refuted
    raise NewgroundError(
        "a suspected difference was not confirmed, which is a fault in newground or in clingo; "
        "try the other --engine"
    )


class Unproved(NamedTuple):
    """Ground rules over the same predicates that the other side is not yet known to match."""

    head: tuple[str, ...]
    body: tuple[str, ...]
    """The named atoms of one such rule. Those of gringo's own atoms stand in for them."""
    rules: int
    is_cost: bool = False
    """Whether they are terms of the objective."""


class Progress(NamedTuple):
    """Where a long comparison stands, as plain data."""

    stage: str
    done: int = 0
    total: int | None = None
    included: tuple[bool, bool] = (False, False)
    """Whether each answer set of that side is proved to be one of the other, at no higher cost."""
    unproved: tuple[tuple[Unproved, ...], tuple[Unproved, ...]] = ((), ())
    is_in_doubt: bool = False
    """Whether the windows have left an obligation open, or the proof has stalled."""
