"""Instances, written last: only for what the encoding reads, and with the guesses it leaves."""

from itertools import product

from newground.explore.generator.draft import (
    DOMAIN,
    EDGE,
    FIRST,
    OPPOSITE,
    SWITCH,
    Draft,
    Predicate,
)
from newground.explore.generator.terms import STRINGS

_MOST_GUESSES = 8  # for encoding and instance together: about 256 answer sets
# A symbol in the data turns up in sums, bounds and arithmetic alike.
_SYMBOLIC = frozenset({"undefined-arithmetic", "non-integer-weight", "non-integer-bound"})


def write_instance(draft: Draft) -> list[str]:
    if all(predicate in (DOMAIN, SWITCH) for predicate in draft.inputs):
        draft.read(FIRST)
    values = _values(draft)
    facts = [DOMAIN.atom(value) for value in values] if DOMAIN in draft.inputs else []
    guessed = [SWITCH.atom()] if SWITCH in draft.inputs else []
    varying = [predicate for predicate in draft.inputs if predicate not in (DOMAIN, SWITCH)]
    room = min(6, max(2, _MOST_GUESSES - draft.guesses)) - len(guessed)
    for position, predicate in enumerate(varying):
        atoms = _atoms(draft, predicate, values)
        share = min(len(atoms), -(-room // (len(varying) - position)))
        if share > 2 and draft.chance(0.15):
            share -= 1
        room -= share
        guessed += atoms[:share]
        # A fact of both signs would leave no answer set.
        if predicate != OPPOSITE:
            rest = atoms[share:]
            facts += rest[:1] if not share else []
            facts += [atom for atom in rest[not share :] if draft.chance(0.55)]
    return [*(f"{atom}." for atom in facts), *_guess(draft, guessed), *draft.instance_rules]


def _values(draft: Draft) -> list[str]:
    values = [str(value) for value in draft.values]
    odds = 0.1 if draft.used.isdisjoint(_SYMBOLIC) else 0.35
    if draft.allowed >= _SYMBOLIC and draft.chance(odds):
        values.append(draft.rng.choice(STRINGS) if "string" in draft.used else "c")
    return values


def _atoms(draft: Draft, predicate: Predicate, values: list[str]) -> list[str]:
    if predicate != EDGE:
        return [predicate.atom(value) for value in draft.rng.sample(values, len(values))]
    # A ring reaches every value and closes loops; one more edge makes it irregular.
    order = draft.rng.sample(values, len(values))
    edges = list(zip(order, order[1:] + order[:1], strict=True))
    edges.append(draft.rng.choice([edge for edge in product(order, order) if edge not in edges]))
    draft.rng.shuffle(edges)
    return [EDGE.atom(*edge) for edge in edges]


def _guess(draft: Draft, atoms: list[str]) -> list[str]:
    """Leave the atoms open by the first means that is allowed, or else fix them at random."""
    if "choice" in draft.allowed:
        return [f"{{ {atom} }}." for atom in atoms]
    if "disjunction" in draft.allowed:
        return [f"{atom}; off({index})." for index, atom in enumerate(atoms)]
    if "negative-cycle" in draft.allowed:
        return [
            rule
            for index, atom in enumerate(atoms)
            for rule in (f"{atom} :- not off({index}).", f"off({index}) :- not {atom}.")
        ]
    if "external" in draft.allowed:
        return [f"#external {atom}. [free]" for atom in atoms]
    return [f"{atom}." for atom in atoms if draft.chance(0.6)]
