"""Confirm a suspected answer set of large programs, and ground only what it touches.

Both sides are left with the answer sets whose chosen atoms are among the suspect's. Those atoms
are compared, so a difference that remains is one of the whole programs.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from newground.checking.explanation import explain
from newground.checking.judge import Judge
from newground.explore.search.study import Study
from newground.firstorder.normal import pattern
from newground.results import SIDES, Result
from newground.syntax.names import Names
from newground.syntax.program import Opaque, Program, Statement, printed
from newground.syntax.rules import (
    NOT,
    Aggregate,
    Element,
    Literal,
    Rule,
    Signature,
    Simple,
    atom,
    compare,
    prefixed,
    with_prefix,
)
from newground.syntax.terms import Kind


def difference_within(study: Study, chosen: Collection[Signature], atoms: Sequence[str]) -> Result:
    """A pass says nothing about the whole programs."""
    left, right = (_narrowed(side, chosen, atoms, f"{study.prefix}may_") for side in study.sides)
    comparison = replace(study.comparison, project=tuple(study.labels))
    judgement = Judge(left, comparison).compare(right, (study.sides[0].name, study.sides[1].name))
    result = replace(judgement.result, answer_sets=dict.fromkeys(SIDES))
    if result or not comparison.explain:
        return result
    lines, location = explain(judgement, comparison, whole=study.sides)
    return replace(result, explanation=lines, location=location)


def _narrowed(
    side: Program, chosen: Collection[Signature], atoms: Sequence[str], prefix: str
) -> Program:
    names = Names(side.text)

    def opened(literal: object) -> tuple[Literal, list[Simple]] | None:
        """With variables for its arguments: an interval must not be evaluated twice."""
        if not isinstance(literal, Literal) or literal.sign or literal.atom.kind is Kind.POOL:
            return None
        if literal.signatures[0] not in chosen:
            return None
        values = {names.variable(): term for term in literal.atom.arguments}
        return atom(literal.atom.name, *values), [compare(x, "=", t) for x, t in values.items()]

    def allowed(literal: Literal, sign: str = "") -> Literal:
        return with_prefix((literal._replace(sign=sign),), prefix)[0]

    def element(old: Element) -> Element:
        if not (found := opened(old.literal)):
            return old
        return Element((), found[0], (*old.condition, *found[1], allowed(found[0])))

    def statements(old: Statement) -> Iterator[Statement]:
        match old.rules:
            case [Rule(Aggregate("", elements) as head) as rule]:
                new = head._replace(elements=tuple(map(element, elements)))
                yield printed(rule._replace(head=new))
            case [rule] if found := opened(rule.head):
                derived, values = found
                yield printed(rule.derive(derived, (*rule.body, *values, allowed(derived))))
                yield printed(rule.derive(None, (*rule.body, *values, allowed(derived, NOT))))
            case _:
                yield old

    others = (printed(Rule(None, (each, allowed(each, NOT)))) for each in map(pattern, chosen))
    facts = Statement("".join(f"{prefixed(each, prefix)}." for each in atoms), Opaque.GROUND_RULES)
    narrowed = side.having(new for old in side.statements for new in statements(old))
    return narrowed.extended([facts, *others])
