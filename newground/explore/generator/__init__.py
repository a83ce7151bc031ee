"""Seeded random programs that are safe and terminate by construction."""

from newground.explore.generator.features import (
    FEATURES,
    pair_coverage,
    select_features,
    usable_features,
)
from newground.explore.generator.programs import Generated, generate

__all__ = [
    "FEATURES",
    "Generated",
    "generate",
    "pair_coverage",
    "select_features",
    "usable_features",
]
