"""Rewrite the aggregates in rule bodies."""

from newground.rewriting.aggregates.rewrite import rewrite_aggregates

__all__ = ["rewrite_aggregates"]
