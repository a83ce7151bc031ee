"""Both engines against the definition of stable models, and the proof where listing cannot go.

NEWGROUND_RANDOM_PAIRS=21250 runs the long comparison.
"""

import os

import pytest
from conftest import ROOT
from random_pairs import random_pair
from reference import best_costs

import newground
from newground.equivalence.proof.circuit import Circuit
from newground.explore.generator import generate

PAIRS = int(os.environ.get("NEWGROUND_RANDOM_PAIRS", "1000"))
CHUNK = 250
ENGINES = ("enumerate", "prove")


@pytest.mark.parametrize("first", range(0, PAIRS, CHUNK))
def test_engines_agree_with_the_definition(first):
    verdicts = []
    for seed in range(first, first + CHUNK):
        left, right, visible = random_pair(seed)
        expected = {"left": best_costs(left, visible), "right": best_costs(right, visible)}
        verdict = "equivalent" if expected["left"] == expected["right"] else "different"
        shows = "".join(f"#show {name}/0." for name in visible)
        shows += "".join(f"#defined {name}/0." for name in "abcdeuvwxyz")
        options = {"externals": "declared", "explain": False}
        results = [
            newground.check(left + shows, right + shows, engine=e, **options) for e in ENGINES
        ]
        verdicts.append(verdict)
        for engine, result in zip(ENGINES, results, strict=True):
            assert (result.verdict, result.engine) == (verdict, engine), (seed, result.message)
            if result.witness:
                atoms = frozenset(result.witness.atoms)
                assert atoms in expected[result.witness.only_in], seed
                assert expected["left"].get(atoms) != expected["right"].get(atoms), seed
            for side, count in result.answer_sets.items():
                assert count in (None, len(expected[side])), seed
    assert min(map(verdicts.count, ("equivalent", "different"))) > CHUNK // 5


@pytest.mark.parametrize("first", range(0, PAIRS // 25, 20))
def test_engines_agree_on_programs_with_variables(first):
    """The right side is a decoupled variant, which may lack a statement."""
    verdicts = set()
    for index in range(first, first + 20):
        program = generate(12, index)
        variant = program.encoding.split("\n", index % 2)[-1]
        right = newground.rewrite(
            f"{program.instance}\n#program rules.\n{variant}", "rewriting-witness"
        )
        left = f"{program.instance}\n{program.encoding}"
        listed, proved = (newground.check(left, right, engine=e, explain=False) for e in ENGINES)
        assert listed.verdict == proved.verdict, index
        assert listed.verdict == "equivalent" or index % 2, index
        verdicts.add(listed.verdict)
    assert {"equivalent", "different"} <= verdicts


@pytest.mark.parametrize("engine", ["prove", "auto"])
@pytest.mark.parametrize("fault", [KeyError, OverflowError, ZeroDivisionError])
def test_a_fault_in_the_proof_is_loud(engine, fault, monkeypatch):
    def broken(*_):
        raise fault

    monkeypatch.setattr(Circuit, "__init__", broken)
    with pytest.raises(fault):
        newground.check("{ a(1..99) }.", "{ a(1..99) }. :- a(1), a(2), 99 { a(X) }.", engine=engine)


@pytest.mark.parametrize(("bound", "verdict"), [(">", "equivalent"), (">=", "different")])
def test_a_decoupled_knapsack_is_decided(bound, verdict):
    items = "".join(f"item({i},{5 + i * 37 % 83},{5 + i * 53 % 79})." for i in range(80))
    rules = """{ in(I) } :- item(I,_,_). :~ in(I), item(I,_,V). [-V,I]
        :- cap(C), #sum{ W,I : in(I), item(I,W,_) } %s C."""
    right = newground.rewrite([items + "cap(1500).", rules % bound], "rewriting-witness")
    assert (
        newground.check(items + "cap(1500)." + rules % ">", right, timeout=100).verdict == verdict
    )


GRAPHS = r"node(1..30). { k(X,Y,1..2) } :- node(X), node(Y), (X*7+Y*3) \ 5 < 2. r(1)."


@pytest.mark.parametrize("shows", ["", "#show k/3. :- node(X), not r(X)."], ids=["shown", "hidden"])
@pytest.mark.parametrize(
    ("right", "verdict"),
    [
        ("u(X,Y) :- k(X,Y,V). r(Y) :- r(X), u(X,Y).", "equivalent"),
        ("s(X,Y) :- r(X), k(X,Y,V). r(Y) :- s(X,Y).", "equivalent"),
        ("r(Y) :- node(Y), #count{ X : r(X), k(X,Y,V) } >= 1.", "equivalent"),
        ("s(X,Y) :- r(X), k(X,Y,V), (X,Y,V) != (30,30-5,2). r(Y) :- s(X,Y).", "different"),
        ("s(X,Y) :- r(X), k(X,Y,V). r(Y) :- s(X,Y). r(7) :- not not r(7), k(2,4,1).", "different"),
    ],
)
def test_a_restructured_recursion_is_decided(right, verdict, shows):
    left = "r(Y) :- r(X), k(X,Y,V)."
    assert newground.check(left, right, GRAPHS + shows, timeout=100).verdict == verdict


@pytest.mark.parametrize(("also", "verdict"), [("X < Y", "equivalent"), ("X+1 < Y", "different")])
def test_a_hidden_saturation_with_a_helper_is_decided(also, verdict):
    uncolourable = """{ e(X,Y) } :- X = 1..16, Y = 1..16, X < Y. #show e/2.
        c(X,1); c(X,2); c(X,3) :- X = 1..16. c(1..16,1..3) :- bad. :- not bad."""
    left = "bad :- e(X,Y), c(X,C), c(Y,C)."
    right = f"same(X,Y) :- c(X,C), c(Y,C), {also}. bad :- e(X,Y), same(X,Y)."
    assert newground.check(left, right, uncolourable, timeout=100).verdict == verdict


@pytest.mark.parametrize(("most", "verdict"), [(1, "equivalent"), (2, "different")])
def test_costs_under_other_tuples_are_decided(most, verdict):
    moves = f"{{ move(1..4,1..3,T) }} 1 :- T = 1..59. {{ move(1..4,1..3,60) }} {most}."
    left, right = ":~ move(D,P,T). [1,T]", "moved(D,T) :- move(D,P,T). :~ moved(D,T). [1,D,T]"
    assert newground.check(left, right, moves, timeout=100).verdict == verdict


def test_a_decoupled_edge_is_decided():
    left = "{ e(X,Y) : Y = 1..20, X != Y } = 1 :- X = 2..20. #edge (X,Y) : e(X,Y)."
    right = newground.rewrite(f"#program rules. {left}", "rewriting-witness")
    assert newground.check(left, right, timeout=100)


def test_the_proof_loses_no_answer_set_with_an_atom_that_the_other_side_lacks():
    # With `h` merged and `m` taken to be false, the sums are one node. They differ if `m` holds.
    left = """{ h; m }. :- h, not a. :- a, not h. t :- 2 { h; b; c; m }.
        :- m, not a. :- m, b. :- m, c."""
    shared = "{ a; b; c }. #show a/0. #show b/0. #show c/0. #show m/0."
    result = newground.check(left, "t :- 2 { a; b; c }.", shared, engine="prove")
    assert (result.verdict, result.witness and result.witness.atoms) == ("different", ["a", "m"])


def test_a_loop_through_a_weight_of_zero_makes_no_atoms_equal():
    # { x }. a :- x. a :- b. b :- 1 { a = 0; y = 1 }. { y }. seen :- b.
    rules = "1 1 2 1 2 0 0|1 0 1 3 0 1 1|1 0 1 3 0 1 4|1 0 1 4 1 1 2 3 0 2 1|1 0 1 5 0 1 4"
    aspif = f"asp 1 0 0|{rules}|4 1 x 1 1|4 1 y 1 2|4 4 seen 1 5|0|".replace("|", "\n")
    assert newground.check("{ x; y }. seen :- y.", aspif, engine="prove")


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("{ a }. #show a/0.", "{ b }. #show b/0."),
        ("{ a }. c. #show a/0. #show c/0.", "{ a }. c. #show a/0."),
        ("{ a }. :~ a. [1]", "{ a }. :~ a. [2]"),
    ],
)
def test_the_same_ground_rules_are_not_yet_the_same_program(left, right):
    assert newground.check(left, right, engine="prove").verdict == "different"
    assert newground.check(left, f"{left} % a comment", engine="prove")


def test_a_proof_invents_no_count():
    result = newground.check("{ a(1..100) }.", "a(X) :- X = 1..100, not not a(X).")
    assert (result.verdict, result.engine) == ("equivalent", "prove")
    assert result.answer_sets == {"left": None, "right": None}


def test_a_proof_says_when_both_sides_are_unsatisfiable():
    result = newground.check("{ a }. :- a. :- not a.", "a :- not a.", engine="prove")
    assert result.message == "both programs are unsatisfiable"


def test_hidden_guesses_of_the_same_name_cancel():
    guess = "{ h(1..80) }. #show odd/1. "
    left = guess + "odd(X) :- h(X), not h(X+1). odd(X) :- h(X+1), not h(X), X > 0."
    right = guess + "odd(X) :- X = 1..80, 1 { h(X); h(X+1) } 1."
    assert newground.check(left, right, engine="prove", timeout=60).verdict == "equivalent"


def test_enumeration_finds_a_difference_without_finishing():
    result = newground.check(
        "{ a(1..100) }.",
        "{ a(1..100) }. :- 2 { a(X) }, not a(100).",
        engine="enumerate",
        timeout=60,
    )
    assert (result.verdict, result.witness.only_in) == ("different", "left")


def test_enumeration_obeys_edges():
    left = "{ a; b }. #edge (1,2) : a. #edge (2,1) : b."
    assert newground.check(left, "{ a; b }.").witness.atoms == ["a", "b"]
    result = newground.check(left, "{ a; b } 1.", "{ c(1..13) }.", engine="enumerate")
    assert result.answer_sets["left"] == 3 * 2**13


ACYCLIC = "#edge (X,Y) : e(X,Y)."


@pytest.mark.parametrize(
    ("right", "verdict"),
    [
        ("used(X,Y) :- e(X,Y). #edge (n(X),n(Y)) : used(X,Y).", "equivalent"),
        (ACYCLIC + ":- e(X,Y), e(Y,X).", "equivalent"),
        ("#edge (X,Y) : e(X,Y), (X,Y) != (29,30).", "different"),
        (":- e(X,Y), e(Y,X).", "different"),
    ],
)
def test_the_proof_decides_edges(right, verdict):
    graphs = "{ e(X,Y) } :- X = 1..30, Y = 1..30, X != Y."
    assert newground.check(ACYCLIC, right, graphs, engine="prove", timeout=100).verdict == verdict


@pytest.mark.parametrize("engine", ENGINES)
def test_a_rule_ends_an_external_unless_it_is_simplified_away(engine):
    external = "#external a. [true] { b }. "
    assert newground.check(external + "a :- b.", "{ b }. a :- b.", engine=engine)
    assert newground.check(external + "a :- a.", "{ b }. a.", engine=engine, externals="declared")


@pytest.mark.parametrize("width", [30, 31, 32, 61, 62, 63])
def test_enumeration_sees_every_atom_of_a_wide_program(width):
    left = f"1 {{ a(1..{width}) }} 1."
    for atom in (1, 30, width - 1, width):
        result = newground.check(left, f"{left} :- a({atom}).", engine="enumerate")
        assert result.witness.atoms == [f"a({atom})"]
        assert result.answer_sets == {"left": width, "right": width - 1}


def test_equal_costs_settle_an_optimum_that_is_too_hard_to_find():
    pair = ROOT / "benchmarks" / "pairs" / "equivalent" / "weighted-cover"
    files = (pair / f"{name}.lp" for name in ("left", "right", "large"))
    assert newground.check(*files, costs="optimal", timeout=100).verdict == "equivalent"


@pytest.mark.parametrize("engine", ENGINES)
def test_no_unstable_model_of_a_normal_program(engine):
    """With its default preprocessing, clasp lets c and x support each other where b holds."""
    left = """{ z }. { b }. :- y, c. z :- not x, b.
        { c } :- #sum { 1,0 : not not b; -2,1 : not y } != -1.
        c :- x. x :- c, #sum { 1,0 : not b; 1,1 : y; -2,2 : not c } >= 0."""
    assert newground.check(left, "{ b; c } 1.", project="b/0,c/0", engine=engine)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_disjunction_ends_an_external(engine):
    assert newground.check(
        "#external b. [true] { c }. b; d :- c.", "{ c }. b; d :- c.", engine=engine
    )
