"""The constructs that programs are made of, and which of them need which.

Facts and positive, non-recursive normal rules are the base language and have no name.
"""

from collections.abc import Collection
from functools import lru_cache

FUNCTIONS = ("count", "sum", "sum-plus", "min", "max", "cardinality")

FEATURES: tuple[str, ...] = (
    # Literals
    "negation",
    "double-negation",
    "classical-negation",
    "boolean-constant",
    "comparison",
    "chained-comparison",
    "negated-comparison",
    "assignment",
    "inequality-binding",
    "anonymous-variable",
    "negated-anonymous",
    "conditional-literal",
    # Terms
    "arithmetic",
    "undefined-arithmetic",
    "linear-term",
    "interval",
    "pool",
    "function-term",
    "tuple",
    "string",
    # Heads
    "constraint",
    "choice",
    "choice-bounds",
    "choice-condition",
    "disjunction",
    "disjunction-condition",
    "head-aggregate",
    "negated-head",
    # Body aggregates
    *FUNCTIONS,
    "two-guards",
    "negated-aggregate",
    "global-variable",
    "variable-bound",
    "non-integer-bound",
    "aggregate-assignment",
    "several-elements",
    "negative-weight",
    "zero-weight",
    "non-integer-weight",
    # Cycles
    "positive-recursion",
    "recursive-aggregate",
    "non-convex-recursion",
    "recursive-condition",
    "value-invention",
    "head-cycle",
    "instance-feedback",
    "negative-cycle",
    # Directives
    "const",
    "show-signature",
    "show-term",
    "external",
    "minimize",
    "weak-constraint",
    "priority",
)

# A feature cannot be written without all of these. The lists are transitively closed.
IMPLIES: dict[str, tuple[str, ...]] = {
    "double-negation": ("negation",),
    "chained-comparison": ("comparison",),
    "negated-comparison": ("comparison", "negation"),
    "assignment": ("comparison",),
    "inequality-binding": ("comparison",),
    "negated-anonymous": ("anonymous-variable", "negation"),
    "undefined-arithmetic": ("arithmetic",),
    "linear-term": ("arithmetic",),
    "negated-head": ("negation",),
    "negated-aggregate": ("negation",),
    "recursive-aggregate": ("positive-recursion",),
    "non-convex-recursion": ("recursive-aggregate", "positive-recursion"),
    "recursive-condition": ("positive-recursion",),
    "value-invention": ("positive-recursion", "arithmetic", "comparison"),
    "head-cycle": ("positive-recursion",),
    "instance-feedback": ("positive-recursion",),
    "negative-cycle": ("negation",),
}

# A feature is a variation on any one of these.
HOSTS: dict[str, tuple[str, ...]] = {
    "choice-bounds": ("choice",),
    "choice-condition": ("choice",),
    "disjunction-condition": ("disjunction",),
    "head-cycle": ("disjunction",),
    "two-guards": FUNCTIONS,
    "negated-aggregate": FUNCTIONS,
    "global-variable": FUNCTIONS,
    "variable-bound": FUNCTIONS,
    "non-integer-bound": FUNCTIONS,
    "aggregate-assignment": FUNCTIONS,
    "several-elements": FUNCTIONS,
    "negative-weight": ("sum", "sum-plus", "min", "max"),
    "zero-weight": ("sum", "sum-plus", "min", "max"),
    "non-integer-weight": ("sum", "sum-plus", "min", "max"),
    "recursive-aggregate": FUNCTIONS,
    "non-convex-recursion": FUNCTIONS,
    "recursive-condition": ("conditional-literal",),
    "priority": ("minimize", "weak-constraint"),
}


def usable_features(features: Collection[str]) -> tuple[str, ...]:
    """Keep the features that can be written with the others, in the order of `FEATURES`.

    >>> usable_features(["two-guards", "choice-bounds", "choice"])
    ('choice', 'choice-bounds')
    """
    return _usable(frozenset(features))


@lru_cache(maxsize=64)
def _usable(features: frozenset[str]) -> tuple[str, ...]:
    if unknown := features.difference(FEATURES):
        raise ValueError(f"unknown features: {', '.join(sorted(unknown))}")
    return tuple(
        feature
        for feature in FEATURES
        if feature in features
        and features.issuperset(IMPLIES.get(feature, ()))
        and not features.isdisjoint(HOSTS.get(feature, (feature,)))
    )
