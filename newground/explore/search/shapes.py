"""The compound terms that a program expects in its inputs, such as the pairs of a grid."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from newground.syntax.rules import Comparison, Literal, Rule, Signature
from newground.syntax.terms import ANONYMOUS, Kind, Term, contains, loosen, transform, unpool


def input_shapes(rules: Sequence[Rule], inputs: Iterable[Signature]) -> set[Term]:
    """The terms with variables that stand where an input's argument can get to."""
    arguments = [(i, *pair) for i, rule in enumerate(rules) for pair in _arguments(rule, i)]
    shapes = [(p, t) for _, p, t in arguments if t.kind is Kind.FUNCTION and t.arguments]
    if not (shapes := [(place, term) for place, term in shapes if contains(term, Kind.VARIABLE)]):
        return set()
    from newground.syntax.graphs import reachable

    links: dict[Hashable, set[Hashable]] = defaultdict(set)
    for index, place, term in arguments:
        if term.kind is Kind.VARIABLE and term != ANONYMOUS:
            links[place].add((index, term))
            links[index, term].add(place)
    reached = reachable(((each, i) for each in inputs for i in range(each.arity)), links)
    return {loosen(term, ()) for place, term in shapes if place in reached}


def filled(shape: Term, size: int) -> str:
    """With an interval in each open place."""
    interval = Term(Kind.CONSTANT, f"1..{size}" if size > 1 else "1")
    return str(transform(shape, lambda term: interval if term == ANONYMOUS else None))


def _arguments(node: tuple[Any, ...], rule: int) -> Iterator[tuple[Hashable, Term]]:
    """Each term with its place: an argument of a predicate, or a comparison."""
    if isinstance(node, Literal):
        for literal in unpool(node):
            yield from (((*literal.signatures, i), t) for i, t in enumerate(literal.atom.arguments))
    elif isinstance(node, Comparison):
        yield from (((rule, node), term) for term in node.terms)
    else:
        for child in node:
            yield from _arguments(child, rule) if isinstance(child, tuple) else ()
