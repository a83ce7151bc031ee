"""Typed refusals. Each message is complete enough to show to a user as it is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar, Literal, Self

Limit = Literal["time", "memory"]


class NewgroundError(Exception):
    """Bad input or usage, or a tool that failed."""

    verdict: ClassVar[Literal["error", "skipped", "undecided"]] = "error"

    def __init__(self, message: str, limit: Limit | None = None) -> None:
        super().__init__(message)
        self.limit = limit

    def followed_by(self, text: str) -> Self:
        self.args = (f"{self}{text}",)
        return self


class NotApplicable(NewgroundError):
    """The mode does not apply to the program."""

    verdict = "skipped"


class Undecided(NewgroundError):
    """A limit was reached, or the engine cannot decide the pair."""

    verdict = "undecided"


@contextmanager
def refusing_deep_terms(place: str) -> Iterator[None]:
    """Python's stack can end before the parser's limit where a rule is taken apart."""
    try:
        yield
    except RecursionError:
        raise NewgroundError(f"{place}: a term is nested too deep to be taken apart") from None


def location_in(message: str) -> str | None:
    """The `file:line` that a message opens with, if it does."""
    match = re.match(r"([^\n]+?:\d+): ", message)
    return match[1] if match else None
