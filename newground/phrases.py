"""Numbers and lists in messages."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(items: Sequence[str], separator: str = ", ", most: int = 30) -> str:
    """
    >>> listed(["a", "b", "c"], most=2)
    'a, b ... and 1 more'
    """
    more = f" ... and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + more
