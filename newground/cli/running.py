"""What `test` and `check` have in common: run a plan, show it, write the reports, and exit."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import click

from newground.cli.exits import ignore_interrupts
from newground.cli.options import PATH, comparison_options, together
from newground.cli.reports import Reports, report_options
from newground.cli.workers import limits_of, open_pool, worker_options
from newground.report.spool import Spool
from newground.report.terminal import Terminal
from newground.report.text import mode_table, summary
from newground.results import INTERRUPTED, Result, Shard, exit_code
from newground.run.batches import Batch
from newground.run.keeping import Keeper
from newground.run.pool import Pool
from newground.run.runner import run_batches
from newground.run.settings import project_settings

_FEW_CHECKS = 200
"""Up to so many, a page shows the programs of the passing checks too."""

run_options = together(
    comparison_options,
    worker_options,
    click.option(
        "--shard",
        metavar="I/N",
        help="Run part I of N, from 1. `newground report` merges the parts' --json files.",
    ),
    click.option(
        "--keep",
        type=PATH,
        metavar="DIR",
        help="Write each check's two programs here, for `clingo 0 --project --eq=0`.",
    ),
    report_options,
)


def own_share(
    batches: Sequence[Batch], options: dict[str, Any]
) -> tuple[Sequence[Batch], Shard | None]:
    """The batches as the command line has them run, cut down to its shard."""
    limits = limits_of(options)
    batches = [batch.overruled(options, limits) for batch in batches]
    if options.get("shard") is None:
        return batches, None
    from newground.run.shards import parse_shard, take_shard

    return take_shard(batches, *parse_shard(options["shard"]))


def run_and_exit(
    batches: Sequence[Batch],
    options: dict[str, Any],
    show_passes: bool,
    follow_up: Callable[[Result, Pool, Terminal], Result] | None = None,
    show_warnings: bool = True,
) -> NoReturn:
    """`follow_up` gets each result once all are there, and gives the one for the reports."""
    start = time.monotonic()
    options = {**options, "jobs": options["jobs"] or project_settings().get("jobs")}
    batches, shard = own_share(batches, options)
    reports = Reports(options)
    keeper = Keeper(options["keep"]) if options["keep"] else None
    total = sum(len(batch.labels) for batch in batches)
    all_programs = "html" in reports.paths and total <= _FEW_CHECKS
    shown = 0
    is_interrupted = False
    terminal = Terminal(total, reports.text_stream, show_warnings=show_warnings)
    with Spool(total) as results:
        try:
            with terminal, open_pool(options) as pool:
                run = run_batches(batches, pool, limits_of(options), keeper, all_programs)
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
