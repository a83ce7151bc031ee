"""Each relation, under each assignment of the inputs, against the definition of stable models."""

from itertools import product
from random import Random

import pytest
from random_pairs import ground_pair, random_pair
from reference import best_costs

from newground.equivalence import Budget, Proved, Refuted, compare
from newground.options import RELATIONS

INPUTS = ("i", "j")


def rank(cost):
    return [cost.get(priority, 0) for priority in (2, 1, 0)]


def optimum(sets):
    return min(sets.values(), key=rank, default=None)


def holds(relation, left, right, optimal):
    same_optimum = optimum(left) == optimum(right)
    if optimal:
        left, right = ({s: {} for s in x if x[s] == optimum(x)} for x in (left, right))
    subset = all(left.get(atoms) == cost for atoms, cost in right.items())
    superset = all(right.get(atoms) == cost for atoms, cost in left.items())
    return {
        "equal": subset and superset,
        "subset": subset,
        "superset": superset,
        "optimum": same_optimum,
        "refinement": subset and same_optimum,
    }[relation]


@pytest.mark.parametrize("engine", ["enumerate", "prove"])
@pytest.mark.parametrize("relation", RELATIONS)
def test_relations_agree_with_the_definition(relation, engine):
    outcomes = []
    for seed in range(160):
        rng = Random(seed)
        left, right, visible = random_pair(seed)
        inputs, optimal = INPUTS[: seed % 3], seed % 4 == 0
        shared = "".join(f":- {x}, {rng.choice('ab')}. :~ not {x}, a. [1,{x}]" for x in inputs)
        texts = [
            shared + "\n".join(line for line in text.split("\n") if "#external" not in line)
            for text in (left, right + rng.choice(["", ":- a, not b.", ":- a. :~ b. [1,new]"]))
        ]
        tables = {
            true: [best_costs(text + "".join(f"{x}." for x in true), visible) for text in texts]
            for true in (sum(parts, ()) for parts in product(*(((), (x,)) for x in inputs)))
        }
        externals = "".join(f"#external {x}." for x in inputs)
        budget = Budget(engine=engine, listed_inputs=1, first_batch=rng.choice((1, 1024)))
        grounds = ground_pair(*(text + externals for text in texts), visible, "all")
        verdict = compare(*grounds, relation, budget, optimal=optimal)

        expected = all(holds(relation, *pair, optimal) for pair in tables.values())
        assert isinstance(verdict, Proved if expected else Refuted), seed
        outcomes.append(expected)
        if expected and relation in ("optimum", "refinement") and not inputs:
            assert verdict.optimum == optimum(tables[()][0]), seed
        if not expected:
            symbols = {symbol.decode() for symbol in verdict.visible}
            pair = tables[tuple(x for x in inputs if f"#external {x}" in symbols)]
            atoms = frozenset(symbols).intersection(visible)
            assert not holds(relation, *pair, optimal), seed
            assert atoms in pair[verdict.owner], seed
            if verdict.optima:
                assert verdict.optima == tuple(map(optimum, pair)), seed
                assert pair[verdict.owner][atoms] == verdict.optima[verdict.owner], seed
            else:
                assert relation != "optimum", seed
                assert optimal or pair[0].get(atoms) != pair[1].get(atoms), seed
    assert min(map(outcomes.count, (True, False))) > 15
