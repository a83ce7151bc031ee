"""A case as a list of statements, each spelled as its author wrote it.

A tool's fault can hinge on the spelling, so statements are cut as text and never printed anew.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from string import punctuation
from typing import NamedTuple, Self

from newground.solver.spans import Node, Source

INSTANCE_FILE, ENCODING_FILE = "instance.lp", "encoding.lp"
_SEPARATORS = {ord(character): " " for character in punctuation if character not in "_'"}

Edit = Mapping[int, str]
"""New text for the statements at these positions. An empty text removes one."""


@dataclass(frozen=True)
class Statement:
    """A statement or a run of comments, with the blanks that follow it. It is parsed on demand."""

    text: str
    in_encoding: bool

    @property
    def is_comment(self) -> bool:
        return self.text.startswith(("%", "#!"))

    @property
    def is_header(self) -> bool:
        return self.text.startswith("#program")

    @cached_property
    def nodes(self) -> list[Node]:
        """From left to right, each before its children."""
        return list(Source(self.text).tree().walk())

    @cached_property
    def code(self) -> str:
        """As long as the text, with comments blanked and strings filled with `_`."""
        code = list(Source(self.text).code)
        for node in self.nodes:
            if node.kind == "SymbolicTerm" and code[node.start] == '"':
                code[node.start + 1 : node.end - 1] = "_" * (node.end - node.start - 2)
        return "".join(code)


class Piece(NamedTuple):
    """Some text, with the position of its statement and its offset there."""

    at: int
    start: int
    text: str


class Sample(NamedTuple):
    statements: tuple[Statement, ...]

    @classmethod
    def of(cls, instance: str, encoding: str | None = None) -> Self:
        """clingo must accept both texts."""
        return cls((*_split(instance, False), *_split(encoding or "", True)))

    @property
    def size(self) -> int:
        """The number of statements, without comments and `#program` lines."""
        return sum(not each.is_comment and not each.is_header for each in self.statements)

    @property
    def instance(self) -> str:
        return "".join(each.text for each in self.statements if not each.in_encoding)

    @property
    def encoding(self) -> str:
        return "".join(each.text for each in self.statements if each.in_encoding)

    def find(self, *kinds: str) -> Iterator[tuple[Piece, Node]]:
        for at, each in enumerate(self.statements):
            for node in (node for node in each.nodes if node.kind in kinds):
                yield Piece(at, node.start, each.text[node.start : node.end]), node

    def replacing(self, pieces: Iterable[Piece], new: object) -> dict[int, str]:
        edit: dict[int, str] = {}
        for at, start, old in sorted(pieces, reverse=True):
            text = edit.get(at, self.statements[at].text)
            edit[at] = f"{text[:start]}{new}{text[start + len(old) :]}"
        return edit

    def edited(self, edit: Edit) -> "Sample":
        statements = (
            Statement(edit[position], each.in_encoding) if position in edit else each
            for position, each in enumerate(self.statements)
            if edit.get(position) != ""
        )
        return Sample(tuple(statements))


def words(text: str) -> list[str]:
    return text.translate(_SEPARATORS).split()


def _split(text: str, in_encoding: bool) -> Iterator[Statement]:
    starts, previous = {len(text)}, 0
    for start, end in [*Source(text).statement_spans(), (len(text), len(text))]:
        starts |= {start - len(text[previous:start].lstrip()), start}
        previous = end
    return (Statement(text[start:end], in_encoding) for start, end in pairwise(sorted(starts)))
