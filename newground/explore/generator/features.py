"""The constructs that programs are made of, which of them need which, and their pairs.

Facts and positive, non-recursive normal rules are the base language and have no name.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import combinations
from math import gcd
from random import Random
from typing import NamedTuple

from newground.errors import NewgroundError

_WEIGHTED = ("sum", "sum-plus", "min", "max")
FUNCTIONS = ("count", *_WEIGHTED, "cardinality")


class Needs(NamedTuple):
    implied: tuple[str, ...] = ()
    """A feature cannot be written without all of these. The list is transitively closed."""
    hosts: tuple[str, ...] = ()
    """It is a variation on any one of these."""


NEEDS = {
    # Literals
    "negation": Needs(),
    "double-negation": Needs(("negation",)),
    "classical-negation": Needs(),
    "boolean-constant": Needs(),
    "comparison": Needs(),
    "chained-comparison": Needs(("comparison",)),
    "negated-comparison": Needs(("comparison", "negation")),
    "assignment": Needs(("comparison",)),
    "inequality-binding": Needs(("comparison",)),
    "anonymous-variable": Needs(),
    "negated-anonymous": Needs(("anonymous-variable", "negation")),
    "conditional-literal": Needs(),
    "dense": Needs(),
    # Terms
    "arithmetic": Needs(),
    "undefined-arithmetic": Needs(("arithmetic",)),
    "linear-term": Needs(("arithmetic",)),
    "interval": Needs(),
    "pool": Needs(),
    "function-term": Needs(),
    "tuple": Needs(),
    "string": Needs(),
    # Heads
    "constraint": Needs(),
    "choice": Needs(),
    "choice-bounds": Needs(hosts=("choice",)),
    "choice-condition": Needs(hosts=("choice",)),
    "disjunction": Needs(),
    "disjunction-condition": Needs(hosts=("disjunction",)),
    "head-aggregate": Needs(),
    "negated-head": Needs(("negation",)),
    # Body aggregates
    **dict.fromkeys(FUNCTIONS, Needs()),
    "two-guards": Needs(hosts=FUNCTIONS),
    "negated-aggregate": Needs(("negation",), hosts=FUNCTIONS),
    "global-variable": Needs(hosts=FUNCTIONS),
    "variable-bound": Needs(hosts=FUNCTIONS),
    "non-integer-bound": Needs(hosts=FUNCTIONS),
    "aggregate-assignment": Needs(hosts=FUNCTIONS),
    "several-elements": Needs(hosts=FUNCTIONS),
    "negative-weight": Needs(hosts=_WEIGHTED),
    "zero-weight": Needs(hosts=_WEIGHTED),
    "non-integer-weight": Needs(hosts=_WEIGHTED),
    # Cycles
    "positive-recursion": Needs(),
    "recursive-aggregate": Needs(("positive-recursion",), hosts=FUNCTIONS),
    "non-convex-recursion": Needs(("recursive-aggregate", "positive-recursion"), hosts=FUNCTIONS),
    "recursive-condition": Needs(("positive-recursion",), hosts=("conditional-literal",)),
    "value-invention": Needs(("positive-recursion", "arithmetic", "comparison")),
    "head-cycle": Needs(("positive-recursion",), hosts=("disjunction",)),
    "instance-feedback": Needs(("positive-recursion",)),
    "negative-cycle": Needs(("negation",)),
    # Directives
    "const": Needs(),
    "show-signature": Needs(),
    "show-term": Needs(),
    "external": Needs(),
    "minimize": Needs(),
    "weak-constraint": Needs(),
    "priority": Needs(hosts=("minimize", "weak-constraint")),
}
FEATURES = tuple(NEEDS)


def usable_features(features: Collection[str]) -> tuple[str, ...]:
    """Keep the features that can be written with the others, in the order of `FEATURES`.

    >>> usable_features(["two-guards", "choice-bounds", "choice"])
    ('choice', 'choice-bounds')
    """
    present = set(features)
    if unknown := present.difference(FEATURES):
        raise ValueError(f"unknown features: {', '.join(sorted(unknown))}")
    return tuple(
        feature
        for feature, (implied, hosts) in NEEDS.items()
        if present >= {feature, *implied} and not present.isdisjoint(hosts or [feature])
    )


def select_features(values: Iterable[str]) -> tuple[str, ...]:
    """The named features, or else all, without those named as `no-NAME` and what needs them.

    >>> select_features(["sum,choice", "negation"])
    ('negation', 'choice', 'sum')
    >>> {"negation", "negative-cycle", "pool"} & set(select_features(["no-negation"]))
    {'pool'}
    """
    names = [name.strip().lower() for value in values for name in value.split(",")]
    for name in names:
        if name.removeprefix("no-") not in FEATURES and name != "none":
            raise NewgroundError(
                f"--features: unknown feature {name!r}; choose from {', '.join(FEATURES)}, or none"
            )
    wanted = [name for name in names if not name.startswith("no-")]
    chosen = [
        name for name in FEATURES if name in (wanted or FEATURES) and f"no-{name}" not in names
    ]
    usable = usable_features(chosen)
    for name in chosen if wanted else ():
        if name not in usable:
            missing = [each for each in NEEDS[name].implied if each not in chosen]
            needs = " and ".join(missing) or " or ".join(NEEDS[name].hosts)
            raise NewgroundError(f"--features: {name} cannot be written without {needs}")
    return usable


def aim(seed: int, index: int, features: tuple[str, ...]) -> tuple[str, ...]:
    """Visit every pair once before any is repeated, in an order that depends on the seed."""
    pairs = _pairs(features)
    if len(pairs) <= 1:
        return features
    # A coprime stride permutes the pairs without the cost of a shuffle for each new seed.
    rng = Random(f"pairs {seed}")
    stride = rng.randrange(1, len(pairs))
    while gcd(stride, len(pairs)) != 1:
        stride += 1
    return pairs[(rng.randrange(len(pairs)) + index * stride) % len(pairs)]


def pair_coverage(
    feature_sets: Iterable[Collection[str]], features: Collection[str] = FEATURES
) -> tuple[int, int]:
    """Count the pairs of usable features that met in one program, and all such pairs.

    >>> pair_coverage([{"sum", "pool"}, {"min"}], ["sum", "min", "pool"])
    (1, 3)
    """
    usable = usable_features(features)
    total = len(_pairs(usable))
    covered: set[tuple[str, str]] = set()
    for present in feature_sets:
        covered.update(combinations([name for name in usable if name in present], 2))
        if len(covered) == total:
            break
    return len(covered), total


@lru_cache(maxsize=64)
def _pairs(features: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    return tuple(combinations(features, 2))
