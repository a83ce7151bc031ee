"""Statements other than rules."""

from newground.explore.generator.bodies import finish_body, start_body
from newground.explore.generator.draft import DOMAIN, FIRST, PLAIN, Body, Draft
from newground.explore.generator.literals import condition
from newground.explore.generator.terms import simple, term


def add_external(draft: Draft) -> None:
    """Declare atoms that no rule derives, for the next rule to read."""
    predicate = draft.fresh((PLAIN,))
    value = draft.rng.choice(("", " [false]", " [true]", " [true]", " [free]", " [free]"))
    if draft.chance(0.6):
        # The body counts as far as the grounder can evaluate it, which only the input fixes.
        source = draft.read(draft.rng.choice((DOMAIN, FIRST)))
        draft.statements.append(f"#external {predicate.atom('X')} : {source.atom('X')}.{value}")
        atoms = len(draft.values)
    else:
        draft.statements.append(f"#external {predicate.atom(draft.value())}.{value}")
        atoms = 1
    if "free" in value:
        draft.guesses += atoms
    draft.derived.append(predicate)
    draft.externals.append(predicate)
    if "true" in value or "free" in value or draft.chance(0.3):
        draft.unread = predicate


def add_weak_constraint(draft: Draft) -> None:
    _read_latest(draft)
    body = start_body(draft)
    cost = _cost(draft, body)
    draft.statements.append(f":~ {finish_body(draft, body)}. [{cost}]")


def add_minimize(draft: Draft) -> None:
    elements = []
    for _ in range(draft.rng.choice((1, 2))):
        local, _name = condition(draft, Body())
        elements.append(f"{_cost(draft, local)} : {local.text()}")
    keyword = draft.rng.choice(("#minimize", "#minimize", "#maximize"))
    draft.statements.append(f"{keyword} {{ {'; '.join(elements)} }}.")


def add_show_term(draft: Draft) -> None:
    _read_latest(draft)
    body = start_body(draft)
    shown = term(draft, body.variables)
    if draft.take("function-term", 0.6):
        shown = f"out({shown})"
    draft.statements.append(f"#show {shown} : {finish_body(draft, body)}.")


def add_show_signature(draft: Draft) -> None:
    """Show the last result, and mostly an input too, so that answer sets stay apart."""
    varying = [FIRST] if FIRST in draft.inputs else draft.inputs
    shown = draft.derived[-1:]
    if not shown or draft.chance(0.6):
        shown += varying[:1]
    for predicate in shown:
        # A string label is written as part of the pattern, but is an argument of its own.
        arity = predicate.arity + sum(shape.startswith(f"{PLAIN},") for shape in predicate.shapes)
        draft.statements.append(f"#show {predicate.name}/{arity}.")


def _read_latest(draft: Draft) -> None:
    if draft.derived and draft.chance(0.6):
        draft.unread = draft.derived[-1]


def _cost(draft: Draft, body: Body) -> str:
    weight = term(draft, body.variables) if draft.chance(0.6) else draft.rng.choice("123")
    if draft.take("negative-weight", 0.15):
        weight = "-1"
    if draft.take("priority", 0.5):
        weight += f"@{simple(draft, body.variables) if draft.chance(0.3) else draft.value()}"
    # Leaving variables out makes several instances share one tuple.
    return ",".join([weight, *(name for name in body.variables if draft.chance(0.6))])
