"""Find the constants that stand where a number is needed, and have no value."""

from collections.abc import Iterator
from typing import Any

from newground.syntax.program import Constant, Program
from newground.syntax.rules import Aggregate, Comparison, Directive, Literal, Rule
from newground.syntax.terms import Kind, Term

_MINUS = "(-{})"
_Need = tuple[Term, bool]
"""A name or variable that has to be a number, and whether it is a bound."""


def without_value(program: Program) -> dict[str, str]:
    """Each with the first place that needs it.

    >>> from newground.solver.parsing import parse
    >>> without_value(parse("#const m=k. size(n). p(1..N,-a) :- size(N), 2 { q } m.", "x"))
    {'n': 'x:1', 'k': 'x:1'}
    """
    found: dict[str, str] = {}
    for part, statement in program.in_parts():
        is_definition = isinstance(statement.value, Constant)
        for node in [statement.value] if is_definition else statement.rules:
            for term, is_bound in _needs(node):
                sources = [term]
                if term.kind is Kind.VARIABLE and isinstance(node, Rule):
                    sources = list(_values_of(term, node, program if is_bound else None))
                for source in sources:
                    if source.name not in part.parameters and (name := _resolve(source, program)):
                        found.setdefault(name, statement.place)
    return found


def _needs(node: Any) -> Iterator[_Need]:
    if type(node) is Term:
        if node.kind is Kind.INTERVAL or (node.kind is Kind.OPERATION and node.name != _MINUS):
            for operand in node.arguments:
                yield from _as_number(operand, node.kind is Kind.INTERVAL)
        node = node.arguments
    elif type(node) is Aggregate and node.function not in ("#min", "#max"):
        for guard in node.guards:
            yield from _as_number(guard.term, True)
        for element in node.elements if node.function.startswith("#sum") else ():
            yield from (need for weight in element.terms[:1] for need in _as_number(weight, False))
    elif type(node) is Directive and node.is_weak_constraint:
        yield from (need for term in node.terms[:2] for need in _as_number(term, False))
    elif type(node) is Directive and node.is_show and node.terms[0].name == "({}/{})":
        return  # `#show %* note *% p/1.` is a term to clingo, which warns of it
    for child in node:
        if isinstance(child, tuple) and child and (type(child) is not Term or child.arguments):
            yield from _needs(child)


def _as_number(term: Term, is_bound: bool) -> Iterator[_Need]:
    if term.kind in (Kind.POOL, Kind.OPERATION) and term.arguments:
        yield from (need for inner in term.arguments for need in _as_number(inner, is_bound))
    elif term.kind is Kind.VARIABLE or term.is_name:
        yield term, is_bound


def _values_of(variable: Term, rule: Rule, program: Program | None) -> Iterator[Term]:
    """What `N = n` assigns. With a program, also what `size(N)` gets from a lone `size(n).`"""
    for literal in rule.body:
        if isinstance(literal, Comparison) and literal.relations == ("=",) and not literal.sign:
            if variable in literal.terms:
                yield from literal.terms
        elif program and isinstance(literal, Literal) and literal.atom.arguments == (variable,):
            yield from program.lone_arguments.get(literal.atom.name, ()) if not literal.sign else ()


def _resolve(term: Term, program: Program) -> str | None:
    """The name that is left once `#const` has replaced all that it can."""
    for _ in range(len(program.constants) + 1):
        term = term.arguments[0] if term.name == _MINUS else term
        if not term.is_name:
            return None
        if term.name not in program.constants:
            return term.name
        term = program.constants[term.name]
    return None
