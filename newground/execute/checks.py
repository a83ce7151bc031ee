"""A check goes in; events and a result come out."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from newground.checking.horizons import compare_at_horizons, has_horizons
from newground.checking.judge import Judge, Judgement
from newground.checking.pitfalls import Pair, assessed, effective_instance, require_values
from newground.equivalence import Refuted
from newground.errors import NewgroundError, refusing_deep_terms
from newground.execute.jobs import Deadline, Failure, Reply, Session
from newground.options import AUTO, Comparison, strategy_of
from newground.results import SIDES, Result, Side, Stage, refusal
from newground.solver.parsing import with_constants
from newground.solver.parts import inline_parts
from newground.syntax.program import Program, join, show_only

if TYPE_CHECKING:
    from newground.rewriting import Rewriter

_EXPLANATION_SECONDS = 3.0
_HEAD, _TAIL = 3000, 12_000


class Tool(NamedTuple):
    """An external rewriter."""

    command: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    """All that a worker on any machine needs."""

    left: Program
    right: Program | Tool | str | None
    """A program, or what makes it from the left one: a tool or a mode. None compares nothing."""
    instance: Program = field(default_factory=Program)
    comparison: Comparison = field(default_factory=Comparison)
    keep: bool = False
    """Whether to hand out both programs in full."""
    expected: Mapping[str, Any] | None = None
    expects_of_right: bool = False

    @classmethod
    def of(cls, pair: Pair, comparison: Comparison) -> "Check":
        return cls(left=pair.left, right=pair.right, instance=pair.instance, comparison=comparison)


class Programs(NamedTuple):
    """An event. With `keep`, the texts are for `clingo 0 --project`; else they are excerpts."""

    texts: dict[Side, str]


class Misses(NamedTuple):
    """An event: the key of each expectation that does not hold, and why."""

    found: list[tuple[str, str]] | Failure


def excerpt(text: str) -> str:
    """The instance comes first and the encoding last, so the end matters most."""
    if len(text) <= _HEAD + _TAIL:
        return text
    gap = f"% ... {len(text) - _HEAD - _TAIL:,} characters left out; --keep writes them all"
    return f"{text[:_HEAD]}\n{gap}\n{text[-_TAIL:]}"


def result_of(reply: Reply[Any]) -> Result:
    """A verdict that was handed out stands, even if what came after it failed."""
    if not isinstance(reply.value, Failure):
        result: Result = reply.value
        return result
    if (found := reply.latest(Result)) is None:
        verdict, message, limit = reply.value
        found = Result(verdict=verdict, message=message, limit=limit)
        if limit and (stage := reply.latest(Stage)):
            lines = [f"it had come to: {stage.name}", *(stage.explanation or ())]
            found = replace(found, explanation=lines, location=stage.location)
    return replace(found, seconds=round(reply.seconds, 6))


def perform(check: Check, session: Session) -> Result:
    """Every failure becomes a result. Only a lack of memory is left to the caller."""
    start = time.perf_counter()
    try:
        with refusing_deep_terms(check.left.name):
            result = _compare(check, session)
    except NewgroundError as error:
        result = refusal(error)
    except OSError as error:
        result = Result(verdict="error", message=f"the check could not be run: {error}")
    result = replace(result, seconds=round(time.perf_counter() - start, 6))
    if check.expected:
        session.emit(result)
        session.emit(Deadline(session.limits.seconds))
        session.emit(_misses(check, check.expected, session))
    return result


def _misses(check: Check, expected: Mapping[str, Any], session: Session) -> Misses:
    from newground.checking.expectations import misses

    subject = check.right if check.expects_of_right else check.left
    assert isinstance(subject, Program)
    try:
        original = session.reuse(_Original, check.instance, subject, check.comparison)
        return Misses(misses(original.judge, expected))
    except NewgroundError as error:
        return Misses(Failure.of(error))


def _compare(check: Check, session: Session) -> Result:
    match check.right:
        case None:
            return Result(verdict="holds", message="the expectations hold")
        case str(mode):
            original = session.reuse(_Original, check.instance, check.left, check.comparison)
            return original.check_mode(mode, _Run(check, session))
        case Tool(command):
            return _check_tool(command, _Run(check, session))
    return _check_pair(Pair(check.left, check.right, check.instance), _Run(check, session))


class _Run:
    """The steps that all kinds of checks share, with their events."""

    def __init__(self, check: Check, session: Session) -> None:
        self.check, self.session = check, session
        self.comparison = check.comparison
        self._started = time.monotonic()

    def hand_out(self, *programs: Program, has_failed: bool = False) -> None:
        """Reports show the programs of a failure, asked for or not."""
        if self.check.keep or has_failed:
            texts = map(
                self._replayable if self.check.keep else lambda p: excerpt(p.text), programs
            )
            self.session.emit(Programs(dict(zip(SIDES, texts, strict=False))))

    def _replayable(self, program: Program) -> str:
        """Plain clingo grounds only the base part. A bad program is for the check to report."""
        with suppress(NewgroundError):
            program = with_constants(program.unmarked(), self.comparison.constants)
            program = inline_parts(program, self.comparison.parts)
        if program.theory_statements:  # the solvers bring their own
            program = program.without_theory_definitions()
        return program.text

    def judge(self, judge: Judge, right: Program, names: tuple[str, str]) -> Judgement:
        self.hand_out(judge.program, right)
        try:
            judgement = (
                compare_at_horizons
                if has_horizons(judge.program, right, self.comparison)
                else Judge.compare
            )(judge, right, names, self.session.emit)
        except NewgroundError:
            self.hand_out(judge.program, right, has_failed=True)
            raise
        if self.check.keep:
            self.hand_out(
                *(judgement.projection.written_into(s.replayable) for s in judgement.sides)
            )
        elif not judgement.result:
            self.hand_out(judge.program, right, has_failed=True)
        return judgement

    def explained(self, result: Result, judgement: Judgement, pair: Pair | None = None) -> Result:
        """Each step is handed out, so that explaining cannot cost the verdict."""
        if not isinstance(judgement.verdict, Refuted) or not self.comparison.explain:
            return result
        from newground.checking.explanation import explain
        from newground.checking.parting import parting

        seconds = _EXPLANATION_SECONDS + 2 * (time.monotonic() - self._started)
        seconds = min(seconds, self.session.limits.seconds or seconds)
        self.session.emit(result)
        self.session.emit(Deadline(seconds))
        lines, location = explain(judgement, self.comparison)
        result = replace(result, explanation=lines, location=location)
        self.session.emit(result)
        self.session.emit(Deadline(seconds))
        for more in parting(lines, judgement, pair, self.comparison, seconds / 2) if pair else ():
            self.session.emit(result := replace(result, explanation=more))
        return result


_REWRITTEN = "the original", "the rewriting"


def _check_pair(pair: Pair, run: _Run) -> Result:
    instance, constants = effective_instance(pair), run.comparison.constants
    left, right = (with_constants(join(instance, side), constants) for side in pair[:2])
    for side in (left, right):
        require_values(side, run.comparison.horizon, has_horizons(left, right, run.comparison))
    judge = Judge(left, run.comparison, run.session.context, instance=instance)
    judgement = run.judge(judge, right, (pair.left.name, pair.right.name))
    return run.explained(assessed(judgement, pair, run.comparison), judgement, pair)


def _check_tool(command: str, run: _Run) -> Result:
    from newground.execute.tools import gets_encoding_only, rewrite_with

    encoding = run.check.left
    instance = effective_instance(Pair(encoding, encoding, run.check.instance))
    left, is_partial = join(instance, encoding), gets_encoding_only(command)
    run.hand_out(left)
    given = with_constants(encoding if is_partial else left, run.comparison.constants)
    output, log = rewrite_with(command, given, run.session)
    try:
        right = join(instance, output) if is_partial else output
        judgement = run.judge(Judge(left, run.comparison), right, _REWRITTEN)
    except NewgroundError as error:
        raise error.followed_by(log) from None
    return run.explained(judgement.result.with_warnings(judgement.sides[1].warnings), judgement)


class _Original:
    """A program that is parsed, grounded and solved once for all modes and its expectations."""

    def __init__(self, instance: Program, encoding: Program, comparison: Comparison) -> None:
        self._instance, self._encoding, self._comparison = instance, encoding, comparison
        self._whole = with_constants(join(instance, encoding), comparison.constants)
        self.judge = Judge(self._whole.without_shows(), comparison)
        self._results: dict[str, Result] = {}

    def _rewriter_of(self, program: Program) -> "Rewriter":
        from newground.rewriting import Rewriter

        return Rewriter(program, self._comparison.parts, self._comparison.allow_scripts)

    @cached_property
    def _rewriter(self) -> "Rewriter":
        marked = join(self._instance.unmarked(), self._encoding.marked())
        return self._rewriter_of(with_constants(marked, self._comparison.constants))

    def check_mode(self, mode: str, run: _Run) -> Result:
        """Every predicate is compared. For `auto`, so is what its `#show` statements show."""
        run.hand_out(self._whole)
        rewriter = self._rewriter_of(self._whole) if mode == AUTO else self._rewriter
        rewriting = rewriter.rewrite(strategy_of(mode), show=mode == AUTO)
        right = rewriter.program(rewriting)
        counts: dict[str, Any] = {"rewritten": rewriting.rewritten, "kept": rewriting.kept}
        # Off cycles, several modes write the very same program.
        result = self._results.get(text := right.text)
        if not result or run.check.keep:
            judgement = run.judge(self.judge, right.without_shows(), _REWRITTEN)
            if judgement.result and mode == AUTO and self._comparison.project is None:
                shown = self._as_shown(right, judgement, run)
                judgement = judgement if shown.result else shown
            result = run.explained(replace(judgement.result, **counts), judgement)
            self._results[text] = result
        return replace(result, **counts)

    def _as_shown(self, right: Program, judgement: Judgement, run: _Run) -> Judgement:
        left = self._whole
        if left.shown is None:
            left = left.extended(show_only(sorted(judgement.sides[0].signatures)))
        return run.judge(Judge(left, self._comparison), right, _REWRITTEN)
