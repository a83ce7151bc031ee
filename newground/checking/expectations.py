"""Hold one program to what its case says of it: over all atoms, with externals as declared."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from newground.checking.horizons import at_horizon, has_horizons, last_horizon
from newground.checking.incremental import is_incremental
from newground.checking.judge import Judge
from newground.checking.pitfalls import require_values
from newground.checking.sides import Side
from newground.checking.violations import Monitor
from newground.checking.wording import in_order
from newground.equivalence import Budget, Ground
from newground.equivalence.enumeration import Listing
from newground.errors import NewgroundError
from newground.phrases import counted, listed
from newground.solver.parsing import parse_atom, taken_apart, with_constants
from newground.solver.solving import Task
from newground.solver.symbols import Symbol, SymbolType, evaluate, parse_term
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule
from newground.syntax.dependencies import Dependencies
from newground.syntax.names import Names
from newground.syntax.program import Constant, Defined, Opaque, Part, Program, header, join, printed
from newground.syntax.rules import (
    Literal,
    Signature,
    compare,
    defined_predicates,
    predicates_in,
    with_prefix,
)
from newground.syntax.terms import ANONYMOUS, constant, transform

_SURPLUS = 100_000
"""How far past the expected number the counting goes, only to name the real one."""
_MAX_LISTED = 12
_ANY = "__any'"


def misses(judge: Judge, expected: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The key of each expectation that does not hold, with what was expected and what was found.

    What the judge has already seen of its left program is used.

    >>> from newground.options import Comparison
    >>> from newground.solver.parsing import parse
    >>> misses(Judge(parse("{ p(1..2) }."), Comparison()), {"answer_sets": 3, "in_some": ["p(_)"]})
    [('answer_sets', 'expected 3 answer sets, but found 4')]
    """
    subject = _Subject(judge)
    return [(key, text) for key, value in expected.items() for text in getattr(subject, key)(value)]


class _Subject:
    """It has a method for each key under `[expect]`."""

    def __init__(self, judge: Judge) -> None:
        program, comparison = judge.program, judge.comparison
        self._horizons = None
        if has_horizons(program, program, comparison):
            self._horizons = last_horizon(program, comparison)
            comparison = at_horizon(comparison, self._horizons[0])
            program = with_constants(program, comparison.constants)
        self._program = program
        self._comparison = replace(comparison, project=None, costs="best", externals="declared")
        is_alike = comparison.project is None and comparison.costs != "ignore"
        if is_alike and not program.has_externals and not self._horizons:
            side = self._side = judge.left()
        else:
            side = self._side = Side(program, self._comparison, horizons=self._horizons)
        self._ground = side.project(tuple(sorted(side.signatures)))
        self._listing = judge.memory.listing(self._ground)

    @cached_property
    def _is_satisfiable(self) -> bool:
        return bool(self._listing.seen) or _answer_set(self._ground) is not None

    def satisfiable(self, expected: bool) -> Iterator[str]:
        if self._is_satisfiable != expected:
            words = ("unsatisfiable", "satisfiable")
            yield f"expected the program to be {words[expected]}, but it is {words[not expected]}"

    def answer_sets(self, expected: int) -> Iterator[str]:
        listing, most = self._listing, expected + _SURPLUS
        if not listing.is_complete:
            ground = replace(self._ground, objective={})
            listing = Listing(ground, ground)
            for _ in listing.run(Task(), Budget()):
                if len(listing.seen) > most:
                    break
        if len(listing.seen) != expected:
            found = len(listing.seen) if listing.is_complete else f"more than {most}"
            yield f"expected {counted(expected, 'answer set')}, but found {found}"

    def max_ground_rules(self, ceiling: int) -> Iterator[str]:
        found = self._ground.statements.count(b"\n%d " % aspif.RULE) + self._side.rules_left_out
        if found > ceiling:
            yield f"expected at most {ceiling} ground rules, but found {found}"

    def optimum(self, expected: tuple[int, ...]) -> Iterator[str]:
        ground = self._ground
        if self._side.theory:
            cost, priorities = self._side.theory.optimum(ground)
        else:
            options = ["0"] if ground.objective else []
            solver = ground.solver(None, aspif.minimize(ground.objective), options)
            model = solver.solve([], ground.cost_atoms)
            cost, priorities = None if model is None else ground.cost(model), [*ground.objective]
        if cost is None:
            yield f"expected the optimum {list(expected)}, but the program is unsatisfiable"
            return
        found = [cost.get(priority, 0) for priority in priorities]
        if found != list(expected) and (found or any(expected)):
            yield f"expected the optimum {list(expected)}, but found {found}"

    def in_every(self, patterns: Iterable[str]) -> Iterator[str]:
        return self._occurs(patterns, "every")

    def in_some(self, patterns: Iterable[str]) -> Iterator[str]:
        return self._occurs(patterns, "some")

    def in_none(self, patterns: Iterable[str]) -> Iterator[str]:
        return self._occurs(patterns, "no")

    def _occurs(self, patterns: Iterable[str], where: str) -> Iterator[str]:
        for text in patterns:
            if fault := self._fault(text, where):
                yield f"expected {text} in {where} answer set, but {fault}"

    def _fault(self, text: str, where: str) -> str | None:
        ground, written = self._ground, parse_atom(text)
        pattern = evaluate(str(transform(written, {ANONYMOUS: constant(_ANY)}.get)))
        if pattern is None:
            return "that is not an atom; write values, and _ for any term"
        if not self._is_satisfiable:  # it must not pass for want of answer sets
            return "the program is unsatisfiable"
        signature = Signature(written.name, len(written.arguments))
        if where == "no" and signature not in self._side.signatures:
            return f"the program has no predicate {signature}"
        facts = [fact for fact in ground.facts if _is_instance(fact, pattern)]
        atoms = {symbol: a for symbol, a in ground.atoms.items() if _is_instance(symbol, pattern)}
        if facts:
            return f"{in_order(facts)[0]} is a fact" if where == "no" else None
        if where == "every":
            other = _answer_set(ground, *((atom,) for atom in atoms.values()))
            shown = listed(in_order(other or ()), " ", _MAX_LISTED) or "the facts alone"
            return None if other is None else f"this one lacks it: {shown}"
        found = _answer_set(ground, tuple(-atom for atom in atoms.values()))
        if found is None:
            return "it is in none" if where == "some" else None
        return f"one has {in_order(found & atoms.keys())[0]}" if where == "no" else None

    def properties(self, file: Program) -> Iterator[str]:
        """One solver call looks for an answer set in which any of the constraints is violated."""
        program = self._program
        prefix = Names(program.text + file.text).prefix
        file = taken_apart(with_constants(file, self._comparison.constants, define=False))
        helpers = _helpers(file, self._side.signatures)
        watched = [(r, s) for s in file.statements for r in s.rules if r.head is None]
        monitor = Monitor(f"{prefix}violated", watched)
        rules = [*(rule for rule in file.rules if rule.head), *monitor.rules]
        rules = [with_prefix(rule, f"{prefix}own_", helpers) for rule in rules]
        private = list(map(printed, rules))
        if self._horizons and is_incremental(program, self._comparison):
            # In the base part they would be grounded before the steps, and see none of them.
            last = compare(constant("__t"), "=", constant(self._horizons[0]))
            private = [header(Part("check", ("__t",)))]
            private += (printed(rule._replace(body=(*rule.body, last))) for rule in rules)
        whole = join(file.only(Constant), program).extended(private)
        require_values(whole)
        wanted = (Signature(monitor.name, 2),)
        ground = Side(whole, self._comparison, wanted=wanted, horizons=self._horizons).project(
            wanted
        )
        none = [] if ground.facts else [tuple(-atom for atom in ground.atoms.values())]
        if (found := _answer_set(ground, *none)) is not None:
            violation = monitor.violation(min(parse_term(s.decode()) for s in found | ground.facts))
            yield f"an answer set violates {violation.location}   {violation}"
        elif not self._is_satisfiable:
            yield f"expected {file.name} to hold in an answer set, but the program is unsatisfiable"


def _helpers(file: Program, known: set[Signature]) -> set[Signature]:
    """They must follow from each answer set in exactly one way, or a violation could go unseen."""
    helpers = defined_predicates(file.rules)
    known = known | helpers | {each.signature for each in file.values(Defined)}
    guessed = Dependencies(file.rules).guessed
    if not any(rule.head is None for rule in file.rules):
        raise NewgroundError(f"{file.name}: the properties have no constraint")
    for statement in file.statements:
        is_plain = all(
            rule.head is None or (isinstance(rule.head, Literal) and not rule.head.sign)
            for rule in statement.rules
        )
        is_known = (
            statement.rules
            or isinstance(statement.value, Constant | Defined)
            or statement.value is Opaque.COMMENT
        )
        heads = defined_predicates(statement.rules)
        if not (is_plain and is_known) or heads & guessed or any(h.name[0] == "-" for h in heads):
            raise NewgroundError(
                f"{statement.place}: write only constraints, and helper rules that guess nothing"
            )
        for signature in predicates_in(x for rule in statement.rules for x in rule.body) - known:
            raise NewgroundError(f"{statement.place}: the program has no predicate {signature}")
    return helpers


def _answer_set(ground: Ground, *constraints: tuple[int, ...]) -> frozenset[bytes] | None:
    """One answer set in which no constraint's literals all hold, without the facts."""
    extra = b"".join(aspif.write(GroundRule(False, (), body)) for body in constraints)
    model = ground.solver(None, extra).solve([], ground.atoms.values())
    return None if model is None else ground.visible(model) - ground.facts


def _is_instance(symbol: bytes, pattern: Symbol) -> bool:
    if symbol.partition(b"(")[0].lstrip(b"-") != pattern.name.encode():
        return False
    return _matches(parse_term(symbol.decode()), pattern)


def _matches(term: Symbol, pattern: Symbol) -> bool:
    if pattern.type != SymbolType.Function:
        return term == pattern
    return pattern.name == _ANY or (
        term.match(pattern.name, len(pattern.arguments), pattern.positive)
        and all(map(_matches, term.arguments, pattern.arguments))
    )
