"""Results as JUnit XML. An `undecided` check is an error there, since it did not pass."""

from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape

from newground.report.text import INCOMPLETE, check_name, describe, printable
from newground.results import Result

_TAGS = {"different": "failure", "error": "error", "undecided": "error", "skipped": "skipped"}


def to_junit(results: Iterable[Result], is_complete: bool) -> Iterator[str]:
    """The results are read twice, since the totals come first."""
    extra = [] if is_complete else [Result(case="newground", verdict="error", message=INCOMPLETE)]
    counts: Counter[str | None] = Counter()
    seconds = 0.0
    for part in (results, extra):
        for result in part:
            counts[_TAGS.get(result.counts_as)] += 1
            seconds += result.seconds
    totals = _attributes(
        name="newground",
        tests=counts.total(),
        failures=counts["failure"],
        errors=counts["error"],
        skipped=counts["skipped"],
        time=f"{seconds:.3f}",
    )
    yield f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites {totals}>\n<testsuite {totals}>\n'
    for part in (results, extra):
        yield from map(_testcase, part)
    yield "</testsuite>\n</testsuites>\n"


def _testcase(result: Result) -> str:
    attributes = _attributes(
        classname=result.case or "newground",
        name=check_name(result.mode, result.instance),
        time=f"{result.seconds:.3f}",
        file=result.source,
    )
    if tag := _TAGS.get(result.counts_as):
        cause = _attributes(type=result.verdict, message=result.message.partition("\n")[0])
        inner = f"<{tag} {cause}>{escape(describe(result))}</{tag}>"
    elif result.expected_difference:
        inner = f"<system-out>{escape(describe(result))}</system-out>"
    else:
        return f"<testcase {attributes}/>\n"
    return f"<testcase {attributes}>{inner}</testcase>\n"


def _attributes(**values: object) -> str:
    pairs = (f'{key}="{escape(printable(str(v)))}"' for key, v in values.items() if v is not None)
    return " ".join(pairs).replace("\n", "&#10;")
