"""Confirm a suspected answer set of large programs, and ground only what it touches.

Both sides are left with the answer sets whose chosen atoms are among the suspect's. Those atoms
are compared, so a difference that remains is one of the whole programs.
"""

from collections.abc import Collection, Sequence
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

    def element(old: Element) -> Element:
        literal = old.literal
        if not isinstance(literal, Literal) or literal.sign or literal.atom.kind is Kind.POOL:
            return old
        if literal.signatures[0] not in chosen:
            return old
        # An interval must have the same value in the atom and in its condition.
        fresh = [names.variable() for _ in literal.atom.arguments]
        values = (compare(x, "=", t) for x, t in zip(fresh, literal.atom.arguments, strict=True))
        new = atom(literal.atom.name, *fresh)
        return Element((), new, (*old.condition, *values, *with_prefix((new,), prefix)))

    def statement(old: Statement) -> Statement:
        match old.rules:
            case [Rule(Aggregate("", elements) as head) as rule]:
                new = head._replace(elements=tuple(map(element, elements)))
                return printed(rule._replace(head=new))
        return old

    others = (
        printed(Rule(None, (each, *with_prefix((each._replace(sign=NOT),), prefix))))
        for each in map(pattern, chosen)
    )
    facts = Statement("".join(f"{prefixed(each, prefix)}." for each in atoms), Opaque.GROUND_RULES)
    return side.having(map(statement, side.statements)).extended([facts, *others])
