"""Turn the constraints on valid instances into rules that cannot disturb either program."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from newground.errors import NewgroundError
from newground.explore.search.values import constant_values
from newground.syntax.directives import Signature, other_parts
from newground.syntax.gringo import Grounder
from newground.syntax.parsing import parse, rules_of
from newground.syntax.program import Program
from newground.syntax.rules import (
    Directive,
    External,
    Literal,
    Rule,
    Theory,
    derived_predicates,
    predicates_in,
)
from newground.syntax.terms import Kind, N, Term, contains, substitute


def prefixed(name: str, prefix: str) -> str:
    """Of a predicate or an atom; a classical negation stays in front."""
    return f"-{prefix}{name[1:]}" if name.startswith("-") else prefix + name


def assumed_rules(
    program: Program, inputs: Collection[Signature], constants: Mapping[str, str]
) -> list[Rule]:
    """The rules, with the programs' constants and their own written out."""
    Grounder(program, os.devnull).check_safety()
    for part, offset in other_parts(program):
        raise NewgroundError(f"{program.locate(offset)}: assumptions cannot have the part {part}")
    statements = parse(program, facts_as_rules=True)
    rules = rules_of(statements)
    known = set(inputs).union(*map(derived_predicates, rules))
    for rule in rules:
        if problem := _problem(rule, inputs, known):
            raise NewgroundError(f"{program.locate_line(rule.line)}: {problem}")
    own = constant_values(statements, constants)
    return [substitute(rule, own) for rule in rules]


def _problem(rule: Rule, inputs: Collection[Signature], known: set[Signature]) -> str | None:
    if isinstance(rule.head, Directive | External | Theory) or contains(rule, Kind.CALL):
        return "assumptions are constraints and their helper rules, without directives or @-calls"
    if derived := derived_predicates(rule).intersection(inputs):
        return f"assumptions cannot derive the input {min(derived)}; require it with a constraint"
    if unknown := predicates_in([rule.head, *rule.body]) - known:
        return f"{min(unknown)} is neither an input nor defined in the assumptions"
    return None


def with_prefix(node: N, prefix: str) -> N:
    """Rename every predicate."""

    def renamed(atom: Term) -> Term:
        pool = tuple(map(renamed, atom.arguments)) if atom.kind is Kind.POOL else atom.arguments
        return Term(atom.kind, prefixed(atom.name, prefix), pool)

    def child(item: Any) -> Any:
        if isinstance(item, Literal):
            return item._replace(atom=renamed(item.atom))
        return with_prefix(item, prefix) if isinstance(item, tuple) else item

    return tuple.__new__(type(node), map(child, node))
