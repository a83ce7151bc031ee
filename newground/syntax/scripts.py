"""Run a program's Python scripts, and offer their functions to gringo."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import clingo

from newground.errors import NewgroundError
from newground.syntax.directives import SCRIPT
from newground.syntax.program import Program


class Functions:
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
