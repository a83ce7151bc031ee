"""The search and the attempts at a proof, as they run in a worker."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from newground.checking.judge import Judge
from newground.checking.pitfalls import Pair
from newground.errors import NewgroundError, Undecided
from newground.execute.checks import Check, perform
from newground.execute.jobs import Deadline, Session
from newground.explore.search.domains import Domains
from newground.explore.search.joint import Joint
from newground.explore.search.minimising import Minimiser, values_of
from newground.explore.search.problem import Finding, Instance, Problem, Setting
from newground.explore.search.space import Bound, Space
from newground.explore.search.study import Study
from newground.firstorder.claims import Attempt, Unproved
from newground.options import Comparison
from newground.results import Result, Stage
from newground.solver.parsing import parse
from newground.solver.solving import GaveUp, Overflow
from newground.syntax.dependencies import Dependencies
from newground.syntax.program import Opaque, Program, Script, Statement, join, printed, show_only
from newground.syntax.rules import External, captures, predicates_in

if TYPE_CHECKING:
    from newground.firstorder.proof import Proof

_FIRST, QUICK, THOROUGH = range(1), range(2), range(2, 100)
"""Of the proof's efforts."""
_HINTING_SECONDS = 1.0
_MINIMISING_SECONDS = 10.0
_CHEAP_SECONDS = 0.035
"""While a size takes less, the next ones are skipped. Beyond it, a proof is worth its start-up."""
_PROOF_SECONDS = 0.08
"""A little more than a quick proof takes."""
_STRIDE = 1.25
_GROUNDING_SHARE, _GROUNDING_SECONDS = 1 / 3, 20.0
"""After this, the grounding of a free choice is taken to be endless."""
_LISTABLE_ATOMS = 8
"""With more input atoms than this, enumeration only takes time away from the ground proof."""
_FEW_FACTS = 12
"""A choice among more could take longer than to drop them one by one."""


class FreeChoice(NamedTuple):
    """An event: whether the programs are being grounded with a free choice of inputs."""

    is_grounding: bool


class Searcher:
    """Each public method goes on from a finding. Its steps are handed out, to outlive a limit."""

    def __init__(self, problem: Problem) -> None:
        self._study = study = Study(problem)
        self._domains = Domains(study)
        self._assumed = [*study.assumed, *(each.constraint for each in study.learnt)]
        self._space = Space(study.inputs, self._assumed, study.prefix)
        self._finding, self._session, self._ends = Finding(), Session(), inf
        self._clear: set[Setting] = set()

    def resume(self, finding: Finding, session: Session) -> None:
        study = self._study
        self._finding, self._session = finding, session
        self._ends = time.monotonic() + (session.limits.seconds or inf)
        self._note(
            inputs=study.inputs,
            constants=tuple(study.constants),
            compared=study.labels,
            warnings=tuple(study.warnings),
            learnt=tuple(map(str, study.learnt)),
            needs_facts=finding.needs_facts or _depends_on_grounding(study),
            failure=None,
        )

    def _note(self, **changes: Any) -> Finding:
        self._finding = self._finding._replace(**changes)
        self._session.emit(self._finding)
        return self._finding

    def _limit(self, seconds: float = inf) -> None:
        """From now on, within the time of the job."""
        self._session.emit(Deadline(max(min(seconds, self._ends - time.monotonic()), 1e-3)))

    @cached_property
    def _proof(self) -> "Proof":
        from newground.firstorder.proof import Proof

        return Proof(self._study.claim())

    def prove(self, efforts: range, seconds: float | None) -> Finding:
        from newground.firstorder.proof import EFFORTS

        self._session.emit(Stage("proving"))
        for statement in (each for side in self._study.sides for each in side.statements):
            if isinstance(statement.value, Script):
                return self._note(attempt=Attempt((Unproved(statement.place, "has a script"),)))
        attempt = self._proof.attempt(
            [EFFORTS[n] for n in efforts if n < len(EFFORTS)],
            seconds,
            wants_hints=efforts != THOROUGH,
        )
        if attempt.is_proof and not self._finding.has_instances:
            self._note(has_instances=self._admits_any())
        return self._note(attempt=attempt)

    def _admits_any(self) -> bool:
        """Anything follows from assumptions that contradict each other."""
        if not self._study.assumed:
            return True
        real = map(self._study.real_instance, range(len(self._study.problem.like)))
        bounds = (b for size in range(self._domains.max_size + 1) for b in self._bounds(size))
        return any(map(self._space.admits, real)) or any(map(self._space.has_instance, bounds))

    def try_real(self, index: int, ends: float) -> Finding:
        """Compare the sides on one of the real instances."""
        instance = self._study.real_instance(index)
        self._session.emit(Stage(f"checking {self._study.problem.like[index].name}"))
        is_whole = self._study.integers <= dict(instance.setting).keys()
        if is_whole and self._is_counterexample(instance):
            return self._minimised(instance, ends)
        return self._finding

    def search(self, ends: float) -> Finding:
        """Size after size. Making an instance smaller may go on until the time `ends`."""
        if self._finding.instance is not None:
            return self._minimised(self._finding.instance, ends)
        last, took = self._domains.max_size, 0.0
        while not (finding := self._finding).is_complete:
            size = 0
            if finding.covered:
                size = _next_size(finding.covered.size, last, 0 if finding.needs_facts else took)
            if finding.attempt is None and size and self._domains.may_lack_values:
                finding = self.prove(QUICK, _HINTING_SECONDS)
            elif (
                finding.attempt is None
                and finding.covered
                and _is_dear(finding.covered.size, size, took)
            ):
                finding = self.prove(_FIRST, _HINTING_SECONDS)
            if finding.is_proved and finding.has_instances:
                return self._note(covered=self._domains.at(last), is_complete=True)
            self._domains.take(finding.attempt.hints if finding.attempt else ())
            self._session.emit(Stage(f"size {size}"))
            start = time.process_time()
            if (result := self._without_facts()) is not None:
                if not result:
                    return self._note(instance=Instance(()), is_smallest=True, result=result)
            elif (instance := self._first(size)) is not None:
                return self._minimised(instance, ends)
            took = time.process_time() - start
            contexts, domain = self._study.contexts, self._domains.at(size)
            self._note(
                covered=contexts.without_loops(domain) if contexts else domain,
                is_complete=size == last,
                is_exhaustive=self._domains.is_finite and not (contexts and contexts.has_shows),
            )
        return finding

    def _without_facts(self) -> Result | None:
        """If there is no other instance at all, its check is the whole search and is done once."""
        study = self._study
        if study.inputs or study.constants or study.contexts or self._assumed:
            return None
        if (result := self._of_large_programs()) is None:
            result = perform(Check.of(Pair(*study.sides), study.comparison), self._session)
        if result.verdict in ("error", "undecided"):
            raise (Undecided if result.verdict == "undecided" else NewgroundError)(result.message)
        self._note(has_instances=True, has_answer_sets=result.satisfiable is not False)
        return result

    def _of_large_programs(self) -> Result | None:
        """The verdict, if it can be had without grounding all constraints."""
        if self._study.comparison.costs == "optimal" or self._finding.needs_facts:
            return None
        with suppress(GaveUp, NewgroundError):
            if (suspect := self._joint.large_suspect()) is None:
                return Result(verdict="no difference", message="")
            from newground.explore.search.narrowing import difference_within

            if not (result := difference_within(self._study, *suspect)):
                return result
        return None

    def _bounds(self, size: int) -> Iterator[Bound]:
        settings = self._domains.settings(size)
        return (Bound(self._domains.at(size, setting), setting) for setting in settings)

    def _first(self, size: int) -> Instance | None:
        for bound in self._bounds(size):
            # With no sorts, a larger size only adds settings.
            if bound.domain.sorts or bound.setting not in self._clear:
                if (instance := self._find(bound)) is not None:
                    return instance
                self._clear.add(bound.setting)
        return None

    def _minimised(self, instance: Instance, ends: float) -> Finding:
        self._ends = ends
        self._limit()
        minimiser = Minimiser(
            self._domains, self._find, self._is_counterexample, self._is_irreducible, self._keep
        )
        instance = minimiser.irreducible(self._keep(instance))
        self._note(is_irreducible=True)
        self._ends = min(ends, time.monotonic() + _MINIMISING_SECONDS)
        self._limit()
        instance = minimiser.smallest(instance)
        # A real instance may have more values than any size that is searched.
        is_covered = len(values_of(instance)) <= self._domains.max_size + 1
        return self._note(is_smallest=is_covered or not self._study.learnt)

    def _keep(self, instance: Instance) -> Instance:
        contexts = self._study.contexts
        statements = contexts.statements(instance) if contexts else instance.statements
        self._note(instance=instance, statements=tuple(statements))
        return instance

    def _is_counterexample(self, instance: Instance) -> bool:
        return self._space.admits(instance) and self._differ_on(instance)

    def _find(self, bound: Bound) -> Instance | None:
        """A valid instance on which an ordinary check finds a difference, if there is one."""
        if not self._finding.needs_facts:
            if (choice := self._space.choice(bound)) is None:
                return None
            with suppress(GaveUp, Overflow):
                return self._find_jointly(bound, choice)
            if (witness := self._judge_all(bound, choice).witness) is None:
                return None
            if self._differ_on(instance := self._space.instance_in(witness.atoms, bound.setting)):
                return instance
        return next(filter(self._differ_on, self._space.instances(bound)), None)

    @cached_property
    def _joint(self) -> Joint:
        return Joint(self._study, self._space, self._watch)

    def _find_jointly(self, bound: Bound, choice: str) -> Instance | None:
        """Raises `GaveUp` where that takes an ordinary check."""
        while (instance := self._joint.suspect(bound, choice)) is not None:
            if self._differ_on(instance):
                return instance
            self._joint.doubt()
        self._has_seen(self._joint.has_answer_sets)
        return None

    def _is_irreducible(self, instance: Instance) -> bool:
        """One question for all facts. False may mean that it is not known."""
        if 1 < len(instance.facts) <= _FEW_FACTS and not self._finding.needs_facts:
            with suppress(GaveUp, Overflow):
                return self._joint.needs_all_of(instance)
        return False

    def _watch(self, is_grounding: bool) -> None:
        """A rule that stops at a fact, as with `not size(N)`, need not stop at a choice."""
        self._session.emit(FreeChoice(is_grounding))
        share = (self._ends - time.monotonic()) * _GROUNDING_SHARE
        self._limit(max(min(share, _GROUNDING_SECONDS), 1.0) if is_grounding else inf)

    def _judge_all(self, bound: Bound, rules: str) -> Result:
        """One check for all instances. It can find too much, but never too little."""
        order = Statement(self._space.order(bound, {}), Opaque.GROUND_RULES)
        choice = parse(rules).extended([*map(printed, self._space.links), order])
        own, comparison = self._space.predicates, self._study.comparison
        left, right = (
            join(choice, side if side.shown is None else side.extended(show_only(own)))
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
            if not (result := self._judge_choice(left, right, each, is_large)):
                break
        return result

    def _judge_choice(
        self, left: Program, right: Program, comparison: Comparison, is_large: bool
    ) -> Result:
        def watch(stage: Stage) -> None:
            if stage.name in ("grounding", "comparing"):
                self._watch(stage.name == "grounding")

        if is_large and comparison.engine == "auto":
            with suppress(Undecided):
                return self._judge(left, right, replace(comparison, engine="prove"), watch)
        return self._judge(left, right, comparison, watch)

    def _differ_on(self, instance: Instance) -> bool:
        facts = parse("\n".join(instance.statements), "<instance>")
        left, right = (join(facts, side) for side in self._study.sides)
        return not self._judge(left, right, self._study.comparison)

    def _judge(
        self,
        left: Program,
        right: Program,
        comparison: Comparison,
        watch: Callable[[Stage], None] = lambda _: None,
    ) -> Result:
        result = Judge(left, comparison).compare(right, on_stage=watch).result
        self._has_seen(result.satisfiable is not False)
        return result

    def _has_seen(self, has_answer_sets: bool) -> None:
        """Of some instance."""
        has_answer_sets |= self._finding.has_answer_sets
        self._finding = self._finding._replace(has_instances=True, has_answer_sets=has_answer_sets)


def _next_size(done: int, last: int, took: float) -> int:
    """A size includes those below it, so some are skipped while they are quick."""
    if done == 0 or not took:
        return done + 1
    if done == 1:
        return min(3, last)
    if took > 10 * _CHEAP_SECONDS:
        return done + 1
    size = int((done + 1) * (2 if took < _CHEAP_SECONDS else _STRIDE))
    return last if size * _STRIDE >= last else size


def _is_dear(done: int, size: int, took: float) -> bool:
    """Whether the next size is likely to take longer than a proof."""
    return took > _CHEAP_SECONDS or (done > 1 and took * (size / done) ** 2 > _PROOF_SECONDS)


def _depends_on_grounding(study: Study) -> bool:
    """Whether a chosen input is not like a fact: grounding decides which atoms are external."""
    if any(map(captures, study.rules)):
        return True
    externals = predicates_in(r.head for r in study.rules if isinstance(r.head, External))
    return bool(externals and externals & Dependencies(study.rules).above(study.inputs))
