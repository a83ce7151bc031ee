"""Limits, crashes and interruptions."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from processes import eventually, is_gone, pids_in

from newground import NewgroundError, check, reading, rewrite

ENDLESS = "p(0). p(X+1) :- p(X)."
SLOW = "n(1..2000). :- n(A), n(B), n(C), n(D), A+B+C+D < 0."
ANNOUNCED = (
    "#script (python)\nimport os, pathlib\n"
    "pathlib.Path('pids').write_text(f'{os.getpid()}\\n')\n#end.\n"
)


def test_endless_grounding_is_undecided():
    result = check(ENDLESS, "", timeout=0.3)
    assert result.verdict == "undecided"
    assert "--timeout" in result.message
    assert check("a.", "a.", timeout=60)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
def test_exhausted_memory_is_undecided():
    result = check(ENDLESS, "", memory=60, timeout=60)
    assert result.verdict == "undecided"
    assert "--memory" in result.message
    assert check("a.", "a.", memory=200)


def test_a_crash_costs_only_its_own_check(cli, write):
    crash = "#script (python)\nimport os\nos.abort()\n#end."
    files = write("l.lp", "a."), write("r.lp", "a."), write("1.lp", crash), write("2.lp", "")
    run = cli("check", *files, "--allow-scripts", "-j", 1, "--json", "-")
    assert run.returncode == 2
    assert [result["verdict"] for result in run.results] == ["error", "equivalent"]
    assert "crashed" in run.results[0]["message"]


@pytest.mark.parametrize(
    "term",
    [
        "f(" * 100_000 + "a" + ")" * 100_000,
        "-" * 100_000 + "1",
        "1" + "+1" * 100_000,
        "1" + "+f(a,b)" * 100_000,
        "1" + "..1" * 100_000,
        "(" * 300 + "1" + ("+1" * 300 + ",1)") * 300,
    ],
    ids=["functions", "signs", "sum", "sum of functions", "intervals", "sums within sums"],
)
def test_deep_terms_are_refused(term):
    assert check(f"a.\np({term}).", "").message == (
        "left:2: a term is nested deeper than the limit of 1000"
    )


def test_terms_within_the_limit_and_wide_ones_are_checked():
    deep = "p(" + "f(" * 900 + "a" + ")" * 901
    assert check(f"{{ {deep} }}.", f"{{ {deep} }}. :- {deep}.").verdict == "different"
    assert check(f"p({';'.join(f'-{i}' for i in range(1, 1501))}).", "p(-1500..-1).")


@pytest.mark.parametrize("depth", [300, 600])
def test_a_rule_too_deep_to_rewrite_is_no_crash(cli, case, depth):
    """How deep Python can go depends on its version, so succeeding is fine too."""
    text = f"q(1). {{ b }}. a : b. #program rules. p({'f(' * depth}X{')' * depth}) :- q(X)."
    assert check(text, text)
    with suppress(NewgroundError):
        rewrite(text)
    suite = case("c", text)
    for run in (
        cli("rewrite", suite / "c/encoding.lp"),
        cli("test", "--folder", suite, "--mode", "rewriting-tight"),
    ):
        assert run.returncode == 0 or "nested too deep" in run.stdout + run.stderr


def test_a_large_file_is_refused(write, monkeypatch):
    monkeypatch.setattr(reading, "MAX_INPUT_MIB", 1)
    assert "larger than the limit" in check(write("big.lp", "a. " * 400_000), "").message


def test_deep_includes_are_refused(write):
    files = [write(f"{i}.lp", f'#include "{i + 1}.lp".') for i in range(102)]
    assert "nest deeper" in check(files[0], "").message


def started(tmp_path, *arguments):
    (tmp_path / "tmp").mkdir()
    return subprocess.Popen(
        [sys.executable, "-m", "newground", *map(str, arguments)],
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path / "tmp")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        # A shell ignores Ctrl-C, and nohup a hang-up, in what it runs in the background.
        preexec_fn=lambda: [
            signal.signal(n, signal.SIG_DFL) for n in (signal.SIGINT, signal.SIGHUP)
        ],
    )


def end(process, tmp_path, number):
    """Signal the command once it is at work, and see that nothing of it stays."""
    try:
        pids = pids_in(tmp_path / "pids")
        process.send_signal(number)
        assert b"Traceback" not in process.communicate(timeout=20)[1]
    finally:
        process.kill()
    eventually(lambda: all(map(is_gone, pids)) and not any((tmp_path / "tmp").iterdir()))
    return process.returncode


def test_ctrl_c_keeps_the_results_so_far(write, tmp_path):
    files = [write(name, "a.") for name in ("l.lp", "r.lp", "1.lp")]
    slow = write("2.lp", ANNOUNCED + SLOW)
    process = started(tmp_path, "check", *files, slow, "--allow-scripts", "-j1", "--json", "o.json")
    assert end(process, tmp_path, signal.SIGINT) == 130
    results = json.loads((tmp_path / "o.json").read_text())["results"]
    assert [result["verdict"] for result in results] == ["equivalent"]


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_rewriter_ends_with_the_command(case, tmp_path, number, code):
    tool = "sh -c 'sleep 60 & echo $PPID $$ $! > pids; wait'"
    process = started(tmp_path, "test", "--folder", case("c", "a."), "--rewriter", tool)
    assert end(process, tmp_path, number) == code


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_grounding_ends_with_the_rewrite_command(write, tmp_path, number, code):
    path = write("slow.lp", f"{ANNOUNCED}{SLOW} #program rules. a :- b.")
    process = started(tmp_path, "rewrite", path, "--output", "aspif", "--allow-scripts")
    assert end(process, tmp_path, number) == code
