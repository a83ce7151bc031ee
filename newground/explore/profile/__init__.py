"""Measure what each mode costs, beside plain clingo. Only `stages` needs clingo."""

from newground.explore.profile.planning import (
    AUTO,
    CLINGO,
    SCALABLE,
    Sweep,
    Trial,
    measure,
    parse_sweep,
    plan_trials,
)
from newground.explore.profile.rows import Measures, Row

__all__ = [
    "AUTO",
    "CLINGO",
    "SCALABLE",
    "Measures",
    "Row",
    "Sweep",
    "Trial",
    "measure",
    "parse_sweep",
    "plan_trials",
]
