"""Find more atoms of the two programs that are equal, and cancel the rules that then agree.

Atoms that are taken to be equal are *cut points*. Any one-to-one pairing of hidden atoms is
sound, since every rule in which the sides then differ becomes an obligation.
"""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from itertools import chain, product
from math import prod

from newground.equivalence.budget import Budget
from newground.equivalence.proof import pairing, units
from newground.equivalence.proof.namesakes import Namesakes, Side, cancel
from newground.equivalence.proof.pairing import Label
from newground.equivalence.proof.rules import (
    FALSE,
    TRUE,
    Body,
    Disjunct,
    Index,
    Rule,
    atoms_read,
    by_head,
    conjunction,
    renamed,
)
from newground.equivalence.proof.saturation import expand_saturations
from newground.solver.solving import Task
from newground.syntax.graphs import components, cycles


class Miter:
    """The `demoted` kinds of cut point are not used."""

    def __init__(
        self, namesakes: Namesakes, demoted: Container[Label], budget: Budget, task: Task
    ) -> None:
        self._budget, self._task = budget, task
        self.fresh, self.visible = namesakes.fresh, namesakes.visible
        self.sides = namesakes.parted(demoted)
        self.common = self.sides[0].common
        self.cuts = {atom: x for atom, x in namesakes.cuts.items() if x not in demoted}
        """The hidden atoms that are paired on a guess."""
        self.by_name = {*self.visible, *self.cuts}
        """The atoms that no later stage renames or drops."""
        self.shared = {TRUE, *self.visible, *self.cuts}
        """Also the atoms that have the same definition on both sides. All others are private."""
        for side in self.sides:
            rules = [(h, conjunction(b) if type(b) is tuple else b) for h, b in side.own]
            side.own = dict.fromkeys(sorted(rules))
            task.pace()
        self._hash()
        guessing = [
            side
            for side, is_pruned in zip(self.sides, namesakes.is_pruned, strict=True)
            if is_pruned or self._has_private_guess(side)
        ]
        for side in guessing:
            self._expand_saturations(side)
            self._fold_units(side)
        if [side for side in self.sides if self._shift(side)] or guessing:
            self._cancel()
            self._hash()
        while pairs := self._pair(demoted):
            self.cuts.update(pairs.values())
            self.shared.update(self.cuts)
            self.sides[1].rename({atom: theirs for atom, (theirs, _) in pairs.items()})
            self._hash()
        self._unfold()
        for side in self.sides:
            side.own = dict.fromkeys(sorted(side.own))

    def private(self, side: int) -> Index:
        """The rules for the atoms that only this side has."""
        shared = self.shared
        return by_head([r for r in self.sides[side].own if r[0] and abs(r[0]) not in shared])

    @cached_property
    def loop_of(self) -> dict[int, frozenset[int]]:
        """The positive components, of both programs together, that have a cycle."""
        return _loops(chain(self.common, *(side.own for side in self.sides)))

    def _cancel(self) -> None:
        cancel(*self.sides)
        self._task.pace()

    def _pair(self, demoted: Container[Label]) -> pairing.Pairs:
        left, right = self.sides
        if not (first := self.private(0)) or not (second := self.private(1)):
            return {}
        constraints = (body for head, body in chain(left.own, right.own) if not head)
        return pairing.pair(
            first, second, left.names, right.names, constraints, demoted, self._budget
        )

    def _has_private_guess(self, side: Side) -> bool:
        return any(head < 0 and -head not in self.shared for head, _ in side.own)

    def _expand_saturations(self, side: Side) -> None:
        if any(isinstance(body, Disjunct) for _, body in side.own):
            kept = self.shared | side.cost_atoms
            expand_saturations(side.own, kept, self.fresh, self._budget, self._task)

    def _fold_units(self, side: Side) -> None:
        """Of shared atoms, only what the other side states: the rest could be hard to see there."""
        if not any(not head and len(body) == 1 for head, body in side.own):
            return
        other = self.sides[side is self.sides[0]]
        in_common = {abs(head) for head, _ in self.common}
        defined = in_common.union([abs(head) for head, _ in other.own])

        def is_wanted(literal: int) -> bool:
            if abs(literal) not in self.shared:
                return True
            return other.has((literal, ())) if literal > 0 else -literal not in defined

        known = units.propagate(side.own, in_common, is_wanted)
        self._task.pace()
        side.own = units.folded(side.own, known, _loops(chain(self.common, side.own)))

    def _shift(self, side: Side) -> bool:
        """With no head cycle, `a ; b.` is `a :- not b.  b :- not a.`"""
        rules = [(head, body) for head, body in side.own if isinstance(body, Disjunct)]
        loops = _loops(chain(self.common, side.own)) if rules else {}
        for head, body in rules:
            heads = (-head, *body.others)
            if len({loops.get(atom, atom) for atom in heads}) == len(heads):
                del side.own[head, body]
                side.own[-head, tuple(body)] = None
        return bool(rules)

    def _hash(self) -> None:
        """Structural hashing: private atoms with the same bodies become one, and copies vanish."""
        by_bodies: dict[frozenset[Body], int] = {}
        for index, side in enumerate(self.sides):
            theirs = set(by_bodies.values())
            merged, dropped = self._merges(side, self.private(index), by_bodies)
            self.shared.update(theirs.intersection(merged.values()))
            side.rename(merged, dropped)
        self._cancel()

    def _merges(
        self, side: Side, private: Index, by_bodies: dict[frozenset[Body], int]
    ) -> tuple[dict[int, int], set[int]]:
        table = {TRUE: TRUE, FALSE: FALSE}
        dropped, guesses = set(), set()

        def new(literal: int) -> int:
            return table.get(literal, literal)

        edges = {atom: atoms_read(rules) for atom, rules in private.items()}
        for atom, *others in components(edges):
            if any(head < 0 for head, _ in private[atom]):
                guesses.add(atom)
                continue
            if others or atom in edges[atom]:
                continue
            bodies = [body for _, body in private[atom]]
            if not table.keys().isdisjoint(edges[atom]):
                bodies = [b for body in bodies if (b := renamed(body, new)) is not None]
            equal = _plain_value(bodies)
            # A name above a guess stays: it parts the guess's own constraints from its users.
            if equal is None or (equal in guesses and atom in side.names):
                equal = by_bodies.setdefault(frozenset(bodies), atom)
            else:
                dropped.add(atom)
            if equal != atom:
                table[atom], table[-atom] = equal, -equal
            self._task.pace()
        return {atom: x for atom, x in table.items() if atom > TRUE}, dropped

    def _unfold(self) -> None:
        """Replace a helper in a body by its bodies, where the other side has just those rules."""
        for index, side in enumerate(self.sides):
            other = self.sides[1 - index]
            helpers = {
                atom: [body for _, body in rules]
                for atom, rules in self.private(index).items()
                if all(head > 0 and type(body) is tuple for head, body in rules)
            }
            for rule in [r for r in side.own if not helpers.keys().isdisjoint(r[1])]:
                head, body = rule
                if type(body) is tuple and (not head or abs(head) in self.shared):
                    found = []
                    for unfolded in self._unfoldings(body, helpers):
                        if unfolded is None or not other.has((head, unfolded)):
                            break
                        found.append((head, unfolded))
                    else:
                        del side.own[rule]
                        side.own.update(dict.fromkeys(found))
            self._task.pace()
        self._cancel()

    def _unfoldings(self, body: Body, helpers: dict[int, list[Body]]) -> Iterator[Body | None]:
        parts = [helpers[literal] for literal in body if literal in helpers]
        if prod(map(len, parts)) > self._budget.unfoldings:
            yield None
        rest = [literal for literal in body if literal not in helpers]
        for bodies in product(*parts):
            yield conjunction(chain(rest, *bodies))


def _plain_value(bodies: list[Body]) -> int | None:
    """The constant or atom that an atom with these bodies equals, also within a positive loop."""
    if not bodies or () in bodies:
        return TRUE if bodies else FALSE
    body = bodies[0]
    return (
        body[0] if len(bodies) == len(body) == 1 and type(body) is tuple and body[0] > 0 else None
    )


def _loops(rules: Iterable[Rule]) -> dict[int, frozenset[int]]:
    edges = [(abs(head), x) for head, body in rules if head for x in body if x > 0]
    return {atom: loop for loop in map(frozenset, cycles(edges)) for atom in loop}
