"""Find the smallest instance on which two programs differ. Only `searcher` needs clingo."""

from newground.explore.search.guide import Guide, read_guide
from newground.explore.search.jobs import confirm, finding_of, grow, search_job
from newground.explore.search.problem import Finding, Problem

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
