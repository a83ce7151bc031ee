"""The pigeonhole argument, which takes a solver exponential time.

Let the same atoms be split into n rows and into n columns. If each row has at least one true atom
and each column at most one, then each row and each column has exactly one.
"""

from collections.abc import Generator
from itertools import permutations

from newground.equivalence.proof.rules import Body, Sum
from newground.equivalence.proof.windows import Premises, refute

_Family = list[frozenset[int]]
"""Sets of atoms, of which no two meet."""


def pigeonhole(premises: Premises) -> Generator[int, None, list[Body]]:
    """Conjunctions that never hold."""
    circuit, lemmas = premises.circuit, list[Body]()

    def has(sets: _Family, least: int, sign: int) -> list[Body]:
        return [(sign * circuit.at_least(sorted(s), [1] * len(s), least),) for s in sets]

    for first, second in permutations(_families(premises), 2):
        ours, theirs = (frozenset[int]().union(*family) for family in (first, second))
        # gringo drops the count over a single atom.
        rows = first + [frozenset([atom]) for atom in sorted(theirs - ours)]
        columns = second + [frozenset([atom]) for atom in sorted(ours - theirs)]
        if len(rows) != len(columns) or ours.isdisjoint(theirs):
            continue
        for goals in (has(columns, 2, 1), has(rows, 1, -1)):
            if (yield from refute(premises, goals, 1)):
                break
        else:
            lemmas += has(rows, 2, 1) + has(columns, 1, -1)
    return lemmas


def _families(premises: Premises) -> list[_Family]:
    """The sets that either program counts, in the order of their rules."""
    counts = {
        head: frozenset(map(abs, body))
        for rules in premises.circuit.defining.values()
        for head, body in rules
        if isinstance(body, Sum) and set(body.weights) == {1}
    }
    families: list[tuple[_Family, set[int]]] = []
    for atoms in dict.fromkeys(counts[head] for head in sorted(counts)):
        if not (fitting := [each for each in families if each[1].isdisjoint(atoms)]):
            if len(families) == premises.budget.families:
                continue
            families += (fitting := [([], set())])
        fitting[0][0].append(atoms)
        fitting[0][1].update(atoms)
    return [family for family, _ in families]
