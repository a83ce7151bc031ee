"""How fast and how small the rewriter's output is, against gringo and PyPI's newground 3.

    python benchmarks/rewriting.py --clingo PATH --peer PATH [SECTION]...

The peer is the `newground` command of a throwaway venv. It needs `gringo` beside `clingo`.
"""

import argparse
import random
import subprocess
import time
from pathlib import Path

from measure import NEWGROUND, ROOT, best, report, run, run_sections

SCALABLE = ROOT / "newground" / "scalable"
DENSE = ("triangle", "four-clique", "corner", "open-square", "diamond")
FORMS = {"marked": (True, False), "no marker": (False, False), "by rules": (False, True)}
SOLVING = (
    ("four-clique", 40, 0),
    ("triangle", 120, 0),
    ("corner", 120, 0),
    ("triangle", 20, 0),
    ("triangle", 20, 40),
    ("triangle", 20, 60),
)
FULLY = [*NEWGROUND, "rewrite", "--mode", "rewrite-aggregates-ground-fully", "--output", "aspif"]


def on_complete_digraph(folder, name, n, marked=True, by_rules=False):
    edges = (f"edge({a},{b}).\n" for a in range(1, n + 1) for b in range(1, n + 1) if a != b)
    if by_rules:
        edges = [f"vertex(1..{n}).\nedge(A,B) :- vertex(A), vertex(B), A != B.\n"]
    encoding = (SCALABLE / name / "encoding.lp").read_text()
    path = folder / f"{name}-{n}-{marked}.lp"
    path.write_text(
        "".join(edges) + (encoding if marked else encoding.replace("#program rules.", ""))
    )
    return path


def gringo(tools):
    return Path(tools.clingo).with_name("gringo")


def dense(folder, tools):
    for n in (120, 400):
        for name in DENSE:
            for form, (marked, by_rules) in FORMS.items():
                target = 2 if marked and n == 120 else 1.5
                path = on_complete_digraph(folder, name, n, marked, by_rules)
                peer = [tools.peer, "--sota-grounder-path", gringo(tools), path]
                repeat = 5 if n == 120 else 2
                ours, theirs = best([*FULLY, path], repeat), best(peer, repeat, (0, -9), cap=60)
                label = f"{name}, n = {n}, {form}"
                over = "over " if theirs.code else ""
                detail = f"{over}{theirs.seconds:.2f} s / {ours.seconds:.2f} s"
                report(f"{label}: time, peer / ours", theirs.seconds / ours.seconds, detail, target)
                if theirs.code == 0:
                    detail = f"{ours.size / 1e6:.1f} MB / {theirs.size / 1e6:.1f} MB"
                    report(
                        f"{label}: size, ours / peer", ours.size / theirs.size, detail, at_most=1.1
                    )


def recursive(folder, tools):
    path = on_complete_digraph(folder, "recursive", 40, marked=False)
    ours, theirs = best([*FULLY, path], 1), best([gringo(tools), path], 1)
    detail = f"{theirs.size / 1e6:.1f} MB / {ours.size / 1e6:.1f} MB"
    report("recursive, n = 40: size, gringo / ours", theirs.size / ours.size, detail, at_least=10)


def facts(folder, tools):
    generator = random.Random(1)
    instance = folder / "facts.lp"
    edges = (
        f"edge({generator.randrange(600)},{generator.randrange(600)}).\n" for _ in range(50_000)
    )
    labels = (f'label({i},"n{i}",f({i % 7})).\n' for i in range(250_000))
    instance.write_text("".join([*edges, *labels]))
    baseline = best([gringo(tools), instance]).seconds
    marked = SCALABLE / "triangle" / "encoding.lp"
    unmarked = folder / "unmarked.lp"
    unmarked.write_text(marked.read_text().replace("#program rules.", ""))
    for label, encoding in (("marked", marked), ("no marker", unmarked)):
        ours = best([*NEWGROUND, "rewrite", instance, encoding]).seconds
        detail = f"{ours:.2f} s / {baseline:.2f} s"
        report(f"300,000 facts, {label}: time, ours / gringo", ours / baseline, detail, at_most=2)


def ordinary(folder, tools):
    programs = [
        [pair / "large.lp", pair / side]
        for pair in sorted(ROOT.glob("benchmarks/pairs/*/*/"))
        for side in ("left.lp", "right.lp")
    ]
    for case in sorted(ROOT.glob("regression_tests/*/50?_test")):
        programs += ([instance, *case.glob("encoding*")] for instance in case.glob("instance*"))
    ratios = {
        f"{files[1].parent.name}/{files[1].name}": run([*FULLY, *files]).size
        / run([gringo(tools), *files]).size
        for files in programs
    }
    worst = max(ratios, key=ratios.get)
    label = f"{len(programs)} ordinary programs: worst size, ours / gringo"
    report(label, ratios[worst], worst, at_most=1.1)


def solving(folder, tools):
    """Seconds to a first answer set, grounding included. There is no target."""

    def first_answer_set(command):
        start = time.perf_counter()
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as grounder:
            solver = [tools.clingo, "--mode=clasp", "-q", "--time-limit=20"]
            code = subprocess.run(solver, stdin=grounder.stdout, capture_output=True).returncode
            grounder.kill()
        return time.perf_counter() - start, "" if code in (10, 20, 30) else "over "

    # With many edges demanded, the dense rule is what makes the search hard.
    for name, n, edges in SOLVING:
        path = on_complete_digraph(folder, name, n)
        path.write_text(f":- #count{{ X,Y : f(X,Y) }} < {edges}.\n{path.read_text()}")
        plain = folder / "plain.lp"
        plain.write_text(path.read_text().replace("#program rules.", ""))
        ours, theirs = first_answer_set([*FULLY, path]), first_answer_set([gringo(tools), plain])
        detail = f"{theirs[1]}{theirs[0]:.2f} s / {ours[1]}{ours[0]:.2f} s"
        report(
            f"{name}, n = {n}, {edges} edges or more: gringo / ours", theirs[0] / ours[0], detail
        )


SECTIONS = {each.__name__: each for each in (dense, recursive, facts, ordinary, solving)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clingo", required=True, help="the native binary")
    parser.add_argument("--peer", help="for the section `dense`")
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    run_sections(SECTIONS, arguments.sections, arguments)
