"""Let gringo read a program's facts on another core while its rules are being rewritten."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from newground.forks import Copy
from newground.syntax.gringo import Grounder
from newground.syntax.parsing import Statement, Verbatim
from newground.syntax.program import GENERATED, Origin, Program
from newground.threads import Background

T = TypeVar("T")
_WORTH_A_THREAD = 10_000


def is_fact(statement: Statement) -> bool:
    return isinstance(statement, Verbatim) and bool(statement.facts) and statement.in_base


class Facts:
    """Hands out grounders that have read the facts. The first is made ahead of need."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        text = "\n".join(map(str, filter(is_fact, statements)))
        # They have no directives, so there is no code to search.
        self._read = partial(Grounder, Program(text, "", (Origin(1, GENERATED, 1),)), None)
        self.characters = len(text)
        self._next = Background(self._read).result if len(text) > _WORTH_A_THREAD else self._read
        self._is_checked = not text
        self.are_all = not any(
            isinstance(s, Verbatim) and s.facts and not s.in_base for s in statements
        )
        """False if another `#program` part has facts too."""

    def check_syntax(self) -> None:
        if not self._is_checked:
            self._next()
            self._is_checked = True

    def grounder(self, output: str) -> Grounder:
        grounder = self._next()
        self._next, self._is_checked = self._read, True
        grounder.write_to(output)
        return grounder

    def lend(self, borrower: Callable[[], T]) -> Copy[T]:
        """Run a function that takes the first grounder, and still have that grounder."""
        self.check_syntax()  # a fork while gringo reads could hang
        return Copy(borrower)
