"""From a program to its rewritten text or aspif."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from newground.errors import NewgroundError, NotApplicable
from newground.options import FULLY, Strategy
from newground.results import Kept
from newground.rewriting.ground_text import ground_program
from newground.rewriting.passes import Outcome, Passes
from newground.solver.grounding import check_safety, ground
from newground.solver.parts import inline_parts, instances_of
from newground.solver.scripts import Scripting
from newground.syntax.names import Names
from newground.syntax.program import (
    BASE,
    Defined,
    Opaque,
    Part,
    Program,
    Project,
    Show,
    Statement,
    header,
    printed,
    show_only,
)
from newground.syntax.rules import Directive, Signature, atom

_GROUND = "It is ground, so nothing may be added to it."
_ANY_FACTS = "Facts may be added to it and constants set, but no rules."
_SIGNED_FACTS = f"{_ANY_FACTS} A new fact must not give a #sum a negative weight."


class Rewriting(NamedTuple):
    program: Program
    """Before any grounding."""
    strategy: Strategy
    rewritten: int
    """How many source rules changed."""
    kept: list[Kept]
    choices: list[str]
    """Without a marker: why each rule was decoupled or not."""


class Rewriter:
    """Rewrites one program, with any number of strategies."""

    def __init__(
        self, program: Program, parts: Sequence[str] = (), allow_scripts: bool = False
    ) -> None:
        if program.is_aspif:
            raise NewgroundError(f"{program.name}: aspif is already ground and cannot be rewritten")
        self._program, self._parts, self._scripting = program, parts, Scripting(allow_scripts)
        # The passes assume safe rules.
        check_safety(program.without(lambda statement: statement.value is Opaque.FACTS))
        self._names = Names(program.text)
        self._passes = Passes(program, self._names)
        self._grounded: dict[str, Program] = {}

    def rewrite(self, strategy: Strategy, show: bool = True) -> Rewriting:
        """Rewrite the marked rules; with no marker, choose them. `show` hides the helpers."""
        outcome = self._passes.run(strategy, is_automatic=not self._program.has_marker)
        program = self._program.having(self._statements(outcome))
        choices = [
            f"{rule.place}: {'decoupled' if decouple else 'left alone'}: {reason}\n    {rule}"
            for rule, decouple, reason in outcome.choices
        ]
        kept = [Kept(place, reason) for _, place, reason in outcome.notes]
        program = self._showing(program) if show else program
        return Rewriting(program, strategy, len(outcome.replacements), kept, choices)

    def _statements(self, outcome: Outcome) -> Iterator[Statement]:
        """Without the markers and comments."""
        yield from map(printed, outcome.helpers)
        rules, was_in_base = iter(self._program.rules), True
        for statement in self._program.statements:
            own = [next(rules) for _ in statement.rules]
            if isinstance(part := statement.value, Part):
                if not (part.is_base and was_in_base):
                    yield header(BASE if part.is_base else part)
                was_in_base = part.is_base
            elif own:
                for rule in own:
                    yield from map(printed, outcome.replacements.get(rule.source, [rule]))
            elif statement.value is not Opaque.COMMENT:
                yield statement._replace(text=f"{statement}\n")

    def _showing(self, program: Program) -> Program:
        """Make `clingo 0 --project` show for the rewriting what clingo shows for the original."""
        original = self._program
        if (shown := original.shown) is None:
            shown = sorted(original.given | original.mentioned)
            # `#defined` keeps clingo quiet about predicates that have no atoms left.
            defined = (Statement(f"#defined {each}.\n", Defined(each)) for each in shown)
            program = program.extended([*show_only(shown), *defined])
        terms = [str(s.rules[0]) for s in program.statements if s.shows_term]
        # Plain `--project` skips names that start with `_`, so these need `#project`.
        has_underscore = any(each.name.startswith("_") for each in shown) or any(
            text.startswith("#show _") for text in terms
        )
        if not has_underscore or any(s.is_projection for s in program.statements):
            return program
        name = f"{self._names.prefix}project"
        projected = [*shown, Signature(name, 1)] if terms else shown
        statements = [Statement(f"#project {each}.\n", Project(each)) for each in projected]
        for each in program.statements:
            statements += [each, _as_atom(each, name)] if each.shows_term else [each]
        return program.having(statements)

    def program(self, rewriting: Rewriting) -> Program:
        """The rewritten program; with no variables left, if the strategy grounds fully."""
        program = rewriting.program
        if rewriting.strategy.grounding != FULLY:
            return program
        for statement in self._program.theory_statements:
            raise NotApplicable(
                f"{statement.place}: theory atoms cannot be printed fully grounded; "
                "use another mode, if need be with --output aspif"
            )
        shown_term, unnamed = (self._names.prefix + name for name in ("show", "aux"))
        rules = program.having(
            _as_atom(each, shown_term) if each.shows_term else each
            for each in program.statements
            if not isinstance(each.value, Show)
        )
        if (text := rules.text) not in self._grounded:
            aspif = b"".join(self._ground(rules))
            self._grounded = {text: ground_program(aspif, unnamed, shown_term)}
        return self._grounded[text].extended(program.only(Show).statements)

    def text(self, rewriting: Rewriting) -> str:
        """For plain clingo, which would not ground the parts."""
        program, strategy = self.program(rewriting), rewriting.strategy
        promise = _SIGNED_FACTS if strategy.trusts_weights else _ANY_FACTS
        if strategy.grounding == FULLY:
            promise = _GROUND
        else:
            program = inline_parts(program, self._parts)
        return f"% Rewritten by newground. {promise}\n{program.text}"

    def aspif(self, rewriting: Rewriting) -> list[bytes | memoryview]:
        """In pieces, which spares copies of a large text."""
        return self._ground(rewriting.program)

    def _ground(self, program: Program) -> list[bytes | memoryview]:
        if program.theory_statements and not program.blocks(Opaque.THEORY_DEFINITION):
            from newground.solver.theories import for_grounder, recognised

            advice = "to ground it, add its #theory definition; --output text needs none"
            program = for_grounder(program, recognised(program, advice))
        parts = instances_of(self._parts, program)
        # clingo shows all of a table, so there can be none where facts are hidden.
        shows_all = program.shown is None or self._program.given <= set(program.shown)
        grounded = ground(program, parts, self._scripting, with_table=shows_all)
        # gringo's own header promises further steps.
        statements = memoryview(grounded.aspif)[grounded.aspif.index(b"\n") : -len(b"\n0\n")]
        facts = grounded.table.outputs if grounded.table else b""
        return [b"asp 1 0 0", statements, facts, b"\n0\n"]


def _as_atom(shown_term: Statement, name: str) -> Statement:
    """Derive `name(T)` where the statement shows a term T."""
    (rule,) = shown_term.rules
    assert isinstance(rule.head, Directive)
    return printed(rule._replace(head=atom(name, *rule.head.terms)))
