"""What must never hold in an answer set of the source, if the target is to have it too."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from newground.equivalence.proof.circuit import Circuit, simplified
from newground.equivalence.proof.miter import Miter
from newground.equivalence.proof.rules import FALSE, TRUE, Body, Disjunct, Index, Rule, atoms_read
from newground.equivalence.proof.strategies import Strategies
from newground.equivalence.proof.valuation import Layers, Reduct, Valuation
from newground.solver.solving import Task


class Condition(NamedTuple):
    """One thing that the target asks of an answer set."""

    kind: Literal["satisfied", "founded", "consistent", "cost"]
    atom: int = 0
    """The rule's head, the least atom of the component, or the atom that is read under `not`."""
    body: Body = ()


class Obligation(NamedTuple):
    """If the condition fails, then all literals of one of its obligations can hold."""

    literals: Body
    condition: Condition
    side: int
    rule: Rule
    """The rule of that side that is to blame."""


class Obligations:
    def __init__(self, miter: Miter, source: int, task: Task) -> None:
        self._miter, self._index, self._task = miter, source, task
        self.source, self.target = miter.sides[source], miter.sides[1 - source]
        self.circuit = Circuit(miter.fresh, self.source.defining)
        self.layers = Layers(miter.private(1 - source))
        self._kept: dict[tuple[int, int], dict[int, int]] = {}

    @cached_property
    def _lost_supports(self) -> dict[int, list[Rule]]:
        """By component, the rules for shared atoms that only the source has.

        No other component can have an unfounded set, unless it has a private head cycle.
        """
        found: dict[int, list[Rule]] = defaultdict(list)
        least = {}
        for rule in self.source.own:
            if (atom := abs(rule[0])) in self._miter.shared:
                if atom not in least:
                    least.update(dict.fromkeys(component := self._component(atom), min(component)))
                found[least[atom]].append(rule)
        for atom in self._disjunctive:
            found[min(self._component(atom))] += ()
        return found

    @cached_property
    def _disjunctive(self) -> set[int]:
        return {a for a in self.layers.choices if _is_disjunctive(a, self.layers.rules)}

    @cached_property
    def _source_private(self) -> Index:
        return self._miter.private(self._index)

    def _component(self, atom: int) -> frozenset[int]:
        return self._miter.loop_of.get(atom) or frozenset([atom])

    @cached_property
    def conditions(self) -> list[Condition]:
        shared = self._miter.shared
        return [
            *(Condition("satisfied", h, b) for h, b in self.target.own if not h or h in shared),
            *(Condition("founded", atom) for atom in self._lost_supports),
            *(Condition("consistent", atom) for atom in sorted(self.layers.negated)),
        ]

    def atoms_of(self, condition: Condition) -> list[int]:
        """The target's atoms on which the condition depends."""
        if condition.kind == "cost":
            return list(self.target.cost_atoms)
        if condition.kind == "founded":
            component, defining = self._component(condition.atom), self.target.defining
            return [*component, *atoms_read(r for a in component for r in defining.get(a, ()))]
        return [condition.atom, *map(abs, condition.body)]

    def local(self, values: Strategies) -> Iterator[Obligation]:
        """The obligations of all conditions but the cost, less those that are plainly met."""
        for condition in self.conditions:
            self._task.pace()
            kind, atom, body = condition
            if kind == "satisfied" and self.layers.choices and values.meets((atom, body)):
                continue
            if kind == "founded" and self._disjunctive.isdisjoint(self._component(atom)):
                cases = ((self._index, *each) for each in self._induction(atom, values))
            else:
                rule = (atom, body)
                cases = ((1 - self._index, rule, x) for x in self.failures(condition, values))
            for side, rule, nodes in cases:
                if (literals := simplified(nodes)) is not None and not self._is_known(literals):
                    yield Obligation(literals, condition, side, rule)

    def _is_known(self, literals: Body) -> bool:
        """Whether they say that a rule of the source is violated."""
        has = self.source.has
        return has((0, literals)) or any(
            has((-x, (*literals[:i], *literals[i + 1 :])))
            for i, x in enumerate(literals[:4])
            if x < 0
        )

    def _induction(self, least: int, values: Valuation) -> Iterator[tuple[Rule, list[int]]]:
        """Let a set be unfounded in the target. Some rule of the source supports it from outside.

        The target lacks that rule, and has none for its head that supports the set.
        """
        circuit, component = self.circuit, self._component(least)
        is_loop = least in self._miter.loop_of
        kept = self._guesses(least, values, component & self._miter.shared) if is_loop else {}
        ours, theirs = Reduct(circuit, int, kept), Reduct(circuit, values.__getitem__, kept)
        if is_loop:
            private, atoms = self._source_private, sorted(component)
            ours.rederive(
                [a for a in atoms if a in private and not _is_disjunctive(a, private)], private
            )
            theirs.rederive([a for a in atoms if a in self.layers.rules], self.layers.rules)
        unsupported: dict[int, list[int]] = {}
        # If the set has facts of the source, the first of them supports it.
        no_fact_yet = TRUE
        for rule in sorted(self._lost_supports[least], key=lambda r: r[0] < 0 or r[1] != ()):
            if (atom := abs(rule[0])) not in unsupported:
                removed = ours.removed(atom) if is_loop else [atom]
                unsupported[atom] = [*removed, -self._supported(atom, theirs)]
            yield rule, [*ours.supports(rule[1]), *unsupported[atom], no_fact_yet]
            if is_loop and rule == (atom, ()):
                no_fact_yet = circuit.all([no_fact_yet, ours.value(atom)])

    def _supported(self, atom: int, reduct: Reduct) -> int:
        rules = self.target.defining.get(atom, ())
        return self.circuit.any([self.circuit.all(reduct.supports(body)) for _, body in rules])

    def _guesses(self, least: int, values: Valuation, atoms: frozenset[int]) -> dict[int, int]:
        """Free nodes that pick a subset of a component. Each valuation has its own."""
        known = self._kept.setdefault((least, id(values)), {})
        known.update({atom: self.circuit.guess() for atom in sorted(atoms) if atom not in known})
        return {atom: known[atom] for atom in atoms}

    def failures(self, condition: Condition, values: Valuation) -> list[list[int]]:
        """Conjunctions of which one can hold if and only if these values break the condition."""
        circuit, (kind, atom, body) = self.circuit, condition
        if kind == "satisfied":
            return [[*circuit.conjuncts(body, values.__getitem__), -values[atom or FALSE]]]
        if kind == "consistent":
            derived, chosen = values[atom], values.strategy(atom)
            return [[derived, -chosen], [-derived, chosen]]
        component = self._component(atom)
        is_loop = atom in self._miter.loop_of
        kept = self._guesses(atom, values, component) if is_loop else {atom: FALSE}
        atoms = [a for a in sorted(component) if a in self._miter.shared or a in self.layers.rules]
        reduct = Reduct(circuit, values.__getitem__, {a: kept[a] for a in atoms})
        removed = {a: circuit.all(reduct.removed(a)) for a in atoms}
        supports = (circuit.all([x, self._supported(a, reduct)]) for a, x in removed.items())
        return [[circuit.any(removed.values()), *(-node for node in supports)]]


def _is_disjunctive(atom: int, rules: Index) -> bool:
    return any(isinstance(body, Disjunct) for _, body in rules[atom])
