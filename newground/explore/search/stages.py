"""Share the time between proof and search. They run in a pool: grounding can be endless."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from newground.checking.pitfalls import Pair
from newground.execute.checks import Check, perform, result_of
from newground.execute.jobs import Failure, Limits, Reply, Session
from newground.execute.pool import Pool
from newground.explore.search import verdicts
from newground.explore.search.problem import Finding, Problem
from newground.explore.search.searcher import QUICK, THOROUGH, Searcher
from newground.results import Result
from newground.solver.parsing import parse

_LEAST_SECONDS = 0.01
_UNLIMITED_STAGE = 20.0
"""With no time limit, what a stage gets if others wait behind it."""


def _step(
    problem: Problem,
    step: Callable[..., Finding],
    finding: Finding,
    session: Session,
    **details: Any,
) -> Finding:
    return step(session.reuse(Searcher, problem), finding, session, **details)


def finding_of(reply: Reply[Any], before: Finding | None = None) -> Finding:
    """What was handed out stands, even if the worker then failed."""
    if not isinstance(reply.value, Failure):
        finding: Finding = reply.value
        return finding
    finding = reply.latest(Finding) or before or Finding()
    if (result := reply.latest(Result)) is not None:  # its explanation was cut short
        return finding._replace(statements=(), is_smallest=True, result=result)
    return finding._replace(failure=reply.value)


def prove_or_search(problem: Problem, session: Session) -> Finding:
    """A quick proof and then a search, as one job for `finding_of`."""
    seconds = session.limits.seconds
    ends = seconds and time.monotonic() + seconds
    searcher = Searcher(problem)
    finding = searcher.prove(Finding(), session, QUICK, seconds and seconds / 5)
    return finding if finding.is_proved else searcher.search(finding, session, ends)


class Exploration:
    """The limit on time is for all stages together. An interrupted run keeps its `finding`."""

    def __init__(self, problem: Problem, pool: Pool, limits: Limits) -> None:
        self._problem, self._pool, self._limits = problem, pool, limits
        self._start = time.monotonic()
        self._ends = limits.seconds and self._start + limits.seconds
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
        is_proved = finding.is_proved or (finding.is_complete and finding.is_exhaustive)
        return is_refused or finding.statements is not None or (is_proved and finding.has_instances)

    def _seconds(self, share: float) -> float | None:
        """A share of the time that is left."""
        if self._ends is None:
            return None if share == 1 else _UNLIMITED_STAGE
        return (self._ends - time.monotonic()) * share

    def _run(self, step: Callable[..., Finding], limit: float | None, **details: Any) -> None:
        if self._is_settled:
            return
        limits = self._limits._replace(seconds=limit and max(limit, _LEAST_SECONDS))
        job = partial(_step, self._problem, step, self.finding, **details)
        finding = finding_of(self._pool.call(job, limits), self.finding)
        if finding.failure and finding.failure.limit == "time":
            finding = finding._replace(failure=self._limits.out_of_time)
        self.finding = finding

    def _search(self, share: float) -> None:
        failure = self.finding.failure
        if not self.finding.is_complete and not (failure and failure.limit == "memory"):
            self._run(Searcher.search, self._seconds(share), ends=self._ends)

    def _prove(self, efforts: slice, share: float) -> None:
        """z3 stops by itself and says what is left, so the worker's limit is only a safeguard."""
        seconds = self._seconds(share)
        limit = self._seconds(min(2 * share, 1))
        if not self.finding.is_proved:
            self._run(Searcher.prove, limit, efforts=efforts, seconds=seconds and seconds * 0.9)

    def _try_real_instances(self) -> None:
        """The shortest first. Their values may be beyond any size that the search reaches."""
        like = self._problem.like
        stop = time.monotonic() + (self._seconds(1 / 3) or 0)
        for index in sorted(range(len(like)), key=lambda each: len(like[each].text)):
            if (seconds := stop - time.monotonic()) > 0:
                self._run(Searcher.try_real, seconds, index=index, ends=self._ends)

    def _result(self, without_instance: Callable[[Problem, Finding], Result]) -> Result:
        problem, finding = self._problem, self.finding
        if finding.statements is None:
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
