"""Whole bodies. They are short, because each further literal makes a rule fire less often."""

from newground.explore.generator.aggregates import add_aggregate
from newground.explore.generator.draft import DOMAIN, SWITCH, Body, Draft
from newground.explore.generator.features import FUNCTIONS
from newground.explore.generator.literals import LITERALS, add_literal, bind

# These are more telling inside a head or an aggregate, so they get a literal of their own last.
_DEFERRED = (
    *("double-negation", "classical-negation", "arithmetic", "undefined-arithmetic"),
    *("interval", "pool", "function-term", "tuple", "const"),
)
_ODDS = {feature: odds for feature, (odds, _) in LITERALS.items()}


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
    for feature in [name for name in draft.wanted if name in LITERALS and name not in _DEFERRED]:
        if feature in draft.wanted:
            add_literal(draft, body, feature)
    if len(body.literals) < 3 and draft.chance(0.15 if aggregate or cyclic else 0.75):
        _add_any_literal(draft, body)
    if aggregate:
        add_aggregate(draft, body)
        if _wants_aggregate(draft) and draft.chance(0.6):
            add_aggregate(draft, body)
    if not body.literals:
        bind(draft, body)
    return body


def finish_body(draft: Draft, body: Body, may_fail: bool = False) -> str:
    """Write what is still wanted. A rule that `may_fail` is mostly switched off by one guess."""
    for feature in [name for name in draft.wanted if name in _DEFERRED]:
        if feature in draft.wanted:
            add_literal(draft, body, feature)
    if may_fail and draft.chance(0.75):
        body.literals.append(draft.read(SWITCH).atom())
    if draft.chance(0.3):
        draft.rng.shuffle(body.literals)
    return body.text()


def _wants_aggregate(draft: Draft) -> bool:
    return any(feature in FUNCTIONS for feature in draft.wanted)


def _add_any_literal(draft: Draft, body: Body) -> None:
    if feature := draft.pick(_ODDS):
        add_literal(draft, body, feature)
