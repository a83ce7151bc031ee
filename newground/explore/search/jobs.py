"""Run searches in a pool: freely chosen inputs can make grounding endless."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from newground.execute.checks import perform, result_of
from newground.execute.jobs import Failure, Job, K, Limits, Reply
from newground.execute.pool import Pool
from newground.explore.search.problem import Facts, Finding, Problem
from newground.explore.search.searcher import search
from newground.results import Result

_FIRST_SKIPPED = 5
_CHEAP_SECONDS = 0.1


def search_job(key: K, problem: Problem, limits: Limits) -> Job[K]:
    """A whole search as one job, for `finding_of`."""
    return Job(key, partial(search, problem, problem.sizes, Finding()), limits)


def finding_of(reply: Reply[Any], before: Finding | None = None) -> Finding:
    """What was noted stands, even if the worker then failed."""
    if not isinstance(reply.value, Failure):
        finding: Finding = reply.value
    else:
        finding = reply.latest(Finding) or before or Finding()
        finding = finding._replace(failure=reply.value)
    return finding


def grow(problem: Problem, pool: Pool, limits: Limits) -> Iterator[Finding]:
    """The state after each size. The limit on time is for all sizes together."""
    start, took = time.monotonic(), 0.0

    def attempt(size: int) -> Finding:
        nonlocal took
        left = limits.seconds and max(limits.seconds - (time.monotonic() - start), 1e-3)
        clipped = limits._replace(seconds=left)
        reply = pool.call(partial(search, problem, range(size, size + 1), finding), clipped)
        found, took = finding_of(reply, finding), reply.seconds
        if left and found.failure == clipped.out_of_time:
            return found._replace(failure=limits.out_of_time)
        return found

    finding, ahead = Finding(), None
    for size in problem.sizes:
        if ahead is not None:
            finding, ahead = ahead, None
        else:
            # A size includes those below it, so while they are cheap every other one will do.
            if size >= _FIRST_SKIPPED and size + 1 in problem.sizes and took < _CHEAP_SECONDS:
                ahead = attempt(size + 1)
            if ahead is None or ahead.is_final:
                finding = attempt(size)
                ahead = ahead and ahead._replace(covered=finding.covered)
                if finding.instance is None and finding.failure and ahead and ahead.instance:
                    finding = ahead._replace(is_smallest=False)
        yield finding
        if finding.is_final:
            return


def confirm(problem: Problem, facts: Facts, pool: Pool, limits: Limits) -> Result:
    """The ordinary check on the instance, with its explanation."""
    return result_of(pool.call(partial(perform, problem.check_on(facts, explain=True)), limits))
