"""Each step of the proof, forced on for small pairs, and faults planted in each.

NEWGROUND_RANDOM_PAIRS=50000 runs 100,000 pairs: so many tiny ones, and as many local edits.
"""

import os
from collections import Counter
from dataclasses import replace

import clingo
import pytest
from random_pairs import ground_pair, local_edit, random_pair
from reference import best_costs

from newground.equivalence import Budget, Proved, Refuted, compare
from newground.equivalence.ground import is_cheaper
from newground.equivalence.proof.inclusion import Inclusion, Witness
from newground.equivalence.proof.miter import Miter
from newground.solver.solving import Task

PAIRS = int(os.environ.get("NEWGROUND_RANDOM_PAIRS", "500"))
CHUNK = 250
FORCED = Budget(engine="prove", small_program=0, first_goals=2, wide_sum=1, sample_conflicts=0)


def listed_costs(text, visible):
    """As `best_costs`, by plain clingo, for programs that are too large for the definition."""
    control = clingo.Control(["0", "--eq=0", "--opt-mode=enum", "--warn=none"])
    control.add(text)
    control.ground([("base", [])])
    best = {}
    with control.solve(yield_=True) as models:
        for model in models:
            atoms = frozenset(str(s) for s in model.symbols(atoms=True) if s.name in visible)
            cost = {p: c for p, c in zip(model.priority, model.cost, strict=True) if c}
            if atoms not in best or is_cheaper(cost, best[atoms]):
                best[atoms] = cost
    return best


class Everything:
    def __contains__(self, _):
        return True


class Only:
    """Demotes all other kinds of cut point."""

    def __init__(self, kind):
        self.kind = kind

    def __contains__(self, label):
        return label[0] != self.kind


def outcome_of(inclusion):
    steps = inclusion.run()
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def check(kind, seed, templates):
    """Each direction alone, so that no other attempt can hide a false proof. Then the whole."""
    left, right, visible = kind(seed)
    judge = best_costs if kind is random_pair else listed_costs
    tables = [judge(text, visible) for text in (left, right)]
    grounds = ground_pair(left, right, visible)
    for demoted in ((), (Everything(), Only("arguments"), Only("shape"))[seed % 3]):
        miter = Miter(*grounds, demoted, FORCED, Task())
        for source in (0, 1):
            ours, theirs = tables[source], tables[1 - source]
            lost = {x for x in ours if x not in theirs or is_cheaper(ours[x], theirs[x])}
            inclusion = Inclusion(miter, source, seed % 4 == 0, False, FORCED, Task(), templates)
            outcome = outcome_of(inclusion)
            assert outcome is not None or not lost, seed
            if isinstance(outcome, Witness):
                atoms = outcome.visible | (grounds[0].facts & grounds[1].facts)
                assert frozenset(map(bytes.decode, atoms)) in lost, seed
    verdict = compare(*grounds, budget=replace(FORCED, sample_conflicts=seed % 8))
    assert isinstance(verdict, Proved if tables[0] == tables[1] else Refuted), seed
    if isinstance(verdict, Proved):
        assert verdict.is_satisfiable == bool(tables[0]), seed
    return "different" if isinstance(verdict, Refuted) else "same" if tables[0] else "vacuous"


@pytest.mark.parametrize("kind", [random_pair, local_edit])
@pytest.mark.parametrize("first", range(0, PAIRS, CHUNK))
def test_each_step_agrees_with_the_definition(kind, first):
    templates = set()
    verdicts = Counter(check(kind, seed, templates) for seed in range(first, first + CHUNK))
    assert min(verdicts["same"], verdicts["different"]) > CHUNK // 6, verdicts
