"""Read the inputs and outputs from a user guide of anthem."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.reading import DiskFile, decode
from newground.solver.parsing import parse_signature
from newground.syntax.program import Program
from newground.syntax.rules import Signature

NAME = r"[_']*[a-z][\w']*"
_ENTRY = re.compile(r"\S(?:[^.]|\.\.)*+\.?")
_DECLARATION = re.compile(r"(input|output) ?: ?(.*?) ?\.")
_PLACEHOLDER = re.compile(rf"({NAME}) ?(?:-> ?(i|integer|g|general|s|symbol))?", re.ASCII)


class Guide(NamedTuple):
    inputs: list[Signature]
    outputs: list[Signature]
    integers: list[str]
    """The placeholders that have no value, and so range over the integers."""
    warnings: list[str]
    """One for each entry that is not honoured."""


def read_guide(path: Path, constants: Sequence[str], programs: Sequence[Program]) -> Guide:
    """A placeholder that is no integer needs a value, from `constants` or from the programs."""
    guide = Guide([], [], [], [])
    values = {name.strip(): value for name, _, value in (c.partition("=") for c in constants)}
    for where, entry in _entries(path):
        declaration = _DECLARATION.fullmatch(entry)
        if declaration is None and not re.match(r"input|output", entry):
            is_assumption = entry.startswith("assumption")
            advice = "; give it as constraints with --assume" if is_assumption else ""
            guide.warnings.append(f"{where}: not honoured: {entry}{advice}")
        elif declaration is None:
            raise NewgroundError(f"{where}: {entry}: write it like `input: p/2.`")
        elif declaration[1] == "input" and (placeholder := _PLACEHOLDER.fullmatch(declaration[2])):
            name, sort = placeholder.groups("general")
            if name in values:
                _check_sort(where, name, sort, values[name].strip())
            elif sort.startswith("i") and not any(name in each.constants for each in programs):
                guide.integers.append(name)
            else:
                _require_definition(where, name, programs)
                guide.warnings.append(
                    f"{where}: not honoured: {entry} No -c sets {name}, so #const stands"
                )
        else:
            try:
                predicates = [parse_signature(each) for each in declaration[2].split(",")]
            except NewgroundError as error:
                raise NewgroundError(f"{where}: {error}") from None
            (guide.inputs if declaration[1] == "input" else guide.outputs).extend(predicates)
    return guide


def _entries(path: Path) -> Iterator[tuple[str, str]]:
    text = re.sub("%.*", "", decode(DiskFile(path).read()).removeprefix("\ufeff"))
    for entry in _ENTRY.finditer(text):
        line = text.count("\n", 0, entry.start()) + 1
        yield f"{path}:{line}", " ".join(entry[0].split())


def _check_sort(where: str, name: str, sort: str, value: str) -> None:
    pattern = {"i": r"-?\d+", "s": NAME, "g": ".*"}[sort[0]]
    if not re.fullmatch(pattern, value):
        raise NewgroundError(f"{where}: {name} is declared as {sort}, but -c sets it to {value}")


def _require_definition(where: str, name: str, programs: Sequence[Program]) -> None:
    """Left as a symbol, it would empty `1..n` on both sides, and so hide every difference."""
    for program in programs:
        if name in program.names and name not in program.constants:
            raise NewgroundError(f"{where}: {name} has no value; set it with -c {name}=VALUE")
