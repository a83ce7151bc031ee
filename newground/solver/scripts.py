"""Run a program's Python scripts, and offer their functions and the caller's to gringo."""

import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NamedTuple

from clingo import Symbol

from newground.errors import NewgroundError
from newground.syntax.program import Program, Script
from newground.syntax.terms import subterms


class Scripting(NamedTuple):
    is_allowed: bool = False
    """Whether `#script` blocks may run."""
    context: object = None
    """Its methods are `@`-functions too."""


class Functions:
    """The `@`-functions of one program. With scripts, it takes over this process's `__main__`."""

    def __init__(self, program: Program, scripting: Scripting) -> None:
        self.__program, self.__context = program, scripting.context
        self.__main = ModuleType("__main__")
        for statement in program.statements:
            if isinstance(statement.value, Script):
                self.__run(statement.value, statement.place, scripting.is_allowed)

    def __run(self, script: Script, place: str, is_allowed: bool) -> None:
        import textwrap

        if script.language != "python":
            raise NewgroundError(
                f"{place}: only Python scripts can be run; port this one to Python"
            )
        if not is_allowed:
            raise NewgroundError(f"{place}: a script; if you trust it, pass --allow-scripts")
        sys.modules["__main__"] = self.__main
        try:
            exec(textwrap.dedent(script.code), vars(self.__main))
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise NewgroundError(f"{place}: the script failed: {error!r}") from None
        if hasattr(self.__main, "main"):
            raise NewgroundError(
                f"{place}: the script's main() would not be called; remove it, and name the "
                "parts that it grounds with --steps or --part"
            )

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("_Functions__"):
            return object.__getattribute__(self, name)
        return lambda *arguments: self.__call(name, arguments)

    def __call(self, name: str, arguments: Sequence[Symbol]) -> list[Symbol]:
        problem = "is not defined; define it in a #script (python) block"
        # As in clingo, the context comes first.
        if function := getattr(self.__context, name, None) or vars(self.__main).get(name):
            try:
                value = function(*arguments)
                values = [value] if isinstance(value, Symbol) else list(value)
                if all(isinstance(symbol, Symbol) for symbol in values):
                    return values
                problem = "must return clingo symbols"
            except MemoryError:
                raise
            except (Exception, SystemExit) as error:
                problem = f"failed: {error!r}"
        places = (
            statement.place
            for statement in self.__program.statements
            if isinstance(statement.value, tuple)
            and any(term.name == f"@{name}" for term in subterms(statement.value))
        )
        raise NewgroundError(f"{next(places, self.__program.name)}: @{name} {problem}")
