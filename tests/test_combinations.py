"""Features used together. Each pair works or is refused, and none is ignored."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import newground

LAMPS = """
#include <incmode>.
#include "goal.lp".
#show on/1.
#program step(t).
{ on(t) }.
"""
GOAL = "#program check(t). :- query(t), #count { T : on(T) } < 2."
IN_A_ROW = ":- on(t), on(t-1).\n"


@pytest.fixture
def lamps(git, write):
    """The edit forbids two lamps in a row: it loses {1,2} at horizon 2, and keeps {1,3} at 3."""
    write("goal.lp", GOAL)
    write("lamps.lp", LAMPS)
    git.commit()
    write("lamps.lp", LAMPS + IN_A_ROW)


@pytest.mark.parametrize(
    ("relation", "steps", "verdict", "last"),
    [
        ("equal", "0..1", "equivalent", 1),
        ("equal", "0..4", "different", 2),
        ("subset", "0..4", "holds", 4),
        ("subset", None, "holds", 3),
        ("superset", "3..4", "different", 3),
        ("optimum", None, "different", 2),
        ("refinement", "0..4", "different", 2),
        ("refinement", "3..4", "holds", 4),
    ],
)
def test_a_relation_to_an_incremental_revision(lamps, cli, relation, steps, verdict, last):
    options = ["--relation", relation, *(["--steps", steps] if steps else [])]
    (result,) = cli("check", "main:lamps.lp", "lamps.lp", *options, "--json", "-").results
    assert (result["verdict"], result["horizons"][-1]) == (verdict, last)


def test_an_incremental_revision_has_its_own_goal(lamps, write, cli):
    write("lamps.lp", LAMPS)
    write("goal.lp", GOAL.replace("< 2", "< 1"))
    check = ("check", "main:lamps.lp", "lamps.lp", "--steps", "2", "--relation")
    assert cli(*check, "superset").returncode == 0
    run = cli(*check, "subset")
    assert (run.returncode, "rejects it at main:goal.lp:1" in run.stdout) == (1, True)


def test_a_single_shot_side_refines_an_incremental_revision(lamps, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sides = Path("main:lamps.lp"), "2 { on(1..h) } 2. #show on/1."
    options = {"steps": range(1, 5), "horizon": "h"}
    assert newground.check(*sides, relation="refinement", **options).verdict == "holds"
    result = newground.check(*sides, relation="superset", **options)
    assert (result.horizons[-1], result.witness.atoms) == (3, ["on(1)", "on(2)", "on(3)"])


@pytest.mark.parametrize(("steps", "verdict"), [("3..4", "holds"), ("2..4", "different")])
def test_a_suite_holds_an_incremental_case_against_its_base(lamps, write, cli, steps, verdict):
    settings = f'encoding = "../lamps.lp"\nrelation = "refinement"\nsteps = "{steps}"'
    write("case/case.toml", settings)
    write("case/instance.lp", "")
    (result,) = cli("test", "--folder", "case", "--base", "main", "--json", "-").results
    assert result["verdict"] == verdict


SHOP = """
#external rush.
&ATOM{ 0 - start(T) } <= 0 :- task(T).
&ATOM{ start(T) - 0 } <= 5 :- task(T).
&ATOM{ start(T) - 0 } <= LIMIT :- urgent(T), rush.
{ paid }.
#show paid/0.
"""


@pytest.fixture(params=["dl", "clingcon"])
def shop(request, write):
    """The sides differ only in a rush, where the old one lets an urgent task start at 2."""
    text = SHOP.replace("ATOM", "diff" if request.param == "dl" else "sum")
    write("old.lp", text.replace("LIMIT", "2"))
    write("new.lp", text.replace("LIMIT", "1"))
    write("tasks.lp", "task(a). task(b). task(c). urgent(b).")
    return request.param


SHOP_CHECK = ("check", "old.lp", "new.lp", "tasks.lp")


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        (["--externals", "declared"], "equivalent"),
        (["--project", "paid/0"], "equivalent"),
        (["--relation", "subset"], "holds"),
        (["--relation", "superset"], "different"),
    ],
)
def test_a_theory_with_externals(shop, cli, options, verdict):
    (result,) = cli(*SHOP_CHECK, *options, "--json", "-").results
    assert result["verdict"] == verdict


def test_each_output_has_a_difference_in_values_under_an_external(shop, cli, tmp_path):
    reports = ("--json", "r.json", "--junit", "r.xml", "--html", "r.html")
    run = cli(*SHOP_CHECK, *reports, "--keep", "kept", "--shrink", "--out", "small", "-j", "1")
    assert run.returncode == 1
    (result,) = json.loads((tmp_path / "r.json").read_text())["results"]
    witness = result["witness"]
    assert (witness["only_in"], witness["externals"]) == ("left", ["rush"])
    assert witness["values"]["start(b)"] == 2

    assert cli("report", "r.json", "--junit", "later.xml").returncode == 1
    failures = [ElementTree.parse(tmp_path / f).find(".//failure") for f in ("r.xml", "later.xml")]
    for text in (run.stdout, (tmp_path / "r.html").read_text(), *(f.text for f in failures)):
        assert "rush true" in text and "start(b)=2" in text and "shrunk from 4 to" in text

    # The urgent task alone is enough: with no other bound, it may start at 2 or only up to 1.
    small = tmp_path / "small/tasks/instance.lp"
    assert small.read_text().split("%")[0].split() == ["urgent(b)."]
    assert cli("check", "old.lp", "new.lp", small).returncode == 1

    atom = "diff" if shop == "dl" else "sum"
    (tmp_path / "witness.lp").write_text(f"rush. &{atom}{{ 0 - start(b) }} <= -2.")
    solver = [sys.executable, "-m", "clingodl" if shop == "dl" else "clingcon"]
    for side, answer in (("left", "SATISFIABLE"), ("right", "UNSATISFIABLE")):
        command = [*solver, result["files"][side], "witness.lp"]
        replay = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        assert answer in replay.stdout.split(), replay.stdout + replay.stderr


def test_a_theory_with_a_revision_steps_and_an_external(git, write, cli):
    clock = """
    #external slow.
    &diff{ at(0) - 0 } = 0.
    #program step(t).
    &diff{ at(t-1) - at(t) } <= -1.
    """
    write("clock.lp", clock)
    git.commit()
    write("clock.lp", clock + "&diff{ at(t-1) - at(t) } <= -2 :- slow, t > 1.")
    check = ("check", "main:clock.lp", "clock.lp", "--steps", "1..3", "--json", "-")
    assert cli(*check, "--relation", "subset").results[0]["verdict"] == "holds"
    (result,) = cli(*check).results
    witness = result["witness"]
    assert (result["horizons"][-1], witness["externals"]) == (2, ["slow"])
    assert witness["values"]["at(2)"] - witness["values"]["at(1)"] == 1


PICK = "{ pick(X) } :- item(X).\n#show pick/1.\n"
USERS_TESTS = """
from pathlib import Path

import newground

SIDES = Path("main:pick.lp"), Path("pick.lp")

def test_nothing_is_gained():
    assert newground.prove(*SIDES, relation="subset")

def test_nothing_changes_without_big_items():
    assert newground.prove(*SIDES, assume=":- item(X), X > 2.")

def test_nothing_changes():
    assert newground.prove(*SIDES)
"""


def test_prove_in_a_users_tests_beside_the_plugin(git, write, tmp_path):
    write("pick.lp", PICK)
    git.commit()
    write("pick.lp", PICK + ":- pick(X), X > 2.\n")
    write("case/case.toml", 'encoding = "../pick.lp"')
    write("case/instance.lp", "item(1..2).")
    write("test_pick.py", USERS_TESTS)
    command = [sys.executable, "-m", "pytest", "--newground", "case", "--newground-base", "main"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert "1 failed, 3 passed" in run.stdout, run.stdout
    assert "FAILED test_pick.py::test_nothing_changes " in run.stdout
    assert "item(3)." in run.stdout, run.stdout


def test_prove_follows_the_externals(write, cli):
    write("old.lp", PICK + "#external strict.")
    write("new.lp", PICK + "#external strict. :- strict, pick(X), X > 2.")
    assert cli("prove", "old.lp", "new.lp").returncode == 1
    assert cli("prove", "old.lp", "new.lp", "--externals", "declared").returncode == 0


@pytest.mark.parametrize("command", ["prove", "search"])
@pytest.mark.parametrize("option", ["--steps 2", "--horizon h", "--theory dl"])
def test_commands_on_all_instances_refuse_what_they_cannot_do(write, cli, command, option):
    write("pick.lp", PICK)
    run = cli(command, "pick.lp", "pick.lp", *option.split())
    assert (run.returncode, option.split()[0] in run.stdout + run.stderr) == (2, True), run
