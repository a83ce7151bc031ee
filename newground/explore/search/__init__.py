"""Find the smallest instance on which two programs differ. Only `searcher` needs clingo."""

from .guide import Guide, read_guide
from .jobs import confirm, finding_of, grow, search_job
from .problem import Finding, Problem

__all__ = [
    "Finding",
    "Guide",
    "Problem",
    "confirm",
    "finding_of",
    "grow",
    "read_guide",
    "search_job",
]
