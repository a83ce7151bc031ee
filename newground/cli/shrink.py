import sys
from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.shrunk import out_option, publish
from newground.cli.workers import limits_of, open_pool, worker_options
from newground.errors import NewgroundError
from newground.explore.shrink import (
    DEFAULT_SECONDS,
    Clock,
    Shrinker,
)
from newground.explore.shrink.choosing import check_in_time, first_failures
from newground.explore.shrink.reading import read_case, read_instance
from newground.phrases import counted
from newground.report.terminal import Terminal
from newground.report.text import summary, title
from newground.results import INTERRUPTED, Result, exit_code
from newground.run.batches import Batch
from newground.run.folders import prepare_folder
from newground.run.plans import plan_tests
from newground.run.pool import Pool
from newground.run.settings import Settings

_FILES_HINT = "for two programs, use `newground check LEFT RIGHT INSTANCE --shrink`"


@click.command("shrink", cls=shared.Hinting, hint=_FILES_HINT)
@click.argument("case", type=shared.PATH)
@shared.mode_option
@shared.rewriter_option
@out_option
@shared.time_option("Stop by then, with the smallest failure so far.  [default: 60]")
@shared.comparison_options
@worker_options
def command(
    case: Path,
    modes: tuple[str, ...],
    rewriter: str | None,
    **options: Any,
) -> None:
    """Reduce a failing case to a small one that fails alike.

    CASE is a folder with an encoding*.lp and instance*.lp files, or a folder of such cases. Of
    each case, the first failing check is shrunk. The exit code is that of `newground test`.

    Where case.toml names a second encoding, both encodings stay and the instance is reduced. For
    two programs outside a case, use `newground check --shrink`.
    """
    clock = Clock(options["seconds"] or DEFAULT_SECONDS)
    limits = limits_of(options)
    # Neither what a case expects nor what it skips would hold for a smaller one.
    batches = [
        batch.overruled(options, limits)._replace(settings=Settings())
        for batch in plan_tests([case], modes, (), shared.comparison_of(options), rewriter)
    ]
    prepare_folder(options["out"])
    checks = [batch for batch in batches for _ in batch.labels]
    terminal = Terminal(None)
    try:
        with terminal, open_pool(options) as pool:
            found = check_in_time(batches, pool, limits, clock, terminal.advance)
            chosen = first_failures(found)
            for done, position in enumerate(chosen):
                result, batch = found[position], checks[position]
                share = Clock(clock.left / (len(chosen) - done))
                _shrink_case(batch, result, options, pool, share, terminal)
    except KeyboardInterrupt:
        terminal.say("interrupted", sys.stderr)
        sys.exit(INTERRUPTED)
    verdicts = [result.verdict for result in found.values()]
    if len(found) < len(checks):
        terminal.say(f"{len(checks) - len(found):,} checks were left out; raise --time to run them")
        verdicts.append("undecided")
    elif not chosen:
        for result in list(found.values())[: "equivalent" not in verdicts]:
            terminal.show(result, even_if_passed=True)
        terminal.say(f"nothing to shrink: {summary(list(found.values()))}")
    sys.exit(exit_code(verdicts))


def _shrink_case(
    batch: Batch,
    result: Result,
    options: dict[str, Any],
    pool: Pool,
    clock: Clock,
    terminal: Terminal,
) -> None:
    mode = str(result.mode)
    try:
        subject, sample = read_instance(batch) if batch.right else read_case(batch, mode)
        shrinker = Shrinker(subject, sample, result, batch.limits or limits_of(options))
    except NewgroundError:  # the result says why
        terminal.show(result)
        return
    terminal.say(
        f"shrinking {title(result)}: {counted(shrinker.sample.size, 'statement')}", sys.stderr
    )
    try:
        shrinker.run(pool, clock, terminal.advance)
    finally:
        if shrinker.is_valid:
            publish(shrinker, f"{result.case}-{mode}", [mode], options, terminal)
        else:
            terminal.show(result)
            terminal.say("  not shrunk: the original cannot be checked even against itself")
