import os
import random
import select
import signal
import subprocess
import sys
import time
from itertools import combinations
from pathlib import Path

import clingo
import pytest

from newground.errors import NewgroundError
from newground.execute.jobs import Session
from newground.explore.search.problem import Finding, Problem
from newground.explore.search.reading import read_guide
from newground.explore.search.searcher import Searcher
from newground.options import Comparison
from newground.reading import read
from newground.solver.parsing import parse_signature

KEEP = "{ keep(X,Y) } :- edge(X,Y).\n"
PAIRWISE = KEEP + ":- keep(X,Y), keep(X,Z), Y < Z.\n"
COUNTED = KEEP + ":- edge(X,_), #count{ Y : keep(X,Y) } > 1.\n"
LOOPS_FORGOTTEN = KEEP + ":- edge(X,_), #count{ Y : keep(X,Y), X != Y } > 1.\n"
ENDLESS = "d(X,0) :- edge(X,_). d(Y,N+1) :- d(X,N), edge(X,Y)."


def find(left, right, inputs, assume=None, size=3, values=(), **comparison):
    problem = Problem(
        read(left),
        read(right),
        Comparison(**comparison),
        tuple(map(parse_signature, inputs.split())),
        assume and read(assume, name="assume.lp"),
        max_size=size,
        values=values,
    )
    searcher = Searcher(problem)
    searcher.resume(Finding(), Session())
    return searcher.search(ends=float("inf"))


def smallest(*arguments, **options):
    finding = find(*arguments, **options)
    assert finding.failure is None
    assert finding.is_smallest or finding.instance is None
    return None if finding.instance is None else " ".join(finding.instance.facts)


@pytest.mark.parametrize(
    ("left", "right", "inputs", "expected"),
    [
        ("a.", "b.", "", ""),
        ("q :- p(X), p(Y), X < Y.", "q :- p(X), p(Y), X != Y.", "p/1", None),
        ("q :- #count{X : p(X)} > 2.", "q :- #count{X : p(X)} > 3.", "p/1", "p(1) p(2) p(3)"),
        ("q(X) :- p(X), X != red.", "q(X) :- p(X).", "p/1", "p(red)"),
        ('q :- p("a b").', ":- p(X), X != X.", "p/1", 'p("a b")'),
        ("q(X) :- p(X), X >= 18.", "q(X) :- p(X), X > 18.", "p/1", "p(18)"),
        ("q(X) :- p(X), X < 1.", ":- p(X), X != X.", "p/1", "p(0)"),
        ("#const k=7. q :- p(k).", ":- p(X), X != X.", "p/1", "p(7)"),
        ("q :- #sum{X : p(X)} >= 0.", "q :- #sum+{X : p(X)} >= 0.", "p/1", "p(-1)"),
        ("q(R) :- c(A), A = (R,C).", "q(R) :- c((R,R)).", "c/1", ("c((1,2))", "c((2,1))")),
        ("{a}. :~ a, p(X). [1]", "{a}. :~ a, p(X). [1,X]", "p/1", "p(1) p(2)"),
        ("a;b :- p(X).", "a :- p(X), not b. b :- p(X), not a.", "p/1", None),
        (
            "a;b :- p. a :- b, r. b :- a, r.",
            "1{a;b}1 :- p. a :- b, r. b :- a, r.",
            "p/0 r/0",
            "p r",
        ),
        ("q(X) :- -p(X).", "q(X) :- -p(X), X != 2.", "-p/1", "-p(2)"),
        ("a :- #sum{1 : a; 1,X : p(X)} >= 1.", "a :- p(X).", "p/1", None),
        ("a :- #count{a : a; X : p(X)} >= 1.", "{a}. :- not a, p(X).", "p/1", ""),
        # Given and derived atoms of one predicate are told apart.
        ("{p(1)}. q :- p(2).", "{p(1)}. q :- p(2), p(1).", "p/1", "p(2)"),
        ("{p}.", "{p}. :- not p.", "p/0", ""),
        ("p :- r. :- p, not r.", "p :- r.", "p/0 r/0", "p"),
        # With chosen inputs, gringo would declare these externals for every instance.
        ("#external x : p(X). [true]", "x :- p(X).", "p/1", "p(1)"),
        ("#external x : p(X). [true]", "x.", "p/1", ""),
        ("#external p. [free]", "{p}.", "p/0", ""),
        ("{a}. #edge (X,Y) : e(X,Y), a.", "{a}. :- a, e(X,X).", "e/2", "e(1,2) e(2,1)"),
        # Without #show of the inputs, different instances must not cover for each other.
        ("q :- p. #show q/0.", "q :- not p. #show q/0.", "p/0", ""),
        ("q :- p. #show q/0.", "r :- p. q :- r.", "p/0", None),
        ("#show. #show 1 : p.", "#show. #show 1 : not p.", "p/0", ""),
    ],
)
def test_smallest_instance(left, right, inputs, expected):
    allowed = expected if isinstance(expected, tuple) else (expected,)
    assert smallest(left, right, inputs) in allowed


def test_each_instance_has_its_own_optimum():
    left = "{a}. :~ a. [1] :~ p(X). [5,X]"
    assert smallest(left, "{a}. :~ a. [2] :- p(X), X != X.", "p/1", costs="optimal") is None
    assert smallest(left, "{a}. :~ a, not p(1). [1] :~ p(1). [5]", "p/1", costs="optimal") == "p(1)"


def test_further_values():
    pair = 'q :- p(X), "a" < X, X < "b".', ":- p(X), X != X."
    assert smallest(*pair, "p/1") is None
    assert smallest(*pair, "p/1", values=('"ab"',)) == 'p("ab")'


def answer_sets(text):
    control = clingo.Control(["0", "--eq=0"], logger=lambda *_: None)
    control.add(text)
    control.ground()
    with control.solve(yield_=True) as models:
        return {frozenset(model.symbols(shown=True)) for model in models}


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_trying_every_instance(seed):
    rng = random.Random(seed)
    heads = ["a(X)", "b(X)", "{a(X)}", "a(X);b(X)", "p(X)", ""]
    literals = ["a(X)", "not a(X)", "not b(X)", "p(X)", "not p(X)", "X < Y", "2 {a(Z) : p(Z)}"]

    def rule():
        return f"{rng.choice(heads)} :- e(X,Y), {', '.join(rng.sample(literals, 2))}."

    common = rule() + rule() + "#show a/1. :- p(X), not p(X)."
    left, right = common + rule(), common + rule()
    atoms = ["p(1)", "p(2)", "e(1,1)", "e(1,2)", "e(2,1)", "e(2,2)"]

    def differ(facts):
        instance = "".join(f"{fact}." for fact in facts)
        return answer_sets(instance + left) != answer_sets(instance + right)

    def size(facts):
        return len(set("".join(facts)) & set("12")), len(facts)

    instances = (facts for n in range(7) for facts in combinations(atoms, n))
    expected = next(filter(differ, sorted(instances, key=size)), None)
    found = find(left, right, "p/1 e/2", size=2).instance
    found = found and found.facts
    assert found is None if expected is None else differ(found) and size(found) == size(expected)


def test_assumptions_have_helpers_of_their_own():
    no_loops = "keep(X) :- edge(X,X). :- keep(X)."
    assert smallest(PAIRWISE, LOOPS_FORGOTTEN, "edge/2", no_loops) is None
    assert smallest("q :- p(X).", "q :- p(X), not r.", "p/1", "r. :- not r.") is None


def test_the_smallest_instance_stays_valid():
    symmetric = ":- edge(X,Y), not edge(Y,X)."
    found = smallest(PAIRWISE, LOOPS_FORGOTTEN, "edge/2", symmetric)
    assert found in ("edge(1,1) edge(1,2) edge(2,1)", "edge(1,2) edge(2,1) edge(2,2)")


def test_assumptions_see_constants_and_only_the_given_facts():
    assert (
        smallest("#const n=2. q :- p(X).", ":- p(X), X != X.", "p/1", ":- p(X), X != n.") == "p(2)"
    )
    assert smallest("p(1). q :- p(2).", "p(1).", "p/1", ":- p(1).") == "p(2)"


def test_assumptions_can_make_grounding_finite():
    assert smallest(ENDLESS, ENDLESS, "edge/2", ":- edge(X,Y), X >= Y.") is None


@pytest.mark.parametrize(
    ("assume", "cause"),
    [
        (":- keep(X,X).", "assume.lp:1: keep/2 is neither an input"),
        (":~ edge(X,Y). [1]", "without directives"),
        (":- not edge(X,X).", "unsafe"),
    ],
)
def test_bad_assumptions(assume, cause):
    with pytest.raises(NewgroundError) as raised:
        find(PAIRWISE, COUNTED, "edge/2", assume)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("old", "new", "instance"),
    [("W*12 > 240", "W*12 >= 240", "w(20)"), ("900 < -W*9", "900 <= -W*9", "w(-100)")],
)
def test_a_scaled_threshold_is_reached(old, new, instance):
    assert smallest(f"big :- w(W), {old}.", f"big :- w(W), {new}.", "w/1") == instance


@pytest.mark.parametrize(
    ("shared", "old", "new", "instance"),
    [
        ("limit(10).", "limit(M), X > M", "limit(M), X > M, X != 11", "p(11)"),
        (
            "limit(10;20).",
            "limit(M), X > M",
            "limit(M), X > M, X < 0",
            ("p(11)", "p(19)", "p(20)", "p(21)"),
        ),
        ("base(10). limit(B*3) :- base(B).", "limit(M), X > M", "limit(M), X >= M", "p(30)"),
        ("base(8;9). limit(B*7) :- base(B).", "limit(M), X < M", "limit(M), X <= M", "p(63)"),
        ("limit(-240).", "limit(M), X*12 > M", "limit(M), X*12 >= M", "p(-20)"),
        ("special(40).", "special(X+1)", "special(X+1), X < X", "p(39)"),
        ("", "X = 10..12", "X = (10;12)", "p(11)"),
        ("", "X != 1, X != 2", "X > 2", "p(0)"),
        ("known(1;2;3).", "known(X)", "X = X", ("p(0)", "p(4)")),
    ],
)
def test_a_bound_from_another_rule_is_reached(shared, old, new, instance):
    found = smallest(*(f"{shared} q :- p(X), {body}." for body in (old, new)), "p/1")
    assert found in (instance if isinstance(instance, tuple) else (instance,))


@pytest.mark.parametrize(
    "text",
    [r"start(2). q(X) :- p(X), start(M), X > M, 12\(X-M) = 0.", r"q(X) :- p(X), X > 1\0."],
)
def test_a_remainder_by_zero_is_no_value(text):
    assert smallest(text, text, "p/1") is None


def test_a_table_adds_only_its_extremes_and_only_if_it_is_read():
    text = "slot(T*15) :- T = 0..9. unread(T*1000) :- slot(T). q :- p(X), slot(X)."
    integers = set(find(text, text, "p/1").covered.sorts[0].integers)
    assert {0, 135} <= integers
    assert integers.isdisjoint({30, 120, 135_000})


def test_a_parameter_of_a_part_is_no_value():
    program = "#program step(t). q(X,t) :- p(X)."
    assert find(program, program, "p/1", parts=("step(1)",)).covered.sorts[0].terms == ()


TABLE = "".join(f"price(c{i},{3 * i})." for i in range(300))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("P > 450", "P >= 450", "p(c150,c150,c150)"),
        ("P > 450", "P > 450, X != c217", "p(c217,c217,c217)"),
        ("P > 450, Y = Z", "P > 450, Z = Y", None),
    ],
)
def test_a_long_table_gives_the_rows_that_matter(old, new, expected):
    rule = "q :- p(X,Y,Z), price(X,P), price(Y,_), price(Z,_), {}."
    found = smallest(TABLE + rule.format(old), TABLE + rule.format(new), "p/3")
    assert found is None if expected is None else found.startswith(expected[:7])


def test_a_changed_row_of_a_table_is_reached():
    rule = "q(P) :- p(X), price(X,P). #show q/1."
    assert smallest(TABLE + rule, TABLE.replace("(c99,297)", "(c99,1)") + rule, "p/1") == "p(c99)"


def test_a_very_long_table_is_sampled():
    table = "".join(f"w(c{i},{i}).\n" for i in range(3000))
    rule = "q(X) :- p(X), w(X,W), W > {}."
    assert smallest(table + rule.format(5), table + rule.format(5000), "p/1") in (
        "p(c2998)",
        "p(c2999)",
    )


def test_each_argument_has_its_own_values():
    text = "old(P) :- age(P,A), A > 64. red(P) :- wears(P,red)."
    sorts = find(text, text, "age/2 wears/2", size=2).covered.sorts
    assert [(each.integers, each.terms) for each in sorts] == [
        ((1, 2), ()),
        ((1, 2, 63, 64, 65), ()),
        ((1, 2), ()),
        ((1, 2), ("red",)),
    ]


@pytest.mark.parametrize(
    ("left", "right", "inputs", "facts"),
    [
        ("q :- #count{ X : p(X); X : r(X) } > 1.", "q :- 2 { p(X); r(X) }.", "p/1 r/1", 2),
        (":~ p(X). [1,X] :~ r(X). [1,X]", ":~ p(X). [1] :~ r(X). [1]", "p/1 r/1", 2),
        ("q :- e(X,Y), e(Y,Z), e(Z,X), X != Y, Y != Z, X != Z.", "q :- e(X,X), X != X.", "e/2", 3),
        ("q :- e(X,Y), not p(X), p(Y).", "q :- e(X,X), X != X, p(X).", "e/2 p/1", 2),
    ],
)
def test_no_instance_is_lost_among_its_renamings(left, right, inputs, facts):
    assert len(smallest(left, right, inputs).split()) == facts


def test_assumptions_may_derive_facts():
    closed = "edge(Y,X) :- edge(X,Y). edge(7,8)."
    assert smallest("q :- edge(X,Y).", "q :- edge(X,Y), edge(Y,X).", "edge/2", closed) is None
    assert smallest("q :- edge(8,_).", ":- edge(X,X).", "edge/2", closed) == "edge(7,8) edge(8,7)"


def test_the_default_size_follows_a_bound_from_another_rule():
    text = "most(9). {{ in(X) }} :- d(X). :- most(M), #count{{ X : in(X) }} {} M."
    assert len(smallest(text.format(">"), text.format(">="), "d/1", size=None).split()) == 9


@pytest.mark.parametrize(
    ("relation", "right", "expected"),
    [
        ("subset", "{ a } :- p(X), X != 3.", None),
        ("superset", "{ a } :- p(X), X != 3.", "p(3)"),
        ("optimum", "a :- p(X). :~ p(X), X = 4. [1]", "p(4)"),
        ("refinement", "a :- p(X).", None),
        ("refinement", "a :- p(X). :- p(2).", "p(2)"),
    ],
)
def test_relations(relation, right, expected):
    assert smallest("{ a } :- p(X).", right, "p/1", relation=relation) == expected


def test_a_forgotten_input_is_named():
    (warning,) = find("q :- p, r.", "q :- r.", "p/0").warnings
    assert "r/0 is neither an input" in warning


def test_guide(write):
    text = "% a comment.\ninput: n -> integer. input: p/2.\noutput:\n -q/1.\nassumption: n > 0.\n"
    guide = read_guide(write("g.ug", text), ["n=3"], [])
    assert (guide.inputs, guide.outputs) == ([("p", 2)], [("-q", 1)])
    assert len(guide.warnings) == 1
    assert "g.ug:5: not honoured: assumption: n > 0." in guide.warnings[0]


@pytest.mark.parametrize(
    ("text", "constants", "cause"),
    [
        ("input: n -> symbol.", [], "-c n=VALUE"),
        ("input: n -> integer.", ["n=a"], "declared as integer"),
        ("input: p/x.", [], "not a predicate"),
        ("input p/2.", [], "write it like"),
    ],
)
def test_bad_guide(write, text, constants, cause):
    with pytest.raises(NewgroundError, match=f"g.ug:1: .*{cause}"):
        read_guide(write("g.ug", text), constants, [read("p(1..n).")])


@pytest.fixture
def run(cli, write):
    def run(left, right, *options):
        write("l.lp", left), write("r.lp", right)
        return cli("search", "l.lp", "r.lp", *options)

    return run


def test_the_instance_replays(run, cli, write):
    write("g.ug", "input: edge/2. input: n -> integer. output: keep/2. assumption: n > 0.")
    right = LOOPS_FORGOTTEN.replace("> 1", "> n")
    found = run(PAIRWISE, right, "--guide", "g.ug", "-c", "n=1", "--out", "i.lp")
    assert found.returncode == 1
    assert "smallest instance: edge(" in found.stdout
    assert "rejects it at l.lp:2" in found.stdout
    assert "g.ug:1: not honoured: assumption" in found.stderr
    assert cli(*found.stdout.split("again: newground")[1].split()).returncode == 1


@pytest.mark.parametrize("command", ["search", "prove"])
@pytest.mark.parametrize("line", ["#defined q/1.", "#project q/1.", "#heuristic q(1). [1,true]"])
def test_a_predicate_that_is_only_declared_is_compared(cli, write, command, line):
    write("l.lp", f"a :- p(X). {line}"), write("r.lp", "a :- p(X). q(X) :- p(X).")
    assert cli(command, "l.lp", "r.lp", "--input", "p/1").returncode == 1


def test_no_difference_names_the_bound(run, tmp_path):
    found = run(PAIRWISE, COUNTED, "--input", "edge/2", "--max-size", "4", "--out", "i.lp")
    assert found.returncode == 0
    assert "up to size 4, on any instance of edge/2 over the integers 1..4" in found.stdout
    assert not (tmp_path / "i.lp").exists()


@pytest.mark.parametrize("size", [5, 6, 7])
def test_no_size_is_lost_where_sizes_are_skipped(run, size):
    left = f"q :- #count{{ X : p(X) }} >= {size}."
    found = run(left, "q :- p(X), X != X.", "--input", "p/1", "--max-size", "7")
    assert f"smallest instance: {' '.join(f'p({n + 1}).' for n in range(size))}\n" in found.stdout


def test_instances_go_one_by_one_if_a_choice_grounds_for_ever(run):
    rules = "n(1). n(X+1) :- n(X), not last(X), last(Y), Y > 0, Y < 9. q :- n({})."
    found = run(rules.format(2), rules.format(3), "--timeout", "4")
    assert "smallest instance: last(2).\n" in found.stdout


def test_an_open_constant_is_searched_and_named(run):
    found = run("p(1..n).", "p(X) :- X = 0..n, X > 0.", "--max-size", "3")
    assert found.stdout.startswith("no difference")
    assert "-1..3 for n" in found.stdout


@pytest.mark.parametrize("limit", [("--timeout", "0.7"), ("--memory", "40")])
def test_a_limit_is_no_pass(run, limit):
    found = run(ENDLESS, ENDLESS, "--input", "edge/2", *limit)
    assert found.returncode == 3
    assert "after size 0: the " in found.stdout
    assert f"raise it with {limit[0]}" in found.stdout
    assert "no difference up to size 0" in found.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            ["--input", "egde/2"],
            "neither program has the input egde/2; no input or rule gives edge/2",
        ),
        (["--input", "edge/2", "--assume", "never.lp"], "admit no instance"),
        (["--input", "edge/2", "--out", "l.lp"], "reads the file"),
        (["--input", "edge/2", "--value", "X"], "--value X"),
        (["--guide", "missing.ug"], "cannot read"),
    ],
)
def test_bad_usage(run, write, options, cause):
    write("never.lp", ":- edge(X,Y). :- not edge(1,1).")
    found = run(PAIRWISE, COUNTED, *options)
    assert found.returncode == 2
    assert cause in found.stdout + found.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_worker_ends_with_the_command(write, number, code):
    path = write("p.lp", ENDLESS)
    command = [sys.executable, "-m", "newground", "search", path, path, "--input", "edge/2"]
    with subprocess.Popen([*command, "--timeout", "20"], stderr=subprocess.PIPE) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while not (child := children.read_text().strip()):
            assert process.poll() is None
            time.sleep(0.02)
        handle = os.pidfd_open(int(child))
        time.sleep(0.2)
        process.send_signal(number)
        assert process.wait() == code
    assert select.select([handle], [], [], 20)[0]
    os.close(handle)
