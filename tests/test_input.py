"""Odd files give the clean file's result, and what clingo would drop unseen is refused."""

import os

import pytest

import newground
from newground import check

CLEAN = '% Straße\n{ a("é") }.\n% more\nb :- a("é").\n'
SAME = '{ b }. a("é") :- b.'
CHOICE = "asp 1 0 0\n1 1 1 1 0 0\n4 1 a 1 1\n0\n"
SCRIPT = "#script (python)\nimport clingo\ndef f(): return clingo.Number(1)\n#end.\n"


def refusal(left, right="", *instance, **options):
    result = check(left, right, *instance, **options)
    assert result.verdict == "error", result
    return result.message


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        '{ a("é") }.\rb :- a("é").\r% the end\r% of it\r'.encode(),
        CLEAN.encode() + b"% the end",
        CLEAN.encode().replace("ß".encode(), "ß".encode("latin-1")),
        b"%* \xff %* nested *% *%" + CLEAN.encode(),
    ],
)
def test_odd_files_read_like_the_clean_one(write, content):
    path = write("my fólder/ünï code.lp", content)
    assert check(path, SAME).answer_sets == {"left": 2, "right": 2}
    assert check(path, SAME)
    assert check("c.", "c.", path).projection == ["a/1", "b/0", "c/0"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("p(“x”).", "straight quote"),
        ("b\u00a0:- a.", "no-break space"),
        ("\ufeffb.", "U+FEFF"),
        ("\0b.", "NUL"),
        (b'p("\xe9").', "not UTF-8"),
        ('p("x).', "not closed"),
        (r'p("\t").', "escape"),
        ("%* b.", "never closed"),
        ("b :- a", "period"),
        ("b :- , a.", "syntax error"),
        ("p(X) :- a.", "unsafe"),
        ("#script.", "#end"),
        ("#script (python)\nx = 1\n", "#end"),
        ('#include "gone.lp".', "does not exist"),
        (f'#include "{"x" * 5000}".', "does not exist"),
        ("% off\rb.", "lone carriage return"),
        ("#include %* no *% <incmode>.", "write #include <incmode>."),
        ("#program step(t). p(t).", "--part 'step(1..3)'"),
        ("#program 'x. b.", "would not be grounded"),
        ("#program base(t). b.", "would not be grounded"),
        ("p(@f(1)).", "@f is not defined"),
        ("#const n = @f(). p(n).", "@f is not defined"),
        ("#theory t { x {}; &t/0 : x, body }. b :- &t {}.", "propagator"),
        ("&tel { x }.", "propagator"),
        (SCRIPT, "--allow-scripts"),
        ("#script (lua)\nx = 1\n#end.", "only Python"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_refusals_name_file_line_and_cause(write, content, cause):
    path = write("bad.lp", b"a.\n" + (content if isinstance(content, bytes) else content.encode()))
    for sides in ((path, "a."), ("a.", path), (path, path)):
        result = check(*sides)
        assert (result.verdict, result.location) == ("error", f"{path}:2")
        assert cause in result.message


def test_what_is_no_program_file_is_refused(write, tmp_path):
    assert "directory" in refusal(tmp_path)
    assert "No such file" in refusal(tmp_path / "gone.lp")
    assert "UTF-16" in refusal(write("wide.lp", "a.".encode("utf-16")))


def test_different_strings_stay_different(write):
    assert check('p("\u00e9").', 'p("e\u0301").').verdict == "different"
    assert check('p("a b").', 'p("a  b").').verdict == "different"
    assert "not UTF-8" in refusal(write("l.lp", b'p("\xe9").'), write("r.lp", b'p("\xe8").'))


def test_strings_and_comments_hold_no_directives():
    text = 'p("#show. % #program x."). % #include "gone.lp".\n%* #script *%'
    assert check(text + "{ q }.", text).witness.atoms == ['p("#show. % #program x.")', "q"]


def test_an_open_statement_does_not_run_into_the_next_file():
    assert refusal("b.", "b.", "a :-").startswith("instance:1")


def test_each_file_starts_in_the_base_part():
    assert check("a.", "", "#program unused.").verdict == "different"


def test_includes_try_the_working_directory_first(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main = write("sub/main.lp", '#include "part.lp". #include "main.lp".\nc.')
    write("sub/part.lp", "a.")
    assert check("a. c. :- b.", main)
    write("part.lp", "b.")
    result = check("b. c. :- a.", main)
    assert result
    assert any(f"includes {tmp_path / 'part.lp'} and not" in each for each in result.warnings)


def test_two_versions_may_not_share_the_working_directorys_library(write, tmp_path, monkeypatch):
    old, new = (write(f"{version}/main.lp", '#include "lib.lp".') for version in ("old", "new"))
    write("old/lib.lp", "{ a }.")
    write("new/lib.lp", "a.")
    assert check(old, new).verdict == "different"
    for folder in ("old", "new"):
        monkeypatch.chdir(tmp_path / folder)
        assert "would not be compared" in check(old, new).message
    write("new/lib.lp", "{ a }.")
    assert check(old, new).verdict == "equivalent"


def test_a_fault_is_placed_in_the_file_that_has_it(write):
    part = write("part.lp", "a.\n\nb :- , a.")
    assert check(write("main.lp", '#include "part.lp".'), "").location == f"{part}:3"
    write("part.lp", "a.\n\nb.")
    main = write("main.lp", '#include "part.lp".\np(X).')
    assert check(main, "", "c.\nd.").location == f"{main}:2"


def test_constants():
    assert check("#const n = 1. p(n).", "p(2).", constants={"n": 2})
    assert check("#const n = (1,\n2). p(n).", "p(2).", constants={"n": 2})
    assert "redefinition" in refusal("#const n = 1. #const n = 2. p(n).")
    for value in ("(", "1. a", "“a”", "1 % c"):
        assert refusal("p(n).", constants={"n": value}).startswith(f"-c n={value}: ")


def test_a_misspelt_constant_is_pointed_out():
    text = "#const size = 1. p(size)."
    assert "neither program uses" in check(text, text, constants={"siz": 2}).warnings[0]
    assert check(text, text, constants={"size": 2}).warnings is None


def test_parts():
    steps = "#const n = 2. #program step(t). p(t)."
    assert check(steps, "p(1..3).", parts="step(1..3)")
    assert check(steps, "p(1..2).", parts="step(1..n)")
    assert check("#program rules. a. #program facts. b.", "a. b.")
    assert "would not be grounded" in refusal(steps, parts="stp(1)")
    for part in ("step(1..0)", "-step(1)"):
        assert "names no part" in refusal(steps, parts=part)


def test_scripts():
    assert check(SCRIPT + "p(@f()).", "p(1).", allow_scripts=True)
    assert "right:1: @f is not" in refusal(SCRIPT + "p(@f()).", "p(@f()).", allow_scripts=True)
    for source, cause in [
        ("def main(control): pass", "main()"),
        ("def f(): return 1 + None", "TypeError"),
        ("def f(): return [1]", "must return clingo symbols"),
        ("raise SystemExit(0)", "the script failed"),
    ]:
        assert cause in refusal(f"#script (python)\n{source}\n#end. p(@f()).", allow_scripts=True)


def test_externals_and_edges():
    assert check("#external a. b :- a.", "", externals="declared")
    assert check("#external a. [true]", "a.", externals="declared")
    assert check("#external a. [free]", "{ a }.", externals="declared")
    assert check("{ a; b }. #edge (1,2) : a. #edge (2,1) : b.", "{ a; b } 1.", externals="declared")


def test_clingos_warnings_come_once():
    result = check("a.", "a.", "b :- mispelt. p(1/0).")
    assert len(result.warnings) == 2
    assert "instance:1" in result.warnings[0]
    assert {"mispelt", "undefined"} <= set(" ".join(result.warnings).replace(":", "").split())


@pytest.mark.parametrize("engine", ["enumerate", "prove"])
def test_the_disjunctive_program_that_clasp_gets_wrong(engine):
    program = "a;f:-b. b;d;e. b:-a,not c. {a}:-c. c:-d. e:-a."
    listed = "1 { e; c; b } 1. d :- c. f :- b. :- a."
    assert check(program, listed, engine=engine)
    assert check(listed, program, engine=engine)


def test_a_recursive_condition_in_a_head_is_flagged():
    text = "{ q(1) }. p(X) : q(X) :- not r. q(2) :- p(1)."
    assert any("wrongly" in warning for warning in check(text, text).warnings)


def test_aspif_on_either_side():
    assert check(CHOICE.replace("\n", " \n"), "{ a }.")
    for text in (CHOICE, CHOICE.replace("\n", "\r\n"), f"\ufeff\n{CHOICE}\n", CHOICE.strip()):
        assert check(text, "{ a }.")
        assert check("a.", text).witness.atoms == []
    assert check(CHOICE, "{ a }.", "% an empty instance")
    assert "already ground" in refusal(CHOICE, "{ a }.", "b.")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CHOICE[:-2], "cut short"),
        (CHOICE + "1 0 0 0 0\n0\n", "more than one step"),
        (CHOICE.replace("asp 1", "asp 2"), "version 1"),
        (CHOICE.replace("1 1 1 1", "1 x"), "left:2"),
        (CHOICE.replace(" a ", " é "), "no term"),
        (CHOICE.replace("1 a", "3 p(("), "no term"),
        (CHOICE.replace("4 1 a 1 1", "9 1 0 1 t\n9 5 1 0 0"), "theory"),
    ],
)
def test_bad_aspif(text, cause):
    assert cause in refusal(text, "{ a }.")


def test_rewrite_reads_standard_input(cli):
    run = cli("rewrite", "-", input="\ufeff" + CLEAN.replace("\n", "\r\n"))
    assert check(SAME, run.stdout)
    assert "closed" in cli("rewrite", "-", preexec_fn=lambda: os.close(0)).stderr


def test_a_ground_rewriting_is_valid_input():
    """clingo's own --text is not, for these."""
    program = "{ p(1..3) }. q :- #sum { X : p(X); 1 : q } > 2. r :- not p(_)."
    assert check(program, newground.rewrite(program, "fully-grounded-shared-cycle"))
