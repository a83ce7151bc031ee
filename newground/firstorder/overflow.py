"""A proof takes integers to be unbounded, while gringo's wrap at 32 bits."""

from collections.abc import Iterable

from newground.firstorder.oddities import comparisons_in
from newground.syntax.rules import Aggregate, Rule
from newground.syntax.terms import Kind, Term, integer, subterms

_LIMIT = 2**31
_ONLY_DIGITS = bytes(byte if byte in b"0123456789" else ord(" ") for byte in range(256))


def may_overflow(rules: Iterable[Rule], symbols: bytes) -> bool:
    """`symbols` are all atoms that gringo has derived from the rules, one on each line."""
    largest = max(map(int, set(symbols.translate(_ONLY_DIGITS).split())), default=0)
    atoms = symbols.count(b"\n") + 1
    return any(_largest_in(rule, max(largest, 1), atoms) >= _LIMIT for rule in rules)


def _largest_in(rule: Rule, given: int, atoms: int) -> int:
    """A bound on what the rule computes, if its atoms hold no number above `given`."""
    terms = list(subterms((rule.head, rule.body)))
    aggregates = [each for each in (rule.head, *rule.body) if isinstance(each, Aggregate)]
    # Each equation or aggregate can hand a larger value on, and so can matching `p(X+1)`.
    rounds = 2 + len(aggregates) + sum(each.relations.count("=") for each in comparisons_in(rule))
    value = largest = given
    for _ in range(rounds):
        value = largest = max([largest, *(_bound(term, value) for term in terms)])
        for aggregate in aggregates:
            weights = (term for each in aggregate.elements for term in each.terms[:1])
            is_sum = aggregate.function.startswith("#sum")
            bounds = (_bound(weight, given) for weight in weights if is_sum)
            value = largest = max(largest, atoms * max(bounds, default=1))
    return largest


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
