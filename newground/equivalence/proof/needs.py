"""A first strategy for open atoms: choose one only where the visible atoms force it to hold.

This finds the guess behind a shown predicate, such as the order encoding behind start times.
"""

from collections.abc import Iterator

from newground.equivalence.proof.circuit import Circuit, Clause
from newground.equivalence.proof.fixpoint import least_fixpoint
from newground.equivalence.proof.sides import Group
from newground.equivalence.proof.structure import Structure
from newground.equivalence.proof.valuation import Valuation
from newground.syntax.aspif import GroundRule


def needed_atoms(
    circuit: Circuit, structure: Structure, group: Group, values: Valuation
) -> dict[int, int]:
    """For each atom of the group, a node that says that propagation makes it true."""
    unknown = {atom for layer in group.layers for atom in layer.atoms}
    rules = structure.rules_for(list(unknown))
    rules += (each for each in group.conditions.values() if isinstance(each, GroundRule))
    supported = [
        next(iter(c)) for c in group.conditions.values() if isinstance(c, frozenset) and len(c) == 1
    ]

    def disjunctions() -> Iterator[list[int]]:
        for rule in rules:
            if not rule.is_choice and rule.weights is None:
                yield [*rule.head, *(-literal for literal in rule.body)]
        for atom in unknown.union(supported):
            own = structure.defining.get(atom, ())
            if len(own) == 1 and own[0].weights is None:
                yield from ([-atom, literal] for literal in own[0].body)

    clauses = []
    for literals in disjunctions():
        heads = [literal for literal in literals if literal in unknown]
        if len(heads) == 1:
            members = tuple((-x, 1) for x in literals if -x in unknown)
            known = tuple((values[-x], 1) for x in literals if abs(x) not in unknown)
            clauses.append(Clause(heads[0], members, known, len(members) + len(known)))
    return least_fixpoint(circuit, unknown, clauses)
