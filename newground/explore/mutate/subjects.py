"""An encoding with its instances, and its mutants, as plain data."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from newground.options import ALL_MODES, Comparison
from newground.reading import read
from newground.solver.parsing import parse
from newground.suite.plans import Batch, plan_tests
from newground.suite.settings import Settings
from newground.syntax.program import Program
from newground.syntax.rules import Signature


class Instance(NamedTuple):
    name: str
    program: Program
    comparison: Comparison


class Subject(NamedTuple):
    name: str
    batches: list[Batch]

    def read(self) -> tuple[Program, list[Instance]]:
        """Raises `NewgroundError` if the case is incomplete or cannot be read."""
        instances = []
        for batch in self.batches:
            if batch.problem:
                raise batch.problem
            assert batch.left and batch.instance_file
            # The encoding comes first, so that it gets a file that both include.
            encoding = read(batch.left)
            program = read(
                *batch.settings.paths("with", batch.folder), batch.instance_file, after=encoding
            )
            instances.append(Instance(str(batch.instance), program, batch.settings.comparison()))
        return encoding, instances


def subjects_in(folders: Sequence[Path], patterns: Sequence[str], given: Settings) -> list[Subject]:
    batches = [b for b in plan_tests(folders, [ALL_MODES], patterns, given) if b.right is None]
    return [Subject(name, list(own)) for name, own in groupby(batches, lambda b: b.case)]


class Mutant(NamedTuple):
    position: int
    """Of the statement that it replaces."""
    text: str
    change: str
    location: str


class Survey(NamedTuple):
    """What parsing a case gives."""

    statements: tuple[str, ...]
    mutants: list[Mutant]
    """The safe ones, each program once."""
    predicates: tuple[Signature, ...]
    inputs: tuple[Signature, ...]
    definitions: str
    """The `#const` statements of the first instance."""

    def program(self, mutant: Mutant | None) -> Program:
        """The encoding as printed, with the change if there is one."""
        lines = list(self.statements)
        if mutant:
            lines[mutant.position] = mutant.text
        return parse("\n".join(lines), "<mutant>")
