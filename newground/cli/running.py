"""What `test` and `check` have in common: run a plan, show it, write the reports, and exit."""

import signal
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import click

from newground.cli.options import PATH, comparison_options, together
from newground.cli.workers import limits_of, open_pool, worker_options
from newground.report.files import STANDARD_OUTPUT, check_writable, write_report
from newground.report.json_format import to_json
from newground.report.terminal import Terminal
from newground.report.text import mode_table, summary
from newground.results import INTERRUPTED, Result, exit_code
from newground.run.keeping import Keeper
from newground.run.plans import Batch
from newground.run.pool import Pool
from newground.run.runner import run_batches

run_options = together(
    comparison_options,
    worker_options,
    click.option(
        "--keep",
        type=PATH,
        metavar="DIR",
        help="Write each check's two programs here, for `clingo 0 --project`.",
    ),
    click.option(
        "--json",
        "json_path",
        type=PATH,
        metavar="PATH",
        help="Write the results as JSON; - is standard output.",
    ),
)


def run_and_exit(
    batches: Sequence[Batch],
    options: dict[str, Any],
    show_passes: bool,
    follow_up: Callable[[Result, Pool, Terminal], Result] | None = None,
) -> NoReturn:
    """`follow_up` gets each result once all are there, and gives the one for the reports."""
    start = time.monotonic()
    json_path = options["json_path"]
    if json_path:
        check_writable(json_path)
    limits = limits_of(options)
    keeper = Keeper(options["keep"]) if options["keep"] else None
    total = sum(len(batch.labels) for batch in batches)
    found: dict[int, Result] = {}
    shown = 0
    is_interrupted = False
    terminal = Terminal(total, sys.stderr if json_path == STANDARD_OUTPUT else sys.stdout)
    try:
        with terminal, open_pool(options) as pool:
            for position, result in run_batches(batches, pool, limits, keeper):
                found[position] = result
                terminal.advance()
                while shown in found:  # in the plan's order, whatever the number of workers
                    terminal.show(found[shown], show_passes)
                    shown += 1
            if follow_up:
                for position in sorted(found):
                    found[position] = follow_up(found[position], pool, terminal)
    except KeyboardInterrupt:
        is_interrupted = True
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        results = [found[position] for position in sorted(found)]
        for result in results[shown:]:
            terminal.show(result, show_passes)
        if not show_passes and results:
            terminal.say(mode_table(results))
        if total > 1 or not show_passes:
            terminal.say(summary(results, time.monotonic() - start))
        if json_path:
            write_report(json_path, to_json(results, len(results) == total))
    if is_interrupted or len(results) < total:
        terminal.say(f"interrupted after {len(results):,} of {total:,} checks", sys.stderr)
        sys.exit(INTERRUPTED)
    sys.exit(exit_code(result.verdict for result in results))
