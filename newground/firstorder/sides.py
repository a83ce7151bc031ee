"""The two sides as normal rules in which inputs and externals are ordinary predicates."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from newground.firstorder.claims import LEFT, RIGHT, Claim, Unproved
from newground.firstorder.normal import (
    COST,
    EDGE,
    SHOWN,
    consistency,
    normal_rules,
    pattern,
    predicates_of,
    rename_predicates,
    shifted,
)
from newground.syntax.dependencies import Dependencies
from newground.syntax.rules import (
    Directive,
    External,
    Literal,
    Rule,
    Signature,
    Theory,
    defined_predicates,
    predicates_in,
)
from newground.syntax.terms import Kind, contains, unpool

_GIVEN, _ASSIGNED, _ASSUMED = "#given ", "#assigned ", "#assumed "


class Sides(NamedTuple):
    rules: tuple[list[Rule], list[Rule]]
    holders: dict[Signature, Signature]
    """For each input, the predicate that has just the instance's facts."""
    free: frozenset[Signature]
    """The predicates that the instance and the assignment of externals decide."""
    shared: frozenset[Signature]
    """Those that must be equal on both sides, even if only costs are compared."""
    fixed: frozenset[Signature]
    """With what is compared."""
    obstacles: list[Unproved]

    def about_instance(self, rule: Rule) -> list[Rule]:
        """An assumption, which sees the instance's facts and its own helpers."""

        def name(signature: Signature) -> str:
            holder = self.holders.get(signature)
            return holder.name if holder else _ASSUMED + signature.name

        return [rename_predicates(each, name) for each in normal_rules([rule])]


def prepared(claim: Claim) -> Sides:
    sides = claim.sides
    obstacles = [each for rules in sides for each in _obstacles(rules, claim)]
    defined = set() if claim.strong else defined_predicates([*sides[LEFT], *sides[RIGHT]])
    holders = {p: Signature(_GIVEN + p.name, p.arity) if p in defined else p for p in claim.inputs}
    given = [
        Rule(pattern(p), (pattern(holder),)) for p, holder in sorted(holders.items()) if p != holder
    ]
    externals = _Externals(sides, claim)
    normal = []
    for side in sides:
        rules = normal_rules(externals.as_rules(side, obstacles), claim.costs)
        if not claim.strong:
            rules = shifted(rules + given)
        mentioned = predicates_of(rules) | claim.inputs
        normal.append(rules + consistency(mentioned))
    free = frozenset([*holders.values(), *externals.assigned])
    shared = free | externals.predicates | {COST, EDGE}
    fixed = shared | claim.compared | {SHOWN}
    return Sides((normal[LEFT], normal[RIGHT]), holders, free, shared, fixed, obstacles)


def _obstacles(rules: Sequence[Rule], claim: Claim) -> Iterator[Unproved]:
    """The rules that may mean something else on the other side, even if it has them too."""
    dependencies = Dependencies(rules)
    for rule in rules:
        if any(isinstance(node, Theory) for node in (rule.head, *rule.body)):
            yield Unproved(rule.place, "cannot model a theory atom")
        elif contains(rule, Kind.CALL):
            yield Unproved(rule.place, "cannot model an @-function")
        elif dependencies.has_recursive_head_condition(rule):
            reason = "cannot model a recursive condition in a disjunction"
            yield Unproved(rule.place, reason)
        elif _shows_namesake(rule, claim.integers | claim.integers_or_names):
            yield Unproved(rule.place, "cannot model a shown atom that has the name of a constant")


def _shows_namesake(rule: Rule, constants: frozenset[str]) -> bool:
    """`#show n/0.` comes as `#show n : n.`, but only the latter would show the value of n."""
    match rule:
        case Rule(Directive(_, (term,)) as head, (Literal(atom),)) if head.is_show:
            return term.name == atom.name and term.name in constants and not atom.arguments
    return False


class _Externals:
    """Grounding decides which atoms are external, and logic can follow it only in two cases."""

    def __init__(self, sides: Sequence[Sequence[Rule]], claim: Claim) -> None:
        self._sides, self._claim = sides, claim
        self._values: dict[Signature, set[str]] = {}
        for head in (rule.head for rules in sides for rule in rules):
            for signature in predicates_in([head]) if isinstance(head, External) else ():
                assert isinstance(head, External)
                self._values.setdefault(signature, set()).add(str(head.value))
        self.predicates = frozenset(self._values)
        self.assigned = [Signature(_ASSIGNED + name, arity) for name, arity in self._values]
        self._dependencies = [Dependencies(rules) for rules in sides if self._values]

    def as_rules(self, rules: Sequence[Rule], obstacles: list[Unproved]) -> Iterator[Rule]:
        for rule in rules:
            if not isinstance(rule.head, External):
                yield rule
                continue
            for literal in unpool(rule.head.literal):
                if (replacement := self._replacement(rule, literal)) is None:
                    reason = "cannot model this #external, whose atoms the change may affect"
                    obstacles.append(Unproved(rule.place, reason))
                yield from replacement or ()

    def _replacement(self, rule: Rule, literal: Literal) -> list[Rule] | None:
        [signature] = literal.signatures
        values = self._values[signature]
        if not self._claim.externals_are_inputs and values == {"false"}:
            return []
        is_uniform = len(values) == 1 and values <= {"true", "free"}
        is_input = self._claim.externals_are_inputs and values <= {"true", "false", "free"}
        if self._claim.strong or not (is_input or is_uniform):
            return None
        assigned = pattern(signature, _ASSIGNED + signature.name)
        if self._is_declared_by_facts(signature):
            declared = Literal(literal.atom._replace(name=f"#declared {signature.name}"))
            return [
                rule.derive(declared, rule.body),
                rule.derive(pattern(signature), (pattern(signature, declared.atom.name), assigned)),
            ]
        return [rule.derive(pattern(signature), [assigned])] if self._is_same(signature) else None

    def _is_declared_by_facts(self, signature: Signature) -> bool:
        """Whether nothing derives it, and gringo evaluates the bodies of its declarations."""
        return signature not in self._claim.inputs and all(
            isinstance(rule.head, External) and predicates_in(rule.body).isdisjoint(side.guessed)
            for side in self._dependencies
            for rule in side.defining.get(signature, ())
        )

    def _is_same(self, signature: Signature) -> bool:
        """Whether both sides ground it from the very same rules."""
        if any(_may_stay_external(signature, side) for side in self._dependencies):
            left, right = ([(rule.head, rule.body) for rule in rules] for rules in self._sides)
            return left == right
        left, right = (
            [
                (rule.head, rule.body)
                for each in sorted(side.below([signature], ()))
                for rule in side.defining.get(each, ())
            ]
            for side in self._dependencies
        )
        return left == right


def _may_stay_external(signature: Signature, side: Dependencies) -> bool:
    """A derived atom does if clasp drops its rule, and any constraint can bring that about."""
    return not all(
        isinstance(rule.head, Literal) and predicates_in(rule.body).isdisjoint(side.guessed)
        for rule in side.defining.get(signature, ())
        if not isinstance(rule.head, External)
    )
