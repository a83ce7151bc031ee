"""Body aggregates, with bounds that some answer sets reach and others miss."""

from collections.abc import Sequence

from newground.explore.generator.draft import (
    EDGE,
    MESH,
    Body,
    Draft,
    Predicate,
    non_integer,
    number,
    relation,
    term,
)
from newground.explore.generator.literals import add_dense_join, condition, sign, variable

_ODDS = {"count": 3, "sum": 7, "sum-plus": 1.5, "min": 4, "max": 2, "cardinality": 2}
_COUNTING = ("count", "cardinality")
_MIRRORED = {">=": "<=", "<=": ">=", ">": "<", "<": ">", "=": "=", "!=": "!="}


def add_aggregate(draft: Draft, body: Body) -> None:
    """Add an aggregate over finished predicates, if any function is allowed."""
    function = draft.pick(_ODDS)
    if function is None:
        return
    elements, weights = _elements(draft, body, function)
    text = enclose(function, elements)
    if draft.take("aggregate-assignment", 0.2):
        body.literals.append(f"{body.bind()} = {text}")
        return
    prefix = sign(draft) if draft.take("negated-aggregate", 0.12) else ""
    if _is_dense(text) and function not in ("min", "max"):
        # A rewriting may join as many copies of the condition as the bound says.
        body.literals.append(f"{prefix}{text} {draft.rng.choice(('>=', '<'))} 1")
    else:
        value = _reachable(draft, function, weights)
        body.literals.append(prefix + _guard(draft, body, text, value))


def add_recursive_aggregate(draft: Draft, body: Body, cycle: Predicate, convex: bool) -> None:
    """Add an aggregate over the rule's own cycle. It assigns nothing, so grounding ends."""
    function = draft.pick(_ODDS) or "count"
    local, name = _condition(draft, body, cycle)
    # A derived value may be negative, which would make a sum non-convex.
    weight = name if function in ("min", "max") else f"{draft.rng.choice((1, 1, 2))},{name}"
    if convex and len(local.variables) == 1:
        add_dense_join(draft, local, 0.1)
    elements = [_element(function, weight, local)]
    mixed = not convex and function == "sum" and "several-elements" in draft.allowed
    if mixed and draft.take("negative-weight", 0.7):
        draft.use("several-elements")
        elements.append(f"-2 : {cycle.atom(*(draft.value() for _ in cycle.shapes))}")
        body.literals.append(f"{enclose(function, elements)} >= {draft.rng.choice((0, 1))}")
        return
    if draft.take("several-elements", 0.4):
        local, name = _condition(draft, body, None)
        elements.append(_element(function, name if weight == name else f"1,{name}", local))
    bound = draft.values[1] if function in ("min", "max") else draft.rng.choice((1, 1, 2))
    text = enclose(function, elements)
    if _is_dense(text):  # clasp would take seconds unless it is monotone
        body.literals.append(f"{text} {'<=' if function == 'min' else '>='} 1")
    elif not convex:
        body.literals.append(f"{text} != {bound}")
    elif draft.take("two-guards", 0.15):
        body.literals.append(f"{bound} <= {text} <= {bound + 1}")
    else:
        monotone = "<=" if function == "min" else ">="
        operator = monotone if draft.chance(0.75) else draft.rng.choice(("=", "<=", ">="))
        body.literals.append(f"{text} {operator} {number(draft, bound)}")


def enclose(function: str, elements: Sequence[str]) -> str:
    keyword = "" if function == "cardinality" else f"#{function.replace('-plus', '+')} "
    return f"{keyword}{{ {'; '.join(elements)} }}"


def _is_dense(text: str) -> bool:
    return f" {MESH.name}(" in text


def _elements(draft: Draft, body: Body, function: str) -> tuple[list[str], list[int]]:
    """Return the elements, and an estimate of the weights that they can contribute."""
    elements: list[str] = []
    weights: list[int] = []
    count = draft.rng.choice((2, 2, 2, 3)) if draft.take("several-elements", 0.3) else 1
    for _ in range(count):
        local, name = _condition(draft, body, None)
        terms, values = _tuple(draft, function, local, name)
        if count == len(local.variables) == 1:
            add_dense_join(draft, local, 0.08)
        elements.append(_element(function, terms, local))
        weights += values
    return elements, weights


def _condition(draft: Draft, body: Body, predicate: Predicate | None) -> tuple[Body, str]:
    if not draft.take("global-variable", 0.25):
        return condition(draft, Body(), predicate)
    outer = variable(draft, body)
    if predicate is None and draft.chance(0.5):
        return condition(draft, Body([outer]), draft.read(EDGE))
    local, name = condition(draft, Body(), predicate)
    if draft.take("comparison", 0.7):
        local.literals.append(f"{name} {draft.rng.choice(('!=', '<=', '>=', '<'))} {outer}")
    else:
        local.literals.append(draft.read(EDGE).atom(name, outer))
    return local, name


def _element(function: str, terms: str, local: Body) -> str:
    if function != "cardinality":
        return f"{terms} : {local.text()}"
    first, *rest = local.literals
    return f"{first} : {', '.join(rest)}" if rest else first


def _tuple(draft: Draft, function: str, local: Body, name: str) -> tuple[str, list[int]]:
    """Elements draw on the same few patterns, so that their tuples often overlap."""
    values = list(draft.values)
    if function == "cardinality":
        return "", values
    if function != "count":
        if draft.take("non-integer-weight", 0.04):
            other = non_integer(draft)
            if draft.take("pool", 0.7, if_wanted=0.7):
                return f"({name};{other})", values
            return f"{other},{name}", [0]
        if draft.take("zero-weight", 0.05):
            if draft.take("arithmetic", 0.7):
                return f"{name}{-values[0]:+}", [value - values[0] for value in values]
            return f"0,{name}", [0]
        if draft.take("negative-weight", 0.55 if function == "sum" else 0.15):
            if draft.take("arithmetic", 0.6):
                if draft.chance(0.4):
                    return f"-{name}", [-value for value in values]
                return f"{name}{-values[1]:+}", [value - values[1] for value in values]
            return f"-1,{name}", [-1] * len(values)
        if function.startswith("sum") and draft.chance(0.2):
            weight = draft.rng.choice((1, 2, 3))
            return f"{weight},{name}", [weight] * len(values)
    terms = term(draft, local.variables, name)
    if draft.chance(0.2):
        terms += f",{draft.rng.choice((*local.variables, '1'))}"
    return terms, values


def _reachable(draft: Draft, function: str, weights: list[int]) -> int:
    if function in _COUNTING:
        return draft.rng.choice((1, 1, 1, 2, 2, 2, 0, 3))
    if function in ("min", "max"):
        return sorted(weights)[len(weights) // 2] if draft.chance(0.7) else draft.value()
    if function == "sum-plus":
        weights = [max(weight, 0) for weight in weights]
    return sum(draft.rng.sample(weights, min(len(weights), draft.rng.choice((1, 2)))))


def _guard(draft: Draft, body: Body, text: str, value: int) -> str:
    bounds = []
    if draft.take("variable-bound", 0.15):
        bounds.append(term(draft, body.variables, variable(draft, body)))
    if draft.take("non-integer-bound", 0.04):
        bounds.append(non_integer(draft))
    if draft.take("two-guards", 0.15) or (len(bounds) == 2 and draft.take("two-guards", 1)):
        high = bounds.pop() if bounds else str(value + draft.rng.choice((1, 1, 2)))
        low = bounds.pop() if bounds else number(draft, value)
        return draft.rng.choice(
            (
                f"{low} <= {text} <= {high}",
                f"{low} <= {text} < {high}",
                f"{high} > {text} >= {low}",
                f"{low} != {text} {relation(draft)} {high}",
                f"{low} {text} {high}",
            )
        )
    operator = relation(draft)
    if len(bounds) == 2:
        # Without a second guard, a second aggregate keeps both bounds in the rule.
        body.literals.append(f"{text} != {bounds.pop()}")
    bound = bounds[0] if bounds else number(draft, value)
    if draft.chance(0.2):
        return f"{bound} {_MIRRORED[operator]} {text}"
    return f"{text} {operator} {bound}"
