"""What holds for all atoms of a recursive predicate, such as that each reached vertex is a node.

An edit often drops a literal that only such an invariant makes redundant. It is proved by
induction: if no rule derives a violating atom from atoms that comply, then the answer set without
its violating atoms satisfies the program. Since answer sets are minimal, it has none.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from newground.firstorder.flow import Flow, places
from newground.firstorder.formulas import Translator
from newground.firstorder.normal import definitions, head_atom, key, missing_from, predicates_of
from newground.firstorder.obligations import Formulas, Obligation, Predicates, Theory
from newground.firstorder.smt import Effort
from newground.syntax.dependencies import Dependencies
from newground.syntax.rules import (
    Comparison,
    Literal,
    Rule,
    Signature,
    Simple,
    atom,
    compare,
    negate,
    predicates_in,
)
from newground.syntax.terms import ANONYMOUS, function, is_plain, loosen, matched, rename, variables

_MOST_CANDIDATES = 16


class Invariant(NamedTuple):
    """Each true atom that matches one of the patterns satisfies the literal."""

    patterns: tuple[Literal, ...]
    literal: Simple

    @property
    def constraints(self) -> list[Rule]:
        return [Rule(None, (pattern, negate(self.literal))) for pattern in self.patterns]


def candidates(rules: Sequence[Rule], other: Sequence[Rule]) -> list[Invariant]:
    """For the answer sets of `rules`, from the literals of the rules that differ."""
    changed = [*missing_from(rules, other), *missing_from(other, rules)]
    dependencies = Dependencies(rules)
    known, found = predicates_of(rules), {}
    for each in (*_direct(changed, dependencies), *_by_sort(changed, rules, dependencies)):
        own = predicates_in(each.patterns)
        reads = predicates_in([each.literal])
        can_induct = all(head_atom(rule) for p in own for rule in dependencies.defining[p])
        if own and can_induct and reads <= known and reads.isdisjoint(own):
            found[tuple(map(key, each.constraints))] = each
    return list(islice(found.values(), _MOST_CANDIDATES))


def _simple_literals(rule: Rule) -> list[Simple]:
    return [x for x in rule.body if isinstance(x, Literal | Comparison) and is_plain(x)]


def _direct(changed: Sequence[Rule], dependencies: Dependencies) -> Iterator[Invariant]:
    """A literal that stands beside a recursive atom, and has no other variables."""
    for rule in changed:
        for each in (x for x in rule.body if isinstance(x, Literal) and not x.sign):
            for literal in (
                _simple_literals(rule) if dependencies.cycle_of(*each.signatures) else ()
            ):
                if (wanted := variables(literal)) and matched(each.atom).issuperset(wanted):
                    yield Invariant((Literal(loosen(each.atom, wanted)),), literal)


def _by_sort(
    changed: Sequence[Rule], rules: Sequence[Rule], dependencies: Dependencies
) -> Iterator[Invariant]:
    """That a domain predicate has the values of all arguments of its sort, around a cycle."""
    literals = (x for rule in changed for x in _simple_literals(rule))
    domains = sorted(p for p in predicates_in(literals, positive=True) if p.arity == 1)
    below = sorted(dependencies.below(predicates_of(changed), ()))
    cycles = dict.fromkeys(filter(None, map(dependencies.cycle_of, below)))
    flow = Flow([*rules, *changed] if cycles and domains else ())
    for domain in domains:
        for cycle in cycles:
            patterns = tuple(
                atom(p.name, *("X" if i == index else ANONYMOUS for i in range(p.arity)))
                for p, index in places(sorted(cycle))
                if flow.sort(p, index) is flow.sort(domain, 0)
            )
            yield Invariant(patterns, atom(domain.name, "X"))


class Induction:
    """The obligations for an invariant. "Here" are the atoms that comply."""

    def __init__(self, invariant: Invariant, rules: Sequence[Rule], theory: Theory) -> None:
        self._invariant, self._theory = invariant, theory
        self._definitions = definitions(rules)
        self._here: Predicates = frozenset(predicates_in(invariant.patterns))

    def obligations(self) -> list[Obligation]:
        found = []
        for constraint in self._invariant.constraints:
            pattern, violation = rename(
                constraint, {x: f"{x}##" for x in variables(constraint)}
            ).body
            assert isinstance(pattern, Literal)
            for rule in self._definitions.get(pattern.signatures[0], ()):
                head = head_atom(rule)
                assert head is not None
                derived, wanted = (function("", *x.atom.arguments) for x in (head, pattern))
                body = (*rule.body, compare(derived, "=", wanted), violation)
                found.append(Obligation(rule.derive(None, body), self._here))
        return found

    def premises(
        self, obligation: Obligation, formulas: Formulas, effort: Effort
    ) -> tuple[list[str], set[Signature]]:
        premises, reached = self._theory.window(predicates_of([obligation.rule]), formulas, effort)
        premises += (formulas.of(Translator.subset, self._here, p) for p in sorted(self._here))
        premises += (
            formulas.of(Translator.rule, self._here, c) for c in self._invariant.constraints
        )
        return premises, reached
