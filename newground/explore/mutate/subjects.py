"""An encoding with its instances, and its mutants, as plain data."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.options import ALL_MODES, Comparison
from newground.run.batches import Batch
from newground.run.plans import plan_tests
from newground.syntax.directives import Signature
from newground.syntax.program import Program, from_text
from newground.syntax.reading import read_each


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
            if batch.left is None or batch.problem:
                raise NewgroundError(batch.problem)
            # The encoding comes first, so that it gets a file that both include.
            encoding, program = read_each([batch.left, *batch.common])
            instances.append(Instance(str(batch.labels[0].instance), program, batch.comparison))
        return encoding, instances


def subjects_in(
    folders: Sequence[Path], patterns: Sequence[str], comparison: Comparison
) -> list[Subject]:
    batches = [b for b in plan_tests(folders, [ALL_MODES], patterns, comparison) if b.right is None]
    return [
        Subject(str(name), list(own)) for name, own in groupby(batches, lambda b: b.labels[0].case)
    ]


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
        return from_text("\n".join(lines), "<mutant>")
