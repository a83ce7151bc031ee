"""The search and the attempts at a proof, as they run in a worker."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from newground.checking.judge import Judge
from newground.checking.pitfalls import Pair
from newground.errors import NewgroundError, Undecided
from newground.execute.checks import Check, perform
from newground.execute.jobs import Deadline, Session
from newground.explore.search.domains import Domains
from newground.explore.search.problem import Finding, Instance, Problem
from newground.explore.search.space import Bound, Space
from newground.explore.search.study import Study
from newground.firstorder.claims import Attempt, Unproved
from newground.options import Comparison
from newground.results import Result, Stage
from newground.solver.parsing import parse
from newground.solver.symbols import Symbol, parse_term
from newground.syntax.dependencies import Dependencies
from newground.syntax.program import Program, Script, join, show_only
from newground.syntax.rules import External, predicates_in

if TYPE_CHECKING:
    from newground.firstorder.proof import Proof

QUICK, THOROUGH = slice(0, 2), slice(2, None)
"""Of the proof's efforts."""
_QUICK_SECONDS = 1.0
_MINIMISING_SECONDS = 10.0
_CHEAP_SECONDS = 0.1
"""While a size takes less, the next ones are skipped. Beyond it, a proof is worth its start-up."""
_MOST_CONSTANTS_TRIED = 64
_LISTABLE_ATOMS = 8
"""With more input atoms than this, enumeration only takes time away from the ground proof."""


class Searcher:
    """Each public method goes on from a finding. Its steps are handed out, to outlive a limit."""

    def __init__(self, problem: Problem) -> None:
        self._study = study = Study(problem)
        self._domains = Domains(study)
        self._assumed = [*study.assumed, *(each.constraint for each in study.learnt)]
        self._space = Space(study.inputs, self._assumed, study.prefix)
        self._has_instances = self._has_answer_sets = False
        self._plainest: Instance | None = None

    def _opened(self, finding: Finding, session: Session) -> Finding:
        study = self._study
        finding = finding._replace(
            inputs=study.inputs,
            constants=tuple(study.constants),
            compared=study.labels,
            warnings=tuple(study.warnings),
            learnt=tuple(map(str, study.learnt)),
            failure=None,
        )
        session.emit(finding)
        return finding

    @cached_property
    def _proof(self) -> "Proof":
        from newground.firstorder.proof import Proof

        return Proof(self._study.claim())

    def prove(
        self, finding: Finding, session: Session, efforts: slice, seconds: float | None
    ) -> Finding:
        from newground.firstorder.proof import EFFORTS

        finding = self._opened(finding, session)
        session.emit(Stage("proving"))
        statements = (each for side in self._study.sides for each in side.statements)
        if script := next((each for each in statements if isinstance(each.value, Script)), None):
            return finding._replace(
                attempt=Attempt((Unproved(script.place, "cannot model a script"),))
            )
        attempt = self._proof.attempt(EFFORTS[efforts], seconds, wants_hints=efforts == QUICK)
        has_instances = finding.has_instances or (attempt.is_proof and self._admits_any())
        return finding._replace(attempt=attempt, has_instances=has_instances)

    def _admits_any(self) -> bool:
        """Anything follows from assumptions that contradict each other."""
        if not self._study.assumed:
            return True
        real = map(self._study.real_instance, range(len(self._study.problem.like)))
        bounds = (b for size in range(self._domains.max_size + 1) for b in self._bounds(size))
        return any(map(self._space.admits, real)) or any(map(self._space.has_instance, bounds))

    def try_real(
        self, finding: Finding, session: Session, index: int, ends: float | None
    ) -> Finding:
        """Compare the sides on one of the real instances."""
        finding, instance = self._opened(finding, session), self._study.real_instance(index)
        session.emit(Stage(f"checking {self._study.problem.like[index].name}"))
        is_whole = self._study.integers <= dict(instance.setting).keys()
        if is_whole and self._is_counterexample(instance):
            return self._minimised(finding, instance, self._domains.max_size, session, ends)
        return finding

    def search(self, finding: Finding, session: Session, ends: float | None) -> Finding:
        """Size after size. Making an instance smaller may go on until the time `ends`."""
        finding = self._opened(finding, session)
        last, took = self._domains.max_size, 0.0
        while not finding.is_complete:
            size = finding.covered.size + 1 if finding.covered else 0
            is_stuck = took > _CHEAP_SECONDS or (size == min(last, 1) and self._wants_hints)
            if finding.attempt is None and is_stuck and not self._domains.is_finite:
                finding = self.prove(finding, session, QUICK, _QUICK_SECONDS)
            if finding.is_proved and finding.has_instances:
                return finding._replace(covered=self._domains.at(last), is_complete=True)
            self._domains.take(finding.attempt.hints if finding.attempt else ())
            if size > 1 and took < _CHEAP_SECONDS:  # a size includes those below it
                size = min(size + size // 2, last)
            session.emit(Stage(f"size {size}"))
            start = time.monotonic()
            if size == 0 and (result := self._without_facts(session)) is not None:
                if not result:
                    return finding._replace(statements=(), is_smallest=True, result=result)
            elif (instance := self._first(size)) is not None:
                return self._minimised(finding, instance, size, session, ends)
            took = time.monotonic() - start
            finding = self._covering(finding, size)
            session.emit(finding)
        return finding

    @property
    def _wants_hints(self) -> bool:
        return not self._domains.is_finite and self._domains.may_lack_values

    def _covering(self, finding: Finding, size: int) -> Finding:
        contexts = self._study.contexts
        return finding._replace(
            covered=self._domains.at(size),
            is_complete=size == self._domains.max_size,
            is_exhaustive=self._domains.is_finite and not (contexts and contexts.has_shows),
            has_instances=finding.has_instances or self._has_instances,
            has_answer_sets=finding.has_answer_sets or self._has_answer_sets,
        )

    def _without_facts(self, session: Session) -> Result | None:
        """If there is no other instance at all, its check is the whole search and is done once."""
        study = self._study
        if study.inputs or study.constants or study.contexts or self._assumed:
            return None
        result = perform(Check.of(Pair(*study.sides), study.comparison), session)
        if result.verdict in ("error", "undecided"):
            raise (Undecided if result.verdict == "undecided" else NewgroundError)(result.message)
        self._has_instances, self._has_answer_sets = True, result.satisfiable is not False
        return result

    def _bounds(self, size: int) -> Iterator[Bound]:
        settings = self._domains.settings(size)
        return (Bound(self._domains.at(size, setting), setting) for setting in settings)

    def _first(self, size: int) -> Instance | None:
        return next((x for x in map(self._find, self._bounds(size)) if x is not None), None)

    def _minimised(
        self, finding: Finding, instance: Instance, size: int, session: Session, ends: float | None
    ) -> Finding:
        """The fewest values, then the fewest facts, and then the values 1, 2, ... if they do."""

        def note(smaller: Instance) -> Finding:
            contexts = self._study.contexts
            statements = contexts.statements(smaller) if contexts else smaller.statements
            session.emit(found := finding._replace(statements=tuple(statements)))
            return found

        def extend(seconds: float) -> None:
            left = seconds if ends is None else ends - time.monotonic()
            session.emit(Deadline(max(min(seconds, left), 1e-3)))

        note(instance)
        extend(float("inf"))
        instance = self._with_least_constants(self._irreducible(instance, note))
        finding = finding._replace(is_irreducible=True)
        note(instance)
        extend(_MINIMISING_SECONDS)
        for next_bound in (self._fewer_values, self._fewer_facts, self._plain_values):
            while (bound := next_bound(instance, size)) and (
                found := self._find(bound)
            ) is not None:
                note(instance := self._irreducible(found))
        is_covered = len(_values(instance)) <= self._domains.max_size + 1 or not self._study.learnt
        return note(instance)._replace(is_smallest=is_covered)

    def _with_least_constants(self, instance: Instance) -> Instance:
        for index, (name, value) in enumerate(instance.setting):
            before, after = instance.setting[:index], instance.setting[index + 1 :]
            nearer = range(1, min(value, _MOST_CONSTANTS_TRIED))
            others = (instance._replace(setting=(*before, (name, n), *after)) for n in nearer)
            instance = next(filter(self._is_counterexample, others), instance)
        return instance

    def _is_counterexample(self, instance: Instance) -> bool:
        return self._space.admits(instance) and self._differ_on(instance)

    def _within(self, instance: Instance, size: int, values: int, facts: int | None) -> Bound:
        """Integers may take the place of other terms, if that saves values or facts."""
        size = min(values, max(size, self._domains.max_size))
        return Bound(self._domains.at(size, instance.setting), instance.setting, values, facts)

    def _fewer_values(self, instance: Instance, size: int) -> Bound | None:
        values = len(_values(instance)) - 1
        return self._within(instance, size, values, None) if values > 0 else None

    def _fewer_facts(self, instance: Instance, size: int) -> Bound | None:
        facts = len(instance.facts) - 1
        return self._within(instance, size, len(_values(instance)), facts) if facts > 0 else None

    def _plain_values(self, instance: Instance, _size: int) -> Bound | None:
        values = set(map(str, _values(instance)))
        is_plain = values == {str(number) for number in range(1, len(values) + 1)}
        if is_plain or len(values) > self._domains.max_size or instance == self._plainest:
            return None
        self._plainest = instance  # derived facts can keep other values in it
        return Bound(
            self._domains.plain(len(values)), instance.setting, len(values), len(instance.facts)
        )

    def _irreducible(
        self, instance: Instance, note: Callable[[Instance], object] = lambda _: None
    ) -> Instance:
        """Dropping some facts can make others needless, so this goes round until none goes."""
        before = None
        while instance != before:
            before = instance
            for dropped in _groups(before):
                rest = instance._replace(facts=tuple(f for f in instance.facts if f not in dropped))
                if rest != instance and self._is_counterexample(rest):
                    note(instance := rest)
        return instance

    def _find(self, bound: Bound) -> Instance | None:
        """A valid instance on which an ordinary check finds a difference, if there is one."""
        if not self._needs_facts:
            if (choice := self._space.choice(bound)) is None:
                return None
            if (witness := self._judge_all(bound, choice).witness) is None:
                return None
            if self._differ_on(instance := self._space.instance_in(witness.atoms, bound.setting)):
                return instance
        return next(filter(self._differ_on, self._space.instances(bound)), None)

    @cached_property
    def _needs_facts(self) -> bool:
        """Grounding decides which atoms are external, so a chosen input is not like a fact there."""
        rules = self._study.rules
        externals = predicates_in(rule.head for rule in rules if isinstance(rule.head, External))
        return bool(externals and externals & Dependencies(rules).above(self._study.inputs))

    def _judge_all(self, bound: Bound, choice: str) -> Result:
        """One check for all instances. It can find too much, but never too little."""
        own, comparison = self._space.predicates, self._study.comparison
        generator = parse("".join([choice, *Instance((), bound.setting).statements]))
        left, right = (
            join(generator, side if side.shown is None else side.extended(show_only(own)))
            for side in self._study.sides
        )
        names, is_optimal = tuple(map(str, own)), comparison.costs == "optimal"
        widths = {p: len(s.integers) + len(s.terms) for s in bound.domain.sorts for p in s.places}
        is_large = (
            sum(widths.get((p, 0), 1) ** p.arity for p in self._study.inputs) > _LISTABLE_ATOMS
        )
        # Each instance has its own optimum: it is the best cost with only the instance compared.
        whole = replace(
            comparison,
            project=None if comparison.project is None else (*comparison.project, *names),
            costs="best" if is_optimal else comparison.costs,
            relation="equal" if is_optimal else comparison.relation,
        )
        optima = replace(whole, project=names, relation="equal")
        parts = {"optimum": [optima], "refinement": [replace(whole, relation="subset"), optima]}
        for each in parts.get(whole.relation, [whole]):
            if not (result := self._judge_large(left, right, each, is_large)):
                break
        return result

    def _judge_large(
        self, left: Program, right: Program, comparison: Comparison, is_large: bool
    ) -> Result:
        if is_large and comparison.engine == "auto":
            with suppress(Undecided):
                return self._judge(left, right, replace(comparison, engine="prove"))
        return self._judge(left, right, comparison)

    def _differ_on(self, instance: Instance) -> bool:
        facts = parse("\n".join(instance.statements), "<instance>")
        left, right = (join(facts, side) for side in self._study.sides)
        return not self._judge(left, right, self._study.comparison)

    def _judge(self, left: Program, right: Program, comparison: Comparison) -> Result:
        result = Judge(left, comparison).compare(right).result
        self._has_instances = True
        self._has_answer_sets |= result.satisfiable is not False
        return result


def _values(instance: Instance) -> set[Symbol]:
    return {value for fact in instance.facts for value in parse_term(fact).arguments}


def _groups(instance: Instance) -> Iterator[set[str]]:
    """Facts to drop together: long runs, then all that have one value, then each alone."""
    facts = instance.facts[::-1]
    length = len(facts) // 2
    while length > 4:
        yield from (set(facts[start : start + length]) for start in range(0, len(facts), length))
        length //= 2
    arguments = {fact: parse_term(fact).arguments for fact in facts}
    for value in sorted(_values(instance), reverse=True):
        if len(group := {fact for fact in facts if value in arguments[fact]}) > 1:
            yield group
    yield from ({fact} for fact in facts)
