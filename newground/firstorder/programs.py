"""Programs and facts in the form that a claim needs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from newground.solver.grounding import atoms_of, check_safety
from newground.solver.symbols import Symbol, SymbolType, evaluate
from newground.syntax.program import Constant, Program
from newground.syntax.rules import Rule, Signature
from newground.syntax.terms import Term, constant, function, integer, transform


def written_out(program: Program) -> Sequence[Rule]:
    """The rules, with each constant replaced by its value."""
    if not program.constants:
        return program.rules
    check_safety(program.only(Constant))  # which refuses a cycle of definitions
    return [_with_values(rule, program.constants) for rule in program.rules]


def _with_values(rule: Rule, constants: Mapping[str, Term]) -> Rule:
    def value(term: Term) -> Term | None:
        if not term.is_name or term.name not in constants:
            return None
        written = transform(constants[term.name], value)
        number = None if integer(written) is not None else evaluate(str(written))
        is_number = number is not None and number.type == SymbolType.Number
        return constant(str(number)) if is_number else written

    return transform(rule, value)


def term_of(symbol: Symbol) -> Term:
    if symbol.type == SymbolType.Function and symbol.arguments:
        return function(
            f"-{symbol.name}" if symbol.negative else symbol.name, *map(term_of, symbol.arguments)
        )
    return constant(str(symbol))


def facts_of(instance: Program) -> dict[Signature, list[Symbol]]:
    facts = defaultdict(list)
    for atom in atoms_of(instance):
        name = f"-{atom.name}" if atom.negative else atom.name
        facts[Signature(name, len(atom.arguments))].append(atom)
    return dict(facts)
