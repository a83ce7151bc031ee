"""Reduce a failing program while it stays valid and fails in the same way."""

from .clock import Clock
from .kinds import FailureKind, kind_of
from .samples import Sample
from .saving import prepare_folder, save
from .shrinker import DEFAULT_SECONDS, Shrinker
from .subjects import CaseSubject, InstanceSubject

__all__ = [
    "DEFAULT_SECONDS",
    "CaseSubject",
    "Clock",
    "FailureKind",
    "InstanceSubject",
    "Sample",
    "Shrinker",
    "kind_of",
    "prepare_folder",
    "save",
]
