import subprocess
import sys

import pytest

MODE = ("--newground-mode", "rewriting-tight")


@pytest.fixture
def run_pytest(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", "-ra", *arguments]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        return run.returncode, run.stdout + run.stderr

    return run


def test_each_verdict_under_xdist(case, write, run_pytest):
    case("build/fine", "{ a }.")
    case("cyclic", "{ c }. a :- c. a :- b. b :- a.")
    case("broken", "p(")
    case("endless", "p(0). p(X+1) :- p(X).")
    write("suite/endless/case.toml", "timeout = 0.3")
    for name, more in (("changed", ""), ("known", "expected_difference = 'on purpose'")):
        case(name, "{ a }.")
        write(f"suite/{name}/new.lp", "a.")
        write(f"suite/{name}/case.toml", f"against = 'new.lp'\n{more}")
    code, output = run_pytest("--newground", "suite", *MODE, "-n", "2")
    assert code == 1
    assert "3 failed, 3 passed, 1 skipped, 1 xfailed" in output
    assert "has an answer set that suite/changed/new.lp lacks" in output
    assert "undecided  endless" in output


def test_selection_keeps_the_expectations(case, write, run_pytest):
    case("first", "{ a }.")
    case("second", "{ a }.")
    write("suite/first/case.toml", "expect.answer_sets = 3")
    _, output = run_pytest("--newground", "suite", "-k", "first and aggregates-rs")
    assert "1 failed, 2 passed, 33 deselected" in output
    assert "expected 3 answer sets, but found 2" in output
    node = "suite/first/encoding.lp::aggregates-ra[instance.lp]"
    assert " 1 failed in" in run_pytest("--newground", "suite", node)[1]


def test_the_ini_file_and_a_rewriter(case, write, run_pytest):
    case("a", "{ a }.")
    write("pytest.ini", "[pytest]\nnewground = suite\nnewground_rewriter = cat")
    write("test_other.py", "def test_other(): pass")
    assert " 2 passed in" in run_pytest()[1]
    assert " 1 passed in" in run_pytest("test_other.py")[1]


def test_an_empty_folder_is_an_error(write, run_pytest):
    write("suite/test_other.py", "def test_other(): pass")
    code, output = run_pytest("--newground", "suite")
    assert (code, "no cases" in output) == (pytest.ExitCode.USAGE_ERROR, True)


def test_unasked_it_does_nothing(case, write, run_pytest):
    case("a", "p(")
    write(
        "test_other.py",
        """import sys
def test_modules():
    loaded = {name for name in sys.modules if name.startswith(("newground", "clingo"))}
    assert loaded == {"newground", "newground.pytest_plugin"}
""",
    )
    assert " 1 passed in" in run_pytest()[1]


@pytest.mark.parametrize("workers", ["0", "2"])
def test_a_hollow_pass_and_its_warning_are_shown(case, run_pytest, workers):
    case("typo", "{ a(X) } :- itme(X).")
    code, output = run_pytest("--newground", "suite", *MODE, "-n", workers)
    assert code == 0
    assert "typo on instance.lp: no atom is compared" in output
    assert output.count("any rule head: itme(X)") == 1
