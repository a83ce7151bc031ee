"""The two passes over a program's rules: aggregates first, then decoupling."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache, partial
from typing import NamedTuple

from newground.options import NO_GROUND, Strategy
from newground.rewriting.aggregates import rewrite_aggregates, survey_ahead
from newground.rewriting.aggregates.survey import Survey
from newground.rewriting.decoupling import decouple_rules
from newground.rewriting.decoupling.cycles import why_irregular
from newground.rewriting.decoupling.estimate import Choice, candidate, choose
from newground.rewriting.frozen import frozen_rules
from newground.rewriting.normalize import unpool_body
from newground.rewriting.probe import Probe, is_fact
from newground.rewriting.workspace import Workspace
from newground.syntax.dependencies import Cycle, Dependencies
from newground.syntax.names import Names
from newground.syntax.program import Program
from newground.syntax.rules import Aggregate, Rule, derived_predicates


class Outcome(NamedTuple):
    replacements: dict[int, list[Rule]]
    """The rules that take the place of each source statement that changed."""
    helpers: list[Rule]
    notes: list[tuple[int, str, str]]
    """Source, place and reason for each rule that could not be treated as asked."""
    choices: list[Choice]


def _has_aggregate(rule: Rule) -> bool:
    return any(isinstance(literal, Aggregate) for literal in rule.body)


class Passes:
    """The analysis of one program, which all strategies share."""

    def __init__(self, program: Program, names: Names) -> None:
        self._program = program
        self._rules = [rule for rule in program.rules if not is_fact(rule)]
        self._dependencies = Dependencies(self._rules)
        self._frozen = frozen_rules(self._dependencies)
        self._names = names
        self._survey = cache(partial(Survey, self._probe(self._dependencies)))

    def _probe(self, dependencies: Dependencies) -> Probe:
        return Probe(self._program, dependencies, self._names.branch("probe"))

    def run(self, strategy: Strategy, is_automatic: bool) -> Outcome:
        """Rewrite the marked rules or, if `is_automatic`, those that gain from it."""
        is_decoupling = strategy.grounding != NO_GROUND
        asked = [
            rule
            for rule in self._rules
            if (rule.in_base if is_automatic else rule.marked)
            and (rule.body if is_decoupling else _has_aggregate(rule))
        ]
        notes = [
            (r.source, r.place, f"unchanged: {self._frozen[r.source]}")
            for r in asked
            if r.source in self._frozen
        ]
        sources = {rule.source for rule in asked} - self._frozen.keys()
        rules, space = self._aggregates(sources, strategy)
        choices: list[Choice] = []
        if is_automatic and is_decoupling:
            choices = self._choose(rules, strategy)
            rules, space = self._apply(choices, sources, strategy)
            if strategy.aggregates == "RA":
                choices += (
                    Choice(r, False, self._frozen[r.source])
                    for r in asked
                    if r.source not in sources
                )
                notes = []
        notes += space.notes
        if is_decoupling and any(rule.marked for rule in rules):
            dependencies = Dependencies(rules)
            heads = [s for rule in rules if rule.marked for s in derived_predicates(rule)]
            space = Workspace(
                dependencies, dependencies.guessed | dependencies.above(heads), space.names
            )
            decouple_rules(
                rules,
                strategy,
                self._obstacles(dependencies, strategy),
                space,
            )
            rules = space.take()
            notes += space.notes
        groups = _by_source(rules)
        changed = {
            rule.source: groups[rule.source]
            for rule in self._rules
            if _contents(groups[rule.source])
            not in (_contents([rule]), _contents(unpool_body(rule)))
        }
        choices.sort(key=lambda choice: choice.rule.source)
        return Outcome(changed, groups[-1], sorted(set(notes)), choices)

    def _aggregates(
        self, sources: Collection[int], strategy: Strategy
    ) -> tuple[list[Rule], Workspace]:
        """All rules, with the aggregates of `sources` rewritten and only their rules marked."""
        space = Workspace(self._dependencies, self._dependencies.guessed, self._names.branch())
        survey = self._survey(strategy.trusts_weights)
        rules = [
            each._replace(marked=rule.source in sources)
            for rule in self._rules
            for each in (unpool_body(rule) if rule.source in sources else [rule])
        ]
        for rule in rules:
            if rule.marked:
                survey_ahead(rule, strategy, survey)
        for rule in rules:
            if rule.marked and _has_aggregate(rule):
                rewrite_aggregates(rule, strategy, survey, space)
            else:
                space.pass_on(rule)
        return space.take(), space

    def _obstacles(
        self, dependencies: Dependencies, strategy: Strategy
    ) -> Callable[[Cycle], str | None]:
        survey = Survey(self._probe(dependencies), strategy.trusts_weights)
        return cache(lambda cycle: why_irregular(cycle, dependencies, survey, self._frozen))

    def _choose(self, rules: list[Rule], strategy: Strategy) -> list[Choice]:
        dependencies = Dependencies(rules)
        marked = [rule for rule in rules if rule.marked and rule.body]
        obstacles = self._obstacles(dependencies, strategy)
        forms = {rule: candidate(rule, strategy, obstacles, dependencies) for rule in marked}
        choices = {
            rule: Choice(rule, False, form) if isinstance(form, str) else Choice(rule, True, "")
            for rule, form in forms.items()
        }
        candidates = [form for form in forms.values() if not isinstance(form, str)]
        choices.update((c.rule, c) for c in choose(candidates, self._probe(dependencies)))
        return [choices[rule] for rule in marked]

    def _apply(
        self, choices: list[Choice], sources: set[int], strategy: Strategy
    ) -> tuple[list[Rule], Workspace]:
        """Run the first pass again, and mark only the chosen rules."""
        if strategy.aggregates == "RA":  # on its own, it gains nothing
            sources = {choice.rule.source for choice in choices if choice.decouple}
        verdicts = (choice.decouple for choice in choices if choice.rule.source in sources)
        rules, space = self._aggregates(sources, strategy)
        return [
            r._replace(marked=bool(r.marked and r.body and next(verdicts))) for r in rules
        ], space


def _contents(rules: list[Rule]) -> list[object]:
    return [(rule.head, rule.body) for rule in rules]


def _by_source(rules: list[Rule]) -> dict[int, list[Rule]]:
    groups = defaultdict(list)
    for rule in rules:
        groups[rule.source].append(rule)
    return groups
