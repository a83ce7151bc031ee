"""Compare a program with others, and put what the engines find into results."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from newground.checking.externals import with_inputs_of
from newground.checking.grounding import Grounding
from newground.checking.projection import (
    Projection,
    compares_as_shown,
    predicate_projection,
    shown_projection,
    with_left_shows,
)
from newground.checking.witness import message, witness
from newground.equivalence import Budget, Ground, Memory, Proved, Unknown, compare
from newground.equivalence.enumeration import Listing
from newground.errors import NewgroundError, Undecided
from newground.options import Comparison
from newground.phrases import counted
from newground.results import ONLY_SATISFIABILITY, UNSATISFIABLE, Result
from newground.syntax.directives import with_constants
from newground.syntax.program import Program
from newground.syntax.reading import refuse_shared_includes


class Judge:
    """Holds the left program. With `ignore_show`, all of its predicates are compared, and it is
    grounded and solved once, however many programs it is compared with."""

    def __init__(self, left: Program, comparison: Comparison, ignore_show: bool = False) -> None:
        self._left = with_constants(left, comparison.constants)
        self._comparison = comparison
        self._ignore_show = ignore_show
        self._grounding: Grounding | None = None
        self._projected: Ground | None = None
        self._memory = Memory()

    @property
    def listing(self) -> Listing | None:
        """What earlier comparisons have seen of the left program, with `ignore_show`."""
        return self._memory.listing(self._projected) if self._projected else None

    def compare(
        self,
        right: Program,
        names: tuple[str, str],
        on_verdict: Callable[[Result], None] = lambda _: None,
    ) -> Result:
        """`names` stand for the sides in messages. `on_verdict` is told before the explaining."""
        comparison = self._comparison
        refuse_shared_includes(self._left, right)
        right = with_constants(right, comparison.constants)
        if not self._ignore_show:
            right = with_left_shows(self._left, right, comparison)
        try:
            first, second, projection = self._ground(right)
            whole = first, second
            verdict = compare(
                *whole,
                comparison.relation,
                Budget(engine=comparison.engine),
                optimal=comparison.costs == "optimal",
                memory=self._memory,
            )
        except RuntimeError as error:
            raise NewgroundError(f"clingo failed: {error}") from None
        finally:
            if not self._ignore_show:
                self._grounding = self._projected = None

        if isinstance(verdict, Unknown):
            raise Undecided(verdict.reason)
        left_count, right_count = verdict.counts
        result = Result(
            verdict="equivalent",
            message=self._agreement(left_count, *whole),
            engine=verdict.engine,
            projection=projection.labels,
            answer_sets={"left": left_count, "right": right_count},
            warnings=list(dict.fromkeys(projection.warnings)) or None,
        )
        if isinstance(verdict, Proved):
            return result
        result = replace(
            result,
            verdict="different",
            message=message(verdict, names),
            witness=witness(verdict),
        )
        if not comparison.explain:
            return result
        from newground.checking.explanation import explain

        on_verdict(result)
        unreduced = whole[1 - verdict.owner] if comparison.costs == "optimal" else None
        lines, location = explain(verdict, (self._left, right), names, unreduced)
        return replace(result, explanation=lines, location=location)

    def _ground(self, program: Program) -> tuple[Ground, Ground, Projection]:
        comparison = self._comparison
        as_shown = not self._ignore_show and compares_as_shown(self._left, program, comparison)
        left = self._grounding or Grounding(self._left, comparison, as_shown)
        right = Grounding(program, comparison, as_shown)
        # Not in two threads: they would fight over gringo's table of symbols.
        if self._grounding is None:
            left.ground()
        right.ground()
        if as_shown:
            projection = shown_projection(left, right)
        else:
            projection = predicate_projection(left, right, comparison, self._ignore_show)

        if self._projected is None:
            ground = left.project(projection.predicates)
            left.warnings += left.unreliable_rules()
            self._grounding, self._projected = left, ground
        # Warnings about our own rewriting would mean nothing to the user.
        others = []
        if not self._ignore_show:
            others = [*right.warnings, *right.unreliable_rules(), *self._idle_constants(program)]
        warnings = [*left.warnings, *others, *projection.warnings]
        ground = right.project(projection.predicates)
        widened = with_inputs_of(self._projected, ground)
        return widened, with_inputs_of(ground, widened), projection._replace(warnings=warnings)

    def _idle_constants(self, right: Program) -> Iterator[str]:
        """A misspelt name would check the default instead."""
        for constant in self._comparison.constants:
            name = constant.partition("=")[0].strip()
            use = re.compile(rf"{name}(?![\w'])(?<![\w']{name})(?<!#const {name})")
            if not any(map(use.search, (self._left.code, right.code, *self._comparison.parts))):
                yield f"-c {constant}: neither program uses the constant {name}"

    def _agreement(self, count: int | None, left: Ground, right: Ground) -> str:
        if count == 0:
            return UNSATISFIABLE
        has_costs = (left.objective or right.objective) and self._comparison.costs != "optimal"
        costs = " and costs" if has_costs else ""
        if not any(side.facts or len(side.atoms) > len(side.inputs) for side in (left, right)):
            return f"{ONLY_SATISFIABILITY}{costs}"
        kind = "optimal answer set" if self._comparison.costs == "optimal" else "answer set"
        if left.inputs:
            inputs = counted(len(left.inputs), "external")
            return f"the same {kind}s{costs} under each assignment of {inputs}"
        if count is None:
            return f"the same {kind}s{costs}, by proof"
        return (
            f"the same {count:,} {kind}s{costs}" if count > 1 else f"the same single {kind}{costs}"
        )
