"""Whole programs, each aimed at one pair of features."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from random import Random

from newground.explore.generator import directives
from newground.explore.generator.draft import Draft
from newground.explore.generator.features import FEATURES, HOSTS, usable_features
from newground.explore.generator.instances import write_instance
from newground.explore.generator.pairs import aim
from newground.explore.generator.rules import add_rule

_MOST_STATEMENTS = 5
_MOST_GUESSES = 7
_ATTEMPTS = 50
_CLOSING = (
    ("weak-constraint", 0.06, directives.add_weak_constraint),
    ("minimize", 0.05, directives.add_minimize),
    ("show-term", 0.04, directives.add_show_term),
    ("show-signature", 0.05, directives.add_show_signature),
)
_NOT_IN_RULES = {"priority", *(feature for feature, _, _ in _CLOSING)}


@dataclass(frozen=True)
class Generated:
    """A program, one statement per line.

    `features` names what the encoding contains, and the cycles that the instance closes. The
    instance's own guesses are left out, since they would cover every pair with `choice` for free.
    """

    instance: str
    encoding: str
    features: frozenset[str]


def generate(seed: int, index: int, features: Collection[str] = FEATURES) -> Generated:
    """Write the program at `index` of the sequence `seed`, with the given features only.

    That limit holds for the instance too. Without one of `choice`, `disjunction`,
    `negative-cycle` and `external` it can guess nothing, and consists of facts.
    Raises `ValueError` for an unknown feature.
    """
    usable = usable_features(features)
    pair = aim(seed, index, usable)
    rng = Random(f"program {seed} {index}")
    attempts = count()
    while True:
        # Under a narrow selection a pair may not fit into one program.
        wanted = pair if next(attempts) < _ATTEMPTS else ()
        draft = _draft(rng, frozenset(usable), wanted)
        small = len(draft.statements) <= _MOST_STATEMENTS and draft.guesses <= _MOST_GUESSES
        if small and draft.used.issuperset(wanted):
            instance = write_instance(draft)
            return Generated(_text(instance), _text(draft.statements), frozenset(draft.used))


def _draft(rng: Random, allowed: frozenset[str], pair: tuple[str, ...]) -> Draft:
    draft = Draft(rng, allowed, [], _values(rng, allowed))
    if draft.chance(0.3):
        add_rule(draft)  # gives the aimed rule something derived to read
    draft.wanted = _with_hosts(rng, allowed, pair)
    if draft.take("external", 0.05):
        directives.add_external(draft)
    add_rule(draft)
    for _ in range(2):
        missing = not _NOT_IN_RULES.issuperset(draft.wanted)
        if missing or (len(draft.statements) < 3 and draft.chance(0.55)):
            add_rule(draft)
    for feature, probability, add in _CLOSING:
        if draft.take(feature, probability):
            add(draft)
    return draft


def _values(rng: Random, allowed: frozenset[str]) -> tuple[int, ...]:
    domains = [(1, 2, 3)] * 4
    if "zero-weight" in allowed:
        domains.append((0, 1, 2))
    if "negative-weight" in allowed:
        domains.append((-1, 1, 2))
    return rng.choice(domains)


def _with_hosts(rng: Random, allowed: frozenset[str], pair: tuple[str, ...]) -> list[str]:
    wanted = list(pair)
    for feature in pair:
        hosts = [host for host in HOSTS.get(feature, ()) if host in allowed]
        if hosts and not any(host in wanted for host in hosts):
            wanted.append(rng.choice(hosts))
    return wanted


def _text(statements: list[str]) -> str:
    return "".join(f"{statement}\n" for statement in statements)
