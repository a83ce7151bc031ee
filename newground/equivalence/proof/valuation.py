"""The target's atoms as nodes over an answer set of the source."""

from collections.abc import Callable, Container, Iterable
from functools import cached_property

from newground.equivalence.proof.circuit import Circuit
from newground.equivalence.proof.rules import FALSE, TRUE, Body, Disjunct, Index, atoms_read
from newground.syntax.graphs import components


class Layers:
    """A side's private atoms, in sets that depend on each other."""

    def __init__(self, private: Index) -> None:
        self.rules = private
        self.reads = {atom: atoms_read(rules) for atom, rules in private.items()}
        self.order = components(self.reads)
        self.of = {atom: layer for layer in self.order for atom in layer}
        self.choices = {atom for atom, rules in private.items() if any(h < 0 for h, _ in rules)}
        self.negated: set[int] = set()
        """Atoms that their own layer reads under `not`."""
        for layer in self.order:
            if len(layer) > 1 or layer[0] in self.reads[layer[0]]:
                negated = (-x for atom in layer for _, body in private[atom] for x in body)
                self.negated.update(set(layer).intersection(negated))

    @cached_property
    def open(self) -> set[int]:
        """The atoms whose values depend on a strategy."""
        found = self.choices | self.negated
        for layer in self.order if found else ():
            if any(atom in found or not found.isdisjoint(self.reads[atom]) for atom in layer):
                found.update(layer)
        return found


class Valuation(dict[int, int]):
    """Maps the target's literals to nodes, on demand.

    A shared atom is the source's. A private one is what its rules derive under the strategy.
    """

    def __init__(self, circuit: Circuit, layers: Layers, guessed: Container[int] = ()) -> None:
        super().__init__({TRUE: TRUE, FALSE: FALSE})
        self._circuit, self._layers = circuit, layers
        self._guessed = guessed

    def strategy(self, atom: int) -> int:
        """The node that settles a private atom's choice rules, and negation within its layer."""
        return TRUE if atom in self._guessed else FALSE

    def __missing__(self, literal: int) -> int:
        layers, stack = self._layers, [abs(literal)]
        if (atom := stack[0]) not in layers.of:
            rules = self._circuit.defining.get(atom)
            node = FALSE if not rules else TRUE if rules[-1] == (atom, ()) else atom
            self[atom], self[-atom] = node, -node
            return self[literal]
        while stack:
            if (atom := stack[-1]) in self:
                stack.pop()
            else:
                layer = layers.of[atom]
                inputs = {x for member in layer for x in layers.reads[member] if x in layers.of}
                missing = [x for x in inputs if x not in self and layers.of[x] is not layer]
                stack += missing
                if not missing:
                    self._derive(layer)
        return self[literal]

    def _assign(self, nodes: dict[int, int]) -> None:
        for atom, node in nodes.items():
            self[atom], self[-atom] = node, -node

    def _derive(self, layer: list[int]) -> None:
        layers = self._layers
        chosen = {a: self.strategy(a) for a in layer if a in layers.choices or a in layers.negated}
        if layer[0] in self:  # the strategy has asked for it
            return
        bodies = {
            atom: [
                (
                    TRUE if head > 0 else chosen[atom],
                    body.own if isinstance(body, Disjunct) else body,
                )
                for head, body in layers.rules[atom]
            ]
            for atom in layer
        }
        self._assign(
            self._circuit.least_fixpoint(bodies, lambda x: -chosen[-x] if -x in chosen else self[x])
        )


class Reduct:
    """An interpretation less a set of its atoms. Negative literals keep their values."""

    def __init__(self, circuit: Circuit, value: Callable[[int], int], kept: dict[int, int]) -> None:
        """An atom in `kept` is removed unless its node there holds."""
        self._circuit, self._whole = circuit, value
        self._nodes = {atom: circuit.all([value(atom), node]) for atom, node in kept.items()}

    def value(self, literal: int) -> int:
        return self._nodes.get(literal) or self._whole(literal)

    def rederive(self, atoms: Iterable[int], rules: Index) -> None:
        """Also remove those of these atoms that their rules no longer derive."""
        bodies = {
            atom: [(TRUE if head > 0 else self._whole(atom), body) for head, body in rules[atom]]
            for atom in atoms
        }
        self._nodes.update(self._circuit.least_fixpoint(bodies, self.value))

    def removed(self, atom: int) -> list[int]:
        return [self._whole(atom), -self.value(atom)]

    def supports(self, body: Body) -> list[int]:
        """Nodes that all hold if this body supports its removed head from outside."""
        if isinstance(body, Disjunct):
            return [*map(self.value, body.own), *(-self.value(atom) for atom in body.others)]
        return self._circuit.conjuncts(body, self.value)
