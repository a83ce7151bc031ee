"""How fast checks are, against the plain recipe: for each check, one after the other, two native
`clingo 0 --project` processes on programs already rewritten, and their output compared as sets.

    python benchmarks/checking.py --clingo PATH [SECTION]...
"""

import argparse
import json
import os
import subprocess
import time
import timeit

import clingo
from measure import NEWGROUND, ROOT, best, report, run, run_sections

import newground

CAP = 10
ENGINES = ("auto", "enumerate", "prove")


def answer_sets(binary, files, cap):
    command = [binary, "0", "--project", "--opt-mode=ignore", "-V0", *files]
    output = subprocess.run(command, capture_output=True, timeout=cap, check=False).stdout
    return {frozenset(line.split()) for line in output.splitlines()[:-1]}


def recipe(binary, pairs, cap=600):
    """Seconds for all pairs, and how many of them differ."""
    start = time.perf_counter()
    differing = sum(answer_sets(binary, a, cap) != answer_sets(binary, b, cap) for a, b in pairs)
    return time.perf_counter() - start, differing


def compare_engines(name, command, expect=(0,), cap=CAP):
    """The time of `auto`, after setting it against the better engine."""
    times = {"auto": best(command, expect=expect).seconds}
    for engine in ENGINES[1:]:
        patience = min(cap, 2 * times["auto"] + 1)
        first = run([*command, "--engine", engine], cap=patience)
        if first.code in expect:
            times[engine] = min(first, best([*command, "--engine", engine], 2, expect)).seconds
    better = (
        min(times[engine] for engine in ENGINES[1:] if engine in times) if len(times) > 1 else None
    )
    detail = ", ".join(f"{engine} {seconds:.2f} s" for engine, seconds in times.items())
    if better:
        report(f"{name}: auto / better engine", times["auto"] / better, detail, at_most=1.5)
    return times["auto"]


def suite(folder, binary, name, selection, target):
    command = [*NEWGROUND, "test", *selection]
    best([*command, "--keep", folder, "--json", folder / "results.json"], repeat=1)
    results = json.loads((folder / "results.json").read_text())["results"]
    checked = [result["files"] for result in results if result["verdict"] != "skipped"]
    baseline, differing = recipe(binary, [([f["left"]], [f["right"]]) for f in checked])
    ours = compare_engines(name, command, cap=120)
    detail = f"{len(checked)} checks, {baseline:.1f} s / {ours:.2f} s; {differing} differ"
    report(f"{name}: recipe / ours", baseline / ours, detail, at_least=target)


def small(folder, binary):
    selection = ["--folder", ROOT / "regression_tests", "--select", "200-414"]
    suite(folder, binary, "small cases, all modes", selection, 3)


def experiments(folder, binary):
    selection = ["--folder", ROOT / "regression_tests", "--select", "114-120"]
    suite(folder, binary, "experiments, all modes", selection, 10)


def pairs(_, binary):
    for pair in sorted(ROOT.glob("benchmarks/pairs/*/*/")):
        left, right, instance = (pair / f"{name}.lp" for name in ("left", "right", "large"))
        command = [*NEWGROUND, "check", left, right, instance, "--timeout", CAP]
        ours = compare_engines(pair.name, command, expect=(int(pair.parent.name == "different"),))
        # Without printing: in the time allowed, the recipe's output would fill the memory.
        count = [binary, "0", "--project", "--opt-mode=ignore", "-q", instance]
        baseline = run([*count, left], cap=CAP).seconds
        baseline += run([*count, right], cap=CAP - baseline).seconds if baseline < CAP else 0
        detail = f"{'over ' * (baseline >= CAP)}{min(baseline, CAP):.1f} s / {ours:.2f} s"
        report(f"{pair.name}: listing alone / ours", min(baseline, CAP) / ours, detail)


def write_pair(folder, left, right):
    (folder / "left.lp").write_text(left)
    (folder / "right.lp").write_text(right)
    return folder / "left.lp", folder / "right.lp"


def million(folder, binary):
    left, right = write_pair(
        folder,
        "{ in(1..20) }.",
        "in(X) :- X = 1..20, not out(X). out(X) :- X = 1..20, not in(X). #show in/1.",
    )
    command = [*NEWGROUND, "check", left, right]
    ours = best([*command, "--engine", "enumerate"], repeat=2)
    limited = run([*command, "--engine", "enumerate", "--memory", 280])
    baseline, _ = recipe(binary, [([left], [right])])
    detail = f"{baseline:.1f} s / {ours.seconds:.1f} s"
    report("a million answer sets: recipe / enumerate", baseline / ours.seconds, detail, at_least=1)
    megabytes = ours.megabytes if limited.code == 0 else float("inf")
    report("a million answer sets: MB", megabytes, "and passes under --memory 280", at_most=300)
    compare_engines("a million answer sets", command)


def large_ground(folder, binary):
    instance = "step(1..50000). { on(1..4) }.\n"
    left, right = write_pair(
        folder,
        instance + "p(X) :- step(X), on(X\\4+1). q(X) :- step(X), not p(X), not on(X\\3+1).",
        instance + "p(X) :- step(X), on(Y), Y = X\\4+1.\n"
        "q(X) :- step(X), not on(X\\4+1), not on(X\\3+1).",
    )
    ours = compare_engines("100,000 rules", [*NEWGROUND, "check", left, right])
    baseline = min(recipe(binary, [([left], [right])])[0] for _ in range(3))
    detail = f"{baseline:.2f} s / {ours:.2f} s"
    report("100,000 rules: recipe / ours", baseline / ours, detail, at_least=1)


def one_core(folder, binary):
    """As on a busy machine, where the two engines take time from each other."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        selection = ["--folder", ROOT / "regression_tests", "--select", "114-120", "-j", 1]
        compare_engines("one core, experiments", [*NEWGROUND, "test", *selection], cap=120)
        pairs(folder, binary)
    finally:
        os.sched_setaffinity(0, cores)


def api(*_):
    instance = "d(1..4). { a(X) } :- d(X)."
    sides = ("ok :- #count{ X : a(X) } >= 2.", "ok :- a(X), a(Y), X < Y.")

    def plain():
        for side in sides:
            control = clingo.Control(["0", "--project"])
            control.add(instance + side)
            control.ground([("base", [])])
            control.solve(on_model=lambda model: model.symbols(shown=True))

    def ours():
        newground.assert_equivalent(*sides, instance)

    own, total = (min(timeit.repeat(each, number=200, repeat=7)) * 5 for each in (plain, ours))
    report("a small check: API / clingo", total / own, f"{total:.2f} ms / {own:.2f} ms", at_most=3)


SECTIONS = {
    each.__name__: each
    for each in (small, experiments, pairs, million, large_ground, one_core, api)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clingo", default="clingo", help="the native binary")
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    run_sections(SECTIONS, arguments.sections, arguments.clingo)
