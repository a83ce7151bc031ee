"""The statements of a ground program in clingo's intermediate format."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

RULE, MINIMIZE, PROJECT, OUTPUT, EXTERNAL, ASSUME, HEURISTIC, EDGE, THEORY = range(1, 10)
FREE, TRUE, FALSE, RELEASE = range(4)
MAX_SUM = 2**31 - 2
"""What the weights of one rule may add up to."""

_CHUNK = 1 << 17
_OUTPUT = re.compile(rb"\n4 (\d+) ([^\n]*)")
_SYMBOL = rb'\n4 \d++ ((?:[^ \n"]++|"(?:[^"\\\n]++|\\.)*+")++)'
_FACT = re.compile(_SYMBOL + rb" 0")
_FACT_RULE = re.compile(rb"\n1 0 1 (\d++) 0 0(?![^\n])")
_NAMED_ATOM = re.compile(_SYMBOL + rb" 1 (\d++)")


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


def rows(aspif: bytes) -> Iterator[list[list[int]]]:
    """The numbers of each statement, in chunks. No parser of numbers is faster than JSON's."""
    start = 0
    while start < len(aspif):
        end = aspif.find(b"\n", start + _CHUNK)
        end = len(aspif) if end < 0 else end
        text = aspif[start + 1 : end].replace(b" ", b",").replace(b"\n", b"],[")
        yield json.loads(b"[[%b]]" % text)
        start = end


def split_facts(aspif: bytes) -> tuple[set[int], bytes]:
    """The atoms that are plain facts, and the other statements."""
    pieces = _FACT_RULE.split(aspif)
    return set(map(int, pieces[1::2])), b"".join(pieces[::2])


def statements(aspif: bytes, kind: int) -> Iterator[tuple[int, ...]]:
    """The numbers that follow the type, for each statement of one type."""
    for match in re.finditer(rb"\n%d ([^\n]*)" % kind, aspif):
        yield tuple(map(int, match[1].split()))


class Outputs(NamedTuple):
    """What a program shows. Each symbol is in one of the three."""

    facts: set[bytes]
    atoms: dict[bytes, int]
    """Symbols that are shown exactly if an atom of their own holds."""
    conditions: dict[bytes, list[tuple[int, ...]]]
    """The other symbols, each with the conjunctions that show it."""


def outputs(aspif: bytes) -> Outputs:
    facts = set(_FACT.findall(aspif))
    pairs = _NAMED_ATOM.findall(aspif)
    atoms = dict(zip(map(itemgetter(0), pairs), map(int, map(itemgetter(1), pairs)), strict=True))
    # The usual case needs no loop in Python.
    if len(facts) + len(set(atoms.values())) == aspif.count(b"\n4 ") and facts.isdisjoint(atoms):
        return Outputs(facts, atoms, {})
    conditions = defaultdict(list)
    for length, rest in _OUTPUT.findall(aspif):
        conditions[rest[: int(length)]].append(tuple(map(int, rest[int(length) :].split()[1:])))
    facts = {symbol for symbol, bodies in conditions.items() if () in bodies}
    owners = {a: s for s, a in atoms.items() if conditions.get(s) == [(a,)]}
    atoms = {symbol: atom for atom, symbol in owners.items()}
    others = {s: bodies for s, bodies in conditions.items() if s not in facts and s not in atoms}
    return Outputs(facts, atoms, others)


def has(aspif: bytes, kind: int) -> bool:
    return b"\n%d " % kind in aspif


def line(*numbers: int) -> bytes:
    """One statement. The line break comes first, as in all pieces of aspif here."""
    return (b"\n%d" + b" %d" * (len(numbers) - 1)) % numbers


def weighted(pairs: Iterable[tuple[int, int]]) -> list[int]:
    """A count, then each literal and its weight."""
    flat = [number for pair in pairs for number in pair]
    return [len(flat) // 2, *flat]


def minimize(objective: dict[int, list[tuple[int, int]]]) -> bytes:
    return b"".join(line(MINIMIZE, level, *weighted(pairs)) for level, pairs in objective.items())


def write(rule: GroundRule) -> bytes:
    head = (RULE, int(rule.is_choice), len(rule.head), *rule.head)
    if rule.weights is None:
        return line(*head, 0, len(rule.body), *rule.body)
    return line(*head, 1, rule.bound, *weighted(zip(rule.body, rule.weights, strict=True)))
