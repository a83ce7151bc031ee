"""The expected verdicts follow from the rules by hand; each difference is confirmed by clingo."""

import sys

import pytest
from proof_soundness import answer_sets, campaign, rules

import newground
from newground.explore.search.problem import Domain, Finding, Problem
from newground.explore.search.verdicts import of_proof
from newground.firstorder.claims import LEFT, Claim
from newground.firstorder.proof import EFFORTS, Proof
from newground.solver.parsing import parse
from newground.syntax.rules import Signature

CHOICE = "{ in(X) } :- n(X).\n"
COVER = CHOICE + ":- e(X,Y), n(X), n(Y), not in(X), not in(Y).\n"
LOOSE_COVER = CHOICE + ":- e(X,Y), not in(X), not in(Y).\n"
REACH = "{ use(X,Y) } :- e(X,Y). r(X) :- s(X). #show use/2. #show r/1.\n"
CLOSURE = "path(X,Y) :- e(X,Y).\npath(X,Z) :- {}.\n"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("q(X+1) :- p(X), X > 0.", "q(Y) :- p(Y-1), Y >= 2."),
        ("q(X/2) :- p(X), X < 0.", "q(0-(0-X)/2) :- p(X), X < 0."),
        ("q(X) :- p(f(X,_)).", "q(X) :- p(T), T = f(X,Y)."),
        ("q(1..N) :- p(N).", "q(X+1) :- p(N), X = 0..N-1."),
        ("q(X,(a;b)) :- p(X).", "q(X,a) :- p(X). q(X,b) :- p(X)."),
        ("#const mode=fast. q(X) :- p(X), mode != slow.", "q(X) :- p(X)."),
        ("p(1..n).", "p(X) :- X = 0..n, X > 0."),
        ("#const k=2. q(X) :- p(X), X > k.", "q(X) :- p(X), X >= 3."),
        (CHOICE, "in(X) :- n(X), not out(X). out(X) :- n(X), not in(X)."),
        (CHOICE, "in(X); out(X) :- n(X)."),
        (CHOICE + "ok :- in(X) : n(X).", CHOICE + "miss :- n(X), not in(X). ok :- not miss."),
        (CHOICE + ":- 3 { in(X) }.", CHOICE + ":- in(X), in(Y), in(Z), X < Y, Y < Z."),
        (CHOICE + ":- 40 { in(X) }.", CHOICE + ":- #count{ Y : in(Y), n(Y) } > 39."),
        (
            CHOICE + ":- #sum{ W,X : in(X), w(X,W) } > 9.",
            CHOICE + "has(X,W) :- in(X), w(X,W). :- #sum{ V,Y : has(Y,V) } >= 10.",
        ),
        ("low(M) :- M = #min{ X : p(X) }, p(_).", "low(M) :- p(M), M <= X : p(X)."),
        (CHOICE + ":~ in(X), w(X,W). [W,X]", CHOICE + "c(X,W) :- in(X), w(X,W). :~ c(X,W). [W,X]"),
        (CHOICE + ":~ in(X), e(X,Y). [1,X,Y]", CHOICE + ":~ in(X), e(X,Y). [1,Y,X,edge]"),
        (REACH + "r(Y) :- r(X), use(X,Y).", REACH + "r(Y) :- r(X), use(X,Y), not s(Y)."),
        (
            "t(X) :- s(X). t(Y) :- t(X), e(X,Y). q :- t(1). #show q/0.",
            "u(X) :- s(X). u(Y) :- u(X), e(X,Y). q :- u(1). #show q/0.",
        ),
        ("h(X) :- p(X). q(X) :- h(X). #show q/1.", "h(f(X)) :- p(X). q(X) :- h(f(X)). #show q/1."),
        ("{ h(X) } :- n(X). in(X) :- h(X). #show in/1.", CHOICE + "#show in/1."),
        ("#external x(X) : n(X). q(X) :- x(X).", "#external x(X) : n(X). q(X) :- x(X), n(X)."),
        (CHOICE + "#show in/1.", "{ on(X) } :- n(X). in(X) :- on(X). #show. #show in(X) : on(X)."),
        ("q(X) :- p(X). -q(X) :- r(X).", "q(X) :- p(X), not r(X). -q(X) :- r(X). :- p(X), r(X)."),
        # These need an invariant.
        (
            "f(X) :- s(X). h(X,0) :- s(X). h(X,T) :- h(X,T-1), t(T), not off(X,T), f(X).",
            "f(X) :- s(X). h(X,0) :- s(X). h(X,T) :- h(X,T-1), t(T), not off(X,T).",
        ),
        (
            "a(X,0) :- s(X). b(X,T) :- a(X,T). a(X,T) :- b(X,T-1), t(T). q(X) :- b(X,_), s(X).",
            "a(X,0) :- s(X). b(X,T) :- a(X,T). a(X,T) :- b(X,T-1), t(T). q(X) :- b(X,_).",
        ),
        # An unchanged rule may use anything.
        (
            "a(1..X); b :- p(X). q(X) :- p(X), X > 1.",
            "a(1..X); b :- p(X). q(X) :- p(X), 1 < X.",
        ),
    ],
)
def test_proved(left, right):
    result = newground.prove(left, right)
    assert (result.verdict, result.engine) == ("equivalent", "first-order"), result.message


@pytest.mark.parametrize(
    ("left", "right", "options"),
    [
        ("q(X) :- p(X).", "q(X+0) :- p(X).", {}),
        ("q(X) :- p(X), X\\2 = 1.", "q(X) :- p(X), X\\2 != 0.", {}),
        ("q(X) :- p(X), X*X > 99, X < 0.", "q(X) :- p(X), X*X > 100, X < 0.", {}),
        ("a :- b. b :- a. a :- p(1).", "a :- not not b. b :- a. a :- p(1).", {}),
        ("#sum{ X : q(X) : p(X) } >= 0.", "{ q(X) : p(X) }. :- #sum{ X : q(X) } < 0.", {}),
        (CHOICE + ":~ in(X). [1,X]", CHOICE + ":~ in(X). [1]", {}),
        ("q(X) :- p(X). #show q/1.", "q(X) :- p(X). #show q/1. #show p/1.", {}),
        ("#const k=2. q(X) :- p(X), X > k.", "#const k=3. q(X) :- p(X), X > k.", {}),
        ("q(X) :- p(X), X < most.", "q(X) :- p(X), X <= most, X != most, X != -7.", {}),
        ("n(X) :- e(X). q(X) :- n(X).", "n(X) :- e(X). q(X) :- e(X).", {"inputs": "e/1,n/1"}),
        # gringo confuses the two local variables if they have one name.
        (
            "{ q(X) : d(X) } :- #count{ X : r(X) } > 0.",
            "{ q(X) : d(X) } :- #count{ Y : r(Y) } > 0.",
            {},
        ),
        ("#sum{ X : a; 1 : b } :- p(X).", "{ a } :- p(X), X+0 = X. { b } :- p(X).", {}),
        ("q(X) :- p(X).", "q(X) :- p(X). q(X); X != 0 :- q(Y).", {}),
        ("q(X) :- p(X), mode = 1.", "q(X) :- p(X), mode = 2.", {}),
        ("p(1..k). k. #show k/0.", "p(1..k). k. #show. #show k : k.", {}),
        ("{ a } :- p(X). #edge (X,X) : a, p(X).", "{ a } :- p(X).", {}),
    ],
)
def test_refuted(left, right, options):
    result = newground.prove(left, right, **options)
    assert result.verdict == "different", result.message
    assert answer_sets(left + result.counterexample) != answer_sets(right + result.counterexample)


def test_a_choice_that_loses_an_element_may_confuse_local_variables():
    pair = [f"{{ q(X) : d(X); t(1/0) }} :- #count{{ {v} : r({v}) }} > 0." for v in "XY"]
    assert answer_sets(pair[0] + "d(1). r(2).") != answer_sets(pair[1] + "d(1). r(2).")
    assert not newground.prove(*pair, max_size=2)


def test_a_proof_holds_whatever_a_very_long_table_says():
    table = "".join(f"w(c{i},{i}).\n" for i in range(3000))
    old, new = (f"{table}q(X) :- p(X), w(X,W), {body}." for body in ("W > 3", "W >= 4"))
    assert newground.prove(old, new).verdict == "equivalent"
    assert not newground.prove(old, new.replace("W >= 4", "W >= 5"), max_size=1, timeout=5)


def test_an_input_that_is_also_derived():
    left, right = "n(X) :- e(X). q(X) :- n(X).", "n(X) :- e(X). q(X) :- e(X)."
    assert newground.prove(left, right)
    assert newground.prove(left, right, inputs="e/1,n/1", assume=":- n(X), not e(X).")


def test_externals_take_every_value_unless_declared():
    pair = "#external x. q(X) :- p(X), x.", "#external x. q(X) :- p(X), X != X."
    assert newground.prove(*pair).verdict == "different"
    assert newground.prove(*pair, externals="declared").verdict == "equivalent"
    released = pair[0].replace("x.", "x. [release]", 1)
    assert newground.prove(pair[0], released).verdict == "different"


def test_a_constraint_can_keep_a_derived_atom_external():
    common = "#external x. [true] x :- b. { b } :- p(1). "
    pair = common + ":- b.", common + ":- b, x. :- b, not x."
    assert answer_sets(pair[0] + "p(1).") != answer_sets(pair[1] + "p(1).")
    assert newground.prove(*pair).verdict == "different"
    assert newground.prove(*pair, externals="declared").verdict == "different"
    given = "#external x(1..3). x(X) :- p(X). q(X) :- x(X), "
    assert newground.prove(given + "X > 1.", given + "1 < X.").verdict == "equivalent"


def test_relations_and_costs():
    fewer = CHOICE + ":- in(X), in(Y), X < Y."
    assert newground.prove(CHOICE, fewer, relation="subset").verdict == "holds"
    assert newground.prove(CHOICE, fewer, relation="superset").verdict == "different"
    assert newground.prove(CHOICE, CHOICE + ":~ in(X). [1,X]", costs="ignore")
    # Each answer set of the right is one of the left, but not its cheapest.
    cheap = "{ h } :- n(X). :~ h. [-1] #show."
    assert newground.prove(cheap, cheap + ":- h.", relation="subset").verdict == "different"


def test_a_subset_is_proved_if_what_is_shown_decides_the_cost():
    left = CHOICE + "c(X) :- n(X), not in(X). :~ c(X). [1,X] #show in/1."
    assert newground.prove(left, left + ":- in(X), e(X,X).", relation="subset").verdict == "holds"
    # The term makes the atom look true, whatever it costs.
    left = "{ a } :- n(X). :~ a. [-1] #show a/0. #show a : n(X)."
    assert newground.prove(left, left + ":- a.", relation="subset").verdict == "different"
    left = "#external x. [free] :~ x, n(X). [-1] #show."
    result = newground.prove(left, left + ":- x.", relation="subset", externals="declared")
    assert result.verdict == "different"


@pytest.mark.parametrize(
    ("common", "added", "expected"),
    [
        (CHOICE, ":- in(X).", True),
        (CHOICE, ":- in(X), in(Y), X < Y.", True),
        (CHOICE, ":- in(X), n(Y), Y < X, not in(Y).", True),
        (CHOICE + "{ b }. :~ b. [1]", ":- in(X).", True),
        (CHOICE + ":- not in(_).", ":- in(X).", False),
        (CHOICE + ":~ in(X). [-1,X]", ":- in(X).", False),
        (CHOICE + "#edge (X,X) : n(X), not in(X).", ":- in(X).", False),
        (CHOICE, ":- n(1).", False),
    ],
)
def test_a_refinement_needs_only_some_answer_set_of_each_cost(common, added, expected):
    claim = Claim(
        (rules(common), rules(common + added)),
        inputs=frozenset([Signature("n", 1)]),
        compared=frozenset([Signature("in", 1), Signature("b", 0)]),
        only_costs=(LEFT,),
    )
    assert Proof(claim).attempt(EFFORTS[:2]).is_proof == expected


def test_induction_is_undecided_with_its_rules():
    pair = CLOSURE.format("path(X,Y), e(Y,Z)"), CLOSURE.format("e(X,Y), path(Y,Z)")
    result = newground.prove(*pair, max_size=3, timeout=2)
    assert result.verdict == "undecided"
    assert "no difference up to size 3" in result.message
    assert "left:2: not proved" in result.message
    assert "right:2: not proved" in result.message


@pytest.mark.parametrize(
    ("left", "right", "reason"),
    [
        ("a(X+1); b :- p(X).", "a(1+X); b :- p(X).", "left:1: cannot model arithmetic"),
        (
            "{ p(X) } :- d(X). #external x(X) : p(X).",
            "{ p(X) : d(X) }. #external x(X) : p(X).",
            "left:1: cannot model this #external",
        ),
    ],
)
def test_what_has_no_formula_is_named(left, right, reason):
    result = newground.prove(left, right, max_size=2, timeout=5)
    assert result.verdict == "undecided"
    assert reason in result.message


@pytest.mark.skipif(sys.platform != "linux", reason="other systems may ignore the limit")
def test_too_little_memory_for_z3_is_named(cli, write):
    sides = write("l.lp", "q(X) :- p(X), X > 1."), write("r.lp", "q(X) :- p(X), 1 < X.")
    run = cli("prove", *sides, "--memory", "20")
    assert run.returncode == 3
    assert "l.lp:1: not proved within the memory limit" in run.stdout


def test_equal_calls_may_reach_different_scripts():
    side = "#script (python)\ndef f(x): return {}\n#end.\nq(@f(X)) :- p(X)."
    pair = side.format("x"), side.format("[x, x]")
    assert newground.prove(*pair).verdict == "error"
    assert newground.prove(*pair, allow_scripts=True, max_size=1).verdict == "undecided"


@pytest.mark.parametrize(
    ("left", "options", "cause"),
    [
        ("q(X) :- not p(X).", {}, "unsafe"),
        ("q(X) :- p(X). r(Y) :- p(n+1).", {}, "unsafe"),
        ("#include <incmode>. q(X) :- p(X).", {}, "incremental"),
        ("#program step(t). q(X) :- p(X).", {}, "would not be grounded"),
        ("#theory t { d {}; &a/0 : d, any }. q(X) :- p(X), &a {}.", {}, "theory atoms"),
        ("q(X) :- p(X).", {"project": "r/1"}, "neither program has the predicate r/1"),
        ("q(X) :- p(X), X > 3.", {"assume": ":- p(X). :- not p(1)."}, "admit no instance"),
        ("q(X) :- p(X).", {"strong": True, "inputs": "p/1"}, "--strong"),
        ("q(X) :- p(X).", {"like": "% nothing"}, "needs an instance with facts"),
    ],
)
def test_refused(left, options, cause):
    result = newground.prove(left, "q(X) :- p(X).", **options)
    assert result.verdict == "error"
    assert cause in result.message


def test_a_misspelt_constant_is_named():
    result = newground.prove("#const k=1. p(k).", "p(1).", constants={"kk": 2})
    assert result.warnings == ["-c kk=2: neither program uses the constant kk"]


def test_learnt_assumptions_can_be_given_back():
    like = ["n(1..3). e(1,2). e(2,3).", "n(a;b). e(b,a). e(a,a)."]
    result = newground.prove(COVER, LOOSE_COVER, like=like)
    assert [each.partition("  %")[0] for each in result.assumptions] == [
        ":- e(X,_), not n(X).",
        ":- e(_,X), not n(X).",
    ]
    assert newground.prove(COVER, LOOSE_COVER, assume="\n".join(result.assumptions))
    assert newground.prove(COVER, LOOSE_COVER, like=[*like, "n(1). e(1,2)."]).verdict == "different"


@pytest.mark.parametrize(
    ("like", "old", "new", "meaning"),
    [
        ("p(1,2). p(-2,2).", "X = X", "X+0 = X", "argument 1 of p/2 has only integers"),
        ("p(1,a). p(4,b).", "X >= 0", "X = X", "argument 1 of p/2 is positive"),
        ("p(1,a). p(2,a).", "p(X,Z), Y != Z", "X != X", "no two facts agree in argument 1 of p/2"),
        ("p(a,b). p(b,a). p(c,c).", "p(Y,X)", "X = X", "p/2 is symmetric"),
        ("p(a,b). p(a,c).", "X != Y", "X = X", "arguments 1 and 2 of p/2 differ"),
        ("p(f(1),1). p(f(a),1).", "X = f(_)", "X = X", "argument 1 of p/2 has the form f(_)"),
        ("p(1..4,a).", "X+0 > 1, p(X-1,_)", "X+0 > 1", "argument 1 of p/2 has no gaps from 1 on"),
    ],
)
def test_what_is_learnt(like, old, new, meaning):
    result = newground.prove(*(f"q(X,Y) :- p(X,Y), {body}." for body in (old, new)), like=like)
    assert result.verdict == "equivalent", result.message
    assert [each.partition("% ")[2] for each in result.assumptions] == [meaning]
    assert answer_sets(like + "\n".join(result.assumptions))


def test_a_parameter_is_learnt_to_be_a_bound():
    pair = "q(X) :- n(X), size(_).", "q(X) :- n(X), size(N), X <= N."
    result = newground.prove(*pair, like=["n(1..3). size(3).", "n(2;5). size(9)."])
    assert result.assumptions == [":- n(X), size(Y), X > Y.  % n/1 is at most size/1"]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("a :- not b. b :- b. #show a/0.", "a. #show a/0."),
        ("q(X) :- p(X).", "h(X) :- p(X). q(X) :- h(X)."),
        ("p(X); q(X) :- d(X).", "p(X) :- d(X), not q(X). q(X) :- d(X), not p(X)."),
        ("{ p(X) } :- d(X). q(X) :- p(X).", "{ p(X) } :- d(X). q(X) :- p(X), d(X)."),
    ],
)
def test_a_separating_program(left, right):
    assert newground.prove(left, right)
    added = newground.prove(left, right, strong=True).counterexample
    assert answer_sets(left + added) != answer_sets(right + added)


def test_the_command_writes_reports_and_takes_more_files(cli, write):
    (
        write("l.lp", CHOICE + "#show in/1."),
        write("r.lp", "{ on(X) } :- n(X)."),
        write("i/a.lp", "n(1)."),
    )
    write("map.lp", "in(X) :- on(X).")
    run = cli("prove", "l.lp", "r.lp", "--right-with", "map.lp", "--like", "i", "--json", "-")
    assert (run.returncode, run.results[0]["verdict"]) == (0, "equivalent")
    run = cli("prove", "l.lp", "r.lp", "--out", "found.lp")
    assert run.returncode == 1
    assert cli(*run.stdout.split("again: newground")[1].split()).returncode == 1
    assert cli("prove", "l.lp", "r.lp", "--scheduler", "x").returncode == 2


@pytest.mark.parametrize(("strong", "least"), [(False, 40), (True, 22)])
def test_no_false_proof(strong, least):
    counts, false = campaign(range(120), strong)
    assert false == []
    assert counts["edits proved"] >= least
    assert counts["near misses proved"] < counts["near misses"] / 2


@pytest.mark.parametrize("option", [["--steps", "3"], ["--theory", "dl"]])
def test_the_command_refuses_steps_and_theories(cli, write, option):
    program = write("p.lp", "q(X) :- p(X).")
    run = cli("prove", program, program, *option)
    assert run.returncode == 2 and option[0] in run.stdout + run.stderr


@pytest.mark.parametrize("relation", ["refinement", "optimum"])
def test_a_relation_of_optima_is_proved_or_refuted(relation):
    left = CHOICE + "{ b }. :~ in(X). [1,X]"
    assert newground.prove(left, left + ":- b.", relation=relation).verdict == "holds"
    wrong = left + ":- n(X), not in(X)."
    assert newground.prove(left, wrong, relation=relation).verdict == "different"


def test_instances_that_count_from_zero_are_searched():
    like = "t(0..5)."
    result = newground.prove(
        "{ q(X) } :- t(X).", "{ q(X) } :- t(X), X != 7.", like=[like], max_size=8
    )
    assert "t(7)." in result.counterexample
    result = newground.prove("{ q(X) } :- t(X).", "{ q(X) : t(X) } 1.", like=[like])
    assert sorted(result.counterexample.split()) == ["t(0).", "t(1)."]


def test_learnt_assumptions_that_the_search_cannot_meet_are_no_error():
    program, finding = parse("p(1)."), Finding(covered=Domain(1), is_complete=True)
    assert of_proof(Problem(program, program, like=(program,)), finding).verdict == "undecided"
    assert of_proof(Problem(program, program, assumptions=program), finding).verdict == "error"


def test_a_captured_variable_is_searched_as_gringo_grounds_it():
    rule = "{ q(X) : d(X); t(1/0) } :- #count{ %s : r(%s) } > 0."
    assert newground.prove(rule % ("X", "X"), rule % ("Y", "Y")).verdict == "different"
