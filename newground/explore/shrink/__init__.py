"""Reduce a failing program while it stays valid and fails in the same way."""

from newground.explore.shrink.clock import Clock
from newground.explore.shrink.kinds import FailureKind, kind_of
from newground.explore.shrink.samples import Sample
from newground.explore.shrink.shrinker import DEFAULT_SECONDS, Shrinker
from newground.explore.shrink.subjects import CaseSubject, InstanceSubject

__all__ = [
    "DEFAULT_SECONDS",
    "CaseSubject",
    "Clock",
    "FailureKind",
    "InstanceSubject",
    "Sample",
    "Shrinker",
    "kind_of",
]
