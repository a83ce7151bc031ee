"""`newground test`: finding cases, verdicts, exit codes and what a failure costs."""

import shlex
import sys
import tomllib
from pathlib import Path

import pytest
from conftest import ROOT
from plain_clingo import shown

from newground.options import MODES
from newground.results import exit_code
from newground.suite.cases import discover, select

CHOICE = "{ a(1..3) }."
PAIRS = "p(X) :- a(X), a(Y), X < Y."
DROP_CONSTRAINTS = shlex.join(
    [sys.executable, "-c", "import sys; print(*(x for x in sys.stdin if x[:2] != ':-'))"]
)


@pytest.mark.parametrize(
    ("verdicts", "code"),
    [
        (["equivalent", "skipped"], 0),
        (["equivalent", "undecided", "error", "different"], 1),
        (["equivalent", "undecided", "error"], 2),
        (["equivalent", "undecided"], 3),
        (["skipped"], 2),
        ([], 2),
    ],
)
def test_exit_codes(verdicts, code):
    assert exit_code(verdicts) == code


def test_cases_are_found_at_any_depth_and_in_any_letter_case(write, tmp_path):
    for name in ("a/b/10_x/Encoding.ASP", "a/b/10_x/instances/one.lp", "a/b/10_x/INSTANCE_2.lp"):
        write(name, "")
    for name in ("a/b/10_x/notes.txt", "a/9_x/encoding.lp", "a/9_x/instance.lp", "a/9_x/other.lp"):
        write(name, "")
    write("c/9_x/encoding.lp", "")
    cases = discover([tmp_path])
    assert [(case.name, [path.name for path in case.instances]) for case in cases] == [
        ("a/9_x", ["instance.lp"]),
        ("10_x", ["INSTANCE_2.lp", "one.lp"]),
        ("c/9_x", []),
    ]
    assert [case.name for case in select(cases, ["10-12"])] == ["10_x"]
    assert [case.name for case in select(cases, ["9_*"])] == ["a/9_x", "c/9_x"]


def test_results_have_a_fixed_order_and_count_what_changed(cli, case):
    case("1", PAIRS, CHOICE)
    suite = case("2", "p :- q. q :- p. q :- a(1).", CHOICE)
    runs = [cli("test", "--folder", suite, "--json", "-", "-j", jobs) for jobs in (1, 3)]
    for run in runs:
        assert run.returncode == 0
        assert [(r["case"], r["mode"]) for r in run.results] == [
            (c, m) for c in "12" for m in MODES
        ]
    skipped = [(r["case"], r["mode"]) for r in runs[0].results if r["verdict"] == "skipped"]
    assert skipped == [("2", "rewriting-tight"), ("2", "fully-grounded-tight")]
    assert [r["rewritten"] for r in runs[0].results[:17]] == [0] * 5 + [1] * 12
    assert runs[0].results[0]["projection"] == ["a/1", "p/1"]
    assert "in 12 of them the mode changed nothing" in runs[0].stderr


def test_a_failure_shows_witness_side_and_a_command_that_repeats_it(cli, case):
    suite = case("my case", ":- a(1), a(2).\n", CHOICE + "\n")
    run = cli("test", "--folder", suite, "--rewriter", DROP_CONSTRAINTS)
    assert run.returncode == 1
    assert "only the rewriting has: a(1) a(2)\n" in run.stdout
    again = shlex.split(run.stdout.split("again: ")[1].split("\n")[0])
    assert cli(*again[1:]).stdout.split("again: ")[0] == run.stdout.split("again: ")[0]


def test_each_fault_costs_only_its_own_check(cli, case, write):
    case("1_syntax", "a.\nb :- .. c.")
    case("2_unsafe", "a.\n\np(X) :- not a.")
    case("3_endless", "n(0). n(X+1) :- n(X).")
    case("4_crash", "p(X/Y) :- q(X,Y).", "q(-2147483647-1,-1).")
    write("suite/5_lonely/encoding.lp", "a.")
    write("suite/6_lonely/instance.lp", "a.")
    suite = case("7_good", PAIRS, CHOICE)
    run = cli(
        "test", "--folder", suite, "--mode", "rewriting-witness", "--timeout", 1.5, "--json", "-"
    )
    assert run.returncode == 2
    expected = [
        ("error", "encoding.lp:2: syntax error"),
        ("error", "encoding.lp:3: unsafe variables"),
        ("undecided", "--timeout"),
        ("error", "crashed"),
        ("error", "no instance"),
        ("error", "no encoding"),
        ("equivalent", "8 answer sets"),
    ]
    for result, (verdict, message) in zip(run.results, expected, strict=True):
        assert result["verdict"] == verdict
        assert message in result["message"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--folder", "."], "no cases"),
        (["--folder", "missing"], "no such folder"),
        (["--select", "9999"], "no case matches"),
    ],
)
def test_checking_nothing_is_an_error(cli, arguments, message):
    run = cli("test", *arguments)
    assert run.returncode == 2
    assert message in run.stderr


def test_kept_files_replay_in_plain_clingo(cli, case):
    suite = case(
        "1", "#program rules.\n_p(X) :- a(X), a(Y), X < Y. #show.", "#const n=2. { a(1..n) }."
    )
    run = cli(
        "test",
        "--folder",
        suite,
        "--mode",
        "rewriting-tight",
        "-c",
        "n=3",
        "--keep",
        "kept",
        "--json",
        "-",
    )
    expected = shown("{ a(1..3) }. _p(X) :- a(X), a(Y), X < Y.")
    for file in run.results[0]["files"].values():
        assert shown((suite.parent / file).read_text(), "--project") == expected


def test_the_bundled_suites_run_from_any_folder(cli):
    listed = cli("test", "--list", "--select", "114-115").stdout.splitlines()
    assert [line.split()[0] for line in listed] == ["114_test"] * 6 + ["115_test"] * 13


def test_the_bundled_cases_are_commented_and_mostly_have_several_answer_sets():
    encodings = sorted(ROOT.glob("regression_tests/*/*/encoding*.lp"))
    assert len(encodings) >= 150
    assert all(path.read_text().startswith("%") for path in encodings)

    def most(settings):
        tables = [settings, *settings.get("instances", {}).values()]
        return max(table.get("expect", {}).get("answer_sets", 0) for table in tables)

    counts = [most(tomllib.loads(Path(path.parent, "case.toml").read_text())) for path in encodings]
    assert sum(count > 1 for count in counts) >= 0.75 * len(counts)


def test_a_program_that_cannot_be_kept_does_not_cost_its_result(cli, case, write):
    write("kept/1", "a file where the case's folder would go")
    suite = case("1", PAIRS, CHOICE)
    run = cli("test", "--folder", suite, "--mode", "aggregates-ra", "--keep", "kept", "--json", "-")
    assert [(r["verdict"], r["files"]) for r in run.results] == [("equivalent", None)]
    assert "cannot write" in run.stderr
