"""All valid instances within a bound, as the answer sets of a program.

That program has fresh copies of the input predicates. So the assumptions see the instance alone,
and an input that a program also derives is still told from one that was given.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from newground.explore.search.problem import Domain, Facts, as_text
from newground.solver.grounding import answer_sets
from newground.solver.symbols import parse_term
from newground.syntax.rules import Rule, Signature, atom, predicates_in, prefixed, with_prefix


class Bound(NamedTuple):
    domain: Domain
    values: int | None = None
    """At most so many distinct values, of any kind."""
    facts: int | None = None


class Space:
    def __init__(self, inputs: Sequence[Signature], assumptions: Sequence[Rule], prefix: str):
        self._prefix, self._copy = prefix, f"{prefix}given_"
        rules = [with_prefix(rule, self._copy) for rule in assumptions]
        self._assumptions = "".join(f"{rule}\n" for rule in rules)
        self._copies = [Signature(prefixed(name, self._copy), arity) for name, arity in inputs]
        self._patterns = [atom(name, *(f"X{i}" for i in range(arity))) for name, arity in inputs]
        self._helpers = predicates_in(x for rule in rules for x in (rule.head, *rule.body))

    @property
    def predicates(self) -> list[Signature]:
        """Those of the rules from `choice`."""
        own = (Signature(self._prefix + name, 1) for name in ("value", "used"))
        return sorted({*self._copies, *self._helpers, *own})

    def choice(self, bound: Bound) -> str | None:
        """Rules that give a program any one of the instances; None if there is no instance."""
        rules = self._generator(bound)
        if self._assumptions:
            # An atom that no valid instance has could still make grounding endless.
            possible = list(self._solve(rules, "--enum-mode=brave"))
            if not possible:
                return None
            rules = self._generator(bound, possible[-1])
        return rules + "".join(f"{p} :- {self._copy_of(p)}.\n" for p in self._patterns)

    def instances(self, bound: Bound) -> Iterator[Facts]:
        """Each instance, those with fewer facts first."""
        rules = self._generator(bound)
        for facts in count():
            if next(self._solve(f"{rules}:- {self._fact_count} < {facts}."), None) is None:
                return
            yield from self._solve(f"{rules}:- {self._fact_count} != {facts}.", "--project=project")

    def admits(self, facts: Facts) -> bool:
        if not self._assumptions:
            return True
        given = as_text(tuple(map(self._copy_of, facts)))
        return next(self._solve(given + self._assumptions), None) is not None

    def instance_in(self, atoms: Iterable[str]) -> Facts:
        """The instance that an answer set was given."""
        copies = (parse_term(a) for a in atoms if a.lstrip("-").startswith(self._copy))
        return tuple(
            str(symbol).replace(self._copy, "", 1)
            for symbol in sorted(copies, key=lambda s: (s.name, s))
            if ("-" * symbol.negative + symbol.name, len(symbol.arguments)) in self._copies
        )

    def _copy_of(self, literal: object) -> str:
        return prefixed(str(literal), self._copy)

    @property
    def _fact_count(self) -> str:
        elements = (
            f"{','.join(map(str, (index, *pattern.atom.arguments)))} : {self._copy_of(pattern)}"
            for index, pattern in enumerate(self._patterns)
        )
        return f"#count{{ {'; '.join(elements)} }}"

    def _generator(self, bound: Bound, possible: Facts | None = None) -> str:
        value, used, domain = f"{self._prefix}value", f"{self._prefix}used", bound.domain
        lines = [f"{value}({each})." for each in (*domain.integers, *domain.terms)]
        # Mentioning both lets them be compared in every bound.
        lines.append(f"{used}(X) :- {value}(X), #false.")
        limits = []
        if domain.size < len(domain.integers):
            integers = f"{used}(X), {domain.integers[0]} <= X <= {domain.integers[-1]}"
            limits.append(f":- #count{{ X : {integers} }} > {domain.size}.")
        if bound.values is not None:
            limits.append(f":- #count{{ X : {used}(X) }} > {bound.values}.")
        for pattern in self._patterns:
            copy, variables = self._copy_of(pattern), pattern.atom.arguments
            if possible is None:
                lines.append(f"{{ {copy} }} :- {', '.join(f'{value}({x})' for x in variables)}.")
            lines += (f"{used}({x}) :- {copy}." for x in variables if limits)
        lines += (f"{{ {self._copy_of(fact)} }}." for fact in possible or ())
        if bound.facts is not None:
            limits.append(f":- {self._fact_count} > {bound.facts}.")
        return "\n".join([*lines, *limits, self._assumptions])

    def _solve(self, rules: str, *options: str) -> Iterator[Facts]:
        # Plain projection skips names that start with an underscore.
        shows = "".join(f"#show {copy}. #project {copy}.\n" for copy in self._copies)
        return map(self.instance_in, answer_sets(f"{rules}#show. {shows}", *options))
