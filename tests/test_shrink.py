"""Shrunk cases are small, valid, fail in the same way, and replay."""

import re
import shlex
from collections import Counter

import clingo
import pytest
from clingo import ast

from newground.explore.generator import generate
from newground.explore.shrink import Sample, kind_of
from newground.explore.shrink.cuts import cuts
from newground.explore.shrink.passes import (
    bind_variables,
    drop_headers,
    drop_statements,
    inline_constants,
    merge_numbers,
    narrow_intervals,
    one_per_line,
    orphans_constant,
    passes,
    skip_rules,
)
from newground.results import Result

SUM_PLUS = "sed 's/#sum /#sum+ /'"
ENCODING = """\
% Picks. With a period in a comment.
#const n = 9.
{ pick(X) : item(X,_) } n.   other(1..n).
#program rules.
low :- #sum { W,X : pick(X), item(X,W); % inside
              1,x : other(2) } < 0, name("a.b").
:~ pick(X). [1@2,X]
"""
INSTANCE = 'item(1,4). item(2,-3). item(3,7). name("a.b"). junk(1..20).\n'


def sample(encoding, instance=""):
    return Sample.of(instance, encoding)


def answer_sets(text):
    control = clingo.Control(["0", "--warn=none", "--opt-mode=ignore"])
    control.add(text.replace("#program rules.", ""))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        return {frozenset(map(str, model.symbols(atoms=True))) for model in models}


def saved(folder):
    (case,) = folder.iterdir()
    return (case / "encoding.lp").read_text(), (case / "instance.lp").read_text()


def again(cli, run):
    return cli(*shlex.split(re.findall(r"again: newground (.*)", run.stdout)[-1]), "--json", "-")


def test_statements_are_split_without_losing_a_character():
    whole = sample(ENCODING, INSTANCE)
    assert (whole.encoding, whole.instance, whole.size) == (ENCODING, INSTANCE, 10)


def test_statements_end_where_clingo_ends_them():
    texts = [
        "#!/usr/bin/env clingo-5.8\n%* a. %* b. *% *% ",
        'p("é. %").',
        "#minimize { 1 : a; % b.\n 2,(1..2) }. ",
        "#maximize { }.\n",
        "#const n = 1. [default]\t",
        "% ü.\n",
        "#script (python)\nx = a.b % 'é'\n#end.\n",
        "#edge (a,b;b,a).",
        "#include <incmode>.",
    ]
    assert [each.text for each in sample("".join(texts)).statements] == texts


def test_halving_takes_no_fact_apart():
    whole = sample("", "#const n=1. " + "node(1). " * 100)
    assert not any(orphans_constant(whole, edit, "") for edit in drop_statements(whole, 51))
    assert not any("nodes" in vars(each) for each in whole.statements[1:])


def test_every_pass_copes_with_generated_programs_and_nearly_all_edits_parse():
    parsed = Counter()
    for program in (generate(0, index) for index in range(150)):
        whole = sample(program.encoding)
        for edit in (edit for each in passes(whole, keep_data=False) for edit in each(whole)):
            try:
                ast.parse_string("".join(edit.values()), lambda _: None, logger=lambda *_: None)
                parsed[True] += 1
            except RuntimeError:
                parsed[False] += 1
    assert parsed[True] > 20 * parsed[False]


@pytest.mark.parametrize(
    ("shrink", "before", "after"),
    [
        (inline_constants, '#const n=1+2. n(n,"n"). % n', 'n((1+2),"n"). % n'),
        (skip_rules, "p(X) :- -q(X). r :- p(1), s(p(1)).", "r :- -q(1), s(p(1))."),
        (bind_variables, 'p(X,"X") :- q(X,_).', 'p("X","X") :- q("X",_).'),
        (merge_numbers, "p(7,1..7). q(7,3). #show p/7.", "p(0,1..7). q(0,3). #show p/7."),
        (one_per_line, 'p("é  é") :- % c\n  q. r.', 'p("é  é") :- q.\nr.\n'),
    ],
)
def test_the_first_edit_of_a_pass(shrink, before, after):
    assert sample(before).edited(next(shrink(sample(before)))).encoding == after


@pytest.mark.parametrize(
    ("statement", "smaller"),
    [
        ("p :- #sum { 1 : a; 2 : b } > 1.", "p :- #sum { 2 : b } > 1."),
        ("p :- 1 < #count { X : a(X), b(X) } < 3.", "p :- #count { X : a(X), b(X) } < 3."),
        ("p :- #count { X : a(X), b(X) } < 3.", "p :- #count { X : a(X) } < 3."),
        ("p :- a, b(X) : c(X).", "p :- a."),
        ("1 { a; b } 2.", "1 { a; b }."),
        ("{ a }.", "a."),
        ("e(1;2;3;4).", "e(1;2)."),
        ("p(f(X)+1) :- q(X).", "p(X+1) :- q(X)."),
        (":~ a(X). [1@2,X]", ":~ a(X). [1,X]"),
        (":- a, not not #sum { 1 : b } > (2), c.", ":- a, c."),
        (":- a, not not { b }, c.", ":- a, not { b }, c."),
        ("#minimize { 1 : a; (2),X : b(X) }.", "#minimize { 1 : a }."),
        ("#sum { 1 : a : b; 2 : c } = 1.", "#sum { 2 : c } = 1."),
        ('p("é;",(1,2),c).', 'p("é;",c).'),
        ("-e(1,2;3,4).", "-e(3,4)."),
        ("-e(1).", "e(1)."),
        ("p :- a, % b, c.\n d.", "p :- d."),
        ("#external a(X) : b(X). [true]", "#external a(X). [true]"),
    ],
)
def test_cuts(statement, smaller):
    (whole,) = sample(statement).statements
    assert smaller in [*cuts(whole, terms=False), *cuts(whole, terms=True)]


def test_only_idle_headers_go_and_never_the_last_marker():
    assert list(drop_headers(sample("a. #program rules. b. #program base."))) == [{3: ""}]
    assert list(drop_headers(sample("a. #program rules."))) == []


def test_a_constant_in_use_keeps_its_definition():
    assert orphans_constant(sample("#const n=2. p(n)."), {0: ""}, "")
    assert orphans_constant(sample("#const n=2."), {0: ""}, "p(1..n).")
    assert not orphans_constant(sample("#const n=2. p(n). next."), {0: "", 1: ""}, "")


def test_an_interval_only_narrows():
    edits = {edit[0].strip() for edit in narrow_intervals(sample("p(2..4)."))}
    assert edits == {"p(2).", "p(4).", "p(2..3).", "p(3..4)."}


def test_errors_are_told_apart_by_cause_and_not_by_what_they_quote():
    def kind(last_words):
        message = f"the rewriter exited with code 1\nits standard error ends with:\n{last_words}"
        return kind_of(Result(verdict="error", message=message), "edge(1). node(2).")

    assert kind("KeyError: edge in /tmp/abc") == kind("KeyError: node in /tmp/xyz")
    assert kind("KeyError: edge") != kind("ValueError: edge")


def test_a_difference_shrinks_alike_on_any_number_of_workers(cli, case, tmp_path):
    suite = case("picks", ENCODING, INSTANCE)
    for jobs in (1, 2):
        run = cli("shrink", suite, "--rewriter", SUM_PLUS, "--out", f"out{jobs}", "-j", jobs)
        assert run.returncode == 1
    encoding, instance = saved(tmp_path / "out2")
    assert (encoding, instance) == saved(tmp_path / "out1")
    assert sample(encoding, instance).size <= 4
    assert "#program rules." in encoding
    program = instance + encoding
    assert answer_sets(program) != answer_sets(program.replace("#sum ", "#sum+ "))
    (before,) = cli("test", "--folder", suite, "--rewriter", SUM_PLUS, "--json", "-").results
    (after,) = again(cli, run).results
    assert after["witness"]["only_in"] == before["witness"]["only_in"]
    assert saved(suite) == (ENCODING, INSTANCE)


def test_constants_are_written_into_the_case_and_nothing_is_overwritten(cli, case, write, tmp_path):
    suite = case("c", "#const n=1.\np :- #sum { 3-X : d(X) } < 3.\n", "d(1..n).")
    mine = write("out/c-external/encoding.lp", "mine")
    run = cli("shrink", suite / "c", "--rewriter", SUM_PLUS, "--out", "out", "-c", "n=9")
    assert mine.read_text() == "mine"
    assert cli("test", "--folder", "out/c-external-2", "--rewriter", SUM_PLUS).returncode == 1
    assert run.returncode == 1


def test_an_error_keeps_its_kind_and_a_valid_original(cli, case, tmp_path):
    # Dropping `d(X)` makes the output unsafe too, but only because the original is.
    suite = case("c", "q(1). p(X) :- d(X), not q(X). r :- p(2).", "d(1..3).")
    run = cli("shrink", suite, "--rewriter", "sed 's/:- d(X)/:- d(Y)/'", "--out", "out")
    encoding, instance = saved(tmp_path / "out")
    assert run.returncode == 2
    assert sample(encoding, instance).size == 1
    assert answer_sets(instance + encoding)
    assert "unsafe" in again(cli, run).results[0]["message"]


def test_a_candidate_that_grounds_forever_is_dropped(cli, case, tmp_path):
    suite = case("c", "n(0).\nn(X+1) :- n(X), X < 2.\np :- n(2).\n")
    run = cli("shrink", suite, "--rewriter", "sed '/X+1/s/X+1/X+3/'", "--out", "out", "--time", 30)
    encoding, instance = saved(tmp_path / "out")
    assert run.returncode == 1
    assert answer_sets(instance + encoding)


def test_a_case_that_passes_or_is_invalid_is_not_shrunk(cli, case, tmp_path):
    suite = case("good", "{ a }. b :- a.")
    case("bad", "p(X).")
    good, bad = (cli("shrink", suite / name, "--out", "out") for name in ("good", "bad"))
    assert "nothing to shrink" in good.stdout
    assert (bad.returncode, "unsafe" in bad.stdout) == (2, True)
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize("options", [[], ["--mode", "aggregates-ra"]])
def test_a_case_with_a_second_encoding_has_its_instance_shrunk(cli, case, write, tmp_path, options):
    case("passes", "{ a }.")
    suite = case("vote", "ok(X) :- age(X,A), A >= n.", "age(a,3). age(b,18). age(c,40).")
    write("suite/vote/new.lp", "ok(X) :- age(X,A), A > n.")
    write("suite/vote/case.toml", "against = 'new.lp'\nconstants.n = 18")
    run = cli("shrink", suite, "--out", "out", "-j1", *options)
    assert run.returncode == 1
    assert (tmp_path / "out/vote-against/instance.lp").read_text().strip() == "age(b,18)."
    replay = cli(*run.stdout.partition("again: newground ")[2].split(), "--json", "-")
    assert [(r["mode"], r["verdict"]) for r in replay.results] == [("against", "different")]


def test_check_shrinks_the_instance_alone(cli, write, tmp_path):
    base = "r(X,Y) :- e(X,Y). #show r/2. "
    left = write("left.lp", base + "r(X,Z) :- r(X,Y), e(Y,Z).")
    right = write("right.lp", base + "r(X,Z) :- e(X,Y), e(Y,Z).")
    facts = [f"e({n},{n + 1})." for n in range(30)]
    graph = write("graph.lp", " ".join(facts))
    run = cli("check", left, right, graph, "--shrink", "--out", "out")
    small = (tmp_path / "out/graph/instance.lp").read_text().split()
    assert run.returncode == 1
    assert len(small) == 3  # the shortest path that two steps do not cover
    assert set(small) <= set(facts)
    assert graph.read_text() == " ".join(facts)
    assert again(cli, run).returncode == 1


def test_check_does_not_shrink_its_way_to_hidden_atoms(cli, write):
    left, right = write("l.lp", "p :- a. h."), write("r.lp", "p :- a, b.")
    run = cli("check", left, right, write("i.lp", "#show p/0. a. c."), "--shrink")
    assert run.stdout.endswith("    #show p/0.\n    a.\n")


def test_the_replay_command_carries_the_settings_of_the_case(cli, case, write):
    suite = case("c", "#program step(t).\np(t) :- #sum { -t } < 0.\n", "other.")
    write("suite/c/case.toml", 'parts = ["step(1)"]\n[expect]\nanswer_sets = 7\n')
    run = cli("shrink", suite, "--rewriter", SUM_PLUS, "--out", "out")
    assert again(cli, run).returncode == 1
