"""Turn each answer set of one side into a candidate for an answer set of the other.

Predicates that both sides define are cut points: the candidate takes their atoms as they are. The
target's other predicates are its helpers, which its own rules then determine. A helper that they
do not determine, such as a hidden guess, gets a strategy: rules added to the source that define
it, after which it is a cut point too. Any choice of cut points and strategies is sound.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from newground.firstorder.normal import (
    NOT_NOT,
    definitions,
    head_atom,
    key,
    predicates_of,
    rename_predicates,
)
from newground.syntax.dependencies import Dependencies
from newground.syntax.graphs import components
from newground.syntax.rules import Literal, Rule, Signature, derived_predicates, predicates_in
from newground.syntax.terms import is_plain, matched, variables

_OWN = "#own "


class Cut(NamedTuple):
    source: list[Rule]
    """With the strategies."""
    target: list[Rule]
    source_helpers: set[Signature]
    target_helpers: set[Signature]
    guesses: frozenset[Signature] = frozenset()
    """The predicates that have a strategy."""


def cut(
    source: Sequence[Rule],
    target: Sequence[Rule],
    fixed: frozenset[Signature],
    separate: frozenset[Signature],
) -> Cut:
    """`fixed` predicates are always cut points, and `separate` ones never."""
    in_source = definitions(source).keys()
    own = {p for p in predicates_of(target) - fixed if p in separate or p not in in_source}
    own |= (predicates_of(target) & in_source) - definitions(target).keys() - fixed
    if own:
        target = [rename_predicates(r, lambda p: _own_name(p, own)) for r in target]
    helpers = {Signature(_OWN + name, arity) for name, arity in own}
    hidden = frozenset(helpers)
    strategies: list[Rule] = []
    while guesses := _undetermined(target, helpers):
        needs = {guess: list(_needs(guess, target, helpers)) for guess in sorted(guesses)}
        guess = max(needs, key=lambda each: bool(needs[each]))
        strategies += needs[guess]
        helpers.remove(guess)
    return Cut(
        [*source, *strategies],
        list(target),
        predicates_of(source) - predicates_of(target) - fixed,
        helpers,
        hidden - helpers,
    )


def _own_name(signature: Signature, own: set[Signature]) -> str:
    return _OWN + signature.name if signature in own else signature.name


def _undetermined(rules: Sequence[Rule], helpers: set[Signature]) -> set[Signature]:
    """The helpers that are guessed, or on a cycle of helpers through more than positive atoms."""
    found = set()
    reads: dict[Signature, set[Signature]] = {each: set() for each in sorted(helpers)}
    tests: dict[Signature, set[Signature]] = {each: set() for each in helpers}
    for rule in rules:
        for head in derived_predicates(rule) & helpers:
            if not isinstance(rule.head, Literal):
                found.add(head)
            reads[head] |= predicates_in(rule.body)
            tests[head] |= predicates_in(x for x in rule.body if not _is_positive(x))
    for group in components(reads):
        if any(not tests[each].isdisjoint(group) for each in group):
            found.update(group)
    return found


def is_determined(signature: Signature, rules: Sequence[Rule], known: frozenset[Signature]) -> bool:
    """Whether answer sets that agree on the `known` predicates agree on this one."""
    return not _undetermined(rules, Dependencies(rules).below([signature], known) - known)


def _is_positive(literal: object) -> bool:
    return isinstance(literal, Literal) and not literal.sign


def _needs(guess: Signature, rules: Sequence[Rule], helpers: set[Signature]) -> Iterator[Rule]:
    """The strategy: an atom is true if a true atom at a cut point may be derived from it."""
    for rule in rules:
        head = head_atom(rule)
        if head is None or head.signatures[0] in helpers:
            continue
        atoms = [x for x in rule.body if isinstance(x, Literal) and not x.sign]
        known = [head, *(x for x in atoms if x.signatures[0] not in helpers)]
        for needed in (x for x in atoms if x.signatures == [guess] and is_plain(x)):
            for body in (known[:1], known):
                if set(variables(needed)) <= set().union(*(matched(x.atom) for x in body)):
                    yield rule.derive(needed, (x._replace(sign=NOT_NOT) for x in body))
                    break


def suspects(rule: Rule, cut: Cut, fixed: frozenset[Signature]) -> set[Signature]:
    """The cut points that may mean something else on each side, if the rule's obligation fails."""

    def movable(signatures: set[Signature]) -> set[Signature]:
        return {p for p in signatures - fixed - cut.source_helpers if not p.name.startswith(_OWN)}

    guesses = (derived_predicates(r) for r in cut.target if not isinstance(r.head, Literal))
    return movable(derived_predicates(rule)) or movable(
        predicates_in(filter(_is_positive, rule.body)) & set().union(*guesses)
    )


def with_matching_names(
    left: Sequence[Rule], right: Sequence[Rule], fixed: frozenset[Signature]
) -> list[Rule]:
    """The right side, with the left's names for hidden predicates that seem only renamed."""
    in_left, in_right = predicates_of(left), predicates_of(right)
    defined = definitions(left), definitions(right)
    lost = [p for p in defined[0] if p not in in_right and p not in fixed]
    gained = [p for p in defined[1] if p not in in_left and p not in fixed]
    if not (lost and gained):
        return list(right)
    names: dict[Signature, str] = {}

    def renamed(rules: Sequence[Rule], more: dict[Signature, str]) -> list[Rule]:
        return [rename_predicates(r, lambda p: (names | more).get(p, p.name)) for r in rules]

    def is_copy(old: Signature, new: Signature) -> bool:
        rules = renamed(defined[1][new], {new: old.name})
        return set(map(key, defined[0][old])) == set(map(key, rules))

    kinds = _kinds(left), _kinds(right)
    for fits in (is_copy, lambda old, new: kinds[0].get(old, "") == kinds[1].get(new)):
        for new in (each for each in gained if each not in names):
            if old := next((p for p in lost if p.arity == new.arity and fits(p, new)), None):
                names[new] = old.name
                lost.remove(old)
    return renamed(right, {})


def _kinds(rules: Sequence[Rule]) -> dict[Signature, str]:
    """The predicates that cannot be unfolded."""
    dependencies = Dependencies(rules)
    kinds = {p: "recursive" for p in dependencies.defining if dependencies.cycle_of(p)}
    guesses = (rule for rule in rules if not isinstance(rule.head, Literal))
    return kinds | {p: "guessed" for rule in guesses for p in derived_predicates(rule)}
