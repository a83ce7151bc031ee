"""A program's atoms as circuit nodes, and the nodes that say that it rejects those values."""

from collections.abc import Collection, Iterable, Mapping

from newground.equivalence.proof.circuit import FALSE, TRUE, Circuit, Clause
from newground.equivalence.proof.fixpoint import least_fixpoint
from newground.equivalence.proof.structure import Condition, Layer, Structure
from newground.syntax.aspif import GroundRule

_NO_CHOICE: Mapping[int, int] = {}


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

    def _body(self, rule: GroundRule, nodes: Iterable[int] | None = None) -> list[int]:
        """Nodes whose conjunction is the body. `nodes` stand in for its literals."""
        nodes = map(self.__getitem__, rule.body) if nodes is None else nodes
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
            if (gate := chosen.get(atom, FALSE) if rule.is_choice or rule.head[1:] else TRUE)
            != FALSE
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
        rules = self._structure.rules_for(condition)
        if len(condition) == 1 and all(condition.isdisjoint(rule.body) for rule in rules):
            (atom,) = condition
            supports = (
                circuit.all([*self._body(rule), *(self[-h] for h in rule.head if h != atom)])
                for rule in rules
            )
            return circuit.all([self[atom], -circuit.any(supports)])
        return self._unfounded(condition, rules)

    def _unfounded(self, loop: frozenset[int], rules: list[GroundRule]) -> int:
        """Some true atoms of the loop, at least one, have no support from outside their set.

        The guesses are named after the loop's structure, so that a loop that both programs have
        gives both the same node. Sharing them is sound: a name belongs to one such question.
        """
        circuit = self._circuit
        rank = {atom: i for i, atom in enumerate(sorted(loop, key=lambda a: (self[a], a)))}
        shapes = frozenset(self._shape(rule, rank) for rule in rules)
        name = circuit.named((tuple(self[atom] for atom in rank), shapes))
        unfounded = {
            atom: circuit.all([self[atom], circuit.guess(name, i)]) for atom, i in rank.items()
        }
        remains = {atom: circuit.all([self[atom], -unfounded[atom]]) for atom in rank}
        unsupported = []
        for rule in rules:
            body = self._body(rule, (remains.get(x) or self[x] for x in rule.body))
            is_affected = circuit.any(unfounded[atom] for atom in rule.head if atom in loop)
            others = (
                -(remains.get(atom) or self[atom]) for atom in rule.head if len(rule.head) > 1
            )
            unsupported.append(-circuit.all([is_affected, *body, *others]))
        return circuit.all([circuit.any(unfounded.values()), *unsupported])

    def _shape(self, rule: GroundRule, rank: dict[int, int]) -> object:
        def label(literal: int) -> tuple[bool, int]:
            return (True, rank[literal]) if literal in rank else (False, self[literal])

        head, body = frozenset(map(label, rule.head)), map(label, rule.body)
        if rule.weights is None:
            return head, frozenset(body) - {(False, TRUE)}
        return head, tuple(sorted(zip(body, rule.weights, strict=True))), rule.bound
