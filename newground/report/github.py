"""Annotations and a job summary for GitHub Actions."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from newground.report.terminal import Terminal
from newground.report.text import INCOMPLETE, describe, mode_table, printable, summary, title
from newground.results import Result

_IN_MESSAGE, _IN_PROPERTY = "%\n", "%\n:,"
_MAX_ANNOTATIONS = 10
"""GitHub drops a step's further errors."""
_MAX_FAILURES, _MAX_CHARACTERS = 50, 3000
"""It also drops a summary of more than 1 MiB."""


def tell_github(results: Iterable[Result], is_complete: bool, terminal: Terminal) -> None:
    for command in annotations(results):
        terminal.write(command)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("a", encoding="utf-8") as file:
                file.write(job_summary(results, is_complete))
        except OSError as error:
            terminal.say(f"warning: {path}: cannot write the summary: {error.strerror}", sys.stderr)


def annotations(results: Iterable[Result]) -> Iterator[str]:
    """Workflow commands. A line that fails in many modes is annotated once."""
    seen: set[tuple[object, ...]] = set()
    for result in results:
        if not result.has_failed:
            continue
        file, line = _place(result)
        key = (file, line, result.verdict, result.case, result.instance)
        if key in seen:
            continue
        seen.add(key)
        values = {"file": file, "line": line, "title": f"{result.verdict}: {title(result)}"}
        properties = (f"{k}={_escape(v, _IN_PROPERTY)}" for k, v in values.items() if v is not None)
        message = _escape(describe(result)[:_MAX_CHARACTERS], _IN_MESSAGE)
        yield f"::error {','.join(properties)}::{message}"
        if len(seen) == _MAX_ANNOTATIONS:
            return


def _escape(text: str, special: str) -> str:
    return "".join(f"%{ord(c):02X}" if c in special else c for c in printable(text))


def _place(result: Result) -> tuple[str | None, str | None]:
    """A line of generated text or of another revision is put down to the file under test."""
    match = re.fullmatch(r"([^<-].*):(\d+)", result.location or "", re.DOTALL)
    is_revision = match and result.source and ":" in match[1] and not os.path.lexists(match[1])
    file, line = match.groups() if match and not is_revision else (result.source, "1")
    if file is None:
        return None, None
    path = Path(os.path.normpath(Path(file).absolute()))
    root = Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd())
    return str(path.relative_to(root)) if path.is_relative_to(root) else file, line


def job_summary(results: Iterable[Result], is_complete: bool) -> str:
    """Markdown in which users' text stands only inside code blocks."""
    failures = (result for result in results if result.has_failed)
    blocks = [_code(describe(r)[:_MAX_CHARACTERS]) for r in islice(failures, _MAX_FAILURES)]
    if more := sum(1 for _ in failures):
        blocks.append(f"And {more:,} more that did not pass.")
    notice = [] if is_complete else [f"**{INCOMPLETE}**"]
    parts = [f"### newground: {summary(results)}", *notice, _code(mode_table(results)), *blocks]
    return "\n" + "\n\n".join(parts) + "\n"


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text + " ``"))) + 1)
    return f"{fence}text\n{text}\n{fence}"
