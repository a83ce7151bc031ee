"""Nothing passes by accident, and no output takes the place of a user's file."""

import bz2
import gzip
import json
import lzma
import os
import signal
from itertools import product

import clingo
import pytest
from plain_clingo import shown
from random_pairs import random_pair
from test_limits import ANNOUNCED, SLOW, end, started

import newground
from newground import check
from newground.execute.checks import Check, perform
from newground.execute.jobs import Session
from newground.reading import read
from newground.rewriting import Rewriter

OLD, NEW = "{ in(X) } :- d(X). :- in(1), in(2).", "{ in(X) } :- d(X)."


@pytest.mark.parametrize(
    "command",
    [
        "check old.lp new.lp i.lp --json empty.inc",
        "check old.lp new.lp i.lp --html other.txt",
        "check old.lp new.lp i.lp --junit link.xml",
        "check old.lp new.lp i.lp --keep kept",
        "test --folder suite --json suite/c/case.toml",
        "search old.lp new.lp --input d/1 --out i.lp",
        "profile --folder suite --csv suite/c/instance.lp",
        "profile --folder suite --plot plot.svg",
        "report r.json --json r.json",
    ],
)
def test_no_output_replaces_a_program_or_an_input(cli, write, case, tmp_path, command):
    case("c", NEW, "d(1).")
    files = {
        "old.lp": OLD,
        "new.lp": NEW,
        "i.lp": '#include "empty.inc". d(1..2).',
        "empty.inc": "",
    }
    files |= {"other.txt": "a.", "plot.svg": "a.", "kept/old.lp_vs_new.lp/i.lp/left.lp": "mine."}
    files |= {"suite/c/case.toml": "", "r.json": '{"format": 1, "results": []}'}
    paths = [write(name, text) for name, text in files.items()]
    os.link(tmp_path / "new.lp", tmp_path / "link.xml")
    run = cli(*command.split())
    assert (run.returncode, run.stdout) == (2, "")
    assert "write to another path" in run.stderr
    assert [path.read_text() for path in paths] == list(files.values())


@pytest.mark.parametrize(
    "command",
    [
        "check old.lp new.lp i.lp --json r.json --junit r.xml --html r.html --keep kept",
        "check i.aspif new.aspif --keep kept",
        "search old.lp new.lp --input d/1 --out found.lp",
    ],
)
def test_an_earlier_output_is_replaced(cli, write, command):
    for name, text in {"old.lp": OLD, "new.lp": NEW, "i.lp": "d(1..2)."}.items():
        write(name, text)
    write("i.aspif", "asp 1 0 0\n4 1 a 0\n0\n")
    write("new.aspif", "asp 1 0 0\n0\n")
    assert [cli(*command.split()).returncode for _ in range(2)] == [1, 1]


def under_each_assignment(text, visible, externals):
    outcomes = []
    for values in product([False, True], repeat=len(externals)):
        control = clingo.Control(["0", "--eq=0", "--opt-mode=ignore"], logger=lambda *_: None)
        control.add(text)
        control.ground()
        for name, value in zip(externals, values, strict=True):
            control.assign_external(clingo.Function(name), value)
        with control.solve(yield_=True) as models:
            atoms = (map(str, model.symbols(atoms=True)) for model in models)
            outcomes.append({frozenset(visible).intersection(each) for each in atoms})
    return outcomes


@pytest.mark.parametrize("engine", ["enumerate", "prove"])
def test_externals_are_compared_under_each_assignment(engine):
    verdicts = set()
    for seed in range(900):
        *sides, visible = random_pair(seed)
        lines = [line for side in sides for line in side.splitlines()]
        if externals := sorted({x.split()[1][:-1] for x in lines if x.startswith("#external")}):
            first, second = (under_each_assignment(side, visible, externals) for side in sides)
            shows = "".join(f"#show {name}/0." for name in visible)
            shows += "".join(f"#defined {name}/0." for name in "abcdeuvwxyz")
            result = check(*(side + shows for side in sides), engine=engine, costs="ignore")
            assert result.verdict == ("equivalent" if first == second else "different"), seed
            verdicts.add(result.verdict)
    assert len(verdicts) == 2


def test_many_externals_need_no_loop_and_the_witness_names_them():
    left = "#external e(1..80). { go }. :- go, e(7), e(70), not e(X) : X = 8..69. #show go/0."
    assert check(left, left + "helper :- go.", timeout=100)
    result = check(left, "#external e(1..80). { go }.", timeout=100)
    assert {"e(7)", "e(70)"} <= set(result.witness.externals)
    assert "with the externals: " in result.message


def test_each_assignment_has_its_own_optimum():
    left = "#external e. { a }. :~ e. [5] :~ a. [1]"
    assert check(left, "#external e. { a }. :~ a. [2]", costs="optimal")
    result = check(left, left + ":~ e, not a. [3]", costs="optimal")
    assert (result.verdict, result.witness.externals) == ("different", ["e"])


def test_an_external_that_aspif_does_not_name_is_refused():
    aspif = "asp 1 0 0\n5 1 2\n1 0 1 2 0 1 1\n4 1 a 1 2\n0\n"
    assert "--externals declared" in check("#show a/0.", aspif).message
    assert check("#show a/0.", aspif, externals="declared")


def test_expectations_keep_the_declared_values(cli, case, write):
    case("c", "#external e. { a } :- e.")
    write("suite/c/case.toml", "expect.answer_sets = 1")
    assert cli("test", "--folder", "suite", "--mode", "auto").returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        "p(1..n).",
        "p(X+n) :- d(X).",
        "{ p(X) : d(X) } n.",
        ":- #sum{ X : d(X) } > -n.",
        ":- #sum{ n,X : d(X) } > 2.",
        ":~ d(X). [n,X]",
        ":~ d(X). [1@n,X]",
        "#const m = n. p(1..m).",
        "#const m = n*2. p(m).",
        "p(1..N) :- N = n.",
        "size(n). p(1..N) :- size(N).",
        "#external p(1..n).",
    ],
)
def test_a_constant_needs_a_value_where_a_number_is_needed(text):
    for sides in ((text, ""), ("", text)):
        assert "n has no value" in check(*sides, "d(1..2).").message
    assert check(text, text, "d(1..2).", constants={"n": 3})
    assert "p(" in newground.rewrite(f"{text} p(0).", "rewriting-witness")


def test_a_name_is_a_value_elsewhere():
    text = "p(-n). q(X) :- p(X), X < n. r :- #max{ X : p(X) } = n. #program s(t). u(t+1)."
    assert check(text, text, parts="s(1)")


def test_a_run_needs_one_check_with_something_to_compare(cli, write):
    files = write("old.lp", OLD), write("new.lp", OLD + "h."), write("i/a.lp", "")
    run = cli("check", *files)
    assert (run.returncode, "#defined d/1" in run.stdout) == (2, True)
    write("i/b.lp", "d(1).")
    assert cli("check", "old.lp", "new.lp", "i").returncode == 0
    assert check(OLD, NEW).verdict == "error"
    assert check(OLD + "colour(1..3).", NEW + "colour(1..3).").verdict == "error"
    assert check(OLD + "#defined d/1.", NEW)
    assert check("a(1). b(X) :- a(X), not c(X).", "a(1). b(1).")


def test_an_instance_shows_what_the_programs_derive():
    assert check(OLD + "h.", OLD, "d(1..2). #show in/1.")
    assert check("h. q(X) :- d(X).", "q(X) :- d(X).", "d(1). #show q/1.")
    assert check("q(1) :- d(1).", "q(2) :- d(1).", "d(1). #show d/1.").verdict == "different"


def test_a_side_does_not_reach_the_other(cli, write):
    write("core.lp", ":- in(1), in(2).")
    files = write("old.lp", f'{NEW} #include "core.lp".'), write("new.lp", NEW)
    for more in (["--with", "old.lp"], [write("i.lp", '#include "core.lp". d(1..2).')]):
        run = cli("check", *files, *more)
        assert (run.returncode, "belongs to" in run.stdout) == (2, True)
    assert (
        "expand to the same text"
        in check(write("a.lp", '#include "new.lp".'), NEW + "\n", "d(1).").message
    )


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_instances_at_any_depth(cli, write, case, suffix, module):
    case("c", OLD)
    write("suite/c/new.lp", NEW)
    write("suite/c/case.toml", "against = 'new.lp'")
    write("suite/c/instances/notes.md", "")
    path = write(f"suite/c/instances/deep/1.asp.{suffix}", module.compress(b"d(1..2)."))
    run = cli("test", "--folder", "suite")
    assert (run.returncode, "notes.md" in run.stderr) == (1, True)
    path.write_bytes(path.read_bytes()[:-8])
    assert "cannot unpack" in check(OLD, NEW, path).message


def test_the_size_limit_counts_what_is_unpacked(write, monkeypatch):
    monkeypatch.setattr(newground.reading, "MAX_INPUT_MIB", 1)
    assert "larger than" in check("", "", write("i.lp.gz", gzip.compress(b" " * 2**21))).message


def test_scripts_share_no_state():
    script = "#script (python)\nimport clingo, json\n"
    script += "json.n = getattr(json, 'n', 0) + 1\ndef f(): return clingo.Number(json.n)\n#end."
    for _ in range(2):
        assert check(f"{script} p(@f()).", f"{script} p(@f()). h.", allow_scripts=True)
    assert not hasattr(json, "n")


@pytest.mark.parametrize("strategy", ["RS", "RS-STAR", "RECURSIVE"])
@pytest.mark.parametrize(
    "weights", ["#const k=1. w(a,k).", "w(a,k).", "#const k=1. w(a,X) :- X = k..k.", "w(a,k*1)."]
)
def test_no_strategy_relies_on_the_sign_of_a_constant(cli, write, strategy, weights):
    text = f"{weights} w(b,1). {{ on(a;b) }}. q :- #sum{{ W,X : on(X), w(X,W) }} >= 1."
    output = cli("rewrite", write("e.lp", text), "--aggregate-strategy", strategy).stdout
    assert output.startswith("% Rewritten by newground. Facts may be added")
    assert shown(output, "-c", "k=-1", "--project") == shown(text, "-c", "k=-1")


def test_the_default_mode_answers_for_its_shows(monkeypatch):
    job = Check(left=read("{ a; b }."), right="auto")
    assert perform(job, Session())
    hiding = read("#show a/0.").statements
    monkeypatch.setattr(Rewriter, "_showing", lambda _, program: program.extended(hiding))
    assert perform(job, Session()).verdict == "different"


def test_a_pipe_with_no_writer_meets_the_time_limit(cli, write, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert cli("check", "pipe", write("a.lp", "a."), "--timeout", 0.2).returncode == 3


def test_a_hang_up_keeps_the_report(write, tmp_path):
    files = [write(name, "a.") for name in ("l.lp", "r.lp", "1.lp")]
    slow = write("2.lp", ANNOUNCED + SLOW)
    process = started(tmp_path, "check", *files, slow, "--allow-scripts", "-j1", "--json", "o.json")
    assert end(process, tmp_path, signal.SIGHUP) == 130
    assert len(json.loads((tmp_path / "o.json").read_text())["results"]) == 1
