"""Put both programs into one circuit, so that whatever they share cancels."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from newground.equivalence.ground import Ground
from newground.equivalence.proof.acyclicity import with_edge_rules
from newground.equivalence.proof.circuit import FALSE, TRUE, Circuit
from newground.equivalence.proof.structure import Condition, Layer, Structure
from newground.equivalence.proof.valuation import Valuation
from newground.solver.solving import Task
from newground.syntax.aspif import GroundRule
from newground.syntax.graphs import components


@dataclass(eq=False)
class Group:
    """Conditions that are linked by open atoms. Different groups can be met independently."""

    layers: list[Layer] = field(default_factory=list)
    conditions: dict[int, Condition] = field(default_factory=dict)
    has_cost: bool = False

    @cached_property
    def open_atoms(self) -> list[int]:
        return [atom for layer in self.layers if layer.is_open for atom in layer.atoms]


class Side:
    """One program, with its visible and open atoms as the circuit's inputs."""

    def __init__(self, ground: Ground, circuit: Circuit, task: Task) -> None:
        self.ground = with_edge_rules(ground)
        self.circuit = circuit
        self._task = task
        self.structure = Structure(self.ground, task)
        self.values = Valuation(circuit, self.structure)
        self.open_atoms = [
            a for layer in self.structure.layers if layer.is_open for a in layer.atoms
        ]
        self.mismatches: list[int] = []
        """Literals that the other program's facts, or its lack of an atom, rule out."""
        self.namesakes: set[int] = set()
        """Open atoms that share their input with the other program's atom of the same name."""
        self.failures: list[int] = []
        """For each condition, the node that says that it is broken."""

    def evaluate(self, other: "Side") -> None:
        values, circuit = self.values, self.circuit
        for symbol, atom in self.ground.atoms.items():
            if symbol in other.ground.atoms:
                values.assign(atom, circuit.named(symbol))
            else:
                is_fact = symbol in other.ground.facts
                values.assign(atom, TRUE if is_fact else FALSE)
                self.mismatches.append(-atom if is_fact else atom)
        names: dict[int, bytes] = {}
        theirs = set()
        if self.open_atoms and other.open_atoms:
            names, their_names = self.ground.names, other.ground.names
            theirs = {their_names[atom] for atom in other.open_atoms if atom in their_names}
        for atom in self.open_atoms:
            if atom in names and names[atom] in theirs:
                self.namesakes.add(atom)
            values.assign(
                atom, circuit.named((names[atom],)) if atom in self.namesakes else circuit.input()
            )
        for layer in self.structure.layers:
            if not layer.is_open:
                self._task.pace()
                values.derive(layer)
        for condition in self.structure.conditions:
            self._task.pace()
            self.failures.append(values.failure(condition))

    @cached_property
    def groups(self) -> list[Group]:
        """The first group has the conditions that no open atom affects."""
        structure = self.structure
        links: dict[int, list[int]] = {}

        def link(atoms: Iterable[int]) -> int | None:
            members = [atom for atom in atoms if atom in links] if links else []
            for atom in members[1:]:
                links[atom].append(members[0])
                links[members[0]].append(atom)
            return members[0] if members else None

        def mentioned(condition: Condition) -> Iterable[int]:
            is_rule = isinstance(condition, GroundRule)
            rules = (
                [condition] if isinstance(condition, GroundRule) else structure.rules_for(condition)
            )
            yield from (abs(x) for rule in rules for x in (*rule.head, *rule.body))
            yield from () if is_rule else condition  # type: ignore[misc]

        for layer in structure.layers if self.open_atoms else ():
            self._task.pace()
            atoms = list(mentioned(frozenset(layer.atoms)))
            if layer.is_open or any(atom in links for atom in atoms):
                links.update((atom, []) for atom in layer.atoms)
                link(atoms)
        anchors = [link(mentioned(condition)) for condition in structure.conditions]
        cost_anchor = link(self.ground.cost_atoms)

        number = {atom: i for i, atoms in enumerate(components(links), 1) for atom in atoms}
        groups: dict[int, Group] = defaultdict(Group, {0: Group()})
        for layer in structure.layers:
            if layer.atoms[0] in number:
                groups[number[layer.atoms[0]]].layers.append(layer)
        for index, (anchor, condition) in enumerate(
            zip(anchors, structure.conditions, strict=True)
        ):
            groups[number[anchor] if anchor else 0].conditions[index] = condition
        groups[number[cost_anchor] if cost_anchor else 0].has_cost = True
        return list(groups.values())
