"""Bind a rule's variables outside of the rule, to at least the values that they take in it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from newground.rewriting.supersets import positive_atoms
from newground.rewriting.workspace import Workspace
from newground.syntax.graphs import reachable
from newground.syntax.rules import (
    Aggregate,
    BodyLiteral,
    Comparison,
    Literal,
    Rule,
    Simple,
    compare,
    global_variables,
)
from newground.syntax.terms import ANONYMOUS, Kind, loosen, matched, subterms, variables


class _Definition(NamedTuple):
    """Literals that give a variable its values once the `inputs` have theirs."""

    literals: list[BodyLiteral]
    inputs: list[str]


def assignments(body: Iterable[BodyLiteral]) -> Iterator[tuple[str, Comparison, list[str]]]:
    """Each variable that an equation can bind, the equation for it alone, and its inputs."""
    for literal in body:
        if isinstance(literal, Comparison) and not literal.sign:
            for relation, pair in zip(literal.relations, pairwise(literal.terms), strict=True):
                for target, value in (pair, pair[::-1]) if relation == "=" else ():
                    for name in sorted(matched(target)) if ANONYMOUS not in subterms(value) else ():
                        yield name, compare(loosen(target, [name]), "=", value), variables(value)


def _assigns(literal: BodyLiteral) -> bool:
    return (
        isinstance(literal, Aggregate)
        and not literal.sign
        and any(guard.relation == "=" for guard in literal.guards)
    )


class Domains:
    """The domains of one rule's global variables. Facts are preferred, and cycles avoided."""

    def __init__(self, rule: Rule, space: Workspace, narrow: bool = False) -> None:
        """`narrow` intersects facts with guessed atoms too, which may cost their being facts."""
        self._narrow = narrow
        self._rule = rule
        self._space = space
        self.variables = global_variables(rule.body)
        self._comparisons = [x for x in rule.body if isinstance(x, Comparison)]
        self._sources = self._best_atoms()
        self._definitions: dict[str, _Definition] = {}
        self._defined: dict[str, Literal] = {}
        while self._unknown():
            for name, definition in self._next_definitions():
                self._definitions.setdefault(name, definition)

    def globals_of(self, *nodes: Iterable[object]) -> list[str]:
        """The rule's global variables that occur in the nodes, in a fixed order."""
        occurring = variables(tuple(node) if isinstance(node, list) else node for node in nodes)
        return [name for name in self.variables if name in occurring]

    def bind(self, names: Collection[str]) -> list[Simple]:
        """Literals over `names` that are safe and hold whenever the rule's body does."""
        atoms = dict.fromkeys(each for name in names for each in self._sources.get(name, ()))
        literals: list[Simple] = [self._space.supersets.cover(each, names) for each in atoms]
        literals += (self._computed(name) for name in names if name not in self._sources)
        if names:
            literals += (x for x in self._comparisons if set(variables(x)).issubset(names))
        return list(dict.fromkeys(literals))

    def needs_aggregate(self, name: str) -> bool:
        """Whether the variable gets its values from an aggregate."""
        literals, inputs = self._definitions.get(name, ((), ()))
        return any(map(_assigns, literals)) or any(map(self.needs_aggregate, inputs))

    def _best_atoms(self) -> dict[str, list[Literal]]:
        cycle = self._space.dependencies.recursive(self._rule)

        def rank(literal: Literal) -> tuple[bool, bool, bool]:
            signature = literal.signatures[0]
            is_fresh = signature.name in self._space.fresh
            is_guessed = not self._narrow and signature in self._space.supersets.guessed
            return is_fresh, signature in cycle, is_guessed

        sources: dict[str, list[Literal]] = {}
        for literal in sorted(positive_atoms(self._rule.body), key=rank):
            for name in matched(literal.atom):
                best = sources.setdefault(name, [])
                if not best or rank(best[0]) == rank(literal):
                    best.append(literal)
        return sources

    def _unknown(self) -> list[str]:
        return [n for n in self.variables if n not in self._sources and n not in self._definitions]

    def _next_definitions(self) -> list[tuple[str, _Definition]]:
        unknown = set(self._unknown())
        found = [
            (name, _Definition([equation], inputs))
            for name, equation, inputs in assignments(self._rule.body)
            if name in unknown and unknown.isdisjoint(inputs)
        ]
        return (
            found
            or self._joint(unknown, False)
            or self._aggregated(unknown)
            or self._joint(unknown, True)
        )

    def _aggregated(self, unknown: set[str]) -> list[tuple[str, _Definition]]:
        return [
            (guard.term.name, _Definition([literal._replace(guards=(guard,))], inputs))
            for literal in self._rule.body
            if isinstance(literal, Aggregate) and _assigns(literal)
            if unknown.isdisjoint(inputs := self.globals_of(literal.elements))
            for guard in literal.guards
            if guard.relation == "=" and guard.term.kind is Kind.VARIABLE
            if guard.term.name in unknown
        ]

    def _joint(self, unknown: set[str], with_aggregates: bool) -> list[tuple[str, _Definition]]:
        """Variables that gringo binds by solving for them: copy the literals that link them."""
        aggregates = [x for x in self._rule.body if isinstance(x, Aggregate) and _assigns(x)]
        binders: list[BodyLiteral] = [*positive_atoms(self._rule.body), *self._comparisons]
        binders += aggregates if with_aggregates else ()
        links: dict[str, set[str]] = defaultdict(set)
        for literal in binders:
            linked = unknown.intersection(variables(literal))
            for name in linked:
                links[name] |= linked
        assigned = variables(g for x in aggregates for g in x.guards if g.relation == "=")
        found = []
        for name in sorted(unknown):
            group = reachable([name], links)
            if with_aggregates or group.isdisjoint(assigned):
                literals = [x for x in binders if not group.isdisjoint(variables(x))]
                if all(isinstance(x, Comparison) for x in literals):
                    # Bounds such as `0 < X < 5, X < Y < 7` follow from several comparisons.
                    literals += (x for x in self._comparisons if unknown.isdisjoint(variables(x)))
                inputs = [n for n in self.globals_of(literals) if n not in group]
                found.append((name, _Definition(literals, inputs)))
        return found

    def _computed(self, name: str) -> Literal:
        if name not in self._defined:
            literals, inputs = self._definitions[name]
            self._defined[name] = self._space.atom("dom", name)
            self._space.emit(self._rule, self._defined[name], [*self.bind(inputs), *literals])
        return self._defined[name]
