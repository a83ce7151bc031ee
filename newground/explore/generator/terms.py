"""Terms over bound variables. Their values stay near the domain, so that joins succeed."""

from collections.abc import Sequence

from newground.explore.generator.draft import PLAIN, Draft

STRINGS = ('"s"', '"a b"', '"X,Y"', '"%."', r'"\""')
SHAPES = {
    "function-term": ("f({})", "f({})", "g({},1)", "f(g({}))"),
    "tuple": ("({},1)", "(0,{})", "({},)"),
}
_OPERATIONS = (
    *("{x}+1", "{x}-1", "{x}+1", "{x}-1", "3-{x}", "{x}+{y}", "{x}*{y}", "|{x}-{y}|", "|{x}|"),
    *("{x}/2", r"{x}\2", r"{x}\2+1", "{x}**2", "{x}&1", "{x}?1", "{x}^3", "-{x}", "~{x}+4"),
)


def number(draft: Draft, value: int) -> str:
    """Write a number, sometimes through `#const`."""
    if draft.constant in (None, value) and draft.take("const", 0.02):
        if draft.constant is None:
            draft.constant = value
            draft.statements.append(f"#const k = {value}.")
        return "k"
    return str(value)


def simple(draft: Draft, variables: Sequence[str]) -> str:
    if variables and draft.chance(0.9):
        return draft.rng.choice(variables)
    return number(draft, draft.value())


def term(draft: Draft, variables: Sequence[str], base: str | None = None) -> str:
    """Write `base`, or any simple term, and sometimes something built around it."""
    base = base or simple(draft, variables)
    for feature, probability in (
        ("arithmetic", 0.05),
        ("undefined-arithmetic", 0.015),
        ("interval", 0.02),
        ("pool", 0.02),
    ):
        if draft.take(feature, probability, if_wanted=0.4):
            return compound(draft, feature, base, simple(draft, variables))
    return base


def compound(draft: Draft, feature: str, x: str, y: str) -> str:
    if x.startswith("-"):
        x = f"({x})"
    if feature == "arithmetic":
        return draft.rng.choice(_OPERATIONS).format(x=x, y=f"({y})" if y.startswith("-") else y)
    if feature == "undefined-arithmetic":
        # Undefined for one value only: the other instances of the rule must survive.
        zero = f"({x}{-draft.value():+})"
        return draft.rng.choice((f"{x}+0/{zero}", f"{x}*{zero}/{zero}", f"2/{zero}"))
    if feature == "interval":
        low, middle, high = draft.values
        return draft.rng.choice((f"{low}..{middle}", f"{middle}..{x}", f"{x}..{high}"))
    return f"({x};{draft.value()})"


def shape(draft: Draft) -> str:
    """Choose the pattern around an argument of a new predicate."""
    for feature, shapes in SHAPES.items():
        if draft.take(feature, 0.04, if_wanted=0.5):
            return draft.rng.choice(shapes)
    return PLAIN


def non_integer(draft: Draft) -> str:
    if draft.take("string", 0.2):
        return draft.rng.choice(STRINGS)
    if draft.take("function-term", 0.15):
        return "f(1)"
    return draft.rng.choice(("c", "c", "#sup", "#inf"))


def relation(draft: Draft) -> str:
    return draft.rng.choice((">=", ">=", ">=", "<=", "<=", ">", "<", "=", "!="))
