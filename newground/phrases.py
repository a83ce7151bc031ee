"""Numbers and lists in messages."""

from collections.abc import Iterable, Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(items: Sequence[str], separator: str = ", ", most: int = 30) -> str:
    """
    >>> listed(["a", "b", "c"], most=2)
    'a, b ... and 1 more'
    """
    more = f" ... and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + more


def closest(word: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, list(choices), n=1)), None)


def as_word(path: object) -> str:
    """A path that no command takes for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)
