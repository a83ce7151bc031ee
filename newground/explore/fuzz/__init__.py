"""Check rewriters on generated programs, and shrink and group what fails."""

from newground.explore.fuzz.campaign import Campaign, Plan
from newground.explore.fuzz.groups import Group
from newground.explore.generator import select_features

__all__ = ["Campaign", "Group", "Plan", "select_features"]
