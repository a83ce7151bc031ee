"""Terms as immutable values. Every node of a rule is a tuple, so one walk serves them all."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from itertools import product
from typing import Any, NamedTuple, TypeVar, cast

N = TypeVar("N", bound=tuple[Any, ...])


class Kind(Enum):
    VARIABLE = 1
    CONSTANT = 2
    FUNCTION = 3
    """Also a tuple, whose name is empty, and an atom, whose name may start with a minus."""
    OPERATION = 4
    """May be undefined. The name is a format string."""
    INTERVAL = 5
    POOL = 6
    CALL = 7


class Term(NamedTuple):
    kind: Kind
    name: str
    arguments: tuple["Term", ...] = ()

    @property
    def is_name(self) -> bool:
        """Whether it is a symbolic constant, which `#const` or `-c` can replace."""
        is_leaf = self.kind in (Kind.CONSTANT, Kind.OPERATION) and not self.arguments
        return is_leaf and self.name.lstrip("_'")[:1].islower()

    def __str__(self) -> str:
        kind, name, arguments = self
        if kind is Kind.OPERATION or kind is Kind.INTERVAL:
            return name.format(*arguments)
        if kind is Kind.POOL:
            if not name:
                return f"({';'.join(map(str, arguments))})"
            return f"{name}({';'.join(','.join(map(str, t.arguments)) for t in arguments)})"
        if not arguments:
            return name or "()"
        comma = "," if not name and len(arguments) == 1 else ""
        return f"{name}({','.join(map(str, arguments))}{comma})"


def variable(name: str) -> Term:
    return Term(Kind.VARIABLE, name)


def constant(value: str | int) -> Term:
    return Term(Kind.CONSTANT, str(value))


def function(name: str, *arguments: Term | str) -> Term:
    """A function term or an atom. A `str` argument is the name of a variable."""
    return Term(Kind.FUNCTION, name, tuple(map(as_term, arguments)))


def as_term(term: Term | str) -> Term:
    return variable(term) if isinstance(term, str) else term


def total(terms: Iterable[Term | str]) -> Term:
    summands = tuple(map(as_term, terms))
    if len(summands) == 1:
        return summands[0]
    return Term(Kind.OPERATION, "+".join(["{}"] * len(summands)), summands)


ANONYMOUS = variable("_")
ZERO, ONE = constant(0), constant(1)
_PLAIN = (Kind.VARIABLE, Kind.CONSTANT, Kind.FUNCTION)


def subterms(node: Iterable[Any]) -> Iterator[Term]:
    """All terms in a node or in a list of nodes, outermost first."""
    stack: list[Any] = [node if isinstance(node, tuple) else tuple(node)]
    while stack:
        item = stack.pop()
        if type(item) is Term:
            yield item
            stack += item.arguments[::-1]
        elif isinstance(item, tuple):
            stack += item[::-1]


def variables(node: Iterable[Any]) -> list[str]:
    """The named variables, in order of first occurrence."""
    names = {term.name: None for term in subterms(node) if term.kind is Kind.VARIABLE}
    names.pop("_", None)
    return list(names)


def contains(node: Iterable[Any], *kinds: Kind) -> bool:
    return any(term.kind in kinds for term in subterms(node))


def is_plain(node: Iterable[Any]) -> bool:
    """Whether each term has exactly one value, whatever its variables stand for."""
    return all(term.kind in _PLAIN and term != ANONYMOUS for term in subterms(node))


def integer(term: Term) -> int | None:
    """Its value, if it is written as a number."""
    return (
        int(term.name) if term.kind is Kind.CONSTANT and term.name.lstrip("-").isdigit() else None
    )


def matched(term: Term) -> set[str]:
    """The variables that get a value when the term is matched, arithmetic aside."""
    if term.kind is Kind.FUNCTION:
        return set().union(*map(matched, term.arguments))
    return {term.name} if term.kind is Kind.VARIABLE and term != ANONYMOUS else set()


def loosen(term: Term, wanted: Iterable[str]) -> Term:
    """A pattern that matches whatever the term can equal, and names only `wanted` variables.

    >>> print(loosen(function("f", "X", "Y", total("XY"), constant(1)), ["X"]))
    f(X,_,_,1)
    """
    if term.kind is Kind.FUNCTION:
        return term._replace(arguments=tuple(loosen(inner, wanted) for inner in term.arguments))
    is_wanted = term.kind is Kind.VARIABLE and term.name in wanted
    return term if is_wanted or term.kind is Kind.CONSTANT else ANONYMOUS


def transform(node: N, change: Callable[[Term], Term | None]) -> N:
    """Replace each outermost term for which `change` gives a replacement."""
    if isinstance(node, Term) and (replacement := change(node)) is not None:
        return cast(N, replacement)
    items = (transform(item, change) if isinstance(item, tuple) else item for item in node)
    return tuple.__new__(type(node), items)


def rename(node: N, names: Mapping[str, str]) -> N:
    def change(term: Term) -> Term | None:
        return variable(names.get(term.name, term.name)) if term.kind is Kind.VARIABLE else None

    return transform(node, change)


def substitute(node: N, constants: Mapping[str, str]) -> N:
    def change(term: Term) -> Term | None:
        is_name = term.kind in (Kind.CONSTANT, Kind.OPERATION) and term.name in constants
        return constant(constants[term.name]) if is_name else None

    return transform(node, change)


def unpool(node: N) -> list[N]:
    """One copy of the node for each way to choose from its pools."""
    if isinstance(node, Term) and node.kind is Kind.POOL:
        return [cast(N, each) for choice in node.arguments for each in unpool(choice)]
    if not contains(node, Kind.POOL):
        return [node]
    choices = (unpool(item) if isinstance(item, tuple) else [item] for item in node)
    return [tuple.__new__(type(node), items) for items in product(*choices)]
