"""A Boolean circuit in which gates of the same structure are the same node.

A literal is a node's number, or its negative for the complement.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from math import gcd
from typing import NamedTuple

TRUE, FALSE = 1, -1


class Threshold(NamedTuple):
    """True if the true literals weigh at least `bound`."""

    literals: tuple[int, ...]
    weights: tuple[int, ...]
    bound: int


class Clause(NamedTuple):
    """A rule of a loop: member `head` holds if the members and literals that hold reach `bound`."""

    head: int
    members: tuple[tuple[int, int], ...]
    literals: tuple[tuple[int, int], ...]
    bound: int


class Loop(NamedTuple):
    """Consecutive nodes, from `first` on, that are the least fixpoint of the clauses."""

    first: int
    size: int
    clauses: frozenset[Clause]


class Guess:
    """A node that the solver may set freely."""


Gate = frozenset[int] | Threshold | Loop | Guess | None
"""A set is a conjunction, and None is an input."""


class Circuit:
    def __init__(self) -> None:
        self.gates: list[Gate] = [None, frozenset()]
        self._nodes: dict[Hashable, int] = {}

    def input(self) -> int:
        self.gates.append(None)
        return len(self.gates) - 1

    def named(self, key: Hashable, gate: Gate = None) -> int:
        """The one node that has this key."""
        node = self._nodes.setdefault(key, len(self.gates))
        if node == len(self.gates):
            self.gates.append(gate)
        return node

    def guess(self, *key: int) -> int:
        return self.named((Guess, *key), Guess())

    def all(self, literals: Iterable[int]) -> int:
        members = set(literals)
        members.discard(TRUE)
        if len(members) < 2:
            return members.pop() if members else TRUE
        if FALSE in members or len(set(map(abs, members))) < len(members):
            return FALSE
        gate = frozenset(members)
        return self.named(gate, gate)

    def any(self, literals: Iterable[int]) -> int:
        return -self.all([-literal for literal in literals])

    def at_least(self, pairs: Iterable[tuple[int, int]], bound: int) -> int:
        """A threshold gate in a normal form, so that equal constraints meet."""
        signed: dict[int, int] = defaultdict(int)
        for literal, weight in pairs:
            signed[abs(literal)] += weight if literal > 0 else -weight
            bound -= weight if literal < 0 else 0
        bound -= signed.pop(TRUE, 0) + sum(weight for weight in signed.values() if weight < 0)
        literals = [
            node if weight > 0 else -node for node, weight in sorted(signed.items()) if weight
        ]
        weights = [abs(signed[abs(literal)]) for literal in literals]
        total = sum(weights)
        if bound <= 0 or bound > total:
            return TRUE if bound <= 0 else FALSE
        if min(weights) >= bound:
            return self.any(literals)
        if total - min(weights) < bound:
            return self.all(literals)
        divisor = gcd(*weights)
        weights, bound = [weight // divisor for weight in weights], -(-bound // divisor)
        sign = 1 if literals[0] > 0 else -1
        if sign < 0:
            literals, bound = [-literal for literal in literals], total // divisor - bound + 1
        gate = Threshold(tuple(literals), tuple(weights), bound)
        return sign * self.named(gate, gate)

    def loop(self, size: int, clauses: frozenset[Clause]) -> int:
        """The first of the nodes that the clauses define."""
        first = self._nodes.setdefault((size, clauses), len(self.gates))
        if first == len(self.gates):
            self.gates += [Loop(first, size, clauses)] * size
        return first

    def is_opaque(self, literal: int) -> bool:
        """Whether a solver cannot see by itself that two copies of this gate agree."""
        return isinstance(self.gates[abs(literal)], Threshold | Loop)

    def alternatives(self, literal: int) -> list[int]:
        """The members of a disjunction; none for any other literal."""
        gate = self.gates[-literal] if literal < 0 else None
        return [-member for member in gate] if isinstance(gate, frozenset) else []

    def disjuncts(self, literals: Iterable[int]) -> Iterator[int]:
        """Literals of which one holds exactly if one of these does, split as far as possible."""
        stack, seen = list(literals)[::-1], {FALSE}
        while stack:
            literal = stack.pop()
            if literal not in seen:
                seen.add(literal)
                if members := self.alternatives(literal):
                    stack += members
                else:
                    yield literal
