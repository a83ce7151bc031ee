"""Supersets of the atoms that may be true, which gringo can evaluate to facts.

A superset has an exact rule, `may(X) :- p(X,Y), not hint(X).`, that holds for any instance. The
hint follows the rules for `p` down to facts. It only helps: where it covers a value, `may` is a
fact and the exact rule grounds to nothing.
"""

from collections.abc import Collection, Iterable

from newground.syntax.dependencies import Dependencies
from newground.syntax.names import Names
from newground.syntax.rules import (
    NOT,
    BodyLiteral,
    Comparison,
    Literal,
    Rule,
    Signature,
    Simple,
    atom,
    derivations,
)
from newground.syntax.terms import (
    ANONYMOUS,
    Kind,
    Term,
    contains,
    loosen,
    matched,
    unpool,
    variables,
)

_Projection = tuple[Signature, tuple[int, ...]]


def positive_atoms(body: Iterable[BodyLiteral]) -> list[Literal]:
    return [x for x in body if isinstance(x, Literal) and not x.sign and x.atom.kind != Kind.POOL]


class Supersets:
    """Defines supersets on demand; their rules collect in `rules`."""

    def __init__(self, dependencies: Dependencies, guessed: set[Signature], names: Names) -> None:
        self._dependencies = dependencies
        self.guessed = guessed
        self._names = names
        self.rules: list[Rule] = []
        self._exact: dict[_Projection, str] = {}
        self._hints: dict[_Projection, str] = {}
        self._hint_of: dict[str, str] = {}
        self._undefined: list[_Projection] = []

    def cover(self, literal: Literal, wanted: Collection[str]) -> Literal:
        """A literal over the `wanted` variables that holds whenever this one does."""
        pattern, projection, arguments = self._project(literal, wanted)
        if projection[0] not in self.guessed:
            return pattern
        if projection not in self._exact:
            self._define_exact(projection)
        return atom(self._exact[projection], *arguments)

    def hinted(self, literal: Simple) -> Simple:
        """In place of a superset, the part of it that follows from facts alone."""
        if isinstance(literal, Literal) and (hint := self._hint_of.get(literal.atom.name)):
            return atom(hint, *literal.atom.arguments)
        return literal

    @staticmethod
    def _project(
        literal: Literal, wanted: Collection[str]
    ) -> tuple[Literal, _Projection, list[Term]]:
        pattern = loosen(literal.atom, wanted)
        kept = {i: term for i, term in enumerate(pattern.arguments) if term != ANONYMOUS}
        return Literal(pattern), (literal.signatures[0], tuple(kept)), list(kept.values())

    def _define_exact(self, projection: _Projection) -> None:
        signature, positions = projection
        name = self._exact[projection] = self._names.predicate("may")
        every = [f"X{position + 1}" for position in range(signature.arity)]
        some = [every[position] for position in positions]
        hint = atom(self._hint(projection), *some)
        self._hint_of[name] = hint.atom.name
        while self._undefined:
            self._define_hint(self._undefined.pop())
        self.rules += [
            Rule(atom(name, *some), (hint,)),
            Rule(atom(name, *some), (atom(signature.name, *every), hint._replace(sign=NOT))),
        ]

    def _hint(self, projection: _Projection) -> str:
        if projection not in self._hints:
            self._hints[projection] = self._names.predicate("hint")
            self._undefined.append(projection)
        return self._hints[projection]

    def _define_hint(self, projection: _Projection) -> None:
        signature, positions = projection
        rules = []
        for rule in self._dependencies.defining[signature]:
            for pooled, condition in derivations(rule) if rule.in_base else ():
                for head in unpool(pooled):
                    if head.signatures == [signature]:
                        terms = tuple(head.atom.arguments[position] for position in positions)
                        body = self._relax(terms, [*rule.body, *condition], signature)
                        if body is not None:
                            rules.append(Rule(atom(self._hints[projection], *terms), body))
        # A rule that never applies keeps clingo from warning of an undefined predicate.
        nothing = atom(self._hints[projection], *(f"X{position}" for position in positions))
        self.rules += dict.fromkeys(rules) or [Rule(nothing, (nothing,))]

    def _relax(
        self, terms: tuple[Term, ...], body: list[BodyLiteral], head: Signature
    ) -> tuple[Simple, ...] | None:
        """A body over facts that gives the terms at least the values that `body` gives them."""
        if contains([terms, *body], Kind.CALL):
            return None
        atoms = positive_atoms(body)
        comparisons = [x for x in body if isinstance(x, Comparison) and not contains(x, Kind.POOL)]
        matchable = set().union(*(matched(literal.atom) for literal in atoms))
        wanted, assigned = set(variables(terms)), set()
        for each in comparisons:
            target = each.terms[0]
            is_assignment = each.relations == ("=",) and not each.sign
            if is_assignment and target.kind is Kind.VARIABLE and target.name in wanted - matchable:
                inputs = set(variables(each.terms[1]))
                if inputs <= matchable:
                    assigned.add(target.name)
                    wanted |= inputs
        # Only a hint that passes values on unchanged may be recursive, or it might not end.
        if assigned or any(t.kind is not Kind.VARIABLE and variables(t) for t in terms):
            cycle = self._dependencies.cycle_of(head)
            atoms = [literal for literal in atoms if literal.signatures[0] not in cycle]
        facts = [literal for literal in atoms if literal.signatures[0] not in self.guessed]
        for sources in (facts, atoms):
            sources = [literal for literal in sources if matched(literal.atom) & wanted]
            if wanted <= assigned.union(*(matched(literal.atom) for literal in sources)):
                filters = [each for each in comparisons if wanted.issuperset(variables(each))]
                return (*(self._through_hint(literal, wanted) for literal in sources), *filters)
        return None

    def _through_hint(self, literal: Literal, wanted: set[str]) -> Literal:
        pattern, projection, arguments = self._project(literal, wanted)
        return (
            atom(self._hint(projection), *arguments) if projection[0] in self.guessed else pattern
        )
