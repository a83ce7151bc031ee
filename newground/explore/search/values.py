"""The values that an instance needs in order to reach every case that the programs single out."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from newground.errors import NewgroundError
from newground.solver import symbols
from newground.solver.grounding import atoms_of
from newground.solver.parsing import parse
from newground.solver.symbols import Symbol, SymbolType, evaluate
from newground.syntax.program import Program
from newground.syntax.rules import Aggregate, Comparison, Directive, External, Literal, Rule
from newground.syntax.terms import (
    Kind,
    Term,
    constant,
    contains,
    substitute,
    transform,
    variables,
)

_ANY_SIGN = constant("any sign")
_LARGEST = 2**31 - 1
_FARTHEST_BIT = 15
"""Further out, a square would wrap around."""


def constant_values(program: Program, inherited: Mapping[str, str] | None = None) -> dict[str, str]:
    """What `#const` defines, as clingo evaluates it, and what is `inherited` and not redefined."""
    if not (definitions := {**(inherited or {}), **program.constants}):
        return {}
    program = parse("".join(f'#const {n}={v}. v("{n}",{n}).' for n, v in definitions.items()))
    pairs = (atom.arguments for atom in atoms_of(program))
    return {name.string: str(value) for name, value in pairs}


def given_value(text: str) -> Symbol:
    if (value := evaluate(text)) is None:
        raise NewgroundError(f"--value {text}: give one term without variables, such as 7 or f(a)")
    return value


def mentioned_values(rules: Sequence[Rule], constants: Mapping[str, str]) -> set[Symbol]:
    """The ground terms, where comparisons turn, and -1 and 0 where numbers are computed with."""
    terms = {term for rule in rules for term in _in_node(rule)}
    evaluated = (evaluate(str(substitute(term, constants))) for term in terms - {_ANY_SIGN})
    values = with_neighbours(value for value in evaluated if value is not None)
    values.update(map(symbols.Number, (-1, 0) if _ANY_SIGN in terms else ()))
    for comparison in {each for rule in rules for each in _comparisons(rule)}:
        for left, right in pairwise(substitute(comparison.terms, constants)):
            values.update(map(symbols.Number, _turning_points(left, right)))
    return values


def with_neighbours(given: Iterable[Symbol]) -> set[Symbol]:
    """Any integer may reach a comparison in another rule, and be a bound there."""
    values = set(given)
    numbers = [each.number for each in values if each.type == SymbolType.Number]
    around = (n + step for n in numbers if abs(n) < _LARGEST for step in (-1, 1))
    return values.union(map(symbols.Number, around))


def _comparisons(node: tuple[Any, ...]) -> Iterator[Comparison]:
    if isinstance(node, Comparison):
        yield node
    elif not isinstance(node, Term):
        yield from (x for child in node if isinstance(child, tuple) for x in _comparisons(child))


def _turning_points(left: Term, right: Term) -> set[int]:
    """Where two terms over one variable change places, as `W*12` and `240` do around 20."""
    sides = (left, right)
    if len(variables(sides)) != 1 or not any(
        contains(t, Kind.OPERATION) and variables(t) for t in sides
    ):
        return set()

    def order(number: int) -> int | None:
        filled = transform(
            sides, lambda t: constant(f"({number})") if t.kind is Kind.VARIABLE else None
        )
        difference = evaluate("({})-({})".format(*filled))
        return None if difference is None else (difference.number > 0) - (difference.number < 0)

    points: set[int] = set()
    for sign in (1, -1):
        first = order(sign)
        far = next((2**k for k in range(1, _FARTHEST_BIT) if order(sign * 2**k) != first), None)
        if far is not None and first is not None:
            steps = range(sign * far // 2, sign * (far + 1), sign)
            turn = steps[bisect_left(steps, True, key=lambda number: order(number) != first)]
            points.update((turn - 1, turn, turn + 1))
    return points


def _in_node(node: tuple[Any, ...]) -> Iterator[Term]:
    """Each term that an input value may meet."""
    match node:
        case Literal(atom):
            atoms = atom.arguments if atom.kind is Kind.POOL else (atom,)
            yield from _in_terms(term for each in atoms for term in each.arguments)
        case Comparison(terms):
            if contains(terms, Kind.VARIABLE):
                yield from _in_terms(terms)
        case Aggregate(function, elements, guards):
            bounds = [guard.term for guard in guards]
            if function in ("", "#count"):  # a constant bound then counts tuples, and is no value
                bounds = [term for term in bounds if contains(term, Kind.VARIABLE)]
            else:
                weights = [element.terms[0] for element in elements if element.terms]
                yield from _in_weights(weights) if "sum" in function else _in_terms(weights)
            yield from _in_weights(bounds)
            yield from _in_node(elements)
        case Directive(_, terms):
            yield from _in_weights(terms[:2]) if node.is_weak_constraint else _in_terms(terms)
        case External(literal):
            yield from _in_node(literal)
        case Term():
            pass  # it only tells the tuples of an aggregate apart
        case _:
            for child in node:
                yield from _in_node(child) if isinstance(child, tuple) else ()


def _in_weights(terms: Sequence[Term]) -> Iterator[Term]:
    yield from _in_terms(terms)
    if contains(terms, Kind.VARIABLE):
        yield _ANY_SIGN


def _in_terms(terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        if not contains(term, Kind.VARIABLE, Kind.INTERVAL, Kind.POOL, Kind.CALL):
            yield term
        elif term.kind in (Kind.OPERATION, Kind.INTERVAL):
            yield from _in_weights(term.arguments)
        else:
            yield from _in_terms(term.arguments)
