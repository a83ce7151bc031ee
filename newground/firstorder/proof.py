"""Prove a claim with growing effort, moving the cut points where an obligation fails."""

import time
from collections.abc import Sequence
from functools import cache

from newground.firstorder.claims import (
    LEFT,
    RIGHT,
    Assumption,
    Attempt,
    Claim,
    Hint,
    Unproved,
    Unsupported,
)
from newground.firstorder.cuts import Cut, cut, is_determined, suspects, with_matching_names
from newground.firstorder.formulas import Translator
from newground.firstorder.invariants import Induction, candidates
from newground.firstorder.normal import COST, SHOWN, definitions, pattern, predicates_of
from newground.firstorder.objectives import retupling
from newground.firstorder.obligations import Entailment, Formulas, Inclusion, Obligation, Theory
from newground.firstorder.sides import prepared
from newground.firstorder.smt import Effort, Prover
from newground.firstorder.vocabulary import Vocabulary
from newground.syntax.rules import Literal, Rule, Signature, choice, predicates_in
from newground.syntax.terms import is_plain

_EVERYWHERE = 100
EFFORTS = (
    Effort(radius=1, depth=12, steps=50_000),
    Effort(radius=2, depth=16, steps=400_000),
    Effort(radius=4, depth=16, steps=300_000, listed=0),
    Effort(radius=4, depth=16, steps=600_000, forward=True, listed=3),
    Effort(radius=2, depth=12, steps=300_000, by_models=True),
    Effort(radius=3, depth=22, steps=3_000_000, listed=5),
    Effort(radius=_EVERYWHERE, depth=30, steps=30_000_000, forward=True, listed=5),
)
_INDUCTIVE_EFFORT = Effort(radius=3, depth=12, steps=30_000, listed=0)
_MOST_HINTS = 8
_OUT_OF_MEMORY = "not proved within the memory limit; raise it with --memory"


class _Task:
    """Obligations, of which those that are proved stay so."""

    def __init__(self, logic: Inclusion | Entailment | Induction, source: int) -> None:
        self.logic, self.source = logic, source
        self.open = logic.obligations()
        self.needed: set[Assumption] = set()
        self.reasons: dict[Obligation, str] = {}


class Proof:
    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self._sides = sides = prepared(claim)
        self._assumed = [normal for rule in claim.assumed for normal in sides.about_instance(rule)]
        self._optional = {each: sides.about_instance(each.constraint)[0] for each in claim.optional}
        vocabulary = Vocabulary(claim)
        self._prover = Prover(vocabulary)
        self._formulas = cache(lambda listed: Formulas(Translator(vocabulary, listed=listed)))
        self._rules = list(sides.rules)
        if not claim.strong:
            self._rules[RIGHT] = with_matching_names(*sides.rules, sides.fixed)
        self._sources = self._directions()
        self._tasks: dict[tuple[int, frozenset[Signature]], tuple[_Task, Cut | None]] = {}
        self._proved: dict[int, set[Assumption]] = {}
        self._needed_for_costs: set[Assumption] | None = None
        self._lemmas: dict[int, dict[Assumption, set[Assumption]]] = {}
        """The invariants of each side, with the optional assumptions that they rest on."""
        self._hints: dict[Hint, None] = {}
        self._wants_hints = False

    def _directions(self) -> dict[int, frozenset[Signature]]:
        """The sides whose answer sets are carried over, with the predicates that they keep."""
        claim, sides = self._claim, self._sides
        whole = [source for source in claim.sources if source not in claim.only_costs]
        if len(whole) == 1 and self._may_be_cheaper(1 - whole[0]):
            return dict.fromkeys((LEFT, RIGHT), sides.fixed)
        return {s: sides.fixed if s in whole else sides.shared for s in claim.sources}

    def _may_be_cheaper(self, side: int) -> bool:
        """Whether two answer sets of the side may look the same and differ in cost."""
        rules, sides = self._rules[side], self._sides
        defined = definitions(rules)
        # A shown term may stand in for an atom, and a free external may be a hidden guess.
        seen = frozenset() if SHOWN in defined else self._claim.compared
        given = sides.free if self._claim.externals_are_inputs else sides.holders.values()
        return COST in defined and not is_determined(
            COST, [*rules, *map(_guess, sides.free)], seen.union(given)
        )

    def attempt(
        self,
        efforts: Sequence[Effort] = EFFORTS,
        seconds: float | None = None,
        wants_hints: bool = False,
    ) -> Attempt:
        """A later attempt keeps what an earlier one has proved."""
        self._wants_hints = wants_hints
        if self._sides.obstacles:
            return Attempt(tuple(dict.fromkeys(self._sides.obstacles)))
        self._prover.deadline = float("inf") if seconds is None else time.monotonic() + seconds
        for effort in efforts:
            self._match_objectives(effort)
            for source in self._sources:
                if source not in self._proved:
                    if effort != EFFORTS[0] and source not in self._lemmas:
                        self._find_invariants(source)
                    self._include(source, effort)
            if len(self._proved) == len(self._sources):
                needed = set().union(*self._proved.values(), self._needed_for_costs or ())
                return Attempt((), tuple(each for each in self._optional if each in needed))
        tasks = (self._task(s, frozenset())[0] for s in self._sources if s not in self._proved)
        unproved = {
            Unproved(each.rule.place, task.reasons.get(each, "not proved")): None
            for task in tasks
            for each in task.open
        }
        return Attempt(tuple(unproved), (), tuple(self._hints))

    def _match_objectives(self, effort: Effort) -> None:
        if self._claim.strong or self._needed_for_costs is not None or self._proved:
            return
        for side in (LEFT, RIGHT):
            rules = self._rules[side]
            if change := retupling(rules, self._rules[1 - side]):
                source = [*rules, *change.pairs]
                same = Cut(source, source + change.one_to_one, set(), set())
                task = _Task(Inclusion(same, self._sides.free, self._assumed), side)
                if self._first_failure(task, effort) is None:
                    self._rules[side], self._needed_for_costs = change.rules, task.needed
                    self._tasks.clear()
                    return

    def _find_invariants(self, source: int) -> None:
        lemmas = self._lemmas[source] = {}
        rules = self._rules[source]
        theory = Theory([*rules, *self._assumed], self._sides.free.__contains__)
        for invariant in () if self._claim.strong else candidates(rules, self._rules[1 - source]):
            task = _Task(Induction(invariant, rules, theory), source)
            if self._first_failure(task, _INDUCTIVE_EFFORT) is None:
                lemmas |= {Assumption(each, ""): task.needed for each in invariant.constraints}

    def _task(self, source: int, separate: frozenset[Signature]) -> tuple[_Task, Cut | None]:
        if (source, separate) not in self._tasks:
            sides = self._rules[source], self._rules[1 - source]
            if self._claim.strong:
                self._tasks[source, separate] = _Task(Entailment(*sides), source), None
            else:
                chosen = cut(*sides, self._sources[source], separate)
                logic = Inclusion(chosen, self._sides.free, self._assumed)
                self._tasks[source, separate] = _Task(logic, source), chosen
        return self._tasks[source, separate]

    def _include(self, source: int, effort: Effort) -> None:
        separate: frozenset[Signature] = frozenset()
        while True:
            task, chosen = self._task(source, separate)
            # The first pass tries every obligation, so that only hard ones are reported.
            is_first = effort == EFFORTS[0] and not separate
            if (failed := self._first_failure(task, effort, go_on=is_first)) is None:
                self._proved[source] = task.needed
                return
            more = suspects(failed.rule, chosen, self._sources[source]) if chosen else set()
            if more <= separate or time.monotonic() > self._prover.deadline:
                return
            separate |= more

    def _first_failure(self, task: _Task, effort: Effort, go_on: bool = False) -> Obligation | None:
        for obligation in list(task.open):
            if time.monotonic() > self._prover.deadline:
                break
            try:
                needed = self._discharge(task, obligation, effort)
            except Unsupported as construct:
                task.reasons[obligation], needed = f"cannot model {construct}", None
            except MemoryError:
                task.reasons[obligation], needed = _OUT_OF_MEMORY, None
            if needed is not None:
                task.open.remove(obligation)
                task.needed.update(needed)
            elif not go_on:
                break
        return task.open[0] if task.open else None

    def _discharge(
        self, task: _Task, obligation: Obligation, effort: Effort
    ) -> list[Assumption] | None:
        """The optional assumptions under which it holds; None if it was not proved."""
        formulas = self._formulas(effort.listed)
        goal = formulas.goal(obligation)
        premises, reached = task.logic.premises(obligation, formulas, effort)

        lemmas = self._lemmas.get(task.source, {})
        offered = {each: each.constraint for each in lemmas} | self._optional

        def refute(assumptions: list[Assumption]) -> list[Assumption] | None:
            rules = (offered[each] for each in assumptions)
            optional = [formulas.of(Translator.rule, frozenset(), rule) for rule in rules]
            core = self._prover.refute([goal, *premises], optional, effort)
            return None if core is None else [assumptions[index] for index in core]

        if refute([]) is not None:
            return []
        relevant = [a for a, rule in offered.items() if _is_about(rule, reached)]
        simple = [each for each in relevant if not _invents_values(each.constraint)]
        needed = refute(simple) if simple else None
        if needed is None and simple != relevant:
            needed = refute(relevant)
        if needed is None:
            wants_hint = self._wants_hints and not isinstance(task.logic, Induction)
            if (
                wants_hint
                and len(self._hints) < _MOST_HINTS
                and (hint := self._prover.hint(self._sides.holders))
            ):
                self._hints[hint] = None
            return None
        for each in needed[::-1]:
            if each in needed and len(needed) > 1 and each not in task.needed:
                needed = refute([other for other in needed if other != each]) or needed
        return [each for used in needed for each in lemmas.get(used, [used])]


def _guess(signature: Signature) -> Rule:
    return Rule(choice(pattern(signature)))


def _invents_values(constraint: Rule) -> bool:
    """Such assumptions can keep z3 busy for ever, so they are tried last."""
    return not is_plain([x for x in constraint.body if isinstance(x, Literal) and x.sign])


def _is_about(constraint: Rule, predicates: set[Signature]) -> bool:
    return predicates >= (predicates_in(constraint.body, True) or predicates_of([constraint]))
