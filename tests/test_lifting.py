"""The first-order proof that a check runs beside its engines, against plain clingo.

NEWGROUND_RANDOM_PAIRS=20000 runs the long comparison.
"""

import os
import random
from types import SimpleNamespace

import clingo
import pytest
import rule_pairs
from proof_soundness import answer_sets, safe_pair

import newground
from newground.checking import lifting
from newground.checking.judge import Judge
from newground.equivalence import proof
from newground.options import Comparison
from newground.solver.parsing import parse
from newground.syntax.program import join

PAIRS = int(os.environ.get("NEWGROUND_RANDOM_PAIRS", "120"))
CHOICE = "{ in(X) } :- n(X).\n"


@pytest.fixture(autouse=True)
def _keep_priority(monkeypatch):
    monkeypatch.setattr(os, "nice", lambda _: 0)


def is_lifted(left, right, instance, context=None, **options):
    given, comparison = parse(instance), Comparison(engine="prove", **options)
    judge = Judge(join(given, parse(left)), comparison, context)
    judgement = judge.compare(join(given, parse(right)))
    question = lifting.question_of(
        judgement.sides, given, judgement.grounds, judgement.projection, True
    )
    return question is not None and lifting.is_proved(question)


@pytest.mark.parametrize("first", range(0, PAIRS, 120))
def test_what_is_proved_holds_on_the_instance(first, monkeypatch):
    monkeypatch.setattr(lifting, "_EFFORTS", 1)
    shows = "".join(f"#show {each}." for each in rule_pairs.SHOWN)
    proved = 0
    for seed in range(first, first + 120):
        rng, pair = random.Random(seed), safe_pair(seed, False)
        instance, n = rule_pairs.instance(rng)[0], rng.randint(-1, 3)
        if is_lifted(pair.left + shows, pair.right + shows, instance, constants=(f"n={n}",)):
            left, right = (answer_sets(f"{side}\n{instance}{shows}", n) for side in pair[:2])
            assert left == right or None in (left, right), seed
            proved += 1
    assert proved > 30


@pytest.mark.parametrize(
    ("left", "right", "agreeing", "differing"),
    [
        (":- e(X,Y), n(Y), not in(Y).", ":- e(X,Y), not in(Y).", "e(1,2).", "e(1,9)."),
        (":- e(X,Y), n(Y), not in(Y).", ":- e(X,Y), not in(Y).", "e(1,2).", "e(1,2). { e(1,9) }."),
        (":- e(X,Y), n(Y), not in(Y).", ":- e(X,Y), not in(Y).", "e(1,2).", "e(X,X+1) :- in(X)."),
        ("q(X) :- w(X), X+k > k+5.", "q(X) :- w(X), X+0 > 5.", "#const k=9. w(7).",
         "#const k=2147483641. w(7)."),
        ("q(X) :- w(X), X*9 > 45.", "q(X) :- w(X), X+0 > 5.", "w(7).", "w(300000000)."),
        ("q(X) :- v(X), X*9 > 45. v(9*X) :- w(X).", "q(X) :- v(X), X > 5. v(9*X) :- w(X).",
         "w(7).", "w(30000000)."),
        ("#show in/1. #show w/1.", "#show in/1.", None, "w(1)."),
        ("#defined z/0.", "z :- w(1).", None, "w(1)."),
        (":~ in(X), w(W). [W,X]", ":~ in(X), w(W). [W,X,W]", None, "w(1). :~ in(1). [1,1]"),
        ("#show in/1.", "#show in/1. p(X) :- in(X).", "-p(9).", "-p(1)."),
        ("#show in/1.", "#show in/1. -p(X) :- in(X).", "q(1).", "p(1)."),
        *(
            (f"q :- S = #sum{{ {tuples} }}, S > 5.", f"q :- #sum{{ {tuples} }} > 5.",
             agreeing, "w(1000000). v(1..50).")
            for tuples, agreeing in [
                ("W,X,Y : w(W), v(X), v(Y)", "w(7). v(1..50)."),
                ("W,X : w(W), X = 1..3000", None),
                ("W,1..3000 : w(W)", None),
                ("W,X : w(W), 0 < X < 3000", None),
                ("W,X : v(X), w(V), W = V*50", None),
            ]
        ),
    ],
)  # fmt: skip
def test_the_instance_decides(left, right, agreeing, differing):
    left, right = CHOICE + left, CHOICE + right
    assert not newground.check(left, right, "n(1..3). " + differing, engine="enumerate")
    assert not is_lifted(left, right, "n(1..3). " + differing)
    if agreeing:
        assert is_lifted(left, right, "n(1..3). " + agreeing)


@pytest.mark.parametrize(("number", "is_same"), [(7, True), (300_000_000, False)])
def test_a_hidden_table_of_the_encoding_can_overflow(number, is_same):
    table = "".join(f"w({-i}). " for i in range(60))
    both = f"{CHOICE}#show in/1. #show q/0. first. {table} w({number})."
    left, right = both + "q :- w(X), X*9 > 45.", both + "q :- w(X), X+0 > 5."
    assert bool(newground.check(left, right, "n(1..3).", engine="enumerate")) == is_same
    assert is_lifted(left, right, "n(1..3).") == is_same


def test_facts_that_the_context_computes_are_not_overlooked():
    context = SimpleNamespace(far=lambda: clingo.Number(9))
    left, right = CHOICE + ":- e(X,Y), n(Y), not in(Y).", CHOICE + ":- e(X,Y), not in(Y)."
    assert not is_lifted(left, right, "n(1..3). e(1,2). e(1,@far()).", context)


@pytest.mark.parametrize("is_large", [False, True])
def test_it_decides_what_the_engines_do_not(is_large, monkeypatch):
    """A large pair gets its process at once, and a smaller one from a thread."""

    def endless(*arguments):
        while True:
            arguments[-1].rest()

    monkeypatch.setattr(proof, "prove", endless)
    monkeypatch.setattr(lifting, "LARGE_BYTES", 0 if is_large else 10**9)
    left = CHOICE + ":- 3 { in(X) : X < 30 }."
    right = CHOICE + ":- in(X), in(Y), in(Z), X < Y, Y < Z, Z < 30."
    result = newground.check(left, right, "n(1..80).")
    assert (result.verdict, result.engine, result.satisfiable) == ("equivalent", "prove", True)


def test_the_engines_go_on_if_its_process_dies(monkeypatch):
    monkeypatch.setattr(lifting, "LARGE_BYTES", 0)
    monkeypatch.setattr(lifting, "can_fork", lambda: True)
    monkeypatch.setattr(lifting, "is_proved", lambda _: os.abort())
    left = CHOICE + ":- 3 { in(X) : X < 30 }."
    right = CHOICE + ":- in(X), in(Y), in(Z), X < Y, Y < Z, Z < 29."
    assert newground.check(left, right, "n(1..80).").verdict == "different"


def test_a_process_that_cannot_start_leaves_nothing(monkeypatch, tmp_path):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(lifting, "LARGE_BYTES", 0)
    monkeypatch.setattr(lifting, "SMALL_BYTES", 0)
    monkeypatch.setattr(lifting, "can_fork", lambda: True)
    monkeypatch.setattr(os, "fork", refuse)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert newground.check(CHOICE, CHOICE + ":- in(X), not n(X). b.", "n(1..80).")
    assert not list(tmp_path.iterdir())
