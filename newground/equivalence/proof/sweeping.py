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
) -> Generator[None, None, Valuation | None]:
    """The target's values with what agrees in every answer set of the source merged, if any."""
    circuit = source.circuit
    known = {abs(node) for node in source.values.values()}
    fixed = {id(layer) for layer in target.structure.layers}
    fixed -= {id(layer) for group in target.groups for layer in group.layers}
    candidates = {atom for atom in _delicate(target) if abs(target.values[atom]) not in known}
    theirs = [*{abs(source.values[atom]) for atom in _delicate(source)}, TRUE]
    classes = _Classes(theirs, [target.values[atom] for atom in candidates])

    values = Valuation(circuit, target.structure, target.values)
    is_merged = False
    for layer in target.structure.layers if candidates else ():
        if not layer.is_open:
            values.derive(layer)
        for atom in candidates.intersection(layer.atoms) if id(layer) in fixed else ():
            node = values[atom]
            for _ in range(_TRIES):
                if abs(node) in known or (partner := classes.partner(target.values[atom])) is None:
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
    return values if is_merged else None
