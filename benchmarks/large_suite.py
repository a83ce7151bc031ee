"""A suite of 10,000 checks: the parent's memory, and pytest with xdist against the command."""

import argparse
import os
import sys

from measure import NEWGROUND, best, report, run_sections
from newground.run.limits import usable_cores

from newground.options import MODES

ENCODING = """{ pick(X) } :- item(X).
#program rules.
many :- #count { X : pick(X) } >= %d.
:- pick(X), pick(Y), clash(X,Y).
"""
# The peak of the parent alone; `wait4` would give that of the largest worker.
WITH_PEAK = """import resource, sys
from newground.cli import main
try:
    main(sys.argv[2:])
finally:
    with open(sys.argv[1], "w") as file:
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=file)
"""


def make_suite(folder, checks):
    for number in range(-(-checks // len(MODES))):
        case = folder / f"{number:04}_test"
        case.mkdir(parents=True)
        (case / "encoding.lp").write_text(ENCODING % (1 + number % 3))
        (case / "instance.lp").write_text(
            f"item({number}..{number + 3}). clash({number},{number})."
        )
        (case / "case.toml").write_text("expect.answer_sets = 8\n")
    return folder


def memory(folder, checks):
    peaks = []
    for size in (checks // 10, checks):
        suite = make_suite(folder / str(size), size)
        reports = ["--json", folder / "r.json", "--junit", folder / "r.xml"]
        command = [sys.executable, "-c", WITH_PEAK, folder / "peak", "test", "--folder", suite]
        best([*command, *reports], repeat=1)
        peaks.append(
            int((folder / "peak").read_text()) / (1e6 if sys.platform == "darwin" else 1e3)
        )
    name = f"parent's memory: {checks:,} checks / {checks // 10:,}"
    report(name, peaks[1] / peaks[0], f"{peaks[1]:.1f} MB / {peaks[0]:.1f} MB", at_most=1.25)


def xdist(folder, checks):
    make_suite(folder / "suite", checks)
    os.chdir(folder)
    workers = usable_cores()
    own = best([*NEWGROUND, "test", "--folder", "suite", "-j", workers], repeat=1)
    through = best(
        [sys.executable, "-m", "pytest", "-q", "--newground", "suite", "-n", workers], repeat=1
    )
    os.chdir(folder.parent)
    detail = f"{through.seconds:.1f} s / {own.seconds:.1f} s"
    report(f"{checks:,} checks: pytest / command", through.seconds / own.seconds, detail, at_most=3)


SECTIONS = {each.__name__: each for each in (memory, xdist)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checks", type=int, default=10_000)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    run_sections(SECTIONS, arguments.sections, arguments.checks)
