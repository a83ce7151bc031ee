"""How the predicates of a program depend on each other."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from functools import cached_property
from math import inf

from newground.syntax.graphs import components, reachable
from newground.syntax.rules import (
    Aggregate,
    Disjunction,
    Element,
    External,
    Literal,
    Rule,
    Signature,
    Theory,
    derivations,
    derived_predicates,
    predicates_in,
)

Cycle = frozenset[Signature]


def merge(cycles: Collection[Cycle]) -> Cycle:
    """The union, without copying a cycle that stands alone: it can be very long."""
    return next(iter(cycles)) if len(cycles) == 1 else frozenset().union(*cycles)


class Dependencies:
    """Edges go from a head to its body, also through aggregates and conditions."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self.defining: dict[Signature, list[Rule]] = defaultdict(list)
        self._positive: dict[Signature, set[Signature]] = defaultdict(set)
        self._any: dict[Signature, set[Signature]] = defaultdict(set)
        for rule in rules:
            declared = predicates_in([rule.head]) if isinstance(rule.head, External) else set()
            for signature in declared:
                self._any[signature] |= predicates_in(rule.body)
            for signature in derived_predicates(rule) | declared:
                self.defining[signature].append(rule)
            for literal, condition in derivations(rule):
                if isinstance(rule.head, Disjunction):
                    condition = tuple(c for e in rule.head.elements for c in e.condition)
                for signature in literal.signatures:
                    self._positive[signature] |= predicates_in([*rule.body, *condition], True)
                    self._any[signature] |= predicates_in([*rule.body, *condition])
        self._cycles = _cycles(self._positive)

    def cycles(self, rule: Rule) -> set[Cycle]:
        """The positive cycles that pass through the rule's body."""
        cycles = {self._cycles[head] for head in derived_predicates(rule) if head in self._cycles}
        body = predicates_in(rule.body, positive=True) if cycles else set()
        return {cycle for cycle in cycles if not cycle.isdisjoint(body)}

    def cycle_of(self, signature: Signature) -> Cycle:
        """The predicates on a positive cycle with this one."""
        return self._cycles.get(signature, frozenset())

    def recursive(self, rule: Rule) -> Cycle:
        """The predicates on a positive cycle with the rule's head."""
        return merge(set(map(self.cycle_of, derived_predicates(rule))))

    def below(self, signatures: Iterable[Signature], known: Container[Signature]) -> set[Signature]:
        """The predicates and all that they depend on, short of the `known` ones."""
        return reachable(signatures, self._any, known)

    def above(self, signatures: Iterable[Signature]) -> set[Signature]:
        """The predicates and all that depend on them."""
        users = defaultdict(list)
        for head, body in self._any.items():
            for signature in body:
                users[signature].append(head)
        return reachable(signatures, users)

    def has_recursive_head_condition(self, rule: Rule) -> bool:
        """clingo can ground such a disjunction wrongly."""
        if not isinstance(rule.head, Disjunction):
            return False
        conditional = [element for element in rule.head.elements if element.condition]
        # gringo may take `p : c :- p, ...` for a tautology, whatever `c` is.
        own = predicates_in((element.literal for element in conditional), positive=True)
        conditions = predicates_in(each for element in conditional for each in element.condition)
        return bool(own & predicates_in(rule.body, positive=True)) or any(
            conditions & self._any_cycles.get(head, set()) for head in derived_predicates(rule)
        )

    def recursive_conditions(self, rule: Rule) -> list[set[Signature]]:
        """The predicates of each aggregate or condition that is on a cycle of any sign."""
        nested = (predicates_in([x]) for x in rule.body if isinstance(x, Aggregate | Element))
        cycles = [self._any_cycles.get(head, frozenset()) for head in derived_predicates(rule)]
        return [each for each in nested if not all(map(each.isdisjoint, cycles))]

    def in_order(self, signatures: Collection[Signature]) -> list[list[Signature]]:
        """The predicates by components, each after those that it depends on."""
        edges = {
            signature: self._any.get(signature, set()) for signature in (*signatures, *self._any)
        }
        groups = (sorted(s for s in group if s in signatures) for group in components(edges))
        return list(filter(None, groups))

    def layers(self, rules: Iterable[Rule]) -> list[list[Rule]]:
        """The rules in as few groups as can be, each after those that it depends on."""
        rules = list(rules)
        heads = set().union(*map(derived_predicates, rules))
        depth: dict[Signature, int] = defaultdict(int)
        for group in components(self._any):
            below = max((depth[body] for head in group for body in self._any[head]), default=0)
            depth.update(dict.fromkeys(group, below + (not heads.isdisjoint(group))))
        groups = defaultdict(list)
        for rule in rules:
            groups[min((depth[s] for s in derived_predicates(rule)), default=inf)].append(rule)
        return [groups[level] for level in sorted(groups)]

    @cached_property
    def _any_cycles(self) -> dict[Signature, Cycle]:
        return _cycles(self._any)

    @cached_property
    def guessed(self) -> set[Signature]:
        """The predicates that gringo cannot be expected to evaluate to facts."""
        seeds: set[Signature] = set()
        for rule in self.rules:
            if isinstance(rule.head, External):
                seeds.update(rule.head.literal.signatures)
            elif not isinstance(rule.head, Literal) or Theory in map(type, rule.body):
                seeds |= derived_predicates(rule)
            else:
                not_horn = predicates_in(
                    x for x in rule.body if not isinstance(x, Literal) or x.sign
                )
                heads = derived_predicates(rule)
                seeds.update(h for h in heads if not_horn & self._any_cycles.get(h, set()))
        return self.above(seeds)


def _cycles(edges: dict[Signature, set[Signature]]) -> dict[Signature, Cycle]:
    cycles = (frozenset(c) for c in components(edges) if len(c) > 1 or c[0] in edges[c[0]])
    return {signature: cycle for cycle in cycles for signature in cycle}
