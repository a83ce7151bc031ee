"""What is to be proved, and how an attempt ended, as plain data."""

from typing import NamedTuple

from newground.syntax.rules import Rule, Signature
from newground.syntax.terms import Term

LEFT, RIGHT = 0, 1


class Assumption(NamedTuple):
    """Something that a proof may assume about instances, if it says so."""

    constraint: Rule
    meaning: str
    zero_at: tuple[Signature, int] | None = None
    """The argument in which it demands the value 0."""

    def __str__(self) -> str:
        return f"{self.constraint}  % {self.meaning}"


class Claim(NamedTuple):
    """On every valid instance, both sides have the same answer sets, as far as compared.

    The rules are safe, and have the values of their constants written out. The terms of `#show`
    statements among them are compared too.
    """

    sides: tuple[tuple[Rule, ...], tuple[Rule, ...]]
    inputs: frozenset[Signature] = frozenset()
    compared: frozenset[Signature] = frozenset()
    assumed: tuple[Rule, ...] = ()
    """A valid instance is the inputs in an answer set of these rules and some facts."""
    optional: tuple[Assumption, ...] = ()
    integers: frozenset[str] = frozenset()
    """Constants that range over all integers."""
    integers_or_names: frozenset[str] = frozenset()
    """Constants that may also stand for themselves."""
    costs: bool = True
    externals_are_inputs: bool = True
    strong: bool = False
    """Whatever rules are added to both sides. All predicates are then compared."""
    sources: tuple[int, ...] = (LEFT, RIGHT)
    """The sides whose answer sets the other must have, at the same best cost."""
    only_costs: tuple[int, ...] = ()
    """Those among them for which any answer set of the same cost will do."""


class Unproved(NamedTuple):
    place: str
    reason: str


class Hint(NamedTuple):
    """Part of an instance on which an obligation may fail. Only a check can tell."""

    facts: tuple[Term, ...]
    constants: tuple[tuple[str, int], ...] = ()


class Attempt(NamedTuple):
    unproved: tuple[Unproved, ...]
    needed: tuple[Assumption, ...] = ()
    """The optional assumptions that the proof rests on."""
    hints: tuple[Hint, ...] = ()

    @property
    def is_proof(self) -> bool:
        return not self.unproved


class Unsupported(Exception):
    """A construct that has no formula here. The message names it."""
