"""Ask gringo how many instances a body has, grounding no more of the program than that needs."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from newground.rewriting.domains import Domains
from newground.rewriting.workspace import Workspace
from newground.solver.grounding import Grounder
from newground.solver.tables import split_table
from newground.syntax import facts
from newground.syntax.constants import without_value
from newground.syntax.dependencies import Dependencies
from newground.syntax.graphs import reachable
from newground.syntax.names import Names
from newground.syntax.program import Constant, Opaque, Program, Statement
from newground.syntax.rules import (
    BodyLiteral,
    External,
    Literal,
    Rule,
    Signature,
    Theory,
    choice,
    defined_predicates,
    predicates_in,
)
from newground.syntax.terms import Kind, constant, contains, rename, subterms, variables

Count = Callable[[], int | None]
"""Gives None if the number cannot be known."""
_FEW_QUESTIONS = 16


def is_fact(rule: Rule) -> bool:
    """The passes take such rules as given."""
    head = rule.head
    is_atom = isinstance(head, Literal) and not head.sign and not contains(head, Kind.CALL)
    return is_atom and not rule.body


def _are_facts(statement: Statement) -> bool:
    return statement.value is Opaque.FACTS or any(map(is_fact, statement.rules))


def _whole_predicate(question: Rule) -> Signature | None:
    """Of a question such as `count(X,Y) : f(X,Y)`."""
    match question:
        case Rule(External(Literal() as query), (Literal() as only,)) if not only.sign:
            if only.atom.arguments == query.atom.arguments and len(only.signatures) == 1:
                return only.signatures[0]
    return None


def _only_rules_of(signature: Signature, rules: list[Rule]) -> list[Rule]:
    """Those that mention the predicate, if all define it and no other."""
    own = [rule for rule in rules if signature in predicates_in((rule.head, *rule.body))]
    return own if all(defined_predicates([rule]) == {signature} for rule in own) else []


class Probe:
    """Counts over the atoms that may be true.

    Each call of gringo costs as much as the program has predicates. So ask all that can be asked
    before reading a count.
    """

    def __init__(self, program: Program, dependencies: Dependencies, names: Names) -> None:
        self._program = program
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
        waiting = [*self.space.take(), *waiting]
        if len(questions) > _FEW_QUESTIONS:
            self._ground(waiting)
            self._ground([question for _, question in questions.values()])
            for key, (signature, _) in questions.items():
                self._counts[key] = self._grounder.count(signature)
            return
        # The atoms of a whole predicate are best counted while its own rules are grounded.
        for key, (_, question) in questions.items():
            if (whole := _whole_predicate(question)) and (own := _only_rules_of(whole, waiting)):
                self._ground([rule for rule in waiting if rule not in own])
                self._counts[key] = self._grounder.count(whole) + self._new_atoms(own)
                del questions[key]
                break
        else:
            self._ground(waiting)
        for key, (_, question) in questions.items():
            self._counts[key] = self._new_atoms([question])

    def _new_atoms(self, rules: list[Rule]) -> int:
        """This way gringo does the counting."""
        before = self._grounder.count()
        self._ground(rules)
        return self._grounder.count() - before

    @cached_property
    def _neighbours(self) -> dict[Signature, set[Signature]]:
        return {
            signature: predicates_in(x for rule in rules for x in (rule.head, *rule.body))
            for signature, rules in self._dependencies.defining.items()
        }

    def _needed(self, predicates: set[Signature]) -> list[Rule] | None:
        if self._has_facts_in_other_parts:
            return None
        missing = reachable(predicates, self._neighbours, self._grounded)
        rules = dict.fromkeys(r for s in sorted(missing) for r in self._dependencies.defining[s])
        if any(
            not r.in_base or contains(r, Kind.CALL) or Theory in map(type, r.body) for r in rules
        ):
            return None
        self._grounded |= missing
        return [self._stand_ins.get(rule, rule) for rule in rules]

    @cached_property
    def _has_facts_in_other_parts(self) -> bool:
        return any(not part.is_base and _are_facts(s) for part, s in self._program.in_parts())

    def follows_constants(self, literals: Sequence[BodyLiteral]) -> bool:
        """Whether `-c` can change what these hold for, so that no count can be relied on."""
        names, predicates = self._changeable
        is_named = any(term.is_name and term.name in names for term in subterms(literals))
        return is_named or not predicates.isdisjoint(predicates_in(literals))

    @cached_property
    def _changeable(self) -> tuple[set[str], set[Signature]]:
        program = self._program
        if not (names := program.constants.keys() | without_value(program).keys()):
            return set(), set()
        rules = [*filter(is_fact, program.rules), *self._dependencies.rules]
        seeds = defined_predicates(
            r for r in rules if any(t.is_name and t.name in names for t in subterms(r))
        )
        runs = (block.text for block in program.blocks(Opaque.FACTS))
        seeds.update(*(facts.signatures(run) for run in runs if names & facts.names(run)))
        return names, self._dependencies.above(seeds)

    @cached_property
    def _grounder(self) -> Grounder:
        self._table, program = split_table(self._program)  # kept for the grounding to come
        grounder = Grounder(
            program.without(lambda s: not _are_facts(s) and type(s.value) is not Constant)
        )
        if self._table:
            grounder.load(self._table)
        grounder.ground()
        return grounder

    def _ground(self, rules: list[Rule]) -> None:
        if rules:
            part = self.space.names.predicate("part")
            self._grounder.add(part, "\n".join(map(str, rules)))
            self._grounder.ground([part])
