"""One measurement, as plain data."""

from typing import NamedTuple

from newground.run.jobs import Failure


class Measures(NamedTuple):
    """What was not reached, or does not apply, is None."""

    rewrite_seconds: float | None = None
    ground_seconds: float | None = None
    solve_seconds: float | None = None
    ground_bytes: int | None = None
    peak_mebibytes: float | None = None
    is_satisfiable: bool | None = None


class Row(NamedTuple):
    case: str
    instance: str
    value: str | None
    """Of the constant that is swept."""
    mode: str
    measures: Measures = Measures()
    failure: Failure | None = None
