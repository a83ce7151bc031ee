"""Find a source rule that an interpretation violates."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from newground.solver.grounding import atoms_of
from newground.solver.parsing import on_one_line, taken_apart
from newground.solver.symbols import Symbol
from newground.syntax.names import Names
from newground.syntax.program import Constant, Opaque, Program, Statement, printed
from newground.syntax.rules import (
    NOT,
    Aggregate,
    BodyLiteral,
    Comparison,
    Disjunction,
    Element,
    Literal,
    Rule,
    atom,
    global_variables,
    negate,
)
from newground.syntax.terms import Kind, Term, constant, contains, function

_MAX_RULES = 3000


class Violation(NamedTuple):
    location: str
    rule: str
    binding: str

    def __str__(self) -> str:
        return f"{self.rule}   with {self.binding}" if self.binding else self.rule


def as_written(rule: Rule, statement: Statement) -> str:
    return on_one_line(statement.text) if len(statement.rules) == 1 else str(rule)


class Monitor:
    """Rules that derive an atom for each instance of a watched rule that is violated."""

    def __init__(self, name: str, watched: Sequence[tuple[Rule, Statement]]) -> None:
        self.name, self._watched = name, watched
        self.rules = [
            rule.derive(atom(name, constant(index), _values(rule)), (*rule.body, *failing))
            for index, (rule, _) in enumerate(watched)
            if (failing := _head_fails(rule)) is not None
        ]

    def violation(self, symbol: Symbol) -> Violation:
        index, values = symbol.arguments
        rule, statement = self._watched[index.number]
        pairs = zip(_values(rule).arguments, values.arguments, strict=True)
        binding = ", ".join(f"{variable}={value}" for variable, value in pairs)
        return Violation(rule.place, as_written(rule, statement), binding)


def violated_rule(
    program: Program, facts: str, only: Container[str] | None = None
) -> Violation | None:
    """Evaluate each source rule on one interpretation. Nothing recurses, so this ends.

    `only` has the texts of the rules to look at.
    """
    if program.text.count(":-") > _MAX_RULES:
        return None
    instance = program.blocks(Opaque.FACTS)
    rules = taken_apart(program.without(lambda statement: statement.value is Opaque.FACTS))
    watched = [
        (rule, statement)
        for part, statement in rules.in_parts()
        for rule in statement.rules
        if part.is_base and not contains(rule, Kind.CALL) and (only is None or str(rule) in only)
    ]
    monitor = Monitor(Names(program.text).predicate("violated"), watched)
    statements = [*instance, Statement(facts, Opaque.FACTS), *map(printed, monitor.rules)]
    atoms = atoms_of(program.only(Constant).extended(statements), monitor.name)
    return monitor.violation(min(atoms)) if atoms else None


def _values(rule: Rule) -> Term:
    """With a pool, a variable need not be bound in every alternative."""
    return function("", *([] if contains(rule.body, Kind.POOL) else global_variables(rule.body)))


def _head_fails(rule: Rule) -> list[BodyLiteral] | None:
    match rule.head:
        case None:
            return []
        case Literal() | Comparison():
            return [negate(rule.head)]
        case Disjunction(elements):
            return [
                Element((), negate(e.literal), e.condition) if e.condition else negate(e.literal)
                for e in elements
                if e.literal
            ]
        case Aggregate(guards=guards) if guards:
            return [rule.head.as_body()._replace(sign=NOT)]
    return None
