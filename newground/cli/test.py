from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.running import run_and_exit, run_options
from newground.report.text import printable
from newground.run.plans import plan_tests


@click.command("test")
@shared.mode_option
@shared.folder_option
@shared.rewriter_option
@shared.select_option
@click.option("--list", "only_list", is_flag=True, help="Print the checks instead of running them.")
@run_options
def command(
    modes: tuple[str, ...],
    folders: tuple[Path, ...],
    rewriter: str | None,
    patterns: tuple[str, ...],
    only_list: bool,
    **options: Any,
) -> None:
    """Check a rewriter on a suite of cases.

    Each encoding is rewritten in each mode, and must keep its answer sets on each of its instances.
    """
    comparison = shared.comparison_of(options)
    batches = plan_tests(folders, modes, patterns, comparison, rewriter, shared.repeated(options))
    if not only_list:
        run_and_exit(batches, options, show_passes=False)
    for batch in batches:
        for label in batch.labels:
            print(printable(f"{label.case}  {label.instance or '-'}  {label.mode}"))
