"""Say what an unfinished proof has shown, and which source rules it is still working on."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from newground.checking.violations import as_written
from newground.equivalence import Progress, Unproved
from newground.phrases import counted
from newground.results import Stage
from newground.solver.symbols import signature_of
from newground.syntax.program import Program, Statement
from newground.syntax.rules import (
    Aggregate,
    Directive,
    Rule,
    Signature,
    derived_predicates,
    predicates_in,
)

_MAX_LISTED = 8
_MAX_WIDTH = 200


def edited_rules(program: Program, other: Program) -> list[Rule]:
    """The rules that the other program does not have."""
    theirs = set(map(str, other.written_rules))
    return [rule for rule in program.written_rules if str(rule) not in theirs]


class Stages:
    """Turns the engines' progress into what a check says if it ends there."""

    def __init__(self, programs: tuple[Program, Program], names: tuple[str, str]) -> None:
        self._programs, self._names = programs, names
        self._found: dict[tuple[int, Unproved], list[Rule]] = {}

    @cached_property
    def _edited(self) -> list[set[Rule]]:
        left, right = self._programs
        return [set(edited_rules(left, right)), set(edited_rules(right, left))]

    @cached_property
    def _statements(self) -> list[dict[Rule, Statement]]:
        return [{r: s for s in each.statements for r in s.rules} for each in self._programs]

    def of(self, progress: Progress) -> Stage:
        names = self._names
        lines = [
            f"proved: each answer set of {names[side]} is one of {names[1 - side]}"
            for side in (0, 1)
            if progress.included[side]
        ]
        counts = Counter[tuple[int, Rule]]()
        for side, own in enumerate(progress.unproved):
            for unproved in own:
                if (key := (side, unproved._replace(rules=0))) not in self._found:
                    self._found[key] = self._sources(side, unproved)
                counts.update({(side, rule): unproved.rules for rule in self._found[key]})
        if counts and not lines:
            lines.append("neither direction is proved")
        # What was edited comes first: the other rules are open only because of it.
        ordered = sorted(counts, key=lambda each: (each[1] not in self._edited[each[0]], each[0]))
        described = (self._describe(*each, counts[each]) for each in ordered)
        lines += list(dict.fromkeys(described))[:_MAX_LISTED]
        location = next((rule.place for _, rule in ordered if rule.place), None)
        return Stage(progress.stage, progress.done, progress.total or 0, lines or None, location)

    def _describe(self, side: int, rule: Rule, count: int) -> str:
        statement = self._statements[side].get(rule)
        text = as_written(rule, statement) if statement else str(rule)
        text = text if len(text) <= _MAX_WIDTH else f"{text[:_MAX_WIDTH]}..."
        amount = "its costs" if has_cost(rule) else counted(count, "ground rule")
        return f"unproved in {self._names[side]}: {rule.place}   {text}   ({amount})"

    def _sources(self, side: int, unproved: Unproved) -> list[Rule]:
        """The rules that fit best. gringo does not say where a ground rule is from."""
        head, body = (
            {signature_of(symbol.encode()) for symbol in part}
            for part in (unproved.head, unproved.body)
        )
        scores = {
            rule: (len(body & read), rule in self._edited[side], -len(read - body))
            for rule, read in self._candidates(side, head, unproved.is_cost)
        }
        if unproved.is_cost:
            return [rule for rule, (_, is_edited, _) in scores.items() if is_edited] or [*scores]
        best = max(scores.values(), default=None)
        return [rule for rule, score in scores.items() if score == best]

    def _candidates(
        self, side: int, head: set[Signature | None], is_cost: bool
    ) -> Iterator[tuple[Rule, set[Signature]]]:
        for rule in self._programs[side].written_rules:
            if has_cost(rule) != is_cost:
                continue
            if head and not head.isdisjoint(derived_predicates(rule)):
                yield rule, predicates_in(rule.body)
            elif not head and (is_cost or _can_constrain(rule)):
                yield rule, predicates_in([rule.head, *rule.body])


def has_cost(rule: Rule) -> bool:
    return isinstance(rule.head, Directive) and rule.head.is_weak_constraint


def _can_constrain(rule: Rule) -> bool:
    if isinstance(rule.head, Directive):
        return rule.head.template.startswith("#edge")
    if isinstance(rule.head, Aggregate):
        return bool(rule.head.guards)
    return len(predicates_in([rule.head])) != 1 or not derived_predicates(rule)
