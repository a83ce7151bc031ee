"""Match objectives whose tuples are written differently.

Costs are equal if the sets of weighted tuples are. A side may take over the other's way to write a
tuple, provided that this merges no tuples and splits none in any of its answer sets.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from newground.firstorder.normal import COST, head_atom
from newground.syntax.rules import Literal, Rule, atom, compare, global_variables
from newground.syntax.terms import Term, is_plain, variables

_BOTH = "#both tuples"


class Retupling(NamedTuple):
    rules: list[Rule]
    """The side with the new tuples."""
    pairs: list[Rule]
    """They derive each old tuple together with its new one."""
    one_to_one: list[Rule]
    """Constraints on those pairs, to be proved."""


def retupling(rules: Sequence[Rule], other: Sequence[Rule]) -> Retupling | None:
    """None if the other side has no tuple that this one lacks and could take."""
    costs = dict(_costs(rules))
    written = {terms[2] for terms in costs.values()}
    theirs = [terms[2] for _, terms in _costs(other)]
    offered = [each for each in dict.fromkeys(theirs) if each not in written and is_plain(each)]
    if not offered or not is_plain([terms[2] for terms in costs.values()]):
        return None
    new: dict[Rule, Rule] = {}
    pairs = []
    for rule, (weight, priority, old) in costs.items():
        known = set(global_variables(rule.body))
        fitting = (each for each in offered if old not in theirs and known >= set(variables(each)))
        if (taken := next(fitting, old)) != old:
            offered.remove(taken)
            new[rule] = rule.derive(atom(COST.name, weight, priority, taken), rule.body)
        pairs.append(rule.derive(atom(_BOTH, weight, priority, old, taken), rule.body))
    if not new:
        return None
    first = atom(_BOTH, "W", "P", "Old", "New")
    merged = first, atom(_BOTH, "W", "P", "Other", "New"), compare("Old", "!=", "Other")
    split = first, atom(_BOTH, "W", "P", "Old", "Other"), compare("New", "!=", "Other")
    constraints = [next(iter(new)).derive(None, body) for body in (merged, split)]
    return Retupling([new.get(rule, rule) for rule in rules], pairs, constraints)


def _costs(rules: Sequence[Rule]) -> Iterator[tuple[Rule, tuple[Term, ...]]]:
    for rule in rules:
        if isinstance(head := head_atom(rule), Literal) and head.signatures == [COST]:
            yield rule, head.atom.arguments
