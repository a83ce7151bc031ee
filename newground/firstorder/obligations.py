"""What must hold for the candidate of a cut to be an answer set, and the premises for it.

The candidate must satisfy each rule that only the target has. It must also be minimal. If it were
not, some subset that differs from it within one positive component would satisfy the target. That
subset cannot satisfy the source, whose answer set is minimal. So it is enough to show that it does
satisfy each rule that only the source has.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from newground.firstorder.claims import Unsupported
from newground.firstorder.cuts import Cut
from newground.firstorder.formulas import Translator
from newground.firstorder.normal import definitions, head_atom, missing_from, predicates_of
from newground.firstorder.smt import Effort
from newground.syntax.dependencies import Dependencies
from newground.syntax.graphs import components, reachable
from newground.syntax.rules import Aggregate, Element, Literal, Rule, Signature, derived_predicates
from newground.syntax.rules import predicates_in as predicates_in_nodes

Predicates = frozenset[Signature]


class Obligation(NamedTuple):
    """That the rule holds in the candidate, or in any subset that differs from it only `here`."""

    rule: Rule
    here: Predicates = frozenset()


class Formulas:
    """Translates each premise once. One that has no formula is left out, which is sound."""

    def __init__(self, there: Translator) -> None:
        self._there = there
        self._known: dict[tuple[object, ...], str] = {}

    def of(self, form: Callable[..., str], here: Predicates, *arguments: object) -> str:
        key = (form, here, *arguments)
        if key not in self._known:
            try:
                self._known[key] = form(self._reader(here), *arguments)
            except Unsupported:
                self._known[key] = "true"
        return self._known[key]

    def goal(self, obligation: Obligation) -> str:
        key = tuple(obligation)
        if key not in self._known:
            self._known[key] = f"(not {self._reader(obligation.here).rule(obligation.rule)})"
        return self._known[key]

    def _reader(self, here: Predicates) -> Translator:
        return self._there.within(here) if here else self._there

    def holding(
        self, signature: Signature, rules: Sequence[Rule], here: Predicates, forward: bool
    ) -> Iterator[str]:
        """That the rules for a predicate hold."""
        for rule in rules:
            if head_atom(rule) is None:
                yield self.of(Translator.rule, here, rule)
            elif here or isinstance(rule.head, Literal):
                yield self.of(Translator.sufficient, here, signature, (rule,))
                if forward and rule.body:
                    yield self.of(Translator.rule, here, rule, True)


class Theory:
    """Rules that the answer set satisfies, with each atom supported unless it is `free`."""

    def __init__(
        self,
        rules: Sequence[Rule],
        free: Callable[[Signature], bool],
        helpers: Iterable[Signature] = (),
    ) -> None:
        self._free, self._helpers = free, set(helpers)
        self._definitions = {p: tuple(own) for p, own in definitions(rules).items()}
        self._reads = {p: predicates_of(own) for p, own in self._definitions.items()}
        self._unfolding = {p: self._reads[p] for p in self._helpers if p in self._reads}
        self._constraints = [
            (rule, self._unfolded(predicates_of([rule])))
            for rule in rules
            if not derived_predicates(rule)
        ]

    def _unfolded(self, predicates: Iterable[Signature]) -> set[Signature]:
        return reachable(predicates, self._unfolding)

    def window(
        self, start: Iterable[Signature], formulas: Formulas, effort: Effort
    ) -> tuple[list[str], set[Signature]]:
        """The premises near some predicates, and all predicates that these mention."""
        reached = self._unfolded(start)
        defined: set[Signature] = set()
        constraints: list[Rule] = []
        for _ in range(effort.radius):
            if effort.forward:  # then the rules that read a predicate say something about it
                reached.update(
                    [p for p, reads in self._reads.items() if not reads.isdisjoint(reached)]
                )
            defined = set(reached)
            near = [(r, ps) for r, ps in self._constraints if not ps or not ps.isdisjoint(defined)]
            constraints = [rule for rule, _ in near]
            reached.update(*(ps for _, ps in near), *(self._reads.get(p, ()) for p in defined))
            if (reached := self._unfolded(reached)) == defined:
                break
        there: Predicates = frozenset()
        premises = [formulas.of(Translator.rule, there, rule) for rule in constraints]
        for each in sorted(defined | (reached & self._helpers)):
            rules = self._definitions.get(each, ())
            premises += formulas.holding(
                each, rules, there, effort.forward or each in self._helpers
            )
            if not self._free(each):
                premises.append(formulas.of(Translator.necessary, there, each, rules))
        return premises, reached


class Inclusion:
    """The obligations for: each answer set of the source gives one of the target."""

    def __init__(self, cut: Cut, inputs: Predicates, assumed: Sequence[Rule]) -> None:
        self._cut = cut
        self._source, self._target = definitions(cut.source), definitions(cut.target)
        derived = [r for p in sorted(cut.target_helpers) for r in self._target.get(p, ())]
        self._helpers = cut.source_helpers | cut.target_helpers | cut.guesses
        self._theory = Theory(
            [*cut.source, *derived, *assumed],
            inputs.__contains__,
            self._helpers | (definitions(assumed).keys() - inputs),
        )

    def obligations(self) -> list[Obligation]:
        source, target, source_helpers, target_helpers, _ = self._cut
        found = [
            Obligation(rule)
            for rule in missing_from(source, target)
            if derived_predicates(rule).isdisjoint(target_helpers) and not _is_choice(rule)
        ]
        dependencies = Dependencies(target)
        for rule in missing_from(target, source):
            heads = sorted(derived_predicates(rule) - source_helpers)
            cycles = dict.fromkeys(dependencies.cycle_of(p) or frozenset([p]) for p in heads)
            found += (Obligation(rule, cycle | self._helpers_above(cycle)) for cycle in cycles)
        return found

    def _helpers_above(self, cycle: Predicates) -> set[Signature]:
        """The source's helpers that are derived anew in the subset. The others keep their atoms."""
        rules = {p: self._source.get(p, []) for p in sorted(self._cut.source_helpers)}
        reads = {
            p: predicates_in_nodes((x for r in own for x in r.body), positive=True)
            for p, own in rules.items()
        }
        above = set(cycle)
        for group in components(reads):
            own = [rule for p in group for rule in rules[p]]
            nested = (x for r in own for x in r.body if isinstance(x, Aggregate | Element))
            has_least_model = all(map(head_atom, own)) and predicates_in_nodes(nested).isdisjoint(
                group
            )
            if has_least_model and any(not reads[p].isdisjoint(above) for p in group):
                above.update(group)
        return above - cycle

    def premises(
        self, obligation: Obligation, formulas: Formulas, effort: Effort
    ) -> tuple[list[str], set[Signature]]:
        here, premises = obligation.here, []
        start = predicates_of([obligation.rule])
        for each in sorted(here):
            premises.append(formulas.of(Translator.subset, here, each))
            if each in self._cut.source_helpers:
                rules = tuple(self._source.get(each, ()))
                premises.append(formulas.of(Translator.necessary, here, each, rules))
            else:
                rules = tuple(self._target.get(each, ()))
            is_helper = each in self._helpers
            premises += formulas.holding(each, rules, here, effort.forward or is_helper)
            if is_helper or effort.forward or each in derived_predicates(obligation.rule):
                start |= predicates_of(rules)
        near, reached = self._theory.window(start, formulas, effort)
        return premises + near, reached


class Entailment:
    """The obligations for: whatever satisfies the source in here-and-there satisfies the target."""

    def __init__(self, source: Sequence[Rule], target: Sequence[Rule]) -> None:
        self._source, self._target = source, target
        self._definitions = definitions(source)
        self._theory = Theory(source, lambda _: True)

    def obligations(self) -> list[Obligation]:
        rules = missing_from(self._source, self._target)
        everything = frozenset(predicates_of([*self._source, *self._target]))
        return [
            *(Obligation(rule) for rule in rules if not _is_choice(rule)),
            *(Obligation(rule, everything) for rule in rules if derived_predicates(rule)),
        ]

    def premises(
        self, obligation: Obligation, formulas: Formulas, effort: Effort
    ) -> tuple[list[str], set[Signature]]:
        premises, reached = self._theory.window(predicates_of([obligation.rule]), formulas, effort)
        for each in sorted(reached & obligation.here):
            premises.append(formulas.of(Translator.subset, obligation.here, each))
            rules = self._definitions.get(each, ())
            premises += formulas.holding(each, rules, obligation.here, effort.forward)
        return premises, reached


def _is_choice(rule: Rule) -> bool:
    """Every set of atoms satisfies one."""
    return isinstance(rule.head, Aggregate) and head_atom(rule) is not None
