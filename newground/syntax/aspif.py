"""The statements of a ground program in clingo's intermediate format."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

RULE, MINIMIZE, PROJECT, OUTPUT, EXTERNAL, ASSUME, HEURISTIC, EDGE, THEORY = range(1, 10)
FREE, TRUE, FALSE, RELEASE = range(4)

_OUTPUT = re.compile(rb"\n4 (\d+) ([^\n]*)")


class GroundRule(NamedTuple):
    """`head :- body.` With weights, the true literals of the body must weigh at least `bound`."""

    is_choice: bool
    head: tuple[int, ...]
    body: tuple[int, ...]
    weights: tuple[int, ...] | None = None
    bound: int = 0


def rules(aspif: bytes) -> Iterator[GroundRule]:
    for numbers in statements(aspif, RULE):
        end = numbers[1] + 2
        if numbers[end] == 0:
            yield GroundRule(numbers[0] == 1, numbers[2:end], numbers[end + 2 :])
        else:
            body, weights = numbers[end + 3 :: 2], numbers[end + 4 :: 2]
            yield GroundRule(numbers[0] == 1, numbers[2:end], body, weights, numbers[end + 1])


def statements(aspif: bytes, kind: int) -> Iterator[tuple[int, ...]]:
    """The numbers that follow the type, for each statement of one type."""
    for match in re.finditer(rb"\n%d ([^\n]*)" % kind, aspif):
        yield tuple(map(int, match[1].split()))


def outputs(aspif: bytes) -> Iterator[tuple[bytes, list[bytes]]]:
    """Each shown symbol with the literals of its condition."""
    for length, rest in _OUTPUT.findall(aspif):
        end = int(length)
        yield rest[:end], rest[end:].split()[1:]


def has(aspif: bytes, kind: int) -> bool:
    return b"\n%d " % kind in aspif


def line(*numbers: int) -> bytes:
    """One statement. The line break comes first, as in all pieces of aspif here."""
    return b"\n" + " ".join(map(str, numbers)).encode()


def weighted(pairs: Iterable[tuple[int, int]]) -> list[int]:
    """A count, then each literal and its weight."""
    flat = [number for pair in pairs for number in pair]
    return [len(flat) // 2, *flat]


def write(rule: GroundRule) -> bytes:
    head = (RULE, int(rule.is_choice), len(rule.head), *rule.head)
    if rule.weights is None:
        return line(*head, 0, len(rule.body), *rule.body)
    return line(*head, 1, rule.bound, *weighted(zip(rule.body, rule.weights, strict=True)))
