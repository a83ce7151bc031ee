"""Ground one side of a check."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain

import clingo

from newground.equivalence.ground import Ground, from_aspif
from newground.errors import NewgroundError
from newground.options import Comparison
from newground.syntax import aspif
from newground.syntax.directives import SCRIPT, SHOW_SIGNATURE, SHOW_TERM, Signature, show_only
from newground.syntax.gringo import Grounder
from newground.syntax.messages import NO_THEORY
from newground.syntax.program import NAME, Program, names_in
from newground.syntax.scratch import path_of, scratch_file

_ATOM = re.compile(rf"(-?{NAME})(?:\((.*)\))?$".encode())
# A colon in a head that has no braces: a condition in a disjunction.
_HEAD_CONDITION = re.compile(r"(?:\A|(?<!\.)\.(?!\.)|\])(?:[^.:{#\[]++|\.\.)*+:(?![-~])")


class Grounding:
    """A side from its text to its ground program."""

    def __init__(
        self,
        program: Program,
        comparison: Comparison,
        as_shown: bool,
        predicates: Sequence[Signature] | None,
    ) -> None:
        """Unless `as_shown`, the program shows the `predicates`, or else all that it has."""
        self.program = program
        self._comparison = comparison
        self._file = scratch_file()
        self._shown = None if as_shown or program.is_aspif else predicates
        if not as_shown:
            if SHOW_TERM.search(program.code):  # its faults count although it is not compared
                Grounder(program.replace(SCRIPT), os.devnull).check_safety()
            program = program.replace(SHOW_SIGNATURE).replace(SHOW_TERM)
        self._grounder = Grounder(program, path_of(self._file), comparison.allow_scripts)
        if self._shown is not None:
            self._grounder.control.add(show_only(self._shown))
        self._grounder.check_safety()
        self.warnings: list[str] = []

    def __del__(self) -> None:
        self._file.close()

    def ground(self) -> None:
        self._grounder.ground(self._comparison.parts)
        self._grounder.finish(self._file)
        with self._file:
            self._aspif = self._file.read()
        own = self._grounder.messages.warnings
        if self._shown is not None:  # these would be about our own #show statements
            own = [warning for warning in own if "no atoms over signature" not in warning]
        self.warnings = [*self.program.warnings, *own]

    @cached_property
    def signatures(self) -> set[Signature]:
        """The predicates that gringo met. It forgets those of rules that it can drop unseen."""
        if not self.program.is_aspif:
            return set(self._grounder.signatures())
        return {signature for signature in self._of_outputs if signature}

    @cached_property
    def _of_outputs(self) -> set[Signature | None]:
        return set(map(_signature, chain(*aspif.outputs(self._aspif))))

    @property
    def shown_term(self) -> str | None:
        """Where the program shows something other than an atom of its own, if it does."""
        if self.program.is_aspif:
            return self.program.name if None in self._of_outputs else None
        term = SHOW_TERM.search(self.program.code)
        return self.program.locate(term.start()) if term else None

    def has(self, signature: Signature) -> bool:
        """Whether the predicate occurs anywhere in the program."""
        if signature in self.signatures:
            return True
        return signature.name.lstrip("-") in self._words and signature in self._written

    @cached_property
    def _words(self) -> set[str]:
        return names_in(self.program.code)

    @cached_property
    def _written(self) -> set[Signature]:
        from newground.syntax.parsing import parse, predicates

        return predicates(parse(self.program))

    def unreliable_rules(self) -> list[str]:
        """A warning for each rule that clingo is known to ground wrongly at times."""
        if not _HEAD_CONDITION.search(self.program.code):
            return []
        from newground.syntax.dependencies import Dependencies
        from newground.syntax.parsing import parse, rules_of

        try:
            dependencies = Dependencies(rules_of(parse(self.program)))
        except (NewgroundError, RecursionError):  # a deep term; a warning is not worth the verdict
            return []
        return [
            f"{self.program.locate_line(rule.line)}: clingo can ground a recursive conditional "
            "literal in a disjunction wrongly; the verdict is about what clingo computes"
            for rule in dependencies.rules
            if dependencies.has_recursive_head_condition(rule)
        ]

    def project(self, predicates: Sequence[Signature] | None) -> Ground:
        """The ground program, with these predicates visible, or else all that it shows."""
        if aspif.has(self._aspif, aspif.THEORY):
            use = re.search(r"(?<![\w)]\s)(?<![\w)])&\s*[a-z]\w*\s*[({]", self.program.code)
            raise NewgroundError(f"{self.program.locate(use.start() if use else 0)}: {NO_THEORY}")
        control = self._grounder.control
        with control.backend() as backend:
            size = backend.add_atom()

        @cache
        def names() -> dict[int, clingo.Symbol]:
            return {each.literal: each.symbol for each in control.symbolic_atoms}

        is_done = predicates is None or self._shown is not None
        ground = from_aspif(
            self._aspif, size, None if is_done else self._filter(predicates or ()), names
        )
        return replace(ground, objective={}) if self._comparison.costs == "ignore" else ground

    def _filter(self, predicates: Sequence[Signature]) -> Callable[[bytes], bool] | None:
        wanted = set(predicates)
        if self.program.is_aspif:
            return lambda symbol: _signature(symbol) in wanted
        if self.signatures <= wanted:
            return None
        # Mostly the name alone tells.
        arities = Counter(signature.name for signature in self.signatures)
        by_name = {s.name.encode(): s in wanted for s in self.signatures if arities[s.name] == 1}

        def is_visible(symbol: bytes) -> bool:
            verdict = by_name.get(symbol.partition(b"(")[0])
            return _signature(symbol) in wanted if verdict is None else verdict

        return is_visible


def _signature(symbol: bytes) -> Signature | None:
    if (match := _ATOM.match(symbol)) is None:
        return None
    name, arguments = match[1].decode(), match[2] or b""
    if b"(" in arguments or b'"' in arguments:
        return Signature(name, len(clingo.parse_term(symbol.decode()).arguments))
    return Signature(name, arguments.count(b",") + bool(arguments))
