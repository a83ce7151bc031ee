"""Find the rules whose grounding, and not only whose meaning, matters to the program.

Rewriting lets gringo see more atoms as possible and fewer as facts. Most programs do not care.
"""

from collections.abc import Iterator, Sequence

from newground.rewriting.domains import assignments
from newground.rewriting.supersets import positive_atoms
from newground.syntax.dependencies import Cycle, Dependencies
from newground.syntax.rules import (
    BodyLiteral,
    External,
    Literal,
    Rule,
    Signature,
    Theory,
    captures,
    derivations,
    predicates_in,
)
from newground.syntax.terms import Kind, contains, matched, unpool, variables


def frozen_rules(dependencies: Dependencies) -> dict[int, str]:
    """The reason for each source rule that must stay as it is."""
    reasons: dict[int, str] = {}
    frozen: set[Signature] = set()
    inputs = predicates_in(r.head for r in dependencies.rules if isinstance(r.head, External))
    for rule in dependencies.rules:
        for reason in _sensitivities(rule, dependencies, inputs):
            reasons[rule.source] = f"it {reason}"
            needed = predicates_in([rule.head, *rule.body])
            while needed := dependencies.below(needed - frozen, frozen):
                frozen |= needed
                others = [each for signature in needed for each in dependencies.defining[signature]]
                for other in others:
                    reasons.setdefault(other.source, f"a rule that depends on it {reason}")
                # gringo drops a disjunction if one of its atoms is a fact.
                needed = predicates_in(other.head for other in others)
    return reasons


def _sensitivities(rule: Rule, dependencies: Dependencies, inputs: set[Signature]) -> Iterator[str]:
    """`inputs` are the predicates with external atoms, which may be set whatever they declare."""
    if isinstance(rule.head, External):
        yield "declares #external atoms, which follow the grounding and not the answer set"
    elif inputs and any(inputs & each for each in dependencies.recursive_conditions(rule)):
        yield "reads an #external in a recursive aggregate, where clingo may lose it"
    elif any(isinstance(part, Theory) for part in (rule.head, *rule.body)):
        yield "has a theory atom"
    elif contains((rule.head, rule.body), Kind.CALL):
        yield "calls a script, which may fail on other values"
    elif dependencies.has_recursive_head_condition(rule):
        yield "has a recursive conditional literal in its head, which clingo can ground wrongly"
    elif captures(rule):
        yield "has one name for local variables of its choice and its body, which clingo mixes up"
    elif invents_values(rule, dependencies):
        yield "invents values by recursion, so that grounding might not end after rewriting"


def invents_values(rule: Rule, dependencies: Dependencies) -> bool:
    """Whether the rule's recursion can reach terms that no atom off its cycle limits."""
    return any(
        _invents(head, [*rule.body, *condition], dependencies.cycle_of(head.signatures[0]))
        for pooled, condition in derivations(rule)
        for head in unpool(pooled)
    )


def _invents(head: Literal, body: Sequence[BodyLiteral], cycle: Cycle) -> bool:
    if cycle.isdisjoint(predicates_in(body, positive=True)):
        return False
    atoms = positive_atoms(body)
    passed_on = set().union(*(matched(literal.atom) for literal in atoms))
    finite = set().union(*(matched(x.atom) for x in atoms if x.signatures[0] not in cycle))
    equations = [(name, inputs) for name, _, inputs in assignments(body) if name not in passed_on]
    for _ in equations:
        finite.update([name for name, inputs in equations if finite.issuperset(inputs)])
    return not all(
        finite.issuperset(variables(term))
        or (term.kind is Kind.VARIABLE and term.name in passed_on)
        for term in head.atom.arguments
    )
