"""Decide whether two programs have the same projected answer sets. Both are black boxes."""

from newground.equivalence.judge import Judge

__all__ = ["Judge"]
