"""How fast `newground search` is, against anthem-cx on the same pairs and up to the same size.

    python benchmarks/search.py --peer PATH [PAIR]...

PATH is the `anthem-cx` program, installed in a virtual environment of its own.
"""

import argparse
import subprocess
import sys
from functools import partial

from measure import NEWGROUND, ROOT, best, report, run_sections

REPEAT = 7
PAIRS = {  # the largest size, and whether the programs differ
    "hamiltonian": (8, False),
    "colouring": (8, False),
    "degree": (8, False),
    "closure": (6, False),
    "inertia": (8, False),
    "frame": (8, False),
    "moves": (8, False),
    "paths": (8, False),
    "route": (10, False),
    "acyclic": (7, False),
    "queens": (0, True),
    "board": (0, True),
    "subtours": (8, True),
    "loops": (8, True),
}


def compare(name, _folder, peer):
    size, differs = PAIRS[name]
    folder = ROOT / "benchmarks" / "search_pairs" / name
    left, right, guide = (folder / file for file in ("left.lp", "right.lp", "guide.ug"))
    theirs = [peer, left, right, guide, "--max", str(size)]
    assumed = [path for path in [folder / "assume.lp"] if path.exists()]
    theirs += (word for path in assumed for word in ("--assumptions", path))
    # The peer exits 0 whatever it finds.
    answer = subprocess.run(theirs, capture_output=True, text=True, check=True).stdout
    if ("Found a counterexample" if differs else "No counterexample") not in answer:
        sys.exit(f"{name}: the peer answers otherwise: {answer}")
    ours = [*NEWGROUND, "search", left, right, "--guide", guide, "--max-size", size]
    ours += (word for path in assumed for word in ("--assume", path))
    # In turns, so that a busy spell of the machine slows both.
    runs = [(best(theirs, 1), best(ours, 1, (int(differs),))) for _ in range(REPEAT)]
    baseline, seconds = (min(own).seconds for own in zip(*runs, strict=True))
    report(
        f"{name}, {'different' if differs else f'up to size {size}'}: anthem-cx / search",
        baseline / seconds,
        f"{baseline:.2f} s / {seconds:.2f} s",
        at_least=5 if baseline > 1 else 1,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", required=True, metavar="PATH")
    parser.add_argument("pairs", nargs="*", metavar="PAIR", help=", ".join(PAIRS))
    arguments = parser.parse_args()
    if unknown := set(arguments.pairs) - PAIRS.keys():
        parser.error(f"no pair {min(unknown)}")
    run_sections({name: partial(compare, name) for name in PAIRS}, arguments.pairs, arguments.peer)
