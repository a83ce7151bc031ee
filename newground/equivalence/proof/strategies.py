"""Construct values for the guesses that only the target has (Skolem functions).

A poor strategy costs only time: the obligations are stated for whatever values come out. Only the
constraints on witnesses are left out, since witnesses are taken only where they meet them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from newground.equivalence.budget import Budget
from newground.equivalence.proof.circuit import Circuit
from newground.equivalence.proof.namesakes import Side
from newground.equivalence.proof.rules import (
    FALSE,
    TRUE,
    Body,
    Disjunct,
    Index,
    Rule,
    Sum,
    atoms_read,
    by_body,
)
from newground.equivalence.proof.selections import Module
from newground.equivalence.proof.valuation import Layers, Valuation

_MAX_NESTING = 40
"""Strategies that wait for each other's values, within Python's limit on recursion."""


class Strategies(Valuation):
    """A guess that stands alone is made wherever it can be, with the first witnesses that fit.

    Other guesses, and all of them if `is_minimal`, are made only where propagation forces them.
    """

    def __init__(
        self, circuit: Circuit, target: Side, layers: Layers, is_minimal: bool, budget: Budget
    ) -> None:
        super().__init__(circuit, layers)
        self._target = target
        self._is_minimal, self._budget = is_minimal, budget
        self._chosen: dict[int, int] = {}
        self._started: set[int] = set()
        self._met: set[Rule] = set()
        self._nesting = 0
        self.has_maximised = False

    def meets(self, rule: Rule) -> bool:
        """Whether it is a constraint that holds by the way in which a guess in it is made."""
        guesses = () if rule[0] else self._layers.choices.intersection(rule[1])
        for atom in guesses:
            self.strategy(atom)
        return rule in self._met

    def strategy(self, atom: int) -> int:
        """The first answer for an atom stands, even if it was given only to end a circle."""
        if atom not in self._chosen:
            root = self._root_of.get(atom, atom)
            nodes: dict[int, int] | None = {}
            if root not in self._started and self._nesting < _MAX_NESTING:
                self._started.add(root)
                self._nesting += 1
                nodes = None if self._is_minimal else self._first_fit(root)
                self.has_maximised |= nodes is not None
                if nodes is None:
                    nodes = {each: self._forced.get(each, FALSE) for each in self._members(root)}
                self._nesting -= 1
            for member, node in (nodes or {}).items():
                self._chosen.setdefault(member, node)
        return self._chosen.setdefault(atom, FALSE)

    @cached_property
    def _readers(self) -> Index:
        return by_body(self._target.own)

    @cached_property
    def _root_of(self) -> dict[int, int]:
        """A witness is a guess whose choice rule needs its root: a guess or a shared atom."""
        choices, rules = self._layers.choices, self._layers.rules
        bodies = {atom: rules[atom][0][1] for atom in choices}
        parents = {atom: choices.intersection(body) for atom, body in bodies.items()}
        roots = {atom: min(found) for atom, found in parents.items() if len(found) == 1}
        roots = {atom: root for atom, root in roots.items() if not parents[root]}
        counted = {x for _, body in self._target.own if isinstance(body, Sum) for x in body}
        orphans = [a for a in counted & (choices - set(roots.values())) if not parents[a]]
        needed = Counter([x for atom in orphans for x in bodies[atom] if x > 0 and x not in rules])
        for atom in orphans:
            if shared := needed.keys() & bodies[atom]:
                roots[atom] = max(sorted(shared), key=needed.__getitem__)
        return roots

    @cached_property
    def _witnesses(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for atom in sorted(self._root_of):
            found[self._root_of[atom]].append(atom)
        return found

    def _members(self, root: int) -> set[int]:
        return self._layers.rules.keys() & [root, *self._witnesses.get(root, ())]

    def _first_fit(self, root: int) -> dict[int, int] | None:
        circuit, witnesses = self._circuit, self._witnesses.get(root, [])
        if (rules := self._local_rules(root, witnesses)) is None:
            return None
        members, unplaced = self._members(root), set(witnesses)
        slots = [[root]] if root in members else []
        for body in (body for own in rules.values() for _, body in own if isinstance(body, Sum)):
            if slot := sorted(unplaced.intersection(body)):
                slots.append(slot)
                unplaced.difference_update(slot)
        slots += ([atom] for atom in sorted(unplaced))
        if len(slots) > self._budget.slots:
            return None
        module = Module(slots, rules, 0)
        if not module.is_acyclic or (found := module.selections(self._budget.witnesses)) is None:
            return None
        fitting, none_yet = [], TRUE
        firsts = defaultdict(list)
        for selection in found:
            ways = module.ways(selection, circuit, self.__getitem__)
            bodies = [self._choice_holds(atom, selection) for atom in selection]
            fitting.append(fits := circuit.all([*bodies, *(-way for way in ways)]))
            for atom in selection:
                firsts[atom].append(circuit.all([none_yet, fits]))
            none_yet = circuit.all([none_yet, -fits])
        if self._chosen.keys().isdisjoint(members):  # else what they read depends on them
            self._met.update(rule for rule in rules[0] if not members.isdisjoint(rule[1]))
        return {a: circuit.any(fitting if a == root else firsts[a]) for a in members}

    def _choice_holds(self, atom: int, selection: Body) -> int:
        return self._circuit.any(
            self._circuit.all([self[x] for x in body if x not in selection])
            for _, body in self._layers.rules[atom]
        )

    def _local_rules(self, root: int, witnesses: list[int]) -> Index | None:
        """The constraints on these guesses, and the helpers in between.

        None if they also restrict other guesses.
        """
        layers, names, members = self._layers, self._target.names, self._members(root)
        if not layers.choices.issuperset(members) or not layers.negated.isdisjoint(members):
            return None
        if any(h > 0 or isinstance(b, Disjunct) for a in members for h, b in layers.rules[a]):
            return None
        constraints: dict[Rule, None] = {}
        above: set[int] = set()
        stack = [(atom, True, 0) for atom in members]
        while stack:
            atom, is_direct, height = stack.pop()
            for rule in self._readers.get(atom, ()):
                if not (head := rule[0]) and is_direct:
                    constraints[rule] = None
                elif head in layers.rules and head not in above and height < self._budget.helpers:
                    above.add(head)
                    stack.append((head, is_direct and head not in names, height + 1))
        if not witnesses and not any(-root not in body for _, body in constraints):
            for head, body in self._readers.get(root, ()):
                if head > 0 and head not in layers.rules:
                    constraints[0, (*body, -head)] = None
        rules: Index = {0: list(constraints)}
        pending = atoms_read([*constraints, *(r for atom in members for r in layers.rules[atom])])
        while pending:
            if (atom := pending.pop()) not in members and atom not in rules:
                if atom in layers.choices or atom in layers.negated:
                    return None
                if atom in above:
                    rules[atom] = layers.rules[atom]
                    pending += layers.reads[atom]
        return rules

    @cached_property
    def _forced(self) -> dict[int, int]:
        """For each open atom, a node that says that unit propagation makes it true.

        This finds the guess behind a shown predicate, such as the order encoding of start times.
        """
        unknown = self._layers.open
        bodies: dict[int, list[tuple[int, Body]]] = {atom: [] for atom in sorted(unknown)}
        for clause in self._clauses():
            heads = [literal for literal in clause if literal in unknown]
            if len(heads) == 1:
                bodies[heads[0]].append((TRUE, tuple([-x for x in clause if x != heads[0]])))
        return self._circuit.least_fixpoint(bodies, self.__getitem__)

    def _clauses(self) -> Iterator[Body]:
        for head, body in self._target.own:
            if type(body) is not tuple:
                continue
            if head >= 0:
                yield (*([head] if head else []), *(-literal for literal in body))
            if head and len(self._target.defining[abs(head)]) == 1:
                yield from ((-abs(head), literal) for literal in body)
