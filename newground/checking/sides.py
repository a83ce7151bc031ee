"""One side of a check, from its program to what the engines compare."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from newground.checking.externals import with_externals, with_inputs_of
from newground.checking.incremental import STEP_PARTS, at_horizons, is_incremental, with_query
from newground.equivalence import Ground
from newground.options import Comparison
from newground.solver.grounding import Grounded, check_safety, ground
from newground.solver.parsing import parse, with_constants
from newground.solver.parts import inline_parts, instances_of
from newground.solver.scripts import Scripting
from newground.solver.steps import ground_steps
from newground.solver.symbols import signature_of
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule
from newground.syntax.dependencies import Dependencies
from newground.syntax.program import Opaque, Program, Show, Statement, printed, show_only
from newground.syntax.rules import Directive, Disjunction, Signature, defined_predicates
from newground.syntax.terms import function

if TYPE_CHECKING:
    from newground.checking.theories.sides import TheorySide

_NOT_FOR_SOLVER = re.compile(rb"(\n[2-7] [^\n]*+(?:\n[2-7] [^\n]*+)*+)")
"""Runs of directives. With a literal at the start, the search is five times as fast."""
Predicates = tuple[Signature, ...]


class Side:
    """A program that is grounded with its atoms named, whether it shows them or not."""

    def __init__(
        self,
        program: Program,
        comparison: Comparison,
        as_shown: bool = False,
        wanted: Sequence[Signature] | None = None,
        context: object = None,
        horizons: range | None = None,
    ) -> None:
        """With `as_shown`, its own `#show` says what is visible. No more than `wanted` will be.

        An incremental program is grounded up to any one of the `horizons`.
        """
        horizons = horizons if is_incremental(program, comparison) else None
        self.program = program = with_query(program) if horizons else program
        self._comparison, self._horizons = comparison, horizons
        self._as_shown = as_shown and not program.is_aspif
        self._grounds: dict[Predicates | None, Ground] = {}
        self._step_inputs: list[int] = []
        named = _with_names(program, as_shown, program.shown if as_shown else wanted)
        scripting = Scripting(comparison.allow_scripts, context)
        parts = instances_of(comparison.parts, program, STEP_PARTS if horizons else ())

        def grounded(whole: Program) -> Grounded:
            if not horizons:
                return ground(whole, parts, scripting, with_table=not named.theory_statements)
            steps = ground_steps(whole, horizons[-1], parts, scripting)
            joined, self._step_inputs = at_horizons(steps, horizons[0], program.name)
            return joined

        self.theory: TheorySide | None = None
        if named.theory_statements or (named.is_aspif and f"\n{aspif.THEORY} " in named.text):
            from newground.checking.theories import sides

            self.theory = sides.TheorySide(named, comparison, grounded, bool(horizons))
        self._grounded = self.theory.grounded if self.theory else grounded(named)

    @property
    def in_one_part(self) -> Program:
        """With all that was grounded written into the base part."""
        last = self._horizons[-1] if self._horizons else None
        steps = (
            [] if last is None else [f"check(0..{last})", *([f"step(1..{last})"] if last else [])]
        )
        return inline_parts(self.program, [*self._comparison.parts, *steps])

    @property
    def replayable(self) -> Program:
        """For plain clingo, which then stops at the horizon."""
        if not self._horizons:
            return self.program
        steps = [f"{name}={self._horizons[-1] + 1}" for name in ("imin", "imax")]
        program = with_constants(self.program, [] if "imax" in self.program.names else steps)
        return program.extended(parse("#include <incmode>.").statements)

    @property
    def rules_left_out(self) -> int:
        """One fact of the ground program stands for a whole table."""
        table = self._grounded.table
        return len(table.symbols) - 1 if table else 0

    @cached_property
    def signatures(self) -> set[Signature]:
        """The predicates that occur anywhere in the program."""
        if self.program.is_aspif:
            return {signature for signature in self._of_outputs if signature}
        return self._grounded.signatures | self.program.mentioned

    @cached_property
    def _of_outputs(self) -> set[Signature | None]:
        return set(map(signature_of, chain(*aspif.outputs(self._grounded.aspif))))

    @property
    def shown_term(self) -> str | None:
        """Where the program shows something other than an atom of its own, if it does."""
        if self.program.is_aspif:
            return self.program.name if None in self._of_outputs else None
        return next((s.place for s in self.program.statements if s.shows_term), None)

    @cached_property
    def warnings(self) -> list[str]:
        rules = self.program.written_rules
        unreliable = []
        if any(isinstance(rule.head, Disjunction) for rule in rules):
            unreliable = [
                f"{rule.place}: clingo can ground a recursive conditional literal in a "
                "disjunction wrongly; the verdict is about what clingo computes"
                for rule in filter(Dependencies(rules).has_recursive_head_condition, rules)
            ]
        return [*self.program.warnings, *self._grounded.warnings, *unreliable]

    def project(self, predicates: Predicates | None) -> Ground:
        """The ground program, with these predicates visible, or else all that it shows."""
        if predicates not in self._grounds:
            shown = self.program.shown if self._as_shown else predicates
            is_visible = None if shown is None else self._filter(set(shown))
            found = self._read(self._grounded.aspif, is_visible)
            self._grounds[predicates] = self.theory.attached_to(found) if self.theory else found
        return self._grounds[predicates]

    def _filter(self, wanted: set[Signature]) -> Callable[[bytes], bool] | None:
        if self.program.is_aspif:
            return lambda symbol: signature_of(symbol) in wanted
        if self.signatures <= wanted and not self._step_inputs:
            return None
        # Mostly the name alone tells.
        arities = Counter(signature.name for signature in self.signatures)
        by_name = {s.name.encode(): s in wanted for s in self.signatures if arities[s.name] == 1}

        def is_visible(symbol: bytes) -> bool:
            verdict = by_name.get(symbol.partition(b"(")[0])
            return signature_of(symbol) in wanted if verdict is None else verdict

        return is_visible

    def _read(self, program: bytes, is_visible: Callable[[bytes], bool] | None) -> Ground:
        pieces = _NOT_FOR_SOLVER.split(program[program.index(b"\n") : -len(b"\n0\n")])
        directives = b"".join(pieces[1::2])
        outputs = aspif.outputs(directives)
        terms = _take_terms(outputs) if self._as_shown and self.shown_term else {}
        facts = set(filter(is_visible, outputs.facts))
        table = self._grounded.table
        tabled = table.symbols if table else frozenset()
        tabled = frozenset(filter(is_visible, tabled)) if is_visible else tabled
        atoms = {symbol: outputs.atoms[symbol] for symbol in filter(is_visible, outputs.atoms)}
        shown = {s: outputs.conditions[s] for s in filter(is_visible, outputs.conditions)}
        for symbol, ((first, *more), *others) in outputs.conditions.items():
            if first > 0 and not more and not others:  # it shares its atom with a term
                outputs.atoms[symbol] = first
        for symbol, bodies in terms.items():
            own = [(atoms.pop(symbol),)] if symbol in atoms else shown.get(symbol, [])
            shown[symbol] = [*own, *bodies]

        size, rules = self._grounded.size, list[GroundRule]()
        for symbol, bodies in shown.items():
            if symbol in facts or symbol in tabled or () in bodies:
                facts.add(symbol)
            else:
                atoms[symbol] = size = size + 1
                rules += (GroundRule(False, (size,), body) for body in bodies)
        for _, *literals in aspif.statements(directives, aspif.ASSUME):
            rules += (GroundRule(False, (), (-literal,)) for literal in literals)
        statements = b"".join([*pieces[::2], *map(aspif.write, rules)])
        objective = {} if self._comparison.costs == "ignore" else _objective(directives)
        all_facts = tabled if facts <= tabled else tabled | facts
        return with_externals(
            Ground(statements, size, all_facts, atoms, objective, outputs.atoms, outputs.facts),
            [
                *aspif.statements(directives, aspif.EXTERNAL),
                *((x, aspif.FREE) for x in self._step_inputs),
            ],
            self._comparison.externals == "all" or bool(self._step_inputs),
            self.program.name,
        )


def projected(sides: tuple[Side, Side], predicates: Predicates | None) -> tuple[Ground, Ground]:
    first, second = (side.project(predicates) for side in sides)
    return with_inputs_of(first, second), with_inputs_of(second, first)


def _with_names(program: Program, as_shown: bool, wanted: Sequence[Signature] | None) -> Program:
    """Show every atom, and each shown term `t` as `(t,)`, which no atom can be."""
    if not as_shown and any(statement.shows_term for statement in program.statements):
        # Their faults count, although they are not compared.
        check_safety(program.without(lambda statement: statement.value is Opaque.FACTS))
    named = program.having(
        _in_tuple(statement) if statement.shows_term else statement
        for statement in program.statements
        if not isinstance(statement.value, Show) and (as_shown or not statement.shows_term)
    )
    if wanted is None or not program.blocks(Opaque.FACTS):
        return named
    return named.extended(show_only(defined_predicates(program.written_rules).union(wanted)))


def _in_tuple(statement: Statement) -> Statement:
    (rule,) = statement.rules
    assert isinstance(rule.head, Directive)
    return printed(rule._replace(head=rule.head._replace(terms=(function("", *rule.head.terms),))))


def _take_terms(outputs: aspif.Outputs) -> dict[bytes, list[tuple[int, ...]]]:
    """Remove the shown terms from the outputs. Each comes with the conjunctions that show it."""
    facts, atoms, conditions = outputs
    terms: dict[bytes, list[tuple[int, ...]]] = {}
    for each in [symbol for symbol in chain(*outputs) if symbol.startswith(b"(")]:
        terms[each[1:-2]] = [(atoms.pop(each),)] if each in atoms else conditions.pop(each, [()])
        facts.discard(each)
    return terms


def _objective(directives: bytes) -> dict[int, list[tuple[int, int]]]:
    objective: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for priority, _, *pairs in aspif.statements(directives, aspif.MINIMIZE):
        objective[priority] += zip(pairs[::2], pairs[1::2], strict=True)
    return {p: objective[p] for p in sorted(objective, reverse=True) if objective[p]}
