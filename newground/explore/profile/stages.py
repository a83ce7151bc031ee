"""Rewrite, ground and solve once. The worker must be fresh, or its peak memory says nothing."""

import re
import resource
import sys
import tempfile
import time
from pathlib import Path

import clingo

from newground.explore.profile.rows import Measures
from newground.options import Comparison, Strategy
from newground.run import worker
from newground.syntax.directives import with_constants
from newground.syntax.gringo import Grounder
from newground.syntax.program import Program, from_text
from newground.syntax.scratch import path_of


def run_stages(program: Program, strategy: Strategy | None, comparison: Comparison) -> Measures:
    """With no strategy, this is plain clingo. Each stage is noted, so a limit spares it."""
    program, measures = with_constants(program, comparison.constants), Measures()
    if strategy is not None:
        from newground.rewriting import Rewriter

        start = time.perf_counter()
        rewriter = Rewriter(program, comparison.parts, comparison.allow_scripts)
        text = rewriter.text(rewriter.rewrite(strategy))
        measures = _noted(measures._replace(rewrite_seconds=time.perf_counter() - start))
        del rewriter
        program = from_text(text, "<rewriting>")

    with tempfile.NamedTemporaryFile(suffix=".aspif") as file:
        start = time.perf_counter()
        grounder = Grounder(program, path_of(file), comparison.allow_scripts)
        grounder.ground(comparison.parts)
        grounder.finish(file)
        seconds = time.perf_counter() - start
        measures = _noted(measures._replace(ground_seconds=seconds, ground_bytes=file.seek(0, 2)))
        del grounder

        start = time.perf_counter()
        options = ["--models=1", "--opt-mode=ignore", "--single-shot"]
        control = clingo.Control(options, logger=lambda *_: None)
        control.load_aspif([file.name])
        is_satisfiable = control.solve().satisfiable
        seconds = time.perf_counter() - start
    return _noted(measures._replace(solve_seconds=seconds, is_satisfiable=is_satisfiable))


def _noted(measures: Measures) -> Measures:
    measures = measures._replace(peak_mebibytes=_peak_bytes() / 2**20)
    worker.note(measures)
    return measures


def _peak_bytes() -> int:
    """On Linux, `getrusage` would include the peak of the process that started this one."""
    status = Path("/proc/self/status")
    if status.exists() and (peak := re.search(r"VmHWM:\s*(\d+)", status.read_text())):
        return int(peak[1]) << 10
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
