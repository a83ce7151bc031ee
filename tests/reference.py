"""Stable models by their definition, to judge the product and clasp alike.

Only gringo is trusted. Sets of atoms are bit masks.
"""

from typing import NamedTuple

import clingo


class Rule(NamedTuple):
    """A weight rule. A normal body is one whose literals weigh 1 and are all needed."""

    choice: bool
    head: int
    bound: int
    positive: tuple  # of (weight, atoms)
    negative: tuple


class GroundProgram(clingo.Observer):
    def __init__(self):
        self.rules = []
        self.externals = {}
        self.costs = []
        self.edges = []

    def rule(self, choice, head, body):
        literals = set(body)
        self.weight_rule(choice, head, len(literals), [(literal, 1) for literal in literals])

    def weight_rule(self, choice, head, lower_bound, body):
        assert all(weight >= 0 for _, weight in body), "the reduct needs monotone bodies"
        positive = _group((literal, weight) for literal, weight in body if literal > 0)
        negative = _group((-literal, weight) for literal, weight in body if literal < 0)
        atoms = sum(1 << atom for atom in set(head))
        self.rules.append(Rule(choice, atoms, lower_bound, positive, negative))

    def external(self, atom, value):
        self.externals[atom] = value

    def minimize(self, priority, literals):
        self.costs += [(priority, literal, weight) for literal, weight in literals]

    def acyc_edge(self, node_u, node_v, condition):
        self.edges.append((node_u, node_v, condition))

    def close(self):
        """Turn the externals that no rule defines into facts and choices."""
        defined = _heads(self.rules)
        for atom, value in self.externals.items():
            free = value == clingo.TruthValue.Free
            if (free or value == clingo.TruthValue.True_) and not defined >> atom & 1:
                self.rule(free, [atom], [])


def _ground(text):
    program = GroundProgram()
    control = clingo.Control(["--warn=none"])
    control.register_observer(program, replace=True)
    control.add(text)
    control.ground([("base", [])])
    return program, control


def depends_on_clasp(text):
    """Whether gringo puts an external into a disjunction. clasp may drop that rule, or not."""
    program, _ = _ground(text)
    heads = _heads(rule for rule in program.rules if not rule.choice and rule.head.bit_count() > 1)
    return any(heads >> atom & 1 for atom in program.externals)


def best_costs(text, visible_names):
    """Map each answer set, cut down to the named predicates, to its best {priority: cost}."""
    program, control = _ground(text)
    program.close()
    visible = [
        (str(atom.symbol), atom.literal)
        for atom in control.symbolic_atoms
        if atom.literal and atom.symbol.name in visible_names
    ]
    priorities = sorted({priority for priority, _, _ in program.costs}, reverse=True)
    best = {}
    for model in stable_models(program.rules):
        if _has_cycle(program.edges, model):
            continue
        cost = dict.fromkeys(priorities, 0)
        for priority, literal, weight in program.costs:
            if _holds(literal, model):
                cost[priority] += weight
        shown = frozenset(name for name, atom in visible if model >> atom & 1)
        vector = tuple(cost.values())
        best[shown] = min(best.get(shown, vector), vector)
    return {
        shown: {priority: cost for priority, cost in zip(priorities, vector, strict=True) if cost}
        for shown, vector in best.items()
    }


def stable_models(rules):
    """Yield the models that are minimal models of their own reduct."""
    atoms = _heads(rules)
    stack = [(0, atoms)]
    while stack:
        bounds = _narrow(rules, *stack.pop())
        if bounds is None:
            continue
        true, possible = bounds
        if undecided := possible & ~true:
            atom = undecided & -undecided
            stack += [(true | atom, possible), (true, possible & ~atom)]
        elif not _has_smaller_model(_reduct(rules, true), true):
            yield true


def _narrow(rules, true, possible):
    """Add what every model needs, and drop what no rule can support. None if no model is left."""
    while True:
        before = true, possible
        supported = 0
        for choice, head, bound, positive, negative in rules:
            if _weigh(positive, possible) + _weigh(negative, ~true) < bound:
                continue
            supported |= head
            if not choice and _weigh(positive, true) + _weigh(negative, ~possible) >= bound:
                options = head & possible
                if not options:
                    return None
                if options.bit_count() == 1:
                    true |= options
        possible &= supported
        if true & ~possible:
            return None
        if (true, possible) == before:
            return before


def _reduct(rules, model):
    """Evaluate negation in the model, and keep a choice only for the atoms that were chosen."""
    reduct = []
    for choice, head, bound, positive, negative in rules:
        rest = bound - _weigh(negative, ~model)
        if _weigh(positive, model) >= rest:
            heads = _singletons(head & model) if choice else [head & model]
            reduct += [(atoms, rest, positive) for atoms in heads]
    return reduct


def _has_smaller_model(reduct, model):
    """Grow subsets from nothing, repairing a violated rule in each possible way."""
    stack, seen = [0], set()
    while stack:
        subset = stack.pop()
        if subset == model or subset in seen:
            continue
        seen.add(subset)
        violated = [
            head
            for head, bound, body in reduct
            if not head & subset and _weigh(body, subset) >= bound
        ]
        if not violated:
            return True
        forced = sum({head for head in violated if head.bit_count() == 1})
        stack += [subset | atoms for atoms in ([forced] if forced else _singletons(violated[0]))]
    return False


def _holds(literal, model):
    return (model >> abs(literal) & 1) == (literal > 0)


def _has_cycle(edges, model):
    paths = {(u, v) for u, v, condition in edges if all(_holds(x, model) for x in condition)}
    for _ in edges:
        paths |= {(u, w) for u, v in paths for other, w in paths if v == other}
    return any(u == v for u, v in paths)


def _group(weighted_atoms):
    totals, groups = {}, {}
    for atom, weight in weighted_atoms:
        totals[atom] = totals.get(atom, 0) + weight
    for atom, weight in totals.items():
        groups[weight] = groups.get(weight, 0) | 1 << atom
    return tuple(groups.items())


def _weigh(groups, true):
    total = 0
    for weight, atoms in groups:
        total += weight * (atoms & true).bit_count()
    return total


def _heads(rules):
    atoms = 0
    for rule in rules:
        atoms |= rule.head
    return atoms


def _singletons(atoms):
    return [1 << index for index in range(atoms.bit_length()) if atoms >> index & 1]
