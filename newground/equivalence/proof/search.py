"""Run the attempts at both inclusions in turns, so that a hard one cannot hide an easy result."""

import gc
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from newground.equivalence.budget import Budget
from newground.equivalence.ground import Ground
from newground.equivalence.proof.inclusion import Inclusion, Outcome, Witness, WrongCuts
from newground.equivalence.proof.miter import Miter
from newground.equivalence.proof.namesakes import Namesakes
from newground.equivalence.proof.pairing import Label
from newground.equivalence.proof.rules import by_head
from newground.equivalence.proof.valuation import Layers
from newground.equivalence.verdicts import (
    SEARCHING,
    Progress,
    Proved,
    Refuted,
    Unknown,
    Unproved,
    Verdict,
    confirm,
)
from newground.solver.solving import Overflow, Task
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule


@contextmanager
def _no_collection() -> Iterator[None]:
    """Python's collector would walk the rules again and again, and find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_no_collection()
def prove(
    left: Ground,
    right: Ground,
    is_subset: bool,
    budget: Budget,
    templates: set[bytes],
    on_progress: Callable[[Progress], None],
    task: Task,
) -> Verdict:
    """With `is_subset`, the left side may have more answer sets."""
    if left.is_same(right):
        return Proved("prove")
    try:
        on_progress(Progress("matching shared rules"))
        search = _Search(left, right, budget, templates, on_progress, task)
        has_costs = is_subset and bool(left.objective or right.objective)
        same_cost = has_costs and search.are_costs_visible()
        found = search.run([1] if is_subset else [0, 1], same_cost)
        if found is None and has_costs and not same_cost:
            # It is left to show that the left side has none of these answer sets for less.
            both = _intersection(right, left)
            second = _Search(both, right, budget, templates, lambda _: None, task)
            if found := second.run([0], False):
                found = confirm("prove", found.visible, left, right)
    except Overflow:
        return Unknown(
            "the proof exceeds clasp's range with sums beyond 32 bits; use --engine enumerate"
        )
    return found or Proved("prove", is_satisfiable=search.has_answer_set or None)


class _Plan(NamedTuple):
    source: int
    demoted: frozenset[Label] = frozenset()
    is_minimal: bool = False


_GOES_ON: Any = object()


@dataclass
class _Attempt:
    doubts: int
    """How many times on the way here a plan was changed on a mere suspicion."""
    spent: float = 0.0
    steps: Generator[None, None, Outcome] | None = None
    inclusion: Inclusion | None = None
    has_alternatives: bool = False


class _Search:
    def __init__(
        self,
        left: Ground,
        right: Ground,
        budget: Budget,
        templates: set[bytes],
        on_progress: Callable[[Progress], None],
        task: Task,
    ) -> None:
        self._grounds, self._budget, self._templates = (left, right), budget, templates
        self._on_progress, self._task = on_progress, task
        start = time.thread_time()
        self._namesakes = Namesakes(left, right, budget, task)
        self._reading_seconds = time.thread_time() - start
        """What a pass over all rules costs. An attempt pays for one in advance."""
        self._advanced = start
        """When obligations were last stated or refuted."""
        self._miters: dict[frozenset[Label], Miter] = {}
        self._attempts: dict[_Plan, _Attempt] = {}
        self._tried: set[_Plan] = set()
        self._reported = (0.0, "")
        self.is_included = [False, False]
        self._is_in_doubt = False
        self.has_answer_set = False

    def _miter(self, demoted: frozenset[Label]) -> Miter:
        if demoted not in self._miters:
            self._miters[demoted] = Miter(self._namesakes, demoted, self._budget, self._task)
        return self._miters[demoted]

    def are_costs_visible(self) -> bool:
        """Whether on both sides the visible atoms settle the cost."""
        miter = self._miter(frozenset())
        for side in miter.sides:
            rules = (
                r for r in (*side.common, *side.own) if r[0] and abs(r[0]) not in miter.visible
            )
            if not Layers(by_head(rules)).open.isdisjoint(side.cost_atoms):
                return False
        return True

    def run(self, sources: list[int], same_cost: bool) -> Refuted | None:
        for source in sources:
            self._add(_Plan(source), 0)
        while self._attempts:
            plan, attempt = min(self._attempts.items(), key=lambda item: item[1].spent)
            start, outcome = time.thread_time(), _GOES_ON
            done = attempt.inclusion and attempt.inclusion.done
            try:
                self._step(plan, attempt, same_cost)
            except StopIteration as end:
                outcome = end.value
            if isinstance(outcome, Witness):
                left, right = self._grounds
                return confirm("prove", outcome.visible | (left.facts & right.facts), left, right)
            inclusion, seconds = attempt.inclusion, time.thread_time() - start
            if inclusion and inclusion.done != done:
                self._advanced = time.thread_time()
            is_stuck = inclusion is not None and inclusion.stage == SEARCHING
            attempt.spent += seconds * (
                self._budget.stuck_penalty * 2**attempt.doubts if is_stuck else 1
            )
            self.has_answer_set |= bool(inclusion and inclusion.has_answer_set)
            if outcome is not _GOES_ON:
                self._end(plan, outcome)
            elif inclusion:
                self._add_alternatives(plan, attempt, inclusion)
            self._report()
        return None

    def _add_alternatives(self, plan: _Plan, attempt: _Attempt, inclusion: Inclusion) -> None:
        patience = self._budget.patience + self._budget.patience_passes * self._reading_seconds
        self._is_in_doubt |= inclusion.is_in_doubt or time.thread_time() > self._advanced + patience
        if inclusion.stage == SEARCHING and not attempt.has_alternatives:
            attempt.has_alternatives = True
            attempt.spent += self._reading_seconds * self._budget.whole_program_passes
            # A suspicion that did not get rid of the obligations was likely wrong.
            attempt.spent *= self._budget.stuck_penalty**attempt.doubts
            if attempt.doubts < self._budget.doubts:
                if suspects := inclusion.suspects():
                    self._add(plan._replace(demoted=plan.demoted | suspects), attempt.doubts + 1)
                if inclusion.strategies.has_maximised:
                    self._add(plan._replace(is_minimal=True), attempt.doubts + 1)

    def _step(self, plan: _Plan, attempt: _Attempt, same_cost: bool) -> None:
        if attempt.steps is None:
            miter, budget = self._miter(plan.demoted), self._budget
            attempt.inclusion = Inclusion(
                miter, plan.source, plan.is_minimal, same_cost, budget, self._task, self._templates
            )
            attempt.steps = attempt.inclusion.run()
        next(attempt.steps)

    def _add(self, plan: _Plan, doubts: int) -> None:
        if plan not in self._tried:
            self._tried.add(plan)
            self._attempts[plan] = _Attempt(doubts, self._reading_seconds if doubts else 0.0)
        elif plan in self._attempts:
            self._attempts[plan].doubts = min(self._attempts[plan].doubts, doubts)

    def _end(self, plan: _Plan, outcome: WrongCuts | None) -> None:
        """An attempt with wrong cut points always leaves one with fewer."""
        attempt = self._attempts.pop(plan)
        if outcome is None:
            self.is_included[plan.source] = True
            self._attempts = {p: a for p, a in self._attempts.items() if p.source != plan.source}
        else:
            self._add(plan._replace(demoted=plan.demoted | outcome.labels), attempt.doubts)
        used = {each.demoted for each in self._attempts}
        self._miters = {key: miter for key, miter in self._miters.items() if key in used}

    def _report(self) -> None:
        """The oldest attempt speaks for its direction: it is closest to the edit."""
        oldest = {p.source: a.inclusion for p, a in reversed(self._attempts.items()) if a.inclusion}
        if not oldest:
            return
        attempts = self._attempts.values()
        is_local = [a.inclusion is None or a.inclusion.stage != SEARCHING for a in attempts]
        stages = [each.stage for each in oldest.values() if each.stage != SEARCHING]
        stage = stages[0] if stages else "cut points" if any(is_local) else SEARCHING
        now = time.perf_counter()
        state = f"{stage == SEARCHING} {self.is_included} {self._is_in_doubt}"
        if now < self._reported[0] + self._budget.report_seconds and state == self._reported[1]:
            return
        self._reported = now, state
        unproved: tuple[list[Unproved], list[Unproved]] = ([], [])
        for inclusion in oldest.values():
            for side, rules in islice(inclusion.unproved(), self._budget.reported_rules):
                unproved[side].append(rules)
        done, total = (
            sum(x) for x in zip(*((i.done, i.total) for i in oldest.values()), strict=True)
        )
        included = self.is_included[0], self.is_included[1]
        open_rules = tuple(unproved[0]), tuple(unproved[1])
        self._on_progress(Progress(stage, done, total, included, open_rules, self._is_in_doubt))


def _intersection(subset: Ground, superset: Ground) -> Ground:
    """The answer sets of `subset`, with the costs that they have in `superset`."""

    def moved(literals: Iterable[int]) -> tuple[int, ...]:
        return tuple(x + subset.size if x > 0 else x - subset.size for x in literals)

    rules = [
        rule._replace(head=moved(rule.head), body=moved(rule.body))
        for rule in aspif.rules(superset.statements)
    ]
    for symbol, atom in superset.atoms.items():
        (copy,) = moved([atom])
        if own := subset.atoms.get(symbol):
            rules += [GroundRule(False, (), (own, -copy)), GroundRule(False, (), (-own, copy))]
        else:
            rules.append(GroundRule(False, (), (-copy if symbol in subset.facts else copy,)))
    # The nodes of the two graphs are kept apart.
    offset = 1 + max(
        (max(e[:2]) for e in aspif.statements(subset.statements, aspif.EDGE)), default=0
    )
    edges = b"".join(
        aspif.line(aspif.EDGE, source + offset, target + offset, length, *moved(condition))
        for source, target, length, *condition in aspif.statements(superset.statements, aspif.EDGE)
    )
    both = subset.extended(rules, subset.size + superset.size)
    objective = {
        priority: [(moved([literal])[0], weight) for literal, weight in pairs]
        for priority, pairs in superset.objective.items()
    }
    return replace(both, statements=both.statements + edges, objective=objective)
