"""Replace a hidden saturation by the constraints that it stands for (universal expansion).

    a ; b.    a :- sat.    b :- sat.    sat :- a, x.    sat :- b, y.    :- not sat.

If nothing else reads these atoms, they leave an answer set of the rest as it is where each way to
select from the disjunctions derives `sat`, and rule it out elsewhere: `:- not x.  :- not y.`
"""

from collections.abc import Callable, Container
from typing import NamedTuple

from newground.equivalence.budget import Budget
from newground.equivalence.proof.circuit import Circuit, simplified
from newground.equivalence.proof.rules import (
    Body,
    Disjunct,
    Index,
    Rule,
    by_body,
    by_head,
    conjunction,
)
from newground.equivalence.proof.selections import Module
from newground.solver.solving import Task
from newground.syntax.graphs import reachable


def expand_saturations(
    rules: dict[Rule, None],
    kept: Container[int],
    fresh: Callable[[], int],
    budget: Budget,
    task: Task,
) -> None:
    """`rules` has all that mention an atom that is not `kept`. It is changed in place."""
    defining, readers = by_head(rules), by_body(rules)
    circuit = Circuit(fresh, {})
    for _, body in defining.get(0, ()):
        if len(body) != 1 or (goal := -body[0]) < 0 or goal in kept:
            continue
        saturation = _Saturation(goal, defining, readers, kept)
        slots = saturation.slots() if saturation.has_the_form() else None
        if slots is None or len(slots) > budget.slots:
            continue
        module = Module(slots, saturation.derived, goal)
        selections = module.selections(budget.saturation_instances) if module.is_acyclic else None
        if selections is None:
            continue
        for rule in saturation.rules:
            del rules[rule]
        for selection in selections:
            domain = [x for atom in selection for x in saturation.disjunctions[atom].condition]
            ways = module.ways(selection, circuit, int)
            if (violated := simplified(domain + [-way for way in ways])) is not None:
                rules[0, violated] = None
            task.pace()
    rules.update((rule, None) for own in circuit.defining.values() for rule in own)


class _Disjunction(NamedTuple):
    heads: tuple[int, ...]
    condition: Body


class _Saturation:
    def __init__(self, goal: int, defining: Index, readers: Index, kept: Container[int]) -> None:
        self._goal, self._defining, self._readers, self._kept = goal, defining, readers, kept
        self.rules: set[Rule] = {(0, (-goal,))}
        self.disjunctions: dict[int, _Disjunction] = {}
        """By each of their heads, the guesses."""
        self.derived: Index = {}
        """The rules for the goal, and for the atoms between it and the guesses."""
        self._uses: Index = {}

    def has_the_form(self) -> bool:
        """Whether each guess is saturated, and leads to nothing but the goal, without negation."""
        goal, defining, disjunctions = self._goal, self._defining, self.disjunctions
        for atom, body in self._readers[goal]:
            if (atom, body) == (0, (-goal,)):
                continue
            others = [rule[1] for rule in defining[abs(atom)] if rule != (atom, body)]
            if atom <= 0 or len(others) != 1 or not isinstance(guess := others[0], Disjunct):
                return False
            if body != conjunction([goal, *guess.own]):
                return False
            disjunctions[atom] = _Disjunction(conjunction([atom, *guess.others]), guess.own)
            self.rules.update([*defining[atom], (0, conjunction([*guess, -atom]))])
        if not disjunctions:
            return False
        if any(disjunctions.get(x) != each for each in disjunctions.values() for x in each.heads):
            return False
        inside, stack = {goal, *disjunctions}, list(disjunctions)
        while stack:
            atom = stack.pop()
            uses = [rule for rule in self._readers.get(atom, ()) if rule not in self.rules]
            if atom in self._kept or any(head <= 0 or -atom in body for head, body in uses):
                return False
            self._uses[atom] = uses
            stack += (new := {head for head, _ in uses} - inside)
            inside |= new
        self.derived = {a: defining.get(a, []) for a in sorted(inside) if a not in disjunctions}
        self.rules.update(*self.derived.values())
        conditions = (abs(x) for each in disjunctions.values() for x in each.condition)
        has_choice = any(head < 0 for own in self.derived.values() for head, _ in own)
        return inside.isdisjoint(conditions) and not has_choice

    def slots(self) -> list[tuple[int, ...]] | None:
        """A disjunction is a slot. So are the p in `p(X) ; skip(X).`, if skipping all derives the
        goal: then one p must be selected, and selecting more could only derive more.

        No such selection skips all, so the rules that see to that are taken out of `derived`.
        """
        pending, derived, goal = dict(self.disjunctions), self.derived, self._goal
        slots = []
        copied = {
            head: [body[0] for _, body in own if type(body) is tuple and len(body) == 1]
            for head, own in derived.items()
        }
        heads = reachable([goal], copied)
        rules = [rule for head in sorted(heads) for rule in derived.get(head, ())]
        for rule in sorted(rules, key=lambda rule: -len(rule[1])):
            if type(rule[1]) is not tuple or not rule[1] or rule[0] not in derived:
                continue
            if not all(self._uses.get(atom) == [rule] for atom in rule[1]):
                continue
            chains = [self._skipping(atom, pending) for atom in rule[1]]
            skips = [chain[-1] for chain in chains if chain]
            picks = tuple(sum(pending[skip].heads) - skip for skip in skips)
            if all(chains) and set(picks).isdisjoint(skips):
                slots.append(picks)
                derived[rule[0]] = [other for other in derived[rule[0]] if other != rule]
                for atom in (*picks, *skips):
                    del pending[atom]
                for atom in (atom for chain in chains for atom in chain[:-1]):
                    del derived[atom]
        if any(each.condition for each in pending.values()):
            return None
        return slots + list(dict.fromkeys(each.heads for each in pending.values()))

    def _skipping(self, atom: int, pending: dict[int, _Disjunction]) -> list[int]:
        """If the atom says that a skip is selected or its disjunction does not apply: the copies
        from the atom down to that skip, which nothing else reads."""
        chain, exempt = [atom], list[Body]()
        while rules := self.derived.get(chain[-1]):
            copies = [r for r in rules if type(r[1]) is tuple and len(r[1]) == 1 and r[1][0] > 0]
            if len(copies) != 1 or self._uses.get(source := copies[0][1][0]) != copies:
                return []
            if source in chain:
                return []
            exempt += [rule[1] for rule in rules if rule != copies[0]]
            chain.append(source)
        if chain[-1] not in pending or len(pending[chain[-1]].heads) != 2:
            return []
        if not (condition := pending[chain[-1]].condition):
            return [] if exempt else chain
        if len(exempt) != 1 or type(exempt[0]) is not tuple or len(exempt[0]) != 1:
            return []
        name = -exempt[0][0]
        is_named = name not in self._kept and self._defining.get(name) == [(name, condition)]
        return chain if name > 0 and (condition == (name,) or is_named) else []
