"""One attempt to show that each answer set of the source is one of the target, at no higher cost.

This is the cascade: obligations, windows, sums, and for what is left, the whole program.
"""

from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeVar, cast

from newground.equivalence.budget import Budget
from newground.equivalence.ground import Visible, cost_of, is_cheaper
from newground.equivalence.proof import sums
from newground.equivalence.proof.circuit import Circuit, linear
from newground.equivalence.proof.counting import pigeonhole
from newground.equivalence.proof.miter import Miter
from newground.equivalence.proof.obligations import Condition, Obligation, Obligations
from newground.equivalence.proof.pairing import Label, predicate
from newground.equivalence.proof.rules import FALSE, TRUE, Body, atoms_read
from newground.equivalence.proof.strategies import Strategies
from newground.equivalence.proof.valuation import Valuation
from newground.equivalence.proof.windows import Premises, Window, refute
from newground.equivalence.verdicts import SEARCHING, Unproved
from newground.errors import NewgroundError
from newground.solver.solving import GaveUp, Task
from newground.syntax.graphs import components

_COST = Condition("cost")
T = TypeVar("T")


class Witness(NamedTuple):
    visible: Visible
    """Without the facts that both sides have."""


class WrongCuts(NamedTuple):
    """The target has an answer set of the source, but only with other values for these."""

    labels: frozenset[Label]


Outcome = Witness | WrongCuts | None
"""None if the inclusion is proved."""


class Inclusion:
    def __init__(
        self,
        miter: Miter,
        source: int,
        is_minimal: bool,
        same_cost: bool,
        budget: Budget,
        task: Task,
        templates: set[bytes],
    ) -> None:
        """With `same_cost`, a lower cost in the target is a difference too."""
        self._miter, self._index, self._same_cost, self._budget = miter, source, same_cost, budget
        self._obligations = own = Obligations(miter, source, task)
        self._source, self._target, self._circuit = own.source, own.target, own.circuit
        self.strategies = Strategies(own.circuit, own.target, own.layers, is_minimal, budget)
        boundary = miter.visible.keys() | miter.cuts.keys()
        self._premises = Premises(own.source, own.circuit, boundary, budget, task, templates)
        self._pending: dict[object, list[Obligation]] = {}
        """By the predicates in their rules, so that those of one source rule stay together."""
        self._settled: set[int] = set()
        self._failing: dict[int, int] = {}
        """For a group, the node that says that it fails under each strategy that was learnt."""
        self._learnt: dict[tuple[int, frozenset[int]], Valuation] = {}
        self.stage, self.done, self.total = "windows", 0, 0
        self.has_answer_set = self._is_propagated = False
        self.is_in_doubt = False
        """Whether the windows have left an obligation open."""

    def run(self) -> Generator[None, None, Outcome]:
        """Yields between steps."""
        self._sort(self._obligations.local(self.strategies))
        yield from self._match_sums(is_thorough=False)
        yield from self._in_windows()
        self.stage = "sums"
        if self._source.objective or self._target.objective:
            differences = self._cost_differences(self.strategies)
            blamed = tuple(atom for terms, _ in differences for atom in terms)
            self._sort([Obligation((), _COST, self._index, (0, blamed))])
            if len(blamed) >= self._budget.wide_sum:
                differences = yield from _quiet(sums.reduce(self._premises, differences))
            node = self._cost_failure(differences)
            (cost,) = self._pending.pop(_COST)
            self.total -= 1
            self._sort([cost._replace(literals=(node,))] if node != FALSE else [])
            yield from self._in_windows([_COST] if node != FALSE else [])
        if self._pending and (yield from self._match_sums(is_thorough=True)):
            yield from self._in_windows()
        if not self._pending:
            return None
        self.stage, self.is_in_doubt = SEARCHING, True
        yield
        return (yield from self._in_whole_program())

    def _match_sums(self, is_thorough: bool) -> Generator[None, None, bool]:
        if not self._circuit.has_sum_of(self._budget.wide_sum):
            return False
        goals = [each.literals for own in self._pending.values() for each in own]
        return (yield from _quiet(sums.match(self._premises, goals, is_thorough)))

    def _sort(self, obligations: Iterable[Obligation]) -> None:
        predicates = [_Predicates(side.names) for side in self._miter.sides]
        for each in obligations:
            of, (head, body) = predicates[each.side].__getitem__, each.rule
            shape = (
                _COST
                if each.condition is _COST
                else (each.side, of(head), frozenset(map(of, body)))
            )
            self._pending.setdefault(shape, []).append(each)
            self.total += 1

    def _in_windows(self, shapes: list[object] | None = None) -> Iterator[None]:
        if self._source.size < self._budget.small_program:
            return
        for shape in list(self._pending) if shapes is None else shapes:
            own, done = self._pending[shape], self.done
            goals = list(dict.fromkeys(each.literals for each in own))
            left = set((yield from self._refute(goals)))
            self.is_in_doubt |= bool(left)
            self._pending[shape] = [each for each in own if each.literals in left]
            self.done = done + len(own) - len(self._pending[shape])
            if not left:
                del self._pending[shape]

    def _refute(self, goals: list[Body]) -> Generator[None, None, list[Body]]:
        """Return the goals that are left.

        If gringo has simplified only the target, it takes propagation through the whole source to
        see that they agree. That is so for an incremental side, where clasp helps gringo.
        """
        search = refute(self._premises, goals, self._budget.window_misses)
        try:
            while True:
                self.done += next(search)
                yield
        except StopIteration as end:
            goals = list(end.value)
        if (
            not goals
            or self._is_propagated
            or self._spare_predicates < self._budget.spare_predicates
        ):
            return goals
        self._is_propagated = True
        self._premises.units = self._source.propagated(self._miter.by_name, self._premises.task)
        return (yield from self._refute(goals)) if self._premises.units else goals

    @cached_property
    def _spare_predicates(self) -> int:
        """How many predicates of the target have more atoms in the source."""
        return len(set(map(predicate, self._source.spare(self._target))))

    def _cost_differences(self, values: Valuation) -> list[sums.Difference]:
        """The target's cost less the source's, from the lowest priority up."""
        ours, theirs = self._source.objective, self._target.objective
        return [
            linear(
                [(values[x], weight) for x, weight in theirs.get(priority, ())]
                + [(x, -weight) for x, weight in ours.get(priority, ())]
            )
            for priority in sorted(ours.keys() | theirs.keys())
        ]

    def _cost_failure(self, differences: list[sums.Difference]) -> int:
        negated = [({a: -w for a, w in terms.items()}, -rest) for terms, rest in differences]
        signs = [differences, negated] if self._same_cost else [differences]
        return self._circuit.any([sums.exceeds(self._circuit, each) for each in signs])

    def _in_whole_program(self) -> Generator[None, None, Outcome]:
        """Counterexample-guided refinement. What is hard now often follows from other answers."""
        budget, whole = self._budget, Window(self._premises, (), None)
        queue = deque(self._from_the_bottom())
        size, conflicts, has_counted = budget.first_goals, budget.window_conflicts, False
        while queue:
            # Where the sides differ, a solver that may take any way to fail finds one soonest.
            if len(queue) > size:
                with suppress(GaveUp):
                    spread = list(queue)[:: len(queue) // budget.most_goals + 1]
                    if outcome := self._ask(whole, spread, conflicts, is_inductive=False):
                        return outcome
                queue = deque(each for each in queue if id(each) not in self._settled)
            postponed: list[Obligation] = []
            while queue and len(postponed) < budget.postponed:
                yield
                batch = [queue.popleft() for _ in range(min(size, len(queue)))]
                limit = conflicts + budget.conflicts_per_goal * len(batch)
                try:
                    if outcome := self._ask(
                        whole, batch, limit, len(batch) <= budget.inductive_goals
                    ):
                        return outcome
                except GaveUp:
                    if len(batch) > budget.first_goals:
                        queue.extendleft(reversed(batch))
                    else:
                        postponed += batch
                    size = max(len(batch) // 4, 1)
                    if not has_counted:
                        has_counted = True
                        whole.exclude((yield from _quiet(pigeonhole(self._premises))))
                    continue
                if id(batch[0]) in self._settled:
                    size = min(2 * len(batch), budget.most_goals)
                else:
                    queue.extendleft(reversed(batch))
            queue += postponed
            conflicts *= 2
        return None

    def _ask(
        self, whole: Window, batch: list[Obligation], conflicts: int, is_inductive: bool
    ) -> Witness | WrongCuts | None:
        """Settle the obligations, or else end the attempt, or else refine them."""
        goals = [(*each.literals, self._failing_node(each)) for each in batch]
        read = [*self._premises.boundary, *self._source.cost_atoms]
        if (model := whole.find(goals, read, conflicts, is_inductive)) is None:
            whole.exclude(goals)
            self._settle(batch)
            return None
        failing = [each for each, goal in zip(batch, goals, strict=True) if model.issuperset(goal)]
        return self._check_candidate(model, failing)

    def _from_the_bottom(self) -> list[Obligation]:
        """By their depth in the source, so that what holds at one time step helps with the next."""
        pending = [each for own in self._pending.values() for each in own]
        if len(pending) <= self._budget.first_goals:
            return pending
        edges = {atom: atoms_read(rules) for atom, rules in self._circuit.defining.items() if atom}
        depth: dict[int, int] = defaultdict(int)
        for group in components(edges):
            below = max([depth[x] for atom in group for x in edges[atom]], default=0)
            depth.update(dict.fromkeys(group, below + 1))
        return sorted(pending, key=lambda x: max([depth[abs(y)] for y in x.literals], default=0))

    def _settle(self, refuted: list[Obligation]) -> None:
        self.done += len(refuted)
        gone = self._settled
        gone.update(map(id, refuted))
        rest = (
            (shape, [x for x in own if id(x) not in gone]) for shape, own in self._pending.items()
        )
        self._pending = {shape: own for shape, own in rest if own}

    def _failing_node(self, obligation: Obligation) -> int:
        return (
            self._failing.get(self._group_of[obligation.condition], TRUE) if self._failing else TRUE
        )

    @cached_property
    def _oracle(self) -> Window:
        circuit = Circuit(self._miter.fresh, self._target.defining)
        window = Window(
            replace(self._premises, side=self._target, circuit=circuit, lemmas={}), (), None
        )
        window.optimiser(self._target.objective)
        return window

    def _check_candidate(self, model: set[int], failing: list[Obligation]) -> Outcome:
        """Put an answer set to the target. If that has it too, learn why the proof missed it."""
        self.has_answer_set = True
        miter, layers = self._miter, self._obligations.layers
        cost = cost_of(self._source.objective, model)
        read = [*miter.cuts, *layers.choices, *layers.negated, *self._target.cost_atoms]

        def answer_set(agreeing: Iterable[int]) -> set[int] | None:
            found = self._oracle.solve([a if a in model else -a for a in agreeing], read, None)
            if found is None:
                return None
            theirs = cost_of(self._target.objective, found)
            return (
                None if is_cheaper(cost, theirs) or (self._same_cost and cost != theirs) else found
            )

        if (theirs := answer_set(miter.visible)) is None:
            return Witness(frozenset(s for atom, s in miter.visible.items() if atom in model))
        differing = {label for a, label in miter.cuts.items() if (a in model) != (a in theirs)}
        if differing and (theirs := answer_set([*miter.visible, *miter.cuts])) is None:
            return WrongCuts(frozenset(differing & self._blamed(failing) or differing))
        groups = dict.fromkeys(self._group_of[each.condition] for each in failing)
        if any(not self._groups[group][1] for group in groups):
            # With no guess involved, induction was too coarse. So it will be for similar loops.
            pending = (each.condition for own in self._pending.values() for each in own)
            others = {self._group_of[each] for each in pending if each.kind == "founded"}
            groups |= {
                g: None for g in sorted(others - self._failing.keys()) if not self._groups[g][1]
            }
        for group in groups:
            self._learn(group, theirs)
        return None

    def _learn(self, group: int, model: set[int]) -> None:
        """From now on, the group must also fail with its guesses as they are in this model."""
        circuit, obligations = self._circuit, self._obligations
        conditions, atoms = self._groups[group]
        chosen = frozenset(model.intersection(atoms))
        if (group, chosen) in self._learnt:
            raise NewgroundError(
                "the proof and clasp disagree on an answer set, which is a fault in newground or "
                "in clingo; use --engine enumerate"
            )
        values = Valuation(circuit, obligations.layers, chosen) if atoms else self.strategies
        self._learnt[group, chosen] = values
        ways = [
            circuit.all(nodes)
            for condition in conditions
            if condition is not _COST
            for nodes in obligations.failures(condition, values)
        ]
        if _COST in conditions:
            ways.append(self._cost_failure(self._cost_differences(values)))
        self._failing[group] = circuit.all([self._failing.get(group, TRUE), circuit.any(ways)])

    @cached_property
    def _groups(self) -> list[tuple[list[Condition], list[int]]]:
        """Conditions that open atoms link, and these atoms. Groups can be met independently."""
        obligations, layers = self._obligations, self._obligations.layers
        links: dict[int | Condition, list[int | Condition]] = defaultdict(list)
        reads: list[tuple[int | Condition, list[int]]] = [(a, layers.reads[a]) for a in layers.open]
        reads += ((each, obligations.atoms_of(each)) for each in [*obligations.conditions, _COST])
        for node, atoms in reads:
            links[node] += (linked := layers.open.intersection(atoms))
            for atom in linked:
                links[atom].append(node)
        return [
            (
                [x for x in group if isinstance(x, Condition)],
                [x for x in group if isinstance(x, int)],
            )
            for group in components(links)
        ]

    @cached_property
    def _group_of(self) -> dict[Condition, int]:
        return {each: i for i, (conditions, _) in enumerate(self._groups) for each in conditions}

    def suspects(self) -> frozenset[Label]:
        """The cut points that may be what keeps the open obligations from being refuted."""
        return frozenset(self._blamed([own[0] for own in self._pending.values()]))

    def _blamed(self, obligations: list[Obligation]) -> set[Label]:
        """Those in the heads of their rules, or else the guesses in the bodies."""
        cuts, defining = self._miter.cuts, self._target.defining
        if heads := {cuts[a] for each in obligations if (a := abs(each.rule[0])) in cuts}:
            return heads
        atoms = (a for each in obligations for a in self._named_atoms(each.side, each.rule[1]))
        return {cuts[a] for a in atoms if a in cuts and any(h < 0 for h, _ in defining.get(a, ()))}

    def _named_atoms(self, index: int, body: Body) -> list[int]:
        side, queue = self._miter.sides[index], list(dict.fromkeys(map(abs, body)))
        for atom in queue:
            if atom not in side.names and len(queue) < self._budget.cone_atoms:
                queue += set(atoms_read(side.defining.get(atom, ()))).difference(queue)
        return [atom for atom in queue if atom in side.names and atom != TRUE]

    def unproved(self) -> Iterator[tuple[int, Unproved]]:
        """For each kind of open obligation, its side and one of its rules."""
        for own in self._pending.values():
            _, condition, index, (head, body) = own[0]
            for side in (0, 1) if condition is _COST else (index,):
                names = self._miter.sides[side].names
                if condition is _COST:
                    body = tuple(sorted(self._miter.sides[side].cost_atoms))[
                        : self._budget.cone_atoms
                    ]
                elif not body:
                    body = tuple(
                        atoms_read(
                            self._miter.sides[side].defining.get(abs(head), ()) if head else ()
                        )
                    )
                one_each = {predicate(names[a]): names[a] for a in self._named_atoms(side, body)}
                heads = [names[abs(head)]] if abs(head) in names else []
                texts = (
                    tuple(s.decode(errors="replace") for s in x) for x in (heads, one_each.values())
                )
                yield side, Unproved(next(texts), next(texts), len(own), condition is _COST)


class _Predicates(dict[int, object]):
    def __init__(self, names: dict[int, bytes]) -> None:
        super().__init__()
        self._names = names

    def __missing__(self, literal: int) -> object:
        self[literal] = literal > 0, predicate(self._names.get(abs(literal), b""))
        return self[literal]


def _quiet(steps: Generator[int, None, T]) -> Generator[None, None, T]:
    """The same steps, without their counts."""
    try:
        while True:
            next(steps)
            yield
    except StopIteration as end:
        return cast(T, end.value)
