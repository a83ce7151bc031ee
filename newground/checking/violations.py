"""Find a source rule that an interpretation violates."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.syntax.directives import STATEMENT
from newground.syntax.gringo import Grounder
from newground.syntax.names import Names
from newground.syntax.parsing import constant_definitions, parse, rules_of
from newground.syntax.program import Program, from_text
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
from newground.syntax.terms import Kind, constant, contains, function

_MAX_RULES = 3000
_MAX_RULES_ON_A_LINE = 24


class Violation(NamedTuple):
    location: str
    rule: str
    binding: str


def violated_rule(program: Program, facts: str) -> Violation | None:
    """Evaluate each source rule on one interpretation. Nothing recurses, so this ends."""
    if program.code.count(":-") > _MAX_RULES:
        return None
    statements = parse(program)
    name = Names(program).predicate("violated")
    rules = [
        rule for rule in rules_of(statements) if rule.in_base and not contains(rule, Kind.CALL)
    ]
    text = [constant_definitions(statements)]
    for index, rule in enumerate(rules):
        if (failing := _head_fails(rule)) is not None:
            values = function("", *_named_variables(rule))
            text.append(str(Rule(atom(name, constant(index), values), (*rule.body, *failing))))
    grounder = Grounder(from_text(facts + "\n".join(text)), os.devnull)
    grounder.ground()
    found = (each.symbol for each in grounder.control.symbolic_atoms.by_signature(name, 2))
    if (first := min(found, default=None)) is None:
        return None
    rule = rules[first.arguments[0].number]
    pairs = zip(_named_variables(rule), first.arguments[1].arguments, strict=True)
    binding = ", ".join(f"{variable}={value}" for variable, value in pairs)
    return Violation(program.locate_line(rule.line), _as_written(rule, program), binding)


def _as_written(rule: Rule, program: Program) -> str:
    """The source of the rule on one line, without comments. It may share its line with others."""
    position = len(program.code) - len(program.code.split("\n", rule.line - 1)[-1])
    end_of_line = program.code.index("\n", position)
    for _ in range(_MAX_RULES_ON_A_LINE):
        if position >= end_of_line or not (match := STATEMENT.match(program.code, position)):
            break
        words = re.compile(r"\S+").finditer(program.code, *match.span(1))
        text = " ".join(program.text[word.start() : word.end()] for word in words)
        with suppress(NewgroundError):  # the line may open with the end of another rule
            if list(map(str, rules_of(parse(from_text(text))))) == [str(rule)]:
                return text
        position = match.end()
    return str(rule)


def _named_variables(rule: Rule) -> list[str]:
    """With a pool, a variable need not be bound in every alternative."""
    return [] if contains(rule.body, Kind.POOL) else global_variables(rule.body)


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
