"""Worker processes that are killed at their limit, and cost only their own job when they die.

By default workers are started afresh. So they work from a script with no `__main__` guard,
from a notebook and from a process that has threads, which `multiprocessing` pools do not.
"""

import atexit
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Pipe, wait
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

from newground.results import Verdict
from newground.run import worker
from newground.run.forking import Fork, can_fork
from newground.run.limits import Limits

K = TypeVar("K")

_GRACE = 0.25
"""Lets a worker report an overrun itself, with more detail."""
_START_UP = 60.0
_BOOT = (
    "import sys; sys.path[:] = sys.argv[4:]; from newground.run.worker import serve; "
    "serve(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])"
)


class Job(NamedTuple, Generic[K]):
    key: K
    """Stays in this process, and comes back with the reply."""
    function: Callable[[Any], Any]
    argument: Any
    limits: Limits


class Failure(NamedTuple):
    verdict: Verdict
    message: str


class Reply(NamedTuple, Generic[K]):
    key: K
    value: Any
    """What the function returned, or a `Failure`."""
    notes: list[Any]
    seconds: float


class _Worker:
    _process: "Fork | subprocess.Popen[bytes]"

    def __init__(self, may_fork: bool) -> None:
        self._folder = tempfile.mkdtemp(prefix="newground-")
        self.connection, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        arguments = [str(theirs.fileno()), str(lifeline), self._folder, *map(str, sys.path)]
        with theirs, Path(self._folder, "log").open("wb") as log:
            if may_fork and can_fork():
                self._process = Fork(theirs.fileno(), lifeline, self._folder, log.fileno())
            else:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _BOOT, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env={**os.environ, "TMPDIR": self._folder},
                    pass_fds=(theirs.fileno(), lifeline),
                    start_new_session=True,
                )
        os.close(lifeline)
        self.is_ready = False
        self.is_alive = True
        self._child: int | None = None
        self.job: Job[Any] | None = None
        self.is_retry = False
        self.deadline = float("inf")

    def assign(self, job: Job[Any], is_retry: bool = False) -> None:
        self.job, self.is_retry = job, is_retry
        self._notes: list[Any] = []
        self._started = time.monotonic()
        self.deadline = self._started + _START_UP
        if self.is_ready:
            self.deadline = self._started + (job.limits.seconds or float("inf")) + _GRACE
            with suppress(OSError):  # a dead worker shows when it is read
                self.connection.send(job[1:])

    def receive(self) -> Reply[Any] | None:
        """Take one message. Raises EOFError or OSError if the process is gone."""
        assert self.job is not None
        kind, content = self.connection.recv()
        if kind == worker.READY:
            self.is_ready = True
            self.assign(self.job, self.is_retry)
        elif kind == worker.CHILD:
            self._child = content
        elif kind == worker.NOTE:
            self._notes.append(content[0])
            if content[1] is not None:
                self.deadline = min(self.deadline + _GRACE, time.monotonic() + content[1])
        elif kind == worker.OUT_OF_MEMORY:
            self.kill()
            return self.reply(Failure("undecided", self.job.limits.out_of_memory))
        else:
            if content[1]:
                self.kill()
            return self.reply(content[0])
        return None

    def reply(self, value: Any) -> Reply[Any]:
        assert self.job is not None
        job, self.job = self.job, None
        return Reply(job.key, value, self._notes, time.monotonic() - self._started)

    def post_mortem(self) -> tuple[Failure, bool]:
        """Why the process died, and whether someone else killed it."""
        assert self.job is not None
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        log = b""
        with suppress(OSError), Path(self._folder, "log").open("rb") as file:
            file.seek(max(file.seek(0, 2) - 600, 0))
            log = file.read()
        self.kill()
        if any(
            sign in log
            for sign in (b"bad_alloc", b"MemoryError", b"memory alloc", b"allocate memory")
        ):
            return Failure("undecided", self.job.limits.out_of_memory), False
        code = self._process.returncode
        cause = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        last_words = "".join(
            f": {line}" for line in log.decode(errors="replace").strip().split("\n")[-1:] if line
        )
        was_killed = -code in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
        event = "the worker was killed" if was_killed else "clingo or its worker crashed"
        return Failure("error", f"{event} ({cause}){last_words}"), was_killed

    def kill(self) -> None:
        if self.is_alive:
            self.is_alive = False
            worker.kill_group(self._process.pid)
            self._process.wait()
            with suppress(EOFError, OSError):  # a child may have been announced just now
                while self.connection.poll():
                    kind, content = self.connection.recv()
                    self._child = content if kind == worker.CHILD else self._child
            worker.kill_group(self._child)
            self.connection.close()
            os.close(self._lifeline)
            shutil.rmtree(self._folder, ignore_errors=True)


class Pool:
    """Up to `size` workers, started when they are first needed."""

    def __init__(self, size: int, may_fork: bool = False) -> None:
        """Only a command, which owns its process, should say `may_fork`."""
        self._may_fork = may_fork
        self._workers: list[_Worker | None] = [None] * size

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

    def _alive(self, slot: int) -> _Worker:
        each = self._workers[slot]
        if each is None or not each.is_alive:
            each = self._workers[slot] = _Worker(self._may_fork)
        return each

    def _attend(self, slot: int, each: _Worker, has_message: bool) -> Reply[Any] | None:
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
