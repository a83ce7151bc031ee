"""Level mappings: guess an order on a cycle's true atoms, and derive each from earlier ones.

The test is `not le(Head, Body)`. It holds for a false head, so every rule stays satisfied.
"""

from collections.abc import Iterator, Mapping

from newground.rewriting.aggregates.thresholds import monotone_tests
from newground.rewriting.aggregates.tuples import with_tuples
from newground.rewriting.normalize import plain_guards, rename_locals, single_valued, unpool_body
from newground.rewriting.workspace import Workspace
from newground.syntax.dependencies import Cycle
from newground.syntax.rules import (
    NOT,
    Aggregate,
    BodyLiteral,
    Disjunction,
    Element,
    Head,
    Literal,
    Rule,
    Simple,
    atom,
    choice,
    compare,
    derivations,
    negate,
    predicates_in,
)
from newground.syntax.terms import Term, constant, function, unpool


def _node(literal: Literal) -> Term:
    return function("", constant(f'"{literal.atom.name}"'), *literal.atom.arguments)


def guess_order(cycle: Cycle, rule: Rule, space: Workspace) -> str:
    """Emit a reflexive total order on the true atoms, and return its name."""
    node, le = (space.atom(role).atom.name for role in ("node", "le"))
    for name, arity in sorted(cycle):
        member = atom(name, *(f"X{position + 1}" for position in range(arity)))
        space.emit(rule, atom(node, _node(member)), [member])
    pair: list[Simple] = [atom(node, "A"), atom(node, "B"), compare("A", "<", "B")]
    space.emit(rule, atom(le, "A", "A"), [atom(node, "A")])
    space.emit(rule, choice(atom(le, "A", "B")), pair)
    space.emit(rule, atom(le, "B", "A"), [*pair, negate(atom(le, "A", "B"))])
    circle = [atom(le, "A", "B"), atom(le, "B", "C"), atom(le, "C", "A")]
    distinct = [compare("A", "<", "B"), compare("A", "<", "C"), compare("B", "!=", "C")]
    space.emit(rule, None, [*circle, *distinct])
    return le


def is_ordered(rule: Rule, orders: Mapping[Cycle, str], space: Workspace) -> bool:
    """Whether one of the ordered cycles passes through the rule."""
    return any(
        cycle in orders and cycle & predicates_in([*rule.body, *condition], positive=True)
        for head, condition in derivations(rule)
        for cycle in map(space.dependencies.cycle_of, head.signatures)
    )


def add_order_tests(rule: Rule, orders: Mapping[Cycle, str], space: Workspace) -> Iterator[Rule]:
    """Rules that together mean the same, and derive a cycle's atom only from earlier ones."""
    for unpooled in unpool_body(rule):
        for each in _single_heads(unpooled, space):
            body = list(each.body)
            for head, _ in derivations(each):
                cycle = space.dependencies.cycle_of(head.signatures[0])
                if cycle in orders:
                    tests = _Tests(orders[cycle], head, cycle, space)
                    body = [result for literal in body for result in tests.add(literal)]
            yield each._replace(body=tuple(body))


def _single_heads(rule: Rule, space: Workspace) -> Iterator[Rule]:
    """One rule for each atom that can be derived on its own. A disjunction here has no such two."""
    if isinstance(rule.head, Disjunction):
        yield rule
        return
    body = rule.body
    elements: tuple[Element, ...] = ()
    if isinstance(rule.head, Aggregate):
        bounds, assignments = plain_guards(rule.head, space.names)
        body, elements = (*body, *assignments), rule.head.elements
        if bounds.guards:
            yield from unpool_body(_bounds_alone(rule.derive(bounds, body, rule.marked), bounds))
    elif isinstance(rule.head, Literal):
        elements = (Element((), rule.head, ()),)
    for pooled in elements:
        for element in unpool(rename_locals(pooled, body, space.names)):
            terms, literal, condition = _one_value(element, space)
            if isinstance(literal, Literal) and not literal.sign:
                head: Head = literal
                if isinstance(rule.head, Aggregate):
                    # The function stays, since gringo drops an element whose tuple it ignores.
                    head = Aggregate(rule.head.function, (Element(terms, literal, ()),))
                yield from unpool_body(rule.derive(head, [*body, *condition], rule.marked))


def _bounds_alone(rule: Rule, head: Aggregate) -> Rule:
    """A rule that enforces the head's bounds and derives nothing."""
    if not head.function:
        return rule._replace(head=None, body=(*rule.body, head._replace(sign=NOT)))
    # It stays a head, where gringo treats the negative weights of #sum+ differently.
    elements = tuple(
        e._replace(literal=e.literal._replace(sign=e.literal.sign or NOT * 2))
        for e in head.elements
        if e.literal
    )
    return rule._replace(head=head._replace(elements=elements))


def _one_value(element: Element, space: Workspace) -> Element:
    if not isinstance(element.literal, Literal) or element.literal.sign:
        return element
    literal, assignments = single_valued(element.literal, space.names)
    return Element(element.terms, literal, (*element.condition, *assignments))


class _Tests:
    def __init__(self, order: str, head: Literal, cycle: Cycle, space: Workspace) -> None:
        self._order = order
        self._head = _node(head)
        self._cycle = cycle
        self._names = space.names

    def _earlier(self, literal: Literal) -> Simple:
        return negate(atom(self._order, self._head, _node(literal)))

    def _simple(self, literal: Simple) -> list[Simple]:
        if not isinstance(literal, Literal) or not predicates_in([literal], True) & self._cycle:
            return [literal]
        literal, assignments = single_valued(literal, self._names)
        return [literal, *assignments, self._earlier(literal)]

    def add(self, literal: BodyLiteral) -> list[BodyLiteral]:
        if not predicates_in([literal], positive=True) & self._cycle:
            return [literal]
        match literal:
            case Literal():
                return list(self._simple(literal))
            case Element(literal=Literal() as member):
                return [literal, literal._replace(literal=self._earlier(member))]
            case Aggregate():
                return self._aggregate(literal)
        raise AssertionError(f"{literal} cannot be on a regular cycle")

    def _aggregate(self, aggregate: Aggregate) -> list[BodyLiteral]:
        """The earlier atoms alone must reach each bound that more atoms help to reach."""
        aggregate, assignments = plain_guards(with_tuples(aggregate, self._names), self._names)
        elements = tuple(
            e._replace(condition=tuple(x for each in e.condition for x in self._simple(each)))
            for e in aggregate.elements
        )
        lower = tuple(
            test
            for guard in aggregate.guards
            for tests in monotone_tests(aggregate.function, guard)
            for test, holds in tests
            if holds
        )
        return [aggregate, *assignments, aggregate._replace(elements=elements, guards=lower)]
