"""What became of each mutant, and the score that follows."""

from collections import Counter
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from newground.explore.mutate.subjects import Mutant
from newground.phrases import counted


class Status(Enum):
    KILLED = "killed"
    SURVIVED = "survived"
    EQUIVALENT = "equivalent"
    """It is proved that no set of facts kills it."""
    UNDECIDED = "undecided"
    """No instance killed it, and on one of them the check failed or reached a limit."""


class Outcome(NamedTuple):
    case: str
    mutant: Mutant
    original: str
    status: Status
    reason: str = ""
    offer: str | None = None
    """An instance that would kill it."""


class Score:
    """The share that is killed, of the mutants not proved equivalent."""

    def __init__(self, outcomes: Iterable[Outcome]) -> None:
        self.counts = Counter(outcome.status for outcome in outcomes)
        self.killed = self.counts[Status.KILLED]
        self.relevant = self.counts.total() - self.counts[Status.EQUIVALENT]

    def exit_code(self, minimum: float) -> int:
        """3 if the undecided mutants would decide whether the minimum, in percent, is met."""
        if 100 * self.killed >= minimum * self.relevant:
            return 0
        at_best = self.killed + self.counts[Status.UNDECIDED]
        return 3 if 100 * at_best >= minimum * self.relevant else 1

    def __str__(self) -> str:
        counts = ", ".join(f"{self.counts[status]:,} {status.value}" for status in Status)
        text = f"{counted(self.counts.total(), 'mutant')}: {counts}"
        if not self.relevant:
            return text
        # Rounded down, so that a score that prints as the minimum meets it.
        percent = 1000 * self.killed // self.relevant / 10
        return (
            f"{text}\nscore: {percent:.1f}% "
            f"({self.killed:,} of the {self.relevant:,} not proved equivalent)"
        )
