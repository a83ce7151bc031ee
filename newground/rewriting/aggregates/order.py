"""Order the possible tuples of an aggregate, without an aggregate."""

from newground.rewriting.aggregates.tuples import INFIMUM, Tuples
from newground.syntax.rules import Element, Literal, Simple, compare, negate
from newground.syntax.terms import ANONYMOUS, ZERO, is_plain, variables


def order_tuples(tuples: Tuples) -> str:
    """A predicate that holds for each tuple and the next. The chain starts at #inf."""
    space, rule, at = tuples.space, tuples.rule, tuples.at
    relaxed = [_relax(tuples, element) for element in tuples.elements]
    possible = tuples.define(relaxed, "possible", False)
    item, skips, follows = (space.atom(role).atom.name for role in ("item", "skips", "next"))
    a, b, c = tuples.fresh(3)
    space.emit(rule, at(item, INFIMUM), tuples.domains.bind(tuples.outer))
    space.emit(rule, at(item, a), [at(item, INFIMUM), at(possible, ZERO, a)])
    near = at(_near_pairs(tuples, relaxed, item), a, b)
    space.emit(rule, at(skips, a, b), [near, at(item, c), compare(a, "<", c), compare(c, "<", b)])
    space.emit(rule, at(follows, a, b), [near, negate(at(skips, a, b))])
    return follows


def _near_pairs(tuples: Tuples, relaxed: list[Element], item: str) -> str:
    """Ascending pairs of items, without most of those that have a third between them.

    gringo stops at the first such third, and so takes n^2 steps instead of n^3, but only among
    atoms that follow from facts with no negation. The hints are such atoms.
    """
    space, rule, at = tuples.space, tuples.rule, tuples.at
    hinted = [
        e._replace(condition=tuple(map(space.supersets.hinted, e.condition))) for e in relaxed
    ]
    known = tuples.define(hinted, "known", False)
    less, far, near = (space.atom(role).atom.name for role in ("less", "far", "near"))
    a, b, c = tuples.fresh(3)
    ascending = compare(a, "<", b)
    space.emit(rule, at(less, a, b), [at(known, ZERO, a), at(known, ZERO, b), ascending])
    # In this order, C is bound last.
    space.emit(rule, at(far, a, b), [at(less, a, c), at(less, a, b), compare(c, "<", b)])
    space.emit(rule, at(near, a, b), [at(less, a, b), negate(at(far, a, b))])
    for other in (a, b):
        is_other = negate(at(known, ZERO, other))
        space.emit(rule, at(near, a, b), [at(item, a), at(item, b), is_other, ascending])
    return near


def _relax(tuples: Tuples, element: Element) -> Element:
    """A weaker condition that gringo can evaluate, so that the order consists of facts."""
    supersets = tuples.space.supersets
    condition: list[Simple] = []
    for literal in element.condition:
        if not isinstance(literal, Literal) or literal.signatures[0] not in supersets.guessed:
            condition.append(literal)
        elif not literal.sign:
            can_cover = all(t == ANONYMOUS or is_plain(t) for t in literal.atom.arguments)
            condition.append(supersets.cover(literal, variables(literal)) if can_cover else literal)
    return Element((ZERO, element.terms[1]), None, tuple(condition))
