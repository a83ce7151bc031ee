"""What the instance says about an aggregate: the signs of its weights, and its size."""

from functools import cache

from newground.rewriting.aggregates.tuples import ZERO, Tuples, counts_clearly, with_tuples
from newground.rewriting.domains import Domains
from newground.rewriting.probe import Probe
from newground.syntax.rules import Aggregate, Element, Rule, compare
from newground.syntax.terms import variables


class Survey:
    """Answers for aggregates as they stand in the source, remembered across modes."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        self._tuples = cache(self._read)

    def is_convex(self, aggregate: Aggregate, rule: Rule) -> bool:
        """Whether it holds for every set between two sets for which it holds."""
        return (
            all(guard.relation != "!=" for guard in aggregate.guards)
            and counts_clearly(aggregate)
            and not self.may_subtract(aggregate, rule)
        )

    def may_subtract(self, aggregate: Aggregate, rule: Rule) -> bool:
        """Whether a weight of a #sum may be negative."""
        if aggregate.function != "#sum":
            return False
        if all(e.terms[0].name.isdigit() for e in aggregate.elements if e.terms):
            return False
        elements = self._tuples(aggregate, rule).elements
        # With no tuple at all, the instance is probably still to come.
        if not any(self._count([], element, rule) for element in elements):
            return True
        negative = (
            e._replace(condition=(*e.condition, compare(e.terms[0], "<", ZERO))) for e in elements
        )
        return any(self._count([], element, rule) != 0 for element in negative)

    def size(self, aggregate: Aggregate, rule: Rule) -> tuple[int, int]:
        """How many values the global variables take, and how many tuples each has on average."""
        tuples = self._tuples(aggregate, rule)
        groups = max((self._count(tuples.outer, e, rule) or 0 for e in tuples.elements), default=0)
        total = sum(
            self._count(list(dict.fromkeys([*tuples.outer, *variables(e.terms)])), e, rule) or 0
            for e in tuples.elements
        )
        return groups, -(-total // groups) if groups else 0

    def _read(self, aggregate: Aggregate, rule: Rule) -> Tuples:
        space = self._probe.space
        return Tuples(with_tuples(aggregate, space.names), rule, Domains(rule, space), space)

    def _count(self, names: list[str], element: Element, rule: Rule) -> int | None:
        return self._probe.count(names, element.condition, rule)
