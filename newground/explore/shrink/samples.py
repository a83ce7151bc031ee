"""A case as a list of statements, each spelled as its author wrote it.

A tool's fault can hinge on the spelling, so statements are cut as text and never printed anew.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple, Self

from newground.syntax.lexing import scan
from newground.syntax.program import Program, from_text

INSTANCE_FILE, ENCODING_FILE = "instance.lp", "encoding.lp"

_STATEMENT = re.compile(r"\S(?:[^.]++|\.\.)*+(?:\.(?:\s*+\[[^\]]*+\])?)?")
_BLANKS = re.compile(r"\s*")

Edit = Mapping[int, str]
"""New text for the statements at these positions. An empty text removes one."""


class Statement(NamedTuple):
    """A statement or a run of comments, with the blanks that follow it."""

    text: str
    code: str
    in_encoding: bool

    @property
    def is_header(self) -> bool:
        return self.code.startswith("#program")

    def replace(self, matches: Iterable[re.Match[str]], new: str) -> str:
        """The text, with `new` in place of these matches in the code."""
        text = self.text
        for match in reversed(list(matches)):
            text = text[: match.start()] + new + text[match.end() :]
        return text


class Sample(NamedTuple):
    statements: tuple[Statement, ...]

    @classmethod
    def of(cls, instance: Program, encoding: Program | None = None) -> Self:
        return cls((*_split(instance, False), *(_split(encoding, True) if encoding else ())))

    @property
    def size(self) -> int:
        """The number of statements, without comments and `#program` lines."""
        return sum(bool(each.code.strip()) and not each.is_header for each in self.statements)

    @property
    def instance(self) -> str:
        return "".join(each.text for each in self.statements if not each.in_encoding)

    @property
    def encoding(self) -> str:
        return "".join(each.text for each in self.statements if each.in_encoding)

    def programs(self) -> tuple[Program, Program]:
        return from_text(self.instance, INSTANCE_FILE), from_text(self.encoding, ENCODING_FILE)

    def edited(self, edit: Edit) -> "Sample":
        statements = (
            Statement(*scan(edit[position]), each.in_encoding) if position in edit else each
            for position, each in enumerate(self.statements)
            if edit.get(position) != ""
        )
        return Sample(tuple(statements))


def _split(program: Program, in_encoding: bool) -> Iterator[Statement]:
    text, code = program.text, program.code
    borders = {len(text), len(text) - len(text.lstrip())}
    for match in _STATEMENT.finditer(code):
        blanks = _BLANKS.match(text, match.end())
        borders |= {match.start(), blanks.end() if blanks else match.end()}
    ordered = sorted(borders)
    for start, end in pairwise(ordered):
        yield Statement(text[start:end], code[start:end], in_encoding)
