"""The search's one program for both sides, against plain clingo on every instance."""

import random
from contextlib import suppress
from itertools import combinations, product

import pytest
from test_search import answer_sets, find, smallest

from newground.explore.search import joint
from newground.explore.search.domains import Domains
from newground.explore.search.problem import Problem
from newground.explore.search.space import Bound, Space
from newground.explore.search.study import Study
from newground.reading import read
from newground.solver.solving import GaveUp

HEADS = [
    *("", "a(X)", "-a(Y)", "h(X)", "h(Y)", "p(Y)", "a(X);h(Y)", "{a(X)}", "{a(1..2)}"),
    *("1{a(Z) : p(Z)}1", "X{a(X..Y); a(1/0)}", "{a(Z) : a(W), e(W,Z)}", "1{a(2/(X-1)); not h(Y)}1"),
]
LITERALS = [
    *("a(Y)", "not a(X)", "not not a(Y)", "h(X)", "not h(Y)", "not -a(X)", "p(X)", "X != Y"),
    *("2{a(Z) : p(Z)}", "h(Z) : e(Y,Z)", "not a(1..2)", "#sum{Z : h(Z); -1 : a(Z)} > 0"),
]
FORWARDS = "t(X,Y) :- e(X,Y). t(X,Z) :- t(X,Y), e(Y,Z)."
BACKWARDS = "t(X,Y) :- e(X,Y). t(X,Z) :- e(X,Y), t(Y,Z)."
ROUTE = "{{ in(X,Y) }} :- e(X,Y). r(X) :- {}(X). r({}) :- r({}), in(X,Y). :- {}(X), not r(X)."


def passes(left, right, size):
    """Whether any attempt finds nothing to suspect."""
    study = Study(Problem(read(left), read(right), inputs=None, max_size=size))
    space, bound = Space(study.inputs, [], study.prefix), Bound(Domains(study).at(size))
    both = joint.Joint(study, space, lambda _: None)
    with suppress(GaveUp):
        while both.suspect(bound, space.choice(bound)) is not None:
            both.doubt()
        return True
    return False


def test_a_pass_holds_on_every_instance():
    rng, passed = random.Random(0), 0
    atoms = ["q(1).", "q(2).", *(f"e({x},{y})." for x, y in product((1, 2), repeat=2))]
    instances = ["".join(facts) for n in range(7) for facts in combinations(atoms, n)]

    def rule():
        body = ["e(X,Y)", *rng.sample(LITERALS, rng.randrange(3))]
        return f"{rng.choice(HEADS)} :- {'; '.join(body)}."

    for _ in range(150):
        common = f"p(X) :- q(X). a(X) :- q(X), X != X. h(X) :- a(X), X != X. {rule()} {rule()}"
        common += ":- -a(X), X != X. -a(X) :- q(X), X != X. #show a/1."
        old = rule()
        new = rng.choice([rule(), old.replace("X", "U"), f"{old[:-1]}; {rng.choice(LITERALS)}."])
        left, right = common + old, common + new
        if passes(left, right, 2):
            passed += 1
            assert all(answer_sets(x + left) == answer_sets(x + right) for x in instances), right
    assert passed > 20


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (FORWARDS, BACKWARDS),
        tuple(
            f"{rules} ok :- s(X), g(Y), {name}(X,Y). #show ok/0."
            for rules, name in ((FORWARDS, "t"), (BACKWARDS.replace("t(", "u("), "u"))
        ),
        (
            f"{FORWARDS} :- t(X,X). #show.",
            "t(X,Y) :- e(X,Y). t(X,Z) :- t(X,Y), t(Y,Z). :- t(X,X). #show.",
        ),
        # One name has two meanings.
        tuple(
            f"{ROUTE.format(*words)} :- not 1 {{ s(X) }} 1. :- not 1 {{ g(X) }} 1. #show in/2."
            for words in ("sYXg", "gXYs")
        ),
    ],
)
def test_loops_are_compared_on_many_values(left, right):
    assert passes(left, right, 9)


@pytest.mark.parametrize(
    ("left", "right", "facts"),
    [
        (FORWARDS, "t(X,Y) :- e(X,Y). u(X,Z) :- e(X,Y), e(Y,Z). t(X,Z) :- u(X,Z). #show t/2.", 3),
        (FORWARDS, BACKWARDS.replace("t(Y,Z).", "t(Y,Z), X != Z."), 2),
        (FORWARDS + "#show t/2.", BACKWARDS.replace("t(Y,Z).", "t(Y,Z), not e(Z,Y)."), 2),
        ("r(X) :- e(X,X). r(Y) :- r(X), e(X,Y).", "r(X) :- e(X,X). r(Y) :- e(X,X), e(X,Y).", 3),
    ],
)
def test_no_instance_is_lost_by_putting_reached_values_first(left, right, facts):
    assert not passes(left, right, 4)
    assert len(smallest(left, right, "e/2", size=4).split()) == facts


def test_an_unfounded_loop_is_no_answer_set():
    loop = "a :- b. b :- a. a :- p."
    assert not passes(loop, "{ a }. b :- a. :- p, not a.", 1)
    assert not passes("{ a }. b :- a. :- p, not a.", loop, 1)


BOARD = "{ q(R,1..40) } = 1 :- R = 1..40.\n:- q(R,C), q(S,C), R < S.\n"


EVEN_LOOP = (
    "d(1..40). q(R,C) :- d(R), d(C), not no(R,C). no(R,C) :- d(R), d(C), not q(R,C). #show q/2.\n"
    ":- q(R,C), q(S,C), R < S. :- q(R,C), q(R,D), C < D.\n"
)


@pytest.mark.parametrize("board", [BOARD, EVEN_LOOP])
def test_one_lost_answer_set_of_large_programs_is_explained(board):
    result = find(board, board + ":- q(R,R) : R = 1..40.", "").result
    assert result.witness.atoms == [f"q({n},{n})" for n in range(1, 41)]
    assert result.location.endswith(":3")
    assert result.projection == ["q/2"]
    assert not any(result.answer_sets.values())
    assert not any("no answer set" in line for line in result.explanation)


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        (":- q(1,1), q(1,2).", None),
        (":- q(R,1) : R = 1..40.", None),  # a shared constraint forbids that already
        (":- q(1,1), q(2,2).", ""),
    ],
)
def test_large_programs_keep_their_shared_constraints(added, expected):
    assert smallest(BOARD, BOARD + added, "") == expected
