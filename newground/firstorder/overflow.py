"""A proof takes integers to be unbounded, while gringo's wrap at 32 bits."""

from collections.abc import Callable, Iterable
from functools import cache
from math import prod
from typing import Any

from newground.firstorder.oddities import comparisons_in
from newground.syntax.rules import Aggregate, Element, Literal, Rule, global_variables
from newground.syntax.terms import (
    ANONYMOUS,
    Kind,
    Term,
    contains,
    integer,
    matched,
    subterms,
    variables,
)

_LIMIT = 2**31
_ONLY_DIGITS = bytes(byte if byte in b"0123456789" else ord(" ") for byte in range(256))


def may_overflow(rules: Iterable[Rule], symbols: bytes) -> bool:
    """`symbols` are all atoms that gringo has derived from the rules, one on each line."""
    largest = max(map(int, set(symbols.translate(_ONLY_DIGITS).split())), default=0)
    atoms = cache(lambda name: 1 + symbols.count(f"\n{name}(".encode()))
    return any(_largest_in(rule, max(largest, 1), atoms) >= _LIMIT for rule in rules)


def _largest_in(rule: Rule, given: int, atoms: Callable[[str], int]) -> int:
    """A bound on what the rule computes, if its atoms hold no number above `given`."""
    terms = list(subterms((rule.head, rule.body)))
    aggregates = [each for each in (rule.head, *rule.body) if isinstance(each, Aggregate)]
    known = _read_from_atoms(rule.body)
    anywhere = known.union(*(_read_from_atoms(e.condition) for a in aggregates for e in a.elements))
    # Each comparison that binds, or aggregate, can hand a larger value on. So can `p(X+1)`.
    rounds = 2 + len(aggregates)
    for each in comparisons_in(rule):
        may_bind = not anywhere.issuperset(variables(each))
        rounds += len(each.relations) if may_bind else each.relations.count("=")

    def total(element: Element, is_sum: bool) -> int:
        is_read = set(variables(element.terms[:1])) <= known | _read_from_atoms(element.condition)
        weights = (_bound(t, given if is_read else value) for t in element.terms[:1] if is_sum)
        return _tuples(element, global_variables(rule.body), value, atoms) * max(weights, default=1)

    value = largest = given
    for _ in range(rounds):
        value = max([value, *(_bound(term, value) for term in terms)])
        for aggregate in aggregates:
            is_sum = aggregate.function.startswith("#sum")
            assigned = (variables(term) for relation, term in aggregate.guards if relation == "=")
            is_assigned = aggregate is not rule.head and not all(map(known.issuperset, assigned))
            if is_sum or (is_assigned and aggregate.function in ("", "#count")):
                largest = max(
                    largest, min(sum(total(e, is_sum) for e in aggregate.elements), _LIMIT)
                )
                value = max(value, largest) if is_assigned else value
    return max(largest, value)


def _positive_atoms(literals: Iterable[Any]) -> list[Term]:
    return [each.atom for each in literals if isinstance(each, Literal) and not each.sign]


def _read_from_atoms(literals: Iterable[Any]) -> set[str]:
    return set[str]().union(*map(matched, _positive_atoms(literals)))


def _tuples(element: Element, outer: list[str], value: int, atoms: Callable[[str], int]) -> int:
    """A bound on their number, which a join can make far greater than that of the atoms."""
    own = (element.terms, element.literal)
    positive = _positive_atoms([element.literal, *element.condition])
    if not contains(own, Kind.INTERVAL, Kind.POOL) and ANONYMOUS not in subterms(own):
        needed = set(variables(own)).difference(outer)
        if sizes := [atoms(atom.name) for atom in positive if needed <= matched(atom)]:
            return min(sizes)
    loose = set(variables(element)).difference(outer, *map(matched, positive))
    intervals = sum(term.kind is Kind.INTERVAL for term in subterms(element))
    pools = prod(len(term.arguments) for term in subterms(element) if term.kind is Kind.POOL)
    integers: int = (2 * value + 1) ** (len(loose) + intervals)
    return prod(atoms(atom.name) for atom in positive) * pools * integers


def _bound(term: Term, variable: int) -> int:
    if term.kind is Kind.VARIABLE:
        return variable
    inner = [_bound(each, variable) for each in term.arguments]
    if term.kind is not Kind.OPERATION or not inner:
        return max([abs(integer(term) or 0), *inner])
    if term.name == "({}**{})":
        return _LIMIT if inner[1] > 31 else min(int(inner[0] ** inner[1]) + 1, _LIMIT)
    if term.name == "({}*{})":
        return min(inner[0] * inner[1], _LIMIT)
    return min(sum(inner) + 1, _LIMIT)
