import subprocess
import sys

import clingo
import pytest
from plain_clingo import ground_rules, shown

PROGRAM = "#const n=2. { a(1..n) }.\n#program rules.\nb(X) :- a(X), a(Y), X < Y.\n"


@pytest.mark.parametrize(("step", "choice"), [(1, "decoupled"), (80, "left alone")])
def test_many_facts_give_the_same_aspif_whether_or_not_the_dense_rule_gains(
    cli, write, step, choice
):
    size = 40 if step == 1 else 400
    edges = (f"edge({a},{b})." for a in range(size) for b in range(a + 1, size, step))
    rules = "{ f(X,Y) } :- edge(X,Y), Y > 2.\n:- f(A,B), f(A,C), f(A,D), f(B,C), f(B,D), f(C,D).\n"
    path = write("dense.lp", "\n".join([*edges, rules]))
    run = cli("rewrite", path, "--output", "aspif", "--explain")
    assert f": {choice}: about" in run.stderr
    grounder = [sys.executable, "-m", "clingo", "--mode=gringo"]
    text = cli("rewrite", path).stdout
    expected = subprocess.run(grounder, input=text, capture_output=True, text=True).stdout
    assert sorted(map(len, map(str.split, run.stdout.splitlines()[1:]))) == sorted(
        map(len, map(str.split, expected.splitlines()[1:]))
    )


def test_reads_standard_input_and_ignores_the_case_of_values(cli):
    run = cli(
        "rewrite",
        "-",
        "--aggregate-strategy",
        "rs-star",
        "--cyclic-strategy",
        "WITNESS",
        input=PROGRAM,
    )
    assert run.returncode == 0
    assert "_ng_body" in run.stdout
    assert shown(run.stdout, "--project") == shown(PROGRAM)


def test_constants_are_written_into_the_output(cli):
    run = cli("rewrite", "-", "-c", "n=3", input=PROGRAM)
    assert shown(run.stdout, "--project") == shown(PROGRAM, "-c", "n=3")


def test_no_show_adds_no_show_statement(cli):
    assert "#show" not in cli("rewrite", "-", "--no-show", input=PROGRAM).stdout


def test_aspif_has_the_same_answer_sets(cli, write):
    path = write("out.aspif", cli("rewrite", "-", "--output", "aspif", input=PROGRAM).stdout)
    control = clingo.Control(["0", "--project"])
    control.load_aspif([str(path)])
    models = []
    control.solve(on_model=lambda model: models.append(sorted(map(str, model.symbols(shown=True)))))
    assert sorted(models) == shown(PROGRAM)


def test_a_pipe_that_closes_early_is_no_error(write):
    command = [sys.executable, "-m", "newground", "rewrite", "--output", "aspif"]
    path = write("large.lp", "{ a(1..100000) }.")
    with subprocess.Popen([*command, path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"asp 1 0 0\n"
        run.stdout.close()
        assert run.stderr.read() == b""
    assert run.returncode == 0


def test_kept_rules_and_choices_go_to_standard_error(cli, write):
    write("kept.lp", "n(0).\n#program rules.\nn(X+1) :- n(X), X < 3.\n")
    assert "kept.lp:3: unchanged: it invents values" in cli("rewrite", "kept.lp").stderr
    write("dense.lp", "{ f(1..30,1..30) }.\n:- f(A,B), f(B,C), f(A,C).\n")
    explained = cli("rewrite", "dense.lp", "--explain").stderr
    assert "dense.lp:2: decoupled: about 27,000 ground rules as it is" in explained


def test_assume_tight_names_the_cycle(cli, write):
    write("loop.lp", "{ s }. p :- s.\n#program rules.\np :- q.\nq :- p.\n")
    run = cli("rewrite", "loop.lp", "--cyclic-strategy", "assume-tight")
    assert (run.returncode, run.stdout) == (2, "")
    assert "loop.lp:3: the rule is on a positive cycle through p/0, q/0" in run.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.\np(X) :- not q(X).\n", "bad.lp:2: unsafe variables"),
        ("a.\np(1,,2).\n#show a/0.\n", "bad.lp:2: syntax error"),
        ("a(1).\n" * 3000 + "p(1 2).\n", "bad.lp:3001: syntax error"),
        ("a.\nb :- a\n", "syntax error"),
    ],
)
def test_bad_input_names_its_line(cli, write, text, message):
    run = cli("rewrite", write("bad.lp", text).name)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr


def test_aspif_has_no_rules_for_a_next_step(cli, write):
    program = "{ p(1..3,1..2) }. q(X) :- p(X,_). :- p(X,_), q(X+1). r(1) :- not p(_,1)."
    output = cli("rewrite", write("p.lp", program), "--output", "aspif").stdout
    assert output.count("\n1 ") == ground_rules(program)
