"""Time commands, and print each figure as a ratio to a baseline from the same run."""

import compileall
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
NEWGROUND = [sys.executable, "-m", "newground"]
missed = []
compileall.compile_dir(ROOT / "newground", quiet=1)  # as an installation does


class Run(NamedTuple):
    seconds: float
    code: int
    megabytes: float
    """Peak memory of the largest process."""
    size: int
    """Bytes on standard output."""


def run(command, cap=600.0, env=None):
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        words = list(map(str, command))
        process = subprocess.Popen(words, stdout=output, stderr=subprocess.DEVNULL, env=env)
        timer = threading.Timer(cap, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        return Run(seconds, process.returncode, usage.ru_maxrss / 1000, output.seek(0, 2))


def best(command, repeat=3, expect=(0,), **options):
    """The fastest of several runs, since noise only ever adds time."""
    runs = [run(command, **options) for _ in range(repeat)]
    if any(each.code not in expect for each in runs):
        sys.exit(f"exit codes {[each.code for each in runs]} from: {' '.join(map(str, command))}")
    return min(runs)


def report(name, ratio, detail, at_least=None, at_most=None):
    is_met = (at_least is None or ratio >= at_least) and (at_most is None or ratio <= at_most)
    target = f">= {at_least}" if at_least else f"<= {at_most}" if at_most else ""
    print(f"{name:58} {ratio:8.2f} {target:8} {'' if is_met else 'MISSED':7} {detail}", flush=True)
    if not is_met:
        missed.append(name)


def run_sections(sections, chosen, *arguments):
    """Run the chosen sections, or all, and exit 1 if a target was missed."""
    for name in chosen or sections:
        with tempfile.TemporaryDirectory() as folder:
            sections[name](Path(folder), *arguments)
    sys.exit(bool(missed))
