"""Choose the rules that gain from decoupling, by their structure and their estimated size."""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import NamedTuple

from newground.options import TIGHT, Strategy
from newground.rewriting.decoupling.forms import NOMINAL_DOMAIN, Form, forms
from newground.rewriting.domains import Domains
from newground.rewriting.probe import Probe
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


def choose(
    rules: Sequence[Rule],
    strategy: Strategy,
    why_irregular: Callable[[Cycle], str | None],
    probe: Probe,
) -> Iterator[Choice]:
    """A choice for each rule. `probe` is for the program that they belong to."""
    dependencies = probe.space.dependencies
    candidates = {}
    for rule in rules:
        cycles = dependencies.cycles(rule)
        if not predicates_in([rule.head, *rule.body]) & dependencies.guessed:
            yield Choice(rule, False, "gringo evaluates it to facts")
        elif cycles and strategy.cycles == TIGHT:
            yield Choice(rule, False, "it is on a positive cycle")
        elif form := _slower_growing(rule, strategy, why_irregular, dependencies):
            candidates[rule] = form
            if cycles:  # its own size cannot be found out by grounding it
                probe.approximate(rule)
        else:
            yield Choice(rule, False, "no decoupled form grows more slowly")
    for rule in dependencies.bottom_up(candidates):
        choice = _estimate(candidates[rule], probe)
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


def _estimate(form: Form, probe: Probe) -> Choice:
    rule = form.rule
    domains = Domains(rule, probe.space, narrow=True)
    counts = {name: probe.count([name], domains.bind([name]), rule) for name in domains.variables}
    if None in counts.values():
        return Choice(rule, False, "its size depends on a script or on another #program part")
    values = {name: count or 0 for name, count in counts.items()}
    usual = _instances(rule, values, probe)
    decoupled = form.size(values.__getitem__)
    reason = f"about {usual:,} ground rules as it is and {decoupled:,} decoupled"
    return Choice(rule, usual > MIN_GAIN * decoupled, reason)


def _instances(rule: Rule, values: dict[str, int], probe: Probe) -> int:
    """The size of the join, taking the literals to be independent of each other."""
    if 0 in values.values():
        return 0
    size = 1.0
    columns: dict[str, list[int]] = {name: [] for name in values}
    for literal in positive_atoms(rule.body):
        names = sorted(matched(literal.atom))
        size *= _count(literal, names, rule, probe)
        for name in names:
            columns[name].append(max(_count(literal, [name], rule, probe), 1))
        # An argument such as `T+1` is one more condition on the join.
        for term in literal.atom.arguments:
            if not matched(term) and variables(term):
                size /= max(values[name] for name in variables(term))
    for name, column in columns.items():
        size *= 1 / prod(sorted(column)[1:]) if column else values[name]
    orderings = 0
    for comparison in rule.body:
        if isinstance(comparison, Comparison) and (names := variables(comparison)):
            widest = max(values[name] for name in names)
            relation = comparison.relations[0]
            if relation == "=" and not comparison.sign:
                size /= 1 if contains(comparison, Kind.INTERVAL) else widest
            elif relation == "!=":
                size *= 1 - 1 / max(widest, 2)
            else:
                orderings += len(comparison.relations)
    size /= prod(range(2, min(orderings, len(values) - 1) + 2))
    ceiling = prod(values[name] for name in _open_variables(rule, probe.space.dependencies))
    return round(min(size, ceiling))


def _count(literal: Literal, names: list[str], rule: Rule, probe: Probe) -> int:
    return probe.count(names, [Literal(loosen(literal.atom, names))], rule) or 0
