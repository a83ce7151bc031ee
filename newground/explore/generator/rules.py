"""Rules. Each reads the input and earlier rules, and its own head only through `cycles`.

Bodies are short, because each further literal makes a rule fire less often.
"""

from collections.abc import Container

from newground.explore.generator.aggregates import add_aggregate, enclose
from newground.explore.generator.cycles import Target, add_cycle, plan_cycles, tie
from newground.explore.generator.draft import (
    DOMAIN,
    EDGE,
    PLAIN,
    SWITCH,
    Body,
    Draft,
    Predicate,
    number,
    relation,
    shape,
    term,
)
from newground.explore.generator.features import FUNCTIONS
from newground.explore.generator.literals import (
    LITERALS,
    add_dense_join,
    add_literal,
    atom,
    bind,
    condition,
    sign,
)

# These are more telling inside a head or an aggregate, so they get a literal of their own last.
_DEFERRED = (
    *("double-negation", "classical-negation", "arithmetic", "undefined-arithmetic"),
    *("interval", "pool", "function-term", "tuple", "const"),
)
_LITERAL_ODDS = {feature: odds for feature, (odds, _) in LITERALS.items()}
_FAILING = {"constraint": 8, "negated-head": 2}
_ODDS = {"choice": 15, "disjunction": 6, "head-aggregate": 3, **_FAILING}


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
    heads = {"choice": _choice, "disjunction": _disjunction, "head-aggregate": _head_aggregate}
    head = heads[kind](draft, body, target) if kind else target.atom()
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


def start_body(draft: Draft, cyclic: bool = False) -> Body:
    """Write the part of a body that reads only finished predicates.

    With `cyclic`, leave room for the literals that close a cycle.
    """
    body = Body()
    if cyclic:
        reserved = {"recursive-aggregate", "non-convex-recursion"}.intersection(draft.wanted)
        aggregate = not reserved and _wants_aggregate(draft)
    else:
        aggregate = _wants_aggregate(draft) or draft.chance(0.5)
    if draft.unread:
        bind(draft, body, draft.unread)
        draft.unread = None
    elif cyclic:
        bind(draft, body, draft.read(DOMAIN) if draft.chance(0.6) else None)
    elif not aggregate or draft.chance(0.25):
        bind(draft, body)
        if draft.chance(0.35):
            bind(draft, body)
    _add_wanted(draft, body, LITERALS.keys() - _DEFERRED)
    has_room = len(body.literals) < 3 and draft.chance(0.15 if aggregate or cyclic else 0.75)
    if has_room and (feature := draft.pick(_LITERAL_ODDS)):
        add_literal(draft, body, feature)
    if aggregate:
        add_aggregate(draft, body)
        if _wants_aggregate(draft) and draft.chance(0.6):
            add_aggregate(draft, body)
    if not body.literals:
        bind(draft, body)
    return body


def finish_body(draft: Draft, body: Body, may_fail: bool = False) -> str:
    """Write what is still wanted. A rule that `may_fail` is mostly switched off by one guess."""
    _add_wanted(draft, body, _DEFERRED)
    add_dense_join(draft, body, 0.2 if may_fail else 0.09)
    if may_fail and draft.chance(0.75):
        body.literals.append(draft.read(SWITCH).atom())
    if draft.chance(0.3):
        draft.rng.shuffle(body.literals)
    return body.text()


def _wants_aggregate(draft: Draft) -> bool:
    return any(feature in FUNCTIONS for feature in draft.wanted)


def _add_wanted(draft: Draft, body: Body, features: Container[str]) -> None:
    while feature := next((name for name in draft.wanted if name in features), None):
        add_literal(draft, body, feature)


def _choice(draft: Draft, body: Body, target: Target) -> str:
    elements = [target.atom()]
    if draft.take("choice-condition", 0.3):
        elements.append(_conditional(draft, body, target, may_recur=True))
    elif draft.chance(0.3):
        elements.append(_sibling(draft, target))
    if draft.take("negated-head", 0.03, if_wanted=0.4):
        elements.append(sign(draft) + atom(draft, body))
    text = enclose("cardinality", elements)
    if not draft.take("choice-bounds", 0.3):
        return text
    if len(elements) == 1:
        text = enclose("cardinality", [*elements, _sibling(draft, target)])
    one = number(draft, 1)
    return draft.rng.choice(
        (f"{one} {text}", f"{text} {one}", f"{one} {text} 2", f"{text} {relation(draft)} {one}")
    )


def _disjunction(draft: Draft, body: Body, target: Target) -> str:
    elements = [target.atom()]
    if draft.take("head-cycle", 0.25):
        partner = draft.fresh(target.predicate.shapes)
        tie(draft, target.predicate, partner)
        elements.append(partner.atom(*target.arguments))
    if draft.take("disjunction-condition", 0.25):
        # gringo can ground a recursive condition in a disjunction wrongly (clingo issue 495).
        elements.append(_conditional(draft, body, target, may_recur=False))
    if draft.take("negated-head", 0.1, if_wanted=0.6):
        elements.append(sign(draft) + atom(draft, body))
    if len(elements) == 1:
        elements.append(_sibling(draft, target))
    return "; ".join(elements)


def _head_aggregate(draft: Draft, body: Body, target: Target) -> str:
    functions = [name for name in FUNCTIONS if name in draft.allowed and name != "cardinality"]
    function = draft.rng.choice(functions or ["count"])
    weight = -1 if function != "count" and draft.take("negative-weight", 0.2, 0.2) else 1
    elements = [f"{weight} : {target.atom()}"]
    if draft.chance(0.5):
        elements.append(f"2 : {_sibling(draft, target)}")
    else:
        local, name = condition(draft, body)
        elements.append(f"2,{name} : {draft.fresh((PLAIN,)).atom(name)} : {local.text()}")
        draft.guesses += 2
    return f"{enclose(function, elements)} {relation(draft)} {number(draft, 2)}"


def _sibling(draft: Draft, target: Target) -> str:
    draft.guesses += 1
    if target.arguments and draft.chance(0.4):
        return target.predicate.atom(draft.value())
    return draft.fresh(()).atom()


def _conditional(draft: Draft, body: Body, target: Target, may_recur: bool) -> str:
    draft.guesses += 1
    predicate = target.predicate if target.arguments else draft.fresh((PLAIN,))
    if may_recur and target.arguments and draft.take("recursive-condition", 0.25):
        seed = f"{predicate.atom(draft.value())} :- {draft.read(SWITCH).atom()}."
        draft.instance_rules.append(seed)
        return f"{predicate.atom('V')} : {predicate.atom('U')}, {draft.read(EDGE).atom('U', 'V')}"
    local, name = condition(draft, body)
    return f"{predicate.atom(name)} : {local.text()}"
