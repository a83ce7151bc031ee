"""Decide how the variables of a body get their values: from an equation, or from matching atoms.

z3 instantiates a quantifier by matching, and arithmetic does not match. So atoms are made plain,
and a variable that an equation determines is replaced. The equation itself always stays.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from newground.firstorder.claims import Unsupported
from newground.firstorder.vocabulary import Bindings, Vocabulary, number
from newground.syntax.rules import (
    NOT,
    Aggregate,
    BodyLiteral,
    Comparison,
    Literal,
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
    subterms,
    transform,
    variable,
    variables,
)

_PLUS, _MINUS = "({}+{})", "({}-{})"
_MOST_TRIGGERS = 6
_MOST_TRIED = 200


class Conjunction(NamedTuple):
    """Atoms and bounds are plain, and an interval stands only in `variable = low..high`."""

    literals: list[BodyLiteral]
    variables: list[str]
    """Those that are not local to an aggregate or a conditional literal."""


class Flattener:
    """Replaces terms by new variables, and collects the equations that define them."""

    def __init__(self, new_name: Callable[[], str]) -> None:
        self._new_name = new_name
        self.equations: list[Comparison] = []

    def plain(self, node: N, keep_anonymous: bool = False) -> N:
        def change(term: Term) -> Term | None:
            if term.kind in (Kind.OPERATION, Kind.INTERVAL):
                if keep_anonymous and ANONYMOUS in subterms(term):
                    raise Unsupported("arithmetic on `_` under `not`")
                return self._define(term._replace(arguments=self.single(term.arguments)))
            return term if keep_anonymous and term == ANONYMOUS else self._single(term, False)

        return transform(node, change)

    def single(self, node: N) -> N:
        """With terms that have at most one value."""
        return transform(node, self._single)

    def _single(self, term: Term, intervals: bool = True) -> Term | None:
        if term.kind in (Kind.POOL, Kind.CALL):
            raise Unsupported(f"the term {term} in this place")
        if term.kind is Kind.INTERVAL and intervals:
            return self._define(term._replace(arguments=self.single(term.arguments)))
        return variable(self._new_name()) if term == ANONYMOUS else None

    def _define(self, term: Term) -> Term:
        name = variable(self._new_name())
        self.equations.append(compare(name, "=", term))
        return name


def flattened(body: Iterable[BodyLiteral], new_name: Callable[[], str]) -> Conjunction:
    flattener = Flattener(new_name)
    literals: list[BodyLiteral] = []
    for literal in body:
        if isinstance(literal, Literal):
            literal = flattener.plain(literal, keep_anonymous=bool(literal.sign))
        elif isinstance(literal, Comparison):
            is_disjunction = literal.sign == NOT and len(literal.relations) > 1
            if is_disjunction and contains(literal, Kind.INTERVAL):
                raise Unsupported("an interval in a negated chain of comparisons")
            literal = flattener.single(literal)
        elif isinstance(literal, Aggregate):
            literal = literal._replace(guards=flattener.plain(literal.guards))
        literals.append(literal)
    literals += flattener.equations
    return Conjunction(literals, global_variables(literals))


def _equations(conjunction: Conjunction) -> Iterator[tuple[Term, Term | Aggregate]]:
    """Each pair of things that the conjunction says are equal, both ways round."""
    for literal in conjunction.literals:
        if isinstance(literal, Aggregate) and literal.sign != NOT:
            yield from ((term, literal) for relation, term in literal.guards if relation == "=")
        elif isinstance(literal, Comparison) and literal.sign != NOT:
            left, right = literal.terms[:2]
            if literal.relations == ("=",) and right.kind is not Kind.INTERVAL:
                yield from ((left, right), (right, left))


def _solvable(term: Term, known: set[str]) -> set[str]:
    """The variables whose values follow from that of the term."""
    if term.kind is Kind.FUNCTION:
        return set().union(*(_solvable(each, known) for each in term.arguments))
    if term.name in (_PLUS, _MINUS):
        open_ = [each for each in term.arguments if not known.issuperset(variables(each))]
        return _solvable(open_[0], known) if len(open_) == 1 else set()
    return {term.name} - known if term.kind is Kind.VARIABLE else set()


def _steps(conjunction: Conjunction, known: set[str]) -> Iterator[tuple[Term, Term | Aggregate]]:
    """The equations that give a value to more variables, in order. It adds those to `known`."""
    outer = {*conjunction.variables, *known}
    equations = [
        (term, other, outer.intersection(variables(other.elements)))
        if isinstance(other, Aggregate)
        else (term, other, set(variables(other)))
        for term, other in _equations(conjunction)
    ]
    before = -1
    while len(known) > before:
        before = len(known)
        for term, other, needs in equations:
            if needs <= known and (found := _solvable(term, known)):
                yield term, other
                known |= found


def solve(
    conjunction: Conjunction,
    bindings: dict[str, str],
    vocabulary: Vocabulary,
    aggregate_value: Callable[[Aggregate, Bindings], str],
) -> None:
    """Bind each variable that can have only one value if the conjunction holds."""

    def match(term: Term, value: str, known: set[str]) -> None:
        if not _solvable(term, known):
            return
        if term.kind is Kind.VARIABLE:
            bindings.setdefault(term.name, value)
        elif term.kind is Kind.FUNCTION:
            for index, inner in enumerate(term.arguments):
                match(inner, vocabulary.argument(term, index, value), known)
        else:
            first, second = term.arguments
            is_first = not known.issuperset(variables(first))
            inner, other = (first, second) if is_first else (second, first)
            whole, part = number(value), number(vocabulary.value(other, bindings, []))
            if term.name == _PLUS:
                match(inner, f"(int (- {whole} {part}))", known)
            else:
                rest = f"(+ {whole} {part})" if is_first else f"(- {part} {whole})"
                match(inner, f"(int {rest})", known)

    for term, other in _steps(conjunction, set(bindings)):
        if isinstance(other, Aggregate):
            match(term, aggregate_value(other, bindings), set(bindings))
        else:
            match(term, vocabulary.value(other, bindings, []), set(bindings))


def triggers(
    conjunction: Conjunction, known: set[str], joined: bool, head: BodyLiteral | None
) -> tuple[list[str], list[Sequence[Literal]]]:
    """The variables to quantify, and sets of atoms that each mention all of them."""
    unknown = {
        x: names
        for x in (*conjunction.literals, head)
        if isinstance(x, Literal) and is_plain(x) and (names := set(variables(x)) - known)
    }
    positive = [x for x in unknown if x.sign != NOT and x is not head]
    chosen = list(positive) if joined else []
    reached = known.union(*(unknown[x] for x in chosen))
    for candidates in (positive, list(unknown)):
        while True:
            for _ in _steps(conjunction, reached):
                pass
            best = max(candidates, key=lambda x: len(unknown[x] - reached), default=None)
            if best is None or unknown[best] <= reached:
                break
            chosen.append(best)
            reached |= unknown[best]
    wanted = set().union(*(unknown[x] for x in chosen))
    covers: list[Sequence[Literal]] = [chosen]
    if not joined:
        usable = [x for x in (*positive, *chosen) if unknown[x] <= wanted]
        subsets = (
            subset
            for size in range(1, len(chosen) + 1)
            for subset in combinations(dict.fromkeys(usable), size)
        )
        for subset in islice(subsets, _MOST_TRIED):
            is_new = not any(set(cover) <= set(subset) for cover in covers)
            if is_new and set().union(*(unknown[x] for x in subset)) == wanted:
                covers.append(subset)
    return [name for name in conjunction.variables if name in wanted], covers[:_MOST_TRIGGERS]
