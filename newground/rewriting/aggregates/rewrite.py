"""Choose a rewriting for each aggregate of a rule, and put its result in the aggregate's place."""

from collections.abc import Sequence

from newground.options import NO_GROUND, Strategy
from newground.rewriting.aggregates.fold import fold_subsets, fold_value
from newground.rewriting.aggregates.survey import Survey
from newground.rewriting.aggregates.thresholds import Alternatives, from_thresholds, some_value
from newground.rewriting.aggregates.tuples import Tuples, counts_clearly, unbound, with_tuples
from newground.rewriting.aggregates.unroll import ask_ahead, unroll, why_not_unroll
from newground.rewriting.domains import Domains
from newground.rewriting.normalize import plain_guards
from newground.rewriting.workspace import Workspace
from newground.solver.symbols import SymbolType, evaluate
from newground.syntax.rules import (
    Aggregate,
    BodyLiteral,
    Guard,
    Rule,
    Simple,
    compare,
    predicates_in,
)
from newground.syntax.terms import Kind, Term, constant, variable, variables


def survey_ahead(rule: Rule, strategy: Strategy, survey: Survey) -> None:
    """Call this on all rules before rewriting the first."""
    if strategy.aggregates not in ("RA", "RECURSIVE"):
        for literal in rule.body:
            if isinstance(literal, Aggregate):
                ask_ahead(literal, rule, survey, strategy.grounding != NO_GROUND)


def rewrite_aggregates(rule: Rule, strategy: Strategy, survey: Survey, space: Workspace) -> None:
    """Emit the rule with each aggregate rewritten, or noted as kept."""
    slots: list[Sequence[BodyLiteral]] = [[literal] for literal in rule.body]
    pending: dict[int, Aggregate] = {}
    for index, literal in enumerate(rule.body):
        if isinstance(literal, Aggregate):
            if reason := _why_keep(literal, rule, survey, space):
                space.note(rule, f"an aggregate stays: {reason}")
                continue
            aggregate = with_tuples(literal, space.names)
            if strategy.aggregates != "RA":
                evaluated = aggregate._replace(guards=tuple(map(_evaluate, aggregate.guards)))
                aggregate, assignments = plain_guards(evaluated, space.names)
                slots.append(assignments)
            pending[index] = aggregate
            slots[index] = [aggregate]

    while pending:
        current = rule._replace(body=tuple(literal for slot in slots for literal in slot))
        domains = Domains(current, space)
        ready = (
            i for i in pending if strategy.aggregates == "RA" or _is_ready(pending[i], domains)
        )
        if (chosen := next(ready, None)) is None:
            space.note(
                rule, "an aggregate stays: its variables get their values from one that stays"
            )
            break
        aggregate = pending.pop(chosen)
        tuples = Tuples(aggregate, current, domains, space)
        if strategy.aggregates == "RA":
            slots[chosen] = [_move_conditions(aggregate, tuples)]
        else:
            original = rule.body[chosen]
            assert isinstance(original, Aggregate)
            alternatives = _alternatives(aggregate, tuples, strategy, survey, (original, rule))
            slots[chosen] = _as_literals(alternatives, aggregate, tuples)
    space.emit(rule, rule.head, (literal for slot in slots for literal in slot), rule.marked)


def _is_recursive(aggregate: Aggregate, rule: Rule, space: Workspace) -> bool:
    return bool(predicates_in([aggregate], positive=True) & space.dependencies.recursive(rule))


def _why_keep(aggregate: Aggregate, rule: Rule, survey: Survey, space: Workspace) -> str | None:
    if not counts_clearly(aggregate):
        return "it counts a chained comparison, or a negated atom with `_`"
    if _is_recursive(aggregate, rule, space) and not survey.is_convex(aggregate, rule):
        return "it is recursive and may not be convex"
    return None


def _evaluate(guard: Guard) -> Guard:
    """Let clingo compute a bound such as `5-3`. A name is left alone: `-c` may change it."""
    if guard.term.kind is Kind.OPERATION and set(text := str(guard.term)) <= set(
        "-+*()|0123456789"
    ):
        value = evaluate(text)
        if value is not None and value.type == SymbolType.Number:
            return guard._replace(term=constant(value.number))
    return guard


def _is_assignment(aggregate: Aggregate, domains: Domains) -> bool:
    return any(map(domains.needs_aggregate, variables(aggregate.guards)))


def _is_ready(aggregate: Aggregate, domains: Domains) -> bool:
    """Helpers need their variables bound, and must not copy an aggregate to do that."""
    assigns = not aggregate.sign
    inputs = [
        aggregate.elements,
        *(g for g in aggregate.guards if not assigns or g.relation != "="),
    ]
    own = variables(guard for guard in aggregate.guards if assigns and guard.relation == "=")
    needed = domains.globals_of(*inputs)
    return not any(
        domains.needs_aggregate(name)
        for name in needed
        if name not in own or name in variables(aggregate.elements)
    )


def _move_conditions(aggregate: Aggregate, tuples: Tuples) -> Aggregate:
    """RA: each condition becomes a rule of its own, which can be decoupled."""
    elements = []
    for element in aggregate.elements:
        if element.condition:
            outer = tuples.domains.globals_of(element.condition)
            inner = variables(element.condition)
            keys = dict.fromkeys([*(v for v in variables(element.terms) if v in inner), *outer])
            helper = tuples.space.atom("element", *keys)
            body = [*element.condition, *tuples.domains.bind(unbound(outer, element.condition))]
            tuples.emit_condition(helper, body)
            element = element._replace(condition=(helper,))
        elements.append(element)
    return aggregate._replace(elements=tuple(elements))


def _alternatives(
    aggregate: Aggregate,
    tuples: Tuples,
    strategy: Strategy,
    survey: Survey,
    source: tuple[Aggregate, Rule],
) -> Alternatives:
    is_assignment = _is_assignment(aggregate, tuples.domains)
    if (name := strategy.aggregates) != "RECURSIVE":
        is_decoupled = strategy.grounding != NO_GROUND and tuples.rule.marked
        reason = "it is an assignment"
        if is_assignment or (
            reason := why_not_unroll(aggregate, name, survey, source, is_decoupled) or ""
        ):
            tuples.space.note(tuples.rule, f"an aggregate is folded instead of {name}: {reason}")
        else:
            return from_thresholds(aggregate.function, aggregate.guards, unroll(tuples, name))

    value = variable(*tuples.fresh(1))
    if not _is_recursive(aggregate, tuples.rule, tuples.space):
        comparisons = [compare(value, *guard) for guard in aggregate.guards]
        return [[tuples.at(fold_value(tuples, aggregate.guards), value), *comparisons]]

    some = tuples.at(fold_subsets(tuples), value)
    binders: list[Simple] = []
    if is_assignment:
        binders = [some, *(compare(value, *g) for g in aggregate.guards if g.relation == "=")]
        body = (*(x for x in tuples.rule.body if x != aggregate), *binders)
        tuples.domains = Domains(tuples.rule._replace(body=body), tuples.space)
    other = variable(*tuples.fresh(1))
    values: list[tuple[Term, list[Simple]]] = [(other, [tuples.at(some.atom.name, other)])]
    (conjunction,) = from_thresholds(
        aggregate.function, aggregate.guards, lambda guard: some_value(tuples, guard, values)
    )
    return [[*binders, *conjunction]]


def _as_literals(
    alternatives: Alternatives, aggregate: Aggregate, tuples: Tuples
) -> Sequence[BodyLiteral]:
    if len(alternatives) == 1 and not aggregate.sign:
        return alternatives[0]
    keys = tuples.keys(*(guard.term for guard in aggregate.guards))
    holds = tuples.space.atom("holds", *keys)
    for conjunction in alternatives:
        tuples.space.emit(tuples.rule, holds, [*conjunction, *tuples.domains.bind(keys)])
    return [holds._replace(sign=aggregate.sign)]
