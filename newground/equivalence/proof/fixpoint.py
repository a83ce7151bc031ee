"""Turn positive recursion into circuit nodes that do not depend on the names of its atoms."""

from collections import defaultdict
from collections.abc import Iterable

from newground.equivalence.proof.circuit import FALSE, TRUE, Circuit, Clause
from newground.syntax.graphs import components

_MAX_REFINEMENTS = 16


def least_fixpoint(circuit: Circuit, atoms: Iterable[int], clauses: list[Clause]) -> dict[int, int]:
    """The node of each atom. The clauses name their members by atom."""
    defining: dict[int, list[Clause]] = {atom: [] for atom in atoms}
    for clause in clauses:
        if sum(w for x, w in (*clause.members, *clause.literals) if x != FALSE) >= clause.bound:
            members = tuple(pair for pair in clause.members if pair[1])  # the rest close no loop
            defining[clause.head].append(clause._replace(members=members))
    for atom, own in defining.items():
        # An atom that holds in any case, such as a saturation's goal, is on no loop.
        if any(sum(w for x, w in clause.literals if x == TRUE) >= clause.bound for clause in own):
            defining[atom] = [Clause(atom, (), (), 0)]

    nodes: dict[int, int] = {}
    edges = {
        atom: [m for clause in own for m, _ in clause.members] for atom, own in defining.items()
    }
    for group in components(edges):
        own = [_settle(circuit, clause, nodes) for atom in group for clause in defining[atom]]
        if not all(_is_copy(clause) for clause in own if clause.members):
            order = _canonical_order(group, own)
            first = circuit.loop(len(group), frozenset(_renumber(clause, order) for clause in own))
            nodes.update((atom, first + index) for atom, index in order.items())
        else:
            entries = (circuit.at_least(c.literals, c.bound) for c in own if not c.members)
            nodes.update(dict.fromkeys(group, circuit.any(entries)))
    return nodes


def _is_copy(clause: Clause) -> bool:
    """Whether it says `a :- b.` A loop of such clauses makes its atoms equal."""
    return (
        len(clause.members) == 1
        and clause.literals == ((TRUE, 1),)
        and (clause.members[0][1], clause.bound) == (1, 2)
    )


def _settle(circuit: Circuit, clause: Clause, nodes: dict[int, int]) -> Clause:
    """Move the members that have a node to the literals."""
    members = tuple(pair for pair in clause.members if pair[0] not in nodes)
    literals = [*clause.literals, *((nodes[m], w) for m, w in clause.members if m in nodes)]
    if sum(weight for _, weight in (*members, *literals)) == clause.bound:  # a conjunction
        members = tuple((member, 1) for member in {m for m, _ in members})
        joined = circuit.all(literal for literal, weight in literals if weight)
        return Clause(clause.head, members, ((joined, 1),), len(members) + 1)
    return Clause(clause.head, members, tuple(sorted(literals)), clause.bound)


def _renumber(clause: Clause, order: dict[int, int]) -> Clause:
    members = tuple(sorted((order[member], weight) for member, weight in clause.members))
    return Clause(order[clause.head], members, clause.literals, clause.bound)


def _canonical_order(atoms: list[int], clauses: list[Clause]) -> dict[int, int]:
    """Order atoms by their clauses alone. A bad order only keeps equal loops from meeting."""
    colours = dict.fromkeys(atoms, 0)
    distinct = 1
    for _ in range(_MAX_REFINEMENTS):
        around = defaultdict(set)
        for clause in clauses:
            colour = hash(_renumber(clause, colours))
            around[clause.head].add((0, colour))
            for member, _ in clause.members:
                around[member].add((1, colour))
        colours = {atom: hash(frozenset(around[atom])) for atom in atoms}
        before, distinct = distinct, len(set(colours.values()))
        if distinct in (before, len(atoms)):
            break
    return {atom: i for i, atom in enumerate(sorted(atoms, key=lambda a: (colours[a], a)))}
