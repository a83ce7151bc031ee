"""Failures that look like one fault."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from newground.explore.shrink import FailureKind, Sample, Shrinker, kind_of
from newground.explore.shrink.samples import Piece
from newground.results import Result

_RELATIONS = ("=", "!=", "<", ">", "<=", ">=", "==", "<>")
_FUNCTIONS = ("#count", "#sum", "#sum+", "#min", "#max")
_OPERATORS = ("..", "+", "-", "*", "/", "\\", "**", "&", "?", "^", "~", "@", "|")
_PUNCTUATION = {"{", ";", ":"}
_SYMBOLS = {*_RELATIONS, *_OPERATORS, *_PUNCTUATION, "not", "_", ":~"}
_APART = str.maketrans({"#": " #", "{": " { ", ";": " ; "} | dict.fromkeys("}()[],", " "))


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
    return {token.text for token in _tokens(sample)}


def suspects_in(sample: Sample) -> set[str]:
    """The constructs of a shrunk case, without the punctuation that any aggregate has."""
    found = constructs(sample)
    return found if found.isdisjoint(_FUNCTIONS) else found - _PUNCTUATION


def swaps(sample: Sample) -> Iterator[tuple[str, Sample]]:
    """The case with another relation or function. If it still differs, the first was incidental."""
    tokens = list(_tokens(sample))
    for family in (_RELATIONS, _FUNCTIONS):
        for old in family:
            uses = [token for token in tokens if token.text == old]
            for new in [each for each in family if uses and each != old][:3]:
                yield old, sample.edited(sample.replacing(uses, new))


def _tokens(sample: Sample) -> Iterator[Piece]:
    """The constructs are what stands between the children of a node."""
    for at, each in enumerate(sample.statements):
        for node in each.nodes if each.in_encoding and not each.is_header else ():
            symbols = () if node.kind == "Definition" else _SYMBOLS  # its `=` is no relation
            borders = [node.start, *(b for c in node.children for b in (c.start, c.end)), node.end]
            for start, end in zip(borders[::2], borders[1::2], strict=True):
                found = each.code[start:end].translate(_APART).split()
                for token in (t for t in found if t in symbols or t.startswith("#")):
                    yield Piece(at, each.code.index(token, start), token)
                if found.count("not") == 2:
                    yield Piece(at, start, "not not")
                if node.kind == "Atom" and each.code[start] == "-":
                    yield Piece(at, start, "-")
