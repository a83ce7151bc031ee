"""The Python interface."""

import pickle
import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import plain_clingo
import pytest

import newground
from newground import NewgroundError, Witness, assert_equivalent, check


def test_results_are_plain_data():
    result = check("{ a; b }.", "{ a; b } 1.")
    assert not result
    assert result.witness == Witness("left", ["a", "b"])
    assert result.answer_sets == {"left": 4, "right": 3}
    assert pickle.loads(pickle.dumps(result)) == result


def test_text_and_files_mix(write):
    instance = [write("i.lp", "d(1)."), "d(2)."]
    assert check(write("l.lp", "p(X) :- d(X)."), "p(1..2).", instance)


def test_a_file_name_is_not_taken_for_a_program():
    assert "Path('old.lp')" in check("old.lp", "new.lp").message
    assert "Path('in/x.lp')" in check("a.", "a.", "in/x.lp").message
    assert check("a. % as in old.lp", "a.")


def test_assert_equivalent_fails_on_every_other_verdict():
    assert assert_equivalent("a.", "a :- not b.").verdict == "equivalent"
    with pytest.raises(AssertionError, match="only left has: a"):
        assert_equivalent("{ a }.", "")
    with pytest.raises(AssertionError, match="syntax error"):
        assert_equivalent("a b.", "a b.")


@pytest.mark.parametrize(
    "options", [{"engine": "fast"}, {"costs": "all"}, {"timeout": 0}, {"memory": -1}]
)
def test_bad_options_raise(options):
    with pytest.raises(NewgroundError, match=next(iter(options))):
        check("a.", "a.", **options)


@pytest.mark.parametrize("timeout", [None, 60])
def test_threads(timeout):
    def witness(n):
        return check(f"{{ p({n}) }}.", f"{{ p({n}) }}. :- p({n}).", timeout=timeout).witness.atoms

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(witness, range(30))) == [[f"p({n})"] for n in range(30)]


def test_rewrite():
    program = "{ p(1..3) }. q :- p(X), p(Y), X/Y > 1."
    text = newground.rewrite(program, mode="rewriting-shared-cycle")
    assert plain_clingo.shown(text) == plain_clingo.shown(program)
    for bad in ("p(X).", "p(1/X)."):
        with pytest.raises(NewgroundError, match="unsafe"):
            newground.rewrite(bad)


def run_script(write, source):
    command = [sys.executable, write("script.py", f"import newground\n{source}")]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout.split()


def test_a_script_needs_no_main_guard(write):
    source = "print('start')\nprint(newground.check('a.', 'a.', timeout=60).verdict)"
    assert run_script(write, source) == ["start", "equivalent"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors do not trap")
def test_text_that_kills_clingo_spares_the_caller(write):
    source = """
for text, options in [
    ("p(-2147483648 / -1).", {}),
    ("p(-2147483648). q(X) :- p(0-X).", {}),
    ("p(n).", {"constants": {"n": "-2147483648 \\\\ -1"}}),
]:
    print(newground.check(text, "", **options).verdict)
try:
    newground.rewrite("p(-2147483648 / -1).", "fully-grounded-tight")
except newground.NewgroundError:
    print("error")
"""
    assert run_script(write, source) == ["error"] * 4


def test_rewrite_takes_the_instance_beside_the_encoding():
    instance, encoding = "{ p(1..2) }. s(X) :- p(X).", "q :- p(X), p(Y), X < Y."
    text = newground.rewrite([instance, encoding], "rewriting-tight")
    assert "s(X) :- p(X)." in text
    assert encoding not in text
    assert newground.check(instance + encoding, text)
