"""Workers that are killed at their limit, and cost only their own job when they die."""

import atexit
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from math import inf
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, Generic, Self

from newground.errors import NewgroundError
from newground.execute.jobs import Deadline, Failure, Job, K, Limits, Reply, Session
from newground.execute.worker import Done, Ready, serve
from newground.processes import Killed, Process, can_fork

_GRACE = 0.25
"""Lets a worker report an overrun itself, with more detail."""
_START_UP = 60.0


class _Attempt(Generic[K]):
    """A job at a worker."""

    def __init__(self, job: Job[K], is_retry: bool) -> None:
        self.job, self.is_retry = job, is_retry
        self.events: dict[type, Any] = {}
        self.started: float | None = None
        self.deadline = time.monotonic() + _START_UP

    def start(self, process: Process) -> None:
        self.started = time.monotonic()
        self.deadline = self.started + (self.job.limits.seconds or inf) + _GRACE
        with suppress(ConnectionError):  # a dead worker shows when it is read
            process.connection.send((self.job.function, self.job.limits, Path.cwd()))

    def reply(self, value: Any) -> Reply[K]:
        seconds = 0.0 if self.started is None else time.monotonic() - self.started
        return Reply(self.job.key, value, self.events, seconds)


class Pool:
    """Up to `size` workers, started when they are first needed."""

    def __init__(self, size: int, may_fork: bool = False, context: object = None) -> None:
        """Only a command, which owns its process, should say `may_fork`.

        A `context` cannot always be pickled, so it makes the workers forks in any case.
        """
        self._may_fork, self._context = may_fork, context
        self._workers: list[Process | None] = [None] * size
        self.on_event: Callable[[object], None] = lambda _: None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in filter(None, self._workers):
            worker.kill()

    def run(self, batches: Iterable[Iterable[Job[K]]]) -> Iterator[Reply[K]]:
        """Reply to each job as it ends. The jobs of one batch go to one worker, which can share
        work between them, unless another worker would be idle. Batches are drawn only as needed."""
        source = iter(batches)
        queues: list[deque[Job[K]]] = [deque() for _ in self._workers]
        busy: dict[int, tuple[Process, _Attempt[K]]] = {}
        replies: list[Reply[K]] = []
        try:
            while True:
                for slot in range(len(queues)):
                    if slot not in busy and (job := _next(slot, queues, source)):
                        busy[slot] = self._assign(slot, _Attempt(job, is_retry=False))
                yield from replies
                if not busy:
                    return
                patience = min(attempt.deadline for _, attempt in busy.values()) - time.monotonic()
                ready = wait([w.connection for w, _ in busy.values()], min(max(patience, 0), 3600))
                replies = []
                for slot, (worker, attempt) in list(busy.items()):
                    try:
                        reply = self._attend(worker, attempt, worker.connection in ready)
                    except Killed:
                        busy[slot] = self._assign(slot, _Attempt(attempt.job, is_retry=True))
                        continue
                    if reply is not None:
                        replies.append(reply)
                        del busy[slot]
        finally:
            for worker, _ in busy.values():
                worker.kill()

    def call(self, function: Callable[[Session], Any], limits: Limits) -> Reply[None]:
        """Run one job."""
        (reply,) = self.run([[Job(None, function, limits)]])
        return reply

    def _assign(self, slot: int, attempt: _Attempt[K]) -> tuple[Process, _Attempt[K]]:
        if (worker := self._workers[slot]) and worker.is_alive:
            attempt.start(worker)
        else:
            fork = self._context is not None or (self._may_fork and can_fork())
            worker = self._workers[slot] = Process(partial(serve, self._context), fork)
        return worker, attempt

    def _attend(self, worker: Process, attempt: _Attempt[K], has_news: bool) -> Reply[K] | None:
        """Raises `Killed` if the job deserves a second attempt."""
        limits = attempt.job.limits
        if not has_news:
            if time.monotonic() < attempt.deadline:
                return None
            worker.kill()
            stuck = Failure("error", "the worker did not start")
            return attempt.reply(stuck if attempt.started is None else limits.out_of_time)
        try:
            message = worker.connection.recv()
        except (EOFError, OSError):
            cause = worker.cause_of_death()
            if isinstance(cause, Killed) and not attempt.is_retry:
                raise cause from None
            is_named = isinstance(cause, NewgroundError)
            return attempt.reply(Failure("error", str(cause)) if is_named else limits.out_of_memory)
        match message:
            case Ready():
                attempt.start(worker)
            case Deadline(seconds):
                attempt.deadline = time.monotonic() + (seconds or inf)
            case Done(value, is_spent):
                if is_spent:
                    worker.kill()
                return attempt.reply(value)
            case _:
                attempt.events[type(message)] = message
                self.on_event(message)
        return None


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
