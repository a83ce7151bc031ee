"""Seeded random programs that are safe and terminate by construction."""

from .features import FEATURES, usable_features
from .pairs import pair_coverage
from .programs import Generated, generate

__all__ = ["FEATURES", "Generated", "generate", "pair_coverage", "usable_features"]
