"""Which measurements a profile has, and how each is taken."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.explore.profile.rows import Measures, Row
from newground.options import ALL_MODES, Comparison, Strategy, expand_modes, strategy_of
from newground.run.batches import Batch
from newground.run.jobs import Failure
from newground.run.limits import Limits
from newground.run.plans import plan_tests
from newground.run.pool import Pool
from newground.syntax.directives import with_constants
from newground.syntax.program import NAME, Program, from_text

CLINGO = "clingo"
AUTO = "auto"
"""The default strategy of `newground rewrite`."""
SCALABLE = Path(__file__).parents[2] / "scalable"


class Sweep(NamedTuple):
    name: str
    values: tuple[str, ...]


def parse_sweep(text: str) -> Sweep:
    """
    >>> parse_sweep("n=10, 20")
    Sweep(name='n', values=('10', '20'))
    """
    name, _, rest = (part.strip() for part in text.partition("="))
    values = tuple(dict.fromkeys(value.strip() for value in rest.split(",")))
    try:
        with_constants(from_text(""), [f"{name}={value}" for value in values])
    except NewgroundError:
        raise NewgroundError(f"--sweep {text}: write NAME=VALUE,..., such as n=10,20") from None
    return Sweep(name, values)


class Trial(NamedTuple):
    row: Row
    batch: Batch
    swept: str | None


def plan_trials(
    folders: Sequence[Path],
    modes: Sequence[str],
    patterns: Sequence[str],
    comparison: Comparison,
    sweep: Sweep | None,
) -> list[Trial]:
    """For each instance and value: plain clingo, and then each mode."""
    named = [mode for mode in modes if mode != AUTO]
    chosen = [CLINGO, *[AUTO] * (AUTO in modes or not modes), *(named and expand_modes(named))]
    return [
        Trial(Row(str(label.case), label.instance or "", value, mode), batch, sweep and sweep.name)
        for batch in plan_tests(folders or [SCALABLE], [ALL_MODES], patterns, comparison)
        if batch.right is None
        for label in batch.labels[:1]
        for value in (sweep.values if sweep else [None])
        for mode in chosen
    ]


def measure(trial: Trial, limits: Limits) -> Row:
    """Whatever goes wrong marks the row."""
    row = trial.row
    if row.mode != CLINGO and (reason := trial.batch.settings.reason("skip", row.mode)):
        return row._replace(failure=Failure("skipped", reason.value))
    try:
        arguments = _arguments(trial)
    except NewgroundError as error:
        return row._replace(failure=Failure.of(error))
    with Pool(1) as pool:
        reply = pool.call(_in_worker, arguments, limits)
    if not isinstance(reply.value, Failure):
        return row._replace(measures=reply.value)
    # The peak so far says nothing about the stage that failed.
    measures = (reply.notes or [Measures()])[-1]._replace(peak_mebibytes=None)
    return row._replace(measures=measures, failure=reply.value)


def _arguments(trial: Trial) -> tuple[Program, Strategy | None, Comparison]:
    check, mode = next(trial.batch.checks()), trial.row.mode
    comparison = check.comparison
    if trial.swept:
        if trial.swept not in re.findall(NAME, check.left.code):
            raise NewgroundError(f"--sweep: {check.left.name} has no constant {trial.swept}")
        constants = (*comparison.constants, f"{trial.swept}={trial.row.value}")
        comparison = replace(comparison, constants=constants)
    strategy = None if mode == CLINGO else Strategy() if mode == AUTO else strategy_of(mode)
    return check.left, strategy, comparison


def _in_worker(arguments: tuple[Program, Strategy | None, Comparison]) -> Measures:
    from newground.explore.profile.stages import run_stages

    return run_stages(*arguments)
