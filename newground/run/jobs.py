"""What goes to a worker, and what comes back."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, Self, TypeVar

from newground.errors import NewgroundError
from newground.results import Verdict
from newground.run.limits import Limits

K = TypeVar("K")


class Job(NamedTuple, Generic[K]):
    key: K
    """Stays in this process, and comes back with the reply."""
    function: Callable[[Any], Any]
    argument: Any
    limits: Limits


class Failure(NamedTuple):
    verdict: Verdict
    message: str

    @classmethod
    def of(cls, error: NewgroundError) -> Self:
        return cls(error.verdict, str(error))


class Reply(NamedTuple, Generic[K]):
    key: K
    value: Any
    """What the function returned, or a `Failure` after a refusal, a crash or a limit."""
    notes: list[Any]
    seconds: float
