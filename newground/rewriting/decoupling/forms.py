"""The ways to decouple one rule, and the size that each grounds to."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import prod

from newground.options import WITNESS, Strategy
from newground.syntax.dependencies import Cycle
from newground.syntax.rules import BodyLiteral, Rule, global_variables, predicates_in
from newground.syntax.terms import variables

NOMINAL_DOMAIN = 100
"""How many values a variable is taken to have, where only growth matters."""


@dataclass(frozen=True)
class Form:
    """`HEAD :- classical, b(shared).` is grounded as usual; `b(shared) :- decoupled.` is not."""

    rule: Rule
    decoupled: tuple[BodyLiteral, ...]
    classical: tuple[BodyLiteral, ...]
    foundedness: str
    """`guess`, `saturation` or `witness`."""
    cycle: Cycle

    @cached_property
    def _globals(self) -> list[str]:
        return global_variables(self.rule.body)

    def globals_in(self, nodes: Iterable[object]) -> list[str]:
        occurring = variables(tuple(nodes))
        return [name for name in self._globals if name in occurring]

    @cached_property
    def shared(self) -> list[str]:
        outside = self.globals_in([self.rule.head, *self.classical])
        return [name for name in self.globals_in(self.decoupled) if name in outside]

    @property
    def has_no_join(self) -> bool:
        """Whether one literal, or the guess, has all variables, so that nothing grounds larger."""
        names = set(self.globals_in(self.decoupled))
        groups = [self.shared, *(self.globals_in([literal]) for literal in self.decoupled)]
        return any(map(names.issubset, groups))

    def size(self, values: Callable[[str], int] = lambda _: NOMINAL_DOMAIN) -> int:
        """The number of ground rules, given the number of values of each variable."""

        def product(*groups: Iterable[str]) -> int:
            return prod(map(values, set().union(*groups)))

        tests = [self.globals_in([literal]) for literal in self.decoupled]
        picked, shared = self.globals_in(self.decoupled), self.shared
        size = sum(map(product, tests)) + sum(6 * values(name) + 4 for name in picked)
        if self.rule.head is None:
            return size
        size += 2 * product(shared) + product(self.globals_in([self.rule.head, *self.classical]))
        witnesses = sum(product(shared, [name]) for name in picked if name not in shared)
        # A test of one witness alone goes into the rule that chooses it.
        apart = [test for test in tests if len(set(test).difference(shared)) != 1 or self.cycle]
        if self.foundedness == "saturation":
            return size + 3 * witnesses + sum(product(test) + product(shared) for test in apart)
        return size + 2 * witnesses + sum(product(shared, test) for test in apart)


def forms(
    rule: Rule, cycle: Cycle, strategy: Strategy, one_instance_suffices: bool
) -> Iterator[Form]:
    """The exact forms that the strategy allows. `cycle` is what passes through the rule's body."""
    if cycle and one_instance_suffices and strategy.cycles in ("auto", WITNESS):
        yield Form(rule, rule.body, (), WITNESS, cycle)
        if strategy.cycles == WITNESS:
            return
    classical = dict.fromkeys(x for x in rule.body if predicates_in([x], positive=True) & cycle)
    if decoupled := tuple(x for x in rule.body if x not in classical):
        for foundedness in ("guess", "saturation"):
            if strategy.foundedness in ("auto", foundedness):
                yield Form(rule, decoupled, tuple(classical), foundedness, frozenset())
