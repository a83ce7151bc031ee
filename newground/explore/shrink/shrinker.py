"""Try smaller and smaller candidates in the workers, until none fails or the time is up."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from hashlib import blake2b
from itertools import islice

from newground.errors import NewgroundError
from newground.execute.checks import perform, result_of
from newground.execute.jobs import Job, Limits, Reply
from newground.execute.pool import Pool
from newground.explore.shrink.kinds import kind_of
from newground.explore.shrink.passes import Pass, orphans_constant, passes
from newground.explore.shrink.samples import Edit, Sample
from newground.explore.shrink.subjects import Subject, Valid, try_candidate
from newground.results import Result

DEFAULT_SECONDS = 60.0
_SLOWDOWN, _SLACK = 4, 0.5
"""A candidate that exceeds the best one's time by this factor and these seconds may never end."""
_SHORTEST_LIMIT = 1.0
"""A busy machine can delay the smallest check, which must not pass for a hang."""

_Key = tuple[int, Sample]


class Clock:
    """The time that `--time` leaves."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._start = time.monotonic()

    @property
    def used(self) -> float:
        return time.monotonic() - self._start

    @property
    def left(self) -> float:
        return self.seconds - self.used

    def clip(self, limits: Limits) -> Limits:
        """The limits of a check that starts now."""
        left = max(round(self.left, 1), _SHORTEST_LIMIT)
        return limits._replace(seconds=min(limits.seconds or left, left))

    @staticmethod
    def blame(result: Result, limits: Limits) -> Result:
        """If a check ran out of time before its own `limits` did, name the option that ended it."""
        if result.limit != "time" or limits.out_of_time.message in result.message:
            return result
        return replace(result, message=result.message.replace("--timeout", "--time"))


class Shrinker:
    """`sample` and `result` are the smallest failure so far, also after an interrupt."""

    def __init__(self, subject: Subject, sample: Sample, result: Result, limits: Limits) -> None:
        self.subject = subject
        self.original = self.sample = sample
        self.result = result
        self.is_valid = True
        """False if the original fails by itself. Such a case is not shrunk."""
        self.is_minimal = False
        self.tried = 0
        self._limits, self._seconds = limits, result.seconds
        self._source = sample.instance + sample.encoding
        self._kind = kind_of(result, self._source)
        self._rejected: set[bytes] = set()

    def run(self, pool: Pool, clock: Clock, progress: Callable[[], None] = lambda: None) -> None:
        self._pool, self._clock, self._progress = pool, clock, progress
        if self._kind.verdict != "different":
            job = self._job(0, self.sample)._replace(limits=clock.clip(self._limits))
            (reply,) = pool.run([[job]])
            self.is_valid, self._seconds = Valid in reply.events, reply.seconds
        while self.is_valid and not self.is_minimal and self._has_time():
            before = self.sample
            for each in passes(before, bool(self.subject.sides)):
                self._exhaust(each)
            self.is_minimal = self.sample is before and self._has_time()
        if self.is_valid and self._kind.verdict == "different":
            self._explain()

    def _has_time(self) -> bool:
        # Only the whole of the time limit shows that a candidate hangs too.
        needed = self._limits.seconds or 0 if self._kind.cause == "time" else 0
        return self._clock.left > needed

    def _exhaust(self, shrink: Pass) -> None:
        """After a success, go on from the same place: what came before it has just failed."""
        start: int | None = 0
        while start is not None and self._has_time():
            start = self._adopt_first(islice(enumerate(shrink(self.sample)), start, None))

    def _adopt_first(self, edits: Iterable[tuple[int, Edit]]) -> int | None:
        """The first in the list wins, not the fastest, so the number of workers plays no part."""
        sample = self.sample
        context = "".join(side.text for side in self.subject.sides or () if not side.is_aspif)
        best: int | None = None

        def jobs() -> Iterator[list[Job[_Key]]]:
            for position, edit in edits:
                if best is not None or not self._has_time():
                    return
                if orphans_constant(sample, edit, context):
                    continue
                candidate = sample.edited(edit)
                if candidate != sample and _digest(candidate) not in self._rejected:
                    try:
                        job = self._job(position, candidate)
                    except NewgroundError:
                        continue
                    yield [job]

        for reply in self._pool.run(jobs()):
            position, candidate = reply.key
            self.tried += 1
            self._progress()
            if not self._fails_alike(reply):
                self._rejected.add(_digest(candidate))
            elif best is None or position < best:
                best, self.sample, self.result = position, candidate, result_of(reply)
                self._seconds = reply.seconds
        return best

    def _job(self, position: int, sample: Sample) -> Job[_Key]:
        check = self.subject.check(sample, explain=False)
        function = partial(try_candidate, check, self._kind.verdict != "different")
        return Job((position, sample), function, self._short_limits())

    def _short_limits(self) -> Limits:
        seconds = _SLACK + _SLOWDOWN * self._seconds
        if self._kind.cause == "time":
            return self._clock.clip(self._limits)
        seconds = min(seconds, self._limits.seconds or seconds)
        return self._clock.clip(self._limits._replace(seconds=seconds))

    def _fails_alike(self, reply: Reply[_Key]) -> bool:
        result = result_of(reply)
        if self.subject.compares_more(self.result, result):
            return False
        is_valid = result.verdict == "different" or Valid in reply.events
        return is_valid and kind_of(result, self._source) == self._kind

    def _explain(self) -> None:
        check = self.subject.check(self.sample, explain=True)
        result = result_of(self._pool.call(partial(perform, check), self._short_limits()))
        if result.verdict == "different":
            self.result = result
        elif result.verdict != "undecided":
            warning = f"on a second run the verdict was {result.verdict}; is the rewriter random?"
            self.result = self.result.with_warnings([warning])


def _digest(sample: Sample) -> bytes:
    return blake2b(f"{sample.instance}\0{sample.encoding}".encode(), digest_size=16).digest()
