"""Confirm a suspected difference on both programs, with solvers that the engines never saw."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from newground.equivalence.ground import INPUT, Cost, Ground, Visible, is_cheaper
from newground.equivalence.solving import Oracle, Task
from newground.errors import NewgroundError
from newground.phrases import listed
from newground.results import Side, Witness

_SIDES: tuple[Side, Side] = ("left", "right")
_NUMBER = re.compile(rb"\d+")


def in_order(symbols: Iterable[bytes]) -> list[str]:
    """As text, with `p(2)` before `p(10)`."""
    ordered = sorted(symbols, key=lambda s: _NUMBER.sub(lambda digits: digits[0].zfill(10), s))
    return [symbol.decode(errors="backslashreplace") for symbol in ordered]


def describe_cost(cost: Cost) -> str:
    return " ".join(f"{total}@{priority}" for priority, total in cost.items()) or "0"


class Difference(NamedTuple):
    visible: Visible
    owner: int
    """0 or 1: the side that has the answer set, or has it cheaper."""
    costs: tuple[Cost, Cost] | None
    has_inputs: bool

    @property
    def externals(self) -> list[str] | None:
        """Those that are true."""
        true = (s.removeprefix(INPUT) for s in self.visible if s.startswith(INPUT))
        return in_order(true) if self.has_inputs else None

    def message(self, names: tuple[str, str]) -> str:
        if self.externals is None:
            return self._claim(names)
        true = f"{listed(self.externals, ' ')} true and all others" if self.externals else "all"
        return f"{self._claim(names)}\nwith the externals: {true} false"

    def _claim(self, names: tuple[str, str]) -> str:
        if self.costs is None:
            return f"{names[self.owner]} has an answer set that {names[1 - self.owner]} lacks"
        left, right = map(describe_cost, self.costs)
        return f"an answer set costs {left} in {names[0]} and {right} in {names[1]}"

    def witness(self) -> Witness:
        costs = None
        if self.costs:
            costs = {s: list(map(list, c.items())) for s, c in zip(_SIDES, self.costs, strict=True)}
        atoms = in_order(s for s in self.visible if not s.startswith(INPUT))
        return Witness(_SIDES[self.owner], atoms, costs, self.externals)


def confirm(visible: Visible, left: Ground, right: Ground) -> Difference:
    first, second = (Oracle(side, Task()).ask(visible) for side in (left, right))
    if (first is None) != (second is None):
        return Difference(visible, int(first is None), None, bool(left.inputs))
    if first and second and first[0] != second[0]:
        owner = int(is_cheaper(second[0], first[0]))
        return Difference(visible, owner, (first[0], second[0]), bool(left.inputs))
    raise NewgroundError(
        "a suspected difference was not confirmed, which is a fault in newground or in clingo; "
        "try the other --engine"
    )
