"""Read both programs with one number for each name, and cancel the rules that they then share.

This is the only stage that has to touch every rule.
"""

from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import chain, count, permutations

from newground.equivalence.budget import Budget
from newground.equivalence.ground import Ground
from newground.equivalence.proof.pairing import Label, predicate
from newground.equivalence.proof.rules import (
    FALSE,
    TRUE,
    Index,
    Reader,
    Rule,
    by_body,
    by_head,
    renamed,
)
from newground.solver.solving import Task
from newground.syntax import aspif

_TRY_TRUE = 4
"""In aspif, the heuristic modifier that has clasp decide an atom first, and as true."""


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
        self.ground, self._table = ground, table
        self.common = common
        self.own: dict[Rule, None] = {}
        self.objective = {
            priority: [(table[literal], weight) for literal, weight in pairs]
            for priority, pairs in ground.objective.items()
        }

    @property
    def size(self) -> int:
        return len(self.common) + len(self.own)

    def copy(self, common: Common, more: Iterable[Rule]) -> "Side":
        side = Side(self.ground, self._table, common)
        side.own = self.own | dict.fromkeys(more)
        return side

    def propagated(self, atoms: Container[int], task: Task) -> set[int]:
        """The literals that unit propagation gives, for atoms that have kept their numbers."""
        ground, table = self.ground, self._table
        own = [atom for atom in range(1, ground.size + 1) if table[atom] in atoms]
        return {table[literal] for literal in ground.solver(task).propagated(own)}

    def spare(self, other: "Side") -> list[bytes]:
        """The symbols that the other side has no atom for, though it has their predicate."""
        missing = self.ground.named.keys() - other.ground.named.keys()
        known = set(map(predicate, other.ground.named)) if missing else ()
        return [symbol for symbol in missing if predicate(symbol) in known]

    def pruned_guesses(self, other: "Side") -> list[int]:
        """The spare atoms that it guesses, in gringo's numbers."""
        if not (guesses := {-head for head, _ in self.own if head < 0}):
            return []
        atoms = (
            self.ground.named[s] for s in self.spare(other) if s not in other.ground.named_facts
        )
        return sorted(atom for atom in atoms if self._table[atom] in guesses)

    def forbid_failing(self, atoms: list[int], budget: Budget, task: Task) -> bool:
        """Probe the atoms, and add a constraint for each that fails. Returns whether any did."""
        first = (aspif.line(aspif.HEURISTIC, _TRY_TRUE, atom, 1, 0, 0) for atom in atoms)
        solver = self.ground.solver(task, b"".join(first), ["--heuristic=Domain"])
        failed, conflicts = list[int](), budget.probe_conflicts
        while len(failed) < len(atoms):
            solver.search([], [], conflicts)
            before, failed = failed, [-x for x in solver.propagated(atoms) if x < 0]
            if len(failed) <= len(before):
                break
            conflicts += conflicts // 2
        self.own.update(((0, (self._table[atom],)), None) for atom in failed)
        return bool(failed)

    def has(self, rule: Rule) -> bool:
        return rule in self.own or rule in self.common

    @cached_property
    def names(self) -> dict[int, bytes]:
        pairs = chain(self.ground.atoms.items(), self.ground.named.items())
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


def cancel(left: Side, right: Side) -> None:
    common = left.common
    common.update(dict.fromkeys(filter(left.own.__contains__, right.own)))
    for side in (left, right):
        for rule in list(filter(common.__contains__, side.own)):
            del side.own[rule]


class Namesakes:
    """The two programs, with all atoms of the same name taken to be equal."""

    def __init__(self, left: Ground, right: Ground, budget: Budget, task: Task) -> None:
        self.fresh = count(left.size + right.size + 2).__next__
        self.common = Common({(TRUE, ()): None})
        self.visible: dict[int, bytes] = {}
        self.cuts: dict[int, Label] = {}
        """The hidden ones."""
        self._own_numbers: dict[int, int] = {}
        self._sides = self._read((left, right), task)
        self.is_pruned = [
            bool(atoms := side.pruned_guesses(other)) and side.forbid_failing(atoms, budget, task)
            for side, other in permutations(self._sides)
        ]
        """For each side, whether it got constraints against guesses that can never hold."""

    def parted(self, demoted: Container[Label]) -> list[Side]:
        """Copies of the sides, in which the right has its own atoms for the `demoted` names."""
        apart = {atom: self._own_numbers[atom] for atom, x in self.cuts.items() if x in demoted}
        literals = {*apart, *(-atom for atom in apart)}
        is_untouched = literals.isdisjoint
        rules = self.common if apart else ()
        touched = [rule for rule in rules if rule[0] in literals or not is_untouched(rule[1])]
        common = Common(self.common)
        for rule in touched:
            del common[rule]
        left, right = (side.copy(common, touched) for side in self._sides)
        if apart:
            right.rename(apart)
            cancel(left, right)
        return [left, right]

    def _read(self, grounds: tuple[Ground, Ground], task: Task) -> list[Side]:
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
                if theirs > TRUE and theirs not in self.visible and theirs not in self.cuts:
                    self._own_numbers[theirs] = tables[1][atom]
                    tables[1][atom], self.cuts[theirs] = theirs, ("name", predicate(symbol))

        sides, readings = [], []
        for ground, table, (facts, statements) in zip(grounds, tables, split, strict=True):
            table += [-atom for atom in table[:0:-1]]
            sides.append(Side(ground, table, self.common))
            true = {table[atom] for atom in facts}.union(
                numbers[s] for s in only_facts & ground.facts
            )
            stated: list[Rule] = [(atom, ()) for atom in sorted(true - {TRUE})]
            readings.append(chain(Reader(table, self.fresh).read(statements), [stated]))
        self._match(sides, readings, task)
        return sides

    def _match(
        self, sides: list[Side], readings: Sequence[Iterable[list[Rule]]], task: Task
    ) -> None:
        """A rule that cancels is hashed once on each side, and stored once."""
        left, right = sides
        for rules in readings[0]:
            self.common.update(dict.fromkeys(rules))
            task.pace()
        unmatched = dict(self.common)
        del unmatched[TRUE, ()]
        for rules in readings[1]:
            right.own.update({rule: None for rule in rules if unmatched.pop(rule, True)})
            task.pace()
        left.own = dict.fromkeys(unmatched)
        for rule in unmatched:
            del self.common[rule]
