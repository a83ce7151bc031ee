"""What a check found. Plain data, so that it can cross processes and be stored as JSON."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from newground.errors import Limit as Limit
from newground.errors import NewgroundError, location_in

Verdict = Literal[
    "equivalent", "holds", "no difference", "different", "error", "undecided", "skipped"
]
Side = Literal["left", "right"]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
PASSES = ("equivalent", "holds", "no difference")
SIDES: tuple[Side, Side] = ("left", "right")
INTERRUPTED = 130
UNSATISFIABLE = "both programs are unsatisfiable"
ONLY_SATISFIABILITY = "no atom is compared, only satisfiability"


@dataclass(frozen=True, slots=True)
class Witness:
    """A projected answer set that only one side has, or that only it has at so low a cost."""

    only_in: Side
    atoms: list[str]
    costs: dict[Side, list[list[int]]] | None = None
    """Each side's best `[priority, cost]` pairs, if the difference is one of cost."""
    externals: list[str] | None = field(default=None, repr=False)
    """The external atoms that are true; all others are false."""
    values: dict[str, int] | None = field(default=None, repr=False)
    """Those of the integer variables that are compared."""


@dataclass(frozen=True, slots=True)
class Kept:
    """A rule that the rewriter could not treat as asked."""

    location: str
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """The outcome of one check. Left is the original; what is unknown is None."""

    case: str | None = None
    instance: str | None = None
    mode: str | None = None
    verdict: Verdict
    message: str
    engine: str | None = None
    seconds: float = 0.0
    projection: list[str] | None = None
    answer_sets: dict[Side, int | None] | None = None
    witness: Witness | None = None
    rewritten: int | None = None
    kept: list[Kept] | None = None
    files: dict[Side, str] | None = None
    explanation: list[str] | None = None
    location: str | None = None
    """`file:line` of the cause of an error or difference."""
    warnings: list[str] | None = None
    again: str | None = None
    """The command that repeats the check."""
    source: str | None = None
    """The file under test."""
    expected_difference: str | None = None
    """Why the case says that this difference is no failure."""
    programs: dict[Side, str] | None = None
    """The texts, for a report. Long ones are cut."""
    satisfiable: bool | None = None
    """Of a pass: whether there was an answer set."""
    vacuous: bool | None = None
    """Of a pass: whether there was no answer set, or no atom to compare."""
    missing: list[str] | None = None
    """If there was nothing to compare: the predicates that LEFT reads and nothing gives."""
    optimum: list[list[int]] | None = None
    """The `[priority, cost]` pairs that both sides have, if the relation is about that."""
    horizons: list[int] | None = None
    """Those that were compared. A difference is at the last."""
    limit: Limit | None = None
    """Which limit was reached."""
    settings: list[str] | None = None
    """What was taken from files, each with its file."""
    assumptions: list[str] | None = None
    """Of a proof: the learnt constraints on instances that it needed."""
    counterexample: str | None = None
    """Of a search or a proof: the program text that makes the sides differ when added to both."""

    @property
    def counts_as(self) -> Verdict:
        """The verdict as far as the exit code goes."""
        is_excused = self.verdict == "different" and self.expected_difference
        return "equivalent" if is_excused else self.verdict

    @property
    def has_failed(self) -> bool:
        return self.counts_as not in (*PASSES, "skipped")

    def with_warnings(self, more: Iterable[str]) -> "Result":
        warnings = list(dict.fromkeys([*(self.warnings or ()), *more])) or None
        return self if warnings == self.warnings else replace(self, warnings=warnings)

    def __bool__(self) -> bool:
        """So that `assert check(...)` cannot pass by accident."""
        return self.verdict in PASSES


def refusal(error: NewgroundError) -> Result:
    message = str(error)
    return Result(
        verdict=error.verdict, message=message, location=location_in(message), limit=error.limit
    )


@dataclass(frozen=True, slots=True)
class Stage:
    """How far a check has come."""

    name: str
    done: int = 0
    total: int = 0
    explanation: list[str] | None = None
    location: str | None = None
    """What to say, and where to point, if the check ends here undecided."""


@dataclass(frozen=True, slots=True)
class Shard:
    """Which part of a run some results are."""

    number: int
    count: int
    plan: str
    """The same for all shards of one run."""
    checks: int
    """How many the whole run has."""
    positions: list[int]
    """Where this shard's checks stand in the whole run."""


def exit_code(verdicts: Iterable[Verdict]) -> int:
    """The exit code of a run. One that checked nothing is an error."""
    seen = set(verdicts)
    for verdict, code in (("different", 1), ("error", 2), ("undecided", 3)):
        if verdict in seen:
            return code
    return 2 if seen.isdisjoint(PASSES) else 0
