"""Small rewritings that bring a rule into the shape that the passes expect."""

from collections.abc import Iterable
from itertools import product

from newground.syntax.names import Names
from newground.syntax.rules import (
    Aggregate,
    BodyLiteral,
    Comparison,
    Element,
    Rule,
    Theory,
    compare,
    global_variables,
)
from newground.syntax.terms import (
    ANONYMOUS,
    Kind,
    N,
    Term,
    contains,
    is_plain,
    rename,
    transform,
    unpool,
    variable,
    variables,
)


def unpool_body(rule: Rule) -> list[Rule]:
    """One rule for each choice from the body's pools; a pool in an element gives more elements.

    >>> from newground.solver.parsing import parse
    >>> print(*unpool_body(*parse("a :- p(1;2), 1 { q(3;4) }.").rules), sep="\\n")
    a :- p(1), { q(3); q(4) } >= 1.
    a :- p(2), { q(3); q(4) } >= 1.
    """
    if not contains(rule.body, Kind.POOL):
        return [rule]
    return [rule._replace(body=body) for body in product(*map(_alternatives, rule.body))]


def _alternatives(literal: BodyLiteral) -> list[BodyLiteral]:
    if isinstance(literal, Element | Theory):
        return [literal]
    if not isinstance(literal, Aggregate):
        return list(unpool(literal))
    elements = tuple(each for element in literal.elements for each in unpool(element))
    return [literal._replace(elements=elements, guards=guards) for guards in unpool(literal.guards)]


def single_valued(node: N, names: Names) -> tuple[N, list[Comparison]]:
    """Name each `_`, interval and call, so that the node can be written twice and mean the same."""
    assignments = []

    def name(term: Term) -> Term | None:
        if term != ANONYMOUS and term.kind not in (Kind.INTERVAL, Kind.CALL):
            return None
        fresh = variable(names.variable())
        if term != ANONYMOUS:
            assignments.append(compare(fresh, "=", term))
        return fresh

    return transform(node, name), assignments


def plain_guards(aggregate: Aggregate, names: Names) -> tuple[Aggregate, list[Comparison]]:
    """Move computed guards out, since an undefined one deletes the rule even under `not`."""
    guards, assignments = [], []
    for guard in aggregate.guards:
        if not is_plain(guard):
            fresh = variable(names.variable())
            assignments.append(compare(fresh, "=", guard.term))
            guard = guard._replace(term=fresh)
        guards.append(guard)
    return aggregate._replace(guards=tuple(guards)), assignments


def rename_locals(element: Element, body: Iterable[BodyLiteral], names: Names) -> Element:
    """Give the element's own variables new names, so that it can join a body."""
    outer = global_variables(body)
    return rename(element, {v: names.variable() for v in variables(element) if v not in outer})
