"""A ground program, reduced to what a comparison needs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from clingo import Symbol

from newground.syntax import aspif
from newground.syntax.aspif import GroundRule

Visible = frozenset[bytes]
"""A projected answer set, as the texts of its symbols."""
Cost = dict[int, int]
"""The cost at each priority at which it is not 0."""

_NOT_FOR_SOLVER = re.compile(rb"((?:\n[2347] [^\n]*+)++)")


@dataclass(frozen=True, eq=False)
class Ground:
    statements: bytes
    """Rules, externals, assumptions and edges, as aspif."""
    size: int
    """No atom has a higher number."""
    facts: Visible
    atoms: dict[bytes, int]
    """The visible symbols that are not facts. Each has an atom of its own."""
    objective: dict[int, list[tuple[int, int]]]
    """Weighted literals by priority, the highest first."""
    names: Callable[[], dict[int, Symbol]]
    """The symbols of hidden atoms too. Slow, and only ever a hint."""

    @property
    def cost_atoms(self) -> list[int]:
        return sorted({abs(literal) for pairs in self.objective.values() for literal, _ in pairs})

    def visible(self, true_atoms: set[int]) -> Visible:
        return self.facts.union(symbol for symbol, atom in self.atoms.items() if atom in true_atoms)

    def cost(self, true_atoms: set[int]) -> Cost:
        sums = {
            priority: sum(
                w for literal, w in pairs if (abs(literal) in true_atoms) == (literal > 0)
            )
            for priority, pairs in self.objective.items()
        }
        return {priority: total for priority, total in sums.items() if total}

    def is_same(self, other: "Ground") -> bool:
        """As after renaming variables or moving comments."""
        mine, theirs = ((g.statements, g.atoms, g.facts, g.objective) for g in (self, other))
        return mine == theirs

    def extended(self, rules: Iterable[GroundRule], size: int) -> "Ground":
        return replace(
            self, statements=self.statements + b"".join(map(aspif.write, rules)), size=size
        )


def is_cheaper(first: Cost, second: Cost) -> bool:
    priorities = sorted(first.keys() | second.keys(), reverse=True)
    return [first.get(p, 0) for p in priorities] < [second.get(p, 0) for p in priorities]


def from_aspif(
    program: bytes,
    size: int,
    is_visible: Callable[[bytes], bool] | None,
    names: Callable[[], dict[int, Symbol]],
) -> Ground:
    """Read one step of aspif as gringo writes it."""
    pieces = _NOT_FOR_SOLVER.split(program[program.index(b"\n") : -len(b"\n0\n")])
    directives = b"".join(pieces[1::2])
    facts, atoms, conditions = aspif.outputs(directives)
    if is_visible is not None:
        facts = set(filter(is_visible, facts))
        atoms = {symbol: atoms[symbol] for symbol in filter(is_visible, atoms)}
    definitions: list[GroundRule] = []
    for symbol in filter(is_visible, conditions):
        atoms[symbol] = size = size + 1
        definitions += (GroundRule(False, (size,), body) for body in conditions[symbol])

    objective: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for priority, _, *pairs in aspif.statements(directives, aspif.MINIMIZE):
        objective[priority] += zip(pairs[::2], pairs[1::2], strict=True)
    statements = b"".join([*pieces[::2], *map(aspif.write, definitions)])
    by_priority = {p: objective[p] for p in sorted(objective, reverse=True) if objective[p]}
    return Ground(statements, size, frozenset(facts), atoms, by_priority, names)
