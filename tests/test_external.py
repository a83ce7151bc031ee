"""`newground test --rewriter`, with small tools of our own."""

import shlex
import sys

import pytest
from processes import eventually, is_gone, pids_in

from newground.execute import tools
from newground.execute.checks import Check, Tool, perform
from newground.execute.jobs import Session
from newground.options import Comparison
from newground.reading import read

ENCODING = "#const k=1.\n#program rules.\n{ a(k) } :- d.\n"
ASPIF = r"printf 'asp 1 0 0\n1 1 1 1 0 0\n4 4 a(1) 1 1\n4 1 d 0\n0\n'"


def tried(command, encoding=ENCODING, instance="d.", **options):
    comparison = Comparison(**options)
    return perform(
        Check(
            left=read(encoding), right=Tool(command), instance=read(instance), comparison=comparison
        ),
        Session(),
    )


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("cat", "equivalent"),
        ("cat {program}", "equivalent"),
        ("cat {encoding}", "equivalent"),
        ("sh -c 'cat; echo \"{ helper }.\"; echo chatter >&2'", "equivalent"),
        (ASPIF, "equivalent"),
        ("grep -v a.k", "different"),
        ("grep -v ^d", "different"),
        ("grep -v ^d {encoding}", "equivalent"),
        ("sh -c 'grep -v a.k; echo \"#show.\"'", "different"),
    ],
)
def test_verdicts(command, verdict):
    assert tried(command).verdict == verdict


def test_the_tool_sees_the_constants():
    assert tried("cat", constants=("k=2",))
    assert tried("sed s/k/1/ {encoding}", constants=("k=2",)).verdict != "equivalent"
    assert tried("sh -c 'grep -q k=2 && echo \"d. { a(2) }.\"'", constants=("k=2",))


def test_aspif_from_the_encoding_alone_needs_an_empty_instance():
    command = f"sh -c {shlex.quote(ASPIF)} {{encoding}}"
    assert tried(command, "d. { a(1) }.", "")
    assert "already ground" in tried(command).message


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-rewriter", "cannot run"),
        ("", "empty"),
        ("cat 'open", "closing quotation"),
        ("true", "printed no program"),
        ("echo % nothing", "printed no program"),
        (
            "sh -c 'cat; echo why >&2; exit 3'",
            "code 3\nthe rewriter's standard error ends with:\nwhy",
        ),
        ("sh -c 'cat; kill -9 $$'", "signal 9"),
        ("sh -c 'echo Done, bye.. ; echo why >&2'", "<rewriter output>:1"),
        ("sh -c 'echo a b. ; echo why >&2'", "ends with:\nwhy"),
        (r"printf 'a.\377'", "not UTF-8"),
        (r"printf 'asp 1 0 0\n1 1 1 1 0 0\n'", "cut short"),
        ("cat | cat", "without a shell"),
    ],
)
def test_a_failing_tool_is_an_error(command, cause):
    result = tried(command)
    assert result.verdict == "error"
    assert cause in result.message


def test_endless_output_is_refused(monkeypatch):
    monkeypatch.setattr(tools, "MAX_INPUT_MIB", 1)
    assert "more than the limit" in tried("yes a.").message


@pytest.mark.parametrize(("ending", "code"), [("cat", 0), ("exit 1", 2), ("sleep 60", 3)])
def test_no_child_of_the_tool_is_left(cli, case, tmp_path, ending, code):
    command = f"sh -c 'sleep 60 & echo $$ $! > pids; echo busy >&2; {ending}'"
    limit = 1 if code == 3 else 60
    run = cli("test", "--folder", case("c", "a."), "--rewriter", command, "--timeout", limit)
    assert run.returncode == code
    assert ("busy" in run.stdout) == bool(code)
    eventually(lambda: all(map(is_gone, pids_in(tmp_path / "pids"))))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and setsid")
@pytest.mark.parametrize(("ending", "code"), [("cat", 0), ("sleep 60", 3)])
def test_a_child_that_leaves_the_process_group_is_ended_too(cli, case, tmp_path, ending, code):
    command = f"sh -c 'setsid sleep 60 & echo $! > pids; sleep 0.2; {ending}'"
    limit = 1 if code == 3 else 60
    run = cli("test", "--folder", case("c", "a."), "--rewriter", command, "--timeout", limit)
    assert run.returncode == code
    eventually(lambda: all(map(is_gone, pids_in(tmp_path / "pids"))))


def test_output_past_the_memory_limit_is_undecided(cli, case):
    run = cli("test", "--folder", case("c", "a."), "--rewriter", "yes a.", "--memory", 50)
    assert run.returncode == 3
    assert "--memory" in run.stdout


def test_our_own_rewriter_as_a_tool():
    assert tried(f"{shlex.quote(sys.executable)} -m newground rewrite - --output aspif")
