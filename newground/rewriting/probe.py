"""Ask gringo how many instances a body has, grounding no more of the program than that needs."""

import os
from collections.abc import Sequence
from functools import cached_property

from newground.rewriting.domains import Domains
from newground.rewriting.facts import Facts
from newground.rewriting.workspace import Workspace
from newground.syntax.dependencies import Dependencies
from newground.syntax.directives import Signature
from newground.syntax.graphs import reachable
from newground.syntax.gringo import Grounder
from newground.syntax.names import Names
from newground.syntax.program import from_text
from newground.syntax.rules import BodyLiteral, External, Rule, choice, predicates_in
from newground.syntax.terms import Kind, constant, contains, rename, variables


class Probe:
    """Counts over the atoms that may be true. A count is None if it cannot be known."""

    def __init__(self, facts: Facts, constants: str, dependencies: Dependencies, names: Names):
        self._facts = facts
        self._constants = constants
        self._dependencies = dependencies
        self.space = Workspace(dependencies, set(), names)
        self._grounded: set[Signature] = set()
        self._stand_ins: dict[Rule, Rule] = {}
        self._counts: dict[str, int | None] = {}

    def approximate(self, rule: Rule) -> None:
        """From now on, take the rule to derive its head for all values of its domains."""
        domains = Domains(rule, self.space)
        unknown = self.space.atom("unknown")
        self.space.emit(rule, choice(unknown))
        body = [unknown, *domains.bind(domains.globals_of(rule.head or ()))]
        self._stand_ins[rule] = rule.derive(rule.head, body)

    def count(self, names: Sequence[str], body: Sequence[BodyLiteral], rule: Rule) -> int | None:
        """The number of values of `names` for which `body`, a part of `rule`, may hold."""
        canonical = {name: f"X{i}" for i, name in enumerate([*names, *variables(body)])}
        body = rename(tuple(body), canonical)
        key = str((len(names), *map(str, body)))
        if key not in self._counts:
            needed = self._needed(predicates_in(rule.body))
            self._counts[key] = None
            if needed is not None:
                self._ground([*self.space.take(), *needed])
                before = len(self._grounder.control.symbolic_atoms)
                query = self.space.atom("count", *(canonical[name] for name in names))
                self._ground([Rule(External(query, constant("false")), body)])
                self._counts[key] = len(self._grounder.control.symbolic_atoms) - before
        return self._counts[key]

    @cached_property
    def _neighbours(self) -> dict[Signature, set[Signature]]:
        return {
            signature: predicates_in(x for rule in rules for x in (rule.head, *rule.body))
            for signature, rules in self._dependencies.defining.items()
        }

    def _needed(self, predicates: set[Signature]) -> list[Rule] | None:
        if not self._facts.are_all:
            return None
        if predicates <= self._grounded:
            return []
        missing = reachable(predicates, self._neighbours) - self._grounded
        rules = dict.fromkeys(r for s in sorted(missing) for r in self._dependencies.defining[s])
        if not all(rule.in_base and not contains(rule, Kind.CALL) for rule in rules):
            return None
        self._grounded |= missing
        return [self._stand_ins.get(rule, rule) for rule in rules]

    @cached_property
    def _grounder(self) -> Grounder:
        grounder = self._facts.grounder(os.devnull)
        grounder.add(from_text(self._constants))
        grounder.ground()
        return grounder

    def _ground(self, rules: list[Rule]) -> None:
        if rules:
            part = self.space.names.predicate("part")
            with self._grounder.messages.translated():
                self._grounder.control.add(part, [], "\n".join(map(str, rules)))
                self._grounder.control.ground([(part, [])])
