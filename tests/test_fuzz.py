"""Fuzzing finds planted faults, hands back small cases, and never passes by accident."""

import re
import shlex
import signal
import subprocess
import sys

import pytest
from planted import FAULTS, command

from newground.errors import NewgroundError
from newground.explore.fuzz import select_features
from newground.explore.fuzz.groups import constructs, swaps
from newground.explore.shrink import Sample

AT_LEAST_AS_MORE = ("--rewriter", "sed 's/>=/>/g'", "--seed", "7")


def cases(folder):
    return {
        case.name: Sample.of((case / "instance.lp").read_text(), (case / "encoding.lp").read_text())
        for case in folder.iterdir()
    }


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_shrinks_to_four_statements(cli, tmp_path, fault):
    run = cli("fuzz", "--rewriter", command(fault), "--count", 32, "--out", "out")
    sizes = [sample.size for sample in cases(tmp_path / "out").values()]
    assert run.returncode == 1
    assert sizes
    assert max(sizes) <= 4
    replay = cli(*shlex.split(re.findall(r"again: newground (.*)", run.stdout)[0]))
    assert replay.returncode == 1


def test_one_fault_makes_one_group_on_any_number_of_workers(cli, tmp_path):
    for jobs in (1, 2):
        run = cli("fuzz", *AT_LEAST_AS_MORE, "--count", 25, "--out", jobs, "-j", jobs)
    assert cases(tmp_path / "1") == cases(tmp_path / "2")
    (programs,) = re.findall(r"(\d+) programs failed like this", run.stdout)
    assert re.search(rf" {programs} different$", run.stdout)


def test_constructs_are_those_of_the_encoding_as_it_spells_them():
    encoding = ':- not not 1<#sum+{X:p(X,_,"<")}. % a > b\n#const n = 1.'
    sample = Sample.of("q(1..2).", encoding)
    assert constructs(sample) == {"not", "not not", "<", "#sum+", "{", ":", "_", "#const"}
    swapped = [(old, each.encoding) for old, each in swaps(sample)]
    assert ("<", encoding.replace("1<", "1!=")) in swapped
    assert ("#sum+", encoding.replace("#sum+", "#min")) in swapped


def test_the_modes_pass_and_coverage_is_reported(cli, tmp_path):
    run = cli("fuzz", "--count", 6, "--features", "choice,sum,negation,pool", "--out", "out")
    assert run.returncode == 0
    assert "6 of 6 feature pairs" in run.stdout
    assert "108 checks" in run.stdout
    assert not cases(tmp_path / "out")


def test_features_keep_a_tool_to_its_subset(cli):
    tool = "sed 's/#sum /#sum+ /'"
    run = cli("fuzz", "--rewriter", tool, "--count", 60, "--features", "no-sum", "--out", "out")
    assert run.returncode == 0


@pytest.mark.parametrize(("names", "cause"), [("summ", "unknown"), ("priority", "minimize or")])
def test_bad_features_are_refused(names, cause):
    with pytest.raises(NewgroundError, match=cause):
        select_features([names])


def test_a_tool_that_always_fails_ends_the_run(cli):
    run = cli("fuzz", "--rewriter", "false", "--count", 1000, "--out", "out")
    assert (run.returncode, "stopped early" in run.stdout) == (2, True)


def test_a_hang_is_undecided(cli):
    run = cli("fuzz", "--rewriter", "sleep 60", "--count", 1, "--timeout", 0.2, "--out", "out")
    assert run.returncode == 3


def test_a_run_that_only_skips_is_no_pass(cli):
    run = cli("fuzz", "--mode", "rewriting-tight", "--count", 1, "--out", "out")
    assert (run.returncode, "nothing was checked" in run.stdout) == (2, True)


def test_an_interrupt_keeps_what_was_found(tmp_path):
    words = ["fuzz", *AT_LEAST_AS_MORE, "--time", "100", "--out", tmp_path]
    with subprocess.Popen(
        [sys.executable, "-m", "newground", *words], stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout.readline().startswith("different")
        process.send_signal(signal.SIGINT)
        assert "feature pairs" in process.stdout.read()
    assert process.returncode == 130
    assert cases(tmp_path)
