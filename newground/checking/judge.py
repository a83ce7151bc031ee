"""Compare a program with others, and put what the engines find into results."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from newground.checking.externals import with_inputs_of
from newground.checking.lifting import lifted
from newground.checking.projection import (
    Projection,
    compares_as_shown,
    named_predicates,
    projection_of,
    with_left_shows,
)
from newground.checking.shared_constraints import is_mostly_constraints, without_shared_constraints
from newground.checking.sides import Predicates, Side
from newground.checking.wording import result_of
from newground.equivalence import (
    Budget,
    Ground,
    Memory,
    Progress,
    Proved,
    Refuted,
    Unknown,
    compare,
)
from newground.errors import Undecided
from newground.options import Comparison
from newground.results import Result, Stage
from newground.solver.parsing import with_constants
from newground.syntax.program import Program
from newground.syntax.rules import Signature

_BYTES_A_SECOND = 10_000_000
"""The shortcut gets about a third of the time that the proof needs to read the whole programs."""


class Judgement(NamedTuple):
    """A result with no explanation yet, and all that it was reached from."""

    result: Result
    verdict: Proved | Refuted
    sides: tuple[Side, Side]
    names: tuple[str, str]
    grounds: tuple[Ground, Ground]
    projection: Projection


class Judge:
    """Holds the left program, which is grounded and solved once for all right sides."""

    def __init__(
        self,
        left: Program,
        comparison: Comparison,
        context: object = None,
        horizons: range | None = None,
        instance: Program | None = None,
    ) -> None:
        """With the `instance` that both sides contain, a first-order proof is tried as well."""
        self._instance = instance
        self.program = with_constants(left, comparison.constants)
        self.comparison = comparison
        self.context, self._horizons = context, horizons
        self._sides: dict[bool, Side] = {}
        self.memory = Memory()

    def left(self, as_shown: bool = False) -> Side:
        if as_shown not in self._sides:
            self._sides[as_shown] = self._side(self.program, as_shown)
        return self._sides[as_shown]

    def _side(self, program: Program, as_shown: bool) -> Side:
        wanted = named_predicates(self.program, self.comparison)
        return Side(program, self.comparison, as_shown, wanted, self.context, self._horizons)

    def compare(
        self,
        right: Program,
        names: tuple[str, str] = ("left", "right"),
        on_stage: Callable[[Stage], None] = lambda _: None,
    ) -> Judgement:
        """`names` stand for the sides in messages. The right side's warnings are left out."""
        comparison = self.comparison
        right = with_left_shows(
            self.program, with_constants(right, comparison.constants), comparison
        )
        as_shown = compares_as_shown(self.program, right, comparison)
        on_stage(Stage("grounding"))
        # Not in two threads: they would fight over gringo's table of symbols.
        sides = self.left(as_shown), self._side(right, as_shown)
        projection = projection_of(*sides, comparison)
        grounds = projected(sides, projection.predicates)
        on_stage(Stage("comparing"))
        verdict: Proved | Refuted | None
        if verdict := self._proof_without_constraints(sides, grounds, projection):
            result = result_of(verdict, grounds, comparison, names)
        else:
            verdict, result = self._decide(sides, grounds, projection, names, on_stage)
        result = replace(result, projection=projection.labels)
        result = result.with_warnings([*sides[0].warnings, *projection.warnings])
        return Judgement(result, verdict, sides, names, grounds, projection)

    def _proof_without_constraints(
        self, sides: tuple[Side, Side], grounds: tuple[Ground, Ground], projection: Projection
    ) -> Proved | None:
        comparison, (left, right) = self.comparison, sides
        is_plain = comparison.relation == "equal" and comparison.costs != "optimal"
        if not is_plain or comparison.engine == "enumerate" or self._horizons:
            return None
        if left.theory or right.theory or not is_mostly_constraints(grounds[0]):
            return None
        compared: Sequence[Signature] | None = projection.predicates
        if compared is None and left.program.shown == right.program.shown:
            compared = None if left.shown_term or right.shown_term else left.program.shown
        found = without_shared_constraints([left.program, right.program])
        if compared is None or found is None or grounds[0].is_same(grounds[1]):
            return None
        rests, read = found
        visible = tuple(sorted(read.union(compared)))
        first, second = (Side(rest, comparison, wanted=visible) for rest in rests)
        smaller = projected((first, second), visible)
        whole = len(grounds[0].statements)
        if 2 * len(smaller[0].statements) > whole:
            return None
        seconds = 1 + whole / _BYTES_A_SECOND
        verdict = compare(*smaller, "equal", Budget(engine="prove", seconds=seconds))
        if not isinstance(verdict, Proved):
            return None
        # The constraints may leave no answer set.
        return verdict if verdict.is_satisfiable is False else Proved("prove", (None, None), None)

    def _decide(
        self,
        sides: tuple[Side, Side],
        grounds: tuple[Ground, Ground],
        projection: Projection,
        names: tuple[str, str],
        on_stage: Callable[[Stage], None],
    ) -> tuple[Proved | Refuted, Result]:
        comparison = self.comparison
        if any(side.theory for side in sides):
            from newground.checking.theories.judging import judged

            return judged(grounds, comparison, names, on_stage)
        with lifted(sides, self._instance, grounds, projection, comparison) as rival:
            verdict = compare(
                *grounds,
                comparison.relation,
                Budget(engine=comparison.engine),
                optimal=comparison.costs == "optimal",
                memory=self.memory,
                on_progress=_reporter(sides, names, on_stage),
                rival=rival,
            )
        if isinstance(verdict, Unknown):
            raise Undecided(verdict.reason)
        if self._horizons and self._horizons[1:]:  # answer sets of several horizons were counted
            verdict = replace(verdict, counts=(None, None))
        return verdict, result_of(verdict, grounds, comparison, names)


def _reporter(
    sides: tuple[Side, Side], names: tuple[str, str], on_stage: Callable[[Stage], None]
) -> Callable[[Progress], None]:
    stages = None

    def report(progress: Progress) -> None:
        from newground.checking.unproved import Stages  # most checks end with no progress

        nonlocal stages
        stages = stages or Stages((sides[0].program, sides[1].program), names)
        on_stage(stages.of(progress))

    return report


def projected(sides: tuple[Side, Side], predicates: Predicates | None) -> tuple[Ground, Ground]:
    first, second = (side.project(predicates) for side in sides)
    return with_inputs_of(first, second), with_inputs_of(second, first)
