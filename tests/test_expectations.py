import pytest

from newground.checking.expectations import misses
from newground.checking.judge import Judge
from newground.options import Comparison
from newground.solver.parsing import parse

PROGRAM = """
1 { p(1,a); p(2,f(b)); p(3,"_") } 1. { hidden }. -q(1). never :- p(1,a), p(2,f(b)).
#show p/2. #minimize { X : p(X,_) }.
"""


@pytest.mark.parametrize(
    ("key", "value", "found"),
    [
        ("answer_sets", 6, None),
        ("answer_sets", 3, "expected 3 answer sets, but found 6"),
        ("satisfiable", True, None),
        ("satisfiable", False, "to be unsatisfiable, but it is satisfiable"),
        ("in_every", ["p(_,_)", "-q(_)"], None),
        ("in_every", ["p(1,_)"], "this one lacks it: "),
        ("in_some", ["p(_,f(_))", "hidden", 'p(3, "_")'], None),
        ("in_some", ["never"], "it is in none"),
        ("in_some", ["q(1)"], "it is in none"),
        ("in_some", ["p(_)"], "it is in none"),
        ("in_some", ['p(1,"_")'], "it is in none"),
        ("in_some", ["p(X,a)"], "not an atom"),
        ("max_ground_rules", 100, None),
        ("max_ground_rules", 2, "expected at most 2 ground rules, but found "),
    ],
)
def test_expectations(key, value, found):
    texts = [text for _, text in misses(Judge(parse(PROGRAM), Comparison()), {key: value})]
    assert [found in text for text in texts] == [True] * (found is not None)


def test_an_unsatisfiable_program_has_nothing_in_every_answer_set():
    assert misses(Judge(parse("a. :- a."), Comparison()), {"in_every": ["a"]})


def test_counting_stops_far_past_the_expected_number():
    ((_, text),) = misses(Judge(parse("{ p(1..60) }."), Comparison()), {"answer_sets": 2})
    assert text == "expected 2 answer sets, but found more than 100002"


@pytest.mark.parametrize(
    "options", [[], ["--engine", "prove"], ["--project", "b/0"], ["--optimal"]]
)
def test_a_miss_fails_once_whatever_is_compared(case, write, cli, options):
    for name, count in (("right", 8), ("wrong", 7)):
        case(name, "{ a(1..2); b }. #minimize { 1 : b }.")
        write(f"suite/{name}/case.toml", f"[expect]\nanswer_sets = {count}")
    run = cli("test", "--folder", "suite", "-j", "1", "--json", "-", *options)
    assert run.returncode == 2
    assert [r["message"] for r in run.results if r["verdict"] != "equivalent"] == [
        "suite/wrong/case.toml:2: expected 7 answer sets, but found 8"
    ]


def test_a_miss_shows_where_the_mode_does_not_apply(case, write, cli):
    case("a", "{ c }. a :- c. a :- b. b :- a.")
    write("suite/a/case.toml", "expect.answer_sets = 3")
    arguments = ("test", "--folder", "suite", "--mode", "rewriting-tight")
    assert "expected 3 answer sets, but found 2" in cli(*arguments).stdout
    assert "1 skipped" in cli(*arguments, "--no-expectations").stdout


def test_a_count_that_cannot_be_finished_does_not_pass(case, write, cli):
    case("a", "{ p(1..60) }.")
    write("suite/a/case.toml", f"timeout = 1.5\nexpect.answer_sets = {2**60}")
    run = cli("test", "--folder", "suite", "--mode", "aggregates-ra")
    assert run.returncode == 3
    assert "time limit of 1.5 s" in run.stdout
