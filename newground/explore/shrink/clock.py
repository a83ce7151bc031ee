"""The time that `--time` leaves."""

import time
from dataclasses import replace

from newground.results import Result
from newground.run.limits import Limits

_SHORTEST_LIMIT = 1.0
"""A busy machine can delay the smallest check, which must not pass for a hang."""


class Clock:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._start = time.monotonic()

    @property
    def used(self) -> float:
        return time.monotonic() - self._start

    @property
    def left(self) -> float:
        return self.seconds - self.used

    def clip(self, limits: Limits) -> Limits:
        """The limits of a check that starts now."""
        left = max(round(self.left, 1), _SHORTEST_LIMIT)
        return limits._replace(seconds=min(limits.seconds or left, left))


def blame_clock(result: Result, limits: Limits) -> Result:
    """If a check ran out of time before its own `limits` did, name the option that ended it."""
    if result.verdict != "undecided" or limits.out_of_time in result.message:
        return result
    return replace(result, message=result.message.replace("--timeout", "--time"))
