"""An aggregate as a function of a set of terms.

Two aggregates are proved equal through their sets. So the tuples are written in a way that drops
what does not tell them apart, and with that most differences of style.
"""

from collections.abc import Callable, Container, Sequence

from newground.firstorder.binding import Flattener
from newground.firstorder.claims import Unsupported
from newground.firstorder.normal import as_integer
from newground.syntax.rules import Aggregate, Element, Literal, Simple, compare
from newground.syntax.terms import (
    ANONYMOUS,
    ONE,
    ZERO,
    Kind,
    Term,
    function,
    subterms,
    variables,
)


def tuple_sets(
    aggregate: Aggregate, outer: Container[str], new_name: Callable[[], str]
) -> tuple[str, tuple[Element, ...]]:
    """`count`, `sum`, `min` or `max`, and elements with one plain term each.

    For a sum that term is a tuple that starts with the weight.
    """
    name = aggregate.function.lstrip("#") or "count"
    elements = [_plain(element, new_name) for element in aggregate.elements]
    if name != "count":
        elements = [element for element in elements if element.terms]
    if name in ("min", "max"):
        return name, tuple(element._replace(terms=element.terms[:1]) for element in elements)
    if name == "count" or all(element.terms[0] == ONE for element in elements):
        tuples = _distinguishing(elements, outer)
        is_single = all(len(terms) == 1 for terms in tuples)
        return "count", tuple(
            element._replace(terms=terms if is_single else (function("", *terms),))
            for element, terms in zip(elements, tuples, strict=True)
        )
    weighted = []
    for ((weight, *_), _, condition), terms in zip(
        elements, _distinguishing(elements, outer), strict=True
    ):
        counts = compare(as_integer(weight), ">" if name == "sum+" else "!=", ZERO)
        weighted.append(Element((function("", weight, *terms),), None, (*condition, counts)))
    return "sum", tuple(weighted)


def _plain(element: Element, new_name: Callable[[], str]) -> Element:
    flattener = Flattener(new_name)
    terms, literal, condition = element
    if literal is None:
        return Element(flattener.plain(terms), None, (*condition, *flattener.equations))
    if not isinstance(literal, Literal) or (literal.sign and ANONYMOUS in subterms(literal)):
        raise Unsupported(f"counting the literal {literal}")
    literal = flattener.plain(literal)
    counted = function(literal.sign + literal.atom.name, *literal.atom.arguments, ZERO)
    return Element((counted,), None, (literal, *condition, *flattener.equations))


def _distinguishing(elements: Sequence[Element], outer: Container[str]) -> list[tuple[Term, ...]]:
    """For each element, terms that are equal exactly where the tuples are."""
    tuples = [element.terms for element in elements]
    if len({len(terms) for terms in tuples}) != 1:
        return tuples
    pending, columns = list(zip(*tuples, strict=True)), []
    while pending:
        column = pending.pop(0)
        if len({(t.kind, t.name, len(t.arguments)) for t in column}) > 1:
            columns.append(column)
        elif column[0].kind is Kind.FUNCTION:
            pending[:0] = zip(*(term.arguments for term in column), strict=True)
        elif column[0].kind is Kind.VARIABLE and column[0].name not in outer:
            columns.append(column)
    order = variables(sorted(elements[0].condition, key=_predicate_name))
    columns = sorted(
        dict.fromkeys(columns), key=lambda c: order.index(c[0].name) if c[0].name in order else -1
    )
    return [tuple(column[index] for column in columns) for index in range(len(elements))]


def _predicate_name(literal: Simple) -> tuple[bool, str]:
    is_binder = isinstance(literal, Literal) and not literal.sign
    return not is_binder, literal.atom.name if isinstance(literal, Literal) else ""
