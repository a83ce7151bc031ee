"""Typed refusals. Each message is complete enough to show to a user as it is."""

import re


class NewgroundError(Exception):
    """Bad input or usage, or a tool that failed."""


class NotApplicable(NewgroundError):
    """The mode does not apply to the program."""


class Undecided(NewgroundError):
    """A limit was reached, or the engine cannot decide the pair."""


def location_in(message: str) -> str | None:
    """The `file:line` that a message opens with, if it does."""
    match = re.match(r"([^\n]+?:\d+): ", message)
    return match[1] if match else None
