import sys
from math import inf
from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.exits import ignore_interrupts
from newground.cli.options import limits_of, open_pool, option, worker_options
from newground.cli.shrink import out_option, publish
from newground.execute.tools import split_command
from newground.explore.fuzz import Campaign, Group, Plan, select_features
from newground.explore.generator import FEATURES
from newground.explore.shrink import DEFAULT_SECONDS, Clock
from newground.phrases import counted
from newground.report.terminal import Terminal
from newground.report.text import mode_table, summary
from newground.results import INTERRUPTED, exit_code
from newground.suite.outputs import prepare_folder
from newground.suite.plans import chosen_modes

_SHORTEST_TIMEOUT, _LONGEST_TIMEOUT = 2.0, 10.0


@click.command("fuzz", cls=shared.Command, epilog=f"Features: {', '.join(FEATURES)}.")
@shared.mode_option
@shared.rewriter_option
@out_option
@option("--seed N", "Selects the programs.", type=int, default=0, show_default=True)
@option("--count N", "Check this many programs.", type=click.IntRange(1))
@shared.time_option("Stop by then, shrinking included.  [default: 60, unless --count is given]")
@option(
    "--features NAME,...",
    "Use only these features; no-NAME leaves one out, and none leaves plain positive rules.",
    multiple=True,
)
@option("--marker", "Open each encoding with `#program rules.`")
@shared.comparison_options
@worker_options
def command(modes: tuple[str, ...], rewriter: str | None, **options: Any) -> None:
    """Check a rewriter on random programs.

    Each fault is saved as a small case. The programs are safe, terminate, and cover every pair of
    features. They are tiny, so the default of --timeout here is a sixth of --time, from 2 to 10
    seconds.
    """
    clock = Clock(options["seconds"] or (inf if options["count"] else DEFAULT_SECONDS))
    if rewriter is not None:
        split_command(rewriter)
    plan = Plan(
        chosen_modes(modes, rewriter),
        rewriter,
        shared.given(options).comparison(),
        select_features(options["features"]),
        options["seed"],
        options["count"] or inf,
        options["marker"],
    )
    prepare_folder(options["out"])
    # One output that grounds forever must not use up the time of the whole run.
    timeout = round(min(max(clock.seconds / 6, _SHORTEST_TIMEOUT), _LONGEST_TIMEOUT), 1)
    limits = limits_of(options, timeout)
    terminal = Terminal(options["count"] and options["count"] * len(plan.modes))
    folders: list[Path] = []

    def on_group(group: Group) -> None:
        verdict = group.first.result.verdict
        name = f"{verdict}-seed{plan.seed}-program{group.first.index}"
        replay = {**options, "timeout": limits.seconds} if verdict == "undecided" else options
        folders.append(publish(group.shrinker, name, group.modes, replay, terminal))

    campaign = Campaign(plan, limits, clock, terminal.advance, on_group)
    is_interrupted = False
    try:
        with terminal, open_pool(options) as pool:
            campaign.run(pool)
    except KeyboardInterrupt:
        is_interrupted = True
    ignore_interrupts()
    terminal.say(_closing(campaign, plan, folders, clock))
    if is_interrupted:
        terminal.say("interrupted", sys.stderr)
        sys.exit(INTERRUPTED)
    sys.exit(exit_code(result.verdict for result in campaign.results))


def _closing(campaign: Campaign, plan: Plan, folders: list[Path], clock: Clock) -> str:
    results = sorted(campaign.results, key=lambda result: plan.modes.index(str(result.mode)))
    lines = [mode_table(results)] if results else []
    for folder, group in zip(folders, campaign.groups, strict=False):
        lines.append(f"{folder}: {counted(len(group.programs), 'program')} failed like this")
    if campaign.is_hopeless:
        lines.append("stopped early, since even the empty program fails")
    covered, pairs = campaign.coverage
    share = f" ({100 * covered // pairs}%)" if pairs else ""
    lines.append(
        f"seed {plan.seed}, {counted(campaign.programs, 'program')}; "
        f"coverage: {covered:,} of {pairs:,} feature pairs{share}"
    )
    return "\n".join([*lines, summary(results, clock.used)])
