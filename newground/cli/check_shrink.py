"""`newground check --shrink`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from newground.cli import options as shared
from newground.cli.shrunk import listing, outcome, with_lines
from newground.cli.workers import limits_of
from newground.explore.shrink import (
    DEFAULT_SECONDS,
    Clock,
    Shrinker,
)
from newground.explore.shrink.reading import read_instance
from newground.explore.shrink.samples import INSTANCE_FILE
from newground.report.terminal import Terminal
from newground.report.text import describe
from newground.results import Result
from newground.run.batches import Batch
from newground.run.folders import prepare_folder, save
from newground.run.plans import plan_comparison
from newground.run.pool import Pool


def instance_shrinker(
    batches: Sequence[Batch], options: dict[str, Any]
) -> Callable[[Result, Pool, Terminal], Result]:
    """What `check --shrink` does with each result."""
    if options["out"]:
        prepare_folder(options["out"])
    by_instance = {batch.labels[0].instance: batch for batch in batches}

    def follow_up(result: Result, pool: Pool, terminal: Terminal) -> Result:
        if result.verdict != "different":
            return result
        return _shrink_instance(by_instance[result.instance], result, options, pool, terminal)

    return follow_up


def _shrink_instance(
    batch: Batch, result: Result, options: dict[str, Any], pool: Pool, terminal: Terminal
) -> Result:
    """The result of `check`, with the smallest instance on which it stays the same."""
    batch = batch.overruled(options, limits_of(options))
    shrinker = Shrinker(*read_instance(batch), result, batch.limits or limits_of(options))
    try:
        shrinker.run(
            pool, Clock(options["seconds"] or DEFAULT_SECONDS), lambda: terminal.advance(0)
        )
    finally:
        text = shrinker.sample.instance
        name, again = f"{result.instance}, shrunk", None
        if options["out"]:
            stem = Path(str(result.instance)).stem
            name = str(save(options["out"], stem, {INSTANCE_FILE: text}) / INSTANCE_FILE)
            assert batch.left and batch.right
            (replay,) = plan_comparison(
                batch.left,
                batch.right,
                [Path(name)],
                batch.common[:-1],
                batch.comparison,
                shared.repeated(options),
            )
            again = replay.labels[0].again
        lines = [outcome(shrinker), *listing(name, text, is_saved=bool(options["out"]))]
        small = replace(shrinker.result, case=result.case, instance=name, again=again)
        terminal.say(describe(with_lines(small, lines)))
    return with_lines(result, lines)
