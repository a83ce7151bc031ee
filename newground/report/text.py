"""Results as plain text."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from newground.phrases import counted, listed
from newground.results import PASSES, VERDICTS, Result

INCOMPLETE = "The run did not finish; these are the results until then."

_CONTROL = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_WORKFLOW_COMMAND = re.compile(r"^\s*:(?=:)|##(?=\[)", re.MULTILINE)


def printable(text: str) -> str:
    """Users' text stays text: what a terminal would act on is spelled out."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def is_on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def for_terminal(text: str) -> str:
    """Like `printable`. GitHub's log also acts on lines that open with `::`, and on `##[`."""
    text = printable(text)
    return _WORKFLOW_COMMAND.sub(r"\g<0>\\", text) if is_on_github() else text


def check_name(mode: str | None, instance: str | None) -> str:
    """The name of a check within its case, as test runners show it."""
    return (mode or "check") + (f"[{instance}]" if instance else "")


def title(result: Result) -> str:
    """Which check this is."""
    parts = (
        result.case,
        result.instance and f"on {result.instance}",
        result.mode and f"in {result.mode}",
    )
    return " ".join(filter(None, parts))


def describe(result: Result) -> str:
    """What was found, why, and how to see it again."""
    head = f"{result.verdict}  {title(result)}".rstrip()
    if result.projection is not None:
        head += f"   (compared: {listed(result.projection) or 'only satisfiability'})"
    lines = [*result.message.split("\n"), *(result.explanation or ())]
    if result.witness and not result.explanation:
        lines.append(f"the answer set: {listed(result.witness.atoms, ' ')}")
    if result.expected_difference:
        lines.append(f"this is expected: {result.expected_difference}")
    if result.files:
        lines.append(f"kept: {' '.join(result.files.values())}")
    if result.again:
        lines.append(f"again: {result.again}")
    return printable("\n  ".join([head, *lines]))


def table(rows: Sequence[Sequence[object]]) -> str:
    """The first column to the left, the others to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in cells
    )


def mode_table(results: Iterable[Result]) -> str:
    """A line for each mode. `unchanged` counts the checks in which the mode rewrote no rule."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        own = counts[result.mode or "check"]
        own[result.verdict] += 1
        own["unchanged"] += result.rewritten == 0
        own["kept rules"] += bool(result.kept)
    rare = {verdict for verdict in PASSES[1:] if not any(own[verdict] for own in counts.values())}
    columns = [*(verdict for verdict in VERDICTS if verdict not in rare), "unchanged", "kept rules"]
    return table(
        [["mode", *columns], *([m, *(own[c] for c in columns)] for m, own in counts.items())]
    )


def summary(results: Iterable[Result], seconds: float | None = None) -> str:
    counts: Counter[str] = Counter()
    expected = unchanged = vacuous = 0
    for result in results:
        counts[result.verdict] += 1
        expected += result.counts_as != result.verdict
        unchanged += result.rewritten == 0
        vacuous += bool(result and result.vacuous)
    total = counts.total()
    line = counted(total, "check")
    line += "" if seconds is None else f" in {seconds:.1f} s"
    notes = {"different": f" ({expected:,} as expected)" if expected else ""}
    parts = (f"{counts[v]:,} {v}{notes.get(v, '')}" for v in VERDICTS if counts[v])
    line += ": " + (", ".join(parts) or "none ran")
    if unchanged:
        line += f"; in {unchanged:,} of them the mode changed nothing"
    if vacuous:
        line += f"; in {vacuous:,} there was no answer set or no atom to compare"
    if total and counts["skipped"] == total:
        line += "; nothing was checked"
    return line
