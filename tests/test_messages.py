"""What a newcomer reads."""

import time

import pytest

import newground
from newground.report.terminal import Terminal


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("test cases", "--folder"),
        ("mutate cases", "--folder"),
        ("profile cases", "--folder"),
        ("shrink old.lp new.lp --out out", "check LEFT RIGHT INSTANCE --shrink"),
        ("shrink old.lp --out out", "a case is a folder"),
    ],
)
def test_a_likely_slip_gets_advice(cli, write, arguments, advice):
    write("old.lp", "a.")
    run = cli(*arguments.split())
    assert (run.returncode, advice in run.stderr) == (2, True)


def test_no_summary_of_a_command_is_cut(cli):
    assert "..." not in cli("--help").stdout.partition("Commands:")[2]


@pytest.mark.parametrize(("total", "lines"), [(1, ""), (2, "1 of 2 checks done\n")])
def test_progress_is_told_only_while_something_is_left(monkeypatch, capsys, total, lines):
    monkeypatch.setattr(time, "monotonic", iter(range(0, 10_000, 100)).__next__)
    terminal = Terminal(total)
    for _ in range(total):
        terminal.advance()
    monkeypatch.undo()
    assert capsys.readouterr().err == lines


def test_a_warning_spells_an_anonymous_variable_as_the_user_did():
    (warning,) = newground.check("a :- u(_).", "").warnings
    assert warning.endswith("any rule head: u(_)")


def test_only_the_bundled_cases_keep_their_warnings_to_the_reports(cli, case):
    bundled = cli("test", "--select", "17", "--mode", "aggregates-ra", "--json", "-")
    assert bundled.results[0]["warnings"]
    assert "warning" not in bundled.stderr
    assert "warning" in cli("test", "--folder", case("c", "a :- b.")).stderr


def test_a_hollow_pass_is_told_in_the_summary_the_page_and_python(cli, case, tmp_path):
    program = "{ a(X) } :- itme(X)."
    run = cli("test", "--folder", case("c", program), "--mode", "aggregates-ra", "--html", "r.html")
    assert "in 1 there was no answer set or no atom to compare" in run.stdout
    assert "<summary>Warnings</summary>" in (tmp_path / "r.html").read_text()
    with pytest.raises(AssertionError, match="nothing gives itme/1"):
        newground.assert_equivalent(program, program)
    with pytest.warns(UserWarning, match="typo"):
        newground.assert_equivalent("{ a }. #show typo/0.", "{ a }.")
