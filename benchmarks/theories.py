"""How fast job-shop encodings for clingo-dl are compared, against clingo-dl's first schedule.

python benchmarks/theories.py [SECTION]...
"""

import random
import sys

from measure import NEWGROUND, best, report, run_sections

ORIGINAL = """
task(J,S) :- op(J,S,_,_).
&diff{ 0-(J,S) } <= 0 :- task(J,S).
&diff{ (J,S)-0 } <= H-D :- op(J,S,_,D), horizon(H).
&diff{ (J,S)-(J,S+1) } <= -D :- op(J,S,_,D), task(J,S+1).
{ first(J,S,K,T) } :- op(J,S,M,_), op(K,T,M,_), J < K.
&diff{ (J,S)-(K,T) } <= -D :- first(J,S,K,T), op(J,S,_,D).
&diff{ (K,T)-(J,S) } <= -D :- op(J,S,M,_), op(K,T,M,D), J < K, not first(J,S,K,T).
#show first/4.
"""
# One rule for all precedences. Only a job's first step has a release, and its last a deadline.
REFACTORED = """
lasts((J,S),D) :- op(J,S,_,D).
rivals(J,S,K,T) :- op(J,S,M,_), op(K,T,M,_), J < K.
{ first(J,S,K,T) } :- rivals(J,S,K,T).
before((J,S),(J,S+1)) :- op(J,S,_,_), op(J,S+1,_,_).
before((J,S),(K,T)) :- first(J,S,K,T).
before((K,T),(J,S)) :- rivals(J,S,K,T), not first(J,S,K,T).
&diff{ B-A } >= D :- before(A,B), lasts(A,D).
&diff{ (J,1) } >= 0 :- op(J,1,_,_).
&diff{ (J,S)+D } <= H :- op(J,S,_,D), not op(J,S+1,_,_), horizon(H).
#show first/4.
"""
PRECEDENCE = "&diff{ B-A } >= D :- before(A,B), lasts(A,D)."
EDITS = {
    "refactored": (REFACTORED, 0),
    "with variables for the ends": (
        REFACTORED.replace(
            PRECEDENCE, "&diff{ end(A)-A } = D :- lasts(A,D). &diff{ B } >= end(A) :- before(A,B)."
        ),
        0,
    ),
    "off by one": (REFACTORED.replace("B-A } >= D", "B-A } > D"), 1),
    "off by one on one machine": (
        REFACTORED + "&diff{ (K,T)-(J,S) } > D :- first(J,S,K,T), op(J,S,1,D).",
        1,
    ),
}


def instance(jobs, machines):
    """Each job visits each machine once. The horizon is twice the longest job or machine."""
    dice = random.Random(1)
    facts = [
        (job, step, machine, dice.randint(1, 99))
        for job in range(1, jobs + 1)
        for step, machine in enumerate(dice.sample(range(1, machines + 1), machines), 1)
    ]
    loads = (sum(f[3] for f in facts if f[i] == key[i]) for key in facts for i in (0, 2))
    return "".join(f"op{fact}.\n" for fact in facts) + f"horizon({2 * max(loads)}).\n"


def shop(folder, jobs, machines, repeat):
    left, right, facts = (folder / name for name in ("left.lp", "right.lp", "instance.lp"))
    left.write_text(ORIGINAL)
    facts.write_text(instance(jobs, machines))
    baseline = best([sys.executable, "-m", "clingodl", left, facts], repeat, (0, 10)).seconds
    for name, (text, code) in EDITS.items():
        right.write_text(text)
        command = [*NEWGROUND, "check", left, right, facts, "--timeout", 600]
        seconds = best(command, repeat, (code,)).seconds
        detail = f"{seconds:.2f} s / {baseline:.2f} s"
        report(f"{jobs} x {machines}, {name}: ours / clingo-dl", seconds / baseline, detail)


if __name__ == "__main__":
    sections = {
        "small": lambda folder: shop(folder, 10, 10, 3),
        "large": lambda folder: shop(folder, 20, 50, 1),
    }
    run_sections(sections, sys.argv[1:])
