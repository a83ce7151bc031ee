"""What the instance says about an aggregate: the signs of its weights, and its size."""

from functools import cache

from newground.rewriting.aggregates.tuples import (
    ABOVE_INTEGERS,
    Tuples,
    counts_clearly,
    with_tuples,
)
from newground.rewriting.domains import Domains
from newground.rewriting.probe import Count, Probe
from newground.syntax.rules import Aggregate, Rule, compare
from newground.syntax.terms import ZERO

_Counts = list[Count]


def _has_open_weights(aggregate: Aggregate) -> bool:
    """Whether it is a #sum whose text does not rule out a negative weight."""
    return aggregate.function == "#sum" and not all(
        e.terms[0].name.isdigit() for e in aggregate.elements if e.terms
    )


class Survey:
    """Answers for aggregates as they stand in the source, remembered across modes.

    Asking ahead, with `ask_signs` and `ask_size`, lets one grounding answer for many.
    """

    def __init__(self, probe: Probe, trusts_weights: bool) -> None:
        self._probe = probe
        self._trusts_weights = trusts_weights
        self._tuples = cache(self._read)
        self.ask_signs = cache(self._ask_signs)
        self.ask_size = cache(self._ask_size)

    def is_convex(self, aggregate: Aggregate, rule: Rule) -> bool:
        """Whether it holds for every set between two sets for which it holds."""
        return (
            all(guard.relation != "!=" for guard in aggregate.guards)
            and counts_clearly(aggregate)
            and not self.may_subtract(aggregate, rule)
        )

    def may_subtract(self, aggregate: Aggregate, rule: Rule) -> bool:
        """Whether a weight of a #sum may be negative."""
        if not self._trusts_weights:
            return _has_open_weights(aggregate)
        if (signs := self.ask_signs(aggregate, rule)) is None:
            return False
        others = (each for each in rule.body if not isinstance(each, Aggregate))
        if self._probe.follows_constants([*aggregate.elements, *others]):
            return True
        tuples, negative = signs
        # With no tuple at all, the instance is probably still to come.
        return not any(count() for count in tuples) or any(count() != 0 for count in negative)

    def size(self, aggregate: Aggregate, rule: Rule) -> tuple[int, int]:
        """How many values the global variables take, and how many tuples each has on average."""
        keys, tuples = self.ask_size(aggregate, rule)
        groups = max((count() or 0 for count in keys), default=0)
        total = sum(count() or 0 for count in tuples)
        return groups, -(-total // groups) if groups else 0

    def _ask_signs(self, aggregate: Aggregate, rule: Rule) -> tuple[_Counts, _Counts] | None:
        if not _has_open_weights(aggregate):
            return None
        # As for #min, with the weights that are names: `-c` can make any of these negative.
        elements = self._tuples(aggregate._replace(function="#min"), rule).elements
        ask, limits = self._probe.ask, (("<", ZERO), (">", ABOVE_INTEGERS))
        return (
            [ask([], e.condition, rule) for e in elements],
            [
                ask([], [*e.condition, compare(e.terms[0], *x)], rule)
                for e in elements
                for x in limits
            ],
        )

    def _ask_size(self, aggregate: Aggregate, rule: Rule) -> tuple[_Counts, _Counts]:
        ask, tuples = self._probe.ask, self._tuples(aggregate, rule)
        return (
            [ask(tuples.outer, e.condition, rule) for e in tuples.elements],
            [ask(tuples.keys(*e.terms), e.condition, rule) for e in tuples.elements],
        )

    def _read(self, aggregate: Aggregate, rule: Rule) -> Tuples:
        space = self._probe.space
        return Tuples(with_tuples(aggregate, space.names), rule, Domains(rule, space), space)
