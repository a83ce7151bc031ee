"""Results as one page that needs no other file."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from newground.phrases import listed
from newground.report.text import INCOMPLETE, printable, summary, title
from newground.results import Result

_FOLDER = Path(__file__).parent / "page"
_SIGNS = {
    "equivalent": "=",
    "holds": "✓",
    "no-difference": "~",
    "different": "≠",
    "error": "!",
    "undecided": "?",
    "skipped": "·",
    "expected": "≈",
}
_SLOWEST = 10
_MOST_WARNINGS = 12


class _Cell(NamedTuple):
    number: int
    kind: str
    seconds: float
    row: str
    mode: str


def to_html(results: Iterable[Result], is_complete: bool) -> Iterator[str]:
    """The results are read several times, and only the grid is held in memory."""
    rows: dict[str, dict[str, list[_Cell]]] = {}
    warnings: dict[str, None] = {}
    for number, result in enumerate(results):
        warnings.update(dict.fromkeys(result.warnings or ()))
        warnings.update(dict.fromkeys(f"settings from {line}" for line in result.settings or ()))
        row = " on ".join(filter(None, (result.case, result.instance))) or "check"
        cell = _Cell(number, _kind(result), result.seconds, row, result.mode or "check")
        rows.setdefault(row, {}).setdefault(cell.mode, []).append(cell)
    cells = sorted(cell for row in rows.values() for own in row.values() for cell in own)
    seconds: dict[str, float] = {}
    for cell in cells:
        seconds[cell.mode] = seconds.get(cell.mode, 0) + cell.seconds
    counts = Counter(cell.kind for cell in cells)
    script = _read("page.js")
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda v: printable(v.replace("\t", "    ")) if type(v) is str else v,
    )
    environment.filters.update(duration=_duration, kind=_kind, heading=title, diff=_diff)
    return environment.from_string(_read("page.html")).generate(
        results=results,
        rows=rows,
        seconds=seconds,
        counts={kind: counts[kind] for kind in _SIGNS if counts[kind]},
        slowest=nlargest(_SLOWEST, cells, key=lambda cell: cell.seconds),
        summary=summary(results),
        notice=None if is_complete else INCOMPLETE,
        warnings=listed(list(warnings), "\n", _MOST_WARNINGS),
        signs=_SIGNS,
        style=Markup(_read("page.css")),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _kind(result: Result) -> str:
    return "expected" if result.counts_as != result.verdict else result.verdict.replace(" ", "-")


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:,.1f} s"


def _diff(line: str) -> list[tuple[str, str]]:
    """A line of an explanation, with the atoms that the nearest answer set drops and adds.

    >>> _diff("nearest in b.lp: - p(1)   + q")
    [('', 'nearest in b.lp: '), ('del', '- p(1)   '), ('ins', '+ q')]
    """
    if not line.startswith("nearest in "):
        return [("", line)]
    rest, plus, added = line.partition(" + ")
    head, minus, dropped = (rest + plus[:1]).partition(" - ")
    parts = [("", head + minus[:1]), ("del", minus[1:] + dropped), ("ins", plus[1:] + added)]
    return [(tag, text) for tag, text in parts if text]
