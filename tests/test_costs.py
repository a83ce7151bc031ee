"""Optimisation statements."""

import pytest

from newground import check

BIG = 2_000_000_000


@pytest.mark.parametrize("engine", ["enumerate", "prove"])
@pytest.mark.parametrize(
    ("left", "right", "best", "optimal"),
    [
        ("{ a }. :~ a. [2]", "{ a }. :~ a. [1,x] :~ a. [1,y]", True, True),
        ("{ a }. :~ a. [1]", "{ a }. :~ a. [2]", False, True),
        ("{ a }. :~ a. [1@1]", "{ a }. :~ a. [1@2]", False, True),
        ("{ a }. :~ a. [1]", "{ a }. :~ a. [-1]", False, False),
        ("{ a }. :~ a. [1]", "{ a }.", False, False),
        ("{ a }. :~ a. [0@5]", "{ a }.", True, True),
        ("{ a }. :~ a, never. [1]", "{ a }.", True, True),
        ("{ a }. :~ a. [1@1] :~ never. [1@2]", "{ a }. :~ a. [1@1]", True, True),
        ("{ a }. :~ . [3]", "{ a }.", False, True),
        # Only the cheapest of the answer sets that look alike counts.
        ("{ a; h }. :~ not h. [5] :~ a. [1] #show a/0.", "{ a }. :~ a. [1]", True, True),
        ("{ a }. :~ a. [1]", "{ a; h }. :~ h. [-1] :~ a. [1]", False, True),
        ("{ a; b }. :~ a. [1@2] :~ not b. [1@1]", "{ a; b }. :~ a. [9] :~ b. [-1]", False, True),
        (":- #true. :~ . [1]", ":- #true. :~ . [2]", True, True),
        # These add up to 2**32.
        (f"a. :~ a. [{BIG},x] :~ a. [{BIG},y] :~ a. [294967296,z]", "a.", False, True),
    ],
)
def test_costs(left, right, best, optimal, engine):
    for costs, same in (("best", best), ("optimal", optimal), ("ignore", True)):
        result = check(left, right, costs=costs, engine=engine)
        assert result.verdict == ("equivalent" if same else "different"), (costs, result)


def test_the_witness_has_both_costs():
    witness = check("{ a }. :~ a. [3@2]", "{ a }. :~ a. [1@2]").witness
    assert (witness.only_in, witness.atoms) == ("right", ["a"])
    assert witness.costs == {"left": [[2, 3]], "right": [[2, 1]]}


def test_a_large_optimum_does_not_wrap():
    costly = f"{{ p(1..3) }}. :- not p(1..2). :~ p(X). [{BIG},X]"
    assert check(costly, "p(1..2).", costs="optimal")
    assert check(costly, ":- #true.", costs="optimal").verdict == "different"


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        (f"1 {{ p(1..3) }}. :~ p(X). [{BIG}+X,X]", "optimal"),
        (f"{{ a }}. :~ a. [{BIG},x] :~ a. [{BIG},y]", "best"),
    ],
)
def test_weights_that_clasp_cannot_hold_are_refused(text, costs):
    result = check(text, "{ a }.", costs=costs, engine="enumerate")
    assert result.verdict == "error"
    assert "32 bits" in result.message
