"""Choose the rules that gain from decoupling, by their structure and their estimated size."""

from collections.abc import Callable, Iterator, Sequence
from math import factorial, prod
from typing import NamedTuple

from newground.options import TIGHT, Strategy
from newground.rewriting.decoupling.forms import NOMINAL_DOMAIN, Form, forms
from newground.rewriting.domains import Domains
from newground.rewriting.probe import Count, Probe
from newground.rewriting.supersets import positive_atoms
from newground.syntax.dependencies import Cycle, Dependencies, merge
from newground.syntax.rules import Comparison, Literal, Rule, global_variables, predicates_in
from newground.syntax.terms import Kind, contains, loosen, matched, variables

MIN_GAIN = 2
"""Estimates are rough, and decoupled programs are harder to solve."""


class Choice(NamedTuple):
    rule: Rule
    decouple: bool
    reason: str


def candidate(
    rule: Rule,
    strategy: Strategy,
    why_irregular: Callable[[Cycle], str | None],
    dependencies: Dependencies,
) -> Form | str:
    """The form from which the rule may gain on some instance, or else why there is none."""
    if not predicates_in([rule.head, *rule.body]) & dependencies.guessed:
        return "gringo evaluates it to facts"
    if strategy.cycles == TIGHT and dependencies.cycles(rule):
        return "it is on a positive cycle"
    form = _slower_growing(rule, strategy, why_irregular, dependencies)
    return form or "no decoupled form grows more slowly"


def choose(offers: Sequence[Form], probe: Probe) -> Iterator[Choice]:
    """Which candidates gain on this instance. `probe` is for the program that they belong to."""
    dependencies = probe.space.dependencies
    candidates = {form.rule: form for form in offers}
    for rule in filter(dependencies.cycles, candidates):
        probe.approximate(rule)  # its own size cannot be found out by grounding it
    for layer in dependencies.layers(candidates):
        for estimate in [_Estimate(candidates[rule], probe) for rule in layer]:
            choice = estimate.choice()
            rule = choice.rule
            if choice.decouple and rule.head is not None and not dependencies.cycles(rule):
                probe.approximate(rule)
            yield choice


def _slower_growing(
    rule: Rule,
    strategy: Strategy,
    why_irregular: Callable[[Cycle], str | None],
    dependencies: Dependencies,
) -> Form | None:
    names = _open_variables(rule, dependencies)
    if any(names.issubset(variables(literal)) for literal in rule.body):
        return None
    cycles = dependencies.cycles(rule)
    # Regularity can take a grounding to find out, so it is asked last.
    for is_regular in (True, False):
        form = min(forms(rule, merge(cycles), strategy, is_regular), key=Form.size, default=None)
        if form is None or form.size() * MIN_GAIN >= NOMINAL_DOMAIN ** len(names):
            return None
        if not form.cycle or not any(map(why_irregular, cycles)):
            break
    return form


def _open_variables(rule: Rule, dependencies: Dependencies) -> set[str]:
    """gringo writes one rule per value of these; the others only have to exist."""
    undecided = (x for x in rule.body if predicates_in([x]) & dependencies.guessed)
    return set(variables([rule.head, *undecided])).intersection(global_variables(rule.body))


class _Estimate:
    """Making one asks the probe its questions, and `choice` reads the answers."""

    def __init__(self, form: Form, probe: Probe) -> None:
        rule = form.rule
        self._form = form
        self._open = _open_variables(rule, probe.space.dependencies)
        domains = Domains(rule, probe.space, narrow=True)
        self._values = {n: probe.ask([n], domains.bind([n]), rule) for n in domains.variables}
        self._atoms: list[tuple[Literal, Count]] = []
        self._columns: dict[str, list[Count]] = {name: [] for name in self._values}

        def project(literal: Literal, names: list[str]) -> Count:
            return probe.ask(names, [Literal(loosen(literal.atom, names))], rule)

        for literal in positive_atoms(rule.body):
            names = sorted(matched(literal.atom))
            self._atoms.append((literal, project(literal, names)))
            for name in names:
                self._columns[name].append(project(literal, [name]))

    def choice(self) -> Choice:
        rule = self._form.rule
        if any(count() is None for count in self._values.values()):
            return Choice(rule, False, "its size depends on a script or on another #program part")
        values = {name: count() or 0 for name, count in self._values.items()}
        usual = 0 if 0 in values.values() else self._instances(values)
        decoupled = self._form.size(values.__getitem__)
        reason = f"about {usual:,} ground rules as it is and {decoupled:,} decoupled"
        return Choice(rule, usual > MIN_GAIN * decoupled, reason)

    def _instances(self, values: dict[str, int]) -> int:
        """The size of the join, taking the literals to be independent of each other."""
        size = 1.0
        for literal, count in self._atoms:
            size *= count() or 0
            # An argument such as `T+1` is one more condition on the join.
            for term in literal.atom.arguments:
                if not matched(term) and variables(term):
                    size /= max(values[name] for name in variables(term))
        for name, counts in self._columns.items():
            column = sorted(count() or 1 for count in counts)
            size *= 1 / prod(column[1:]) if column else values[name]
        size *= _selectivity(self._form.rule, values)
        return round(min(size, prod(values[name] for name in self._open)))


def _selectivity(rule: Rule, values: dict[str, int]) -> float:
    """The share of the instances that pass the comparisons."""
    share, orderings = 1.0, 0
    for comparison in rule.body:
        if isinstance(comparison, Comparison) and (names := variables(comparison)):
            widest = max(values[name] for name in names)
            relation = comparison.relations[0]
            if relation == "=" and not comparison.sign:
                share /= 1 if contains(comparison, Kind.INTERVAL) else widest
            elif relation == "!=":
                share *= 1 - 1 / max(widest, 2)
            else:
                orderings += len(comparison.relations)
    return share * (1 / factorial(min(orderings + 1, len(values))))
