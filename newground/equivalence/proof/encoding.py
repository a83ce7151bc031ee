"""A solver for one program's answer sets, extended by the circuit nodes that are asked about."""

from collections.abc import Iterable, Sequence

from newground.equivalence.proof.circuit import TRUE, Gate, Guess, Loop, Threshold
from newground.equivalence.proof.sides import Side
from newground.solver.solving import Backend, GaveUp, HeuristicType, Task

_CONFLICTS_PER_GOAL = 10


class Encoding:
    """Gates become rules on top of the program, which leave its answer sets as they are."""

    def __init__(self, side: Side, task: Task) -> None:
        self._circuit = side.circuit
        self._mismatches = side.mismatches
        self._task = task
        self._solver = side.ground.solver(task, options=["--heuristic=Domain"])
        self.varied = self._solver.random_signs
        self._size = side.ground.size
        self._literals: dict[int, int] = {}
        self._retired: list[int] = []
        # A node that the program computes itself needs no rule.
        for literal, node in side.values.items():
            if node > TRUE:
                self._literals.setdefault(node, literal)

    def bind(self, node: int, literal: int) -> None:
        """Make an input stand for a literal of the program. Unbound inputs are false."""
        self._literals[node] = literal

    def equate(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Say that each node is known to equal a literal of the program."""
        with self._solver.backend() as backend:
            # The circuit takes it that there is no mismatch, and an answer set with one must stay.
            matches = self._new_atom()
            backend.add_rule([matches], [-literal for literal in self._mismatches])
            for node, literal in pairs:
                own = self._literals.setdefault(abs(node), literal if node > 0 else -literal)
                if (own := own if node > 0 else -own) != literal:
                    backend.add_rule([], [matches, own, -literal])
                    backend.add_rule([], [matches, -own, literal])

    def find(
        self, goals: Sequence[int], nodes: Sequence[int], atoms: Sequence[int], conflicts: int
    ) -> tuple[set[int], set[int]] | None:
        """Which of the nodes and atoms hold in some answer set in which a goal holds."""
        with self._solver.backend() as backend:
            self._encode(backend, [*goals, *nodes])
            for literal in self._retired:
                backend.add_rule([], [literal])
            is_asked = self._pose(backend, goals)
        self._retired = [is_asked]
        read = [*map(self._literal, nodes), *atoms]
        model = self._solver.solve([is_asked], read, conflicts + _CONFLICTS_PER_GOAL * len(goals))
        if model is None:
            self._retired += map(self._literal, goals)  # what never holds helps with later goals
            return None
        return {node for node in nodes if self._literal(node) in model}, model

    def refutes(self, goals: Sequence[int], conflicts: int) -> bool:
        """Whether the solver shows within its budget that no goal ever holds."""
        try:
            return self.find(goals, [], [], conflicts) is None
        except GaveUp:
            return False

    def _pose(self, backend: Backend, goals: Sequence[int]) -> int:
        """Have the solver try the goals one by one. Left alone, it would wander among the rest."""
        is_asked, *tries = (self._new_atom() for _ in range(len(goals) + 1))
        backend.add_rule([is_asked], choice=True)
        backend.add_rule(tries, [is_asked], choice=True)
        backend.add_rule([], [is_asked, *(-atom for atom in tries)])
        for atom, goal in zip(tries, goals, strict=True):
            backend.add_rule([], [atom, -self._literal(goal)])
            backend.add_heuristic(atom, HeuristicType.True_, 1, 0, [])
        # What all goals need is then propagated once, and not for each.
        failing = [set(self._circuit.alternatives(-goal)) for goal in goals]
        for literal in set.intersection(*failing) if len(goals) > 1 else ():
            if abs(literal) in self._literals:
                backend.add_rule([], [is_asked, self._literal(literal)])
        return is_asked

    def _literal(self, literal: int) -> int:
        return self._literals[literal] if literal > 0 else -self._literals[-literal]

    def _new_atom(self) -> int:
        self._size += 1
        return self._size

    def _encode(self, backend: Backend, roots: list[int]) -> None:
        stack, pending = list(map(abs, roots)), []
        while stack:
            node = stack.pop()
            if node not in self._literals:
                gate = self._circuit.gates[node]
                for member in (
                    range(gate.first, gate.first + gate.size) if isinstance(gate, Loop) else [node]
                ):
                    self._literals[member] = self._new_atom()
                pending.append(node)
                stack += map(abs, _inputs(gate))
        for node in pending:
            self._task.pace()
            self._define(backend, [self._literals[node]], self._circuit.gates[node])

    def _define(self, backend: Backend, head: list[int], gate: Gate) -> None:
        literal = self._literal
        if isinstance(gate, frozenset):
            backend.add_rule(head, list(map(literal, gate)))
        elif isinstance(gate, Guess):
            backend.add_rule(head, choice=True)
        elif isinstance(gate, Threshold):
            pairs = list(zip(map(literal, gate.literals), gate.weights, strict=True))
            backend.add_weight_rule(head, gate.bound, pairs)
        elif isinstance(gate, Loop):
            for clause in gate.clauses:
                pairs = [
                    (literal(gate.first + member), weight) for member, weight in clause.members
                ]
                pairs += ((literal(x), weight) for x, weight in clause.literals)
                backend.add_weight_rule([literal(gate.first + clause.head)], clause.bound, pairs)


def _inputs(gate: Gate) -> Iterable[int]:
    if isinstance(gate, Loop):
        return (literal for clause in gate.clauses for literal, _ in clause.literals)
    if isinstance(gate, Threshold):
        return gate.literals
    return gate if isinstance(gate, frozenset) else ()
