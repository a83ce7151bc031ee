"""Prove that two programs agree without listing their answer sets. docs/engines.md says how."""

from newground.equivalence.proof.search import prove

__all__ = ["prove"]
