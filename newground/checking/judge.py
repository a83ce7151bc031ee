"""Compare a program with others, and put what the engines find into results."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from newground.checking.lifting import lifted
from newground.checking.projection import (
    Projection,
    compares_as_shown,
    named_predicates,
    projection_of,
    with_left_shows,
)
from newground.checking.shared_constraints import proof_without_constraints
from newground.checking.sides import Side, projected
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
        if not self._horizons and (
            verdict := proof_without_constraints(sides, grounds, projection, comparison)
        ):
            result = result_of(verdict, grounds, comparison, names)
        else:
            verdict, result = self._decide(sides, grounds, projection, names, on_stage)
        result = replace(result, projection=projection.labels)
        result = result.with_warnings([*sides[0].warnings, *projection.warnings])
        return Judgement(result, verdict, sides, names, grounds, projection)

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
