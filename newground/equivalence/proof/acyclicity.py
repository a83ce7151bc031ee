"""Say `#edge` in rules, which the circuit models."""

from collections import defaultdict
from itertools import count

from newground.equivalence.ground import Ground
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule


def with_edge_rules(ground: Ground) -> Ground:
    """Add hidden atoms that peel the graph from its sources. Only an acyclic one goes whole."""
    fresh = count(ground.size + 1)
    peeled: dict[int, int] = defaultdict(fresh.__next__)
    incoming: dict[int, list[int]] = defaultdict(list)
    rules: list[GroundRule] = []
    for source, target, _, *condition in aspif.statements(ground.statements, aspif.EDGE):
        gone = next(fresh)
        incoming[target].append(gone)
        reasons = [peeled[source], *(-literal for literal in condition)]
        rules += (GroundRule(False, (gone,), (reason,)) for reason in reasons)
    for node in sorted(peeled.keys() | incoming.keys()):
        rules.append(GroundRule(False, (peeled[node],), tuple(incoming[node])))
        rules.append(GroundRule(False, (), (-peeled[node],)))
    return ground.extended(rules, next(fresh) - 1) if rules else ground
