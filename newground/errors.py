"""Typed refusals. Each message is complete enough to show to a user as it is."""

import re
from typing import ClassVar, Literal


class NewgroundError(Exception):
    """Bad input or usage, or a tool that failed."""

    verdict: ClassVar[Literal["error", "skipped", "undecided"]] = "error"


class NotApplicable(NewgroundError):
    """The mode does not apply to the program."""

    verdict = "skipped"


class Undecided(NewgroundError):
    """A limit was reached, or the engine cannot decide the pair."""

    verdict = "undecided"


def location_in(message: str) -> str | None:
    """The `file:line` that a message opens with, if it does."""
    match = re.match(r"([^\n]+?:\d+): ", message)
    return match[1] if match else None
