"""Expected values from clingo alone, with none of the product's code."""

import re

import clingo
from clingo import ast


def control(text, *options):
    result = clingo.Control([*options], logger=lambda *_: None)
    result.add(re.sub(r"(?m)^#program (rules|facts)\.", "#program base.", text))
    return result


def shown(text, *options):
    """Each model that `clingo 0` prints, as a sorted list."""
    solver = control(text, "0", "--eq=0", "--opt-mode=ignore", *options)
    solver.ground([("base", [])])
    models = set()
    solver.solve(on_model=lambda m: models.add(frozenset(map(str, m.symbols(shown=True)))))
    return sorted(map(sorted, models))


def ground_rules(text):
    class Counter(clingo.Observer):
        count = 0

        def rule(self, *_):
            self.count += 1

        weight_rule = rule

    solver, counter = control(text), Counter()
    solver.register_observer(counter, replace=True)
    solver.ground([("base", [])])
    return counter.count


def has_body_aggregate(text):
    statements = []
    ast.parse_string(text, statements.append)
    return any(
        literal.ast_type == ast.ASTType.Literal
        and literal.atom.ast_type in (ast.ASTType.Aggregate, ast.ASTType.BodyAggregate)
        for statement in statements
        for literal in getattr(statement, "body", ())
    )


def has_variable(text):
    found = []

    class Finder(ast.Transformer):
        def visit_Variable(self, node):
            found.append(node)
            return node

    ast.parse_string(text, Finder())
    return bool(found)
