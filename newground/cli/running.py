"""Run a plan, show it, write the reports, and exit."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn, TextIO

import click

from newground.cli import options as shared
from newground.cli.exits import ignore_interrupts
from newground.cli.options import PATH, Options, option
from newground.errors import NewgroundError
from newground.execute.pool import Pool
from newground.report.spool import Spool
from newground.report.terminal import Terminal
from newground.report.text import is_on_github, mode_table, summary
from newground.results import INTERRUPTED, Result, Shard, exit_code
from newground.suite.outputs import STANDARD_OUTPUT, Guard, Keeper, write_report
from newground.suite.plans import Batch, take_shard
from newground.suite.runner import run_batches

_FEW_CHECKS = 200
"""Up to so many, a page shows the programs of the passing checks too."""
_REPORTS = {"json": "json_format", "junit": "junit", "html": "html_page"}

report_options = shared.together(
    option("--json PATH", "Write the results as JSON; - is standard output.", "Reports", type=PATH),
    option("--junit PATH", "Write the results as JUnit XML.", "Reports", type=PATH),
    option("--html PATH", "Write the results as one HTML page.", "Reports", type=PATH),
)
run_options = shared.together(
    shared.comparison_options,
    report_options,
    option(
        "--keep DIR",
        "Write each check's two programs here, for `clingo 0 --project --eq=0`.",
        "Reports",
        type=PATH,
    ),
    shared.worker_options,
    option(
        "--shard I/N",
        "Run part I of N, from 1. `newground report` merges the parts' --json files.",
        shared.MACHINES,
    ),
)


def guard_of(batches: Sequence[Batch]) -> Guard:
    return Guard(lambda deep: (file for batch in batches for file in batch.files(deep)))


class Reports:
    """Made before a run, so that a bad path shows at once."""

    def __init__(self, options: Options, guard: Guard) -> None:
        self.paths: dict[str, Path] = {kind: options[kind] for kind in _REPORTS if options[kind]}
        if len(set(map(os.path.realpath, self.paths.values()))) < len(self.paths):
            raise click.UsageError("--json, --junit and --html each need a path of their own")
        for path in self.paths.values():
            guard.require_writable(path)

    @property
    def text_stream(self) -> TextIO:
        return sys.stderr if STANDARD_OUTPUT in self.paths.values() else sys.stdout

    def write(
        self,
        results: Iterable[Result],
        is_complete: bool,
        terminal: Terminal,
        shard: Shard | None = None,
    ) -> None:
        """The results are read once for each report. One that fails does not cost the others."""
        problems = []
        for kind, path in self.paths.items():
            render = getattr(import_module(f"newground.report.{_REPORTS[kind]}"), f"to_{kind}")
            try:
                write_report(
                    path, render(results, is_complete, *([shard] if kind == "json" else []))
                )
            except NewgroundError as error:
                problems.append(str(error))
        if is_on_github():
            from newground.report.github import tell_github

            tell_github(results, is_complete, terminal)
        if problems:
            raise NewgroundError("\n".join(problems))


def own_share(batches: Sequence[Batch], options: Options) -> tuple[Sequence[Batch], Shard | None]:
    return (batches, None) if options["shard"] is None else take_shard(batches, options["shard"])


def run_and_exit(
    batches: Sequence[Batch],
    options: Options,
    show_passes: bool,
    follow_up: Callable[[Result, Pool, Terminal], Result] | None = None,
    show_warnings: bool = True,
) -> NoReturn:
    """`follow_up` gets each result once all are there, and gives the one for the reports."""
    start = time.monotonic()
    guard = guard_of(batches)
    batches, shard = own_share(batches, options)
    reports = Reports(options, guard)
    names = ((batch.case, batch.instance, mode) for batch in batches for mode in batch.modes)
    keeper = Keeper(options["keep"], names, guard) if options["keep"] else None
    total = sum(len(batch.modes) for batch in batches)
    all_programs = "html" in reports.paths and total <= _FEW_CHECKS
    shown = 0
    is_interrupted = False
    terminal = Terminal(total, reports.text_stream, show_warnings=show_warnings)
    with Spool(total) as results:
        try:
            with terminal, shared.open_pool(options) as pool:
                pool.on_event = terminal.show_stage
                run = run_batches(batches, pool, shared.limits_of(options), keeper, all_programs)
                for position, result in run:
                    results[position] = result
                    terminal.advance()
                    while results.has(shown):  # in the plan's order, whatever the workers do
                        terminal.show(result if shown == position else results[shown], show_passes)
                        shown += 1
                if follow_up:
                    for position in results.positions():
                        results[position] = follow_up(results[position], pool, terminal)
        except KeyboardInterrupt:
            is_interrupted = True
        finally:
            ignore_interrupts()
            for position in results.positions(shown):
                terminal.show(results[position], show_passes)
            if not show_passes and results:
                terminal.say(mode_table(results))
            if total > 1 or not show_passes:
                terminal.say(summary(results, time.monotonic() - start))
            reports.write(results, len(results) == total, terminal, shard)
        if is_interrupted or len(results) < total:
            terminal.say(f"interrupted after {len(results):,} of {total:,} checks", sys.stderr)
            sys.exit(INTERRUPTED)
        if shard and not total:
            terminal.say(f"the shard is empty: the whole run has {shard.checks:,}", sys.stderr)
        sys.exit(exit_code(result.counts_as for result in results))
