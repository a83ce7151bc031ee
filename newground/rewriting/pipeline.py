"""From a program to its rewritten text or aspif."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import IO, NamedTuple

from newground.errors import NewgroundError
from newground.options import FULLY, Strategy
from newground.results import Kept
from newground.rewriting import showing
from newground.rewriting.ground_text import ground_text
from newground.rewriting.passes import Passes
from newground.syntax.directives import SCRIPT, Signature, has_marker, shown_signatures
from newground.syntax.gringo import Grounder, path_of
from newground.syntax.names import Names
from newground.syntax.parsing import Statement, Verbatim, parse, predicates
from newground.syntax.program import Program, from_text
from newground.syntax.rules import Rule


class Rewriting(NamedTuple):
    statements: list[Statement]
    """The program before any grounding."""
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
        self._program = program
        self._parts = parts
        self._allow_scripts = allow_scripts
        self._statements = parse(program)
        self._check_safety()
        self._passes = Passes(program, self._statements)
        self._prefix = Names(program).prefix
        self._ground_texts: dict[str, str] = {}

    def _check_safety(self) -> None:
        """The passes assume safe rules. Facts need no check, and can be very many."""
        rules = [s for s in self._statements if isinstance(s, Rule) or not s.facts]
        try:
            Grounder(from_text(_text(rules)).replace(SCRIPT), os.devnull).check_safety()
        except NewgroundError:  # say it again, with the user's own lines
            Grounder(self._program.replace(SCRIPT), os.devnull).check_safety()
            raise

    @cached_property
    def _shown(self) -> list[Signature]:
        shown = shown_signatures(self._program)
        return sorted(predicates(self._statements)) if shown is None else shown

    def rewrite(self, strategy: Strategy, show: bool = True) -> Rewriting:
        """Rewrite the marked rules; with no marker, choose them. `show` hides the helpers."""
        outcome = self._passes.run(strategy, is_automatic=not has_marker(self._program))
        statements: list[Statement] = list(outcome.helpers)
        for index, statement in enumerate(self._statements):
            statements += outcome.replacements.get(index, [statement])
        if show:
            statements = showing.project_underscores(
                statements, self._shown, f"{self._prefix}project"
            )
            if shown_signatures(self._program) is None:
                statements.append(showing.hide_helpers(self._shown))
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
        text = _text(showing.shown_terms_as_atoms(rules, shown_term))
        if text not in self._ground_texts:
            with self._grounded(text) as file:
                lines = ground_text(file.read(), f"{self._prefix}aux", shown_term)
            self._ground_texts = {text: "".join(f"{line}\n" for line in lines)}
        return self._ground_texts[text] + _text(shows)

    def write_aspif(self, rewriting: Rewriting, output: IO[bytes]) -> None:
        """Ground the rewritten program. Nothing is written unless that succeeds."""
        with self._grounded(_text(rewriting.statements)) as file:
            file.readline()  # gringo's header promises further steps
            output.write(b"asp 1 0 0\n")
            shutil.copyfileobj(file, output)

    @contextmanager
    def _grounded(self, text: str) -> Iterator[IO[bytes]]:
        with tempfile.TemporaryFile() as file:
            try:
                grounder = Grounder(from_text(text), path_of(file), self._allow_scripts)
                grounder.ground(self._parts)
            except NewgroundError:  # say it again, with the user's own lines
                Grounder(self._program, os.devnull, self._allow_scripts).ground(self._parts)
                raise
            grounder.finish(file)
            yield file


def _text(statements: Sequence[Rule | Verbatim]) -> str:
    return "".join(f"{statement}\n" for statement in statements)
