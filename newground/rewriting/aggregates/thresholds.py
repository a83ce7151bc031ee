"""Build every relation from one monotone test, so that recursion through it stays positive."""

from collections.abc import Callable, Iterable
from itertools import product

from newground.rewriting.aggregates.tuples import Tuples
from newground.syntax.rules import MIRRORED, Guard, Simple, compare, negate
from newground.syntax.terms import Term, function

Reaches = Callable[[Guard], Simple]
"""A literal for `>=` or `>` a bound, or for `<=` or `<` in the case of #min."""
Alternatives = list[list[Simple]]

# For each relation, alternatives of (the monotone relation, whether it must hold).
_FROM_MONOTONE = {
    ">=": [[(">=", True)]],
    ">": [[(">", True)]],
    "<=": [[(">", False)]],
    "<": [[(">=", False)]],
    "=": [[(">=", True), (">", False)]],
    "!=": [[(">", True)], [(">=", False)]],
}


def monotone_tests(kind: str, guard: Guard) -> list[list[tuple[Guard, bool]]]:
    """The guard as alternatives of monotone guards that must hold or must fail."""

    def oriented(relation: str) -> str:
        return MIRRORED[relation] if kind == "#min" else relation

    return [
        [(Guard(oriented(relation), guard.term), holds) for relation, holds in tests]
        for tests in _FROM_MONOTONE[oriented(guard.relation)]
    ]


def from_thresholds(kind: str, guards: Iterable[Guard], reaches: Reaches) -> Alternatives:
    """The conjunctions of which one holds exactly if the aggregate does."""
    per_guard = [
        [
            [reaches(test) if holds else negate(reaches(test)) for test, holds in tests]
            for tests in each
        ]
        for each in (monotone_tests(kind, guard) for guard in guards)
    ]
    return [[literal for part in parts for literal in part] for parts in product(*per_guard)]


def some_value(tuples: Tuples, guard: Guard, values: Iterable[tuple[Term, list[Simple]]]) -> Simple:
    """A literal that holds if one of the values, under its condition, passes the guard."""
    keys = tuples.keys(guard.term)
    reached = tuples.space.atom("reached", *keys)
    for value, condition in values:
        # In a tuple, since gringo would take `-X > 0` to mean that X is a negative integer.
        passes = compare(function("", value), guard.relation, function("", guard.term))
        body = [*condition, passes, *tuples.domains.bind(keys)]
        tuples.space.emit(tuples.rule, reached, body, tuples.rule.marked)
    return reached
