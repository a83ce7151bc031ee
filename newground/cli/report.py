import sys
from pathlib import Path
from typing import Any

import click

from newground.cli.options import PATH, Command
from newground.cli.running import Reports, report_options
from newground.errors import NewgroundError
from newground.report.json_format import read_json
from newground.report.merging import merge
from newground.report.terminal import Terminal
from newground.report.text import mode_table, summary
from newground.results import exit_code
from newground.suite.outputs import Guard


@click.command("report", cls=Command)
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="RESULTS.json...")
@report_options
def command(paths: tuple[Path, ...], **options: Any) -> None:
    """Merge the results that --json wrote, and make reports of them.

    A folder stands for the .json files in it. The shards of a run must all be there, once each
    and complete. The exit code is that of the merged run.
    """
    files = [file for path in paths for file in _files(path)]
    reports = Reports(options, Guard(lambda _: map(str, files)))
    results = merge(list(map(read_json, files)))
    with Terminal(1, reports.text_stream) as terminal:
        for result in results:
            terminal.show(result)
    if results:
        terminal.say(mode_table(results))
    terminal.say(summary(results))
    reports.write(results, True, terminal)
    sys.exit(exit_code(result.counts_as for result in results))


def _files(path: Path) -> list[Path]:
    if not (files := sorted(path.rglob("*.json")) if path.is_dir() else [path]):
        raise NewgroundError(f"{path}: the folder has no .json file")
    return files
