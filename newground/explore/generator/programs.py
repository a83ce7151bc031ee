"""Whole programs, each aimed at one pair of features: rules, then directives, then the instance."""

from collections.abc import Collection
from itertools import count, product
from random import Random
from typing import NamedTuple

from newground.explore.generator.draft import (
    DOMAIN,
    EDGE,
    FIRST,
    MESH,
    OPPOSITE,
    PLAIN,
    STRINGS,
    SWITCH,
    Body,
    Draft,
    Predicate,
    simple,
    term,
)
from newground.explore.generator.features import FEATURES, NEEDS, aim, usable_features
from newground.explore.generator.literals import add_dense_join, condition
from newground.explore.generator.rules import add_rule, finish_body, start_body

_MOST_STATEMENTS = 5
_MOST_GUESSES = 7
_ATTEMPTS = 50
_MOST_GUESSES_IN_ALL = 8  # with the instance's: about 256 answer sets
# A symbol in the data turns up in sums, bounds and arithmetic alike.
_SYMBOLIC = frozenset({"undefined-arithmetic", "non-integer-weight", "non-integer-bound"})


class Generated(NamedTuple):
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
            instance = _instance(draft)
            return Generated(_text(instance), _text(draft.statements), frozenset(draft.used))


def _draft(rng: Random, allowed: frozenset[str], pair: tuple[str, ...]) -> Draft:
    draft = Draft(rng, allowed, [], _values(rng, allowed))
    if draft.chance(0.3):
        add_rule(draft)  # gives the aimed rule something derived to read
    draft.wanted = _with_hosts(rng, allowed, pair)
    if draft.take("external", 0.05):
        _add_external(draft)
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
        hosts = [host for host in NEEDS[feature].hosts if host in allowed]
        if hosts and not any(host in wanted for host in hosts):
            wanted.append(rng.choice(hosts))
    return wanted


def _text(statements: list[str]) -> str:
    return "".join(f"{statement}\n" for statement in statements)


def _add_external(draft: Draft) -> None:
    """Declare atoms that no rule derives, for the next rule to read."""
    predicate = draft.fresh((PLAIN,))
    value = draft.rng.choice(("", " [false]", " [true]", " [true]", " [free]", " [free]"))
    if draft.chance(0.6):
        # The body counts as far as the grounder can evaluate it, which only the input fixes.
        source = draft.read(draft.rng.choice((DOMAIN, FIRST)))
        draft.statements.append(f"#external {predicate.atom('X')} : {source.atom('X')}.{value}")
        atoms = len(draft.values)
    else:
        draft.statements.append(f"#external {predicate.atom(draft.value())}.{value}")
        atoms = 1
    draft.guesses += atoms  # they are compared under every assignment, whatever they declare
    draft.derived.append(predicate)
    draft.externals.append(predicate)
    draft.unread = predicate


def _add_weak_constraint(draft: Draft) -> None:
    _read_latest(draft)
    body = start_body(draft)
    cost = _cost(draft, body)
    draft.statements.append(f":~ {finish_body(draft, body)}. [{cost}]")


def _add_minimize(draft: Draft) -> None:
    elements = []
    for _ in range(draft.rng.choice((1, 2))):
        local, _name = condition(draft, Body())
        cost = _cost(draft, local)
        add_dense_join(draft, local, 0.3)
        elements.append(f"{cost} : {local.text()}")
    keyword = draft.rng.choice(("#minimize", "#minimize", "#maximize"))
    draft.statements.append(f"{keyword} {{ {'; '.join(elements)} }}.")


def _add_show_term(draft: Draft) -> None:
    _read_latest(draft)
    body = start_body(draft)
    shown = term(draft, body.variables)
    if draft.take("function-term", 0.6):
        shown = f"out({shown})"
    draft.statements.append(f"#show {shown} : {finish_body(draft, body)}.")


def _add_show_signature(draft: Draft) -> None:
    """Show the last result, and mostly an input too, so that answer sets stay apart."""
    varying = [FIRST] if FIRST in draft.inputs else draft.inputs
    shown = draft.derived[-1:]
    if not shown or draft.chance(0.6):
        shown += varying[:1]
    for predicate in shown:
        # A string label is written as part of the pattern, but is an argument of its own.
        arity = predicate.arity + sum(shape.startswith(f"{PLAIN},") for shape in predicate.shapes)
        draft.statements.append(f"#show {predicate.name}/{arity}.")


def _read_latest(draft: Draft) -> None:
    if draft.derived and draft.chance(0.6):
        draft.unread = draft.derived[-1]


def _cost(draft: Draft, body: Body) -> str:
    weight = term(draft, body.variables) if draft.chance(0.6) else draft.rng.choice("123")
    if draft.take("negative-weight", 0.15):
        weight = "-1"
    if draft.take("priority", 0.5):
        weight += f"@{simple(draft, body.variables) if draft.chance(0.3) else draft.value()}"
    # Leaving variables out makes several instances share one tuple.
    return ",".join([weight, *(name for name in body.variables if draft.chance(0.6))])


_CLOSING = (
    ("weak-constraint", 0.06, _add_weak_constraint),
    ("minimize", 0.05, _add_minimize),
    ("show-term", 0.04, _add_show_term),
    ("show-signature", 0.05, _add_show_signature),
)
_NOT_IN_RULES = {"priority", *(feature for feature, _, _ in _CLOSING)}


def _instance(draft: Draft) -> list[str]:
    """Written last: only for what the encoding reads, and with the guesses that it leaves."""
    if all(predicate in (DOMAIN, SWITCH, MESH) for predicate in draft.inputs):
        draft.read(FIRST)
    values = _data(draft)
    facts = [DOMAIN.atom(value) for value in values] if DOMAIN in draft.inputs else []
    guessed = [SWITCH.atom()] if SWITCH in draft.inputs else []
    varying = [predicate for predicate in draft.inputs if predicate not in (DOMAIN, SWITCH, MESH)]
    room = min(6, max(2, _MOST_GUESSES_IN_ALL - draft.guesses)) - len(guessed)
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
    mesh = _mesh(draft, guessed) if MESH in draft.inputs else []
    return [*(f"{atom}." for atom in facts), *_guess(draft, guessed), *mesh, *draft.instance_rules]


def _mesh(draft: Draft, guessed: list[str]) -> list[str]:
    """Each pair follows from guesses that exist anyway. A loop needs two: it satisfies any walk."""
    return [
        f"{MESH.atom(x, y)} :- {', '.join(draft.rng.choices(guessed, k=2 if x == y else 1))}."
        for x, y in product(draft.values, repeat=2)
    ]


def _data(draft: Draft) -> list[str]:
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
