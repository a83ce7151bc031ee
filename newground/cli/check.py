from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.options import PATH, option
from newground.cli.running import run_and_exit, run_options
from newground.suite.plans import plan_comparison


@click.command("check", cls=shared.Command)
@click.argument("left", type=PATH)
@click.argument("right", type=PATH)
@click.argument("instances", nargs=-1, type=PATH, metavar="[INSTANCE]...")
@shared.side_options
@run_options
@option("--shrink", "Reduce each instance on which the programs differ, and print it.", "Shrinking")
@shared.time_option("The time for each instance.  [default: 60]", "Shrinking")
@option(
    "--out DIR", "Also save each reduced instance, in a new folder here.", "Shrinking", type=PATH
)
def command(left: Path, right: Path, instances: tuple[Path, ...], **options: Any) -> None:
    """Check that two programs have the same answer sets.

    LEFT and RIGHT (text or aspif; REV:PATH for a file in git) are compared once on each INSTANCE,
    which is a file or a folder of them. If both have #show statements, what they show is compared;
    otherwise what LEFT shows, which is all of its predicates if it has no #show.
    """
    batches = plan_comparison(left, right, instances, shared.given(options))
    follow_up = None
    if options["shrink"]:
        if not instances:
            raise click.UsageError("--shrink reduces an INSTANCE, and none is given")
        from newground.cli.shrink import instance_shrinker

        follow_up = instance_shrinker(left, right, batches, options)
    elif options["seconds"] or options["out"]:
        raise click.UsageError("--time and --out need --shrink; --timeout limits a check")
    run_and_exit(batches, options, show_passes=True, follow_up=follow_up)
