"""Fold in the atoms that unit propagation shows to have one value in all answer sets.

What gringo would have seen to be a fact is only forced once its rule guesses and checks.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from newground.equivalence.proof.rules import (
    FALSE,
    TRUE,
    Body,
    Disjunct,
    Rule,
    Sum,
    by_body,
    renamed,
)


def propagate(
    rules: Collection[Rule], defined_elsewhere: set[int], is_wanted: Callable[[int], bool]
) -> dict[int, bool]:
    """Literals that always hold, and for each, whether it takes a constraint to make it."""
    readers = by_body(rules)
    alive = Counter([abs(head) for head, _ in rules])
    dead: set[Rule] = set()
    known = {TRUE: False}
    queue = [TRUE]

    def add(literal: int, is_constrained: bool) -> None:
        if literal not in known and is_wanted(literal):
            known[literal] = is_constrained
            queue.append(literal)

    def visit(rule: Rule) -> None:
        head, body = rule
        if isinstance(body, Disjunct) or rule in dead:
            return
        if (value := _value(body, known)) == FALSE:
            dead.add(rule)
            alive[abs(head)] -= 1
            if head and not alive[abs(head)] and abs(head) not in defined_elsewhere:
                add(-abs(head), False)
        elif head > 0 and value == TRUE:
            add(head, False)
        elif not head and len(rest := [x for x in body if x not in known]) == 1:
            add(-rest[0], True)

    for rule in rules:
        if len(rule[1]) < 2:
            visit(rule)
    for literal in queue:
        for rule in readers.get(abs(literal), ()):
            visit(rule)
    return known


def _value(body: Body, known: dict[int, bool]) -> int | None:
    if not isinstance(body, Sum):
        return (
            FALSE if any(-x in known for x in body) else TRUE if known.keys() >= set(body) else None
        )
    if not all(x in known or -x in known for x in body):  # mostly quick, however wide it is
        return None
    return TRUE if sum(w for x, w in body.pairs() if x in known) >= body.bound else FALSE


def folded(
    rules: Collection[Rule], known: dict[int, bool], loop_of: Mapping[int, frozenset[int]]
) -> dict[Rule, None]:
    """The same answer sets. A true atom stays in the rules of its loop, which may not found it."""
    touched = {*known, *(-literal for literal in known)}
    result: dict[Rule, None] = {}
    for head, body in rules:
        if touched.isdisjoint(body) or isinstance(body, Disjunct):
            result[head, body] = None
            continue
        loop = loop_of.get(abs(head), ())
        values = {
            x: FALSE if -x in known else TRUE if x in known and x not in loop else x for x in body
        }
        if (new := renamed(body, values.__getitem__)) is not None:
            result[head, new] = None
    result.update(((0, (-x,)), None) for x, is_constrained in known.items() if is_constrained)
    if not known.keys().isdisjoint([-literal for literal in known]):
        result[0, ()] = None
    return result
