"""Rules. Each reads the input and earlier rules, and its own head only through `cycles`."""

from newground.explore.generator.bodies import finish_body, start_body
from newground.explore.generator.cycles import Target, add_cycle, plan_cycles
from newground.explore.generator.draft import Body, Draft, Predicate
from newground.explore.generator.heads import choice, disjunction, head_aggregate
from newground.explore.generator.literals import atom, sign
from newground.explore.generator.terms import number, shape, term

_GUESSING = {"choice": choice, "disjunction": disjunction, "head-aggregate": head_aggregate}
_ODDS = {"choice": 15, "disjunction": 6, "head-aggregate": 3, "constraint": 8, "negated-head": 2}
_FAILING = {"constraint": 8, "negated-head": 2}


def add_rule(draft: Draft) -> None:
    wanted = any(feature in _ODDS for feature in draft.wanted)
    kind = draft.pick(_ODDS if wanted or not draft.guesses else _FAILING, otherwise=65)
    if kind in _FAILING:
        body = start_body(draft)
        head = "" if kind == "constraint" else f"{sign(draft)}{atom(draft, body)} "
        draft.statements.append(f"{head}:- {finish_body(draft, body, may_fail=True)}.")
    else:
        _define(draft, kind)


def _define(draft: Draft, kind: str | None) -> None:
    cycles = plan_cycles(draft)
    # A second rule for the latest predicate must not read it.
    extensible = draft.derived and draft.derived[-1] not in draft.externals
    again = extensible and not (kind or cycles or draft.unread) and draft.chance(0.2)
    predicate = draft.derived.pop() if again else None
    body = start_body(draft, cyclic=bool(cycles))
    predicate = predicate or _predicate(draft, body, cycles, guessing=kind is not None)
    target = Target(predicate, _arguments(draft, body, predicate.arity))
    for cycle in cycles:
        add_cycle(draft, body, target, cycle)
    head = _GUESSING[kind](draft, body, target) if kind else target.atom()
    if kind:
        draft.guesses += len(draft.values) if predicate.arity else 1
    draft.statements.append(f"{head} :- {finish_body(draft, body)}.")
    draft.derived.append(predicate)


def _predicate(draft: Draft, body: Body, cycles: list[str], guessing: bool) -> Predicate:
    arity = min(len(body.variables), draft.rng.choice((0, 1, 1, 1, 1, 1, 1, 2, 2, 2)))
    if cycles:
        arity = 2 if cycles != ["negative-cycle"] and draft.chance(0.2) else 1
    if guessing:
        arity = min(arity, 1)
    predicate = draft.fresh(tuple(shape(draft) for _ in range(arity)))
    if not draft.take("classical-negation", 0.04, if_wanted=0.5):
        return predicate
    # The complement of an earlier predicate brings an implicit constraint with it.
    for earlier in draft.derived:
        if earlier.arity == arity and earlier.shapes == predicate.shapes and draft.chance(0.5):
            complement = Predicate(f"-{earlier.name}", earlier.shapes)
            if not earlier.name.startswith("-") and complement not in draft.derived:
                return complement
    return Predicate(f"-{predicate.name}", predicate.shapes)


def _arguments(draft: Draft, body: Body, arity: int) -> list[str]:
    # The latest variables hold what assignments computed, so they must reach the head.
    bases = body.variables[::-1][:arity]
    bases += [number(draft, draft.value()) for _ in range(arity - len(bases))]
    return [term(draft, body.variables, base) for base in reversed(bases)]
