"""The options that ask for reports, and the writing of them."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

import click

from newground.cli.options import PATH, together
from newground.errors import NewgroundError
from newground.report.files import STANDARD_OUTPUT, check_writable, write_report
from newground.report.terminal import Terminal
from newground.report.text import is_on_github
from newground.results import Result, Shard

_KINDS = {
    "json": "Write the results as JSON; - is standard output.",
    "junit": "Write the results as JUnit XML.",
    "html": "Write the results as one HTML page.",
}

report_options = together(
    *(
        click.option(f"--{kind}", f"{kind}_path", type=PATH, metavar="PATH", help=text)
        for kind, text in _KINDS.items()
    )
)


class Reports:
    """Made before a run, so that a bad path shows at once."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.paths: dict[str, Path] = {
            kind: path for kind in _KINDS if (path := options.get(f"{kind}_path"))
        }
        if len({path.resolve() for path in self.paths.values()}) < len(self.paths):
            raise click.UsageError("--json, --junit and --html each need a path of their own")
        for path in self.paths.values():
            check_writable(path)

    @property
    def text_stream(self) -> TextIO:
        return sys.stderr if STANDARD_OUTPUT in self.paths.values() else sys.stdout

    def write(
        self,
        results: Iterable[Result],
        is_complete: bool,
        terminal: Terminal,
        shard: Shard | None = None,
    ) -> None:
        """The results are read once for each report. One that fails does not cost the others."""
        problems = []
        for kind, path in self.paths.items():
            try:
                write_report(path, _render(kind, results, is_complete, shard))
            except NewgroundError as error:
                problems.append(str(error))
        if is_on_github():
            _tell_github(results, is_complete, terminal)
        if problems:
            raise NewgroundError("\n".join(problems))


def _render(
    kind: str, results: Iterable[Result], is_complete: bool, shard: Shard | None
) -> Iterable[str]:
    if kind == "json":
        from newground.report.json_format import to_json

        return to_json(results, is_complete, shard)
    if kind == "junit":
        from newground.report.junit import to_junit

        return to_junit(results, is_complete)
    from newground.report.html_page import to_html

    return to_html(results, is_complete)


def _tell_github(results: Iterable[Result], is_complete: bool, terminal: Terminal) -> None:
    from newground.report.github import annotations, job_summary

    for command in annotations(results):
        terminal.write(command)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("a", encoding="utf-8") as file:
                file.write(job_summary(results, is_complete))
        except OSError as error:
            terminal.say(f"warning: {path}: cannot write the summary: {error.strerror}", sys.stderr)
