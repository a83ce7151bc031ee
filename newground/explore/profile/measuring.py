"""Which measurements a profile has, and how each is taken."""

import resource
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.execute.jobs import Failure, Limits, Session
from newground.execute.pool import Pool
from newground.options import ALL_MODES, AUTO, Comparison, expand_modes, strategy_of
from newground.solver.grounding import ground, is_satisfiable
from newground.solver.parsing import parse_constant, with_constants
from newground.solver.parts import instances_of
from newground.solver.scripts import Scripting
from newground.suite.plans import Batch, plan_tests
from newground.suite.settings import Settings
from newground.syntax.program import Program, join

CLINGO = "clingo"
SCALABLE = Path(__file__).parents[2] / "scalable"


class Measures(NamedTuple):
    """What was not reached, or does not apply, is None."""

    rewrite_seconds: float | None = None
    ground_seconds: float | None = None
    solve_seconds: float | None = None
    ground_bytes: int | None = None
    peak_mebibytes: float | None = None
    is_satisfiable: bool | None = None


class Row(NamedTuple):
    case: str
    instance: str
    value: str | None
    """Of the constant that is swept."""
    mode: str
    measures: Measures = Measures()
    failure: Failure | None = None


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
        for value in values:
            parse_constant(f"{name}={value}")
    except NewgroundError:
        raise NewgroundError(f"--sweep {text}: write NAME=VALUE,..., such as n=10,20") from None
    return Sweep(name, values)


def plan_rows(
    folders: Sequence[Path],
    modes: Sequence[str],
    patterns: Sequence[str],
    given: Settings,
    sweep: Sweep | None,
) -> list[tuple[Row, Batch]]:
    """For each instance and value: plain clingo, and then each mode."""
    chosen = [CLINGO, *sorted(expand_modes(modes or [AUTO]), key=lambda mode: mode != AUTO)]
    return [
        (Row(batch.case, batch.instance or "", value, mode), batch)
        for batch in plan_tests(folders or [SCALABLE], [ALL_MODES], patterns, given)
        if batch.right is None
        for value in (sweep.values if sweep else [None])
        for mode in chosen
    ]


def measure(row: Row, batch: Batch, swept: str | None, limits: Limits) -> Row:
    """Whatever goes wrong marks the row."""
    settings = batch.settings
    if row.mode != CLINGO and (reason := settings.reason("skip", row.mode)):
        return row._replace(failure=Failure("skipped", reason.value))
    try:
        encoding, _, instance = batch.read()
        program = join(instance.unmarked(), encoding.marked())
        if swept:
            if swept not in program.names:
                raise NewgroundError(f"--sweep: {program.name} has no constant {swept}")
            settings |= Settings.given({"constants": [f"{swept}={row.value}"]})
    except NewgroundError as error:
        return row._replace(failure=Failure.of(error))
    with Pool(1) as pool:  # a worker that is not fresh would say nothing about peak memory
        stages = partial(_stages, program, row.mode, settings.comparison())
        reply = pool.call(stages, settings.limits(limits))
    if not isinstance(reply.value, Failure):
        return row._replace(measures=reply.value)
    return row._replace(measures=reply.latest(Measures) or Measures(), failure=reply.value)


def _stages(program: Program, mode: str, comparison: Comparison, session: Session) -> Measures:
    """Rewrite, ground and solve once. Each stage is handed out, so that a limit spares it."""
    program, measures = with_constants(program, comparison.constants), Measures()
    for statement in program.theory_statements:
        raise NewgroundError(f"{statement.place}: this times clingo, which solves no theory atoms")
    if mode != CLINGO:
        from newground.rewriting import Rewriter

        start = time.perf_counter()
        rewriter = Rewriter(program, comparison.parts, comparison.allow_scripts)
        program = rewriter.program(rewriter.rewrite(strategy_of(mode)))
        session.emit(measures := Measures(rewrite_seconds=time.perf_counter() - start))
        del rewriter
    start = time.perf_counter()
    parts = instances_of(comparison.parts, program)
    aspif = ground(program, parts, Scripting(comparison.allow_scripts)).aspif
    measures = measures._replace(
        ground_seconds=time.perf_counter() - start, ground_bytes=len(aspif)
    )
    session.emit(measures)
    start = time.perf_counter()
    measures = measures._replace(is_satisfiable=is_satisfiable(aspif))
    seconds = time.perf_counter() - start
    return measures._replace(solve_seconds=seconds, peak_mebibytes=_peak_bytes() / 2**20)


def _peak_bytes() -> int:
    """On Linux, `getrusage` would include the peak of the process that started this one."""
    if (status := Path("/proc/self/status")).exists():
        _, found, rest = status.read_text().partition("VmHWM:")
        if found:
            return int(rest.split()[0]) << 10
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
