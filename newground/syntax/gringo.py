"""Run clingo's grounder, and refuse what it would silently ignore."""

import re
from collections.abc import Sequence
from typing import IO

import clingo
from clingo.control import BackendType

from newground.errors import NewgroundError
from newground.syntax.directives import SCRIPT, Signature, without_markers
from newground.syntax.messages import Messages
from newground.syntax.parts import named_parts, require_all_named
from newground.syntax.program import Program, require_complete
from newground.syntax.scratch import load_aspif
from newground.syntax.scripts import Functions

_MAX_MESSAGES = 20


class Grounder:
    """One program in one `Control`, whose output goes to a file instead of a solver."""

    def __init__(self, program: Program, output: str | None, allow_scripts: bool = False) -> None:
        self.messages = Messages(program)
        self.control = clingo.Control(logger=self.messages, message_limit=_MAX_MESSAGES)
        if output is not None:
            self.write_to(output)
        self.add(program, allow_scripts)

    def write_to(self, output: str) -> None:
        self.control.register_backend(BackendType.Aspif, output, replace=True)

    def add(self, program: Program, allow_scripts: bool = False) -> None:
        """Parts, scripts and the places in messages are those of the program added last."""
        self._program = self.messages.program = program = without_markers(program)
        require_complete(program)
        self._functions = Functions(program, allow_scripts)
        if library := re.search(r"#include\s*<", program.code):
            raise NewgroundError(
                f"{program.locate(library.start())}: incremental mode would not be run; remove "
                "this line, and name the steps with --part, such as --part 'step(1..3)'"
            )
        with self.messages.translated():
            if program.is_aspif:
                load_aspif(self.control, _one_step(program))
            else:
                self.control.add(program.replace(SCRIPT).text)

    def check_safety(self) -> None:
        with self.messages.translated():
            self.control.ground([])

    def ground(self, parts: Sequence[str] = ()) -> None:
        """Ground the base part and `parts`, such as `step(1..3)`."""
        symbols = named_parts(parts, self._program)
        require_all_named(symbols, self._program)
        extra = [(symbol.name, symbol.arguments) for symbol in symbols]
        with self.messages.translated():
            self.control.ground([("base", []), *extra], context=self._functions)

    def finish(self, output: IO[bytes]) -> None:
        """Write the rest of the ground program, and rewind its file."""
        with self.messages.translated():
            self.control.solve()
        # clingo does not report a failed write, and a part of a program must never be judged.
        output.seek(max(output.seek(0, 2) - 3, 0))
        if output.read() != b"\n0\n":
            raise MemoryError("the ground program does not fit into a temporary file")
        output.seek(0)

    def signatures(self) -> list[Signature]:
        return sorted(
            Signature(name if positive else f"-{name}", arity)
            for name, arity, positive in self.control.symbolic_atoms.signatures
        )


def _one_step(program: Program) -> bytes:
    if not program.text.startswith("asp 1 "):
        raise NewgroundError(f"{program.locate(0)}: only version 1 of aspif can be read")
    text = program.text.rstrip() + "\n"
    if not text.endswith("\n0\n"):
        raise NewgroundError(f"{program.locate(len(text) - 1)}: the aspif is cut short")
    if (end := text.index("\n0\n")) != len(text) - 3:
        raise NewgroundError(f"{program.locate(end + 3)}: aspif with more than one step")
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise NewgroundError(f"{program.locate(error.start)}: not UTF-8") from None
