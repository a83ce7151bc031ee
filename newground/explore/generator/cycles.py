"""Literals that lead back to a rule's own head.

The head's arguments are fixed first, from variables that finished predicates bind. So a cycle
adds no values, except in `_invent`, which bounds them, and `_close`, which only copies them.
"""

from dataclasses import dataclass

from newground.explore.generator.aggregates import add_recursive_aggregate
from newground.explore.generator.draft import (
    DOMAIN,
    EDGE,
    FIRST,
    SECOND,
    SWITCH,
    Body,
    Draft,
    Predicate,
)
from newground.explore.generator.literals import condition

_ODDS = {
    "non-convex-recursion": 2,
    "recursive-aggregate": 3,
    "recursive-condition": 2,
    "value-invention": 1.5,
    "negative-cycle": 12,
    "positive-recursion": 5,
}


@dataclass
class Target:
    """The atom that a rule derives."""

    predicate: Predicate
    arguments: list[str]

    def atom(self) -> str:
        return self.predicate.atom(*self.arguments)


def plan_cycles(draft: Draft) -> list[str]:
    """Choose the kinds of cycle for one rule: all that are wanted, or by chance."""
    kinds = [kind for kind in _ODDS if kind in draft.wanted]
    if "instance-feedback" in draft.wanted and set(kinds) <= {"negative-cycle"}:
        kinds.append("positive-recursion")
    if not kinds and (kind := draft.pick(_ODDS, otherwise=75)):
        kinds.append(kind)
    return kinds


def add_cycle(draft: Draft, body: Body, target: Target, kind: str) -> None:
    draft.use(kind)
    if kind == "negative-cycle":
        _negate(draft, body, target)
        return
    _seed(draft, target.predicate)
    if kind == "value-invention":
        _invent(draft, body, target)
        return
    cycle = _detour(draft, target.predicate)
    if kind == "positive-recursion":
        _close(draft, body, target, cycle)
    elif kind == "recursive-condition":
        draft.use("conditional-literal")
        _condition(draft, body, cycle)
    else:
        add_recursive_aggregate(draft, body, cycle, convex=kind == "recursive-aggregate")


def tie(draft: Draft, first: Predicate, second: Predicate) -> None:
    """Make two predicates of one arity derive each other, as a saturation does."""
    names = "XY"[: first.arity]
    guard = draft.read(SECOND).atom("X") if names else draft.read(SWITCH).atom()
    draft.statements.append(f"{first.atom(*names)} :- {second.atom(*names)}.")
    _place(draft, f"{second.atom(*names)} :- {first.atom(*names)}, {guard}.")


def _place(draft: Draft, rule: str) -> None:
    """Put a rule of a positive cycle into the encoding, or where a rewriter may overlook it."""
    feedback = draft.take("instance-feedback", 0.3)
    (draft.instance_rules if feedback else draft.statements).append(rule)


def _seed(draft: Draft, predicate: Predicate) -> None:
    """Support one atom from outside in some answer sets. In the others the loop is unfounded."""
    start = predicate.atom(*(draft.rng.choice(draft.values[:2]) for _ in predicate.shapes))
    if draft.chance(0.6):
        draft.instance_rules.append(f"{start} :- {draft.read(SWITCH).atom()}.")
    elif predicate.arity == 1:
        draft.statements.append(f"{predicate.atom('X')} :- {draft.read(SECOND).atom('X')}.")
    else:
        draft.statements.append(f"{predicate.atom('X', 'Y')} :- {draft.read(EDGE).atom(*'XY')}.")


def _detour(draft: Draft, predicate: Predicate) -> Predicate:
    """Return the predicate itself, or a new one that follows from it."""
    if "instance-feedback" not in draft.wanted and draft.chance(0.65):
        return predicate
    partner = draft.fresh(predicate.shapes)
    names = "XY"[: predicate.arity]
    guard = f", {draft.read(FIRST).atom('X')}" if draft.chance(0.3) else ""
    _place(draft, f"{partner.atom(*names)} :- {predicate.atom(*names)}{guard}.")
    return partner


def _close(draft: Draft, body: Body, target: Target, cycle: Predicate) -> None:
    last = target.arguments[-1]
    known = last if last in body.variables else draft.value()
    previous = body.bind()
    if cycle.arity == 2:
        origin = body.bind()
        if target.arguments[0] in body.variables:  # a compound term is a recorded feature: keep it
            target.arguments[0] = origin
        body.literals.append(cycle.atom(origin, previous))
        step = cycle if draft.chance(0.4) else draft.read(EDGE)
        body.literals.append(step.atom(previous, known))
        return
    body.literals.append(cycle.atom(previous))
    if draft.chance(0.7):
        body.literals.append(draft.read(EDGE).atom(previous, known))
    if draft.chance(0.2):
        body.literals.append(cycle.atom(body.bind()))


def _invent(draft: Draft, body: Body, target: Target) -> None:
    earlier = [body.bind() for _ in target.arguments]
    body.literals.append(target.predicate.atom(*earlier))
    body.literals.append(f"{earlier[-1]} < {draft.values[-1] + 1}")
    replaced, target.arguments[-1] = target.arguments[-1], f"{earlier[-1]}+1"
    if replaced not in body.variables:  # it may hold a recorded feature
        body.literals.append(draft.read(DOMAIN).atom(replaced))


def _condition(draft: Draft, body: Body, cycle: Predicate) -> None:
    if draft.chance(0.6):
        local, name = condition(draft, body, draft.read(EDGE))
        body.literals.append(f"{cycle.atom(*[name] * cycle.arity)} : {local.text()}")
    else:
        local, name = condition(draft, body, cycle)
        body.literals.append(f"{draft.read(FIRST).atom(name)} : {local.text()}")


def _negate(draft: Draft, body: Body, target: Target) -> None:
    draft.guesses += len(draft.values)
    if draft.take("double-negation", 0.7):
        # Only on a cycle does `not not p` differ from `p`.
        body.literals.append(f"not not {target.atom()}")
    elif draft.chance(0.25):
        others = (draft.value() for _ in target.arguments)
        body.literals += [f"not {target.predicate.atom(*others)}", draft.read(SWITCH).atom()]
    else:
        partner = draft.fresh(target.predicate.shapes)
        names = "XY"[: partner.arity]
        domain = draft.read(EDGE if partner.arity == 2 else DOMAIN).atom(*names)
        draft.statements.append(
            f"{partner.atom(*names)} :- {domain}, not {target.predicate.atom(*names)}."
        )
        body.literals.append(f"not {partner.atom(*target.arguments)}")
