"""Run checks in a pool, and make a result of whatever happens to them."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from newground.errors import NewgroundError
from newground.results import Result, refusal
from newground.run.batches import Batch
from newground.run.checks import Check, Label
from newground.run.expecting import add_misses, expect_difference
from newground.run.jobs import Failure, Job, Reply
from newground.run.keeping import Keeper, Programs
from newground.run.limits import Limits
from newground.run.pool import Pool, borrowed_pool
from newground.syntax.program import Program


def perform_in_worker(check: Check) -> Result:
    """The job's function. It is here so that the parent never has to import clingo."""
    from newground.run.perform import perform

    return perform(check)


def _find_misses_in_worker(
    argument: tuple[Check, dict[str, Any]],
) -> list[tuple[str, str]] | Failure:
    from newground.run.perform import find_misses

    try:
        return find_misses(*argument)
    except (OSError, RuntimeError) as error:
        return Failure("error", str(error))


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
    with borrowed_pool() as pool:
        return result_of(pool.call(perform_in_worker, check, limits))


class _Ticket(NamedTuple):
    """A check on its way. One that also reports the expectations waits for two replies."""

    position: int
    label: Label
    batch: Batch
    check: Check
    replies: list[Reply[Any] | None]


def run_batches(
    batches: Iterable[Batch],
    pool: Pool,
    limits: Limits,
    keeper: Keeper | None = None,
    all_programs: bool = False,
) -> Iterator[tuple[int, Result]]:
    """Each result as it comes, with the position of its check in the plan.

    Results carry their programs if they failed, or with `all_programs`.
    """
    not_run: deque[tuple[int, Result]] = deque()
    positions = count()

    def jobs(batch: Batch) -> Iterator[Job[tuple[_Ticket, int]]]:
        wanted: list[tuple[int, Label]] = []
        for label, position in zip(batch.labels, positions, strict=False):
            if reason := batch.settings.reason("skip", label.mode):
                skipped = Result(verdict="skipped", message=reason.value)
                not_run.append((position, _stamp(skipped, label, batch)))
            else:
                wanted.append((position, label))
        try:
            checks = list(batch._replace(labels=batch.to_run).checks()) if wanted else []
        except NewgroundError as error:
            result = refusal(error)
            not_run.extend((position, _stamp(result, label, batch)) for position, label in wanted)
            return
        own = batch.limits or limits
        for (position, label), check in zip(wanted, checks, strict=True):
            check = replace(check, keep=True) if keeper or all_programs else check
            ticket = _Ticket(position, label, batch, check, [None])
            yield Job((ticket, 0), perform_in_worker, check, own)
        # Last, when the worker has most likely listed the original's answer sets already.
        if wanted and (expected := batch.settings.table("expect")):
            ticket.replies.append(None)
            values = {key: entry.value for key, entry in expected.items()}
            yield Job((ticket, 1), _find_misses_in_worker, (check, values), own)

    for reply in pool.run(list(jobs(batch)) for batch in batches):
        while not_run:
            yield not_run.popleft()
        ticket, slot = reply.key
        ticket.replies[slot] = reply._replace(key=None)  # type: ignore[arg-type]
        if all(ticket.replies):
            yield ticket.position, _conclude(ticket, keeper, all_programs)
    yield from not_run


def _conclude(ticket: _Ticket, keeper: Keeper | None, all_programs: bool) -> Result:
    _, label, batch, check, replies = ticket
    reply, *others = filter(None, replies)
    reason = batch.settings.reason("expected_difference", label.mode)
    result = expect_difference(result_of(reply), reason)
    for other in others:
        result = add_misses(result, other.value, batch.settings.table("expect"))
    result = _stamp(result, label, batch)
    noted = [note for note in reply.notes if isinstance(note, Programs)]
    if keeper and noted:
        result = keeper.keep(noted[-1], result)
    if all_programs or result.verdict not in ("equivalent", "skipped"):
        right = check.right if isinstance(check.right, Program) else None
        programs = noted[-1] if noted else Programs(check.left, right, check.comparison, False)
        result = replace(result, programs=programs.excerpts())
    return result


def _stamp(result: Result, label: Label, batch: Batch) -> Result:
    source = batch.right or batch.left
    return label.stamp(result, str(source) if source else None)
