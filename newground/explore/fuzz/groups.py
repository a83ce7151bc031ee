"""Failures that look like one fault."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from newground.explore.shrink import FailureKind, Sample, Shrinker, kind_of
from newground.explore.shrink.cuts import OPERATORS, RELATIONS, TOKEN
from newground.results import Result
from newground.syntax.rules import FUNCTIONS

_PUNCTUATION = {"{", ";", ":"}
_SYMBOLS = {*RELATIONS, *OPERATORS, *_PUNCTUATION, "not", "_", ":~", "|"}


@dataclass(frozen=True)
class Finding:
    """One check that failed."""

    index: int
    mode: str
    sample: Sample
    result: Result

    @property
    def kind(self) -> FailureKind:
        """One fault can both add and lose answer sets, so the direction does not count here."""
        if self.result.verdict == "different":
            return FailureKind("different")
        return kind_of(self.result, self.sample.instance + self.sample.encoding)


@dataclass
class Group:
    """The first finding of a fault, and its shrunk form."""

    first: Finding
    shrinker: Shrinker
    modes: list[str]
    """Those in which the shrunk case fails in this way."""
    programs: set[int]
    suspects: set[str] = field(default_factory=set)
    """The constructs that a difference needs. An error's message says more than its program."""

    def is_like(self, finding: Finding) -> bool:
        return finding.mode in self.modes and finding.kind == self.first.kind

    def explains(self, finding: Finding) -> bool:
        """Whether the finding is not worth shrinking."""
        if finding.result.verdict != "different":
            return self.is_like(finding)
        return self.is_like(finding) and set() < self.suspects <= constructs(finding.sample)

    def absorb(self, other: "Group") -> bool:
        """Take in a group that needs some more or some less of the constructs, or half the same."""
        common = self.suspects & other.suspects
        is_nested = bool(common) and common in (self.suspects, other.suspects)
        is_close = 2 * len(common) >= len(self.suspects | other.suspects)
        if not self.is_like(other.first) or not (is_nested or is_close):
            return False
        self.suspects = common
        self.programs |= other.programs
        return True


def constructs(sample: Sample) -> set[str]:
    """The keywords and operators of the encoding."""
    code = "".join(s.code for s in sample.statements if s.in_encoding and not s.is_header)
    found = {token for token in TOKEN.findall(code) if token in _SYMBOLS or token[0] == "#"}
    return found.union(["not not"] if re.search(r"\bnot\s+not\b", code) else ())


def suspects_in(sample: Sample) -> set[str]:
    """The constructs of a shrunk case, without the punctuation that any aggregate has."""
    found = constructs(sample)
    return found if found.isdisjoint(FUNCTIONS) else found - _PUNCTUATION


def swaps(sample: Sample) -> Iterator[tuple[str, Sample]]:
    """The case with another relation or function. If it still differs, the first was incidental."""
    present = constructs(sample)
    for family, others in ((RELATIONS, ("=", "!=", "<", ">")), (FUNCTIONS, FUNCTIONS[:4])):
        for old in (token for token in family if token in present):
            for new in [token for token in others if token != old][:3]:
                yield old, _swap(sample, old, new)


def _swap(sample: Sample, old: str, new: str) -> Sample:
    edit = {}
    for at, each in enumerate(sample.statements):
        if each.in_encoding:
            edit[at] = each.replace((m for m in TOKEN.finditer(each.code) if m[0] == old), new)
    return sample.edited(edit)
