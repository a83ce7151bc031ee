"""Decide whether one instance of one rule is enough to found each atom of a positive cycle."""

from collections.abc import Mapping

from newground.rewriting.aggregates.survey import Survey
from newground.rewriting.normalize import unpool_body
from newground.syntax.dependencies import Cycle, Dependencies
from newground.syntax.rules import (
    Aggregate,
    Disjunction,
    Element,
    Rule,
    derivations,
    predicates_in,
)
from newground.syntax.terms import ANONYMOUS, Kind, contains, subterms


def why_irregular(
    cycle: Cycle, dependencies: Dependencies, survey: Survey, frozen: Mapping[int, str]
) -> str | None:
    """What on the cycle needs more than that, if anything."""
    for rule in dict.fromkeys(
        r for signature in sorted(cycle) for r in dependencies.defining[signature]
    ):
        if rule.source in frozen or not rule.in_base:
            return "a rule that must stay as it is"
        if _has_head_cycle(rule, cycle):
            return "a disjunction with a head cycle"
        for unpooled in unpool_body(rule):
            for literal in unpooled.body:
                if not predicates_in([literal], positive=True) & cycle:
                    continue
                if isinstance(literal, Aggregate) and not survey.is_convex(literal, unpooled):
                    return "an aggregate that may not be convex"
                if isinstance(literal, Element) and not _is_conjunction(literal, cycle):
                    return "a recursive condition"
    return None


def _has_head_cycle(rule: Rule, cycle: Cycle) -> bool:
    if not isinstance(rule.head, Disjunction):
        return False
    members = [(x, condition) for x, condition in derivations(rule) if cycle & set(x.signatures)]
    return len(members) > 1 or any(c or contains(x, Kind.INTERVAL, Kind.POOL) for x, c in members)


def _is_conjunction(element: Element, cycle: Cycle) -> bool:
    literal = element.literal or ()
    return not (
        predicates_in(element.condition, positive=True) & cycle
        or contains(literal, Kind.INTERVAL, Kind.POOL)
        or ANONYMOUS in subterms(literal)
    )
