"""Body-decoupled grounding: ground each literal on its own, and leave the join to the solver."""

from newground.rewriting.decoupling.rewrite import decouple_rules

__all__ = ["decouple_rules"]
