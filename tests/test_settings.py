from pathlib import Path

import pytest

from newground.errors import NewgroundError
from newground.execute.jobs import Limits
from newground.options import Comparison
from newground.suite.plans import plan_tests
from newground.suite.settings import Settings

ONE = ("--folder", "suite", "--mode", "aggregates-ra", "-j", "1", "--json", "-")
CHOICE = "#const n=1. { p(1..n) }."


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda folder="suite", modes=(): plan_tests([Path(folder)], modes, (), Settings())


def test_the_nearest_setting_wins(case, write, cli):
    for name in ("a", "inner/b", "inner/c", "inner/d"):
        case(name, CHOICE)
    write("pyproject.toml", "[tool.newground]\nconstants = {n = 2}\nengine = 'prove'")
    write("suite/inner/case.toml", "constants.n = 3")
    write("suite/inner/c/case.toml", "constants.n = 4")
    write("suite/inner/d/case.toml", 'constants.n = 4\ninstances."instance.lp".constants.n = 5')

    def counts(*arguments):
        return [r["answer_sets"]["left"] for r in cli("test", *ONE, *arguments).results]

    assert counts() == [None] * 4
    assert counts("--engine", "auto") == [4, 8, 16, 32]
    assert counts("--engine", "enumerate", "-c", "n=0") == [1] * 4


def test_a_case_means_the_same_from_any_folder(case, write, plan):
    case("a", CHOICE)
    case("a/nested", CHOICE)
    write("suite/case.toml", "constants.n = 3")
    write("suite/a/case.toml", "constants.n = 4")
    assert [batch.settings.comparison().constants for batch in plan("suite/a")] == [
        ("n=4",),
        ("n=3",),
    ]


def test_modes_and_limits(case, write, plan):
    case("a", CHOICE)
    write("pyproject.toml", "[tool.newground]\ntimeout = 9\nmemory = 300")
    write("suite/a/case.toml", "modes = ['aggregates-rs']\ntimeout = 5")
    (batch,) = plan()
    assert batch.modes == ["aggregates-rs"]
    assert plan(modes=["aggregates-ra"])[0].modes == ["aggregates-ra"]
    assert batch.settings.limits(Limits(60, 1000)) == (5, 300)
    assert (batch.settings | Settings.given({"timeout": 60})).limits(Limits(60, 1000)) == (60, 300)


def test_check_reads_the_project_settings(write, cli):
    write("pyproject.toml", "[tool.newground]\nproject = ['p/1']\nconstants.n = 3")
    run = cli("check", write("a.lp", CHOICE + " q."), write("b.lp", CHOICE), "--json", "-")
    assert (run.returncode, run.results[0]["answer_sets"]["left"]) == (0, 8)


def test_the_bundled_suite_ignores_the_constants_of_a_project(write, plan):
    write("pyproject.toml", "[tool.newground]\nproject = ['p/1']\nconstants.n = 3")
    assert plan_tests([], [], ["1"], Settings())[0].settings.comparison() == Comparison()


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("# note\ntimout = 3", 2, "did you mean timeout?"),
        (
            "modes = [\n'aggregates-ra',\n]\n[expect]\nanswersets = 3",
            5,
            "did you mean answer_sets?",
        ),
        ("answer_sets = 3", 1, "under [expect]"),
        ("[expect]\nskip = 'why'", 2, "before any [table]"),
        ("\nallow_scripts = true", 2, "pass --allow-scripts"),
        ("rewriter = 'cat'", 1, "pass --rewriter"),
        ("skip = true", 1, "a reason"),
        ("[skip]\n'*-tihgt' = 'why'", 2, "no mode matches"),
        ("modes = ['aggregate-ra']", 1, "did you mean aggregates-ra?"),
        ("modes = []", 1, "no mode and no expectation"),
        ("expect.answer_sets = true", 1, "a whole number"),
        ("timeout = nan", 1, "seconds"),
        ("project = ['p']", 1, "NAME/ARITY"),
        ("constants.n = '1. q'", 1, "one term"),
        ("parts = ['a. b :- a']", 1, "not of the form"),
        ("\n[instances.'instanse.lp']", 2, "did you mean instance.lp?"),
        ("against = 'gone.lp'", 1, "does not exist"),
        ("against = 'encoding.lp'", 1, "is the first encoding"),
        ("\n\ntimeout = = 3\n", 3, "not valid TOML"),
        (b"\n# \xff", 2, "not UTF-8"),
    ],
)
def test_a_bad_case_file_names_its_line(case, write, plan, text, line, words):
    case("a", CHOICE)
    write("suite/a/case.toml", text)
    (batch,) = plan()
    assert str(batch.problem).startswith(f"suite/a/case.toml:{line}: ")
    assert words in str(batch.problem)


def test_a_bad_project_file_stops_the_run(case, write, plan):
    case("a", CHOICE)
    write("pyproject.toml", "[project]\nname = 'x'\n[tool.newground]\nscheduler = 'x'")
    with pytest.raises(NewgroundError, match=r"pyproject.toml:4: .* pass --scheduler"):
        plan()


def test_skips_refactorings_and_expected_differences(case, write, cli):
    write("suite/case.toml", "against = 'encoding_new.lp'")
    for name, new, settings in [
        ("a_same", "{ p(1) }.", ""),
        ("b_known", "p(1).", "expected_difference = 'it drops a choice'"),
        ("c_skipped", "p(", "[skip]\nagainst = 'not ready'"),
    ]:
        case(name, CHOICE)
        write(f"suite/{name}/encoding_new.lp", new)
        write(f"suite/{name}/case.toml", settings)
    run = cli("test", "--folder", "suite", "--json", "-")
    assert [(r["mode"], r["verdict"], r["expected_difference"]) for r in run.results] == [
        ("against", "equivalent", None),
        ("against", "different", "it drops a choice"),
        ("against", "skipped", None),
    ]
    assert run.returncode == 0

    write("suite/b_known/encoding_new.lp", CHOICE)
    run = cli("test", "--folder", "suite")
    assert run.returncode == 2
    assert "b_known/case.toml:1: expected a difference (it drops a choice)" in run.stdout
