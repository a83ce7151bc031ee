"""Compare loops that are built differently, rule by rule.

In an answer set, each set of true atoms has a rule that supports it from outside. So if no rule can
support some set, that set is always empty. A solver learns this only for one set at a time.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import TypeGuard

from newground.equivalence.proof.circuit import FALSE
from newground.equivalence.proof.encoding import Encoding
from newground.equivalence.proof.sides import Side
from newground.equivalence.proof.structure import Condition, Layer
from newground.equivalence.proof.valuation import Subset, Valuation

_CONFLICTS = 2000
_LIKENESSES: list[Callable[[bytes], Hashable]] = [bytes, lambda symbol: symbol.partition(b"(")[1:]]


def is_loop(condition: Condition) -> TypeGuard[frozenset[int]]:
    return isinstance(condition, frozenset) and len(condition) > 1


class Induction:
    def __init__(self, source: Side, target: Side, encoding: Encoding) -> None:
        self._source, self._target, self._encoding = source, target, encoding
        self._source_visible = set(source.ground.atoms.values())
        shared = {source.values[atom]: atom for atom in self._source_visible | source.namesakes}
        self._same_atoms = {
            atom: shared[target.values[atom]]
            for atom in target.namesakes.union(target.ground.atoms.values())
            if target.values[atom] in shared
        }

    def cases(self, loop: frozenset[int], failure: int, values: Valuation) -> list[int]:
        """Split the failure of a target's loop by the source's rule that supports the same set."""
        circuit, theirs = self._source.circuit, self._same_atoms
        subset = values.guessed_subset(loop)
        removed = {theirs[atom]: node for atom, node in subset.items() if atom in theirs}
        ways = [*self._source_supports(removed), -self._source.values.has_any(removed)]
        return [circuit.all([failure, way]) for way in ways]

    def merge(self, layer: Layer, values: Valuation) -> bool:
        """Give a target's hidden loop the source's nodes, if each obeys the other's rules."""
        if not (pairs := self._counterparts(layer.atoms)):
            return False
        nodes = {atom: self._source.values[theirs] for atom, theirs in pairs.items()}
        others = frozenset(layer.atoms).difference(pairs)
        only_target = values.with_dependents({atom: -n for atom, n in nodes.items()}, others)
        only_source = {theirs: -values[atom] for atom, theirs in pairs.items()}
        ways = [*values.supports(only_target), *self._source_supports(only_source)]
        if not self._encoding.refutes(ways, _CONFLICTS):
            return False
        for atom, node in nodes.items():
            values.assign(atom, node)
        values.derive(Layer(sorted(others), is_open=False))
        return True

    def _source_supports(self, removed: Subset) -> Iterator[int]:
        """Nodes of which one holds in each answer set in which the set is not empty."""
        values, loop_of = self._source.values, self._source.structure.loop_of
        loops = {loop_of[atom] for atom in removed if atom in loop_of}
        others = frozenset[int]().union(*loops).difference(removed)
        kept = dict.fromkeys(others & self._source_visible, FALSE)
        return values.supports(values.with_dependents({**kept, **removed}, others.difference(kept)))

    def _counterparts(self, atoms: list[int]) -> dict[int, int]:
        """For some of the target's atoms, each a different one of the source. It is a guess."""
        names, theirs = self._target.ground.names, self._recursive_atoms
        for likeness in _LIKENESSES:
            keys = {likeness(names[atom]): atom for atom in atoms if atom in names}
            if pairs := {atom: theirs[key] for key, atom in keys.items() if key in theirs}:
                return pairs
        return {}

    @cached_property
    def _recursive_atoms(self) -> dict[Hashable, int]:
        names, loop_of = self._source.ground.names, self._source.structure.loop_of
        atoms = [atom for atom, loop in loop_of.items() if len(loop) > 1 and atom in names]
        return {likeness(names[atom]): atom for likeness in _LIKENESSES for atom in atoms}
