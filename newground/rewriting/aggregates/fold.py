"""RECURSIVE: order the tuples, and fold the aggregate's function along that order."""

from newground.rewriting.aggregates.order import order_tuples
from newground.rewriting.aggregates.tuples import INFIMUM, Tuples
from newground.syntax.rules import Simple, compare, negate
from newground.syntax.terms import Term, as_term, total


def fold_value(tuples: Tuples) -> str:
    """A predicate that holds for the aggregate's value and for no other."""
    space, rule, at = tuples.space, tuples.rule, tuples.at
    holds = tuples.define(tuples.elements)
    follows = order_tuples(tuples)
    upto, value = (space.atom(role).atom.name for role in ("upto", "value"))
    a, b, weight, so_far = tuples.fresh(4)
    step = [at(upto, a, so_far), at(follows, a, b)]
    space.emit(rule, at(upto, INFIMUM, tuples.empty_value), tuples.domains.bind(tuples.outer))
    space.emit(rule, at(upto, b, so_far), [*step, negate(at(holds, "_", b))])
    for result, condition in _combine(tuples.function, so_far, weight):
        space.emit(rule, at(upto, b, result), [*step, at(holds, weight, b), *condition])
    space.emit(rule, at(value, so_far), [at(upto, a, so_far), negate(at(follows, a, "_"))])
    return value


def fold_subsets(tuples: Tuples) -> str:
    """A predicate that holds for the value of each subset of the true tuples.

    It uses no negation, so recursion through the aggregate stays positive.
    """
    space, rule, at = tuples.space, tuples.rule, tuples.at
    holds = tuples.define(tuples.elements)
    upto, value = (space.atom(role).atom.name for role in ("upto", "value"))
    a, b, weight, so_far = tuples.fresh(4)
    space.emit(rule, at(upto, INFIMUM, tuples.empty_value), tuples.domains.bind(tuples.outer))
    step: list[Simple] = [at(upto, a, so_far), at(holds, weight, b), compare(a, "<", b)]
    for result, condition in _combine(tuples.function, so_far, weight):
        space.emit(rule, at(upto, b, result), [*step, *condition])
    space.emit(rule, at(value, so_far), [at(upto, a, so_far)])
    return value


def _combine(function: str, so_far: str, weight: str) -> list[tuple[Term, list[Simple]]]:
    if function not in ("#min", "#max"):
        return [(total([so_far, weight]), [])]
    better = compare(weight, "<" if function == "#min" else ">", so_far)
    return [(as_term(weight), [better]), (as_term(so_far), [negate(better)])]
