"""A program as text that remembers where each of its lines came from."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.syntax.lexing import LexicalError, blank, scan

NAME = r"[_']*[a-z][\w']*"
GENERATED = "<generated>"
_WORD = re.compile(rf"(?<![\w'#])(?!not\b(?!'))({NAME})")
_ASPIF = re.compile(r"asp \d+ \d+ \d+")


class Origin(NamedTuple):
    """From `line` of the program on, the text is that of `file` from `file_line` on."""

    line: int
    file: str
    file_line: int


class Include(NamedTuple):
    place: str
    path: str
    """The real path of the file that clingo takes."""
    passed_over: str | None
    """That of another file of this name, with other text, beside the including file."""


class Program(NamedTuple):
    """Self-contained source text, or aspif. It ends with a line break."""

    text: str
    code: str
    """As long as `text`, with comments, strings and scripts blanked, for searching."""
    origins: tuple[Origin, ...]
    includes: tuple[Include, ...] = ()

    @property
    def warnings(self) -> list[str]:
        return [
            f"{place}: like clingo, this includes {path} and not {other}"
            for place, path, other in self.includes
            if other
        ]

    @property
    def is_aspif(self) -> bool:
        return _ASPIF.match(self.text) is not None

    @property
    def name(self) -> str:
        """The last file that went in, which by convention is the encoding."""
        return next((o.file for o in reversed(self.origins) if o.file != GENERATED), GENERATED)

    @property
    def has_empty_encoding(self) -> bool:
        """Whether the last file has no statement, as after a failed export."""
        last = self.origins[-1]
        if self.is_aspif or sum(origin.file == last.file for origin in self.origins) > 1:
            return False  # a file with includes comes in several pieces
        lines = self.code.count("\n") - last.line + 1
        return not "".join(self.code.rsplit("\n", lines + 1)[-lines - 1 :]).strip()

    def locate_line(self, line: int) -> str:
        """`file:line` for a line of `text`."""
        origin = self.origins[max(bisect_right(self.origins, line, key=lambda o: o.line) - 1, 0)]
        return _place(origin.file, origin.file_line + line - origin.line)

    def locate(self, offset: int) -> str:
        return self.locate_line(self.text.count("\n", 0, offset) + 1)

    def replace(self, pattern: str | re.Pattern[str], replacement: str = "") -> "Program":
        """Overwrite each match in the code, padded with blanks so that nothing moves."""
        text, code = [], []
        position = 0
        for match in re.finditer(pattern, self.code):
            filler = replacement + blank(match[0][len(replacement) :])
            text += [self.text[position : match.start()], filler]
            code += [self.code[position : match.start()], filler]
            position = match.end()
        if not text:
            return self
        return self._replace(
            text="".join(text) + self.text[position:], code="".join(code) + self.code[position:]
        )


def names_in(code: str) -> set[str]:
    """The names of predicates, functions and constants, among other words."""
    return set(_WORD.findall(code))


def _place(name: str, line: int) -> str:
    """The value of an option has no lines."""
    return name if name.startswith(("-c ", "--part ")) else f"{name}:{line}"


def from_text(text: str, name: str = GENERATED) -> Program:
    """A program of one piece. `#include` is not followed."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.endswith("\n"):
        text += "\n"
    origins = (Origin(1, name, 1),)
    if _ASPIF.match(stripped := text.lstrip()):
        first_line = text.count("\n", 0, len(text) - len(stripped)) + 1
        if " \n" in stripped or "\t\n" in stripped:
            stripped = "\n".join(map(str.rstrip, stripped.split("\n")))
        return Program(stripped, "", (Origin(1, name, first_line),))
    try:
        return Program(*scan(text), origins)
    except LexicalError as error:
        line = text.count("\n", 0, error.offset) + 1
        raise NewgroundError(f"{_place(name, line)}: {error}") from None


def concatenate(pieces: Iterable[Program]) -> Program:
    """One piece after the other, with nothing in between."""
    pieces = list(pieces)
    origins: list[Origin] = []
    lines = 0
    for piece in pieces:
        origins += (origin._replace(line=origin.line + lines) for origin in piece.origins)
        lines += piece.text.count("\n")
    return Program(
        "".join(piece.text for piece in pieces),
        "".join(piece.code for piece in pieces),
        tuple(origins),
        tuple(include for piece in pieces for include in piece.includes),
    )


def join(*files: Program) -> Program:
    """The files as one program. As in clingo, each of them starts in the base part."""
    if len(files) == 1:
        return files[0]
    pieces = []
    for position, file in enumerate(files, 1):
        if file.is_aspif:
            if sum(each.is_aspif or bool(each.code.strip()) for each in files) == 1:
                return file
            raise NewgroundError(
                f"{file.name}: aspif is already ground, so no instance or other file can be added "
                "to it; ground them together, and give the other side as one file too"
            )
        require_complete(file)
        pieces.append(file)
        if position < len(files) and "#program" in file.code:
            pieces.append(BASE)
    return concatenate(pieces)


def require_complete(file: Program) -> None:
    """An open statement would run on into the next file."""
    code = file.code.rstrip()
    if code and (code[-1] not in ".]" or code.endswith("..")):
        raise NewgroundError(
            f"{file.locate(len(code))}: syntax error, the last statement does not end with a period"
        )


BASE = from_text("#program base.")
