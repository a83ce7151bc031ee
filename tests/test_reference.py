"""The reference agrees with values worked out from the definition, and with clingo."""

import clingo
import pytest
import random_pairs
from random_pairs import random_pair
from reference import best_costs

WORKED = [
    ("", {"": {}}),
    ("a :- not a.", {}),
    ("a. b :- a.", {"ab": {}}),
    ("a :- not b. b :- not a.", {"a": {}, "b": {}}),
    ("a :- not not a.", {"": {}, "a": {}}),
    ("{c}. a :- c. a :- b. b :- a.", {"": {}, "abc": {}}),
    ("{c}. a :- c. {a} :- b. b :- a.", {"": {}, "abc": {}}),
    ("a; b.", {"a": {}, "b": {}}),
    ("a; b. a :- b. b :- a.", {"ab": {}}),
    ("{a; b}. c :- #sum {2 : a; -1 : b} >= 1.", {"": {}, "b": {}, "ac": {}, "abc": {}}),
    ("a :- #sum {1,a : a; 1,b : b} != 1. a :- b. b :- a.", {"ab": {}}),
    ("#external a. [true] #external b. [free] #external c.", {"a": {}, "ab": {}}),
    ("{x}. a :- x. b :- not x.", {"a": {}, "b": {}}),
    ("{a}. :~ a. [2@1] :~ not a. [-1@0]", {"": {0: -1}, "a": {1: 2}}),
    ("a. x; y. :~ x. [1@2] :~ y. [5@1]", {"a": {1: 5}}),
    ("a. :~ a. [1,x] :~ a. [-1,y]", {"a": {}}),
    # With its default options clasp also reports the unstable {a, b, e}.
    ("a;f:-b. b;d;e. b:-a,not c. {a}:-c. c:-d. e:-a.", {"e": {}, "cd": {}, "bf": {}}),
]


def clingo_costs(text, visible):
    control = clingo.Control(["0", "--eq=0", "--opt-mode=enum"], logger=lambda *_: None)
    control.add(text)
    control.ground([("base", [])])
    best = {}
    with control.solve(yield_=True) as models:
        for model in models:
            shown = frozenset(str(s) for s in model.symbols(atoms=True) if s.name in visible)
            cost = list(zip(model.priority, model.cost, strict=True))
            best[shown] = min(best.get(shown, cost), cost)
    return {shown: {p: c for p, c in cost if c} for shown, cost in best.items()}


@pytest.mark.parametrize(("text", "expected"), WORKED)
def test_worked_values(text, expected):
    assert best_costs(text, set("abcdef")) == {frozenset(k): v for k, v in expected.items()}


def test_agrees_with_clingo_and_about_half_of_the_pairs_are_equivalent():
    equivalent = 0
    for seed in range(300):
        *programs, visible = random_pair(seed)
        costs = [best_costs(text, visible) for text in programs]
        assert costs == [clingo_costs(text, visible) for text in programs], seed
        equivalent += costs[0] == costs[1]
    assert 120 <= equivalent <= 180


def test_transformations_keep_the_meaning(monkeypatch):
    monkeypatch.setattr(random_pairs, "MUTATIONS", random_pairs.TRANSFORMATIONS)
    for seed in range(200):
        left, right, visible = random_pair(seed)
        assert best_costs(left, visible) == best_costs(right, visible), seed
