"""Bring rules into the few forms that have formulas, and find those that both sides share.

A normal rule is a constraint, or has as its head an atom, a choice of one atom, or a disjunction.
Costs, shown terms and edges become atoms of predicates that no program can name. A rule that fits
no form stays as it is: it can still cancel.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from newground.firstorder.oddities import oddity
from newground.syntax.dependencies import Dependencies
from newground.syntax.rules import (
    NOT,
    Aggregate,
    BodyLiteral,
    Comparison,
    Directive,
    Disjunction,
    Element,
    Guard,
    Head,
    Literal,
    Rule,
    Signature,
    atom,
    choice,
    compare,
    derived_predicates,
    global_variables,
    negate,
    predicates_in,
)
from newground.syntax.terms import (
    ANONYMOUS,
    ZERO,
    Kind,
    N,
    Term,
    contains,
    function,
    is_plain,
    rename,
    transform,
    unpool,
    variable,
    variables,
)

COST, SHOWN, EDGE = Signature("#cost", 3), Signature("#shown", 1), Signature("#edge", 2)
NOT_NOT = NOT * 2
PLUS = "({}+{})"


def normal_rules(rules: Iterable[Rule], costs: bool = True) -> list[Rule]:
    return [
        normal
        for rule in rules
        for unpooled in _without_pools(rule)
        for normal in _with_simple_head(unpooled, costs)
    ]


def _without_pools(rule: Rule) -> Iterator[Rule]:
    if not contains(rule, Kind.POOL):
        yield rule
        return
    for head, *body in product(*map(_alternatives, (rule.head, *rule.body))):
        yield rule.derive(head, body)


def _alternatives(node: Any) -> list[Any]:
    if isinstance(node, Aggregate):
        elements = tuple(each for element in node.elements for each in unpool(element))
        return [node._replace(elements=elements, guards=guards) for guards in unpool(node.guards)]
    return unpool(node) if isinstance(node, Literal | Comparison | Directive) else [node]


def _with_simple_head(rule: Rule, costs: bool) -> Iterator[Rule]:
    match rule.head:
        case Literal(sign=sign) as literal if sign:
            complement = literal._replace(sign=NOT_NOT if sign == NOT else NOT)
            yield rule.derive(None, (*rule.body, complement))
        case Comparison() as comparison if is_plain(comparison):
            yield rule.derive(None, (*rule.body, negate(comparison)))
        case Aggregate() as head if _has_plain_tuples(head) and not oddity(rule):
            yield from _choices(rule, head)
        case Directive(_, (weight, priority, *rest)) as head if head.is_weak_constraint:
            if costs:
                cost = atom(COST.name, "#weight", as_integer(priority), function("", *rest))
                weighs = compare("#weight", "=", as_integer(weight)), compare("#weight", "!=", ZERO)
                yield rule.derive(cost, (*rule.body, *weighs))
        case Directive(template, terms) if template.startswith(("#show", "#edge")):
            name = EDGE.name if template.startswith("#edge") else SHOWN.name
            yield rule.derive(atom(name, *terms), rule.body)
        case Directive(template) if template.startswith(("#heuristic", "#project")):
            pass
        case _:
            yield rule


def _has_plain_tuples(head: Aggregate) -> bool:
    is_count = head.function in ("", "#count")
    return all(is_plain(e.terms) and (is_count or e.terms) for e in head.elements)


def as_integer(term: Term) -> Term:
    """The same value, and undefined unless that is an integer."""
    return Term(Kind.OPERATION, PLUS, (term, ZERO))


def _choices(rule: Rule, head: Aggregate) -> Iterator[Rule]:
    """One rule for each atom, and a constraint for the bounds."""
    body, guards = list(rule.body), []
    for index, guard in enumerate(head.guards):
        if not is_plain(guard.term):  # an undefined bound deletes the choice too
            bound = variable(f"#bound{index}")
            body.append(compare(bound, "=", guard.term))
            guard = Guard(guard.relation, bound)
        guards.append(guard)
    outer = global_variables(body)
    for element in head.elements:
        own = {name: f"{name}#" for name in variables(element) if name not in outer}
        terms, literal, condition = rename(element, own)
        if head.function.startswith("#sum"):  # without a weight, the atom cannot be chosen
            condition += (compare(terms[0], "=", as_integer(terms[0])),)
        if isinstance(literal, Literal) and not literal.sign:
            yield rule.derive(choice(literal), (*body, *condition))
    if guards:
        yield rule.derive(None, (*body, head.as_body()._replace(guards=tuple(guards), sign=NOT)))


def head_atom(rule: Rule) -> Literal | None:
    """That of a normal rule with one atom in its head, chosen or not."""
    match rule.head:
        case Literal(sign="") as literal:
            return literal
        case Aggregate("", (Element((), Literal(sign="") as literal, ()),), ()):
            return literal
    return None


def shifted(rules: Sequence[Rule]) -> list[Rule]:
    """Without the disjunctions that no positive cycle passes through twice."""
    if not any(isinstance(rule.head, Disjunction) for rule in rules):
        return list(rules)
    dependencies = Dependencies(rules)
    result: list[Rule] = []
    for rule in rules:
        elements = rule.head.elements if isinstance(rule.head, Disjunction) else ()
        atoms = [x for _, x, c in elements if isinstance(x, Literal) and not x.sign and not c]
        cycles = [dependencies.cycle_of(x.signatures[0]) for x in atoms]
        on_cycles = [cycle for cycle in cycles if cycle]
        can_shift = len(atoms) == len(elements) and len(set(on_cycles)) == len(on_cycles)
        if atoms and can_shift and is_plain(atoms) and _are_distinct(atoms):
            result += (
                rule.derive(x, (*rule.body, *(negate(y) for y in atoms if y != x))) for x in atoms
            )
        else:
            result.append(rule)
    return result


def _are_distinct(atoms: Sequence[Literal]) -> bool:
    """Whether no values of the variables make two of them equal."""

    def clash(a: Term, b: Term) -> bool:
        if Kind.VARIABLE in (a.kind, b.kind):
            return False
        if Kind.CONSTANT in (a.kind, b.kind):  # a name could be an open constant
            return a.name.isdigit() and b.name.isdigit() and a != b
        is_alike = (a.name, len(a.arguments)) == (b.name, len(b.arguments))
        return not is_alike or any(map(clash, a.arguments, b.arguments))

    return all(clash(a.atom, b.atom) for i, a in enumerate(atoms) for b in atoms[:i])


def pattern(signature: Signature, name: str | None = None) -> Literal:
    """The atom with a variable in each place."""
    return atom(name or signature.name, *(f"X{i}" for i in range(signature.arity)))


def consistency(predicates: Collection[Signature]) -> list[Rule]:
    """The constraints that classical negation implies."""
    negated = (each for each in sorted(predicates) if each.name.startswith("-"))
    return [
        Rule(None, (pattern(each), pattern(each, each.name[1:])))
        for each in negated
        if (each.name[1:], each.arity) in predicates
    ]


def predicates_of(rules: Iterable[Rule]) -> set[Signature]:
    return predicates_in(node for rule in rules for node in (rule.head, *rule.body))


def definitions(rules: Iterable[Rule]) -> dict[Signature, list[Rule]]:
    found: dict[Signature, list[Rule]] = {}
    for rule in rules:
        for signature in sorted(derived_predicates(rule)):
            found.setdefault(signature, []).append(rule)
    return found


def rename_predicates(node: N, new_name: Callable[[Signature], str]) -> N:
    def renamed(term: Term) -> Term:
        if term.kind is Kind.POOL:
            atoms = tuple(map(renamed, term.arguments))
            return Term(Kind.POOL, atoms[0].name, atoms)
        return term._replace(name=new_name(Signature(term.name, len(term.arguments))))

    def child(item: Any) -> Any:
        if isinstance(item, Literal):
            return item._replace(atom=renamed(item.atom))
        is_inner = isinstance(item, tuple) and not isinstance(item, Term)
        return rename_predicates(item, new_name) if is_inner else item

    return tuple.__new__(type(node), map(child, node))


def key(rule: Rule) -> str:
    """Rules with one key differ only in the names of variables and the order of the body."""

    def outline(literal: BodyLiteral) -> str:
        return str(transform(literal, lambda t: ANONYMOUS if t.kind is Kind.VARIABLE else None))

    head: Head = rule.head
    ordered = Rule(head, tuple(sorted(rule.body, key=outline)))
    return str(rename(ordered, {name: f"V{i}" for i, name in enumerate(variables(ordered))}))


def missing_from(other: Iterable[Rule], rules: Iterable[Rule]) -> list[Rule]:
    """The rules that do not cancel against the other side."""
    other = list(other)
    exact = {(rule.head, frozenset(rule.body)) for rule in other}
    rest = [rule for rule in rules if (rule.head, frozenset(rule.body)) not in exact]
    if not rest:
        return []
    heads = {frozenset(derived_predicates(rule)) for rule in rest}
    keys = {key(rule) for rule in other if frozenset(derived_predicates(rule)) in heads}
    return [rule for rule in rest if key(rule) not in keys]
