"""Compare the two objectives, so that as much of them as possible cancels."""

from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import suppress

from newground.equivalence.proof.circuit import FALSE
from newground.equivalence.proof.encoding import Encoding
from newground.equivalence.proof.sides import Side
from newground.equivalence.proof.valuation import Valuation
from newground.solver.solving import GaveUp

_CONFLICTS = 20_000


class Costs:
    def __init__(self, source: Side, target: Side) -> None:
        self._circuit = source.circuit
        self._source, self._target = source.ground.objective, target.ground.objective
        self._priorities = sorted(self._source.keys() | self._target.keys())
        self._summands: dict[int, list[int]] = {}
        """Disjunctions of which at most one member ever holds, which makes them sums."""

    def costlier(self, source: Valuation, target: Valuation) -> int:
        """A node that says that the target costs more than the source."""
        circuit, node = self._circuit, FALSE
        for priority in self._priorities:
            excess = self._excess(priority, source, target).items()
            node = circuit.any(
                [circuit.at_least(excess, 1), circuit.all([circuit.at_least(excess, 0), node])]
            )
        return node

    def find_sums(
        self, source: Valuation, target: Valuation, encoding: Encoding
    ) -> Generator[None, None, bool]:
        """Whether there are new ones. So `[1,T]` meets `[1,D,T]`, if each T has at most one D."""
        before, tried = len(self._summands), set[int]()
        with suppress(GaveUp):  # one term that stays spoils the cancelling
            for priority in self._priorities:
                while left := self._excess(priority, source, target).keys() - tried:
                    tried |= left
                    for node in filter(self._circuit.alternatives, sorted(left)):
                        self._try_as_sum(node, encoding)
                        yield
        return len(self._summands) > before

    def _try_as_sum(self, node: int, encoding: Encoding) -> None:
        members = self._circuit.alternatives(node)
        two = self._circuit.at_least(((member, 1) for member in members), 2)
        if encoding.find([two], [], [], _CONFLICTS) is None:
            self._summands[node] = members

    def _excess(self, priority: int, source: Valuation, target: Valuation) -> dict[int, int]:
        """The weight of each node that does not cancel."""
        pairs = [(target[x], weight) for x, weight in self._target.get(priority, ())]
        pairs += ((source[x], -weight) for x, weight in self._source.get(priority, ()))
        totals = _totals(pairs)
        while not self._summands.keys().isdisjoint(totals):
            totals = _totals((x, w) for n, w in totals.items() for x in self._summands.get(n, [n]))
        return totals


def _totals(pairs: Iterable[tuple[int, int]]) -> dict[int, int]:
    totals = Counter[int]()
    for node, weight in pairs:
        totals[node] += weight
    return {node: weight for node, weight in totals.items() if weight}
