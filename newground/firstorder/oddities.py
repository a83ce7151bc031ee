"""Rules that gringo does not ground as logic reads them. They can cancel, but have no formula."""

from collections.abc import Iterator
from typing import Any

from newground.syntax.rules import (
    Aggregate,
    Comparison,
    Disjunction,
    Rule,
    captures,
    global_variables,
)
from newground.syntax.terms import Term, integer, variables


def oddity(rule: Rule) -> str | None:
    """What is odd about the rule, in words that follow "cannot model"."""
    if _bounds_a_negation(rule):
        return "a comparison of a negated variable between two bounds"
    match rule.head:
        case Aggregate() if captures(rule):
            return "a local variable in both a choice and its body; rename one of them"
        case Aggregate(guards=()) as head if _may_ignore_weights(head):
            return "a #sum in a head with several elements and no bound; write a choice"
        case Disjunction() as head if _binds_a_variable(rule, head):
            return "a variable that only a disjunction binds; move its comparison to the body"
    return None


def comparisons_in(node: tuple[Any, ...]) -> Iterator[Comparison]:
    if isinstance(node, Comparison):
        yield node
    elif not isinstance(node, Term):
        yield from (x for child in node if isinstance(child, tuple) for x in comparisons_in(child))


def _bounds_a_negation(rule: Rule) -> bool:
    """gringo takes X for an integer in `q(X), -X > 1, X > -5`, although a name would do."""
    comparisons = list(comparisons_in(rule))
    negated = (t for each in comparisons for t in each.terms if t.name == "(-{})" and variables(t))
    orders = [op for each in comparisons for op in each.relations if op not in ("=", "!=")]
    return len(orders) > 1 and any(negated)


def _may_ignore_weights(head: Aggregate) -> bool:
    """`#sum{ x : a; 1 : b }` becomes `{ a; b }`, while `#sum{ x : a }` chooses nothing."""
    weights = [integer(term) for each in head.elements for term in each.terms[:1]]
    return head.function.startswith("#sum") and len(head.elements) > 1 and None in weights


def _binds_a_variable(rule: Rule, head: Disjunction) -> bool:
    """`p(X); X != 1.` becomes `p(X) :- X = 1.`"""
    outer = global_variables(rule.body)
    return any(
        not set(variables(each)) <= {*outer, *variables(each.condition)} for each in head.elements
    )
