from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.running import own_share, run_and_exit, run_options
from newground.report.text import for_terminal
from newground.run.plans import plan_tests
from newground.run.settings import project_folders


@click.command("test", cls=shared.Hinting)
@shared.mode_option
@shared.folder_option
@shared.rewriter_option
@shared.select_option
@click.option("--list", "only_list", is_flag=True, help="Print the checks instead of running them.")
@click.option(
    "--no-expectations",
    is_flag=True,
    help="Leave out [expect] of the case.toml files, as when -c changes the counts.",
)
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
    words = shared.repeated(options) + ["--no-expectations"] * options["no_expectations"]
    folders = folders or tuple(project_folders())
    batches = plan_tests(folders, modes, patterns, comparison, rewriter, words)
    if options["no_expectations"]:
        batches = [batch._replace(settings=batch.settings.without("expect")) for batch in batches]
    if not only_list:
        # The bundled cases provoke clingo's warnings on purpose.
        run_and_exit(
            batches, options, show_passes=False, show_warnings=bool(folders or options["keep"])
        )
    for batch in own_share(batches, options)[0]:
        for label in batch.labels:
            print(for_terminal(f"{label.case}  {label.instance or '-'}  {label.mode}"))
