"""What a newcomer reads."""

import time

import pytest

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
