"""Worker processes that are killed at their limit, and cost only their own job when they die.

By default workers are started afresh. So they work from a script with no `__main__` guard,
from a notebook and from a process that has threads, which `multiprocessing` pools do not.
"""

import atexit
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any, Self

from newground.run.jobs import Failure, Job, K, Reply
from newground.run.limits import Limits
from newground.run.supervision import Supervised


class Pool:
    """Up to `size` workers, started when they are first needed."""

    def __init__(self, size: int, may_fork: bool = False) -> None:
        """Only a command, which owns its process, should say `may_fork`."""
        self._may_fork = may_fork
        self._workers: list[Supervised | None] = [None] * size

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for each in self._workers:
            if each is not None:
                each.kill()

    def run(self, batches: Iterable[Iterable[Job[K]]]) -> Iterator[Reply[K]]:
        """Reply to each job as it ends. The jobs of one batch go to one worker, which can share
        work between them, unless another worker would be idle. Batches are drawn only as needed."""
        source = iter(batches)
        queues: list[deque[Job[K]]] = [deque() for _ in self._workers]
        replies: list[Reply[K]] = []
        try:
            while True:
                for slot, each in enumerate(self._workers):
                    if (each is None or each.job is None) and (job := _next(slot, queues, source)):
                        self._alive(slot).assign(job)
                yield from replies
                busy = {
                    i: w for i, w in enumerate(self._workers) if w is not None and w.job is not None
                }
                if not busy:
                    return
                patience = min(w.deadline for w in busy.values()) - time.monotonic()
                ready = wait([w.connection for w in busy.values()], min(max(patience, 0), 3600))
                attended = (self._attend(i, w, w.connection in ready) for i, w in busy.items())
                replies = [reply for reply in attended if reply is not None]
        finally:
            for each in self._workers:
                if each is not None and each.job is not None:
                    each.job = None
                    each.kill()

    def call(self, function: Callable[[Any], Any], argument: Any, limits: Limits) -> Reply[None]:
        """Run one job."""
        (reply,) = self.run([[Job(None, function, argument, limits)]])
        return reply

    def _alive(self, slot: int) -> Supervised:
        each = self._workers[slot]
        if each is None or not each.is_alive:
            each = self._workers[slot] = Supervised(self._may_fork)
        return each

    def _attend(self, slot: int, each: Supervised, has_message: bool) -> Reply[Any] | None:
        job = each.job
        assert job is not None
        if has_message:
            try:
                return each.receive()
            except (EOFError, OSError):
                failure, was_killed = each.post_mortem()
            if was_killed and not each.is_retry:
                self._alive(slot).assign(job, is_retry=True)
                return None
            return each.reply(failure)
        if time.monotonic() < each.deadline:
            return None
        each.kill()
        if not each.is_ready:
            return each.reply(Failure("error", "the worker did not start"))
        return each.reply(
            Failure("undecided", job.limits.out_of_time if job.limits.seconds else "")
        )


_idle_pools: list[Pool] = []
os.register_at_fork(after_in_child=_idle_pools.clear)


@atexit.register
def _close_idle_pools() -> None:
    for pool in _idle_pools:
        pool.close()


@contextmanager
def borrowed_pool() -> Iterator[Pool]:
    """A pool of one worker, which stays for the next caller. Each thread gets its own."""
    try:
        pool = _idle_pools.pop()
    except IndexError:
        pool = Pool(1)
    try:
        yield pool
    finally:
        _idle_pools.append(pool)


def _next(
    slot: int, queues: list[deque[Job[K]]], source: Iterator[Iterable[Job[K]]]
) -> Job[K] | None:
    while not queues[slot] and (batch := next(source, None)) is not None:
        queues[slot].extend(batch)
    if queues[slot]:
        return queues[slot].popleft()
    longest = max(queues, key=len)
    return longest.pop() if longest else None
