"""Revisions, sides of several files, one encoding alone, and what Python programs bring."""

from pathlib import Path

import clingo
import clorm
import pytest

from newground import check

STRICT, LOOSE = "{ a; b }. :- a, b.", "{ a; b }."


KEPT = "% Enough lines stay\n% for git to know the file\n% under another name.\n"


def test_a_revision_brings_its_own_includes(git, write, cli, tmp_path, monkeypatch):
    write("src/main.lp", '#include "lib/rules.lp". #include "../same.lp".')
    write("src/lib/rules.lp", STRICT)
    write("same.lp", "#const n = 1.")
    write("i.lp", '#include "same.lp".')
    (tmp_path / "link.lp").symlink_to("src/lib/rules.lp")
    git.commit()
    assert cli("check", "main:src/main.lp", "src/main.lp", "i.lp").returncode == 0
    write("src/lib/rules.lp", LOOSE)
    run = cli("check", "HEAD:./main.lp", "main.lp", cwd=tmp_path / "src")
    assert (run.returncode, "rejects it at HEAD:src/lib/rules.lp:1" in run.stdout) == (1, True)
    assert cli("check", ":src/main.lp", "src/main.lp").returncode == 1
    monkeypatch.chdir(tmp_path)
    assert check(Path("HEAD:link.lp"), STRICT)
    write("HEAD:link.lp", LOOSE)
    assert check(Path("HEAD:link.lp"), LOOSE)


def test_an_instance_does_not_bring_the_new_library_to_the_old_side(git, write, cli):
    write("main.lp", '#include "rules.lp".')
    write("rules.lp", LOOSE)
    git.commit()
    write("rules.lp", STRICT)
    run = cli("check", "HEAD:main.lp", "main.lp", write("i.lp", '#include "rules.lp".'))
    assert (run.returncode, "a change could not show" in run.stdout) == (2, True)


def test_a_missing_revision_gets_advice(git, write, cli, tmp_path):
    for text in (LOOSE, STRICT):
        write("e.lp", text)
        git.commit()
    git("branch", "other")
    git("clone", "--depth", "1", f"file://{tmp_path}", "shallow")
    git("clone", ".", "full")
    for side, folder, advice in [
        ("mian:e.lp", ".", "git branch --all"),
        ("main:f.lp", ".", "no such file"),
        ("HEAD~1:e.lp", "shallow", "fetch-depth: 0"),
        ("other:e.lp", "full", "did you mean origin/other?"),
    ]:
        run = cli("check", side, "e.lp", cwd=tmp_path / folder)
        assert (run.returncode, advice in run.stdout + run.stderr) == (2, True)


def test_a_suite_points_into_its_repository(git, write, cli, case):
    write("src/e.lp", f"{STRICT} :- a, shut.\n{KEPT}")
    write("data/1.lp", "shut.")
    write("data/deep/2.lp", "#defined shut/0.")
    settings = "instances = ['../../data']\nexpect.in_some = ['b']\nencoding = '../../src/%s'"
    write("suite/c/case.toml", settings % "e.lp")
    git.commit()
    git("mv", "src/e.lp", "src/f.lp")
    write("src/f.lp", f"{LOOSE} :- a, shut.\n{KEPT}")
    write("suite/c/case.toml", settings % "f.lp")
    case("new", LOOSE)
    run = cli("test", "--folder", "suite", "--base", "main", "--json", "-")
    assert [(r["instance"], r["mode"], r["verdict"]) for r in run.results] == [
        ("../../data/1.lp", "base", "equivalent"),
        ("../../data/deep/2.lp", "base", "different"),
        ("instance.lp", "base", "skipped"),
    ]
    assert cli("shrink", "suite", "--base", "main", "--out", "out").returncode == 1
    assert cli("test", "--folder", "out").returncode == 1


def test_files_of_one_side_have_their_keys(cli, case, write):
    case("c", "{ on(1..2) }.")
    write("suite/c/new.lp", "{ on(0..1,x) }.")
    write("suite/c/map.lp", "on(T+1) :- on(T,x).")
    write("suite/c/case.toml", "against = 'new.lp'\nright_with = ['map.lp']")
    run = cli("test", "--folder", "suite")
    assert (run.returncode, 'right_with = ["map.lp"]' in run.stdout) == (0, True)


def test_a_lost_optimum_comes_with_its_rule():
    left = "1 { a; b } 1. :~ a. [3] :~ b. [5]"
    result = check(left, [left, "\n:- a."], relation="refinement")
    assert result.message == "left has the optimum 3@0, and right only 5@0"
    assert (result.witness.atoms, result.location) == (["a"], "right:2")
    kept = check(left, left, right_with=":- b.", relation="refinement")
    assert (kept.verdict, kept.optimum, bool(kept)) == ("holds", [[0, 3]], True)


def test_helpers_that_went_away():
    left = "{ a; b }. both :- a, b. :- both. other :- not a. c :- a. d :- c."
    assert check(left, STRICT + "c :- a. d :- a.").explanation[-2:] == [
        "to compare only the predicates that both define: --project a/0,b/0,c/0,d/0",
        "on those, the programs agree",
    ]
    assert check(left, STRICT + "c :- b. d :- c.").explanation[-2:] == [
        "on those, the programs differ too",
        "the sides first part at c/0",
    ]


@pytest.mark.parametrize(
    ("expect", "never", "outcome"),
    [
        ("optimum = [0, 2]", "", None),
        ("optimum = [0, 3]", "", "but found [0, 2]"),
        ("in_none = ['bad(_)']", "", None),
        ("in_none = ['in(_)']", "", "but one has in("),
        ("in_none = ['n(2)']", "", "n(2) is a fact"),
        ("in_none = ['typo(_)']", "", "no predicate typo/1"),
        ("", "n(X) :- in(X), in(X+1).\n:- n(X).", None),
        (
            "",
            "odd(X) :- in(X), X\\2 = 1.\n:- odd(X), X > 58.",
            "never.lp:2   :- odd(X), X > 58.   with X=59",
        ),
        ("", ":- n(1).", "never.lp:1"),
        ("", ":- inn(_).", "no predicate inn/1"),
        ("", "h :- not h, in(1). :- bad(_).", "guess nothing"),
        ("", "% none", "no constraint"),
    ],
)
def test_one_encoding_alone(cli, case, write, expect, never, outcome):
    rules = "{ in(X) } :- n(X). bad(X) :- in(X), in(X+1). :- bad(_). :- not 2 { in(X) }. #show."
    case("c", f"{rules} :~ in(X). [1@0,X] :~ in(1). [1@1]", "n(1..60).")
    write("suite/c/never.lp", never)
    expect = expect or "properties = 'never.lp'"
    write("suite/c/case.toml", f"modes = []\n[expect]\n{expect}")
    run = cli("test", "--folder", "suite", "--json", "-")
    ((verdict, message),) = ((result["verdict"], result["message"]) for result in run.results)
    assert verdict == ("error" if outcome else "holds")
    assert (outcome or "") in message


def test_a_mistake_in_a_case_is_reported_once(cli, case, write):
    case("c", LOOSE)
    write("suite/c/instance_2.lp", "")
    write("suite/c/case.toml", "timout = 3")
    assert len(cli("test", "--folder", "suite", "--json", "-").results) == 1


def test_symbols_and_clorm_facts_are_instances():
    class Edge(clorm.Predicate):
        source: int
        target: str

    facts = clorm.FactBase([Edge(1, 'a "b"'), Edge(2, "c")])
    node = clingo.Function("node", [clingo.Number(1)])
    left = "{ use(X,Y) } :- edge(X,Y), node(X)."
    assert check(left, r'{ use(1,"a \"b\"") }.', [facts, node])
    assert check(left, "", [*facts, "node(2)."]).witness.atoms[-1] == 'use(2,"c")'
    assert "neither program text" in check(left, left, [3]).message


@pytest.mark.parametrize("timeout", [None, 60])
def test_a_context_supplies_functions(timeout):
    class Context:
        def __init__(self):
            self.top = lambda: clingo.Number(3)  # so that it cannot be pickled

    assert check("{ p(1..@top()) }.", "{ p(1..3) }.", context=Context(), timeout=timeout)
    assert "@other is not" in check("p(@other()).", "", context=Context(), timeout=timeout).message


def test_a_context_meets_the_time_limit():
    class Endless:
        def f(self):
            while True:
                pass

    assert check("p(@f()).", "", context=Endless(), timeout=0.3).limit == "time"


def test_one_file_on_both_sides_is_named_with_its_extras(write, cli):
    write("e.lp", "{ a }.")
    write("x.lp", ":- a.")
    run = cli("check", "e.lp", "e.lp", "--right-with", "x.lp")
    assert "e.lp has an answer set that e.lp + x.lp lacks" in run.stdout


def test_a_file_for_a_side_that_a_case_lacks_is_an_error(case, write, cli):
    suite = case("one", "{ a }.")
    write("suite/one/x.lp", ":- a.")
    write("suite/one/case.toml", 'modes = ["auto"]\nright_with = ["x.lp"]\n')
    (result,) = cli("test", "--folder", suite, "--json", "-").results
    assert result["verdict"] == "error" and "case.toml:2" in result["message"]


def test_a_choice_that_clingo_misreads_is_not_rewritten(case, cli):
    suite = case("capture", "{ q(X) : d(X) } :- #count{ X : r(X) } > 0.", "d(1). { r(2) }.")
    assert {r["verdict"] for r in cli("test", "--folder", suite, "--json", "-").results} == {
        "equivalent"
    }
