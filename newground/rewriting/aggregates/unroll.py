"""RS, RS-STAR and RS-PLUS: an aggregate reaches a bound if enough distinct tuples hold."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import combinations, combinations_with_replacement
from math import comb

from newground.rewriting.aggregates.survey import Survey
from newground.rewriting.aggregates.thresholds import Reaches, monotone_tests, some_value
from newground.rewriting.aggregates.tuples import Tuples, counts_clearly
from newground.rewriting.normalize import rename_locals
from newground.syntax.rules import Aggregate, Guard, Rule, Simple, compare
from newground.syntax.terms import ONE, ZERO, Term, constant, integer, total, variable

MAX_TUPLES_PER_RULE = 8
MAX_RULES = 300
MAX_GROUND_RULES = 200_000
MAX_JOIN = 5_000_000
_ALWAYS_SMALL = 2


def _needed(guard: Guard) -> int | None:
    """The least integer that passes a monotone guard."""
    bound = integer(guard.term)
    return None if bound is None else bound + (guard.relation == ">")


def _most_tuples(aggregate: Aggregate) -> int | None:
    """How many tuples one rule has to name, if that is fixed."""
    bounds = [
        _needed(test)
        for guard in aggregate.guards
        for tests in monotone_tests(aggregate.function, guard)
        for test, _ in tests
    ]
    return None if None in bounds else max([0, *filter(None, bounds)])


def ask_ahead(aggregate: Aggregate, rule: Rule, survey: Survey, decoupled: bool) -> None:
    """Ask what `why_not_unroll` will most likely want to know."""
    if aggregate.function not in ("#min", "#max") and counts_clearly(aggregate):
        most = _most_tuples(aggregate)
        if most is not None and most <= MAX_TUPLES_PER_RULE:
            survey.ask_signs(aggregate, rule)
            if most > _ALWAYS_SMALL and not decoupled:
                survey.ask_size(aggregate, rule)


def why_not_unroll(
    aggregate: Aggregate,
    strategy: str,
    survey: Survey,
    source: tuple[Aggregate, Rule],
    decoupled: bool,
) -> str | None:
    """Why unrolling the aggregate would be wrong or too large. `source` is its original place."""
    if aggregate.function in ("#min", "#max"):
        return None
    if (most := _most_tuples(aggregate)) is None:
        return "its bound is not a fixed integer"
    kinds = 1 if strategy == "RS" else len(aggregate.elements)
    if most > MAX_TUPLES_PER_RULE or comb(kinds + most, most) > MAX_RULES:
        return "its bound is large"
    if survey.may_subtract(*source):
        return "a weight may be negative"
    if most > _ALWAYS_SMALL and not decoupled:
        groups, size = survey.size(*source)
        if groups * comb(size, most) > MAX_GROUND_RULES or groups * size**most > MAX_JOIN * 2**most:
            return f"choosing {most} of its {size} tuples would explode"
    return None


def unroll(tuples: Tuples, strategy: str) -> Reaches:
    return cache(_Unrolling(tuples, strategy).reaches)


class _Unrolling:
    def __init__(self, tuples: Tuples, strategy: str) -> None:
        self._tuples = tuples
        self._strategy = strategy
        self._kinds = range(1 if strategy == "RS" else len(tuples.elements))

    @cached_property
    def _predicates(self) -> list[str]:
        elements = self._tuples.elements
        groups = [elements] if self._strategy == "RS" else [[element] for element in elements]
        return [self._tuples.define(group) for group in groups]

    def _instance(self, kind: int) -> tuple[Term, Term, list[Simple]]:
        """The weight and tuple of one more member, and the literals that say that it holds."""
        tuples = self._tuples
        if self._strategy == "RS-PLUS":
            element = rename_locals(tuples.elements[kind], tuples.rule.body, tuples.space.names)
            # An undefined term must drop the tuple even where it is compared with no other.
            member = variable(*tuples.fresh(1))
            return (
                element.terms[0],
                member,
                [*element.condition, compare(member, "=", element.terms[1])],
            )
        weight, member = map(variable, tuples.fresh(2))
        weight = ONE if tuples.function == "#count" else weight
        return weight, member, [tuples.at(self._predicates[kind], weight, member)]

    def reaches(self, guard: Guard) -> Simple:
        tuples = self._tuples
        if tuples.function in ("#min", "#max"):
            values = [(weight, body) for weight, _, body in map(self._instance, self._kinds)]
            return some_value(tuples, guard, [(tuples.empty_value, []), *values])
        needed = _needed(guard)
        assert needed is not None
        if needed <= 0 or not self._kinds:
            return compare(ZERO, ">=", constant(needed))
        reached = tuples.space.atom("reached", *tuples.outer)
        for body in self._bodies(needed):
            tuples.space.emit(tuples.rule, reached, body, tuples.rule.marked)
        return reached

    def _bodies(self, needed: int) -> Iterator[list[Simple]]:
        is_count = self._tuples.function == "#count"
        for size in [needed] if is_count else range(1, needed + 1):
            for kinds in combinations_with_replacement(self._kinds, size):
                weights, members, conditions = zip(*map(self._instance, kinds), strict=True)
                body = [literal for condition in conditions for literal in condition]
                for i, j in combinations(range(size), 2):
                    if kinds[i] != kinds[j]:
                        body.append(compare(members[i], "!=", members[j]))
                    elif j == i + 1:
                        body.append(compare(members[i], "<", members[j]))
                if not is_count:
                    body.append(compare(total(weights), ">=", constant(needed)))
                yield body
