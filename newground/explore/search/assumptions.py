"""Turn the constraints on valid instances into rules that cannot disturb either program."""

from collections.abc import Collection, Mapping

from newground.errors import NewgroundError
from newground.explore.search.values import constant_values
from newground.solver.grounding import check_safety
from newground.solver.parsing import taken_apart
from newground.solver.parts import other_parts
from newground.syntax.program import Program
from newground.syntax.rules import (
    Directive,
    External,
    Rule,
    Signature,
    Theory,
    derived_predicates,
    predicates_in,
)
from newground.syntax.terms import Kind, contains, substitute


def assumed_rules(
    program: Program, inputs: Collection[Signature], constants: Mapping[str, str]
) -> list[Rule]:
    """The rules, with the programs' constants and their own written out."""
    check_safety(program)
    for part, place in other_parts(program).items():
        raise NewgroundError(f"{place}: assumptions cannot have the part {part}")
    rules = taken_apart(program).rules
    known = set(inputs).union(*map(derived_predicates, rules))
    for rule in rules:
        if problem := _problem(rule, inputs, known):
            raise NewgroundError(f"{rule.place}: {problem}")
    own = constant_values(program, constants)
    return [substitute(rule, own) for rule in rules]


def _problem(rule: Rule, inputs: Collection[Signature], known: set[Signature]) -> str | None:
    if isinstance(rule.head, Directive | External | Theory) or contains(rule, Kind.CALL):
        return "assumptions are constraints and their helper rules, without directives or @-calls"
    if derived := derived_predicates(rule).intersection(inputs):
        return f"assumptions cannot derive the input {min(derived)}; require it with a constraint"
    if unknown := predicates_in([rule.head, *rule.body]) - known:
        return f"{min(unknown)} is neither an input nor defined in the assumptions"
    return None
