"""Find hidden atoms of the two programs that are defined differently and yet always agree.

Once they are one node, the sums and loops above them cancel, which no solver could show unaided.
"""

from collections import defaultdict
from collections.abc import Generator
from contextlib import suppress

from newground.equivalence.proof.circuit import TRUE
from newground.equivalence.proof.encoding import Encoding
from newground.equivalence.proof.induction import Induction
from newground.equivalence.proof.sides import Side
from newground.equivalence.proof.valuation import Valuation
from newground.solver.solving import GaveUp
from newground.syntax.graphs import components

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


def _twins(side: Side) -> dict[int, list[int]]:
    """For a literal, those that rules of two literals make equal to it."""
    implied: dict[int, list[int]] = defaultdict(list)
    for rule in side.structure.rules:
        if len(rule.head) + len(rule.body) == 2 and not rule.is_choice and rule.weights is None:
            first, second = *rule.head, *(-literal for literal in rule.body)
            implied[-first].append(second)
            implied[-second].append(first)
    return {literal: group for group in components(implied) for literal in group}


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
    source: Side, target: Side, encoding: Encoding, induction: Induction, only_loops: bool
) -> Generator[None, None, tuple[Valuation, Valuation]]:
    """Both sides' values, with what agrees in every answer set of the source merged."""
    open_layers = {id(layer) for group in target.groups for layer in group.layers}
    merger = _Merger(target, source, source.values, encoding, only_loops)
    theirs = yield from merger.run(open_layers, induction)
    if only_loops:
        return source.values, theirs
    # What is left may be a guess of the source that can only go one way, as after decoupling.
    ours = yield from _Merger(source, target, theirs, encoding, only_loops).run(set(), None)
    return ours, theirs


class _Merger:
    """Gives one side's atoms the nodes of the other side, from the bottom up."""

    def __init__(
        self, side: Side, other: Side, partners: Valuation, encoding: Encoding, only_loops: bool
    ) -> None:
        self._side, self._encoding = side, encoding
        self._values = Valuation(side.circuit, side.structure, side.values)
        self._known = {abs(node) for each in (other.values, partners) for node in each.values()}
        ours, theirs = (set() if only_loops else _delicate(each) for each in (side, other))
        self._candidates = set(filter(self._is_unknown, ours))
        self._theirs = {abs(partners[atom]) for atom in theirs}
        self._twins = _twins(side) if self._candidates else {}
        self._classes = _Classes([*self._theirs, TRUE], [side.values[a] for a in self._candidates])

    def run(
        self, left_alone: set[int], induction: Induction | None
    ) -> Generator[None, None, Valuation]:
        """The side's own values if none has a partner. `left_alone` has the ids of some layers."""
        is_merged = False
        for layer in self._side.structure.layers:
            if is_merged and not layer.is_open:
                self._values.derive(layer)
            if id(layer) in left_alone:
                continue
            if induction and len(layer.atoms) > 1 and self._is_unknown(layer.atoms[0]):
                is_loop_merged = induction.merge(layer, self._values)
                yield
                if is_loop_merged:
                    is_merged = True
                    continue
            with suppress(GaveUp):  # if one atom of a loop is too hard, so are the others
                for atom in self._candidates.intersection(layer.atoms):
                    is_merged |= yield from self._merge(atom)
        return self._values if is_merged else self._side.values

    def _is_unknown(self, atom: int) -> bool:
        return abs(self._values[atom]) not in self._known

    def _merge(self, atom: int) -> Generator[None, None, bool]:
        circuit, node = self._side.circuit, self._values[atom]
        twins = map(self._values.__getitem__, self._twins.get(atom, ()))
        twin = next((each for each in twins if abs(each) in self._theirs), None)
        for _ in range(_TRIES if self._is_unknown(atom) else 0):
            if (partner := twin or self._classes.partner(self._side.values[atom])) is None:
                break
            differ = [circuit.all([node, -partner]), circuit.all([-node, partner])]
            yield
            if (found := self._encoding.find(differ, self._classes.nodes, [], _CONFLICTS)) is None:
                self._values.assign(atom, partner)
                return True
            self._classes.observe(found[0])
            twin = None
        return False
