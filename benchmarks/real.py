"""How fast real edits of real encodings are decided, against grounding the two sides.

    python benchmarks/real.py FOLDER [--only WORD]... [-- OPTIONS FOR CHECK]

FOLDER has a folder for each problem, with `original.lp`, the instance `large.lp`, and edits of the
original in `equivalent/` and `different/`. The floor is two Python processes, one after the other,
that only ground the two sides.
"""

import argparse
import sys
from pathlib import Path
from statistics import geometric_mean

from measure import NEWGROUND, missed, report, run

TIMEOUT = 15
GROUND = """import sys, clingo
control = clingo.Control(["--warn=none"])
for path in sys.argv[1:]:
    control.load(path)
control.ground([("base", [])])
"""
EXIT_CODES = {"equivalent": 0, "different": 1}


def fastest(command, repeat):
    runs = [run(command, cap=2 * TIMEOUT)]
    while len(runs) < repeat and runs[0].seconds < TIMEOUT / 3:
        runs.append(run(command, cap=2 * TIMEOUT))
    return min(runs)


def ratio_to_floor(edit, repeat, options):
    """None if the edit is not decided. A wrong verdict ends the benchmark."""
    problem = edit.parent.parent
    original, instance = problem / "original.lp", problem / "large.lp"
    grounding = ([sys.executable, "-c", GROUND, side, instance] for side in (original, edit))
    floor = sum(fastest(command, repeat).seconds for command in grounding)
    check = [*NEWGROUND, "check", original, edit, instance, "--timeout", TIMEOUT, *options]
    ours, name = fastest(check, repeat), f"{problem.name}/{edit.stem}"
    if ours.code == 3:
        print(f"{name:58} undecided", flush=True)
        return None
    if ours.code != EXIT_CODES[edit.parent.name]:
        sys.exit(f"{name}: exit code {ours.code}, though it is {edit.parent.name}")
    report(name, ours.seconds / floor, f"{ours.seconds:.2f} s / {floor:.2f} s", at_most=15)
    return ours.seconds / floor


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", action="append", help="edits with this in their path")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("options", nargs="*")
    arguments = parser.parse_intermixed_args()
    edits = sorted(e for kind in EXIT_CODES for e in arguments.folder.glob(f"*/{kind}/*.lp"))
    edits = [e for e in edits if any(word in str(e) for word in arguments.only or [""])]
    if not edits:
        sys.exit(f"no edits in {arguments.folder}")
    ratios = [ratio_to_floor(edit, arguments.repeat, arguments.options) for edit in edits]
    decided = [ratio for ratio in ratios if ratio is not None]
    report("decided", len(decided) / len(edits), f"{len(decided)} of {len(edits)}", at_least=0.88)
    if decided:
        report("ours / floor, geometric mean", geometric_mean(decided), "", at_most=4)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
