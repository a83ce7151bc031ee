"""What is compared."""

from pathlib import Path

import pytest

from newground import check

ROOT = Path(__file__).parent.parent
PAIRS = sorted(ROOT.glob("benchmarks/pairs/*/*/small.lp"))


@pytest.mark.parametrize("engine", ["enumerate", "prove"])
@pytest.mark.parametrize(
    ("left", "right", "verdict", "projection"),
    [
        ("{ a }.", "{ a; helper }.", "equivalent", ["a/0"]),
        ("{ a; b }.", "{ a }.", "different", ["a/0", "b/0"]),
        ("a :- not b.", "a. { b }.", "different", ["a/0", "b/0"]),
        ("a. :- 1 = 2, b.", "a. b.", "different", ["a/0", "b/0"]),
        ("{ a; b }. #show a/0.", "{ a }.", "equivalent", ["a/0"]),
        ("{ a; b }.", "{ a; b }. #show a/0.", "equivalent", ["a/0", "b/0"]),
        ("{ a; b }. #show a/0.", "{ a; b }. #show b/0.", "different", ["a/0", "b/0"]),
        ("{ _a }.", "_a.", "different", ["_a/0"]),
        ("{ _a }. #show _a/0.", "_a. #show _a/0.", "different", ["_a/0"]),
        ("{ 'a(1) }. 'a.", "'a.", "different", ["'a/0", "'a/1"]),
        ("{ a; b }. #project a/0.", "{ a }. #project a/0.", "different", ["a/0", "b/0"]),
        ("{ a; b }. #project a/0.", "{ a; b }. #project b/0.", "equivalent", ["a/0", "b/0"]),
        ("{ -a(1) }. #show a/1.", "#show a/1.", "equivalent", ["a/1"]),
        ("{ -a(1) }.", "", "different", ["-a/1"]),
        ("{ p(1) }.", '{ p(1); p(1,2); p; p("a,b",(1,2)) }.', "equivalent", ["p/1"]),
        ("{ a }. #show 1 : a.", "#show. { a }. #show 1 : a.", "different", ["a/0", "shown terms"]),
        ("{ a }. #show a : a.", "{ a }. #show a/0.", "equivalent", ["a/0", "shown terms"]),
        (
            "#show. {a;b}. #show t:a. #show t:b.",
            "{t}. #show t/0.",
            "equivalent",
            ["t/0", "shown terms"],
        ),
        # gringo keeps b among its atoms, with the literal 0.
        ("a :- not b. b :- c, not a. c :- b.", "a.", "equivalent", ["a/0", "b/0", "c/0"]),
    ],
)
def test_projection(left, right, verdict, projection, engine):
    result = check(left, right, engine=engine)
    assert (result.verdict, result.projection) == (verdict, projection)


def test_project_overrides_show():
    left, right = "{ a; -b }. #show a/0.", "{ a }. #show a/0."
    assert check(left, right)
    assert check(left, right, project="a/0, -b/0").verdict == "different"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("edg/2", "did you mean edge/2?"), ("edge", "NAME/ARITY"), ("not/0", "NAME/ARITY")],
)
def test_a_bad_predicate_is_an_error(name, cause):
    result = check("edge(1,2).", "", project=[name])
    assert result.verdict == "error"
    assert cause in result.message


def test_a_hollow_pass_says_so():
    assert "only satisfiability" in check("a. #show.", "b. #show.").message
    assert "unsatisfiable" in check("a. :- a.", "b. :- b.").message
    assert "no statement" in check("% lost\n", "{ b }.", "a.").warnings[0]
    assert check("c.\n\n", "c.", "a.").warnings is check("c.", "c.").warnings is None
    assert "typo/0" in check("a. #show typo/0.", "b.").warnings[0]
    assert "not compared: b/0" in check("asp 1 0 0\n4 1 a 0\n0\n", "a. b.").warnings[0]


@pytest.mark.parametrize(
    ("left", "same"),
    [
        ("#show 7.", "#show 7."),
        ("asp 1 0 0\n4 1 7 0\n0\n", "#show 7."),
        ("asp 1 0 0\n4 1 7 0\n4 1 a 0\n0\n", "a. #show 7."),
    ],
)
def test_shown_terms_are_never_dropped_unseen(left, same):
    assert "shown terms" in check(left, "a.").message
    assert check(left, "a.").verdict == "error"
    assert check(left, same)
    assert check(left, "#show 8.").verdict == "different"


TOTAL = "{ pick(1..3) }. total(S) :- S = #sum{ X : pick(X) }."


@pytest.mark.parametrize(
    ("right", "verdict"),
    [
        (TOTAL + "helper.", "equivalent"),
        (TOTAL.replace("#sum", "#count"), "different"),
        (TOTAL.replace("total", "cost"), "error"),
    ],
)
@pytest.mark.parametrize("part", ["base", "step(t)"])
def test_a_side_without_shows_is_held_to_the_left_terms(right, verdict, part):
    left = f"{TOTAL} #show pick/1. #program {part}. #show cost(S) : total(S), not pick(4)."
    parts = ["step(1)"] * (part != "base")
    assert check(left, right, parts=parts).verdict == verdict
    assert check(left, right, parts=parts, project=["pick/1"])


@pytest.mark.parametrize(
    ("left", "right", "name"),
    [
        ("{ q(1) }. #show. #show p(X) : q(X).", "{ q(1) }. p(1) :- not q(1).", "p"),
        ("{ q(1) }. p(2). #show p/1. #show p(X) : q(X).", "{ q(1) }. p(2).", "p"),
        ("{ p(1..2) }. #show. #show X : p(X), X < k.", "#const k=3. { p(1..9) }.", "k"),
        ("#const g=3. a(3). #show. #show won : a(g).", "#const g=1. a(1).", "g"),
        ("#const g=h. #const h=3. a(3). #show. #show g.", "#const g=h. #const h=1. a(3).", "g"),
        ("{ a }. #show b : a.", "{ a }. b :- not a.", "b"),
        ("a(1). #show. #show @f(X) : a(X).", "a(1).", "f"),
    ],
)
def test_left_terms_that_may_mean_something_else_are_refused(left, right, name):
    result = check(left, right)
    assert result.verdict == "error"
    assert f"and {name} may mean something else" in result.message


def test_left_terms_carry_over_with_parameters_and_equal_constants():
    left = "#const n=2. #show. #program step(t). { p(t) }. #show q(t,n) : p(t)."
    assert check(left, "#const n = 2. #program step(k). { p(k) }.", parts=["step(1..2)"])


def test_kept_programs_show_the_left_terms(cli, write, tmp_path):
    left = write("left.lp", "a(1). #show. #show t(X) : a(X).")
    assert (
        cli("check", left, write("right.lp", "a(2)."), "--keep", tmp_path / "kept").returncode == 1
    )
    (kept,) = (tmp_path / "kept").rglob("right.lp")
    assert "#show. #show t(X) : a(X)." in " ".join(kept.read_text().split())


@pytest.mark.parametrize("instance", PAIRS, ids=lambda path: path.parent.name)
def test_benchmark_pairs(instance):
    result = check(instance.with_name("left.lp"), instance.with_name("right.lp"), instance)
    assert result.verdict == instance.parent.parent.name
