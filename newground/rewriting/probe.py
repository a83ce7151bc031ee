"""Ask gringo how many instances a body has, grounding no more of the program than that needs."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property, partial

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

Count = Callable[[], int | None]
"""Gives None if the number cannot be known."""
_FEW_QUESTIONS = 16


class Probe:
    """Counts over the atoms that may be true.

    Each call of gringo costs as much as the program has predicates. So ask all that can be asked
    before reading a count.
    """

    def __init__(self, facts: Facts, constants: str, dependencies: Dependencies, names: Names):
        self._facts = facts
        self._constants = constants
        self._dependencies = dependencies
        self.space = Workspace(dependencies, set(), names)
        self._grounded: set[Signature] = set()
        self._stand_ins: dict[Rule, Rule] = {}
        self._counts: dict[str, int | None] = {}
        self._waiting: list[Rule] = []
        self._questions: dict[str, tuple[Signature, Rule]] = {}

    def approximate(self, rule: Rule) -> None:
        """From now on, take the rule to derive its head for all values of its domains."""
        domains = Domains(rule, self.space)
        unknown = self.space.atom("unknown")
        self.space.emit(rule, choice(unknown))
        body = [unknown, *domains.bind(domains.globals_of(rule.head or ()))]
        self._stand_ins[rule] = rule.derive(rule.head, body)

    def ask(self, names: Sequence[str], body: Sequence[BodyLiteral], rule: Rule) -> Count:
        """The number of values of `names` for which `body`, a part of `rule`, may hold."""
        canonical = {name: f"X{i}" for i, name in enumerate([*names, *variables(body)])}
        body = rename(tuple(body), canonical)
        key = str((len(names), *map(str, body)))
        if key not in self._counts:
            self._counts[key] = None
            if (needed := self._needed(predicates_in(rule.body))) is not None:
                self._waiting += needed
                query = self.space.atom("count", *(canonical[name] for name in names))
                question = Rule(External(query, constant("false")), body)
                self._questions[key] = query.signatures[0], question
        return partial(self._read, key)

    def _read(self, key: str) -> int | None:
        if key in self._questions:
            self._answer_all()
        return self._counts[key]

    def _answer_all(self) -> None:
        questions, self._questions = self._questions, {}
        waiting, self._waiting = self._waiting, []
        self._ground([*self.space.take(), *waiting])
        atoms = self._grounder.control.symbolic_atoms
        if len(questions) > _FEW_QUESTIONS:
            self._ground([question for _, question in questions.values()])
            for key, (signature, _) in questions.items():
                self._counts[key] = sum(1 for _ in atoms.by_signature(*signature))
            return
        for key, (_, question) in questions.items():  # this way gringo does the counting
            before = len(atoms)
            self._ground([question])
            self._counts[key] = len(atoms) - before

    @cached_property
    def _neighbours(self) -> dict[Signature, set[Signature]]:
        return {
            signature: predicates_in(x for rule in rules for x in (rule.head, *rule.body))
            for signature, rules in self._dependencies.defining.items()
        }

    def _needed(self, predicates: set[Signature]) -> list[Rule] | None:
        if not self._facts.are_all:
            return None
        missing = reachable(predicates, self._neighbours, self._grounded)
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
