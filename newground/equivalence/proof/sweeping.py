"""Find hidden atoms of the two programs that are defined differently and yet always agree.

Once they are one node, the sums and loops above them cancel, which no solver could show unaided.
"""

from collections import defaultdict
from collections.abc import Generator
from contextlib import suppress

from newground.equivalence.proof.circuit import TRUE
from newground.equivalence.proof.encoding import Encoding
from newground.equivalence.proof.sides import Side
from newground.equivalence.proof.valuation import Valuation
from newground.equivalence.solving import GaveUp

_WIDE = 6
_CONFLICTS = 500
_TRIES = 8


def _delicate(side: Side) -> set[int]:
    """The atoms that feed an objective, a wide sum or a loop."""
    rules = [rule for rule in side.structure.rules if len(rule.weights or ()) >= _WIDE]
    for loop in side.structure.conditions:
        if isinstance(loop, frozenset) and len(loop) > 1:
            rules += side.structure.rules_for(loop)
    for layer in side.structure.layers:
        rules += side.structure.rules_for(layer.atoms) if len(layer.atoms) > 1 else ()
    return {abs(literal) for rule in rules for literal in rule.body}.union(side.ground.cost_atoms)


class _Classes:
    """Nodes by their values in the answer sets seen so far, up to complement."""

    def __init__(self, theirs: list[int], ours: list[int]) -> None:
        self.nodes = [*theirs, *ours]
        self._theirs = theirs
        self._values: dict[int, int] = defaultdict(int)
        self._ones = 0
        self._by_values = {0: TRUE}

    def observe(self, true_nodes: set[int]) -> None:
        bit = self._ones + 1
        self._ones |= bit
        for node in true_nodes:
            self._values[node] |= bit
        self._by_values = {self._values[n] ^ self._ones: -n for n in self._theirs}
        self._by_values.update((self._values[n], n) for n in self._theirs)

    def partner(self, node: int) -> int | None:
        return self._by_values.get(self._values[node])


def sweep(
    source: Side, target: Side, encoding: Encoding
) -> Generator[None, None, tuple[Valuation, Valuation]]:
    """Both sides' values, with what agrees in every answer set of the source merged."""
    open_layers = {id(layer) for group in target.groups for layer in group.layers}
    theirs = yield from _merge(target, open_layers, source, source.values, encoding)
    # What is left may be a guess of the source that can only go one way, as after decoupling.
    ours = yield from _merge(source, set(), target, theirs, encoding)
    return ours, theirs


def _merge(
    side: Side, left_alone: set[int], other: Side, partners: Valuation, encoding: Encoding
) -> Generator[None, None, Valuation]:
    """The side's own values if none has a partner. `left_alone` has the ids of some layers."""
    circuit = side.circuit
    known = {abs(node) for values in (other.values, partners) for node in values.values()}
    candidates = {atom for atom in _delicate(side) if abs(side.values[atom]) not in known}
    theirs = [*{abs(partners[atom]) for atom in _delicate(other)}, TRUE]
    classes = _Classes(theirs, [side.values[atom] for atom in candidates])

    values = Valuation(circuit, side.structure, side.values)
    is_merged = False
    for layer in side.structure.layers if candidates else ():
        if not layer.is_open:
            values.derive(layer)
        for atom in candidates.intersection(layer.atoms) if id(layer) not in left_alone else ():
            node = values[atom]
            for _ in range(_TRIES):
                if abs(node) in known or (partner := classes.partner(side.values[atom])) is None:
                    break
                differ = [circuit.all([node, -partner]), circuit.all([-node, partner])]
                found = None
                with suppress(GaveUp):
                    found = encoding.find(differ, classes.nodes, [], _CONFLICTS)
                    if found is None:
                        values.assign(atom, partner)
                        is_merged = True
                yield
                if found is None:
                    break
                classes.observe(found[0])
    return values if is_merged else side.values
