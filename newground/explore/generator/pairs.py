"""Which pair of features a program aims at, and how many pairs a run has seen."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import combinations
from math import gcd
from random import Random

from newground.explore.generator.features import FEATURES, usable_features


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
