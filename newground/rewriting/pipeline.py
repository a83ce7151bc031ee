"""From a program to its rewritten text or aspif."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import IO, TYPE_CHECKING, NamedTuple

from newground.errors import NewgroundError, NotApplicable
from newground.forks import Copy
from newground.options import FULLY, Strategy
from newground.results import Kept
from newground.rewriting import showing
from newground.rewriting.facts import Facts, is_fact
from newground.rewriting.ground_text import ground_text
from newground.syntax.directives import SCRIPT, Signature, has_marker, shown_signatures
from newground.syntax.gringo import Grounder
from newground.syntax.names import Names
from newground.syntax.parsing import Statement, Verbatim, parse, predicates, rules_of
from newground.syntax.program import Program, from_text
from newground.syntax.rules import Rule
from newground.syntax.scratch import path_of

if TYPE_CHECKING:
    from newground.rewriting.passes import Outcome

_FACTS_PER_RULE = 2000
"""With so many characters of facts for each rule, gringo takes longer than the passes."""


class Rewriting(NamedTuple):
    statements: list[Statement]
    """The program before any grounding."""
    strategy: Strategy
    rewritten: int
    """How many source rules changed."""
    kept: list[Kept]
    choices: list[str]
    """Without a marker: why each rule was decoupled or not."""


class _HeadStart(NamedTuple):
    rules: Program
    file: IO[bytes]
    grounding: Copy[None]


class Rewriter:
    """Rewrites one program, with any number of strategies."""

    def __init__(
        self,
        program: Program,
        parts: Sequence[str] = (),
        allow_scripts: bool = False,
        may_fork: bool = False,
    ) -> None:
        """With `may_fork`, the size estimate and the grounding share one reading of the facts."""
        if program.is_aspif:
            raise NewgroundError(f"{program.name}: aspif is already ground and cannot be rewritten")
        self._program = program
        self._parts = parts
        self._allow_scripts = allow_scripts
        self._is_automatic = not has_marker(program)
        self._statements = parse(program)
        self._facts = Facts(self._statements)
        is_heavy = self._facts.characters > _FACTS_PER_RULE * len(rules_of(self._statements))
        self._lends_facts = may_fork and self._is_automatic and is_heavy
        self._head_start: _HeadStart | None = None
        with self._blaming_source():  # the passes assume safe rules
            Grounder(_without_facts(self._statements).replace(SCRIPT), os.devnull).check_safety()
        from newground.rewriting.passes import Passes  # while gringo reads

        self._passes = Passes(program, self._statements, self._facts)
        self._prefix = Names(program).prefix
        self._ground_texts: dict[Program, str] = {}

    @contextmanager
    def _blaming_source(self, ground: bool = False) -> Iterator[None]:
        """Provoke an error again in the program as written, to name the user's own line."""
        try:
            yield
        except NotApplicable:
            raise
        except NewgroundError:
            if ground:
                Grounder(self._program, os.devnull, self._allow_scripts).ground(self._parts)
            else:
                Grounder(self._program.replace(SCRIPT), os.devnull).check_safety()
            raise

    @cached_property
    def _shown(self) -> list[Signature]:
        shown = shown_signatures(self._program)
        return sorted(predicates(self._statements)) if shown is None else shown

    def rewrite(self, strategy: Strategy, show: bool = True) -> Rewriting:
        """Rewrite the marked rules; with no marker, choose them. `show` hides the helpers."""
        run = partial(self._passes.run, strategy, self._is_automatic)
        with self._blaming_source():
            outcome = self._facts.lend(run).result() if self._lends_facts else run()
            self._facts.check_syntax()
            return self._assemble(outcome, strategy, show)

    def anticipate_aspif(self, strategy: Strategy, show: bool) -> None:
        """While `rewrite` estimates sizes, ground on another core as if every candidate gained."""
        if not self._lends_facts or self._allow_scripts:
            return
        with self._blaming_source():
            outcome = self._passes.run(strategy, True, estimate=False)
            if outcome.replacements:
                rules = _without_facts(self._assemble(outcome, strategy, show).statements)
                file = tempfile.TemporaryFile()  # noqa: SIM115  (`_grounded` closes it)
                grounding = self._facts.lend(partial(self._ground, rules, file))
                self._head_start = _HeadStart(rules, file, grounding)

    def _assemble(self, outcome: "Outcome", strategy: Strategy, show: bool) -> Rewriting:
        statements: list[Statement] = list(outcome.helpers)
        for index, statement in enumerate(self._statements):
            statements += outcome.replacements.get(index, [statement])
        if show:
            shown = self._shown
            statements = showing.project_underscores(statements, shown, f"{self._prefix}project")
            if shown_signatures(self._program) is None:
                statements.append(showing.hide_helpers(shown))
        locate = self._program.locate_line
        kept = [Kept(locate(line), reason) for line, reason in outcome.notes]
        choices = [
            f"{locate(rule.line)}: {'decoupled' if decouple else 'left alone'}: {reason}"
            f"\n    {rule}"
            for rule, decouple, reason in outcome.choices
        ]
        return Rewriting(statements, strategy, len(outcome.replacements), kept, choices)

    def text(self, rewriting: Rewriting) -> str:
        """The rewritten program; with no variables left, if the strategy grounds fully."""
        if rewriting.strategy.grounding != FULLY:
            return _text(rewriting.statements)
        shown_term = f"{self._prefix}show"
        shows = [s for s in rewriting.statements if showing.shows_signature(s)]
        rules = (s for s in rewriting.statements if not showing.shows_signature(s))
        program = _without_facts(showing.shown_terms_as_atoms(rules, shown_term))
        if program not in self._ground_texts:
            with self._grounded(program) as file:
                lines = ground_text(file.read(), f"{self._prefix}aux", shown_term)
            self._ground_texts = {program: "".join(f"{line}\n" for line in lines)}
        return self._ground_texts[program] + _text(shows)

    def standalone_text(self, rewriting: Rewriting) -> str:
        """Like `text`, for plain clingo, which would not ground the parts."""
        text = self.text(rewriting)
        if not self._parts or rewriting.strategy.grounding == FULLY:
            return text
        from newground.syntax.inlining import inline_parts

        return inline_parts(from_text(text), self._parts).text

    def write_aspif(self, rewriting: Rewriting, output: IO[bytes]) -> None:
        """Ground the rewritten program. Nothing is written unless that succeeds."""
        with self._grounded(_without_facts(rewriting.statements)) as file:
            file.readline()  # gringo's header promises further steps
            output.write(b"asp 1 0 0\n")
            shutil.copyfileobj(file, output)

    @contextmanager
    def _grounded(self, rules: Program) -> Iterator[IO[bytes]]:
        early, self._head_start = self._head_start, None
        with early.file if early else tempfile.TemporaryFile() as file:
            if early and early.rules == rules:
                early.grounding.result()
            else:
                if early:
                    early.grounding.cancel()
                    file.truncate(0)
                    file.seek(0)
                self._ground(rules, file)
            file.seek(0)
            yield file

    def _ground(self, rules: Program, file: IO[bytes]) -> None:
        with self._blaming_source(ground=True):
            grounder = self._facts.grounder(path_of(file))
            grounder.add(rules, self._allow_scripts)
            grounder.ground(self._parts)
        grounder.finish(file)


def _without_facts(statements: Sequence[Statement]) -> Program:
    return from_text(_text([statement for statement in statements if not is_fact(statement)]))


def _text(statements: Sequence[Rule | Verbatim]) -> str:
    return "".join(f"{statement}\n" for statement in statements)
