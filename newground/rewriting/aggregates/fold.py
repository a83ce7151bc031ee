"""RECURSIVE: order the tuples, and fold the aggregate's function along that order."""

from newground.rewriting.aggregates.tuples import INFIMUM, ZERO, Tuples
from newground.syntax.rules import Element, Literal, Simple, compare, negate
from newground.syntax.terms import Term, as_term, is_plain, total, variables


def fold_value(tuples: Tuples) -> str:
    """A predicate that holds for the aggregate's value and for no other."""
    space, rule, at = tuples.space, tuples.rule, tuples.at
    holds = tuples.define(tuples.elements)
    possible = tuples.define([_relax(tuples, e) for e in tuples.elements], "possible", False)
    item, upto, value = (space.atom(role).atom.name for role in ("item", "upto", "value"))
    a, b, weight, so_far = tuples.fresh(4)
    context = tuples.domains.bind(tuples.outer)
    # Every tuple is larger than #inf, which starts the chain even if there is no tuple.
    space.emit(rule, at(item, INFIMUM), context)
    space.emit(rule, at(item, a), [at(item, INFIMUM), at(possible, "_", a)])
    follows = _successors(tuples, item)

    step = [at(upto, a, so_far), at(follows, a, b)]
    space.emit(rule, at(upto, INFIMUM, tuples.empty_value), [at(item, INFIMUM)])
    space.emit(rule, at(upto, b, so_far), [*step, negate(at(holds, "_", b))])
    for result, condition in _combine(tuples.function, so_far, weight):
        space.emit(rule, at(upto, b, result), [*step, at(holds, weight, b), *condition])
    space.emit(rule, at(value, so_far), [at(upto, a, so_far), negate(at(follows, a, "_"))])
    return value


def _successors(tuples: Tuples, item: str) -> str:
    """A predicate that holds for each item and the next larger one."""
    space, rule, at = tuples.space, tuples.rule, tuples.at
    less, skips, follows = (space.atom(role).atom.name for role in ("less", "skips", "next"))
    a, b, c = tuples.fresh(3)
    space.emit(rule, at(less, a, b), [at(item, a), at(item, b), compare(a, "<", b)])
    # In this order gringo binds C last, and stops at the first that fits: n^2 steps, not n^3.
    space.emit(rule, at(skips, a, b), [at(less, a, c), at(less, a, b), compare(c, "<", b)])
    space.emit(rule, at(follows, a, b), [at(less, a, b), negate(at(skips, a, b))])
    return follows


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


def _relax(tuples: Tuples, element: Element) -> Element:
    """A weaker condition that gringo can evaluate, so that the order consists of facts."""
    supersets = tuples.space.supersets
    condition: list[Simple] = []
    for literal in element.condition:
        if not isinstance(literal, Literal) or literal.signatures[0] not in supersets.guessed:
            condition.append(literal)
        elif not literal.sign:
            can_cover = all(t == as_term("_") or is_plain(t) for t in literal.atom.arguments)
            condition.append(supersets.cover(literal, variables(literal)) if can_cover else literal)
    return Element((ZERO, element.terms[1]), None, tuple(condition))
