"""The small faults that are planted in a rule."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from newground.syntax.rules import (
    NOT,
    Aggregate,
    Comparison,
    Directive,
    Disjunction,
    Element,
    External,
    Guard,
    Literal,
    Rule,
)
from newground.syntax.terms import Kind, Term, constant, integer

Change = tuple[str, Any]
"""What was done, and the node that results."""

_RELATIONS = {
    "<": ("<=", ">"),
    "<=": ("<", ">="),
    ">": (">=", "<"),
    ">=": (">", "<="),
    "=": ("!=",),
    "!=": ("=",),
}


def mutations(rule: Rule) -> Iterator[tuple[str, str]]:
    """Each change with the text that takes the rule's place. Some of these are unsafe.

    >>> from newground.solver.parsing import parse
    >>> for change, text in mutations(*parse(":- p(X,Y), X != 1.").rules):
    ...     print(f"{change:22}{text}".strip())
    drop the rule
    drop p(X,Y)           :- X != 1.
    drop X != 1           :- p(X,Y).
    flip the sign         :- not p(X,Y), X != 1.
    swap X and Y          :- p(Y,X), X != 1.
    change != to =        :- p(X,Y), X = 1.
    shift 1 to 0          :- p(X,Y), X != 0.
    shift 1 to 2          :- p(X,Y), X != 2.
    """
    yield "drop the rule", ""
    for change, mutated in _changes(rule):
        yield change, str(mutated)


def _changes(node: tuple[Any, ...]) -> Iterator[Change]:
    """One change each, to the node or anywhere below it."""
    yield from _own_changes(node)
    for index, child in enumerate(node):
        for change, new in _changes(child) if isinstance(child, tuple) else ():
            yield change, _put(node, index, new)


def _own_changes(node: tuple[Any, ...]) -> Iterator[Change]:
    match node:
        case Rule():
            yield from _in_field(node, "body", _in_conjunction(node.body))
        case Element():
            yield from _in_field(node, "condition", _in_conjunction(node.condition))
        case Aggregate(elements=elements) | Disjunction(elements) if len(elements) > 1:
            yield from _in_field(node, "elements", _drops(elements))
        case Literal(atom) if atom.kind is Kind.FUNCTION:
            yield from _in_field(node, "atom", _in_field(atom, "arguments", _swaps(atom.arguments)))
        case Guard(relation, term):
            yield from _in_field(node, "relation", _other_relations(relation))
            yield from _in_field(node, "term", _shifts(term))
        case Comparison(terms, relations):
            for index, relation in enumerate(relations):
                for change, new in _other_relations(relation):
                    yield change, node._replace(relations=_put(relations, index, new))
            yield from _in_field(node, "terms", _shifted_constants(terms))
        case Term(Kind.INTERVAL | Kind.OPERATION, _, arguments):
            yield from _in_field(node, "arguments", _shifted_constants(arguments))
        case Directive(_, (weight, *rest)) if node.is_weak_constraint:
            yield from ((c, node._replace(terms=(new, *rest))) for c, new in _shifts(weight))
        case External(_, value) if str(value) != "false":
            yield f"change {value} to false", node._replace(value=constant("false"))


def _in_field(node: Any, field: str, changes: Iterator[Change]) -> Iterator[Change]:
    return ((change, node._replace(**{field: new})) for change, new in changes)


def _put(node: tuple[Any, ...], index: int, new: Any) -> Any:
    return tuple.__new__(type(node), (*node[:index], new, *node[index + 1 :]))


def _drops(items: tuple[Any, ...]) -> Iterator[Change]:
    return ((f"drop {item}", items[:i] + items[i + 1 :]) for i, item in enumerate(items))


def _in_conjunction(literals: tuple[Any, ...]) -> Iterator[Change]:
    yield from _drops(literals)
    for index, literal in enumerate(literals):
        if isinstance(literal, Literal | Aggregate):
            flipped = literal._replace(sign="" if literal.sign else NOT)
            yield "flip the sign", _put(literals, index, flipped)


def _swaps(terms: tuple[Term, ...]) -> Iterator[Change]:
    for (i, first), (j, second) in combinations(enumerate(terms), 2):
        if first.kind is second.kind is Kind.VARIABLE and first != second:
            yield f"swap {first} and {second}", _put(_put(terms, i, second), j, first)


def _other_relations(relation: str) -> Iterator[Change]:
    return ((f"change {relation} to {other}", other) for other in _RELATIONS[relation])


def _shifts(term: Term) -> Iterator[Change]:
    value = integer(term)
    for step in (-1, 1):
        computed = Term(Kind.OPERATION, f"({{}}{step:+})", (term,))
        new = computed if value is None else constant(value + step)
        yield f"shift {term} to {new}", new


def _shifted_constants(terms: tuple[Term, ...]) -> Iterator[Change]:
    for index, term in enumerate(terms):
        for change, new in _shifts(term) if integer(term) is not None else ():
            yield change, _put(terms, index, new)
