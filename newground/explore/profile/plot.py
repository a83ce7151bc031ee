"""Draw a profile: a line of panels for each case, and a colour for each mode."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter

from newground.explore.profile.measuring import CLINGO, Measures, Row
from newground.explore.profile.tables import titles

_Reading = Callable[[Measures], float | None]
_PANELS: dict[str, _Reading] = {
    "rewrite and ground (s)": lambda m: (
        m.ground_seconds and m.ground_seconds + (m.rewrite_seconds or 0)
    ),
    "first answer set (s)": lambda m: m.solve_seconds,
    "ground size (kB)": lambda m: m.ground_bytes and m.ground_bytes / 1000,
    "peak memory (MiB)": lambda m: m.peak_mebibytes,
}
_MARKERS = "os^Dv"
_MAX_PIXELS = 30_000


def draw(rows: Sequence[Row], swept: str | None, file_format: str) -> bytes:
    cases: dict[str, list[Row]] = {}
    for title, row in zip(titles(rows), rows, strict=True):
        cases.setdefault(title, []).append(row)
    modes = list(dict.fromkeys(row.mode for row in rows))
    styles = {mode: _style(mode, index) for index, mode in enumerate(modes)}
    height = 2.3 * len(cases) + 0.25 * (len(modes) // 5 + 2)
    with mpl.rc_context({"text.parse_math": False, "font.size": 9}):
        figure = Figure(figsize=(13, height), layout="constrained")
        grid = figure.subplots(len(cases), len(_PANELS), squeeze=False)
        for panels, (title, own) in zip(grid, cases.items(), strict=True):
            panels[0].set_ylabel(title, fontweight="bold")
            for panel, (name, reading) in zip(panels, _PANELS.items(), strict=True):
                panel.set_title(name)
                _fill(panel, own, reading, styles, swept)
        legend = [Line2D([], [], label=mode, **style) for mode, style in styles.items()]
        if any(map(_is_cut_short, rows)):
            legend.append(Line2D([], [], color="grey", marker="x", ls="", label="limit reached"))
        figure.legend(handles=legend, loc="outside upper center", ncols=5, frameon=False)
        output = io.BytesIO()
        figure.savefig(output, format=file_format, dpi=min(100, _MAX_PIXELS / height))
    return output.getvalue()


def _style(mode: str, index: int) -> dict[str, Any]:
    if mode == CLINGO:
        return {"color": "black", "marker": ".", "linestyle": "--"}
    marker = _MARKERS[(index - 1 + index // 11) % len(_MARKERS)]
    return {"color": f"C{(index - 1) % 10}", "marker": marker, "fillstyle": "none"}


def _is_cut_short(row: Row) -> bool:
    return row.failure is not None and row.failure.verdict == "undecided"


def _fill(
    panel: Axes,
    rows: Sequence[Row],
    reading: _Reading,
    styles: dict[str, dict[str, Any]],
    swept: str | None,
) -> None:
    """Lines over the swept values; with no sweep, a point for each mode."""
    labels = list(dict.fromkeys(row.value or row.mode for row in rows))
    is_numeric = all(label.removeprefix("-").isdecimal() for label in labels)
    places = {label: int(label) if is_numeric else index for index, label in enumerate(labels)}
    for mode, style in styles.items():
        own = sorted((places[r.value or mode], r) for r in rows if r.mode == mode)
        points = [(x, y) for x, row in own if (y := reading(row.measures))]
        panel.plot([x for x, _ in points], [y for _, y in points], **style)
        missing = [x for x, row in own if _is_cut_short(row) and not reading(row.measures)]
        top = panel.get_xaxis_transform()
        panel.plot(missing, [0.96] * len(missing), "x", c=style["color"], transform=top)
    first, last = min(places.values()), max(places.values())
    margin = (last - first) / 20 if swept and last > first else 0.5
    panel.set_xlim(first - margin, last + margin)
    panel.set_xticks(list(places.values()) if swept else [], labels if swept else [])
    panel.set_xlabel(swept or "")
    if values := [value for row in rows if (value := reading(row.measures))]:
        _log_scale(panel, min(values) / 1.6, max(values) * 2)
    else:
        panel.set_yticks([])


def _log_scale(panel: Axes, low: float, high: float) -> None:
    panel.set_yscale("log")
    panel.set_ylim(low, high)
    panel.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,)))
    panel.yaxis.set_major_formatter("{x:,g}")
    panel.yaxis.set_minor_formatter(NullFormatter())
    panel.grid(axis="y", alpha=0.3)
