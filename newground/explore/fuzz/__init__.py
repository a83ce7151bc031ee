"""Check rewriters on generated programs, and shrink and group what fails."""

from .campaign import Campaign, Plan
from .groups import Group
from .selection import select_features

__all__ = ["Campaign", "Group", "Plan", "select_features"]
