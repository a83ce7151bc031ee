"""What goes to a worker, what it may use and say meanwhile, and what comes back."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

from newground.errors import NewgroundError
from newground.results import Limit, Verdict

K = TypeVar("K")
T = TypeVar("T")
DEFAULT_TIMEOUT = 60.0


class Failure(NamedTuple):
    verdict: Verdict
    message: str
    limit: Limit | None = None

    @classmethod
    def of(cls, error: NewgroundError) -> Self:
        return cls(error.verdict, str(error), error.limit)


class Limits(NamedTuple):
    seconds: float | None = None
    mebibytes: int | None = None

    @property
    def out_of_time(self) -> Failure:
        limit = f"the time limit of {self.seconds:g} s" if self.seconds else "a time limit"
        return Failure("undecided", f"{limit} was reached; raise it with --timeout", "time")

    @property
    def out_of_memory(self) -> Failure:
        limit = (
            f"the memory limit of {self.mebibytes} MiB" if self.mebibytes else "the end of memory"
        )
        return Failure("undecided", f"{limit} was reached; raise it with --memory", "memory")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def memory_share(workers: int, ceiling: int | None = None) -> int:
    """MiB for each worker: three quarters of the machine or container, or of `ceiling` bytes."""
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return max((min(total, ceiling or total) >> 20) * 3 // 4 // workers, 256)


class Deadline(NamedTuple):
    """An event: from now on, the job has these seconds left."""

    seconds: float | None


class Session:
    """What lasts from one job of a worker to the next, and the line to the pool."""

    def __init__(self, emit: Callable[[object], None] = lambda _: None, context: object = None):
        self.emit = emit
        """Hand the pool an event, which outlives a crash or a limit. Its type says what it is."""
        self.context = context
        """The caller's `@`-functions."""
        self.begin(Limits())
        self._key: object = None
        self._kept: Any = None

    def begin(self, limits: Limits) -> None:
        self.limits, self._started = limits, time.monotonic()

    @property
    def is_out_of_time(self) -> bool:
        seconds = self.limits.seconds
        return seconds is not None and time.monotonic() - self._started > seconds

    def reuse(self, factory: Callable[..., T], *arguments: object) -> T:
        """`factory(*arguments)`, which is kept for as long as the jobs ask for the same."""
        if self._key != (factory, arguments):
            self._key = self._kept = None  # first, to free its memory
            self._kept, self._key = factory(*arguments), (factory, arguments)
        kept: T = self._kept
        return kept


class Job(NamedTuple, Generic[K]):
    key: K
    """Stays in this process, and comes back with the reply."""
    function: Callable[[Session], Any]
    limits: Limits


class Reply(NamedTuple, Generic[K]):
    key: K
    value: Any
    """What the function returned, or a `Failure` after a refusal, a crash or a limit."""
    events: dict[type, Any]
    seconds: float

    def latest(self, kind: type[T]) -> T | None:
        return self.events.get(kind)
