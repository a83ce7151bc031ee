from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.search import explore_and_exit, instance_options
from newground.explore.search.stages import Exploration


@click.command("prove", cls=shared.Command, hint="name real instances with --like")
@shared.option("--strong", "Prove that the programs agree whatever rules are added to both.")
@instance_options
def command(left: Path, right: Path, **options: Any) -> None:
    """Prove that two programs agree on every instance.

    Only the rules that differ are translated into logic. Most edits are right only on sensible
    instances: say which with --assume, or let --like learn it from real ones. If there is neither
    a proof nor a difference, the output names the size searched and the rules not proved.
    """
    explore_and_exit(left, right, options, Exploration.prove)
