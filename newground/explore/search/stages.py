"""Share the time between proof and search. They run in a pool: grounding can be endless."""

import time
from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from newground.checking.pitfalls import Pair
from newground.execute.checks import Check, perform, result_of
from newground.execute.jobs import Failure, Limits, Reply, Session
from newground.execute.pool import Pool
from newground.explore.search import verdicts
from newground.explore.search.problem import Finding, Instance, Problem
from newground.explore.search.searcher import QUICK, THOROUGH, FreeChoice, Searcher
from newground.results import Result
from newground.solver.parsing import parse

_LEAST_SECONDS = 0.01
_UNLIMITED_STAGE = 20.0
"""With no time limit, what a stage gets if others wait behind it."""


def _step(
    problem: Problem, finding: Finding, step: Callable[[Searcher], Finding], session: Session
) -> Finding:
    searcher = session.reuse(Searcher, problem)
    searcher.resume(finding, session)
    return step(searcher)


def _within(seconds: float, step: Callable[..., Finding], searcher: Searcher) -> Finding:
    return step(searcher, ends=time.monotonic() + seconds)


def finding_of(reply: Reply[Any], before: Finding | None = None) -> Finding:
    """What was handed out stands, even if the worker then failed."""
    if not isinstance(reply.value, Failure):
        finding: Finding = reply.value
        return finding
    finding = reply.latest(Finding) or before or Finding()
    if (result := reply.latest(Result)) is not None:  # its explanation was cut short
        return finding._replace(instance=Instance(()), is_smallest=True, result=result)
    is_endless = reply.value.limit is not None and reply.latest(FreeChoice) == FreeChoice(True)
    return finding._replace(failure=reply.value, needs_facts=finding.needs_facts or is_endless)


def prove_or_search(problem: Problem, session: Session) -> Finding:
    """A quick proof and then a search, as one job for `finding_of`."""
    seconds = session.limits.seconds
    ends = time.monotonic() + (seconds or inf)
    searcher = Searcher(problem)
    searcher.resume(Finding(), session)
    finding = searcher.prove(QUICK, seconds and seconds / 5)
    return finding if finding.is_proved else searcher.search(ends)


class Exploration:
    """The limit on time is for all stages together. An interrupted run keeps its `finding`."""

    def __init__(self, problem: Problem, pool: Pool, limits: Limits) -> None:
        self._problem, self._pool, self._limits = problem, pool, limits
        self._start = time.monotonic()
        self._ends = self._start + (limits.seconds or inf)
        self.finding = Finding()

    def search(self) -> Result:
        if self._problem.like:
            self._search(1 / 3)
            self._try_real_instances()
        self._search(1)
        return self._result(verdicts.of_search)

    def prove(self) -> Result:
        self._prove(QUICK, 1 / 4)
        self._search(1 / 3)
        self._try_real_instances()
        self._prove(THOROUGH, 1 if self.finding.is_complete else 1 / 2)
        self._search(1)
        return self._result(verdicts.of_proof)

    @property
    def _is_settled(self) -> bool:
        finding = self.finding
        is_refused = finding.failure is not None and finding.failure.verdict == "error"
        return is_refused or finding.instance is not None or finding.holds_for_all

    def _seconds(self, share: float) -> float | None:
        """A share of the time that is left."""
        if self._ends == inf:
            return None if share == 1 else _UNLIMITED_STAGE
        return max((self._ends - time.monotonic()) * share, _LEAST_SECONDS)

    def _until_end(self, step: Callable[..., Finding]) -> Callable[[Searcher], Finding]:
        """The end travels as a duration, since a worker on another machine has its own clock."""
        return partial(_within, self._ends - time.monotonic(), step)

    def _run(self, step: Callable[[Searcher], Finding], seconds: float | None) -> None:
        before = self.finding
        job = partial(_step, self._problem, before, step)
        found = finding_of(self._pool.call(job, self._limits._replace(seconds=seconds)), before)
        if found.failure and found.failure.limit == "time":
            found = found._replace(failure=self._limits.out_of_time)
        self.finding = found
        if found.failure and found.needs_facts and not before.needs_facts and found.instance:
            self._run(self._until_end(Searcher.search), self._seconds(1))

    def _search(self, share: float) -> None:
        """Once more if it has turned out that instances must go one by one."""
        for _ in range(2):
            before = self.finding
            if not (self._is_settled or before.is_complete):
                self._run(self._until_end(Searcher.search), self._seconds(share))
            if self.finding.needs_facts == before.needs_facts:
                return

    def _prove(self, efforts: range, share: float) -> None:
        """z3 stops by itself and says what is left, so the worker's limit is only a safeguard."""
        if not (self._is_settled or self.finding.is_proved):
            step = partial(Searcher.prove, efforts=efforts, seconds=self._seconds(0.9 * share))
            self._run(step, self._seconds(min(2 * share, 1)))

    def _try_real_instances(self) -> None:
        """The shortest first. Their values may be beyond any size that the search reaches."""
        like = self._problem.like
        stop = time.monotonic() + (self._seconds(1 / 3) or 0)
        for index in sorted(range(len(like)), key=lambda each: len(like[each].text)):
            if not self._is_settled and (seconds := stop - time.monotonic()) > 0:
                self._run(self._until_end(partial(Searcher.try_real, index=index)), seconds)

    def _result(self, without_instance: Callable[[Problem, Finding], Result]) -> Result:
        problem, finding = self._problem, self.finding
        if finding.instance is None:
            result = without_instance(problem, finding)
        else:
            result = verdicts.with_instance(self._confirmation(), problem, finding)
        return verdicts.completed(result, problem, finding, time.monotonic() - self._start)

    def _confirmation(self) -> Result:
        """The ordinary check of the programs as they were given, with its explanation."""
        if self.finding.result is not None:
            return self.finding.result
        problem = self._problem
        pair = Pair(problem.left, problem.right, parse(self.finding.text, "<instance>"))
        job = partial(perform, Check.of(pair, problem.comparison))
        return result_of(self._pool.call(job, self._limits))
