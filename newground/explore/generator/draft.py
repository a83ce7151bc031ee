"""A program under construction, the decisions about which features go into it, and its terms.

The values of terms stay near the domain, so that joins succeed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from newground.explore.generator.features import NEEDS

PLAIN = "{}"
STRINGS = ('"s"', '"a b"', '"X,Y"', '"%."', r'"\""')
SHAPES = {
    "function-term": ("f({})", "f({})", "g({},1)", "f(g({}))"),
    "tuple": ("({},1)", "(0,{})", "({},)"),
}
_OPERATIONS = (
    *("{x}+1", "{x}-1", "{x}+1", "{x}-1", "3-{x}", "{x}+{y}", "{x}*{y}", "|{x}-{y}|", "|{x}|"),
    *("{x}/2", r"{x}\2", r"{x}\2+1", "{x}**2", "{x}&1", "{x}?1", "{x}^3", "-{x}", "~{x}+4"),
)


@dataclass(frozen=True)
class Predicate:
    """A name, and for each argument the pattern around its value, such as `f({})`.

    Readers repeat the pattern, so that they match what was derived and rules keep firing.
    """

    name: str
    shapes: tuple[str, ...] = ()

    @property
    def arity(self) -> int:
        return len(self.shapes)

    def atom(self, *values: object) -> str:
        arguments = [shape.format(value) for shape, value in zip(self.shapes, values, strict=True)]
        return f"{self.name}({','.join(arguments)})" if arguments else self.name


# The instance defines these, and never from the encoding's predicates.
DOMAIN = Predicate("d", (PLAIN,))
FIRST = Predicate("a", (PLAIN,))
SECOND = Predicate("b", (PLAIN,))
OPPOSITE = Predicate("-a", (PLAIN,))
EDGE = Predicate("e", (PLAIN, PLAIN))
SWITCH = Predicate("t")
MESH = Predicate("m", (PLAIN, PLAIN))  # may hold for every pair of values


@dataclass
class Draft:
    rng: Random
    allowed: frozenset[str]
    wanted: list[str]  # aimed at, and not written yet
    values: tuple[int, ...]
    used: set[str] = field(default_factory=set)
    statements: list[str] = field(default_factory=list)
    instance_rules: list[str] = field(default_factory=list)
    inputs: list[Predicate] = field(default_factory=list)
    derived: list[Predicate] = field(default_factory=list)  # finished, so reading makes no cycle
    externals: list[Predicate] = field(default_factory=list)
    unread: Predicate | None = None  # the next body starts with it
    guesses: int = 0  # roughly the binary logarithm of the answer sets per input
    constant: int | None = None
    names: int = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def value(self) -> int:
        return self.rng.choice(self.values)

    def use(self, feature: str) -> None:
        """Record a feature. The caller must then write it: no text is ever thrown away."""
        for name in (feature, *NEEDS[feature].implied):
            self.used.add(name)
            if name in self.wanted:
                self.wanted.remove(name)

    def take(self, feature: str, probability: float, if_wanted: float = 1.0) -> bool:
        """Decide whether to write a feature here, and record it if so."""
        if feature not in self.allowed:
            return False
        taken = self.rng.random() < (if_wanted if feature in self.wanted else probability)
        if taken:
            self.use(feature)
        return taken

    def pick(self, weights: Mapping[str, float], otherwise: float = 0.0) -> str | None:
        """Choose and record one feature, a wanted one first. `otherwise` is the weight of none."""
        options = [name for name in self.wanted if name in weights]
        if options:
            feature = options[0]
        else:
            options = [name for name in weights if name in self.allowed]
            odds = [weights[name] for name in options]
            if not options or self.chance(otherwise / (otherwise + sum(odds))):
                return None
            feature = self.rng.choices(options, odds)[0]
        self.use(feature)
        return feature

    def read(self, predicate: Predicate) -> Predicate:
        """Have the instance define an input predicate."""
        if predicate not in self.inputs:
            self.inputs.append(predicate)
        return predicate

    def define(self, value: int) -> str:
        self.constant = value
        self.statements.append(f"#const k = {value}.")
        return "k"

    def fresh(self, shapes: tuple[str, ...]) -> Predicate:
        lap, letter = divmod(self.names, 7)
        self.names += 1
        return Predicate("pqrsuvw"[letter] + str(lap or ""), shapes)


@dataclass
class Body:
    """A conjunction, and the variables that it has bound so far.

    A condition is a body too. It starts with the rule's variables and binds others, whose names
    no rule uses globally.
    """

    variables: list[str] = field(default_factory=list)
    literals: list[str] = field(default_factory=list)
    letters: str = "XYZW"
    bound: int = 0

    def bind(self) -> str:
        lap, letter = divmod(self.bound, len(self.letters))
        self.bound += 1
        self.variables.append(self.letters[letter] + str(lap or ""))
        return self.variables[-1]

    def condition(self) -> "Body":
        return Body(list(self.variables), letters="UV")

    def text(self) -> str:
        # After a conditional literal, a comma would continue its condition.
        conditional = any(" : " in literal and "{" not in literal for literal in self.literals)
        return ("; " if conditional else ", ").join(self.literals)


def number(draft: Draft, value: int) -> str:
    """Write a number, sometimes through `#const`."""
    if draft.constant in (None, value) and draft.take("const", 0.02):
        return draft.define(value) if draft.constant is None else "k"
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
