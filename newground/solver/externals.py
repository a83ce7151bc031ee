"""Which of the atoms that a ground program declares external stay so."""

import clingo

from newground.syntax import aspif


def still_external(program: bytes, declared: set[int]) -> set[int]:
    """A rule ends an atom's being external unless clasp simplifies it away, so ask clasp."""
    if not declared or all(declared.isdisjoint(rule.head) for rule in aspif.rules(program)):
        return declared
    rules = list(aspif.rules(program))
    size = max(abs(x) for rule in rules for x in (*rule.head, *rule.body, 0))
    control = clingo.Control(["--eq=0", "--solve-limit=0"], logger=lambda *_: None)
    control.add(f"#external e(1..{size}).")
    control.ground([("base", [])])
    own = {each.symbol.arguments[0].number: each.literal for each in control.symbolic_atoms}
    own.update({-atom: -literal for atom, literal in own.items()})
    with control.backend() as backend:
        for rule in rules:
            head, body = [own[x] for x in rule.head], [own[x] for x in rule.body]
            if rule.weights is None:
                backend.add_rule(head, body, rule.is_choice)
            else:
                pairs = list(zip(body, rule.weights, strict=True))
                backend.add_weight_rule(head, rule.bound, pairs, rule.is_choice)
    control.solve()
    defined = (each.symbol for each in control.symbolic_atoms if not each.is_external)
    facts, _ = aspif.split_facts(program)  # clasp reads no rule after a conflict
    return (declared - facts).difference(symbol.arguments[0].number for symbol in defined)
