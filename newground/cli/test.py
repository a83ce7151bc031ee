from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.options import option
from newground.cli.running import own_share, run_and_exit, run_options
from newground.report.text import for_terminal
from newground.suite.plans import plan_tests
from newground.suite.settings import project_folders


@click.command("test", cls=shared.Command, hint=shared.FOLDER_HINT)
@shared.folder_option
@shared.base_option
@shared.rewriter_option
@shared.mode_option
@shared.select_option
@option("--list", "Print the checks instead of running them.")
@option("--no-expectations", "Leave out [expect] of the cases, as when -c changes the counts.")
@run_options
def command(
    modes: tuple[str, ...],
    folders: tuple[Path, ...],
    rewriter: str | None,
    patterns: tuple[str, ...],
    **options: Any,
) -> None:
    """Check a suite of cases against a rewriter or a revision.

    Each encoding is rewritten in each mode, and must keep its answer sets on each of its instances.
    """
    folders = folders or tuple(project_folders())
    batches = plan_tests(folders, modes, patterns, shared.given(options), rewriter)
    if not options["list"]:
        # The bundled cases provoke clingo's warnings on purpose.
        show_warnings = bool(folders or options["keep"])
        run_and_exit(batches, options, show_passes=False, show_warnings=show_warnings)
    for batch in own_share(batches, options)[0]:
        for mode in batch.modes:
            print(for_terminal(f"{batch.case}  {batch.instance or '-'}  {mode or '-'}"))
