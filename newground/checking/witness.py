"""Put a confirmed difference into words."""

import re
from collections.abc import Iterable

from newground.equivalence import Refuted
from newground.equivalence.ground import INPUT, Cost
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


def _externals(difference: Refuted) -> list[str] | None:
    """Those that are true."""
    true = (s.removeprefix(INPUT) for s in difference.visible if s.startswith(INPUT))
    return in_order(true) if difference.grounds[0].inputs else None


def message(difference: Refuted, names: tuple[str, str]) -> str:
    owner = difference.owner
    claim = f"{names[owner]} has an answer set that {names[1 - owner]} lacks"
    if difference.costs is not None:
        left, right = map(describe_cost, difference.costs)
        claim = f"an answer set costs {left} in {names[0]} and {right} in {names[1]}"
    if (externals := _externals(difference)) is None:
        return claim
    true = f"{listed(externals, ' ')} true and all others" if externals else "all"
    return f"{claim}\nwith the externals: {true} false"


def witness(difference: Refuted) -> Witness:
    costs = None
    if difference.costs:
        pairs = zip(_SIDES, difference.costs, strict=True)
        costs = {side: list(map(list, cost.items())) for side, cost in pairs}
    atoms = in_order(s for s in difference.visible if not s.startswith(INPUT))
    return Witness(_SIDES[difference.owner], atoms, costs, _externals(difference))
