"""Change a result by what its case expects. A miss is an `error` at the line that says so."""

from collections.abc import Mapping
from dataclasses import replace

from newground.errors import location_in
from newground.results import Result, Verdict
from newground.run.jobs import Failure
from newground.run.setting_keys import Entry


def expect_difference(result: Result, reason: Entry | None) -> Result:
    if reason is None or result.verdict not in ("different", "equivalent"):
        return result
    if result.verdict == "different":
        return replace(result, expected_difference=reason.value)
    problem = f"expected a difference ({reason.value}), but the programs are equivalent"
    return _overrule(result, "error", f"{reason.place}: {problem}")


def add_misses(
    result: Result, misses: list[tuple[str, str]] | Failure, expected: Mapping[str, Entry]
) -> Result:
    """Expectations that could not be checked do not pass."""
    if isinstance(misses, Failure):
        if result.has_failed:
            return result
        place = next(iter(expected.values())).place
        message = f"{place}: the expectations were not checked: {misses.message}"
        return _overrule(result, misses.verdict, message)
    lines = [f"{expected[key].place}: {text}" for key, text in misses]
    if not lines:
        return result
    if result.counts_as in ("different", "error"):
        return replace(result, message="\n".join([result.message, *lines]))
    return _overrule(result, "error", "\n".join(lines))


def _overrule(result: Result, verdict: Verdict, message: str) -> Result:
    return replace(
        result,
        verdict=verdict,
        message=message,
        location=location_in(message),
        explanation=[f"the comparison itself: {result.verdict}, {result.message}"],
        witness=None,
        expected_difference=None,
    )
