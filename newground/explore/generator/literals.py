"""Plain literals. Each function extends a body, and reads only variables that it has bound."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from newground.explore.generator.draft import (
    DOMAIN,
    EDGE,
    FIRST,
    MESH,
    OPPOSITE,
    PLAIN,
    SECOND,
    SHAPES,
    STRINGS,
    Body,
    Draft,
    Predicate,
    compound,
    number,
    relation,
    simple,
    term,
)


def source(draft: Draft) -> Predicate:
    """Choose a predicate with arguments whose atoms differ between answer sets."""
    derived = [predicate for predicate in draft.derived if predicate.arity]
    if derived and draft.chance(0.3):
        return draft.rng.choice(derived)
    if draft.take("classical-negation", 0.015, if_wanted=0.5):
        return draft.read(OPPOSITE)
    return draft.read(draft.rng.choice((FIRST, FIRST, FIRST, SECOND, SECOND, EDGE)))


def sign(draft: Draft) -> str:
    """Write a negation that the caller has recorded, sometimes doubled."""
    return "not not " if draft.take("double-negation", 0.15) else "not "


def _any_sign(draft: Draft) -> str:
    return sign(draft) if draft.take("negation", 0.4) else ""


def bind(draft: Draft, body: Body, predicate: Predicate | None = None) -> list[str]:
    """Add an atom that binds new variables, and return them."""
    predicate = predicate or source(draft)
    joined = [draft.rng.choice(body.variables)] if body.variables and predicate.arity > 1 else []
    new = [body.bind() for _ in range(predicate.arity - len(joined))]
    arguments = joined + new
    draft.rng.shuffle(arguments)
    body.literals.append(predicate.atom(*arguments))
    return new


def variable(draft: Draft, body: Body) -> str:
    """Choose a bound variable, mostly the latest, and bind one if there is none."""
    if not body.variables:
        bind(draft, body, draft.read(DOMAIN) if draft.chance(0.3) else None)
    return body.variables[-1] if draft.chance(0.7) else draft.rng.choice(body.variables)


def atom(draft: Draft, body: Body) -> str:
    """Write an atom over bound variables, avoiding one that the body has already decided."""
    predicate = source(draft)
    if any(literal.startswith(f"{predicate.name}(") for literal in body.literals):
        taken = any(literal.startswith(f"{SECOND.name}(") for literal in body.literals)
        if predicate != OPPOSITE:
            predicate = draft.read(FIRST if taken else SECOND)
    bases = draft.rng.sample(body.variables, min(predicate.arity, len(body.variables)))
    bases += [number(draft, draft.value()) for _ in range(predicate.arity - len(bases))]
    return predicate.atom(*(term(draft, body.variables, base) for base in bases))


def literal(draft: Draft, body: Body) -> str:
    return _any_sign(draft) + atom(draft, body)


def comparison(draft: Draft, body: Body) -> str:
    left = variable(draft, body)
    others = [name for name in body.variables if name != left]
    right = simple(draft, others) if others else number(draft, draft.values[1])
    return f"{left} {relation(draft)} {term(draft, others, right)}"


def condition(draft: Draft, body: Body, predicate: Predicate | None = None) -> tuple[Body, str]:
    """Write a condition that may read the body's variables. Return it and a local variable."""
    local = body.condition()
    name = bind(draft, local, predicate)[0]
    if draft.chance(0.15):
        local.literals.append(literal(draft, local))
    elif draft.take("comparison", 0.15, if_wanted=0.3):
        local.literals.append(comparison(draft, local))
    return local, name


def add_dense_join(draft: Draft, body: Body, probability: float) -> None:
    """Perhaps add a join so large that the size estimate decouples it; one in a program at most.

    Over three values that takes seven variables. The new ones are not for other literals to read.
    """
    if "value-invention" in draft.used:  # such rules stay as they are, and are slow to ground
        probability = 0
    if "dense" in draft.used or len(body.variables) > 2 or not draft.take("dense", probability):
        return
    walk = [*body.variables[-1:], *"ABCDEFG"[: 6 if body.variables else 7]]
    steps = list(pairwise(walk))
    if draft.chance(0.4):
        steps.append((walk[-1], draft.rng.choice([*walk[:-2], *body.variables])))
    body.literals += (draft.read(MESH).atom(*draft.rng.sample(step, 2)) for step in steps)
    if draft.take("negation", 0.4):
        predicate = source(draft)
        body.literals.append(sign(draft) + predicate.atom(*draft.rng.sample(walk, predicate.arity)))
    if draft.take("comparison", 0.3):
        body.literals.append(" != ".join(draft.rng.sample(walk, 2)))


def _negation(draft: Draft, body: Body, prefix: str) -> str:
    return prefix + atom(draft, body)


def _classical(draft: Draft, body: Body) -> str:
    name = variable(draft, body)
    return _any_sign(draft) + draft.read(OPPOSITE).atom(name)


def _boolean(draft: Draft, body: Body) -> str:
    if draft.take("conditional-literal", 0.3):
        return f"#false : {atom(draft, body)}"
    return "not #false" if draft.take("negation", 0.4) else "#true"


def _chain(draft: Draft, body: Body) -> str:
    name = variable(draft, body)
    low, _, high = draft.values
    first, second = draft.rng.choice((("<=", "<"), ("<", "<="), ("!=", "<="), ("<=", "!=")))
    last = simple(draft, [other for other in body.variables if other != name] or [str(high)])
    return f"{low} {first} {name} {second} {last}"


def _negated_comparison(draft: Draft, body: Body) -> str:
    test = _chain if draft.take("chained-comparison", 0.25) else comparison
    return sign(draft) + test(draft, body)


def _assignment(draft: Draft, body: Body) -> str:
    name = variable(draft, body)
    feature = draft.pick({"arithmetic": 4, "interval": 2, "pool": 1, "undefined-arithmetic": 1}, 1)
    value = compound(draft, feature, name, simple(draft, body.variables)) if feature else name
    if feature == "arithmetic" and draft.take("tuple", 0.1):
        return f"({body.bind()},{body.bind()}) = ({name},{value})"
    return f"{body.bind()} = {value}" if draft.chance(0.8) else f"{value} = {body.bind()}"


def _inequalities(draft: Draft, body: Body) -> str:
    low = draft.values[draft.rng.randrange(2)]
    name = body.bind()
    if draft.take("chained-comparison", 0.5):
        return f"{low - 1} < {name} <= {low + 1}"
    body.literals.append(f"{name} >= {low}")
    return f"{name} < {low + 2}"


def _anonymous(draft: Draft, body: Body, negated: bool) -> str:
    predicate = draft.read(EDGE) if draft.chance(0.6) else source(draft)
    arguments = ["_", *(simple(draft, body.variables) for _ in predicate.shapes[1:])]
    draft.rng.shuffle(arguments)
    if negated and predicate.name.startswith("-"):
        # gringo does not project classically negated atoms, so `not -a(_)` is unsafe.
        body.literals.append(predicate.atom(*arguments))
        return sign(draft) + draft.read(SECOND).atom("_")
    return (sign(draft) if negated else "") + predicate.atom(*arguments)


def _conditional(draft: Draft, body: Body) -> str:
    local, name = condition(draft, body)
    if draft.take("comparison", 0.3):
        return f"{name} {relation(draft)} {simple(draft, body.variables)} : {local.text()}"
    return f"{literal(draft, local)} : {local.text()}"


def _linear(draft: Draft, body: Body) -> str:
    predicate = source(draft)
    pattern = draft.rng.choice(("{}+1", "{}-1", "2*{}", "2*{}-1", "3-{}", "-{}"))
    return predicate.atom(pattern.format(body.bind()), *(body.bind() for _ in predicate.shapes[1:]))


def _compound(draft: Draft, body: Body, feature: str) -> str:
    value = compound(draft, feature, variable(draft, body), simple(draft, body.variables))
    return _any_sign(draft) + draft.read(SECOND).atom(value)


def _shaped(draft: Draft, body: Body, name: str, shapes: Sequence[str]) -> str:
    predicate = draft.read(Predicate(name, (draft.rng.choice(shapes),)))
    return predicate.atom(body.variables[-1] if body.variables else body.bind())


def _constant(draft: Draft, _body: Body) -> str:
    return draft.read(SECOND).atom(draft.define(draft.value()) if draft.constant is None else "k")


# For each feature, how often it is written unasked, and a literal that has it.
LITERALS: dict[str, tuple[float, Callable[[Draft, Body], str]]] = {
    "negation": (8, partial(_negation, prefix="not ")),
    "double-negation": (1, partial(_negation, prefix="not not ")),
    "classical-negation": (1, _classical),
    "boolean-constant": (1, _boolean),
    "comparison": (8, comparison),
    "chained-comparison": (2, _chain),
    "negated-comparison": (2, _negated_comparison),
    "assignment": (3, _assignment),
    "inequality-binding": (2, _inequalities),
    "anonymous-variable": (2, partial(_anonymous, negated=False)),
    "negated-anonymous": (2, partial(_anonymous, negated=True)),
    "conditional-literal": (4, _conditional),
    "linear-term": (2, _linear),
    "arithmetic": (1, partial(_compound, feature="arithmetic")),
    "undefined-arithmetic": (1, partial(_compound, feature="undefined-arithmetic")),
    "interval": (1, partial(_compound, feature="interval")),
    "pool": (1, partial(_compound, feature="pool")),
    "function-term": (1, partial(_shaped, name="i", shapes=SHAPES["function-term"])),
    "tuple": (1, partial(_shaped, name="h", shapes=SHAPES["tuple"])),
    "string": (1, partial(_shaped, name="l", shapes=[f"{PLAIN},{text}" for text in STRINGS])),
    "const": (0.5, _constant),
}


def add_literal(draft: Draft, body: Body, feature: str) -> None:
    draft.use(feature)
    body.literals.append(LITERALS[feature][1](draft, body))
