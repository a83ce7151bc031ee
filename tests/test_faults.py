"""Plant faults in the rewriter, and see that the runner reports each in the right direction."""

import pytest
from plain_clingo import shown

from newground.execute.checks import Check, perform
from newground.execute.jobs import Session
from newground.options import Comparison
from newground.reading import read
from newground.rewriting.aggregates import unroll
from newground.rewriting.decoupling.checks import _Checks
from newground.syntax.rules import choice, negate

INSTANCE = "d(1..3). { a(X) } :- d(X).\n"


@pytest.fixture(params=["enumerate", "prove"])
def check(request):
    def check(encoding, mode):
        comparison = Comparison(engine=request.param)
        result = perform(
            Check(left=read(encoding), right=mode, instance=read(INSTANCE), comparison=comparison),
            Session(),
        )
        assert (result.verdict, result.engine) == ("different", request.param)
        is_original = sorted(result.witness.atoms) in shown(INSTANCE + encoding)
        assert is_original == (result.witness.only_in == "left")
        return result

    return check


def test_a_dropped_constraint(check, monkeypatch):
    monkeypatch.setattr(_Checks, "satisfy_by_saturation", lambda *_: None)
    assert check(":- a(X), a(Y), X < Y.", "rewriting-tight").witness.only_in == "right"


def test_no_foundedness_check(check, monkeypatch):
    def guess_only(self):
        guess = self._space.atom("body", *self._shared)
        self._space.emit(self._form.rule, choice(guess), self._domains.bind(self._shared))
        return guess

    monkeypatch.setattr(_Checks, "guess_founded_body", guess_only)
    assert check("p(X) :- a(X), a(Y), X < Y.", "fully-grounded-tight").witness.only_in == "right"


@pytest.mark.parametrize(("shift", "side"), [(1, "right"), (-1, "left")])
def test_an_off_by_one_bound(check, monkeypatch, shift, side):
    needed = unroll._needed
    monkeypatch.setattr(unroll, "_needed", lambda guard: needed(guard) + shift)
    assert check(":- #count{ X : a(X) } >= 2.", "aggregates-rs").witness.only_in == side


def test_equal_counts_with_different_sets(check, monkeypatch):
    monkeypatch.setattr(_Checks, "_as_test", lambda _, literal: negate(literal))
    result = check(":- a(1).", "rewriting-tight")
    count = {"enumerate": 4, "prove": None}[result.engine]  # a proof counts nothing
    assert result.answer_sets == {"left": count, "right": count}
