"""What a ground program's rules say about its atoms, before any value is known."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from newground.equivalence.ground import Ground
from newground.solver.solving import Task
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule
from newground.syntax.graphs import components

_MAX_SHIFTED = 32


class Layer(NamedTuple):
    """Hidden atoms that depend on each other."""

    atoms: list[int]
    is_open: bool
    """Whether the atoms below them leave their values open."""


Condition = GroundRule | frozenset[int]
"""A rule that must be satisfied, or a positive component that must have no unfounded subset."""


class Structure:
    """A model is stable exactly if it agrees with the closed layers and meets the conditions."""

    def __init__(self, ground: Ground, task: Task) -> None:
        self._task = task
        facts, others = aspif.split_facts(ground.statements)
        rules = list(self._read(others))
        # An instance can have very many facts, and gringo has removed nearly all uses of them.
        used = {abs(x) for rule in rules for part in (rule.head, rule.body) for x in part}
        used.update(ground.atoms.values(), ground.cost_atoms)
        rules += (GroundRule(False, (atom,), ()) for atom in sorted(facts & used))
        loops = self._positive_components(rules)
        self.loop_of = {atom: loop for loop in loops for atom in loop}
        self.rules = [each for rule in rules for each in self._shift(rule)]
        self.defining: dict[int, list[GroundRule]] = defaultdict(list)
        for rule in self.rules:
            for atom in rule.head:
                self.defining[atom].append(rule)

        visible = set(ground.atoms.values())
        edges = {
            atom: {abs(literal) for rule in rules for literal in rule.body}
            for atom, rules in self.defining.items()
            if atom not in visible
        }
        task.pace()
        self.layers = [Layer(atoms, self._is_open(atoms)) for atoms in components(edges)]
        """In an order in which each needs only those before it."""
        closed = {atom for layer in self.layers if not layer.is_open for atom in layer.atoms}
        loops += (frozenset([atom]) for atom in visible if atom not in self.loop_of)
        self.conditions: list[Condition] = [
            *(r for r in self.rules if not r.is_choice and not (r.head and r.head[0] in closed)),
            *(loop for loop in loops if not loop <= closed),
        ]

    def _read(self, statements: bytes) -> Iterator[GroundRule]:
        for index, rule in enumerate(aspif.rules(statements)):
            if not index % 1024:
                self._task.pace()
            if rule.is_choice and len(rule.head) != 1:
                yield from (rule._replace(head=(atom,)) for atom in rule.head)
            elif len(rule.head) > 1:
                yield rule._replace(head=tuple(dict.fromkeys(rule.head)))
            else:
                yield rule

    def _positive_components(self, rules: list[GroundRule]) -> list[frozenset[int]]:
        edges: dict[int, list[int]] = defaultdict(list)
        for rule in rules:
            for atom in rule.head:
                edges[atom] += rule.body  # negative literals are no keys, so they add no edge
        self._task.pace()
        return list(map(frozenset, components(edges)))

    def _shift(self, rule: GroundRule) -> Iterator[GroundRule]:
        """`a ; b` with no head cycle is `a :- not b. b :- not a.`, so one can define the other."""
        width = len(rule.head)
        if (
            1 < width <= _MAX_SHIFTED
            and rule.weights is None
            and len({self.loop_of[atom] for atom in rule.head}) == width
        ):
            for atom in rule.head:
                others = (-other for other in rule.head if other != atom)
                yield GroundRule(False, (atom,), (*rule.body, *others))
        else:
            yield rule

    def _is_open(self, atoms: list[int]) -> bool:
        negated = {-atom for atom in atoms}
        return any(
            rule.is_choice or len(rule.head) > 1 or not negated.isdisjoint(rule.body)
            for atom in atoms
            for rule in self.defining[atom]
        )

    def rules_for(self, atoms: frozenset[int] | list[int]) -> list[GroundRule]:
        rules = (rule for atom in atoms for rule in self.defining.get(atom, ()))
        return list({id(rule): rule for rule in rules}.values())
