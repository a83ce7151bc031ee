"""A refusal in a worker as plain data, like the failures that the pool reports."""

from newground.errors import NewgroundError, NotApplicable, Undecided
from newground.run.jobs import Failure


def failure_of(error: NewgroundError) -> Failure:
    if isinstance(error, NotApplicable):
        return Failure("skipped", str(error))
    return Failure("undecided" if isinstance(error, Undecided) else "error", str(error))
