"""Carry out one check in this process."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from newground.checking.judge import Judge
from newground.checking.projection import compares_as_shown, with_left_shows
from newground.errors import NewgroundError
from newground.options import Comparison, strategy_of
from newground.results import Result, refusal
from newground.run import worker
from newground.run.checks import Check, Tool
from newground.run.keeping import Programs
from newground.syntax.directives import with_constants
from newground.syntax.lexing import refusing_deep_terms
from newground.syntax.program import Program, from_text

if TYPE_CHECKING:
    from newground.rewriting import Rewriter

EXPLANATION_SECONDS = 3.0


def perform(check: Check) -> Result:
    """Every failure becomes a result. Only a worker's lack of memory is left to its pool."""
    start = time.perf_counter()
    try:
        with refusing_deep_terms(check.left.name):
            result = _perform(check)
    except MemoryError:
        if worker.limits().mebibytes:
            raise
        result = Result(verdict="undecided", message=worker.limits().out_of_memory)
    except NewgroundError as error:
        result = refusal(error)
    except OSError as error:
        result = Result(verdict="error", message=f"the check could not be run: {error}")
    return replace(result, seconds=round(time.perf_counter() - start, 6))


def _perform(check: Check) -> Result:
    if isinstance(check.right, str):
        return _original(check.left, check.comparison).check_mode(check, check.right)
    right, log = check.right, ""
    if isinstance(right, Tool):
        from newground.run.external import run_tool

        _keep(check, None, True)
        right, log = run_tool(right, check.comparison.constants)
    if check.keep:
        shown = right
        with suppress(NewgroundError):  # which the check itself reports
            left, shown = (
                with_constants(p, check.comparison.constants) for p in (check.left, right)
            )
            shown = with_left_shows(left, shown, check.comparison)
        _keep(check, shown, compares_as_shown(check.left, shown, check.comparison))
    try:
        return _compare(Judge(check.left, check.comparison), check, right)
    except NewgroundError as error:
        raise type(error)(f"{error}{log}") from None


def find_misses(check: Check, expected: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Hold the left program to its expectations, with what this process already knows of it."""
    from newground.checking.expectations import misses

    listing = _original(check.left, check.comparison).judge.listing
    return misses(check.left, check.comparison, expected, listing)


def _keep(check: Check, right: Program | None, as_shown: bool, has_failed: bool = False) -> None:
    """Reports show the programs of a failure, asked for or not."""
    if check.keep or has_failed:
        left = _replayable(check.left, check)
        worker.note(Programs(left, right and _replayable(right, check), check.comparison, as_shown))


def _replayable(program: Program, check: Check) -> Program:
    """Plain clingo grounds only the base part. A bad program is for the check itself to report."""
    if check.keep and check.comparison.parts:
        from newground.syntax.inlining import inline_parts

        with suppress(NewgroundError):
            defined = with_constants(program, check.comparison.constants)
            return inline_parts(defined, check.comparison.parts)
    return program


def _compare(
    judge: Judge, check: Check, right: Program, finish: Callable[[Result], Result] = lambda r: r
) -> Result:
    def show_failure() -> None:
        if not check.keep and right is not check.right:  # or else the parent has it already
            _keep(check, right, False, has_failed=True)

    def on_verdict(result: Result) -> None:
        show_failure()
        # The pool falls back on a noted result, so explaining cannot cost the verdict.
        worker.note(finish(result), EXPLANATION_SECONDS)

    try:
        return judge.compare(right, check.names, on_verdict)
    except NewgroundError:
        show_failure()
        raise


class _Original:
    """A program that is parsed, grounded and solved once for all modes."""

    def __init__(self, program: Program, comparison: Comparison) -> None:
        self._program = with_constants(program, comparison.constants)
        self._comparison = comparison
        self.judge = Judge(program, comparison, ignore_show=True)
        self._results: dict[str, Result] = {}

    @cached_property
    def _rewriter(self) -> "Rewriter":
        from newground.rewriting import Rewriter

        return Rewriter(self._program, self._comparison.parts, self._comparison.allow_scripts)

    def check_mode(self, check: Check, mode: str) -> Result:
        _keep(check, None, False)
        rewriting = self._rewriter.rewrite(strategy_of(mode), show=False)
        text = self._rewriter.text(rewriting)

        def finish(result: Result) -> Result:
            return replace(result, rewritten=rewriting.rewritten, kept=rewriting.kept)

        # Off cycles, several modes write the very same program.
        result = self._results.get(text)
        if not result or check.keep:
            right = from_text(text, "<rewriting>")
            _keep(check, right, False, has_failed=result is not None)
        if result is None:
            result = self._results[text] = _compare(self.judge, check, right, finish)
        return finish(result)


_original = lru_cache(maxsize=1)(_Original)
