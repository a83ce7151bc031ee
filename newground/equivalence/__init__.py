"""Decide whether two ground programs have the same projected answer sets."""

from newground.equivalence.budget import Budget
from newground.equivalence.engines import Memory, Rival
from newground.equivalence.ground import Ground
from newground.equivalence.relations import compare
from newground.equivalence.verdicts import Progress, Proved, Refuted, Unknown, Unproved

__all__ = [
    "Budget",
    "Ground",
    "Memory",
    "Progress",
    "Proved",
    "Refuted",
    "Rival",
    "Unknown",
    "Unproved",
    "compare",
]
