"""Save and show what was shrunk, for `shrink`, `fuzz` and `check --shrink`."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.explore.shrink import (
    CaseSubject,
    Shrinker,
)
from newground.explore.shrink.samples import ENCODING_FILE, INSTANCE_FILE
from newground.options import Comparison
from newground.phrases import counted
from newground.report.terminal import Terminal
from newground.report.text import describe
from newground.results import Result
from newground.run.folders import save
from newground.run.plans import choose
from newground.run.setting_keys import AGAINST
from newground.run.settings import CASE_FILE

_MAX_LINES = 30
_SECOND_FILE = "second.lp"
out_option = click.option(
    "--out",
    required=True,
    type=shared.PATH,
    metavar="DIR",
    help="Make a new case folder here for each failure. Nothing is overwritten.",
)


def publish(
    shrinker: Shrinker,
    name: str,
    modes: Sequence[str],
    options: dict[str, Any],
    terminal: Terminal,
) -> Path:
    """Save the case, and show it with the command that replays it."""
    subject, sample = shrinker.subject, shrinker.sample
    files = {INSTANCE_FILE: sample.instance}
    unchanged: dict[str, str] = {}
    words: list[str] = []
    if isinstance(subject, CaseSubject):
        files[ENCODING_FILE] = sample.encoding
        words += (word for mode in modes for word in choose(mode, subject.rewriter))
    else:
        unchanged = {
            ENCODING_FILE: subject.left.text,
            _SECOND_FILE: subject.right.text,
        }
    if case_file := _case_file(subject.comparison, is_pair=bool(unchanged)):
        unchanged[CASE_FILE] = case_file
    folder = save(options["out"], name, files | unchanged)
    words = ["--folder", str(folder), *words]
    comparison = subject.comparison
    settings = {
        "constants": comparison.constants,
        "parts": comparison.parts,
        "project": [",".join(comparison.project)] if comparison.project else [],
        "optimal": comparison.costs == "optimal",
        "ignore_costs": comparison.costs == "ignore",
    }
    words += shared.repeated({**options, **settings})
    lines = [outcome(shrinker), *(line for each in files.items() for line in listing(*each))]
    result = replace(
        shrinker.result,
        case=folder.name,
        instance=None,
        mode=modes[0] + f" and {len(modes) - 1} more" * (len(modes) > 1),
        again=f"newground test {shlex.join(words)}",
    )
    result = with_lines(result, lines)
    (folder / "failure.txt").write_text(f"{describe(result)}\n", encoding="utf-8")
    terminal.show(result)
    return folder


def _case_file(comparison: Comparison, is_pair: bool) -> str:
    """So that the folder can go into a suite as it is."""
    values = {
        AGAINST: _SECOND_FILE * is_pair,
        "project": comparison.project,
        "parts": comparison.parts,
        "costs": comparison.costs != Comparison().costs and comparison.costs,
    }
    for constant in comparison.constants:
        name, _, value = constant.partition("=")
        values[f'constants."{name.strip()}"'] = value
    return "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in values.items() if v)


def with_lines(result: Result, lines: list[str]) -> Result:
    before = result.explanation or []
    if result.witness and not before:
        before = [f"the answer set: {' '.join(result.witness.atoms[:_MAX_LINES])}"]
    return replace(result, explanation=[*before, *lines])


def outcome(shrinker: Shrinker) -> str:
    if not shrinker.tried and not shrinker.is_minimal:
        return f"not shrunk: {counted(shrinker.sample.size, 'statement')}"
    line = f"shrunk from {shrinker.original.size:,} to {counted(shrinker.sample.size, 'statement')}"
    return line if shrinker.is_minimal else f"{line}; more --time may make it smaller"


def listing(name: str, text: str, is_saved: bool = True) -> list[str]:
    lines = text.splitlines()
    if is_saved and len(lines) > _MAX_LINES:
        lines[_MAX_LINES:] = [f"% and {len(lines) - _MAX_LINES:,} more lines"]
    return [f"{name}:{'' if lines else ' empty'}", *(f"  {line}" for line in lines)]
