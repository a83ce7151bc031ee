"""Try smaller and smaller candidates in the workers, until none fails or the time is up."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from itertools import islice

from newground.errors import NewgroundError
from newground.explore.shrink.clock import Clock
from newground.explore.shrink.kinds import kind_of
from newground.explore.shrink.passes import Pass, orphans_constant, passes
from newground.explore.shrink.samples import Edit, Sample
from newground.explore.shrink.subjects import InstanceSubject, Subject
from newground.explore.shrink.trials import VALID, Trial, try_candidate
from newground.results import Result
from newground.run.jobs import Job, Reply
from newground.run.limits import Limits
from newground.run.pool import Pool
from newground.run.runner import perform_in_worker, result_of

DEFAULT_SECONDS = 60.0
_SLOWDOWN, _SLACK = 4, 0.5
"""A candidate that exceeds the best one's time by this factor and these seconds may never end."""

_Key = tuple[int, Sample]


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
            self.is_valid, self._seconds = VALID in reply.notes, reply.seconds
        while self.is_valid and not self.is_minimal and self._has_time():
            before = self.sample
            for each in passes(before, isinstance(self.subject, InstanceSubject)):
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
        best: int | None = None

        def jobs() -> Iterator[list[Job[_Key]]]:
            for position, edit in edits:
                if best is not None or not self._has_time():
                    return
                if orphans_constant(sample, edit, self._fixed_text()):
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

    def _fixed_text(self) -> str:
        subject = self.subject
        return (
            subject.left.text + subject.right.text if isinstance(subject, InstanceSubject) else ""
        )

    def _job(self, position: int, sample: Sample) -> Job[_Key]:
        trial = Trial(self.subject.check(sample, explain=False), self._kind.verdict != "different")
        return Job((position, sample), try_candidate, trial, self._short_limits())

    def _short_limits(self) -> Limits:
        seconds = _SLACK + _SLOWDOWN * self._seconds
        if self._kind.cause == "time":
            return self._clock.clip(self._limits)
        seconds = min(seconds, self._limits.seconds or seconds)
        return self._clock.clip(self._limits._replace(seconds=seconds))

    def _fails_alike(self, reply: Reply[_Key]) -> bool:
        result = result_of(reply)
        if isinstance(self.subject, InstanceSubject) and self.subject.compares_more(
            self.result, result
        ):
            return False
        is_valid = result.verdict == "different" or VALID in reply.notes
        return is_valid and kind_of(result, self._source) == self._kind

    def _explain(self) -> None:
        check = self.subject.check(self.sample, explain=True)
        result = result_of(self._pool.call(perform_in_worker, check, self._short_limits()))
        if result.verdict == "different":
            self.result = result
        elif result.verdict != "undecided":
            warning = f"on a second run the verdict was {result.verdict}; is the rewriter random?"
            self.result = replace(self.result, warnings=[*(self.result.warnings or ()), warning])


def _digest(sample: Sample) -> bytes:
    return blake2b(f"{sample.instance}\0{sample.encoding}".encode(), digest_size=16).digest()
