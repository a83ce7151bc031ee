"""Which `#external` atoms hold, or may hold, without a rule."""

import clingo

from newground.equivalence.ground import Ground
from newground.errors import Undecided
from newground.syntax import aspif


def live_externals(ground: Ground) -> dict[int, int]:
    """Each true or free external atom with its value."""
    declared = {
        numbers[0]: numbers[1] for numbers in aspif.statements(ground.statements, aspif.EXTERNAL)
    }
    live = {atom: value for atom, value in declared.items() if value in (aspif.FREE, aspif.TRUE)}
    rules = [r for r in aspif.rules(ground.statements) if live.keys() & r.head] if live else []
    if any(len(rule.head) > 1 and not rule.is_choice for rule in rules):
        # Whether it stays external then depends on clasp's preprocessing.
        raise Undecided(
            "the proof does not model a true or free #external in a disjunction, where gringo also "
            "puts the atoms of a recursive aggregate that is not convex; use --engine enumerate"
        )
    return {atom: live[atom] for atom in _still_external(ground) if atom in live} if rules else live


def _still_external(ground: Ground) -> list[int]:
    """A rule ends an atom's being external unless clasp simplifies it away, so ask clasp."""
    control = clingo.Control()
    control.add(f"#external e(1..{ground.size}).")
    control.ground([("base", [])])
    own = {each.symbol.arguments[0].number: each.literal for each in control.symbolic_atoms}
    own.update({-atom: -literal for atom, literal in own.items()})
    with control.backend() as backend:
        for rule in aspif.rules(ground.statements):
            head, body = [own[x] for x in rule.head], [own[x] for x in rule.body]
            if rule.weights is None:
                backend.add_rule(head, body, rule.is_choice)
            else:
                pairs = list(zip(body, rule.weights, strict=True))
                backend.add_weight_rule(head, rule.bound, pairs, rule.is_choice)
    return [each.symbol.arguments[0].number for each in control.symbolic_atoms if each.is_external]
