"""Measure a suite by the faults that it notices."""

from newground.explore.mutate.campaign import Campaign
from newground.explore.mutate.outcomes import Outcome, Score, Status
from newground.explore.mutate.subjects import Subject, subjects_in

__all__ = ["Campaign", "Outcome", "Score", "Status", "Subject", "subjects_in"]
