"""Say in known literals what the integrity constraints of a ground program rule out."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, product

from newground.syntax.aspif import GroundRule

Conjunction = tuple[int, ...]

_DEPTH, _MOST_WAYS = 4, 8


def forbidden(rules: Iterable[GroundRule], known: Container[int]) -> Iterator[Conjunction]:
    """Some conjunctions that no answer set satisfies. Other atoms give way to their rules."""
    constraints: list[Conjunction] = []
    bodies: dict[int, list[Conjunction]] = defaultdict(list)
    opaque: set[int] = set()
    for rule in rules:
        if rule.is_choice or rule.weights is not None or len(rule.head) > 1:
            opaque.update(rule.head)
        else:
            (bodies[rule.head[0]] if rule.head else constraints).append(rule.body)

    def all_of(parts: Iterable[Sequence[Conjunction]]) -> list[Conjunction]:
        return [tuple(dict.fromkeys(chain(*way))) for way in islice(product(*parts), _MOST_WAYS)]

    @cache
    def ways(literal: int, depth: int) -> list[Conjunction]:
        """Each of them implies the literal."""
        if literal in known:
            return [(literal,)]
        if not depth or -literal in opaque:
            return []
        own = bodies[abs(literal)]
        if literal > 0:
            return [way for body in own for way in all_of(ways(x, depth - 1) for x in body)]
        return all_of([way for x in body for way in ways(-x, depth - 1)] for body in own)

    return (way for body in constraints for way in all_of(ways(x, _DEPTH) for x in body))
