"""The search itself, as it runs in a worker."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from newground.checking.judge import Judge
from newground.checking.pitfalls import require_values
from newground.errors import Undecided
from newground.execute.checks import Check
from newground.execute.jobs import Deadline, Session
from newground.explore.search.assumptions import assumed_rules
from newground.explore.search.derived import DerivedFacts
from newground.explore.search.inputs import check_inputs, externals_depend_on
from newground.explore.search.problem import Domain, Facts, Finding, Problem
from newground.explore.search.shapes import filled, input_shapes
from newground.explore.search.space import Bound, Space
from newground.explore.search.values import (
    constant_values,
    given_value,
    mentioned_values,
    with_neighbours,
)
from newground.results import Result
from newground.solver import symbols
from newground.solver.parsing import parse, taken_apart, with_constants
from newground.solver.symbols import Symbol, SymbolType
from newground.syntax.names import Names
from newground.syntax.program import Part, Program, join, show_only

MINIMISING_SECONDS = 10.0
_LISTABLE_ATOMS = 8
"""With more input atoms than this, enumeration only takes time away from the proof."""


def search(problem: Problem, sizes: range, finding: Finding, session: Session) -> Finding:
    """Go on from `finding`. Each step is noted, so that a failure costs only the last one."""
    for finding in session.reuse(_Searcher, problem).steps(sizes, finding):  # noqa: B020
        session.emit(finding)
        if finding.is_irreducible:
            session.emit(Deadline(MINIMISING_SECONDS))
    return finding


class _Searcher:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        definitions = problem.comparison.constants
        programs = [with_constants(side, definitions) for side in (problem.left, problem.right)]
        for program in programs:
            require_values(program)
        rules = [taken_apart(program).rules for program in programs]
        constants = list(map(constant_values, programs))
        self._warnings = check_inputs(problem.inputs, rules)
        assumed = []
        if problem.assumptions is not None:
            assumptions = with_constants(problem.assumptions, definitions, define=False)
            assumed = assumed_rules(assumptions, problem.inputs, constants[1] | constants[0])
        values = mentioned_values(assumed, {}).union(map(given_value, problem.values))
        for program, own, defined in zip(programs, rules, constants, strict=True):
            names = {symbols.Function(n) for each in program.values(Part) for n in each.parameters}
            derived = DerivedFacts(program, problem.comparison)
            seen = [*own, *derived.filled_in(own)]
            values |= mentioned_values([r for r in seen if r.in_base], defined)
            values |= mentioned_values([r for r in seen if not r.in_base], defined) - names
            values |= with_neighbours(map(symbols.Number, derived.integers(own)))
        self._integers = {each.number for each in values if each.type == SymbolType.Number}
        self._terms = tuple(str(each) for each in sorted(values) if each.type != SymbolType.Number)
        self._shapes = input_shapes([*rules[0], *rules[1], *assumed], problem.inputs)
        self._prefix = Names("".join(program.text for program in programs)).prefix
        self._space = Space(problem.inputs, assumed, self._prefix)
        self._needs_facts = any(externals_depend_on(problem.inputs, each) for each in rules)
        self._last: Result | None = None
        """The latest check."""
        self._has_answer_sets = False

    def steps(self, sizes: range, finding: Finding) -> Iterator[Finding]:
        finding = finding._replace(warnings=self._warnings)
        for size in sizes:
            yield finding
            self._last = None
            domain = self._domain(size)
            if (facts := self._find(Bound(domain))) is not None:
                yield from self._minimise(finding, facts, size)
                return
            finding = self._covering(finding, domain)
        yield finding

    def _covering(self, finding: Finding, domain: Domain) -> Finding:
        if self._last is None:
            return finding._replace(covered=domain)
        labels = self._last.projection or ()
        return finding._replace(
            covered=domain,
            has_instances=True,
            has_answer_sets=finding.has_answer_sets or self._has_answer_sets,
            compared=[label for label in labels if self._prefix not in label],
        )

    def _domain(self, size: int) -> Domain:
        integers = sorted(self._integers.union(range(1, size + 1))) if size else []
        compound = sorted(filled(shape, size) for shape in self._shapes if size)
        return Domain(size, tuple(integers), (*self._terms, *compound))

    def _minimise(self, finding: Finding, facts: Facts, size: int) -> Iterator[Finding]:
        """The fewest values, then the fewest facts, and then the values 1, 2, ... if they do."""
        yield finding._replace(instance=facts)
        facts = self._irreducible(facts)
        finding = finding._replace(instance=facts, is_irreducible=True)
        yield finding
        for next_bound in (self._fewer_values, self._fewer_facts, self._plain_values):
            while (bound := next_bound(facts, size)) and (found := self._find(bound)) is not None:
                facts = self._irreducible(found)
                yield finding._replace(instance=facts)
        yield finding._replace(instance=facts, is_smallest=True)

    def _within(self, values: int, size: int) -> Domain:
        """Integers may take the place of other terms, if that saves values or facts."""
        return self._domain(max(size, min(values, self._problem.max_size)))

    def _fewer_values(self, facts: Facts, size: int) -> Bound | None:
        values = len(_values(facts)) - 1
        # With compound terms, few values can need a large size.
        least = 0 if self._shapes else size
        return Bound(self._within(values, size), values) if values >= least else None

    def _fewer_facts(self, facts: Facts, size: int) -> Bound | None:
        values = len(_values(facts))
        return Bound(self._within(values, size), values, len(facts) - 1) if len(facts) > 1 else None

    def _plain_values(self, facts: Facts, _size: int) -> Bound | None:
        values = _values(facts)
        plain = tuple(range(1, len(values) + 1))
        is_done = values == set(map(symbols.Number, plain)) or len(plain) > self._problem.max_size
        return None if is_done else Bound(Domain(len(plain), plain), None, len(facts))

    def _irreducible(self, facts: Facts) -> Facts:
        """Dropping one fact can make another needless, so this goes round until none goes."""
        before = None
        while facts != before:
            before = facts
            for fact in reversed(before):
                rest = tuple(other for other in facts if other != fact)
                if self._space.admits(rest) and self._differ_on(rest):
                    facts = rest
        return facts

    def _find(self, bound: Bound) -> Facts | None:
        """A valid instance on which an ordinary check finds a difference, if there is one."""
        if not self._needs_facts:
            if (choice := self._space.choice(bound)) is None:
                return None
            if (witness := self._judge_all(bound.domain, choice).witness) is None:
                return None
            if self._differ_on(facts := self._space.instance_in(witness.atoms)):
                return facts
        return next(filter(self._differ_on, self._space.instances(bound)), None)

    def _judge_all(self, domain: Domain, choice: str) -> Result:
        check = self._with_choice(choice)
        width = len(domain.integers) + len(domain.terms)
        atoms = sum(width**each.arity for each in self._problem.inputs)
        if check.comparison.engine == "auto" and atoms > _LISTABLE_ATOMS:
            with suppress(Undecided):
                proof = replace(check.comparison, engine="prove")
                return self._judge(replace(check, comparison=proof))
        return self._judge(check)

    def _with_choice(self, choice: str) -> Check:
        """One check for all instances. It can find too much, but never too little."""
        own, comparison = self._space.predicates, self._problem.comparison
        left, right = (
            side.extended(
                [*parse(choice).statements, *([] if side.shown is None else show_only(own))]
            )
            for side in (self._problem.left, self._problem.right)
        )
        comparison = replace(
            comparison,
            project=None if comparison.project is None else (*comparison.project, *map(str, own)),
            # Each instance has its own optimum. Equal costs imply equal optima.
            costs="best" if comparison.costs == "optimal" else comparison.costs,
            explain=False,
        )
        return Check(left=left, right=right, comparison=comparison)

    def _differ_on(self, facts: Facts) -> bool:
        return not self._judge(self._problem.check_on(facts, explain=False))

    def _judge(self, check: Check) -> Result:
        assert isinstance(check.right, Program)
        judge = Judge(join(check.instance, check.left), check.comparison)
        result = self._last = judge.compare(join(check.instance, check.right)).result
        self._has_answer_sets |= (result.answer_sets or {}).get("left") != 0
        return result


def _values(facts: Facts) -> set[Symbol]:
    return {value for fact in facts for value in symbols.parse_term(fact).arguments}
