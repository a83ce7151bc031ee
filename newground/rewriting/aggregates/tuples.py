"""An aggregate as a set of weighted tuples, which is what every strategy starts from."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from newground.rewriting.domains import Domains
from newground.rewriting.normalize import single_valued
from newground.rewriting.supersets import positive_atoms
from newground.rewriting.workspace import Workspace
from newground.syntax.names import Names
from newground.syntax.rules import (
    Aggregate,
    Comparison,
    Element,
    Literal,
    Rule,
    Simple,
    atom,
    compare,
)
from newground.syntax.terms import (
    ANONYMOUS,
    ONE,
    ZERO,
    Term,
    constant,
    function,
    matched,
    subterms,
    variables,
)

INFIMUM, SUPREMUM = constant("#inf"), constant("#sup")
ABOVE_INTEGERS = function("")
"""The empty tuple is the smallest term that is larger than every integer."""


def counts_clearly(aggregate: Aggregate) -> bool:
    """Whether we know which of the literals in `{ ... }` gringo takes to be the same."""
    return not any(
        len(e.literal.terms) > 2
        if isinstance(e.literal, Comparison)
        else e.literal is not None and e.literal.sign and ANONYMOUS in subterms(e.literal)
        for e in aggregate.elements
    )


def with_tuples(aggregate: Aggregate, names: Names) -> Aggregate:
    """Write `{ ... }` as #count, and make each tuple a single value."""
    elements = []
    for index, (terms, literal, condition) in enumerate(aggregate.elements):
        if literal is None:
            terms, assignments = single_valued(terms, names)
        else:
            literal, assignments = single_valued(literal, names)
            condition = (literal, *condition)
            # The name is a string, since `#const` would replace it in a term.
            terms = (
                (constant(f'"{literal.sign}{literal.atom.name}"'), *literal.atom.arguments)
                if isinstance(literal, Literal)
                else (constant(index), *literal.terms)
            )
        elements.append(Element(terms, None, (*condition, *assignments)))
    return aggregate._replace(function=aggregate.function or "#count", elements=tuple(elements))


def unbound(names: list[str], condition: tuple[Simple, ...]) -> list[str]:
    """Those of the variables that the condition does not plainly bind."""
    bound = set().union(*(matched(literal.atom) for literal in positive_atoms(condition)))
    return [name for name in names if name not in bound]


class Tuples:
    """The elements of one aggregate, each as a weight, one tuple term and a safe condition."""

    def __init__(self, aggregate: Aggregate, rule: Rule, domains: Domains, space: Workspace):
        self.function = aggregate.function
        self.rule = rule
        self.domains = domains
        self.space = space
        self.outer = domains.globals_of(aggregate.elements)
        self._aggregate = aggregate

    @property
    def empty_value(self) -> Term:
        return {"#min": SUPREMUM, "#max": INFIMUM}.get(self.function, ZERO)

    @cached_property
    def elements(self) -> list[Element]:
        """Each with the two terms `weight, tuple`."""
        return list(self._elements())

    def _elements(self) -> Iterator[Element]:
        for terms, _, condition in self._aggregate.elements:
            if not terms and self.function != "#count":
                continue
            weight = ONE if self.function == "#count" else terms[0]
            checks = []
            if self.function.startswith("#sum") and not (weight.name.isdigit() and weight != ZERO):
                lowest = ZERO if self.function == "#sum+" else INFIMUM
                checks = [compare(weight, ">", lowest), compare(weight, "<", ABOVE_INTEGERS)]
            binders = self.domains.bind(unbound(self.outer, condition))
            yield Element((weight, function("", *terms)), None, (*condition, *checks, *binders))

    def define(self, elements: list[Element], role: str = "tuple", marked: bool = True) -> str:
        """A predicate over weight, tuple and global variables that holds for these elements."""
        name = self.space.atom(role).atom.name
        for terms, _, condition in elements:
            self.emit_condition(self.at(name, *terms), condition, marked)
        if not elements:
            nothing = self.at(name, ZERO, ZERO)
            self.space.emit(self.rule, nothing, [nothing])
        return name

    def emit_condition(self, head: Literal, body: Sequence[Simple], marked: bool = True) -> None:
        """One literal has no join, and guessing its facts would multiply a sum's values."""
        self.space.emit(self.rule, head, body, marked and self.rule.marked and len(body) > 1)

    def at(self, name: str, *arguments: Term | str) -> Literal:
        """An atom that carries the aggregate's global variables last."""
        return atom(name, *arguments, *self.outer)

    def fresh(self, count: int) -> list[str]:
        return [self.space.names.variable() for _ in range(count)]

    def keys(self, *terms: Term) -> list[str]:
        """The aggregate's global variables and those of the terms."""
        return list(dict.fromkeys([*self.outer, *variables(terms)]))
