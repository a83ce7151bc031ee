"""Each step of the proof, forced on for small pairs, and faults planted in each.

NEWGROUND_RANDOM_PAIRS=100000 runs so many pairs, of which a fifth are local edits.
"""

import inspect
import os
from collections import Counter
from dataclasses import replace
from random import Random

import clingo
import pytest
from random_pairs import ground_pair, local_edit, random_pair
from reference import best_costs, depends_on_clasp

from newground.equivalence import Budget, Proved, Refuted, compare
from newground.equivalence.ground import is_cheaper
from newground.equivalence.proof import (
    inclusion,
    miter,
    namesakes,
    obligations,
    saturation,
    selections,
    strategies,
    sums,
    units,
    windows,
)
from newground.equivalence.proof.inclusion import Inclusion, Witness
from newground.equivalence.proof.miter import Miter
from newground.equivalence.proof.namesakes import Namesakes
from newground.errors import NewgroundError
from newground.solver.solving import Task

PAIRS = int(os.environ.get("NEWGROUND_RANDOM_PAIRS", "1000"))
CHUNK = 500
FORCED = Budget(
    engine="prove", small_program=0, first_goals=2, wide_sum=1, spare_predicates=0, plain_samples=0
)


def listed_costs(text, visible):
    """As `best_costs`, by plain clingo, for programs that are too large for the definition."""
    control = clingo.Control(["0", "--eq=0", "--opt-mode=enum"], logger=lambda *_: None)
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


def outcome_of(steps):
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def check(seed, templates):
    """Each direction alone, so that no other attempt can hide a false proof."""
    kind, judge = (local_edit, listed_costs) if seed % 5 == 0 else (random_pair, best_costs)
    left, right, visible = kind(seed)
    if "#external" in left + right and any(map(depends_on_clasp, (left, right))):
        judge = listed_costs
    tables = [judge(text, visible) for text in (left, right)]
    grounds = ground_pair(left, right, visible)
    rng = Random(seed)
    budget = replace(
        FORCED, samples=rng.choice((1, 4)), windows=tuple(rng.sample(FORCED.windows, 2))
    )
    demoted = rng.choice([(), (), (), Everything(), Only("arguments"), Only("shape")])
    both = Miter(Namesakes(*grounds, budget, Task()), demoted, budget, Task())
    for source in (0, 1):
        ours, theirs = tables[source], tables[1 - source]
        lost = {x for x in ours if x not in theirs or is_cheaper(ours[x], theirs[x])}
        attempt = Inclusion(both, source, rng.random() < 0.2, False, budget, Task(), templates)
        outcome = outcome_of(attempt.run())
        assert outcome is not None or not lost, seed
        if isinstance(outcome, Witness):
            atoms = outcome.visible | (grounds[0].facts & grounds[1].facts)
            assert frozenset(map(bytes.decode, atoms)) in lost, seed
        elif outcome is not None:
            verdict = compare(*grounds, budget=budget)
            assert isinstance(verdict, Proved if tables[0] == tables[1] else Refuted), seed
    return "different" if tables[0] != tables[1] else "same" if tables[0] else "vacuous"


@pytest.mark.parametrize("first", range(0, PAIRS, CHUNK))
def test_each_step_agrees_with_the_definition(first):
    templates = set()
    verdicts = Counter(check(seed, templates) for seed in range(first, first + CHUNK))
    assert min(verdicts["same"], verdicts["different"]) > CHUNK // 5, verdicts


def test_an_external_in_a_disjunction_means_what_it_does_in_clingo():
    assert check(30986, set()) == "different"


# The module, its text, the fault, and a seed that is known to show it.
FAULTS = {
    "parting": (namesakes, "side.copy(common, touched)", "side.copy(common, ())", 2),
    "probing": (namesakes, "solver.propagated(atoms) if x < 0]", "map(int.__neg__, atoms)]", 160),
    "cancelling": (namesakes, "left.own = dict.fromkeys(unmatched)", "pass", 2),
    "hashing": (miter, "frozenset(bodies), atom", "frozenset(bodies[:1]), atom", 145),
    "copies": (miter, " and body[0] > 0", "", 0),
    "unfolding": (miter, "chain(rest, *bodies)", "chain(rest, *(b[:1] for b in bodies))", 430),
    "shifting": (miter, "loops.get(atom, atom)", "atom", 20),
    "units": (units, " and x not in loop", "", 25),
    "saturation": (saturation, "in selections:", "in selections[1:]:", 410),
    "selections": (selections, " and len(needed) == len(body)", "", 505),
    "witnesses": (strategies, "[*bodies, *(-way for way in ways)]", "bodies", 1275),
    "negation": (obligations, "sorted(self.layers.negated)", "()", 5),
    "induction": (obligations, "is_loop = least in self._miter.loop_of", "is_loop = False", 15),
    "helpers in loops": (
        obligations,
        "for a in atoms if a in self.layers.rules]",
        "for a in ()]",
        15,
    ),
    "windows": (windows, "if self._free:", "if False:", 0),
    "propagation": (windows, "elif -atom not in units:", "elif not units:", 36),
    "consequences": (windows, "(*body, -atom)", "body", 352),
    "thresholds": (windows, "if low == high:", "if True:", 15),
    "templates": (windows, "*self._lines, self._counted(self._free)", "*self._lines[-1:]", 33),
    "costs": (sums, "if tried.isdisjoint(own):", "if True:", 15),
    "assignments": (sums, "base - slope * form.low", "base - slope * form.low - 1", 1115),
    "matching sums": (sums, "least = bound - constant", "least = 1 + bound - constant", 89),
    "refinement": (
        inclusion,
        "for condition in conditions\n",
        "for condition in conditions[1:]\n",
        198,
    ),
}


def plant(module, right, wrong, monkeypatch):
    source = inspect.getsource(module)
    assert source.count(right) == 1
    faulty = dict(vars(module))
    exec(source.replace(right, wrong), faulty)
    for name, value in vars(module).items():
        if getattr(value, "__module__", None) == module.__name__:
            for old, new in _functions(value, faulty[name]):
                monkeypatch.setattr(old, "__code__", new.__code__)


@pytest.mark.parametrize("step", FAULTS)
def test_a_planted_fault_is_caught(step, monkeypatch):
    *fault, first_seed = FAULTS[step]
    plant(*fault, monkeypatch)
    templates = set()
    with pytest.raises((AssertionError, NewgroundError)):
        for seed in range(first_seed, first_seed + 5000):
            check(seed, templates)


def _functions(old, new):
    """The pairs of functions in two versions of a function or class."""
    if inspect.isclass(old) and not issubclass(old, tuple):
        for name, member in vars(old).items():
            yield from _functions(*(getattr(x, "func", x) for x in (member, vars(new).get(name))))
    elif inspect.isfunction(old):
        yield old, new
