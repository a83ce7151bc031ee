"""Guess which private atoms of the two sides are the same under another name.

Structural hashing finds renamed helpers. It cannot get into a guess or a recursion.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import permutations

from newground.equivalence.budget import Budget
from newground.equivalence.proof.rules import Body, Index, Sum, atoms_read
from newground.syntax.graphs import components

Predicate = tuple[bytes, int]
Label = tuple[str, Predicate]
"""How some cut points were found, and for which predicate. They are given up together."""
Pairs = dict[int, tuple[int, Label]]
"""For atoms of the right side, one of the left each."""

_BY_SHAPE: Label = ("shape", (b"", 0))
_MAX_PERMUTED = 4


def predicate(symbol: bytes) -> Predicate:
    """The name, and a number that tells most predicates of one name apart."""
    return symbol.partition(b"(")[0], symbol.count(b",")


def pair(
    left: Index,
    right: Index,
    left_names: Mapping[int, bytes],
    right_names: Mapping[int, bytes],
    constraints: Iterable[Body],
    demoted: Container[Label],
    budget: Budget,
) -> Pairs:
    """`left` and `right` are the rules for the private atoms."""
    theirs = _tangled(left, left_names)
    for name, atoms in _tangled(right, right_names).items() if theirs else ():
        if (label := ("arguments", name)) not in demoted:
            choices = (
                each
                for other, candidates in theirs.items()
                if other == name or not any(("name", x) in demoted for x in (name, other))
                for each in _by_arguments(atoms, candidates, other == name)
            )
            if best := max(choices, key=len, default=None):
                return {atom: (other, label) for atom, other in best.items()}
    return {} if _BY_SHAPE in demoted else _by_shape(left, right, constraints, budget.colour_rounds)


_Atoms = dict[tuple[bytes, ...], int]
"""The atoms of a predicate, by their arguments."""


def _tangled(private: Index, names: Mapping[int, bytes]) -> dict[Predicate, _Atoms]:
    """The predicates that are guessed or recursive."""
    of = {atom: predicate(names[atom]) for atom in private if atom in names}
    edges: dict[Predicate | int, set[Predicate | int]] = defaultdict(set)
    for atom, rules in private.items():
        own = edges[of.get(atom, atom)]
        own.update([of.get(x, x) for x in atoms_read(rules)])
        if any(head < 0 for head, _ in rules):
            own.add(of.get(atom, atom))
    tangled = {x for each in components(edges) for x in each if len(each) > 1 or x in edges[x]}
    found: dict[Predicate, _Atoms] = defaultdict(dict)
    for atom, name in of.items():
        if name in tangled:
            found[name][tuple(names[atom].partition(b"(")[2][:-1].split(b","))] = atom
    return found


def _by_arguments(ours: _Atoms, theirs: _Atoms, are_namesakes: bool) -> Iterator[dict[int, int]]:
    """For each order of the arguments under which most atoms have a partner, these pairs."""
    arity = len(next(iter(ours)))
    if arity != len(next(iter(theirs))):
        return
    orders = list(permutations(range(arity))) if arity <= _MAX_PERMUTED else [tuple(range(arity))]
    # Namesakes are private only if pairing them as they stand has failed.
    for order in orders[are_namesakes:]:
        keys = ((tuple([key[i] for i in order]), atom) for key, atom in ours.items())
        pairs = {atom: theirs[key] for key, atom in keys if key in theirs}
        if 2 * len(pairs) > max(len(ours), len(theirs)):
            yield pairs


def _by_shape(left: Index, right: Index, constraints: Iterable[Body], rounds: int) -> Pairs:
    """Pair the atoms of cycles that colour refinement cannot tell apart."""
    if not (first := _on_cycles(left)) or not (second := _on_cycles(right)):
        return {}
    rules = first | second
    # A private guess has the colour of the shared atom that it needs: `:- guess, not atom.`
    colours = dict.fromkeys([*left, *right], 0)
    for body in constraints:
        if len(body) == 2 and body[1] in colours and body[0] < 0 and -body[0] not in colours:
            colours[body[1]] = 0 if body[1] in rules else -body[0]
    distinct = 0
    for _ in range(rounds):
        around: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for atom, own in rules.items():
            for head, body in own:
                literals = sorted((x > 0, colours.get(abs(x), abs(x))) for x in body)
                bound = body.bound if isinstance(body, Sum) else 0
                colour = hash((head > 0, colours[atom], bound, *literals))
                around[atom].add((0, colour))
                for literal in body:
                    around[abs(literal)].add((1, colour))
        colours.update({atom: hash(frozenset(around[atom])) for atom in rules})
        before, distinct = distinct, len({colours[atom] for atom in first})
        if distinct in (before, len(first)):
            break
    theirs = defaultdict(list)
    for atom in sorted(first, reverse=True):
        theirs[colours[atom]].append(atom)
    return {a: (theirs[colours[a]].pop(), _BY_SHAPE) for a in sorted(second) if theirs[colours[a]]}


def _on_cycles(private: Index) -> Index:
    groups = components({atom: atoms_read(rules) for atom, rules in private.items()})
    return {atom: private[atom] for group in groups if len(group) > 1 for atom in group}
