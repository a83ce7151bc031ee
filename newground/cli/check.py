from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.running import run_and_exit, run_options
from newground.run.plans import plan_comparison


@click.command("check")
@click.argument("left", type=shared.PATH)
@click.argument("right", type=shared.PATH)
@click.argument("instances", nargs=-1, type=shared.PATH, metavar="[INSTANCE]...")
@click.option(
    "--with",
    "extras",
    multiple=True,
    type=shared.PATH,
    metavar="FILE",
    help="Add this file to both sides.",
)
@click.option(
    "--shrink",
    is_flag=True,
    help="Reduce each instance on which the programs differ, and print what is left of it.",
)
@shared.time_option("With --shrink: the time for each instance.  [default: 60]")
@click.option(
    "--out",
    type=shared.PATH,
    metavar="DIR",
    help="With --shrink: also save each reduced instance, in a new folder here.",
)
@run_options
def command(
    left: Path, right: Path, instances: tuple[Path, ...], extras: tuple[Path, ...], **options: Any
) -> None:
    """Check that two programs have the same answer sets.

    LEFT and RIGHT (text or aspif) are compared once on each INSTANCE, which is a file or a folder
    of them. If both have #show statements, what they show is compared; otherwise what LEFT shows,
    which is all of its predicates if it has no #show.
    """
    comparison = shared.comparison_of(options)
    batches = plan_comparison(left, right, instances, extras, comparison, shared.repeated(options))
    follow_up = None
    if options["shrink"]:
        if not instances:
            raise click.UsageError("--shrink reduces an INSTANCE, and none is given")
        from newground.cli.check_shrink import instance_shrinker

        follow_up = instance_shrinker(batches, options)
    elif options["seconds"] or options["out"]:
        raise click.UsageError("--time and --out need --shrink; --timeout limits a check")
    run_and_exit(batches, options, show_passes=True, follow_up=follow_up)
