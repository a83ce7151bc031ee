"""A program under construction, and the decisions about which features go into it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from newground.explore.generator.features import IMPLIES

PLAIN = "{}"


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
        for name in (feature, *IMPLIES.get(feature, ())):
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
