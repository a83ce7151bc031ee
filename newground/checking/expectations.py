"""Hold one program to what its case says of it: over all atoms, and with costs ignored."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import clingo

from newground.checking.grounding import Grounding
from newground.checking.witness import in_order
from newground.equivalence import Budget
from newground.equivalence.enumeration import Listing
from newground.equivalence.ground import Ground
from newground.options import Comparison
from newground.phrases import counted, listed
from newground.solver.solving import Task
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule
from newground.syntax.directives import with_constants
from newground.syntax.messages import evaluate
from newground.syntax.program import Program

_SURPLUS = 100_000
"""How far past the expected number the counting goes, only to name the real one."""
_MAX_LISTED = 12
_ANY = "__any'"
_STRING_OR_BLANK = re.compile(r"""("(?:[^"\\]|\\.)*")|(?<![\w'])_(?![\w'])""")


def misses(
    program: Program,
    comparison: Comparison,
    expected: Mapping[str, Any],
    listing: Listing | None = None,
) -> list[tuple[str, str]]:
    """The key of each expectation that does not hold, with what was expected and what was found.

    `listing` is what a judge that ignores `#show` has seen of the program so far.

    >>> from newground.syntax.program import from_text
    >>> misses(from_text("{ p(1..2) }."), Comparison(), {"answer_sets": 3, "in_some": ["p(_)"]})
    [('answer_sets', 'expected 3 answer sets, but found 4')]
    """
    if listing is None or comparison.project is not None or listing.ground.inputs:
        declared = replace(comparison, externals="declared")
        grounding = Grounding(with_constants(program, comparison.constants), declared, False)
        grounding.ground()
        ground = grounding.project(None)
        listing = Listing(ground, ground)
    return [(key, text) for key, value in expected.items() for text in _CHECKS[key](listing, value)]


def _answer_set(ground: Ground, *constraints: tuple[int, ...]) -> list[str] | None:
    """One answer set in which no constraint's literals all hold, without the facts."""
    extra = b"".join(aspif.write(GroundRule(False, (), body)) for body in constraints)
    model = ground.solver(None, extra).solve([], ground.atoms.values())
    return None if model is None else in_order(ground.visible(model) - ground.facts)


def _satisfiable(listing: Listing, expected: bool) -> Iterator[str]:
    found = bool(listing.seen) or _answer_set(listing.ground) is not None
    if found != expected:
        words = ("unsatisfiable", "satisfiable")
        yield f"expected the program to be {words[expected]}, but it is {words[found]}"


def _answer_sets(listing: Listing, expected: int) -> Iterator[str]:
    most = expected + _SURPLUS
    if not listing.is_complete:
        ground = replace(listing.ground, objective={})
        listing = Listing(ground, ground)
        for _ in listing.run(Task(), Budget()):
            if len(listing.seen) > most:
                break
    if len(listing.seen) != expected:
        found = len(listing.seen) if listing.is_complete else f"more than {most}"
        yield f"expected {counted(expected, 'answer set')}, but found {found}"


def _max_ground_rules(listing: Listing, ceiling: int) -> Iterator[str]:
    if (found := listing.ground.statements.count(b"\n%d " % aspif.RULE)) > ceiling:
        yield f"expected at most {ceiling} ground rules, but found {found}"


def _in_every(listing: Listing, patterns: list[str]) -> Iterator[str]:
    return _occurs(listing.ground, patterns, "every")


def _in_some(listing: Listing, patterns: list[str]) -> Iterator[str]:
    return _occurs(listing.ground, patterns, "some")


def _occurs(ground: Ground, patterns: list[str], where: str) -> Iterator[str]:
    is_satisfiable = _answer_set(ground) is not None
    for text in patterns:
        opening = f"expected {text} in {where} answer set, but"
        if (pattern := evaluate(_STRING_OR_BLANK.sub(lambda m: m[1] or _ANY, text))) is None:
            yield f"{opening} that is not an atom; write values, and _ for any term"
            continue
        if not is_satisfiable:  # a hollow case must not pass for want of answer sets
            yield f"{opening} the program is unsatisfiable"
        elif not any(_is_instance(fact, pattern) for fact in ground.facts):
            atoms = [atom for s, atom in ground.atoms.items() if _is_instance(s, pattern)]
            if where == "some":
                if _answer_set(ground, tuple(-atom for atom in atoms)) is None:
                    yield f"{opening} it is in none"
            elif (other := _answer_set(ground, *((atom,) for atom in atoms))) is not None:
                shown = listed(other, " ", _MAX_LISTED)
                yield f"{opening} this one lacks it: {shown or 'the facts alone'}"


def _is_instance(symbol: bytes, pattern: clingo.Symbol) -> bool:
    if symbol.partition(b"(")[0].lstrip(b"-") != pattern.name.encode():
        return False
    return _matches(clingo.parse_term(symbol.decode()), pattern)


def _matches(term: clingo.Symbol, pattern: clingo.Symbol) -> bool:
    if pattern.type != clingo.SymbolType.Function:
        return term == pattern
    return pattern.name == _ANY or (
        term.match(pattern.name, len(pattern.arguments), pattern.positive)
        and all(map(_matches, term.arguments, pattern.arguments))
    )


_CHECKS: dict[str, Any] = {
    "satisfiable": _satisfiable,
    "answer_sets": _answer_sets,
    "in_every": _in_every,
    "in_some": _in_some,
    "max_ground_rules": _max_ground_rules,
}
