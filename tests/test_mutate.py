import pytest

from newground.execute.jobs import Session
from newground.explore.mutate import Outcome, Score, Status
from newground.explore.mutate.subjects import Instance
from newground.explore.mutate.tasks import survey
from newground.options import Comparison
from newground.reading import read

ADULTS = "% who may vote\nadult(X) :- age(X,A), A >= 18.\n"


def surveyed(encoding, instance=""):
    return survey(
        read(encoding, name="e.lp"), [Instance("i.lp", read(instance), Comparison())], Session()
    )


def texts(encoding, instance=""):
    return {mutant.text for mutant in surveyed(encoding, instance).mutants}


def test_unsafe_mutants_are_left_out():
    assert texts("q(X) :- p(X), not r(X).") == {"", "q(X) :- p(X).", "q(X) :- p(X), r(X)."}
    assert "q((X+k))." not in texts("q(X+k) :- p(X).", "#const k=1.")
    assert "q(X) :- p((t-1))." not in texts("#program s(t). q(X) :- p(t-1), r(X).")


@pytest.mark.parametrize(
    ("rule", "mutant"),
    [
        (":- #count{X : p(X)} > 2.", ":- #count{ X : p(X) } > 3."),
        (":- #count{X : p(X)} > 2.", ":- not #count{ X : p(X) } > 2."),
        (":- #count{X : p(X), q(X)} > 2.", ":- #count{ X : q(X) } > 2."),
        ("{a; b} = K :- k(K).", "{ a; b } = (K+1) :- k(K)."),
        ("a; b.", "b."),
        ("p(1..3).", "p((1..4))."),
        ("a :- not not a.", "a :- a."),
        ("q(X,Y) :- p(X,Y).", "q(Y,X) :- p(X,Y)."),
        (":~ a. [2@1]", ":~ a. [3@1]"),
        ("#external a. [free]", "#external a. [false]"),
    ],
)
def test_operators(rule, mutant):
    assert mutant in texts(rule)


def test_facts_are_mutated_and_show_statements_are_not():
    mutants = surveyed("a.\n\nb. #show 1 : a.").mutants
    assert [(m.location, m.text) for m in mutants] == [("e.lp:1", ""), ("e.lp:3", "")]


def test_inputs_are_what_instances_define_or_nobody_does():
    inputs = surveyed("p(X) :- q(X), r(X), s(X). s(1).", "{q(1)}. p(2). t. :- s(2).").inputs
    assert list(map(str, inputs)) == ["p/1", "q/1", "r/1"]


def test_undecided_mutants_decide_no_minimum():
    statuses = [Status.KILLED, Status.KILLED, Status.SURVIVED, Status.UNDECIDED, Status.EQUIVALENT]
    score = Score(Outcome("c", None, "", status) for status in statuses)
    assert [score.exit_code(minimum) for minimum in (50, 75, 76)] == [0, 3, 1]


def test_the_offered_instances_kill_the_survivors(cli, case, tmp_path):
    suite = case("vote", ADULTS, "age(ann,30). age(bob,5).")
    weak = cli("mutate", "--folder", "suite", "--min-score", "90", "--out", "offers")
    assert weak.returncode == 1
    assert "survived  suite/vote/encoding.lp:2: change >= to >\n" in weak.stdout
    assert "7 mutants: 4 killed, 3 survived, 0 equivalent, 0 undecided" in weak.stdout
    assert "score: 57.1%" in weak.stdout
    for offer in (tmp_path / "offers" / "vote").iterdir():
        offer.rename(suite / "vote" / offer.name)
    strong = cli("mutate", "--folder", "suite", "--min-score", "100")
    assert strong.returncode == 0
    assert "7 killed" in strong.stdout


def test_an_equivalent_mutant_is_proved(cli, case):
    case("twice", "q :- p(X), p(Y).", "p(1).")
    case("twice-too", "q :- p(X), p(Y).", "{p(1)}.")
    run = cli("mutate", "--folder", "suite", "--select", "twice", "--max-size", "2")
    assert run.returncode == 0
    assert "proved: no set of facts kills it" in run.stdout
    assert "score: 100.0% (1 of the 1 not proved equivalent)" in run.stdout


def test_an_endless_mutant_is_undecided(cli, case):
    case("count", "n(X+1) :- n(X), go(X).", "n(0). go(0).")
    run = cli("mutate", "--folder", "suite", "--timeout", "1", "--min-score", "100")
    assert "undecided  suite/count/encoding.lp:1: drop go(X)" in run.stdout
    assert run.returncode in (1, 3)


def test_a_bad_case_is_an_error_and_spares_the_others(cli, case):
    case("good", "a.")
    case("syntax", "a :- b")
    case("unsafe", "p(X).")
    run = cli("mutate", "--folder", "suite")
    assert run.returncode == 2
    assert "error  syntax" in run.stdout
    assert "suite/unsafe/encoding.lp:1: unsafe" in run.stdout
    assert "1 killed" in run.stdout


def test_nothing_to_mutate_is_no_pass(cli, case):
    case("empty", "% no rules")
    assert cli("mutate", "--folder", "suite").returncode == 2


def test_the_folders_of_the_project_are_the_default(cli, case, write):
    case("c", "a :- b.", "b.")
    write("pyproject.toml", "[tool.newground]\nfolders = ['suite']")
    run = cli("mutate", "--select", "c", "-j1")
    assert (run.returncode, "3 mutants" in run.stdout) == (0, True)
