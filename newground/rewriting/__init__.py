"""Rewrite aggregates and decouple rule bodies, keeping the answer sets."""

from newground.rewriting.pipeline import Rewriter, Rewriting

__all__ = ["Rewriter", "Rewriting"]
