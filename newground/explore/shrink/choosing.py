"""Find the checks of a plan that are worth shrinking."""

from collections.abc import Callable, Sequence

from newground.explore.shrink.clock import Clock, blame_clock
from newground.results import VERDICTS, Result
from newground.run.batches import Batch
from newground.run.limits import Limits
from newground.run.pool import Pool
from newground.run.runner import run_batches


def check_in_time(
    batches: Sequence[Batch],
    pool: Pool,
    limits: Limits,
    clock: Clock,
    progress: Callable[[], None],
) -> dict[int, Result]:
    """Once something has failed, half of the time is kept for shrinking."""
    found: dict[int, Result] = {}
    own = [batch.limits or limits for batch in batches for _ in batch.labels]
    clipped = (batch._replace(limits=clock.clip(batch.limits or limits)) for batch in batches)
    reserve = 0.0
    for position, result in run_batches(clipped, pool, limits):
        found[position] = blame_clock(result, own[position])
        progress()
        if result.verdict not in ("equivalent", "skipped"):
            reserve = clock.seconds / 2
        if clock.left < reserve:
            break
    return found


def first_failures(found: dict[int, Result]) -> list[int]:
    """One check of each case; a difference goes before an error, and that before a limit."""
    first: dict[str | None, int] = {}
    for position in sorted(found, key=lambda at: (VERDICTS.index(found[at].verdict), at)):
        if found[position].verdict not in ("equivalent", "skipped"):
            first.setdefault(found[position].case, position)
    return sorted(first.values())
