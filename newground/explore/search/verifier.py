"""Rules that tell whether an answer set of one side, the source, is also one of the target.

The *common* predicates keep the values that the source gave them, and the target's others are
derived from those. That is an answer set of the target if it breaks no rule and has no unfounded
atom. Neither can be due to rules that the source has too, so only the edit is written out.

The verifier is stratified and has no constraint. So it extends each answer set in exactly one way.
"""

from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple

from newground.firstorder.normal import definitions, pattern, predicates_of, rename_predicates
from newground.syntax.graphs import components
from newground.syntax.rules import (
    NOT,
    Aggregate,
    BodyLiteral,
    Disjunction,
    Literal,
    Rule,
    Signature,
    derivations,
    derived_predicates,
    global_variables,
    predicates_in,
)
from newground.syntax.terms import is_plain, variables

Edges = dict[Signature, set[Signature]]


class Unverifiable(Exception):
    """The edit has a hidden guess, or a construct that has no simple reduct."""


class Fault(NamedTuple):
    """If this body holds, the answer set may be none of the target."""

    body: tuple[BodyLiteral, ...]
    subject: Literal | None = None
    """An atom that is to blame, under the name that the target has for it."""


class Loop(NamedTuple):
    """A predicate on a positive cycle that the edit touches."""

    signature: Signature
    name: str
    """Under which it is found beside the source's."""
    moving: frozenset[int]
    """The arguments that a recursive rule changes."""


def text_of(rule: Rule) -> object:
    """Equal for rules that differ only in their place and the order of their body."""
    return rule.head, frozenset(rule.body)


class Verifier:
    """Raises `Unverifiable`. The rules have no directives, and state classical negation's own."""

    def __init__(
        self, source: Sequence[Rule], target: Sequence[Rule], common: Set[Signature], prefix: str
    ) -> None:
        self._common, self._prefix = common, prefix
        self.rules: list[Rule] = []
        self.faults: list[Fault] = []
        self.loops: list[Loop] = []
        shared = {text_of(rule) for rule in source if predicates_of([rule]) <= common}
        own = [rule for rule in target if text_of(rule) not in shared]
        kept = set(map(text_of, target)) & shared
        edited = [*own, *(rule for rule in source if text_of(rule) not in kept)]
        changed = set().union(*map(derived_predicates, edited)) & common
        self._defining = definitions(target)
        self._derive_private()
        edges: Edges = {each: set() for each in sorted(changed)} | _edges(self._defining, False)
        for group in components(edges):
            if not changed.isdisjoint(group):
                self._check_support(set(group))
        for rule in own:
            self._check_bounds(rule)

    def _name(self, role: str, signature: Signature) -> str:
        """With no classical negation, which would imply a constraint."""
        is_negated = signature.name.startswith("-")
        return f"{self._prefix}{role}{'n' * is_negated}_{signature.name.lstrip('-')}"

    def _value(self, signature: Signature) -> str:
        return signature.name if signature in self._common else self._name("own", signature)

    def _as(self, role: str, literal: Literal) -> Literal:
        return rename_predicates((literal,), lambda each: self._name(role, each))[0]

    def _read(self, body: Sequence[BodyLiteral]) -> tuple[BodyLiteral, ...]:
        return rename_predicates(tuple(body), self._value)

    def _derive_private(self) -> None:
        defining = {p: own for p, own in self._defining.items() if p not in self._common}
        for group in map(set, components(_edges(defining, True))):
            for rule in (rule for each in sorted(group) for rule in defining[each]):
                is_horn = group.isdisjoint(predicates_in(x for x in rule.body if not _is_atom(x)))
                if not (isinstance(rule.head, Literal) and is_horn):
                    raise Unverifiable
                self.rules.append(rename_predicates(rule, self._value))
            self.loops += _loops(group, defining, self._value)

    def _check_support(self, group: set[Signature]) -> None:
        """Derive a positive component anew, through atoms that hold, and compare."""
        for signature in sorted(group):
            roles = {}
            for rule in self._defining.get(signature, ()):
                role = "due" if isinstance(rule.head, Literal) else "allowed"
                for head, body in _supports(rule, signature):
                    nested = (x for x in body if not isinstance(x, Literal))
                    if not group.isdisjoint(predicates_in(nested)):
                        raise Unverifiable
                    read = (
                        self._as("founded", x)
                        if isinstance(x, Literal) and not x.sign and x.signatures[0] in group
                        else self._read([x])[0]
                        for x in body
                    )
                    self.rules.append(Rule(self._as(role, head), tuple(read)))
                    roles[role] = self._as(role, pattern(signature))
            atom = pattern(signature)
            founded, (holds,) = self._as("founded", atom), self._read([atom])
            self.rules += (Rule(founded, (support, holds)) for support in roles.values())
            if signature in self._common:
                self.faults.append(Fault((atom, founded._replace(sign=NOT)), atom))
                if "due" in roles:
                    self.faults.append(Fault((roles["due"], atom._replace(sign=NOT)), atom))
        self.loops += _loops(group, self._defining, lambda each: self._name("founded", each))

    def _check_bounds(self, rule: Rule) -> None:
        """What a rule forbids, apart from a false atom in its head."""
        if rule.head is None:
            atoms = (x for x in rule.body if isinstance(x, Literal) and is_plain(x))
            on_loops = {each.signature for each in self.loops}
            subject = next((x for x in atoms if x.signatures[0] in on_loops), None)
            self.faults.append(Fault(self._read(rule.body), subject and Literal(subject.atom)))
        elif not _is_simple(rule):
            raise Unverifiable
        elif isinstance(rule.head, Aggregate) and rule.head.guards:
            self.faults.append(Fault(self._read([*rule.body, rule.head._replace(sign=NOT)])))


def _is_atom(literal: object) -> bool:
    return isinstance(literal, Literal) and not literal.sign


def _is_simple(rule: Rule) -> bool:
    """Whether the head is an atom, or a choice that can be read element by element."""
    if not isinstance(head := rule.head, Aggregate):
        return _is_atom(head)
    local = set(variables(rule.body)).difference(global_variables(rule.body))
    return not head.function and is_plain(head.guards) and local.isdisjoint(variables(head))


def _supports(
    rule: Rule, signature: Signature
) -> Iterator[tuple[Literal, tuple[BodyLiteral, ...]]]:
    if not _is_simple(rule):
        raise Unverifiable
    for literal, condition in derivations(rule):
        if literal.signatures[0] == signature:
            yield literal, (*rule.body, *condition)


def _edges(defining: dict[Signature, list[Rule]], with_negation: bool) -> Edges:
    """Any predicate in an aggregate or in a condition counts as read positively."""
    return {
        signature: predicates_in(
            x
            for rule in rules
            for x in (*rule.body, *_conditions(rule))
            if with_negation or not (isinstance(x, Literal) and x.sign)
        )
        for signature, rules in defining.items()
    }


def _conditions(rule: Rule) -> Iterator[BodyLiteral]:
    if isinstance(rule.head, Disjunction):  # whether one atom is founded depends on the others
        yield from rule.head.elements
    for _, condition in derivations(rule):
        yield from condition


def _loops(
    group: Set[Signature], defining: dict[Signature, list[Rule]], name: Callable[[Signature], str]
) -> Iterator[Loop]:
    for signature in sorted(group):
        moving = {
            index
            for rule in defining.get(signature, ())
            for head, _ in derivations(rule)
            for x in rule.body
            if isinstance(x, Literal) and not x.sign and x.signatures[0] in group
            for index, term in enumerate(head.atom.arguments[: signature.arity])
            if x.atom.arguments[index : index + 1] != (term,)
        }
        if moving:
            yield Loop(signature, name(signature), frozenset(moving))
