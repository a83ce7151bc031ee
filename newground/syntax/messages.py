"""Turn clingo's messages into ours, with the user's files and lines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import clingo

from newground.errors import NewgroundError
from newground.syntax.program import Program, from_text

_PLACE = re.compile(r"<(?:block|string)>:(\d+):(\d+)(?:-\d+(?::\d+)?)?")
_ASPIF_PLACE = re.compile(r"(?:/dev/fd/\d+|[^\n]*\.aspif):(\d+)(?::[\d:-]*\d)?")
NO_THEORY = (
    "theory atoms mean nothing without their propagator; "
    "replace them with plain rules to check the rest"
)


class Messages:
    """Collects what clingo logs about a program, with the user's files and lines."""

    def __init__(self, program: Program, first_line: int = 1) -> None:
        self.program = program
        self._first_line = first_line
        self.warnings: list[str] = []
        self._errors: list[str] = []

    def __call__(self, code: clingo.MessageCode, message: str) -> None:
        is_error = code == clingo.MessageCode.RuntimeError
        (self._errors if is_error else self.warnings).append(self._translate(message))

    def _translate(self, message: str) -> str:
        def place(match: re.Match[str]) -> str:
            return self.program.locate_line(int(match[1]) + self._first_line - 1)

        if self.program.is_aspif and _PLACE.match(message):  # a place within the symbol
            return self._bad_symbol
        message = _ASPIF_PLACE.sub(place, _PLACE.sub(place, message))
        message = re.sub(r"\[#inc_\w+(?:\(.*?\))?\];?|#void| (?:error|info):", "", message)
        message = re.sub(r"#(?:P|X|Anon)\d+", "_", message)  # gringo's own variables
        return re.sub(r"\s*\n\s*", " ", message.replace(":\n", ":\n ").strip())

    @property
    def _bad_symbol(self) -> str:
        return f"{self.program.name}: an output statement's symbol is no term, or its length is off"

    @contextmanager
    def translated(self) -> Iterator[None]:
        """clingo's exceptions say only that something failed; the cause went to the logger."""
        try:
            yield
        except UnicodeDecodeError:  # clingo quoted a part of a character
            if not self.program.is_aspif:
                raise
            raise NewgroundError(self._bad_symbol) from None
        except RuntimeError as error:
            if "bad_alloc" in str(error):
                raise MemoryError from None
            causes = list(dict.fromkeys(self._errors))[:3] or [self._translate(str(error))]
            if not self._errors and self.program.name not in causes[0]:
                causes = [f"{self.program.name}: {causes[0]}"]
            if "no definition found for theory atom" in causes[0]:
                causes.append(NO_THEORY)
            raise NewgroundError("\n".join(causes)) from None


def atoms_of(facts: Program) -> list[clingo.Symbol]:
    """Let gringo evaluate the terms of some facts."""
    messages = Messages(facts)
    control = clingo.Control(logger=messages)
    with messages.translated():
        control.add(facts.text)
        control.ground()
    return [atom.symbol for atom in control.symbolic_atoms]


def evaluate(term: str) -> clingo.Symbol | None:
    """The value of a ground term; None if it has none, as 1/0, or is no such term."""
    try:
        if "\\" not in term:
            return clingo.parse_term(term, lambda *_: None)
        # parse_term crashes on a remainder by zero.
        (fact,) = atoms_of(from_text(f"v({term})."))
        (value,) = fact.arguments
    except (RuntimeError, NewgroundError, ValueError):
        return None
    return value
