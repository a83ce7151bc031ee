"""Run clingo's grounder, turn its messages into ours, and refuse what it would silently ignore."""

import os
import re
import select
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import clingo
from clingo.control import BackendType

from newground.errors import NewgroundError
from newground.syntax.directives import CONSTANT, SCRIPT, Signature, other_parts, without_markers
from newground.syntax.program import Program, from_text, require_complete

_PLACE = re.compile(r"<(?:block|string)>:(\d+):(\d+)(?:-\d+(?::\d+)?)?")
_ASPIF_PLACE = re.compile(r"(?:/dev/fd/\d+|[^\n]*\.aspif):(\d+)(?::[\d:-]*\d)?")
_MAX_MESSAGES = 20
NO_THEORY = (
    "theory atoms mean nothing without their propagator; "
    "replace them with plain rules to check the rest"
)


def path_of(file: IO[bytes]) -> str:
    """A path to a file that has no name, which is gone even if the process is killed."""
    return f"/dev/fd/{file.fileno()}"


def scratch_file() -> IO[bytes]:
    """A file for `path_of`. In memory where that can be had: small checks notice a disk."""
    if hasattr(os, "memfd_create"):
        return open(os.memfd_create("aspif"), "w+b")  # noqa: PTH123
    return tempfile.TemporaryFile()


def load_aspif(control: clingo.Control, aspif: bytes) -> None:
    """clingo reads only pipes and named files."""
    if len(aspif) <= select.PIPE_BUF:
        source, sink = os.pipe()
        with open(source, "rb", 0) as file:  # noqa: PTH123
            os.write(sink, aspif)
            os.close(sink)
            control.load_aspif([path_of(file)])
        return
    with tempfile.NamedTemporaryFile(suffix=".aspif") as named:
        named.write(aspif)
        named.flush()
        control.load_aspif([named.name])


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


class _Functions:
    """The `@`-functions of one program. clingo's own registry would leak them into the next."""

    def __init__(self, program: Program, allowed: bool) -> None:
        self.__program = program
        self.__names: dict[str, Any] = {"__name__": "__script__"}
        for match in SCRIPT.finditer(program.code):
            self.__run(program.text[match.start() : match.end()], match.start(), allowed)

    def __run(self, script: str, offset: int, allowed: bool) -> None:
        import textwrap

        where = self.__program.locate(offset)
        language, _, source = script[script.index("(") + 1 : script.rindex("#end")].partition(")")
        if language.strip() != "python":
            raise NewgroundError(
                f"{where}: only Python scripts can be run; port this one to Python"
            )
        if not allowed:
            raise NewgroundError(f"{where}: a script; if you trust it, pass --allow-scripts")
        try:
            exec(textwrap.dedent(source), self.__names)
        except (Exception, SystemExit) as error:
            raise NewgroundError(f"{where}: the script failed: {error!r}") from None
        if "main" in self.__names:
            raise NewgroundError(
                f"{where}: the script's main() would not be called; remove it, and name the "
                "parts that it grounds with --part"
            )

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("_Functions__"):
            return object.__getattribute__(self, name)
        return lambda *arguments: self.__call(name, arguments)

    def __call(self, name: str, arguments: Sequence[clingo.Symbol]) -> Any:
        function: Callable[..., Any] | None = self.__names.get(name)
        problem = "is not defined; define it in a #script (python) block"
        if function is not None:
            try:
                value = function(*arguments)
                values = [value] if isinstance(value, clingo.Symbol) else list(value)
                if all(isinstance(symbol, clingo.Symbol) for symbol in values):
                    return values
                problem = "must return clingo symbols"
            except (Exception, SystemExit) as error:
                problem = f"failed: {error!r}"
        use = re.search(rf"@\s*{re.escape(name)}\b", self.__program.code)
        raise NewgroundError(
            f"{self.__program.locate(use.start() if use else 0)}: @{name} {problem}"
        )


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
        self._functions = _Functions(program, allow_scripts)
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
        symbols = [symbol for part in parts for symbol in _expand(part, self._program)]
        named = {(symbol.name, len(symbol.arguments)) for symbol in symbols}
        for part, offset in other_parts(self._program):
            if part not in named:
                example = part.name + (f"({','.join(['1..3'] * part.arity)})" * (part.arity > 0))
                raise NewgroundError(
                    f"{self._program.locate(offset)}: the part {part} would not be grounded; "
                    f"name it with --part, such as --part '{example}'"
                )
        extra = [(s.name, s.arguments) for s in dict.fromkeys(symbols) if not s.match("base", 0)]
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


def _expand(part: str, source: Program) -> list[clingo.Symbol]:
    """The source's constants count, as in `step(1..horizon)`."""
    constants = (source.text[m.start() : m.end()] for m in CONSTANT.finditer(source.code))
    program = from_text("\n".join([*constants, f"{part}."]), f"--part {part}")
    messages = Messages(program)
    control = clingo.Control(logger=messages)
    with messages.translated():
        control.add(program.text)
        control.ground([("base", [])])
    symbols = [atom.symbol for atom in control.symbolic_atoms]
    # A side with no parts need not define the constants.
    if any(symbol.negative for symbol in symbols) or (not symbols and any(other_parts(source))):
        raise NewgroundError(f"--part {part}: this names no part; write it like step(1..3)")
    return symbols
