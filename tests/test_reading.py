"""What we read from files is what plain clingo reads from them."""

from random import Random

import clingo
import pytest

import newground
from newground.reading import read
from newground.solver.parsing import parse, taken_apart
from newground.syntax.program import Opaque

PARTS = [("base", []), ("step", [clingo.Number(1)]), ("step", [clingo.Number(2)])]
TRIVIA = [" ", " ", " ", "\n", "\t", "\r\n", " \n\n  ", "% a. #show b/0.\n", '% "\n', "%* c. *%"]
TRIVIA += ['%* #include "gone.lp". %* #program x. *% \n *%', "%*\n" + "z(1).\n" * 60 + "*%"]


def statement(rng):
    a, b, c = (
        rng.choice(["a", "b", "-b", "p ( t )", "p ( k )", 'q ( "% #include ." )']) for _ in "abc"
    )
    run = " ".join(f'f ( {i} , "x.%" , ( g ( y ) , -{i} ) ) .' for i in range(1, 14))
    return rng.choice(
        [
            *(f"{{ {a} ; {b} }} .", f"{{ {a} }} .", f"{a} :- {b} , not {c} .", f":- {a} , {b} ."),
            *("#show a / 0 .", "#show - b / 0x0 .", "#show p / 1 .", f"#show s ( t ) : {a} ."),
            *("#program step ( t ) .", "#program base .", "#program base ( ) ."),
            *(f"#minimize {{ 1 , u : {a} ; 2 @ 1 : {b} }} .", f":~ {a} . [ 3 ]", "#minimize { } ."),
            *(f"#external e ( t ) : {a} . [ true ]", f"#edge ( 1 , 2 ; 2 , 1 ) : {a} , {b} ."),
            *(f"#heuristic {a} . [ 1 , true ]", "#defined r / 1 ."),
            "|" + run.replace(" ", ""),
            "|r(1) :-\n" + run.replace(" ", "").replace(").f", "). % next\nf"),
        ]
    )


def scattered(rng, statements):
    pieces = []
    for text in statements:
        tokens = text.replace('"% #include ."', "STRING").split(" ")
        for token in [text[1:]] if text[0] == "|" else tokens:
            pieces += [token.replace("STRING", '"% #include ."'), rng.choice(TRIVIA)]
            pieces += [" "] if token in ("not", "#program", "#show") else []
    return "".join(pieces)


def models(control):
    control.ground(PARTS)
    with control.solve(yield_=True) as found:
        return {
            (frozenset(map(str, m.symbols(shown=True))), *zip(m.priority, m.cost, strict=True))
            for m in found
        }


def control():
    return clingo.Control(["0", "--eq=0", "--opt-mode=enum"], logger=lambda *_: None)


@pytest.mark.parametrize("seed", range(150))
def test_scattered_programs_read_as_in_clingo(seed, write, tmp_path, monkeypatch):
    rng = Random(seed)
    names = ["main.lp", "lib/one.lp", "lib/two.lp", "far/three.lp"]
    targets = [["lib/one.lp", "three.lp", "lib/two.lp"], ["two.lp", "three.lp"], ["one.lp"], []]
    for name, own in zip(names, targets, strict=True):
        statements = [statement(rng) for _ in range(rng.randint(1, 4))]
        statements += [f'#include "{each}" .' for each in own if rng.random() < 0.6]
        statements += ["#const k = 2 . [ override ]", "#const k = 1 ."] if name == "main.lp" else []
        rng.shuffle(statements)
        write(name, scattered(rng, statements))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLINGOPATH", "far")
    plain = control()
    plain.load(str(tmp_path / "main.lp"))
    expected = models(plain)

    # As it is written, and printed anew from the typed statements.
    program = read(tmp_path / "main.lp")
    printed = (("\n".join(map(str, s.rules)) or s.text) for s in taken_apart(program).statements)
    for text in (program.text, "\n".join(printed)):
        ours = control()
        ours.add(text)
        assert models(ours) == expected

    # And the shown atoms that a check sees, against the same sets written out.
    if "#show" in program.without(lambda s: s.value is Opaque.COMMENT).text and len(expected) < 40:
        sets = sorted({tuple(sorted(shown)) for shown, *_ in expected})
        listed = f"1 {{ set(0..{len(sets) - 1}) }} 1. #show." + "".join(
            f"#show {symbol} : set({i})." for i, shown in enumerate(sets) for symbol in shown
        )
        options = {"parts": "step(1..2)", "costs": "ignore", "externals": "declared"}
        if any(s.is_show for s in program.statements):
            result = newground.check(listed, tmp_path / "main.lp", **options)
            assert result.verdict == "equivalent", result.message


def test_long_runs_of_facts_stay_whole_and_keep_their_lines(write):
    facts = "".join(f"edge({i},{i + 1}). % number {i}\n" for i in range(500))
    program = parse(f"a.\n{facts}b :- a.\n", "x.lp")
    assert len(program.statements) < 6
    assert program.rules[-1].place == "x.lp:502"
    assert {str(each) for each in program.given} == {"a/0", "b/0", "edge/2"}
    assert newground.check(write("x.lp", f"{facts}b :- , a."), "").location.endswith("x.lp:501")


def test_facts_inside_a_script_or_comment_are_no_facts():
    facts = "p(1).\n" * 100
    for text in (f"%*\n{facts}*% a.", f"#script (python)\n'''\n{facts}'''\n#end. a."):
        assert {str(each) for each in parse(text).given} == {"a/0"}
        assert parse(text).text == f"{text}\n"
