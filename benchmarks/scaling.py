"""How time and memory grow when an input grows tenfold. The target is at most twelvefold.

python benchmarks/scaling.py [SECTION]...
"""

import sys

from measure import NEWGROUND, best, report, run_sections


def many_facts(n):
    facts = "".join(f'item({i},"name {i}").\n' for i in range(n * 10))
    return facts + "{ on(1..3) }.", "hit(X) :- on(X), item(X,_).", "hit(X) :- item(X,N), on(X)."


def many_rules(n):
    def rules(body):
        return "".join(f"p{i}(X) :- {body.format(i % 3 + 1)}.\n" for i in range(n // 2))

    return "{ a(1..3) }.", rules("a(X), not a({})"), rules("not a({}), a(X)")


def wide_aggregate(n):
    instance = f"{{ a(1..{n}) }}."
    return instance, ":- #sum{ X : a(X) } > 500.", "b(X) :- a(X). :- not #sum{ X : b(X) } <= 500."


def long_cycle(n):
    instance = f"{{ e(X,X\\{n}+1) }} :- X = 1..{n}. r(1)."
    return instance, "r(Y) :- r(X), e(X,Y).", "s(1). s(Y) :- e(X,Y), s(X). r(X) :- s(X)."


def cycle_of_predicates(n):
    rules = [f"p{i} :- p{(i + 1) % (n // 2)}, on.\n" for i in range(n // 2)]
    return "{ on; start }. p0 :- start.", "".join(rules), "".join(reversed(rules))


def measure(label, command_for):
    small, large = (best(command_for(n), repeat=2) for n in (1000, 10_000))
    detail = f"{large.seconds:.2f} s / {small.seconds:.2f} s"
    report(f"{label}: time", large.seconds / small.seconds, detail, at_most=12)
    detail = f"{large.megabytes:.0f} MB / {small.megabytes:.0f} MB"
    report(f"{label}: memory", large.megabytes / small.megabytes, detail, at_most=12)


def section(shape):
    def run(folder):
        def files(n):
            paths = [folder / str(n) / f"{name}.lp" for name in ("instance", "encoding", "right")]
            paths[0].parent.mkdir(exist_ok=True)
            for path, text in zip(paths, shape(n), strict=True):
                path.write_text(text)
            return paths

        def test(n):
            return [
                *NEWGROUND,
                "test",
                "--folder",
                files(n)[0].parent,
                "--mode",
                "rewriting-witness",
            ]

        name = shape.__name__.replace("_", " ")
        measure(f"{name}, check", lambda n: [*NEWGROUND, "check", *files(n)[1:], files(n)[0]])
        measure(f"{name}, rewrite", lambda n: [*NEWGROUND, "rewrite", *files(n)[:2]])
        if shape in (many_facts, cycle_of_predicates):  # decoupled, the others grow as n^2
            measure(f"{name}, test", test)

    return run


def many_instances(folder):
    def check(n):
        (instances := folder / str(n)).mkdir()
        for i in range(n // 10):
            (instances / f"{i}.lp").write_text(f"d(1..{i % 5 + 1}). k({i}).")
        (folder / "left.lp").write_text("{ a(X) } :- d(X).")
        (folder / "right.lp").write_text("a(X) :- d(X), not not a(X).")
        return [*NEWGROUND, "check", folder / "left.lp", folder / "right.lp", instances]

    measure("many instances, check", check)


SHAPES = (many_facts, many_rules, wide_aggregate, long_cycle, cycle_of_predicates)
SECTIONS = {shape.__name__: section(shape) for shape in SHAPES} | {"many_instances": many_instances}

if __name__ == "__main__":
    run_sections(SECTIONS, sys.argv[1:])
