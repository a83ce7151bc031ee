"""Results as plain text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from newground.results import VERDICTS, Result

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MAX_LISTED = 30


def printable(text: str) -> str:
    """Users' text stays text: what a terminal would act on is spelled out."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def title(result: Result) -> str:
    """Which check this is."""
    parts = (
        result.case,
        result.instance and f"on {result.instance}",
        result.mode and f"in {result.mode}",
    )
    return " ".join(filter(None, parts))


def _cut(items: Sequence[str], separator: str) -> str:
    more = [f"and {len(items) - _MAX_LISTED:,} more"] * (len(items) > _MAX_LISTED)
    return separator.join([*items[:_MAX_LISTED], *more])


def describe(result: Result) -> str:
    """What was found, why, and how to see it again."""
    head = f"{result.verdict}  {title(result)}".rstrip()
    if result.projection is not None:
        head += f"   (compared: {_cut(result.projection, ', ') or 'only satisfiability'})"
    lines = [*result.message.split("\n"), *(result.explanation or ())]
    if result.witness and not result.explanation:
        lines.append(f"the answer set: {_cut(result.witness.atoms, ' ')}")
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
    columns = [*VERDICTS, "unchanged", "kept rules"]
    return table(
        [["mode", *columns], *([m, *(own[c] for c in columns)] for m, own in counts.items())]
    )


def summary(results: Sequence[Result], seconds: float | None = None) -> str:
    counts = Counter(result.verdict for result in results)
    line = f"{len(results):,} check{'s' * (len(results) != 1)}"
    line += "" if seconds is None else f" in {seconds:.1f} s"
    line += ": " + (", ".join(f"{counts[v]:,} {v}" for v in VERDICTS if counts[v]) or "none ran")
    if unchanged := sum(result.rewritten == 0 for result in results):
        line += f"; in {unchanged:,} of them the mode changed nothing"
    if results and counts["skipped"] == len(results):
        line += "; nothing was checked"
    return line
