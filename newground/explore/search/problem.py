"""What to search and what was found, as plain data."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from newground.execute.jobs import Failure
from newground.firstorder.claims import Attempt
from newground.options import Comparison
from newground.phrases import listed
from newground.results import Result
from newground.syntax.program import Program
from newground.syntax.rules import Signature

Place = tuple[Signature, int]
"""An argument of a predicate, from 0."""
Setting = tuple[tuple[str, int], ...]
"""Values for the constants that have none."""


class Problem(NamedTuple):
    left: Program
    right: Program
    comparison: Comparison = Comparison()
    inputs: tuple[Signature, ...] | None = None
    """None stands for the predicates in no head."""
    assumptions: Program | None = None
    like: tuple[Program, ...] = ()
    """Real instances. What they have in common is assumed."""
    max_size: int | None = None
    """None follows the programs' bounds."""
    values: tuple[str, ...] = ()
    """Terms for the domain, besides those that the programs suggest."""
    integers: tuple[str, ...] = ()
    """Constants that range over the integers, besides those that the rules compute with."""
    strong: bool = False


class Instance(NamedTuple):
    facts: tuple[str, ...]
    setting: Setting = ()

    @property
    def statements(self) -> list[str]:
        definitions = (f"#const {name}={value}." for name, value in self.setting)
        return [*definitions, *(f"{fact}." for fact in self.facts)]


class Values(NamedTuple):
    """What some arguments range over."""

    places: tuple[Place, ...]
    integers: tuple[int, ...]
    terms: tuple[str, ...] = ()
    interchangeable: tuple[int, ...] = ()
    """Integers that no rule can tell apart."""

    def within(self, size: int) -> str:
        """
        >>> Values((), (-1, 1, 2, 3, 18), ("red",)).within(3)
        'at most 3 of the integers -1, 1..3, 18 and any of the terms red'
        """
        share = f"at most {size} of " if size < len(self.integers) else ""
        parts = [f"{share}the integers {_ranges(self.integers)}"] if self.integers else []
        parts += [f"any of the terms {listed(self.terms)}"] if self.terms else []
        return " and ".join(parts) or "no values"


class Domain(NamedTuple):
    """The instances with at most `size` of the integers of each sort, and any of its terms."""

    size: int
    sorts: tuple[Values, ...] = ()
    constants: tuple[tuple[str, tuple[int, ...]], ...] = ()

    def __str__(self) -> str:
        groups: dict[str, list[str]] = {}
        for values in self.sorts:
            names = (
                f"argument {i + 1} of {p}" if p.arity > 1 else str(p) for p, i in values.places
            )
            groups.setdefault(values.within(self.size), []).extend(names)
        parts = [f"{text} in {', '.join(own)}" for text, own in groups.items()]
        parts = parts if len(groups) > 1 else list(groups)
        parts += (f"{_ranges(sorted(own))} for {name}" for name, own in self.constants)
        return "; ".join(parts) or "no values"


def _ranges(numbers: Iterable[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return listed([f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs])


class Finding(NamedTuple):
    """How far the search and the proof have come. A worker hands it out after each step."""

    inputs: tuple[Signature, ...] = ()
    constants: tuple[str, ...] = ()
    """Those with no value."""
    compared: list[str] | None = None
    warnings: tuple[str, ...] = ()
    learnt: tuple[str, ...] = ()
    """The assumptions that the real instances gave."""
    attempt: Attempt | None = None
    """The latest at a proof."""
    covered: Domain | None = None
    """The largest domain on which there is no difference."""
    is_complete: bool = False
    """Whether that is the last size."""
    is_exhaustive: bool = False
    """Whether there are no other instances at all."""
    has_instances: bool = False
    """Whether the assumptions are known to admit one."""
    has_answer_sets: bool = False
    needs_facts: bool = False
    """Whether grounding a free choice of inputs did not end, so that instances go one by one."""
    instance: Instance | None = None
    """An ordinary check has found a difference on it."""
    statements: tuple[str, ...] = ()
    """That instance, or the added program that it stands for."""
    is_irreducible: bool = False
    is_smallest: bool = False
    result: Result | None = None
    """That check, if it has its explanation already."""
    failure: Failure | None = None

    @property
    def is_proved(self) -> bool:
        return self.attempt is not None and self.attempt.is_proof

    @property
    def holds_for_all(self) -> bool:
        """Whether there are instances, and the sides are known to agree on each."""
        return self.has_instances and (self.is_proved or (self.is_complete and self.is_exhaustive))

    @property
    def text(self) -> str:
        return "".join(f"{statement}\n" for statement in self.statements)
