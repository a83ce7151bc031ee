"""The settings of a rewriting and of a comparison, and the named modes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from newground.errors import NewgroundError

Engine = Literal["auto", "enumerate", "prove"]
Costs = Literal["best", "optimal", "ignore"]
Relation = Literal["equal", "subset", "superset", "optimum", "refinement"]
Externals = Literal["all", "declared"]
Theory = Literal["dl", "clingcon"]

THEORIES = ("dl", "clingcon")
EXTERNALS = ("all", "declared")
RELATIONS = ("equal", "subset", "superset", "optimum", "refinement")
ENGINES = ("auto", "enumerate", "prove")
COSTS = ("best", "optimal", "ignore")

NO_GROUND = "rewrite-aggregates-no-ground"
PARTLY = "rewrite-aggregates-ground-partly"
FULLY = "rewrite-aggregates-ground-fully"
AGGREGATE_STRATEGIES = ("RA", "RS", "RS-PLUS", "RS-STAR", "RECURSIVE")
FOUNDEDNESS_STRATEGIES = ("auto", "guess", "saturation")

TIGHT = "assume-tight"
SHARED_CYCLE = "shared-cycle-body-predicates"
LEVELS_1 = "level-mappings-AAAI"
LEVELS_2 = "level-mappings"
WITNESS = "witness"
CYCLIC_STRATEGIES = ("auto", TIGHT, SHARED_CYCLE, LEVELS_1, LEVELS_2, WITNESS)


class Strategy(NamedTuple):
    """How to rewrite. The defaults are right for every program."""

    grounding: str = PARTLY
    aggregates: str = "RA"
    cycles: str = "auto"
    foundedness: str = "auto"

    @property
    def trusts_weights(self) -> bool:
        """Whether a #sum's weights may be taken to keep the signs that the instance gives them.

        The defaults do not, so that their output stays exact whatever facts are added to it.
        """
        return self._replace(foundedness="auto") != Strategy()


_DECOUPLINGS = {
    "tight": (TIGHT, "guess"),
    "shared-cycle": (SHARED_CYCLE, "guess"),
    "level-mappings-1": (LEVELS_1, "guess"),
    "level-mappings-2": (LEVELS_2, "guess"),
    "witness": (WITNESS, "guess"),
    "saturation": (SHARED_CYCLE, "saturation"),
}

AUTO = "auto"
"""What `newground rewrite` does with no option."""
MODES: dict[str, Strategy] = {
    **{f"aggregates-{name.lower()}": Strategy(NO_GROUND, name) for name in AGGREGATE_STRATEGIES},
    **{
        f"{prefix}-{name}": Strategy(grounding, "RA", *choices)
        for prefix, grounding in (("rewriting", PARTLY), ("fully-grounded", FULLY))
        for name, choices in _DECOUPLINGS.items()
    },
    AUTO: Strategy(),
}
ALL_MODES = "test-all"
EXTERNAL, AGAINST, BASE, EXPECT = "external", "against", "base", "expect"
"""The modes of checks with a tool, a second encoding, a revision, and of expectations alone."""


def strategy_of(mode: str) -> Strategy:
    if mode.lower() not in MODES:
        raise NewgroundError(f"unknown mode {mode!r}; choose from {', '.join(MODES)}")
    return MODES[mode.lower()]


def expand_modes(modes: Iterable[str]) -> list[str]:
    """The named modes in their fixed order; all of them for `test-all` or for none."""
    chosen = {mode.lower() for mode in modes} or {ALL_MODES}
    for mode in chosen - {ALL_MODES}:
        strategy_of(mode)
    return [mode for mode in MODES if mode in chosen or ALL_MODES in chosen]


def parse_steps(text: str) -> range | None:
    """None if it names a predicate."""
    if text.strip().endswith("/1"):
        return None
    bounds = [each.strip() for each in text.split("..", 1)]
    is_valid = all(each.isascii() and each.isdigit() and len(each) < 7 for each in bounds)
    if not is_valid or int(bounds[0]) > int(bounds[-1]):
        raise NewgroundError(f"--steps {text}: write a number, a range such as 1..5, or p/1")
    return range(int(bounds[0]), int(bounds[-1]) + 1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    """What to compare, and how."""

    project: tuple[str, ...] | None = None
    """Predicates such as `p/2` or `-q/1`; None follows the `#show` statements."""
    constants: tuple[str, ...] = ()
    """Each `NAME=VALUE`, as for clingo's `-c`."""
    parts: tuple[str, ...] = ()
    steps: str | None = None
    """The horizons: `N`, `A..B`, or `p/1` for that predicate's greatest value."""
    horizon: str | None = None
    """The constant that a single-shot side has for the horizon."""
    engine: Engine = "auto"
    costs: Costs = "best"
    relation: Relation = "equal"
    externals: Externals = "all"
    theory: Theory | None = None
    """Whose theory atoms the programs have; None lets the atoms tell."""
    allow_scripts: bool = False
    explain: bool = True

    def __post_init__(self) -> None:
        if self.steps is not None:
            parse_steps(self.steps)
        for name, value, choices in (
            ("engine", self.engine, ENGINES),
            ("relation", self.relation, RELATIONS),
            ("costs", self.costs, COSTS),
            ("externals", self.externals, EXTERNALS),
            ("theory", "dl" if self.theory is None else self.theory, THEORIES),
        ):
            if value not in choices:
                raise NewgroundError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
