"""Random pairs for clingo-dl and clingcon, and their solutions by brute force in those solvers."""

from itertools import product
from typing import NamedTuple

import clingo
from clingcon import ClingconTheory
from clingo import ast
from clingodl import ClingoDLTheory

VALUES = range(3)
RELATIONS = ("<=", "<", ">=", ">", "=", "!=")
NEGATED = dict(zip(RELATIONS, (">", ">=", "<", "<=", "!=", "="), strict=True))
MIRRORED = dict(zip(RELATIONS, (">=", ">", "<=", "<", "=", "!="), strict=True))
GUESS = "{ b }."
LIBRARIES = {"dl": ClingoDLTheory, "clingcon": ClingconTheory}


class Side(NamedTuple):
    rules: list[str]
    objective: dict[str, int]

    @property
    def text(self):
        terms = "; ".join(f"{factor} * {name}" for name, factor in self.objective.items())
        return "\n".join([*self.rules, *([f"&minimize{{ {terms} }}."] if terms else [])])


def models(theory, text):
    """Each as its shown atoms, its values and its cost."""
    library, control = (
        LIBRARIES[theory](),
        clingo.Control(["0", "--opt-mode=enum,999", "--warn=none"]),
    )
    library.register(control)
    with ast.ProgramBuilder(control) as builder:
        ast.parse_string(text, lambda statement: library.rewrite_ast(statement, builder.add))
    control.ground([("base", [])])
    library.prepare(control)
    with control.solve(yield_=True) as handle:
        for model in handle:
            values = {str(name): value for name, value in library.assignment(0)}
            yield frozenset(map(str, model.symbols(shown=True))), values, sum(model.cost)


def solutions(theory, side, variables):
    """The best cost of each answer set with values. clingo-dl is asked for each value."""
    best = {}
    fixings = [""]
    if theory == "dl":
        fixings = [f"&diff{{ x }} = {x}. &diff{{ y }} = {y}." for x, y in product(VALUES, repeat=2)]
    for fixing in fixings:
        for atoms, values, cost in models(theory, "\n".join([*side.rules, fixing])):
            cost += sum(factor * values[name] for name, factor in side.objective.items())
            key = atoms, tuple(values.get(name, 0) for name in variables)
            best[key] = min(cost, best.get(key, cost))
    return best


class Constraint(NamedTuple):
    name: str
    terms: tuple[tuple[int, str], ...]
    relation: str
    bound: int

    def __str__(self):
        if self.name == "diff":
            terms = " - ".join(name for _, name in sorted(self.terms, reverse=True))
        else:
            terms = "; ".join(f"{factor} * {name}" for factor, name in self.terms)
        return f"&{self.name}{{ {terms} }} {self.relation} {self.bound}"

    @property
    def mirrored(self):
        terms = tuple((-factor, name) for factor, name in self.terms)
        return Constraint(self.name, terms, MIRRORED[self.relation], -self.bound)

    @property
    def negated(self):
        return self._replace(relation=NEGATED[self.relation])


class Generator:
    def __init__(self, random, theory):
        self.random, self.theory = random, theory

    def constraint(self, names=("x", "y")):
        choice, randint = self.random.choice, self.random.randint
        if self.theory == "dl":
            first, second = self.random.sample([*names, "0"], 2)
            return Constraint("diff", ((1, first), (-1, second)), choice(RELATIONS), randint(-2, 2))
        chosen = self.random.sample(names, randint(1, 2))
        terms = tuple((choice([1, 1, -1, -1, 2, -3]), name) for name in chosen)
        return Constraint("sum", terms, choice(RELATIONS), randint(-2, 3))

    def body(self):
        atoms = self.random.sample("abch", self.random.choice([1, 1, 2]))
        return ", ".join(self.random.choice(["", "not "]) + atom for atom in atoms)

    def rule(self, names=("x", "y")):
        """Ways to say one thing."""
        choice, c, body = self.random.choice, self.constraint(names), self.body()
        kind = self.random.randrange(8 if self.theory == "clingcon" else 6)
        if kind < 3:
            return [
                f"{c} :- {body}.",
                f"{c.mirrored} :- {body}.",
                f":- {body}, not {c}.",
                f":- {body}, {c.negated}.",
                f"{c} :- {body}, a. {c} :- {body}, not a.",
            ]
        if kind < 5:
            head = choice("ch")
            return [f"{head} :- {each}, {body}." for each in (c, c.mirrored, f"not {c.negated}")]
        if kind == 5:
            return [f":- {body}, {self.body()}."]
        u, v = self.random.sample(names, 2)
        return choice(
            [
                [f"&distinct{{ {u}; {v}+1 }} :- {body}.", f"&sum{{ {u}; -{v} }} != 1 :- {body}."],
                [f"&dom{{ 0; 2..4 }} = {u} :- {body}.", f"&sum{{ {u} }} != 1 :- {body}."],
                [f"&disjoint{{ {u}@1; {v}@1 }} :- {body}.", f"&distinct{{ {u}; {v} }} :- {body}."],
                [f"&disjoint{{ {u}@2; {v}@1; x@0 }} :- {body}."],
                [f"&diff{{ {u}-{v} }} <= 0 :- {body}.", f"&sum{{ {u} }} <= {v} :- {body}."],
            ]
        )

    def domain(self, name, top=VALUES[-1]):
        if self.theory == "dl":
            return f"&diff{{ 0-{name} }} <= 0. &diff{{ {name}-0 }} <= {top}."
        return f"&dom{{ 0..{top} }} = {name}."

    def cost(self):
        return f":~ {self.body()}. [{self.random.choice([1, 2, -1])},{self.random.randrange(9)}]"

    def objective(self, names):
        return {name: self.random.choice([1, 1, -1, 2]) for name in self.random.sample(names, 2)}

    def pair(self):
        """The right side restates the left, and may have a fault, a helper or other costs."""
        random = self.random
        common = [GUESS, "{ a }. #show a/0. #show c/0. #defined c/0. #defined h/0."]
        common += [self.domain("x"), self.domain("y")]
        common += ["#show b/0."] if random.random() < 0.5 else []
        rules = [self.rule() for _ in range(random.randint(1, 5))]
        costs = random.choice(["none", "none", "weak", "linear"])
        is_linear = costs == "linear" and self.theory == "clingcon"
        common += [self.cost(), self.cost()] if costs == "weak" else []
        objective = self.objective(["x", "y"]) if is_linear else {}
        left, right = ([*common, *map(random.choice, rules)] for _ in range(2))
        names = ["x", "y"]
        if random.random() < 0.4:
            names.append("z")
            if self.theory == "clingcon" or random.random() < 0.5:
                right.append(self.domain("z", 3))
            if random.random() < 0.4:
                name = "diff" if self.theory == "dl" else "sum"
                right.append(f"&{name}{{ z - x }} = {random.randint(0, 1)}.")
            right += (random.choice(self.rule(names)) for _ in range(random.randint(1, 2)))
        if random.random() < 0.3:
            random.choice([left, right]).append(random.choice(self.rule()))
        if costs == "weak" and random.random() < 0.4:
            right.append(self.cost())
        other = self.objective(names) if is_linear and random.random() < 0.4 else objective
        return Side(left, objective), Side(right, other)


def holds(relation, left, right, is_optimal):
    optima = [min(side.values(), default=None) for side in (left, right)]
    if is_optimal:
        left, right = (
            {key: 0 for key, cost in side.items() if cost == optimum}
            for side, optimum in zip((left, right), optima, strict=True)
        )
    return {
        "equal": left == right,
        "subset": right.items() <= left.items(),
        "superset": left.items() <= right.items(),
        "optimum": optima[0] == optima[1],
        "refinement": right.items() <= left.items() and optima[0] == optima[1],
    }[relation]
