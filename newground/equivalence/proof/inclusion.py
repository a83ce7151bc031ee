"""Search one program for an answer set that the other lacks, or has only at a higher cost."""

from collections import deque
from collections.abc import Generator, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from newground.equivalence.ground import Oracle, Visible, is_cheaper
from newground.equivalence.proof.circuit import FALSE, TRUE
from newground.equivalence.proof.costs import Costs
from newground.equivalence.proof.encoding import Encoding
from newground.equivalence.proof.induction import Induction, is_loop
from newground.equivalence.proof.needs import needed_atoms
from newground.equivalence.proof.sides import Group, Side
from newground.equivalence.proof.sweeping import sweep
from newground.equivalence.proof.valuation import Valuation
from newground.errors import NewgroundError
from newground.solver.solving import GaveUp, Task

_FIRST_BATCH = 32
_FIRST_CONFLICTS = 1000


class _Question(NamedTuple):
    """Can this node hold while the group fails under all of its later strategies?"""

    node: int
    group: Group
    whole: int | None = None
    """The failure of a loop that this is one case of."""


class Inclusion:
    """`source` proposes answer sets, and the circuit says when `target` rejects them."""

    def __init__(self, source: Side, target: Side, task: Task) -> None:
        self._source, self._target, self._task = source, target, task
        self._circuit = source.circuit
        # What the source's own conditions rule out needs no proof.
        self._never = {FALSE, *self._circuit.disjuncts(source.failures)}
        self._source_values, self._values = source.values, target.values
        self._strategies: set[tuple[Group, frozenset[int]]] = set()
        self._later_failures: dict[Group, int] = {}
        self._mismatches = {self._circuit.input(): literal for literal in source.mismatches}
        self._costs = Costs(source, target)
        self._is_hard = False
        self.is_satisfiable: bool | None = None

    @cached_property
    def _encoding(self) -> Encoding:
        encoding = Encoding(self._source, self._task)
        for node, literal in self._mismatches.items():
            encoding.bind(node, literal)
        return encoding

    @cached_property
    def _induction(self) -> Induction:
        return Induction(self._source, self._target, self._encoding)

    @cached_property
    def _oracle(self) -> Oracle:
        return Oracle(self._target.ground, self._task)

    def search(self) -> Generator[None, None, Visible | None]:
        """Return a projected answer set that shows the difference. Yields between steps."""
        questions, postponed = deque(self._first_questions()), deque[_Question]()
        size, conflicts = _FIRST_BATCH, _FIRST_CONFLICTS
        remedies = deque(self._simplify(only_loops) for only_loops in (True, False))
        while questions or postponed:
            if postponed and remedies:
                if (yield from remedies.popleft()):
                    questions, postponed = deque(self._first_questions()), deque()
                continue
            if not questions:
                questions += postponed
                postponed.clear()
                conflicts *= 4
            batch = [questions.popleft() for _ in range(min(size, len(questions)))]
            nodes = [self._circuit.all([q.node, self._later_failures[q.group]]) for q in batch]
            try:
                found = self._find(nodes, conflicts)
            except GaveUp:
                # What is hard now often follows from the answers to the other questions.
                if len(batch) > _FIRST_BATCH:
                    questions.extendleft(reversed(batch))
                else:
                    postponed += batch
                size = max(len(batch) // 4, 1)
                # Where two loops take different steps, the whole failure is easier than its cases.
                if (whole := batch[0].whole) and self._encoding.refutes([whole], 4 * conflicts):
                    self._never.add(whole)
                    questions, postponed = (
                        deque(q for q in each if q.whole != whole)
                        for each in (questions, postponed)
                    )
            else:
                if found is None:
                    size = 2 * len(batch)
                    self._never.update(nodes)
                else:
                    true_nodes, model = found
                    questions.extendleft(reversed(batch))
                    failing = [
                        q.group for q, n in zip(batch, nodes, strict=True) if n in true_nodes
                    ]
                    if (visible := self._consult(model, failing)) is not None:
                        return visible
            yield
        return None

    def _simplify(self, only_loops: bool) -> Generator[None, None, bool]:
        """Do what pays only for hard questions, and say whether the questions have changed."""
        source, target, encoding = self._source, self._target, self._encoding
        conditions = zip(target.structure.conditions, target.failures, strict=True)
        is_new = only_loops and any(is_loop(c) and n not in self._never for c, n in conditions)
        self._is_hard = True
        with encoding.varied():
            merged = yield from sweep(source, target, encoding, self._induction, only_loops)
        is_new |= self._adopt(*merged)
        return (yield from self._costs.find_sums(*merged, encoding)) or is_new

    def _adopt(self, source_values: Valuation, values: Valuation) -> bool:
        """Whether these values, which equal the old ones in each of its answer sets, are new."""
        is_new = values is not self._values
        if source_values is not self._source_values:
            is_new = True
            old = self._source_values
            self._encoding.equate(
                (node, atom)
                for atom, node in source_values.items()
                if atom > 0 and node != old[atom] and self._circuit.is_opaque(node)
            )
            failures = map(source_values.failure, self._source.structure.conditions)
            self._never.update(self._circuit.disjuncts(failures))
        self._source_values, self._values = source_values, values
        return is_new

    def _find(self, nodes: list[int], conflicts: int) -> tuple[set[int], set[int]] | None:
        ground = self._source.ground
        atoms = [*ground.atoms.values(), *ground.cost_atoms]
        return self._encoding.find(nodes, nodes, atoms, conflicts)

    def _first_questions(self) -> Iterator[_Question]:
        source, target = self._source.ground, self._target.ground
        self._strategies.clear()
        self._later_failures = dict.fromkeys(self._target.groups, TRUE)
        fixed = self._target.groups[0]
        if any(a.facts - b.facts - b.atoms.keys() for a, b in ((source, target), (target, source))):
            yield _Question(TRUE, fixed)
        yield from (_Question(node, fixed) for node in self._mismatches)
        for group in self._target.groups:
            self._task.pace()
            values = self._first_values(group)
            conditions = group.conditions.values() if self._is_hard else ()
            loops = {values.failure(loop): loop for loop in filter(is_loop, conditions)}
            for node in self._possible(group, values):
                if node in loops:
                    cases = self._induction.cases(loops[node], node, values)
                    yield from (_Question(x, group, node) for x in cases if x not in self._never)
                else:
                    yield _Question(node, group)

    def _first_values(self, group: Group) -> Valuation:
        """The first strategy copies the source's atoms of the same name, if there are any."""
        target = self._target
        if target.namesakes.issuperset(group.open_atoms):
            return self._values
        if target.namesakes.isdisjoint(group.open_atoms):
            needed = needed_atoms(self._circuit, target.structure, group, self._values)
            return self._follow(group, needed)
        values = Valuation(self._circuit, target.structure, self._values)
        for layer in group.layers:
            values.derive(
                layer._replace(atoms=[a for a in layer.atoms if a not in target.namesakes])
            )
        return values

    def _follow(self, group: Group, strategy: Mapping[int, int]) -> Valuation:
        values = Valuation(self._circuit, self._target.structure, self._values)
        for layer in group.layers:
            values.derive(layer, strategy)
        return values

    def _possible(self, group: Group, values: Valuation) -> list[int]:
        """The ways in which the group may fail under these values."""
        failures = map(values.failure, group.conditions.values())
        if values is self._target.values:
            failures = map(self._target.failures.__getitem__, group.conditions)
        costlier = [self._costs.costlier(self._source_values, values)] if group.has_cost else []
        return [n for n in self._circuit.disjuncts([*failures, *costlier]) if n not in self._never]

    def _consult(self, model: set[int], failing: list[Group]) -> Visible | None:
        """Put a candidate to the target. If it is no witness, learn how the target did it."""
        self.is_satisfiable = True
        source = self._source.ground
        visible = source.visible(model)
        answer = self._oracle.ask(visible, self._target.open_atoms)
        if answer is None or is_cheaper(source.cost(model), answer[0]):
            return visible
        for group in dict.fromkeys(failing):
            chosen = frozenset(answer[1].intersection(group.open_atoms))
            if (group, chosen) in self._strategies:
                raise NewgroundError(
                    "the proof and clasp disagree on an answer set; use --engine enumerate"
                )
            self._strategies.add((group, chosen))
            ways = self._possible(group, self._follow(group, dict.fromkeys(chosen, TRUE)))
            failure = self._circuit.any(ways)
            self._later_failures[group] = self._circuit.all([self._later_failures[group], failure])
            self._task.pace()
        return None
