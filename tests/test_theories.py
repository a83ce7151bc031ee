"""Programs for clingo-dl and clingcon."""

import random

import pytest
from theory_pairs import GUESS, Generator, holds, solutions

from newground import check
from newground.options import RELATIONS


def agrees_with_brute_force(theory, seed):
    """Whether the relation holds, which both newground and brute force must say."""
    dice = random.Random(f"{theory} {seed}")
    left, right = Generator(dice, theory).pair()
    options = {
        "relation": dice.choice(["equal"] * 3 + list(RELATIONS)),
        "costs": dice.choice(["best", "best", "optimal"]),
        "engine": dice.choice(["auto", "auto", "prove", "enumerate"]),
    }
    variables = ["x", "y"]
    if dice.random() < 0.25:
        variables, options["project"] = [], ["a/0", "c/0", *["b/0"] * ("#show b/0." in left.rules)]
        left.rules.append("c :- c."), right.rules.append("c :- c.")
    elif theory == "clingcon" and dice.random() < 0.25:
        variables = ["x"]
        left.rules.append("&show{ x }.")
    found = [solutions(theory, side, variables) for side in (left, right)]
    texts, cases = [left.text, right.text], [found]
    if "#show b/0." in left.rules and dice.random() < 0.4:
        texts = [text.replace(GUESS, "#external b.") for text in texts]
        cases = [
            [{k: cost for k, cost in side.items() if ("b" in k[0]) == value} for side in found]
            for value in (False, True)
        ]
    if theory == "dl" and dice.random() < 0.2:  # ported to the other solver
        texts[1] = texts[1].replace("&diff", "&sum")
    expected = all(holds(options["relation"], *c, options["costs"] == "optimal") for c in cases)
    result = check(*texts, **options)
    story = "\n---\n".join([f"seed {seed} {options}", *texts, result.message])
    assert result.verdict in (("equivalent", "holds") if expected else ("different",)), story
    if expected and result.satisfiable is not None:
        assert result.satisfiable == bool(found[options["relation"] == "subset"]), story
    if witness := result.witness:
        key = frozenset(witness.atoms), tuple(witness.values[name] for name in variables)
        owner, other = found if witness.only_in == "left" else found[::-1]
        assert key in owner, story
        assert key not in other or owner[key] < other[key] or options["costs"] == "optimal", story
    return expected


@pytest.mark.parametrize("theory", ["dl", "clingcon"])
def test_verdicts_are_those_of_brute_force(theory):
    outcomes = [agrees_with_brute_force(theory, seed) for seed in range(120)]
    assert 20 < sum(outcomes) < 100
