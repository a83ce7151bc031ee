"""Let gringo read a program's facts on another core while its rules are being rewritten."""

from collections.abc import Sequence
from functools import partial

from newground.syntax.gringo import Grounder
from newground.syntax.parsing import Statement, Verbatim
from newground.syntax.program import GENERATED, Origin, Program
from newground.threads import Background

_WORTH_A_THREAD = 10_000


def is_fact(statement: Statement) -> bool:
    return isinstance(statement, Verbatim) and bool(statement.facts) and statement.in_base


class Facts:
    """Hands out grounders that have read the facts. `expected` of them are started at once."""

    def __init__(self, statements: Sequence[Statement], expected: int) -> None:
        text = "\n".join(map(str, filter(is_fact, statements)))
        # They have no directives, so there is no code to search.
        self._read = partial(Grounder, Program(text, "", (Origin(1, GENERATED, 1),)), None)
        self._started = [
            Background(self._read) for _ in range(expected * (len(text) > _WORTH_A_THREAD))
        ]
        self._is_checked = not text

    def check_syntax(self) -> None:
        if not self._is_checked:
            self._started[-1].result() if self._started else self._read()
            self._is_checked = True

    def grounder(self, output: str) -> Grounder:
        grounder = self._started.pop().result() if self._started else self._read()
        self._is_checked = True
        grounder.write_to(output)
        return grounder
