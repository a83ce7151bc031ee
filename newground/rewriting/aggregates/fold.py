"""RECURSIVE: order the tuples, and fold the aggregate's function along that order."""

from collections.abc import Sequence

from newground.rewriting.aggregates.order import order_tuples
from newground.rewriting.aggregates.tuples import INFIMUM, Tuples
from newground.syntax.rules import Guard, Simple, compare, negate
from newground.syntax.terms import ZERO, Term, as_term, total, variables

_Cases = list[tuple[Term, list[Simple]]]
"""Each new value with its condition."""


def fold_value(tuples: Tuples, guards: Sequence[Guard]) -> str:
    """A predicate that holds for one value, which passes the same guards as the aggregate's."""
    space, rule, at = tuples.space, tuples.rule, tuples.at
    holds = tuples.define(tuples.elements)
    follows = order_tuples(tuples)
    upto, value = (space.atom(role).atom.name for role in ("upto", "value"))
    a, b, weight, so_far = tuples.fresh(4)
    step = [at(upto, a, so_far), at(follows, a, b)]
    space.emit(rule, at(upto, INFIMUM, tuples.empty_value), tuples.domains.bind(tuples.outer))
    space.emit(rule, at(upto, b, so_far), [*step, negate(at(holds, "_", b))])
    cases = _combine(tuples.function, so_far, weight)
    if tuples.function not in ("#min", "#max") and guards and not variables(guards):
        cases = _add_up_to([guard.term for guard in guards], tuples, holds, so_far, weight)
    for result, condition in cases:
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


def _add_up_to(bounds: list[Term], tuples: Tuples, holds: str, so_far: str, weight: str) -> _Cases:
    """Past all bounds a sum may stop, unless a weight is negative. That leaves far fewer values."""
    negative = tuples.at(tuples.space.atom("negative").atom.name)
    below_zero: list[Simple] = [tuples.at(holds, weight, "_"), compare(weight, "<", ZERO)]
    tuples.space.emit(tuples.rule, negative, below_zero)
    reasons: list[Simple] = [negative, *(compare(so_far, "<=", bound) for bound in bounds)]
    added: _Cases = [(total([so_far, weight]), [reason]) for reason in reasons]
    return [*added, (as_term(so_far), list(map(negate, reasons)))]


def _combine(function: str, so_far: str, weight: str) -> _Cases:
    if function not in ("#min", "#max"):
        return [(total([so_far, weight]), [])]
    better = compare(weight, "<" if function == "#min" else ">", so_far)
    return [(as_term(weight), [better]), (as_term(so_far), [negate(better)])]
