"""Heads that guess: choices, disjunctions and head aggregates."""

from newground.explore.generator.aggregates import KEYWORDS
from newground.explore.generator.cycles import Target, tie
from newground.explore.generator.draft import EDGE, PLAIN, SWITCH, Body, Draft
from newground.explore.generator.literals import atom, condition, sign
from newground.explore.generator.terms import number, relation


def choice(draft: Draft, body: Body, target: Target) -> str:
    elements = [target.atom()]
    if draft.take("choice-condition", 0.3):
        elements.append(_conditional(draft, body, target, may_recur=True))
    elif draft.chance(0.3):
        elements.append(_sibling(draft, target))
    if draft.take("negated-head", 0.03, if_wanted=0.4):
        elements.append(sign(draft) + atom(draft, body))
    text = f"{{ {'; '.join(elements)} }}"
    if not draft.take("choice-bounds", 0.3):
        return text
    if len(elements) == 1:
        text = f"{{ {elements[0]}; {_sibling(draft, target)} }}"
    one = number(draft, 1)
    return draft.rng.choice(
        (f"{one} {text}", f"{text} {one}", f"{one} {text} 2", f"{text} {relation(draft)} {one}")
    )


def disjunction(draft: Draft, body: Body, target: Target) -> str:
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


def head_aggregate(draft: Draft, body: Body, target: Target) -> str:
    keywords = [text for name, text in KEYWORDS.items() if text and name in draft.allowed]
    function = draft.rng.choice(keywords or ["#count"]).strip()
    weight = -1 if function != "#count" and draft.take("negative-weight", 0.2, 0.2) else 1
    elements = [f"{weight} : {target.atom()}"]
    if draft.chance(0.5):
        elements.append(f"2 : {_sibling(draft, target)}")
    else:
        local, name = condition(draft, body)
        elements.append(f"2,{name} : {draft.fresh((PLAIN,)).atom(name)} : {local.text()}")
        draft.guesses += 2
    return f"{function} {{ {'; '.join(elements)} }} {relation(draft)} {number(draft, 2)}"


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
