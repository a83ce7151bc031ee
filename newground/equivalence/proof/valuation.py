"""A program's atoms as circuit nodes, and the nodes that say that it rejects those values."""

from collections.abc import Collection, Iterator, Mapping

from newground.equivalence.proof.circuit import FALSE, TRUE, Circuit, Clause
from newground.equivalence.proof.fixpoint import least_fixpoint
from newground.equivalence.proof.structure import Condition, Layer, Structure
from newground.syntax.aspif import GroundRule

Subset = Mapping[int, int]
"""A set of true atoms: an atom is in it if it is true and its node here holds."""
_NO_CHOICE: Mapping[int, int] = {}


def _gate(rule: GroundRule, is_chosen: int) -> int:
    """What the rule needs, besides its body, to derive a head atom."""
    return is_chosen if rule.is_choice or rule.head[1:] else TRUE


class Valuation(dict[int, int]):
    """Maps each literal of the program to a literal of the circuit, with `base` as the default."""

    def __init__(self, circuit: Circuit, structure: Structure, base: "Valuation | None" = None):
        super().__init__()
        self._circuit = circuit
        self._structure = structure
        self._base = base

    def __missing__(self, literal: int) -> int:
        if self._base is not None:
            return self._base[literal]
        return FALSE if literal > 0 else TRUE  # an atom with no rule

    def assign(self, atom: int, node: int) -> None:
        self[atom], self[-atom] = node, -node

    def _body(self, rule: GroundRule) -> list[int]:
        """Nodes whose conjunction is the body."""
        nodes = map(self.__getitem__, rule.body)
        if rule.weights is None:
            return list(nodes)
        return [self._circuit.at_least(zip(nodes, rule.weights, strict=True), rule.bound)]

    def derive(self, layer: Layer, chosen: Mapping[int, int] = _NO_CHOICE) -> None:
        """Give the layer's atoms the values that their rules derive.

        For an open layer, `chosen` is a strategy: each atom's node in it settles choices,
        disjunctions and negation within the layer.
        """
        circuit, inside = self._circuit, set(layer.atoms)
        rules = [
            (atom, rule, gate)
            for atom in layer.atoms
            for rule in self._structure.defining[atom]
            if (gate := _gate(rule, chosen.get(atom, FALSE))) != FALSE
        ]
        for atom in layer.atoms:
            self.assign(atom, chosen.get(atom, FALSE))
        if all(inside.isdisjoint(rule.body) for _, rule, _ in rules):
            bodies: dict[int, list[int]] = {atom: [] for atom in layer.atoms}
            for atom, rule, gate in rules:
                bodies[atom].append(circuit.all([gate, *self._body(rule)]))
            nodes = {atom: circuit.any(own) for atom, own in bodies.items()}
        else:
            nodes = least_fixpoint(circuit, inside, [self._clause(*each, inside) for each in rules])
        for atom, node in nodes.items():
            self.assign(atom, node)

    def _clause(self, head: int, rule: GroundRule, gate: int, inside: Collection[int]) -> Clause:
        weights = rule.weights or [1] * len(rule.body)
        bound = len(rule.body) if rule.weights is None else rule.bound
        pairs = list(zip(rule.body, weights, strict=True))
        members = tuple(pair for pair in pairs if pair[0] in inside)
        literals = [(self[x], weight) for x, weight in pairs if x not in inside]
        if gate != TRUE:  # so heavy that the others cannot do without it
            heavy = max(sum(weights) - bound, 0) + 1
            literals.append((gate, heavy))
            bound += heavy
        return Clause(head, members, tuple(literals), bound)

    def failure(self, condition: Condition) -> int:
        """A node that can be true exactly if these values break the condition."""
        circuit = self._circuit
        if isinstance(condition, GroundRule):
            return circuit.all([*self._body(condition), *(self[-atom] for atom in condition.head)])
        atom = next(iter(condition))
        rules = self._structure.defining.get(atom, ())
        if len(condition) == 1 and all(atom not in rule.body for rule in rules):
            supports = (
                circuit.all([*self._body(rule), *(self[-h] for h in rule.head if h != atom)])
                for rule in rules
            )
            return circuit.all([self[atom], -circuit.any(supports)])
        removed = self.guessed_subset(condition)
        unsupported = (-node for node in self.supports(removed))
        return circuit.all([self.has_any(removed), *unsupported])

    def guessed_subset(self, loop: frozenset[int]) -> Subset:
        """The guesses are named after the loop's structure, so that a loop that both programs have
        gives both the same node. Sharing them is sound: a name belongs to one such question.
        """
        rank = {atom: i for i, atom in enumerate(sorted(loop, key=lambda a: (self[a], a)))}
        shapes = frozenset(self._shape(rule, rank) for rule in self._structure.rules_for(loop))
        name = self._circuit.named((tuple(self[atom] for atom in rank), shapes))
        return {atom: self._circuit.guess(name, i) for atom, i in rank.items()}

    def with_dependents(self, subset: Subset, others: frozenset[int]) -> Subset:
        """The set, and those of the `others` that cannot be derived without it."""
        rest = self._without(subset)
        rules = ((atom, rule) for atom in others for rule in self._structure.defining[atom])
        clauses = [rest._clause(a, rule, _gate(rule, self[a]), others) for a, rule in rules]
        derived = least_fixpoint(self._circuit, others, clauses)
        return {**subset, **{atom: -node for atom, node in derived.items()}}

    def has_any(self, subset: Subset) -> int:
        return self._circuit.any(self._circuit.all([self[a], x]) for a, x in subset.items())

    def supports(self, subset: Subset) -> Iterator[int]:
        """For each rule, a node that says that it supports the set from outside."""
        rest = self._without(subset)
        for rule in self._structure.rules_for(list(subset)):
            is_affected = self.has_any({a: subset[a] for a in rule.head if a in subset})
            others = (-rest[atom] for atom in rule.head if len(rule.head) > 1)
            yield self._circuit.all([is_affected, *rest._body(rule), *others])

    def _without(self, subset: Subset) -> "Valuation":
        """Negative literals keep their values, as in the reduct."""
        rest = Valuation(self._circuit, self._structure, self)
        rest.update((atom, self._circuit.all([self[atom], -x])) for atom, x in subset.items())
        return rest

    def _shape(self, rule: GroundRule, rank: dict[int, int]) -> object:
        def label(literal: int) -> tuple[bool, int]:
            return (True, rank[literal]) if literal in rank else (False, self[literal])

        head, body = frozenset(map(label, rule.head)), map(label, rule.body)
        if rule.weights is None:
            return head, frozenset(body) - {(False, TRUE)}
        return head, tuple(sorted(zip(body, rule.weights, strict=True))), rule.bound
