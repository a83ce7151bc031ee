"""How time and memory grow when an input grows tenfold.

The target is at most twelvefold, or more in step with a ground program that grows faster.

python benchmarks/scaling.py [SECTION]...
"""

import os
import sys
from functools import partial
from pathlib import Path

from measure import NEWGROUND, best, report, run_sections
from shapes import SHAPES, long_cycle, many_facts, wide_aggregate

PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--newground"]
API = """import newground, os, sys
from pathlib import Path
os.chdir(sys.argv[1])
left, right, instance = map(Path, ("encoding.lp", "right.lp", "instance.lp"))
"""
WITNESS, RS = "rewriting-witness", "aggregates-rs"
OPTIONS = {
    WITNESS: ["--cyclic-strategy", "witness", "--foundedness-strategy", "guess"],
    RS: ["--mode", "rewrite-aggregates-no-ground", "--aggregate-strategy", "RS"],
}
# What `search` varies, and what a wrong program or rewriter loses.
EXTRA = "\n{ flag }. seen(X) :- given(X).\n"


def write_case(folder, shape, n):
    case = folder / str(n)
    case.mkdir(exist_ok=True)
    instance, left, right = shape(n)
    files = {
        "instance": instance + "\ngiven(1).",
        "encoding": left + EXTRA,
        "right": right + EXTRA,
        "wrong": right + EXTRA + ":- flag.",
        "marked": "#program rules.\n" + left,
        "whole-left": instance + left + EXTRA,
        "whole-right": instance + right + EXTRA,
    }
    for name, text in files.items():
        (case / f"{name}.lp").write_text(text)
    return case


def command(*words):
    """`{}` stands for the case's folder."""
    return lambda case: [str(word).replace("{}", str(case)) for word in words]


def api(statement):
    return command(sys.executable, "-c", API + statement, "{}")


def newground(line):
    return command(*NEWGROUND, *line.split())


CHECK = "check {}/encoding.lp {}/%s.lp {}/instance.lp"
SHRINK = ["--rewriter", "sed s/{.flag.}/flag/", "--out", "{}/../out"]
FEATURES = {
    "check": newground(CHECK % "right"),
    "check, different": newground(CHECK % "wrong"),
    "check --engine prove": newground(CHECK % "right" + " --engine prove"),
    "API check": api("assert newground.check(left, right, instance)"),
    "rewrite": newground("rewrite {}/instance.lp {}/encoding.lp"),
    "API rewrite": api(f"newground.rewrite(instance.read_text() + left.read_text(), {WITNESS!r})"),
    "search": newground(
        "search {}/whole-left.lp {}/whole-right.lp --input given/1 --max-size 2 --timeout 300"
    ),
    "shrink": command(*NEWGROUND, "shrink", "{}", *SHRINK),
    "profile": newground("profile --folder {} --mode aggregates-ra"),
}


def compare(label, small, large, repeat=2, growth=10.0):
    """`growth` is that of the ground program."""
    expect = (1,) if "different" in label or "shrink" in label else (0,)
    small, large = (best(each, repeat, expect) for each in (small, large))
    most = round(1.2 * max(growth, 10))
    detail = f"{large.seconds:.2f} s / {small.seconds:.2f} s"
    report(f"{label}: time", large.seconds / small.seconds, detail, at_most=most)
    detail = f"{large.megabytes:.0f} MB / {small.megabytes:.0f} MB"
    report(f"{label}: memory", large.megabytes / small.megabytes, detail, at_most=most)


def ground_growth(cases, mode):
    rewrite = newground("rewrite {}/instance.lp {}/marked.lp --output aspif")
    small, large = (best([*rewrite(case), *OPTIONS[mode]], 1).size for case in cases)
    return large / small


def one_shape(shape, folder):
    os.chdir(folder)  # away from this project's pytest settings
    name = shape.__name__.replace("_", " ")
    cases = [write_case(folder, shape, n) for n in (300, 3000)]
    for feature, words in FEATURES.items():
        compare(f"{name}, {feature}", *map(words, cases), 1 if feature == "search" else 2)
    if shape in (many_facts, wide_aggregate, long_cycle):  # more rules would be more mutants
        compare(f"{name}, mutate", *map(newground("mutate --folder {} --max-size 0"), cases), 1)
    for mode in (WITNESS, RS):
        if (shape, mode) in ((long_cycle, WITNESS), (wide_aggregate, RS)):  # these grow as n^2
            cases = [write_case(folder, shape, n) for n in (20, 200)]
        growth = ground_growth(cases, mode)
        for feature, words in (
            ("test", newground(f"test --folder {{}} --mode {mode} --timeout 300")),
            ("pytest", command(*PYTEST, "{}", "--newground-mode", mode)),
        ):
            compare(f"{name}, {feature} {mode}", *map(words, cases), 1, growth)
    os.chdir(Path(__file__).parent)


def many_instances(folder):
    os.chdir(folder)
    cases = [folder / str(n) for n in (100, 1000)]
    for case in cases:
        (case / "instances").mkdir(parents=True)
        for i in range(int(case.name)):
            (case / "instances" / f"{i}.lp").write_text(f"d(1..{i % 5 + 1}). k({i}).")
        (case / "encoding.lp").write_text("{ a(X) } :- d(X). :- #count{ X : a(X) } > 2.")
        (case / "right.lp").write_text("{ a(X) : d(X) } 2.")
    each = "assert all(newground.check(left, right, p) for p in Path('instances').iterdir())"
    for feature, words in {
        "check": newground("check {}/encoding.lp {}/right.lp {}/instances"),
        "API check": api(each),
        "test": newground("test --folder {} --json {}/results.json"),
        "report": newground("report {}/results.json --html {}/r.html --junit {}/r.xml"),
        "pytest": command(*PYTEST, "{}", "--newground-mode", RS),
        "mutate": newground("mutate --folder {}"),
    }.items():
        compare(f"many instances, {feature}", *map(words, cases), 1)
    os.chdir(Path(__file__).parent)


def many_programs(folder):
    runs = (newground(f"fuzz --count {count} --out {{}}")(folder) for count in (30, 300))
    compare("many programs, fuzz", *runs, 1)


SECTIONS = {shape.__name__: partial(one_shape, shape) for shape in SHAPES}
SECTIONS |= {each.__name__: each for each in (many_instances, many_programs)}

if __name__ == "__main__":
    run_sections(SECTIONS, sys.argv[1:])
