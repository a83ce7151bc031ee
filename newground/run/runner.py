"""Run checks in a pool, and make a result of whatever happens to them."""

import atexit
import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from newground.errors import NewgroundError, location_in
from newground.results import Result
from newground.run.checks import Check, Label
from newground.run.keeping import Keeper, Programs
from newground.run.limits import Limits
from newground.run.plans import Batch
from newground.run.pool import Failure, Job, Pool, Reply

_idle_pools: list[Pool] = []
os.register_at_fork(after_in_child=_idle_pools.clear)


@atexit.register
def _close_idle_pools() -> None:
    for pool in _idle_pools:
        pool.close()


def perform_in_worker(check: Check) -> Result:
    """The job's function. It is here so that the parent never has to import clingo."""
    from newground.run.perform import perform

    return perform(check)


def result_of(reply: Reply[Any]) -> Result:
    """A verdict that was noted stands, even if explaining it then failed."""
    if not isinstance(reply.value, Failure):
        result: Result = reply.value
        return result
    noted = (note for note in reply.notes if isinstance(note, Result))
    failed = Result(verdict=reply.value.verdict, message=reply.value.message)
    return replace(next(noted, failed), seconds=round(reply.seconds, 6))


def run_one(check: Check, limits: Limits) -> Result:
    """Run a check in a worker that stays for the next call."""
    try:
        pool = _idle_pools.pop()
    except IndexError:
        pool = Pool(1)
    try:
        (reply,) = pool.run([[Job(None, perform_in_worker, check, limits)]])
    finally:
        _idle_pools.append(pool)
    return result_of(reply)


def run_batches(
    batches: Iterable[Batch], pool: Pool, limits: Limits, keeper: Keeper | None = None
) -> Iterator[tuple[int, Result]]:
    """Each result as it comes, with the position of its check in the plan."""
    unreadable: deque[tuple[int, Result]] = deque()

    def jobs() -> Iterator[list[Job[tuple[int, Label]]]]:
        positions = count()
        for batch in batches:
            keys = [(next(positions), label) for label in batch.labels]
            try:
                checks = [
                    replace(check, keep=True) if keeper else check for check in batch.checks()
                ]
            except NewgroundError as error:
                result = Result(
                    verdict="error", message=str(error), location=location_in(str(error))
                )
                unreadable.extend((position, label.stamp(result)) for position, label in keys)
            else:
                yield [
                    Job(k, perform_in_worker, c, limits) for k, c in zip(keys, checks, strict=True)
                ]

    for reply in pool.run(jobs()):
        while unreadable:
            yield unreadable.popleft()
        position, label = reply.key
        result = label.stamp(result_of(reply))
        programs = [note for note in reply.notes if isinstance(note, Programs)]
        if keeper and programs:
            result = replace(result, files=keeper.keep(programs[-1], result))
        yield position, result
    yield from unreadable
