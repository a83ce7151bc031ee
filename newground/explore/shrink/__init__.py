"""Reduce a failing program while it stays valid and fails in the same way."""

from newground.explore.shrink.kinds import FailureKind, kind_of
from newground.explore.shrink.samples import Sample
from newground.explore.shrink.shrinker import DEFAULT_SECONDS, Clock, Shrinker
from newground.explore.shrink.subjects import Subject

__all__ = ["DEFAULT_SECONDS", "Clock", "FailureKind", "Sample", "Shrinker", "Subject", "kind_of"]
