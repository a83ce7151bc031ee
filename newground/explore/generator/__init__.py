"""Seeded random programs that are safe and terminate by construction."""

from newground.explore.generator.features import FEATURES, usable_features
from newground.explore.generator.pairs import pair_coverage
from newground.explore.generator.programs import Generated, generate

__all__ = ["FEATURES", "Generated", "generate", "pair_coverage", "usable_features"]
