"""Measure what each mode costs, beside plain clingo. Only `stages` needs clingo."""

from .planning import AUTO, CLINGO, SCALABLE, Sweep, Trial, measure, parse_sweep, plan_trials
from .rows import Measures, Row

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
