"""Run clingo's grounder, and refuse what it would silently ignore."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import IO, NamedTuple, TypeVar

import clingo
from clingo import Symbol
from clingo.control import BackendType

from newground.errors import NewgroundError
from newground.processes import call_in_process
from newground.solver.scratch import load_aspif, path_of, scratch_file
from newground.solver.scripts import Functions, Scripting
from newground.solver.tables import FactTable, split_table
from newground.syntax.program import GENERATED, Opaque, Part, Program, Script, Statement, place_of
from newground.syntax.rules import Signature

T = TypeVar("T")
CLINGO_VERSION = clingo.__version__
_MAX_MESSAGES = 20
_PLACE = re.compile(r"<(?:block|string)>:(\d+):(\d+)(?:-\d+(?::\d+)?)?")
_ASPIF_PLACE = re.compile(r"(?:/dev/fd/\d+|[^\n]*\.aspif):(\d+)(?::[\d:-]*\d)?")


class Grounded(NamedTuple):
    aspif: bytes
    size: int
    """No atom has a higher number."""
    signatures: set[Signature]
    """The predicates that gringo met. It forgets those of rules that it can drop unseen."""
    warnings: list[str]
    table: FactTable | None = None
    """Facts that `aspif` leaves out."""


def ground(
    program: Program,
    parts: Sequence[str] = (),
    scripting: Scripting | None = None,
    with_table: bool = False,
) -> Grounded:
    """The base part and the instances of other `parts`, such as `step(1)`, in one step."""
    table, rest = split_table(program) if with_table else (None, program)
    grounded = isolated(partial(_ground, rest, parts, scripting, table), program, scripting)
    if table is None:
        return grounded
    # clingo repeats a table as it understood it: `p((1))` comes back as `p(1)`.
    if (start := grounded.aspif.find(table.outputs + b"\n")) < 0:
        return ground(program, parts, scripting)
    whole = memoryview(grounded.aspif)
    others = b"".join((whole[:start], whole[start + len(table.outputs) :]))
    return grounded._replace(aspif=others, table=table)


def isolated(function: Callable[[], T], program: Program, scripting: Scripting | None) -> T:
    """Scripts get a process of their own, or their modules and state would reach the next."""
    if scripting and scripting.is_allowed and program.values(Script):
        return call_in_process(function, must_fork=scripting.context is not None)
    return function()


def _ground(
    program: Program, parts: Sequence[str], scripting: Scripting | None, table: FactTable | None
) -> Grounded:
    with scratch_file() as file:
        grounder = Grounder(program, path_of(file), Functions(program, scripting or Scripting()))
        if table:
            grounder.load(table)
        grounder.ground(["base", *parts])
        return grounder.finish(file)


def check_safety(program: Program) -> None:
    """Rules with theory atoms are left to the solver that has their grammar."""
    Grounder(program.without_theory_statements()).ground([])


def atoms_of(program: Program, name: str | None = None) -> list[Symbol]:
    """Let gringo evaluate facts and what follows from them. `name` picks a predicate."""
    grounder = Grounder(program)
    grounder.ground()
    atoms = grounder.control.symbolic_atoms
    signatures = (each for each in atoms.signatures if name in (None, each[0]))
    return [atom.symbol for signature in signatures for atom in atoms.by_signature(*signature)]


class Grounder:
    """One program in one `Control`, whose output goes to a file.

    With options for `solving`, it goes to a solver too.
    """

    def __init__(
        self,
        program: Program,
        output: str | None = os.devnull,
        functions: Functions | None = None,
        solving: Sequence[str] | None = None,
    ) -> None:
        self._messages = _Messages(program)
        self._functions, self._is_solving = functions, solving is not None
        options = [] if solving is None else ["--eq=0", "--opt-mode=ignore", *solving]
        self.control = clingo.Control(options, self._messages, _MAX_MESSAGES)
        if output:
            self.control.register_backend(BackendType.Aspif, output, replace=solving is None)
        with self._messages.translated():
            if program.is_aspif:
                load_aspif(self.control, _one_step(program.statements[0]))
            else:
                self.control.add("".join(map(_for_clingo, program.statements)))

    def load(self, table: FactTable) -> None:
        with self._messages.translated():
            load_aspif(self.control, b"asp 1 0 0%b\n0\n" % table.outputs)

    def add(self, part: str, text: str) -> None:
        """Generated rules, in a part of their own."""
        with self._messages.translated():
            self.control.add(part, [], text)

    def ground(self, parts: Sequence[str] = ("base",)) -> None:
        symbols = map(clingo.parse_term, parts)
        with self._messages.translated():
            self.control.ground([(s.name, s.arguments) for s in symbols], self._functions)

    def count(self, signature: Signature | None = None) -> int:
        """Of the atoms so far. For all of them, gringo does the counting."""
        atoms = self.control.symbolic_atoms
        return sum(1 for _ in atoms.by_signature(*signature)) if signature else len(atoms)

    def solve(self) -> bool:
        with self._messages.translated():
            return bool(self.control.solve().satisfiable)

    def _fresh_atom(self) -> int:
        with self.control.backend() as backend:
            return int(backend.add_atom())

    def finish(self, output: IO[bytes]) -> Grounded:
        """End the step, and read what it has added to the file."""
        with self._messages.translated():
            size = self._fresh_atom() if self._is_solving else 0
            self.control.solve()
            step = output.read()
            # Best asked last, since gringo then writes rules that only a next step needs.
            size = size or self._fresh_atom()
        # With no answer set now or ever, clingo writes no more.
        if self._is_solving and self.control.is_conflicting:
            step = b"asp 1 0 0\n1 0 0 0 0\n0\n"
        # clingo does not report a failed write, and a part of a program must never be judged.
        if not step.endswith(b"\n0\n") and step != b"0\n":
            raise MemoryError("the ground program does not fit into a temporary file")
        signatures = {
            Signature(name if positive else f"-{name}", arity)
            for name, arity, positive in self.control.symbolic_atoms.signatures
        }
        return Grounded(step, size, signatures, list(self._messages.warnings))


def _for_clingo(statement: Statement) -> str:
    """Each statement starts a line, so that a line number is enough to find it."""
    if isinstance(statement.value, Script) or statement.value is Opaque.INCMODE:
        return "\n"
    if isinstance(statement.value, Part) and statement.value.is_base:
        return "#program base.\n"
    return statement.text if statement.text.endswith("\n") else f"{statement.text}\n"


def _one_step(source: Statement) -> bytes:
    def refuse(offset: int, cause: str) -> NewgroundError:
        line = source.line + source.text.count("\n", 0, offset)
        return NewgroundError(f"{source.file}:{line}: {cause}")

    if not source.text.startswith("asp 1 "):
        raise refuse(0, "only version 1 of aspif can be read")
    if not source.text.endswith("\n0\n"):
        raise refuse(len(source.text) - 1, "the aspif is cut short")
    if (end := source.text.index("\n0\n")) != len(source.text) - 3:
        raise refuse(end + 3, "aspif with more than one step")
    try:
        return source.text.encode()
    except UnicodeEncodeError as error:
        raise refuse(error.start, "not UTF-8") from None


class _Messages:
    """Collects what clingo logs about a program, with the user's files and lines."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.warnings: list[str] = []
        self._errors: list[str] = []

    def __call__(self, code: clingo.MessageCode, message: str) -> None:
        message = self._translate(message)
        if code == clingo.MessageCode.RuntimeError:
            self._errors.append(message)
        elif not message.startswith(GENERATED):
            self.warnings.append(message)

    def _place(self, match: re.Match[str]) -> str:
        lines = int(match[1]) - 1
        for statement in self._program.statements:
            if lines < (length := _for_clingo(statement).count("\n")):
                return place_of(statement.file, statement.line + lines)
            lines -= length
        return self._program.name

    def _translate(self, message: str) -> str:
        if self._program.is_aspif and _PLACE.match(message):  # a place within the symbol
            return self._bad_symbol
        message = _ASPIF_PLACE.sub(self._place, _PLACE.sub(self._place, message))
        message = re.sub(r"\[#inc_\w+(?:\(.*?\))?\];?|#void| (?:error|info):", "", message)
        message = re.sub(r"__(diff|n?sum)_[hb]\b", r"\1", message)  # the theory solvers' names
        message = re.sub(r"#(?:P|X|Anon|Inc)\d+", "_", message)  # gringo's own variables
        return re.sub(r"\s*\n\s*", " ", message.replace(":\n", ":\n ").strip())

    @property
    def _bad_symbol(self) -> str:
        name = self._program.name
        return f"{name}: an output statement's symbol is no term, or its length is off"

    @contextmanager
    def translated(self) -> Iterator[None]:
        """clingo's exceptions say only that something failed; the cause went to the logger."""
        try:
            yield
        except UnicodeDecodeError:  # clingo quoted a part of a character
            if not self._program.is_aspif:
                raise
            raise NewgroundError(self._bad_symbol) from None
        except RuntimeError as error:
            if "bad_alloc" in str(error):
                raise MemoryError from None
            causes = list(dict.fromkeys(self._errors))[:3] or [self._translate(str(error))]
            if not self._errors and self._program.name not in causes[0]:
                causes = [f"{self._program.name}: {causes[0]}"]
            raise NewgroundError("\n".join(causes)) from None


def is_satisfiable(program: bytes) -> bool:
    """For aspif, as plain clingo would find out if it ignored costs."""
    options = ["--models=1", "--opt-mode=ignore", "--single-shot"]
    control = clingo.Control(options, logger=lambda *_: None)
    load_aspif(control, program)
    return bool(control.solve().satisfiable)


def answer_sets(generated: str, *options: str) -> Iterator[list[str]]:
    """What `clingo 0` shows for a program that we wrote ourselves."""
    control = clingo.Control(["0", "--eq=0", *options], logger=lambda *_: None)
    control.add(generated)
    control.ground()
    with control.solve(yield_=True) as models:
        yield from (list(map(str, model.symbols(shown=True))) for model in models)
