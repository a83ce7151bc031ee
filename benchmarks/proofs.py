"""How many edits of real encodings `newground prove` settles for all instances, and how fast.

    python benchmarks/proofs.py FOLDER [--timeout SECONDS] [ENCODING]...

FOLDER has a folder for each encoding, with `original.lp`, the instances `small.lp` and `large.lp`,
and edits under `equivalent/` and `different/`, filed by their verdict on those instances.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from measure import NEWGROUND, missed, report, run

VERDICTS = {0: "proved", 1: "refuted", 2: "error", 3: "undecided"}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("encodings", nargs="*", metavar="ENCODING")
    parser.add_argument("--timeout", type=float, default=10, metavar="SECONDS")
    arguments = parser.parse_args()
    edits = [
        edit
        for name in arguments.encodings or ["*"]
        for kind in ("equivalent", "different")
        for edit in sorted(arguments.folder.glob(f"{name}/{kind}/*.lp"))
    ]
    if not edits:
        parser.error(f"{arguments.folder} has no edit")
    counts = Counter()
    for edit in edits:
        home, kind = edit.parent.parent, edit.parent.name
        like = [word for name in ("small.lp", "large.lp") for word in ("--like", home / name)]
        command = ["prove", home / "original.lp", edit, *like, "--timeout", arguments.timeout]
        result = run([*NEWGROUND, *command])
        verdict = VERDICTS.get(result.code, "error")
        print(f"{home.name + '/' + edit.stem:40} {kind:11} {verdict:10} {result.seconds:5.2f} s")
        counts.update([kind, (kind, verdict), (kind, verdict, result.seconds < 1)])

    def share(name, part, whole, at_least):
        detail = f"{counts[part]} of {counts[whole]}"
        if counts[whole]:
            report(name, counts[part] / counts[whole], detail, at_least=at_least)

    proved = "equivalent", "proved"
    share("equivalent edits: proved", proved, "equivalent", 0.55)
    share("proofs: within a second", (*proved, True), proved, 0.5)
    share("different edits: refuted", ("different", "refuted"), "different", 1)
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
