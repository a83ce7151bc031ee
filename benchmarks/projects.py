"""What real projects bring: large instances, horizons, revisions, relations and properties.

python benchmarks/projects.py [SECTION]...
"""

import os
import random
import subprocess
import sys
from pathlib import Path

from measure import NEWGROUND, best, report, run_sections
from scaling import PYTEST, compare

CLINGO = [sys.executable, "-m", "clingo", "-q"]
PLAN = """#include <incmode>.
at(1,0).
#program step(t).
{ move(X,Y,t) : road(X,Y) } 1.
:- move(X,_,t), not at(X,t-1).
at(Y,t) :- move(_,Y,t).
%s
#program check(t).
:- query(t), goal(X), not at(X,t).
#show move/3.
"""
STAYING = (
    "at(X,t) :- at(X,t-1), not move(X,_,t).",
    "left(X,t) :- move(X,_,t). at(X,t) :- at(X,t-1), not left(X,t).",
)
COLOURING = """1 { colour(X,1..3) } 1 :- node(X).
%s
#minimize { 1,X : colour(X,3), X < 6 }.
#show colour/2.
"""
CLASHES = (
    ":- edge(X,Y), colour(X,C), colour(Y,C).",
    "clash(X,C) :- edge(X,Y), colour(Y,C). :- clash(X,C), colour(X,C).",
)


def write(folder, **texts):
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.lp").write_text(text)
    return [folder / f"{name}.lp" for name in texts]


def million_facts(folder):
    generator = random.Random(1)
    instance = "".join(f"edge({i},{generator.randrange(10**6)}).\n" for i in range(10**6))
    for label, shared in (("given", ""), ("and as many derived", "back(Y,X) :- edge(X,Y).")):
        left, right, facts = write(
            folder,
            left=shared + "{ on(1..4) }. hit(X) :- on(X), edge(X,Y).",
            right=shared + "{ on(1..4) }. out(X) :- edge(X,_), X < 5. hit(X) :- on(X), out(X).",
            facts=instance,
        )
        ours = best([*NEWGROUND, "check", left, right, facts], 2)
        theirs = best([*CLINGO, left, facts], 2, (0, 10, 30))
        for unit, a, b in (
            ("s", ours.seconds, theirs.seconds),
            ("MB", ours.megabytes, theirs.megabytes),
        ):
            name = f"a million facts, {label}: {unit}, ours / clingo"
            report(name, a / b, f"{a:.1f} / {b:.1f}", at_most=2)


def roads(n):
    steps = (1, 2, 7)
    return f"goal(9). road(X,(X+D)\\{n}) :- X = 0..{n - 1}, D = ({';'.join(map(str, steps))})."


def horizons(folder):
    files = write(folder, left=PLAN % STAYING[0], right=PLAN % STAYING[1], instance=roads(200))
    for n in (10, 40):
        every, last = (
            best([*NEWGROUND, "check", *files, "--steps", steps]) for steps in (f"0..{n}", f"{n}")
        )
        detail = f"{every.seconds:.2f} s / {last.seconds:.2f} s"
        name = f"horizons 0 to {n} / horizon {n} alone"
        report(name, every.seconds / last.seconds, detail, at_most=3)


def repository(folder, n):
    """A case whose encodings have changed since the commit, with an instance of size n."""
    graph = "".join(
        f"node({i}). edge({i},{(i + 1) % n}). edge({i},{(i + 3) % n}).\n" for i in range(n)
    )
    write(folder, encoding=COLOURING % CLASHES[0], instance=graph)
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "base"]):
        subprocess.run(["git", "-C", folder, *identity, *words], check=True)
    write(folder, encoding=COLOURING % CLASHES[1])
    write(
        folder / "other",
        old=COLOURING % CLASHES[0],
        breaker=":- not colour(0,1).",
        plan0=PLAN % STAYING[0],
        plan1=PLAN % STAYING[1],
        roads=roads(n // 10),
    )
    alone = folder / "other" / "alone"
    write(
        alone, encoding=COLOURING % CLASHES[0], instance=graph, one=":- colour(X,1), colour(X,2)."
    )
    (alone / "case.toml").write_text('modes = []\n[expect]\nproperties = "one.lp"\n')
    return folder


def tenfold(folder):
    def shell(*words):
        return lambda case: ["sh", "-c", 'cd "$0" && exec "$@"', case, *words]

    def command(line):
        return shell(*NEWGROUND, *line.split())

    def api(arguments):
        code = f"import newground; from pathlib import Path as P; assert newground.{arguments}"
        return shell(sys.executable, "-c", code)

    pair = "P('other/old.lp'), P('encoding.lp'), P('instance.lp')"
    breaking = "check other/old.lp encoding.lp instance.lp --right-with other/breaker.lp"
    features = {
        "revision, check": command("check HEAD:encoding.lp encoding.lp instance.lp"),
        "revision, test": command("test --folder . --base HEAD"),
        "revision, pytest": shell(*PYTEST, ".", "--newground-base", "HEAD"),
        "subset, check": command(f"{breaking} --relation subset"),
        "refinement, check": command(f"{breaking} --relation refinement"),
        "optimum, API": api(f"check({pair}, relation='optimum')"),
        "steps, check": command("check other/plan0.lp other/plan1.lp other/roads.lp --steps 0..8"),
        "steps, API": api(
            "check(P('other/plan0.lp'), P('other/plan1.lp'), P('other/roads.lp'), steps=8)"
        ),
        "property, test": command("test --folder other/alone"),
        "property, pytest": shell(*PYTEST, "other/alone"),
    }
    os.chdir(folder)  # away from this project's pytest settings
    cases = [repository(folder / str(n), n) for n in (2000, 20000)]
    for label, words in features.items():
        compare(label, *map(words, cases), 1)
    os.chdir(Path(__file__).parent)


SECTIONS = {each.__name__: each for each in (million_facts, horizons, tenfold)}

if __name__ == "__main__":
    run_sections(SECTIONS, sys.argv[1:])
