"""Hold the proof for all instances against plain clingo on random instances.

python tests/proof_soundness.py PAIRS [--strong] [--first SEED]
"""

import argparse
import random
import re
import sys
from collections import Counter

import clingo
import rule_pairs

from newground.firstorder.claims import Assumption, Claim
from newground.firstorder.proof import EFFORTS, Proof
from newground.solver.parsing import parse, parse_signature, taken_apart

INSTANCES = 8
MOST_MODELS = 200
_SHOW = "".join(f"#show {each}." for each in rule_pairs.SHOWN)
_OPTIONAL = ":- e(X,_), not d(X). :- d(X), not #inf < X < (). :- e(X,X). :- not d(_)."


def rules(text):
    return tuple(taken_apart(parse(text)).rules)


def answer_sets(text, n=0, true_externals=()):
    """Each shown answer set with its best cost; None if there are too many."""
    options = [str(MOST_MODELS), "--eq=0", "--opt-mode=enum", "-Wnone", f"-cn={n}"]
    control = clingo.Control(options, logger=lambda *_: None)
    control.add(text)
    control.ground()
    for atom in control.symbolic_atoms.by_signature("x", 1) if "#external" in text else ():
        control.assign_external(atom.symbol, str(atom.symbol.arguments[0]) in true_externals)
    best = {}

    def note(model):
        costs = dict(zip(model.priority, model.cost, strict=True)) if ":~" in text else {}
        cost, atoms = [costs.get(p, 0) for p in (2, 1, 0)], frozenset(model.symbols(shown=True))
        best[atoms] = min(cost, best.get(atoms, cost))

    return best if control.solve(on_model=note).exhausted else None


def safe_pair(seed, strong):
    """Other seeds of the same parity stand in for one whose near miss is no valid program."""
    while True:
        pair = rule_pairs.pair(seed, strong)
        if pair.left != pair.right and _is_safe(pair.left) and _is_safe(pair.right):
            return pair
        seed += 10**9


def _is_safe(text):
    """gringo drops a rule that divides by n before it sees that the rule is unsafe."""
    try:
        for n in range(-1, 4) if re.search(r"\bn\b", text) else [0]:
            answer_sets(text, n)
    except RuntimeError:
        return False
    return True


def difference(pair, seed, strong, needed=()):
    """What tells the sides apart, among a few random instances."""
    rng = random.Random(seed)
    valid = "".join(str(each.constraint) for each in needed)
    for _ in range(INSTANCES * (3 if needed else 1)):
        added, values = rule_pairs.instance(rng)
        if valid and not answer_sets(added + valid):
            continue
        added += rule_pairs.context(rng, values) if strong else _SHOW
        setting = rng.randint(-1, 3), rng.sample(values, rng.randint(0, len(values)))
        left, right = (answer_sets(f"{side}\n{added}", *setting) for side in pair[:2])
        if left != right and None not in (left, right):
            return added, setting
    return None


def campaign(seeds, strong, efforts=EFFORTS[:1]):
    """Counts of what was proved, and the false proofs."""
    optional = tuple(Assumption(rule, "") for rule in rules(_OPTIONAL))
    counts, false = Counter(), []
    for seed in seeds:
        pair = safe_pair(seed, strong)
        claim = Claim(
            (rules(pair.left), rules(pair.right)),
            inputs=frozenset(() if strong else map(parse_signature, rule_pairs.INPUTS)),
            compared=frozenset(map(parse_signature, rule_pairs.SHOWN)),
            optional=optional if seed % 10 < 2 and not strong else (),
            integers=frozenset("n"),
            strong=strong,
        )
        # Every effort has its turn, since each has its own premises and settings.
        own = [EFFORTS[1 + seed // 14 % 5]] if seed % 14 < 2 else efforts
        attempt = Proof(claim).attempt(own)
        kind = "near misses" if pair.is_near_miss else "edits"
        counts[kind] += 1
        counts[f"{kind} proved"] += attempt.is_proof
        if attempt.is_proof and (found := difference(pair, seed, strong, attempt.needed)):
            false.append(f"% seed {seed}\n{pair.left}\n% against\n{pair.right}\n% on {found}")
    return counts, false


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=int)
    parser.add_argument("--strong", action="store_true")
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    totals, end = Counter(), arguments.first + arguments.pairs
    for start in range(arguments.first, end, 500):
        counts, false = campaign(range(start, min(start + 500, end)), arguments.strong)
        totals.update(counts, false=len(false))
        print(*false, dict(sorted(totals.items())), sep="\n", flush=True)
    sys.exit(totals["false"] > 0)


if __name__ == "__main__":
    main()
