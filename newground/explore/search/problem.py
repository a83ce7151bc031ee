"""What to search and what was found, as plain data."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from newground.execute.checks import Check
from newground.execute.jobs import Failure
from newground.options import Comparison
from newground.phrases import listed
from newground.solver.parsing import parse
from newground.syntax.program import Program
from newground.syntax.rules import Signature

Facts = tuple[str, ...]
"""An instance, as the texts of its atoms."""


def as_text(facts: Facts) -> str:
    return "".join(f"{fact}.\n" for fact in facts)


class Problem(NamedTuple):
    left: Program
    right: Program
    inputs: tuple[Signature, ...]
    comparison: Comparison
    max_size: int
    assumptions: Program | None = None
    values: tuple[str, ...] = ()
    """Terms for the domain, besides those that the programs mention."""
    names: tuple[str, str] = ("left", "right")

    @property
    def sizes(self) -> range:
        """Inputs without arguments need no domain."""
        return range(self.max_size + 1 if any(each.arity for each in self.inputs) else 1)

    def check_on(self, facts: Facts, explain: bool) -> Check:
        """The ordinary check of both programs on one instance."""
        instance = parse(as_text(facts), "<instance>")
        return Check(
            left=self.left,
            right=self.right,
            instance=instance,
            comparison=replace(self.comparison, explain=explain),
        )


class Domain(NamedTuple):
    """The instances that use at most `size` of the integers, and any of the other terms."""

    size: int
    integers: tuple[int, ...]
    terms: tuple[str, ...] = ()

    def __str__(self) -> str:
        """
        >>> print(Domain(3, (-1, 1, 2, 3, 18), ("red",)))
        at most 3 of the integers -1, 1..3, 18 and any of the terms red
        """
        share = f"at most {self.size} of " * (self.size < len(self.integers))
        parts = [f"{share}the integers {_ranges(self.integers)}"] if self.size else []
        parts += [f"any of the terms {listed(self.terms)}"] if self.terms else []
        return " and ".join(parts) or "no values"


def _ranges(numbers: Iterable[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return listed([f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs])


class Finding(NamedTuple):
    """How far a search has come."""

    covered: Domain | None = None
    """The largest domain on which there is no difference."""
    instance: Facts | None = None
    """An ordinary check has found a difference on it."""
    is_irreducible: bool = False
    is_smallest: bool = False
    has_instances: bool = False
    """Whether the assumptions admit an instance of the covered domain."""
    has_answer_sets: bool = False
    compared: list[str] | None = None
    warnings: tuple[str, ...] = ()
    failure: Failure | None = None

    @property
    def is_final(self) -> bool:
        return self.instance is not None or self.failure is not None
