"""Evaluate a module under each way to select one guessed atom from each of its slots.

This undoes what decoupling does to a rule: the slots are its variables, and a selection is an
instance. A saturation must hold under all selections, and witnesses under one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from newground.equivalence.proof.circuit import Circuit
from newground.equivalence.proof.rules import FALSE, TRUE, Body, Index, Rule, Sum, atoms_read
from newground.syntax.graphs import components

Selection = tuple[int, ...]


class Module:
    """Normal rules over the slots' atoms, whose `goal` is read by none of them."""

    def __init__(self, slots: Sequence[Sequence[int]], rules: Index, goal: int) -> None:
        self._goal = goal
        edges = {atom: atoms_read(own) for atom, own in rules.items()}
        order = components(edges)
        self.is_acyclic = all(len(each) == 1 and each[0] not in edges[each[0]] for each in order)
        self._rank = {each[0]: rank for rank, each in enumerate(order)}
        self._slots = _join_order(slots, (body for _, body in rules.get(goal, ())))
        self._slot_of = {atom: i for i, slot in enumerate(self._slots) for atom in slot}
        self._rules: dict[Selection, list[Rule]] = defaultdict(list)
        """By the selected atoms that they need, which are taken out of their bodies."""
        self._excluded: dict[Selection, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        """The atoms of each later slot that derive the goal with these, come what may."""
        slot_of = self._slot_of
        for head, own in rules.items():
            for rule in own:
                body = rule[1]
                if isinstance(body, Sum):
                    self._rules[()].append(rule)
                    continue
                needed = tuple(sorted(filter(slot_of.__contains__, body), key=slot_of.__getitem__))
                if head == goal and needed and len(needed) == len(body):
                    self._excluded[needed[:-1]][slot_of[needed[-1]]].add(needed[-1])
                else:
                    self._rules[needed].append((head, tuple([x for x in body if x not in slot_of])))
        self._patterns = self._slots_of(self._rules)

    def _slots_of(self, keys: Iterable[Selection]) -> list[tuple[int, ...]]:
        return sorted({tuple(map(self._slot_of.__getitem__, key)) for key in keys})

    def selections(self, limit: int) -> list[Selection] | None:
        """Those under which the goal can fail. None if there are more than `limit` on the way."""
        partial: list[Selection] = [()]
        for index, slot in enumerate(self._slots):
            excluded = {key: by[index] for key, by in self._excluded.items() if index in by}
            patterns = [each for each in self._slots_of(excluded) if index not in each]
            longer: list[Selection] = []
            for start in partial:
                bad = [excluded.get(tuple([start[i] for i in each]), ()) for each in patterns]
                longer += [(*start, atom) for atom in sorted(set(slot).difference(*bad))]
                if len(longer) > limit:
                    return None
            partial = longer
        return partial

    def ways(
        self, selection: Selection, circuit: Circuit, outer: Callable[[int], int]
    ) -> list[int]:
        """Nodes of which one holds if and only if the goal is derived under this selection."""
        bodies: dict[int, list[Body]] = defaultdict(list)
        for pattern in self._patterns:
            for head, body in self._rules.get(tuple([selection[i] for i in pattern]), ()):
                bodies[head].append(body)
        nodes = dict.fromkeys(selection, TRUE)

        def value(literal: int) -> int:
            if (atom := abs(literal)) in self._slot_of or atom in self._rank:
                return nodes.get(atom, FALSE) if literal > 0 else -nodes.get(atom, FALSE)
            return outer(literal)

        def holds(body: Body) -> int:
            if isinstance(body, Sum) and self._slot_of.keys() >= set(body):
                total = sum(weight for atom, weight in body.pairs() if atom in nodes)
                return TRUE if total >= body.bound else FALSE
            return circuit.all(circuit.conjuncts(body, value))

        last = bodies.pop(self._goal, [])
        for head in sorted(bodies, key=self._rank.__getitem__):
            nodes[head] = circuit.any(map(holds, bodies[head]))
        return list(map(holds, last))


def _join_order(slots: Sequence[Sequence[int]], bodies: Iterable[Body]) -> list[Sequence[int]]:
    """Each next slot is the one that is most often restricted together with those before it."""
    if len(slots) < 3:
        return list(slots)
    slot_of = {atom: i for i, slot in enumerate(slots) for atom in slot}
    joins = {frozenset(map(slot_of.get, body)) for body in bodies}
    order: list[int] = []
    while rest := [i for i in range(len(slots)) if i not in order]:
        done = {i: sum(i in join and join <= {i, *order} for join in joins) for i in rest}
        order.append(max(rest, key=lambda i: (len(slots[i]) == 1, done[i], -len(slots[i]))))
    return [slots[i] for i in order]
