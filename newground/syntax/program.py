"""A program as clingo's parser read it: typed statements that keep their text and place."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar

from newground.errors import NewgroundError
from newground.syntax import facts
from newground.syntax.rules import (
    Directive,
    External,
    Rule,
    Signature,
    Theory,
    defined_predicates,
    derivations,
    predicates_in,
)
from newground.syntax.terms import Kind, Term, integer, subterms, transform

T = TypeVar("T")
GENERATED = "<generated>"


class Rules(NamedTuple):
    """Also weak constraints, `#external`, `#edge` and shown terms. `#minimize` has several."""

    rules: tuple[Rule, ...]


class Hint(NamedTuple):
    """`#heuristic`, or `#project` with an atom. Neither changes the answer sets."""

    rule: Rule


class Part(NamedTuple):
    name: str
    parameters: tuple[str, ...] = ()

    @property
    def signature(self) -> Signature:
        """To a solver, the rewriter's markers mean `base`."""
        is_marker = self in (("rules", ()), ("facts", ()))
        return Signature("base" if is_marker else self.name, len(self.parameters))

    @property
    def is_base(self) -> bool:
        return self.signature == ("base", 0)


class Constant(NamedTuple):
    name: str
    value: Term
    is_override: bool


class Show(NamedTuple):
    signature: Signature | None


class Project(NamedTuple):
    signature: Signature


class Defined(NamedTuple):
    signature: Signature


class Script(NamedTuple):
    language: str
    code: str


class Include(NamedTuple):
    """Reading puts the file in its place."""

    path: str


class Opaque(Enum):
    """Text that is passed on without being taken apart."""

    COMMENT = 1
    FACTS = 2
    GROUND_RULES = 3
    DEEP_RULE = 4
    THEORY_DEFINITION = 5
    INCMODE = 6
    ASPIF = 7


Value = Rules | Hint | Part | Constant | Show | Project | Defined | Script | Include | Opaque
BASE, MARKER = Part("base"), Part("rules")


def place_of(file: str, line: int) -> str:
    """The value of an option has no lines."""
    return file if file.startswith("-") and " " in file else f"{file}:{line}"


class Statement(NamedTuple):
    text: str
    """As written, with the blanks that follow it."""
    value: Value
    file: str = GENERATED
    line: int = 1

    def __str__(self) -> str:
        return self.text.strip()

    @property
    def place(self) -> str:
        return place_of(self.file, self.line)

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.value.rules if isinstance(self.value, Rules) else ()

    @property
    def theory_atoms(self) -> list[Theory]:
        rules = (self.value.rule,) if isinstance(self.value, Hint) else self.rules
        return [x for rule in rules for x in (rule.head, *rule.body) if isinstance(x, Theory)]

    @property
    def shows_term(self) -> bool:
        return any(isinstance(r.head, Directive) and r.head.is_show for r in self.rules[:1])

    @property
    def is_show(self) -> bool:
        return isinstance(self.value, Show) or self.shows_term

    @property
    def is_projection(self) -> bool:
        return isinstance(self.value, Project | Hint) and self.text.startswith("#project")

    @property
    def is_grounded(self) -> bool:
        """Whether it belongs to a part. Other statements hold wherever they stand."""
        blocks = (Opaque.FACTS, Opaque.GROUND_RULES, Opaque.DEEP_RULE)
        return isinstance(self.value, Rules | Hint) or self.value in blocks


def printed(rule: Rule) -> Statement:
    """Messages about it name the place that it comes from."""
    file, _, line = rule.place.rpartition(":")
    return Statement(f"{rule}\n", Rules((rule,)), *((file, int(line)) if file else (GENERATED, 1)))


def header(part: Part) -> Statement:
    parameters = f"({','.join(part.parameters)})" if part.parameters else ""
    return Statement(f"#program {part.name}{parameters}.\n", part)


def show_only(signatures: Iterable[Signature]) -> list[Statement]:
    """Statements that show these predicates and hide all others."""
    shows = [Statement(f"#show {signature}.\n", Show(signature)) for signature in signatures]
    return shows or [Statement("#show.\n", Show(None))]


class Inclusion(NamedTuple):
    """A file that went into a program."""

    identity: str
    place: str | None = None
    """Of the `#include`, if there was one."""
    passed_over: str | None = None
    """The identity of another file of this name, with other text, beside the including file."""


@dataclass(frozen=True)
class Program:
    """Self-contained: it needs no disk."""

    statements: tuple[Statement, ...] = ()
    name: str = GENERATED
    files: tuple[Inclusion, ...] = ()

    def __reduce__(self) -> tuple[Callable[[bytes], "Program"], tuple[bytes]]:
        """One program goes to a worker once for each mode, and is packed and unpacked once."""
        return _unpack, (self._packed,)

    @cached_property
    def _packed(self) -> bytes:
        return pickle.dumps((self.statements, self.name, self.files))

    @property
    def text(self) -> str:
        return "".join(statement.text for statement in self.statements)

    @property
    def is_aspif(self) -> bool:
        return bool(self.statements) and self.statements[0].value is Opaque.ASPIF

    @property
    def is_empty(self) -> bool:
        return all(s.value is Opaque.COMMENT or isinstance(s.value, Part) for s in self.statements)

    @property
    def warnings(self) -> list[str]:
        return [
            f"{place}: like clingo, this includes {identity} and not {other}"
            for identity, place, other in self.files
            if other
        ]

    def values(self, kind: type[T]) -> list[T]:
        return [s.value for s in self.statements if isinstance(s.value, kind)]

    def blocks(self, kind: Opaque) -> list[Statement]:
        return [statement for statement in self.statements if statement.value is kind]

    def in_parts(self) -> Iterator[tuple[Part, Statement]]:
        part = BASE
        for statement in self.statements:
            if isinstance(statement.value, Part):
                part = statement.value
            yield part, statement

    @cached_property
    def rules(self) -> list[Rule]:
        """Without long runs of facts. Each rule's `source` is its index here."""
        for statement in self.blocks(Opaque.DEEP_RULE):
            raise NewgroundError(f"{statement.place}: a term is nested too deep to be taken apart")
        found = ((part, rule) for part, s in self.in_parts() for rule in s.rules)
        rules = [
            Rule(rule.head, rule.body, source, rule.place, part == MARKER, part.is_base)
            for source, (part, rule) in enumerate(found)
        ]
        # A constant that `#const` computes may be undefined, like any operation.
        computed = {
            Term(Kind.CONSTANT, name): Term(Kind.OPERATION, name)
            for name, value in self.constants.items()
            if integer(value) is None and not value.name.startswith('"')
        }
        return [transform(rule, computed.get) for rule in rules] if computed else rules

    @cached_property
    def written_rules(self) -> list[Rule]:
        """For what needs neither their parts nor every last one."""
        hints = (hint.rule for hint in self.values(Hint))
        return [*(rule for statement in self.statements for rule in statement.rules), *hints]

    @cached_property
    def constants(self) -> dict[str, Term]:
        definitions = sorted(self.values(Constant), key=lambda constant: constant.is_override)
        return {name: value for name, value, _ in definitions}

    @cached_property
    def shown(self) -> list[Signature] | None:
        """The predicates that `#show` lists; None if clingo shows them all."""
        shows = self.values(Show)
        return sorted({show.signature for show in shows if show.signature}) if shows else None

    @property
    def has_marker(self) -> bool:
        return MARKER in self.values(Part)

    @property
    def has_externals(self) -> bool:
        return any(isinstance(rule.head, External) for rule in self.written_rules)

    @cached_property
    def theory_statements(self) -> list[Statement]:
        return [s for s in self.statements if "&" in s.text and s.theory_atoms]

    @cached_property
    def lone_arguments(self) -> dict[str, tuple[Term, ...]]:
        """Those of each name that only one head has, as in `size(n).`"""
        atoms = [literal.atom for rule in self.written_rules for literal, _ in derivations(rule)]
        counts = Counter(atom.name for atom in atoms)
        return {
            atom.name: atom.arguments
            for atom in atoms
            if counts[atom.name] == len(atom.arguments) == 1
        }

    @cached_property
    def given(self) -> set[Signature]:
        """The predicates of facts, heads and externals."""
        runs = (facts.signatures(block.text) for block in self.blocks(Opaque.FACTS))
        return defined_predicates(self.written_rules).union(*runs)

    @cached_property
    def mentioned(self) -> set[Signature]:
        """The predicates that occur outside long runs of facts."""
        return predicates_in(x for rule in self.written_rules for x in (rule.head, *rule.body))

    @cached_property
    def names(self) -> set[str]:
        """Those of the predicates, functions and constants that it uses."""
        terms = subterms([*self.written_rules, *self.constants.values()])
        runs = (facts.names(block.text) for block in self.blocks(Opaque.FACTS))
        return {term.name.lstrip("-") for term in terms}.union(*runs)

    def having(self, statements: Iterable[Statement]) -> "Program":
        return replace(self, statements=tuple(statements))

    def without(self, is_dropped: Callable[[Statement], bool]) -> "Program":
        kept = [statement for statement in self.statements if not is_dropped(statement)]
        return self if len(kept) == len(self.statements) else self.having(kept)

    def only(self, kind: type) -> "Program":
        return self.without(lambda statement: not isinstance(statement.value, kind))

    def without_shows(self) -> "Program":
        return self.without(lambda statement: statement.is_show)

    def without_theory_definitions(self) -> "Program":
        return self.without(lambda statement: statement.value is Opaque.THEORY_DEFINITION)

    def without_theory_statements(self) -> "Program":
        return self.without(
            lambda statement: "&" in statement.text and bool(statement.theory_atoms)
        )

    def unmarked(self) -> "Program":
        base = header(BASE)
        return self.having(
            base if isinstance(s.value, Part) and s.value.is_base else s for s in self.statements
        )

    def marked(self) -> "Program":
        """All marked for rewriting, unless it says itself which rules it means."""
        if self.has_marker or self.is_aspif:
            return self
        marker = header(MARKER)
        # A generated header stands for the end of an included file.
        return self.having([marker, *(marker if s == header(BASE) else s for s in self.statements)])

    def extended(self, statements: Iterable[Statement]) -> "Program":
        """Followed by generated statements, in the base part."""
        return join(self, Program(tuple(statements), self.name))


@lru_cache(maxsize=3)
def _unpack(packed: bytes) -> Program:
    return Program(*pickle.loads(packed))


def join(*files: Program) -> Program:
    """One program, named after the last file. As in clingo, each file starts in the base part."""
    if len(files) == 1:
        return files[0]
    statements: list[Statement] = []
    is_in_base = True
    for file in files:
        if file.is_aspif:
            if sum(not each.is_empty for each in files) == 1:
                return file
            raise NewgroundError(
                f"{file.name}: aspif is already ground, so no instance or other file can be added "
                "to it; ground them together, and give the other side as one file too"
            )
        if not is_in_base:
            statements.append(header(BASE))
        statements += file.statements
        is_in_base = file.values(Part)[-1:] in ([], [BASE])
    inclusions = tuple(inclusion for file in files for inclusion in file.files)
    return Program(tuple(statements), files[-1].name if files else GENERATED, inclusions)
