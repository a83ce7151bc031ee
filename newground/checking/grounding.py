"""Ground one side of a check."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

import clingo

from newground.checking.externals import with_externals
from newground.equivalence.ground import Ground
from newground.errors import NewgroundError
from newground.options import Comparison
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule
from newground.syntax.directives import (
    SCRIPT,
    SHOW_SIGNATURE,
    SHOW_TERM,
    Signature,
    extend,
    shown_signatures,
)
from newground.syntax.gringo import Grounder
from newground.syntax.messages import NO_THEORY
from newground.syntax.program import NAME, Program, names_in
from newground.syntax.scratch import path_of, scratch_file

_NOT_FOR_SOLVER = re.compile(rb"((?:\n[2-7] [^\n]*+)++)")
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
    ) -> None:
        """Every atom gets its name. With `as_shown`, the program's `#show` says what is visible."""
        self.program = program
        self._comparison = comparison
        self._file = scratch_file()
        self._as_shown = as_shown and not program.is_aspif
        terms = ""
        if SHOW_TERM.search(program.code):  # its faults count even if it is not compared
            Grounder(program.replace(SCRIPT), os.devnull).check_safety()
            terms = _terms_in_tuples(program) if as_shown else ""
        program = program.replace(SHOW_SIGNATURE).replace(SHOW_TERM)
        program = extend(program, terms) if terms else program
        self._grounder = Grounder(program, path_of(self._file), comparison.allow_scripts)
        self._grounder.check_safety()
        self.warnings: list[str] = []

    def __del__(self) -> None:
        self._file.close()

    def ground(self) -> None:
        self._grounder.ground(self._comparison.parts)
        self._grounder.finish(self._file)
        with self._file:
            self._aspif = self._file.read()
        self.warnings = [*self.program.warnings, *self._grounder.messages.warnings]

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

        if self._as_shown:
            predicates = shown_signatures(self.program)
        is_visible = None if predicates is None else self._filter(predicates)
        ground, externals = _from_aspif(self._aspif, size, is_visible, self._as_shown)
        are_inputs = self._comparison.externals == "all"
        ground = with_externals(ground, externals, are_inputs, self.program.name)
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


def _terms_in_tuples(program: Program) -> str:
    """No atom is a tuple, so `(t,)` tells a shown term from an atom's name."""
    from newground.syntax.parsing import Verbatim, parse
    from newground.syntax.rules import Directive
    from newground.syntax.terms import function

    lines = []
    for each in parse(program):
        if isinstance(each, Verbatim):
            lines += [each.text] if each.text.startswith("#program") else []
        elif isinstance(each.head, Directive) and each.head.is_show:
            head = each.head._replace(terms=(function("", *each.head.terms),))
            lines.append(str(each._replace(head=head)))
    return "\n".join(lines)


def _from_aspif(
    program: bytes, size: int, is_visible: Callable[[bytes], bool] | None, has_terms: bool
) -> tuple[Ground, list[tuple[int, ...]]]:
    """Read one step of aspif as gringo writes it. Its externals come apart."""
    pieces = _NOT_FOR_SOLVER.split(program[program.index(b"\n") : -len(b"\n0\n")])
    directives = b"".join(pieces[1::2])
    named_facts, named, conditions = aspif.outputs(directives)
    terms: dict[bytes, list[tuple[int, ...]]] = {}
    if has_terms and b" (" in directives:
        for s in [s for s in chain(named_facts, named, conditions) if s.startswith(b"(")]:
            terms[s[1:-2]] = [(named.pop(s),)] if s in named else conditions.pop(s, [()])
            named_facts.discard(s)
    facts = set(filter(is_visible, named_facts))
    atoms = {symbol: named[symbol] for symbol in filter(is_visible, named)}
    shown = {symbol: conditions[symbol] for symbol in filter(is_visible, conditions)}
    for s, bodies in conditions.items():  # an atom shares its number with a term, or an alias
        if len(bodies) == 1 and len(bodies[0]) == 1 and bodies[0][0] > 0:
            named[s] = bodies[0][0]
    for symbol, bodies in terms.items():
        own = [(atoms.pop(symbol),)] if symbol in atoms else shown.get(symbol, [])
        shown[symbol] = [*own, *bodies]
    rules: list[GroundRule] = []
    for symbol, bodies in shown.items():
        if symbol in facts or () in bodies:
            facts.add(symbol)
        else:
            atoms[symbol] = size = size + 1
            rules += (GroundRule(False, (size,), body) for body in bodies)
    for _, *literals in aspif.statements(directives, aspif.ASSUME):
        rules += (GroundRule(False, (), (-literal,)) for literal in literals)

    objective: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for priority, _, *pairs in aspif.statements(directives, aspif.MINIMIZE):
        objective[priority] += zip(pairs[::2], pairs[1::2], strict=True)
    statements = b"".join([*pieces[::2], *map(aspif.write, rules)])
    by_priority = {p: objective[p] for p in sorted(objective, reverse=True) if objective[p]}
    ground = Ground(statements, size, frozenset(facts), atoms, by_priority, named, named_facts)
    return ground, list(aspif.statements(directives, aspif.EXTERNAL))
