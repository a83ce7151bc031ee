"""Compare two programs by listing their projected answer sets."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from itertools import count

from newground.equivalence.ground import Ground, Visible
from newground.equivalence.listing import Listing
from newground.equivalence.outcome import Outcome
from newground.equivalence.solving import Oracle, Task
from newground.threads import both

_LARGE_PROGRAM = 200_000


def enumerate_both(
    left: Listing, right_ground: Ground, on_many: Callable[[], None], task: Task
) -> Outcome:
    """List both sides in turns, until one has an answer set that the other cannot have.

    `on_many` is called if the left side's answer sets do not fit into the first batch.
    """
    right = Listing(right_ground, left.ground)
    oracles: dict[Listing, Oracle] = {}
    with ExitStack() as stack:
        runs = {side: stack.enter_context(closing(side.run(task))) for side in (left, right)}

        def advance(side: Listing) -> None:
            if not side.is_complete:
                next(runs[side], None)
            if side is left and turn == 1 and left.latest is not None:
                on_many()

        for turn in count(1):
            if turn == 1 and len(right_ground.statements) > _LARGE_PROGRAM:
                both(lambda: advance(left), lambda: advance(right))
            else:
                advance(left)
                advance(right)
            suspect = right.outsider if right.outsider is not None else _difference(left, right)
            if suspect is None and turn >= 4 and turn.bit_count() == 1:
                suspect = _spot_check(left, right, oracles, task)
            if suspect is not None or (left.is_complete and right.is_complete):
                break
    counts = [len(side.seen) if side.is_complete else None for side in (left, right)]
    return Outcome("enumerate", suspect, (counts[0], counts[1]))


def _difference(left: Listing, right: Listing) -> Visible | None:
    for one, other in ((left, right), (right, left)):
        may_be_final = other.is_complete and (one.is_complete or len(one.seen) > len(other.seen))
        if may_be_final and (extra := one.seen - other.seen):
            return one.decode(min(extra, key=lambda key: (int.from_bytes(key).bit_count(), key)))
    has_costs = left.ground.objective or right.ground.objective
    compared = left.seen if has_costs and left.is_complete and right.is_complete else ()
    key = min((key for key in compared if left.cost(key) != right.cost(key)), default=None)
    return None if key is None else left.decode(key)


def _spot_check(
    left: Listing, right: Listing, oracles: dict[Listing, Oracle], task: Task
) -> Visible | None:
    """Put each side's latest answer set to the other, since neither listing may ever end."""
    for one, other in ((left, right), (right, left)):
        if one.latest is not None and one.latest not in other.seen:
            if other not in oracles:
                oracles[other] = Oracle(other.ground, task)
            if oracles[other].ask(visible := one.decode(one.latest)) is None:
                return visible
    return None
