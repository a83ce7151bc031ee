import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.workers import limits_of, memory_option, timeout_option
from newground.errors import NewgroundError
from newground.explore.profile import AUTO, Row, measure, parse_sweep, plan_trials
from newground.explore.profile.tables import as_csv, cells, titles
from newground.options import ALL_MODES, MODES, Comparison
from newground.report.files import STANDARD_OUTPUT, check_writable, write_report
from newground.report.terminal import Terminal
from newground.report.text import table
from newground.results import INTERRUPTED, exit_code

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


@click.command("profile", cls=shared.Hinting)
@click.option(
    "--folder",
    "folders",
    multiple=True,
    type=shared.PATH,
    metavar="DIR",
    help="Take the cases from here.  [default: the bundled scalable cases]",
)
@click.option(
    "--mode",
    "modes",
    multiple=True,
    type=click.Choice([AUTO, ALL_MODES, *MODES], case_sensitive=False),
    metavar="MODE",
    help=f"A mode of `newground test`, {ALL_MODES} for all of them, or {AUTO} (the default) for "
    "the default strategy of `newground rewrite`.",
)
@shared.select_option
@click.option("--sweep", metavar="n=10,20,40", help="Measure at each value of this constant.")
@click.option(
    "--csv", type=shared.PATH, metavar="PATH", help="Write the rows as CSV; - is standard output."
)
@click.option("--plot", type=shared.PATH, metavar="PATH", help="Draw them as PNG, SVG or PDF.")
@shared.grounding_options
@timeout_option("Limit for each row.  [default: 60]")
@memory_option
def command(sweep: str | None, csv: Path | None, plot: Path | None, **options: Any) -> None:
    """Measure what rewriting gains and costs, beside plain clingo.

    For each case and mode: the time to rewrite, to ground and to find a first answer set, the
    size of the ground program and the peak memory. Rows are measured one at a time.
    """
    swept = None if sweep is None else parse_sweep(sweep)
    comparison = Comparison(
        **{key: options[key] for key in ("constants", "parts", "allow_scripts")}
    )
    trials = plan_trials(
        options["folders"], options["modes"], options["patterns"], comparison, swept
    )
    if plot:
        _check_plot(plot)
    if csv:
        check_writable(csv)
    limits = limits_of({**options, "jobs": 1})
    rows: list[Row] = []
    terminal = Terminal(len(trials), sys.stderr if csv == STANDARD_OUTPUT else sys.stdout, "rows")
    with suppress(KeyboardInterrupt), terminal:
        for trial in trials:
            rows.append(measure(trial, trial.batch.overruled(options, limits).limits or limits))
            terminal.advance()

    name = swept.name if swept else None
    terminal.say(table(cells(rows, name)))
    failures = ((t, row.failure) for t, row in zip(titles(rows), rows, strict=True) if row.failure)
    for title, (verdict, message) in dict.fromkeys(failures):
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
        raise NewgroundError("--plot needs matplotlib: pip install matplotlib")
    check_writable(path)
