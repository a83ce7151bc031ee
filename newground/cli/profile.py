import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.options import PATH, option
from newground.cli.running import guard_of
from newground.errors import NewgroundError
from newground.explore.profile.measuring import Row, measure, parse_sweep, plan_rows
from newground.explore.profile.tables import as_csv, cells, titles
from newground.options import ALL_MODES, AUTO, MODES
from newground.report.terminal import Terminal
from newground.report.text import table
from newground.results import INTERRUPTED, exit_code
from newground.suite.outputs import STANDARD_OUTPUT, write_report

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


@click.command("profile", cls=shared.Command, hint=shared.FOLDER_HINT)
@option(
    "--folder folders DIR",
    "Take the cases from here.  [default: the bundled scalable cases]",
    multiple=True,
    type=PATH,
)
@option(
    "--mode modes MODE",
    f"A mode of `newground test`, {ALL_MODES} for all of them, or {AUTO} (the default) for "
    "the default strategy of `newground rewrite`.",
    multiple=True,
    type=shared.one_of([ALL_MODES, *MODES]),
)
@shared.select_option
@option("--sweep n=10,20,40", "Measure at each value of this constant.")
@option("--csv PATH", "Write the rows as CSV; - is standard output.", type=PATH)
@option("--plot PATH", "Draw them as PNG, SVG or PDF.", type=PATH)
@shared.grounding_options
@shared.limit_options("Limit for each row.  [default: 60]")
def command(sweep: str | None, csv: Path | None, plot: Path | None, **options: Any) -> None:
    """Measure what rewriting gains and costs, beside plain clingo.

    For each case and mode: the time to rewrite, to ground and to find a first answer set, the
    size of the ground program and the peak memory. Rows are measured one at a time.
    """
    swept = None if sweep is None else parse_sweep(sweep)
    name = swept.name if swept else None
    chosen = options["folders"], options["modes"], options["patterns"]
    trials = plan_rows(*chosen, shared.given(options), swept)
    if plot:
        _check_plot(plot)
    guard = guard_of([batch for _, batch in trials])
    for path in filter(None, (csv, plot)):
        guard.require_writable(path)
    rows: list[Row] = []
    terminal = Terminal(len(trials), sys.stderr if csv == STANDARD_OUTPUT else sys.stdout, "rows")
    with suppress(KeyboardInterrupt), terminal:
        for row, batch in trials:
            rows.append(measure(row, batch, name, shared.limits_of(options)))
            terminal.advance()

    terminal.say(table(cells(rows, name)))
    failures = ((t, row.failure) for t, row in zip(titles(rows), rows, strict=True) if row.failure)
    for title, (verdict, message, _) in dict.fromkeys(failures):
        terminal.say(f"{verdict}  {title}: {message}")
    if csv:
        write_report(csv, [as_csv(rows, name)])
    if plot and rows:
        from newground.explore.profile.plot import draw

        plot.write_bytes(draw(rows, name, plot.suffix[1:].lower()))
    if len(rows) < len(trials):
        terminal.say(f"interrupted after {len(rows):,} of {len(trials):,} rows", sys.stderr)
        sys.exit(INTERRUPTED)
    sys.exit(exit_code(row.failure.verdict if row.failure else "equivalent" for row in rows))


def _check_plot(path: Path) -> None:
    if path.suffix.lower() not in _PLOT_SUFFIXES:
        raise NewgroundError(f"--plot {path}: end the name with one of {', '.join(_PLOT_SUFFIXES)}")
    if find_spec("matplotlib") is None:
        raise NewgroundError(
            "--plot needs matplotlib; in a clone of newground, run: pip install '.[plot]'"
        )
