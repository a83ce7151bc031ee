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
from newground.equivalence.engines import decide
from newground.equivalence.ground import Ground
from newground.equivalence.listing import Listing
from newground.equivalence.optimal import decide_optimal
from newground.equivalence.witness import confirm
from newground.errors import NewgroundError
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
        self._listing: Listing | None = None

    @property
    def listing(self) -> Listing | None:
        """What earlier comparisons have seen of the left program, with `ignore_show`."""
        return self._listing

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
            listing, ground, projection = self._ground(right)
            whole = grounds = listing.ground, ground
            if comparison.costs == "optimal":
                outcome, grounds = decide_optimal(*whole, comparison.engine)
            else:
                outcome = decide(listing, ground, comparison.engine)
            difference = None if outcome.suspect is None else confirm(outcome.suspect, *grounds)
        except RuntimeError as error:
            cause = "weights add up to more than 32 bits" if "too large" in str(error) else error
            raise NewgroundError(f"clingo failed: {cause}") from None
        finally:
            if not self._ignore_show:
                self._grounding = self._listing = None

        left_count, right_count = outcome.counts
        result = Result(
            verdict="equivalent",
            message=self._agreement(left_count, *grounds),
            engine=outcome.engine,
            projection=projection.labels,
            answer_sets={"left": left_count, "right": right_count},
            warnings=list(dict.fromkeys(projection.warnings)) or None,
        )
        if difference is None:
            return result
        result = replace(
            result,
            verdict="different",
            message=difference.message(names),
            witness=difference.witness(),
        )
        if not comparison.explain:
            return result
        from newground.checking.explanation import explain

        on_verdict(result)
        unreduced = whole[1 - difference.owner] if comparison.costs == "optimal" else None
        lines, location = explain(difference, (self._left, right), grounds, names, unreduced)
        return replace(result, explanation=lines, location=location)

    def _ground(self, program: Program) -> tuple[Listing, Ground, Projection]:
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

        if self._listing is None:
            ground = left.project(projection.predicates)
            left.warnings += left.unreliable_rules()
            self._grounding, self._listing = left, Listing(ground, ground)
        # Warnings about our own rewriting would mean nothing to the user.
        others = []
        if not self._ignore_show:
            others = [*right.warnings, *right.unreliable_rules(), *self._idle_constants(program)]
        warnings = [*left.warnings, *others, *projection.warnings]
        listing, ground = self._listing, right.project(projection.predicates)
        if (widened := with_inputs_of(listing.ground, ground)) is not listing.ground:
            listing = Listing(widened, widened)
        return listing, with_inputs_of(ground, widened), projection._replace(warnings=warnings)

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
        costs = " and costs" if left.objective or right.objective else ""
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
