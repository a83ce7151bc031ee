"""What a difference says."""

from pathlib import Path

import pytest

import newground
from newground import check
from newground.checking import explanation

ROOT = Path(__file__).parent.parent


def test_the_example(cli):
    assert cli("check", "old.lp", "new.lp", "graphs", cwd=ROOT / "examples").returncode == 0
    run = cli("check", "old.lp", "wrong.lp", "graphs", cwd=ROOT / "examples")
    assert run.returncode == 1
    assert (
        "different  old.lp vs wrong.lp on graphs/shortcut.lp   (compared: next/2)\n"
        "  wrong.lp has an answer set that old.lp lacks\n"
        "  only wrong.lp has: next(1,2) next(2,3) next(3,4) next(4,2)\n"
        "  nearest in old.lp: - next(4,2)   + next(4,1)\n"
        "  old.lp rejects it at old.lp:3   { next(X,Y) : edge(X,Y) } = 1 :- node(Y).   with Y=1\n"
        "  again: newground check old.lp wrong.lp graphs/shortcut.lp\n"
    ) in run.stdout


@pytest.mark.parametrize(
    ("rules", "quote"),
    [
        (":-p(X),X+1>1.", "right:1   :-p(X),X+1>1.   with X=1"),
        ("q(1..2). :- r. :- p(X), q(X). :- s.", "right:1   :- p(X), q(X).   with X=1"),
        (":- r,\n s. :- p(1), % why\n\t0<1.", "right:2   :- p(1), 0<1."),
        (':~ r. [1@1] :- p(1), "a.  b"!=c.', 'right:1   :- p(1), "a.  b"!=c.'),
    ],
)
def test_the_rule_is_quoted_as_written(rules, quote):
    result = check("{ p(1) }.", "{ p(1) }. " + rules)
    assert result.explanation[-1] == f"right rejects it at {quote}"
    assert result.location == quote.split()[0]


@pytest.mark.parametrize(
    ("left", "right", "reason"),
    [
        ("{ a }.", "", "right has no rule that can derive a"),
        ("{ a }.", "a.", "right has these in every answer set: a"),
        ("{ a }. #show a/0.", "{ a }. #show.", "right never shows a"),
        ("{ a; b }. :- b, not a.", "{ b }. a :- b.", "right has no support for a"),
    ],
)
def test_reasons(left, right, reason):
    assert check(left, right).explanation[-1] == reason


def test_an_answer_set_that_is_only_not_optimal():
    result = check("{ a }.", "{ a }. :~ a. [1]", costs="optimal")
    assert result.explanation[-1] == "right has it too, but there it is not optimal"


def test_common_facts_are_left_out_and_long_lists_are_cut():
    result = check("{ a }. p(1..100) :- a.", "", "fact.")
    assert "fact" in result.witness.atoms
    assert "fact" not in result.explanation[0]
    assert result.explanation[0].endswith("p(22) p(23) ... and 77 more")
    assert len(check(f'{{ p("{"x" * 5000}") }}.', "").explanation[0]) < 400


def test_a_failure_to_explain_keeps_the_verdict(monkeypatch):
    monkeypatch.setattr(explanation, "_reason", lambda *_: [][0])
    assert check("{ a }.", "").witness.atoms == ["a"]
    assert check("{ a }.", "", explain=False).explanation is None


def test_a_cost_difference_names_the_edited_weak_constraints():
    common = "{ a(1..2) }.\n:~ a(1). [5@2]\n"
    result = newground.check(common + ":~ a(X). [1,X]", common + ":~ a(X). [1]")
    assert result.location == "right:3"
    assert [line.partition("   ")[0] for line in result.explanation[1:]] == [
        "only left has the cost at left:3",
        "only right has the cost at right:3",
    ]
