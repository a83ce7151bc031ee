"""A large instance goes to gringo as aspif, and must mean what its text means."""

import random

import pytest
from plain_clingo import shown

import newground
from newground.solver import tables

TERMS = ["1", "-2", "k", "n", '"a. b"', '"é\\" %"', "f(1, g(k))", "(1,k)", "-f(2)", "0"]
UNTIDY = ["(1)", "-0", "4294967297"]
RULES = [
    "{ a(X) } :- p(X), X = 1.",
    "b(X) :- q(X), not p(X).",
    "{ p(7); -p(1) }.",
    "p(8) :- p(1).",
    "c :- #count { X : p(X) } > 6.",
    "#const n = 1.",
    "#show b/1. #show p/1.",
    "#show p(k) : c.",
    "#external p(1).",
]


def instance(rng):
    terms = rng.sample(TERMS, 7) + (rng.sample(UNTIDY, 1) if rng.random() < 0.2 else [])
    names = ["p", "q", "-q"] if rng.random() < 0.1 else ["p", "q", "-r"]
    blanks = [" ", "\n", " % p(5).\n"]
    return "".join(
        f"{rng.choice(names)}({rng.choice(terms)}).{rng.choice(blanks)}" for _ in range(40)
    )


@pytest.mark.parametrize("seed", range(4))
def test_answer_sets_are_clingos(monkeypatch, seed):
    monkeypatch.setattr(tables, "_SMALLEST_TABLE", 1)
    rng = random.Random(seed)
    verdicts = set()
    for _ in range(40):
        rules = (
            "\n".join(rng.sample(RULES, 4))
            + "\n#show c/0. #show -r/1. #defined c/0. #defined b/1.\n"
        )
        facts = instance(rng)
        others = facts.split("\n")
        if rng.random() < 0.5:
            others.pop(rng.randrange(len(others)))
        # Each fact apart, so that this side has no table.
        left, right = rules + facts, rules + "\n#defined z/0.".join(["", *others])
        is_same = shown(left) == shown(right)
        result = newground.check(left, right, externals="declared")
        assert result.verdict == ("equivalent" if is_same else "different"), result
        verdicts.add(is_same)
    assert verdicts == {True, False}


@pytest.mark.parametrize("shows", ["", "#show f/2."])
def test_a_rewriting_keeps_the_table(monkeypatch, shows):
    monkeypatch.setattr(tables, "_SMALLEST_TABLE", 1)
    facts = "".join(f'edge(1, 2). edge(2,3). edge(1,3). name({i}, "a. b").' for i in range(9))
    program = f"{facts} {{ f(X,Y) }} :- edge(X,Y). :- f(A,B), f(B,C), f(A,C). {shows}"
    rewritten = newground.rewrite(program, mode="fully-grounded-tight")
    assert shown(rewritten, "--project") == shown(program)


@pytest.mark.parametrize(("ceiling", "verdict"), [(5001, "holds"), (5000, "error")])
def test_the_facts_of_a_table_count_as_ground_rules(case, write, cli, ceiling, verdict):
    suite = case("wide", "{ a }.", "".join(f"p({i}).\n" for i in range(5000)))
    write("suite/wide/case.toml", f"modes = []\n[expect]\nmax_ground_rules = {ceiling}\n")
    assert cli("test", "--folder", suite, "--json", "-").results[0]["verdict"] == verdict
