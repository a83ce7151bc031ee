"""What an engine reports, before it is confirmed and put into words."""

from typing import NamedTuple

from newground.equivalence.ground import Visible


class Outcome(NamedTuple):
    engine: str
    suspect: Visible | None
    """A projected answer set on which the programs differ; None if there is none."""
    counts: tuple[int | None, int | None] = (None, None)
    """The numbers of projected answer sets, where they were all seen."""
