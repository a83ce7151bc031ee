"""A ground program, reduced to what a comparison needs, and the plain questions about it."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from newground.solver.solving import Solver, Task
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule

Visible = frozenset[bytes]
"""A projected answer set, as the texts of its symbols."""
Cost = dict[int, int]
"""The cost at each priority at which it is not 0."""

INPUT = b"#external "
"""Opens the symbol of an input."""


@dataclass(frozen=True, eq=False)
class Ground:
    statements: bytes
    """Rules and edges, as aspif."""
    size: int
    """No atom has a higher number."""
    facts: Visible
    atoms: dict[bytes, int]
    """The visible symbols that are not facts. Each has an atom of its own."""
    objective: dict[int, list[tuple[int, int]]]
    """Weighted literals by priority, the highest first."""
    named: dict[bytes, int]
    """The program's own atoms that are not facts, shown or not. aspif names only shown ones."""
    named_facts: Set[bytes]
    """Its facts, shown or not. Those of a large instance may be left out."""
    inputs: Visible = frozenset()
    """Visible symbols that may take any value. Each assignment has its own optimum."""

    @cached_property
    def names(self) -> dict[int, bytes]:
        return {atom: symbol for symbol, atom in self.named.items()}

    @property
    def cost_atoms(self) -> list[int]:
        return sorted({abs(literal) for pairs in self.objective.values() for literal, _ in pairs})

    def visible(self, true_atoms: set[int]) -> Visible:
        return self.facts.union(symbol for symbol, atom in self.atoms.items() if atom in true_atoms)

    def cost(self, true_atoms: set[int]) -> Cost:
        return cost_of(self.objective, true_atoms)

    def is_same(self, other: "Ground") -> bool:
        """As after renaming variables or moving comments."""
        mine, theirs = ((g.statements, g.atoms, g.facts, g.objective) for g in (self, other))
        return mine == theirs

    def extended(self, rules: Iterable[GroundRule], size: int) -> "Ground":
        return replace(
            self, statements=self.statements + b"".join(map(aspif.write, rules)), size=size
        )

    def solver(
        self, task: Task | None = None, extra: bytes = b"", options: Sequence[str] = ()
    ) -> Solver:
        """A solver for the rules and the `extra` aspif statements. It ignores the objective."""
        return Solver(self.statements + extra, self.size, task, options)


class Oracle:
    """Says whether a program has a projected answer set, and at what best cost."""

    def __init__(self, ground: Ground, task: Task | None = None) -> None:
        self._ground = ground
        self._cost_atoms = ground.cost_atoms
        self._solver = ground.solver(task, aspif.minimize(ground.objective))

    def ask(self, visible: Visible, read: Iterable[int] = ()) -> tuple[Cost, set[int]] | None:
        """The best cost, and which atoms to `read` hold in an answer set that has it."""
        ground = self._ground
        assumptions = [atom if s in visible else -atom for s, atom in ground.atoms.items()]
        explained = len(ground.facts) + sum(literal > 0 for literal in assumptions)
        if explained != len(visible) or not ground.facts <= visible:
            return None
        model = self._solver.solve(assumptions, [*read, *self._cost_atoms])
        return None if model is None else (ground.cost(model), model)


def cost_of(objective: dict[int, list[tuple[int, int]]], true_atoms: set[int]) -> Cost:
    sums = {
        priority: sum(w for literal, w in pairs if (abs(literal) in true_atoms) == (literal > 0))
        for priority, pairs in objective.items()
    }
    return {priority: total for priority, total in sums.items() if total}


def is_cheaper(first: Cost, second: Cost) -> bool:
    priorities = sorted(first.keys() | second.keys(), reverse=True)
    return [first.get(p, 0) for p in priorities] < [second.get(p, 0) for p in priorities]
