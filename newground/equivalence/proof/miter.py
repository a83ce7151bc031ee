"""Put both programs over the same atoms, and cancel the rules that they then share.

Atoms that are taken to be equal are *cut points*. Any one-to-one pairing of hidden atoms is
sound, since every rule in which the sides then differ becomes an obligation.
"""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from itertools import chain, count, product
from math import prod

from newground.equivalence.budget import Budget
from newground.equivalence.ground import Ground
from newground.equivalence.proof import pairing, units
from newground.equivalence.proof.pairing import Label, predicate
from newground.equivalence.proof.rules import (
    FALSE,
    TRUE,
    Body,
    Disjunct,
    Index,
    Reader,
    Rule,
    atoms_read,
    by_body,
    by_head,
    conjunction,
    renamed,
)
from newground.equivalence.proof.saturation import expand_saturations
from newground.solver.solving import Task
from newground.syntax import aspif
from newground.syntax.graphs import components, cycles


class Common(dict[Rule, None]):
    """The rules that have cancelled, as an ordered set."""

    @cached_property
    def defining(self) -> Index:
        return by_head(self)

    @cached_property
    def readers(self) -> Index:
        return by_body(self)


def _joined(first: Index, second: Index) -> Index:
    return first | {atom: first.get(atom, []) + rules for atom, rules in second.items()}


class Side:
    """One program: the `common` rules, and its `own`."""

    def __init__(self, ground: Ground, table: list[int], common: Common) -> None:
        self._ground, self._table = ground, table
        self.common = common
        self.own: dict[Rule, None] = {}
        self.objective = {
            priority: [(table[literal], weight) for literal, weight in pairs]
            for priority, pairs in ground.objective.items()
        }

    @property
    def size(self) -> int:
        return len(self.common) + len(self.own)

    def has(self, rule: Rule) -> bool:
        return rule in self.own or rule in self.common

    @cached_property
    def names(self) -> dict[int, bytes]:
        pairs = chain(self._ground.atoms.items(), self._ground.named.items())
        return {self._table[atom]: symbol for symbol, atom in pairs}

    @property
    def cost_atoms(self) -> set[int]:
        return {abs(literal) for pairs in self.objective.values() for literal, _ in pairs}

    @cached_property
    def defining(self) -> Index:
        return _joined(self.common.defining, by_head(self.own))

    @cached_property
    def readers(self) -> Index:
        return _joined(self.common.readers, by_body(self.own))

    def rename(self, literals: dict[int, int], dropped: Container[int] = ()) -> None:
        """Replace atoms in its own rules, and drop the rules for some. Constants are folded."""
        table = {TRUE: TRUE, FALSE: FALSE, **literals, **{-a: -x for a, x in literals.items()}}
        is_untouched = table.keys().isdisjoint

        def new(literal: int) -> int:
            return table.get(literal, literal)

        rules: dict[Rule, None] = {}
        for rule in self.own:
            head, body = rule
            if head not in table and is_untouched(body):
                rules[rule] = None
            elif head in dropped or abs(head) == TRUE:
                continue
            elif (other := renamed(body, new)) is not None:
                rules[new(head), other] = None
        self.own = rules
        self.objective = {p: [(new(x), w) for x, w in own] for p, own in self.objective.items()}
        self.names.update(
            {x: self.names[a] for a, x in literals.items() if a in self.names and a not in dropped}
        )


class Miter:
    """The `demoted` kinds of cut point are not used."""

    def __init__(
        self, left: Ground, right: Ground, demoted: Container[Label], budget: Budget, task: Task
    ) -> None:
        self._budget, self._task = budget, task
        self.fresh = count(left.size + right.size + 2).__next__
        self.common = Common({(TRUE, ()): None})
        self.visible: dict[int, bytes] = {}
        self.cuts: dict[int, Label] = {}
        """The hidden atoms that are paired on a guess."""
        self.sides = self._read((left, right), demoted)
        self.shared = {TRUE, *self.visible, *self.cuts}
        """Also the atoms that have the same definition on both sides. All others are private."""
        self._cancel()
        for side in self.sides:
            side.own = {(h, conjunction(b) if type(b) is tuple else b): None for h, b in side.own}
        self._hash()
        guessing = [side for side in self.sides if self._has_private_guess(side)]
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

    def private(self, side: int) -> Index:
        """The rules for the atoms that only this side has."""
        shared = self.shared
        return by_head([r for r in self.sides[side].own if r[0] and abs(r[0]) not in shared])

    @cached_property
    def loop_of(self) -> dict[int, frozenset[int]]:
        """The positive components, of both programs together, that have a cycle."""
        return _loops(chain(self.common, *(side.own for side in self.sides)))

    def _read(self, grounds: tuple[Ground, Ground], demoted: Container[Label]) -> list[Side]:
        left, right = grounds
        tables = [
            [0, *range(2, left.size + 2)],
            [0, *range(left.size + 2, left.size + right.size + 2)],
        ]
        numbers = {symbol: atom + 1 for symbol, atom in left.atoms.items()}
        for symbol, atom in right.atoms.items():
            tables[1][atom] = numbers.setdefault(symbol, tables[1][atom])
        only_facts = left.facts ^ right.facts
        numbers.update({s: self.fresh() for s in sorted(only_facts) if s not in numbers})
        self.visible = {atom: symbol for symbol, atom in numbers.items()}

        split = [aspif.split_facts(ground.statements) for ground in grounds]
        for table, (facts, _) in zip(tables, split, strict=True):
            for atom in facts:
                table[atom] = table[atom] if table[atom] in self.visible else TRUE
        for symbol, atom in right.named.items():
            if tables[1][atom] > left.size + 1 and tables[1][atom] not in self.visible:
                theirs = tables[0][left.named.get(symbol, 0)]
                is_free = theirs > TRUE and theirs not in self.visible and theirs not in self.cuts
                if is_free and (label := ("name", predicate(symbol))) not in demoted:
                    tables[1][atom], self.cuts[theirs] = theirs, label

        sides = []
        for ground, table, (facts, statements) in zip(grounds, tables, split, strict=True):
            table += [-atom for atom in table[:0:-1]]
            side = Side(ground, table, self.common)
            side.own = Reader(table, self.fresh).read(statements, self._task.pace)
            true = {table[atom] for atom in facts}.union(
                numbers[s] for s in only_facts & ground.facts
            )
            side.own.update(((atom, ()), None) for atom in sorted(true - {TRUE}))
            sides.append(side)
        return sides

    def _cancel(self) -> None:
        """Sets and dictionaries keep the hash of each rule, so that none is computed again."""
        left, right = self.sides
        only_left, only_right = (
            set(left.own).difference(right.own),
            set(right.own).difference(left.own),
        )
        for rule in only_left:
            del left.own[rule]
        self.common.update(left.own)
        for side, rules in ((left, only_left), (right, only_right)):
            side.own = dict.fromkeys(sorted(rules.difference(self.common)))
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
