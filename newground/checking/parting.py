"""With no `#show`, every helper is compared. Say whether the difference lies only in those."""

import shlex
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from newground.checking.judge import Judgement
from newground.checking.pitfalls import Pair
from newground.checking.sides import projected
from newground.equivalence import Budget, Proved, Refuted, compare
from newground.errors import Undecided
from newground.options import Comparison
from newground.phrases import listed
from newground.syntax.dependencies import Dependencies
from newground.syntax.rules import Signature


def parting(
    lines: list[str], judgement: Judgement, pair: Pair, comparison: Comparison, seconds: float
) -> Iterator[list[str]]:
    """The lines of an explanation, with more each time. Each comparison gets the `seconds`."""
    left, right = judgement.sides
    is_chosen = comparison.project is not None or left.program.shown is not None
    if is_chosen or judgement.projection.predicates is None or comparison.relation == "optimum":
        return
    if any(side.program.is_aspif or side.theory for side in (left, right)):
        return

    def differ(predicates: list[Signature]) -> bool:
        verdict = compare(
            *projected(judgement.sides, tuple(predicates)),
            comparison.relation,
            Budget(engine=comparison.engine, seconds=seconds),
            optimal=comparison.costs == "optimal",
        )
        if not isinstance(verdict, Proved | Refuted):
            raise Undecided(verdict.reason)
        return isinstance(verdict, Refuted)

    common = (pair.left.given | pair.right.given) & left.program.given & right.program.given
    gone = sorted(pair.left.given - right.program.given)
    with suppress(Undecided):
        if gone and common:
            option = f"--project {shlex.quote(','.join(map(str, sorted(common))))}"
            lines = [
                *lines,
                f"{pair.right.name} does not define {listed(list(map(str, gone)))}",
                f"to compare only the predicates that both define: {option}",
            ]
            yield [*lines, "whether they agree on those was not decided in time"]
            if not differ(sorted(common)):
                yield [*lines, "on those, the programs agree"]
                return
            yield (lines := [*lines, "on those, the programs differ too"])
        order = common if gone else set(judgement.projection.predicates)
        groups = Dependencies(left.program.written_rules).in_order(order)
        if len(order) > 1 and not differ([]):
            first = bisect_left(list(accumulate(groups)), True, hi=len(groups) - 1, key=differ)
            line = f"the sides first part at {listed(list(map(str, groups[first])))}"
            yield [*lines, line] if gone else [lines[0], line, *lines[1:]]
