"""Constraints that both sides share may be left out of a proof, but never hide a difference."""

import random

import pytest
from plain_clingo import shown

import newground
from newground.checking import judge, shared_constraints

BASE = "d(1..3). { a(X) } :- d(X)."
HELPERS = [
    "h(X) :- a(X), X > 1.",
    "h(X) :- a(X), X >= 2.",
    "h(X) :- a(X), X > 2.",
    "h(X) :- d(X), not not a(X), X != 1.",
    "h(X) :- a(X), X > 1. h(1) :- a(1), a(2), a(3).",
    "h(X) :- a(X), X > k. #const k = 1.",
]
CONSTRAINTS = [
    ":- h(X), a(Y), Y = X - 1.",
    ":- a(1), a(2), a(3).",
    ":- #count { X : h(X) } > 1.",
    ":- not h(3).",
    ":- a(k).",
]


@pytest.mark.parametrize("shows", ["#show a/1.", "#show h/1.", "#show X : h(X). #show."])
def test_verdicts_are_clingos(monkeypatch, shows):
    monkeypatch.setattr(shared_constraints, "_is_mostly_constraints", lambda _: True)
    shortcuts, shortcut = [], judge.proof_without_constraints

    def spy(*arguments):
        shortcuts.append(shortcut(*arguments))
        return shortcuts[-1]

    monkeypatch.setattr(judge, "proof_without_constraints", spy)
    rng, verdicts = random.Random(1), set()
    bulk = "{ n(1..9) }. :- n(X), n(Y), n(Z), X < Y, Y <= Z. :- n(X), n(Y), a(Z), X <= Y."
    for _ in range(30):
        common = " ".join([BASE, bulk, shows, *rng.sample(CONSTRAINTS, 2)])
        left, right = (f"{helper} {common}" for helper in rng.sample(HELPERS, 2))
        is_same = shown(left, "--project") == shown(right, "--project")
        verdict = newground.check(left, right).verdict
        assert verdict == ("equivalent" if is_same else "different"), (left, right)
        verdicts.add(is_same)
    assert verdicts == {True, False}
    assert any(shortcuts) == ("X" not in shows)
