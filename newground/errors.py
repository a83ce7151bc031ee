"""Typed refusals. Each message is complete enough to show to a user as it is."""


class NewgroundError(Exception):
    """Bad input or usage, or a tool that failed."""


class NotApplicable(NewgroundError):
    """The mode does not apply to the program."""


class Undecided(NewgroundError):
    """A limit was reached, or the engine cannot decide the pair."""
