"""Measure a suite by the faults that it notices. Only `operators` and `tasks` need clingo."""

from .campaign import Campaign
from .outcomes import Outcome, Score, Status
from .subjects import Subject, subjects_in

__all__ = ["Campaign", "Outcome", "Score", "Status", "Subject", "subjects_in"]
