"""Rewrite the aggregates in rule bodies."""

from newground.rewriting.aggregates.rewrite import rewrite_aggregates, survey_ahead

__all__ = ["rewrite_aggregates", "survey_ahead"]
