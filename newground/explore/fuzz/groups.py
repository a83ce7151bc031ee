"""Failures that look like one fault."""

import re
from dataclasses import dataclass, field

from newground.explore.shrink import FailureKind, Sample, Shrinker, kind_of
from newground.explore.shrink.cuts import OPERATORS, RELATIONS, TOKEN
from newground.results import Result

_SYMBOLS = {*RELATIONS, *OPERATORS, "not", "_", "{", ";", ":", ":~", "|"}


@dataclass(frozen=True)
class Finding:
    """One check that failed."""

    index: int
    mode: str
    sample: Sample
    result: Result

    @property
    def kind(self) -> FailureKind:
        return kind_of(self.result, self.sample.instance + self.sample.encoding)


@dataclass
class Group:
    """The first finding of a fault, and its shrunk form."""

    first: Finding
    shrinker: Shrinker
    modes: list[str]
    """Those in which the shrunk case fails in this way."""
    programs: set[int] = field(default_factory=set)

    def explains(self, finding: Finding, sample: Sample) -> bool:
        """Whether the finding fails alike, and `sample` has all that the shrunk case is made of."""
        if finding.mode not in self.modes or finding.kind != self.first.kind:
            return False
        # A hang is not shrunk, and an error's message says more than its program.
        return finding.kind.verdict != "different" or (
            constructs(self.shrinker.sample) <= constructs(sample)
        )


def constructs(sample: Sample) -> set[str]:
    """The keywords and operators of the encoding."""
    code = "".join(each.code for each in sample.statements if each.in_encoding)
    found = {token for token in TOKEN.findall(code) if token in _SYMBOLS or token[0] == "#"}
    return found.union(["not not"] if re.search(r"\bnot\s+not\b", code) else ())
