"""A profile as cells for the terminal, and as CSV."""

import csv
import io
from collections.abc import Sequence

from newground.explore.profile.measuring import CLINGO, Row

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def titles(rows: Sequence[Row]) -> list[str]:
    """Each row's case, with the instance where the case has several."""
    first = {row.case: row.instance for row in rows}
    several = {row.case for row in rows if row.instance != first[row.case]}
    return [f"{row.case} on {row.instance}" if row.case in several else row.case for row in rows]


def status(row: Row) -> str:
    if row.failure is None:
        return "satisfiable" if row.measures.is_satisfiable else "unsatisfiable"
    if row.failure.verdict != "undecided":
        return row.failure.verdict
    stage = "solve"
    if row.measures.ground_seconds is None:
        is_rewritten = row.mode == CLINGO or row.measures.rewrite_seconds is not None
        stage = "ground" if is_rewritten else "rewrite"
    return f"limit in {stage}"


def cells(rows: Sequence[Row], swept: str | None) -> list[list[str]]:
    """With a header."""
    header = ["rewrite s", "ground s", "solve s", "aspif kB", "peak MiB", "status"]
    lines = [["case", *([swept] if swept else []), "mode", *header]]
    for title, row in zip(titles(rows), rows, strict=True):
        *seconds, size, peak, _ = row.measures
        numbers = [
            *(_number(each, ".3f") for each in seconds),
            _number(size and size / 1000, ",.1f"),
            _number(peak, ",.0f"),
        ]
        value = [row.value or ""] if swept else []
        lines.append([title, *value, row.mode, *numbers, status(row)])
    return lines


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


def as_csv(rows: Sequence[Row], swept: str | None) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    figures = ["rewrite_seconds", "ground_seconds", "solve_seconds", "ground_bytes", "peak_mib"]
    writer.writerow(
        ["case", "instance", "constant", "value", "mode", *figures, "status", "message"]
    )
    for row in rows:
        texts = (row.case, row.instance, swept, row.value, row.mode)
        numbers = (each and round(each, 6) for each in row.measures[:-1])
        message = row.failure.message if row.failure else None
        writer.writerow([*map(_as_text, texts), *numbers, status(row), _as_text(message)])
    return output.getvalue()


def _as_text(text: str | None) -> str:
    """A spreadsheet would run a cell that starts like a formula.

    >>> _as_text("=1+1"), _as_text("-3")
    ("'=1+1", '-3')
    """
    text = text or ""
    is_number = text.removeprefix("-").isdigit()
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) and not is_number else text
