"""Where values can flow: which arguments meet, and what the rules do with them there."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any

from newground.syntax.rules import (
    Aggregate,
    Comparison,
    Directive,
    Element,
    External,
    Literal,
    Rule,
    Signature,
    global_variables,
)
from newground.syntax.terms import (
    ANONYMOUS,
    ONE,
    Kind,
    Term,
    contains,
    integer,
    unpool,
    variables,
)

_MINUS = "(-{})"


@dataclass(eq=False)
class Sort:
    """Places whose values are joined, equated or compared with each other."""

    ground: set[Term] = field(default_factory=set)
    """The constants and the arithmetic without variables that stand there."""
    shapes: dict[Signature, list["Sort"]] = field(default_factory=dict)
    """The function symbols that stand there, with the sorts of their arguments."""
    is_operand: bool = False
    """Of arithmetic or an interval, or as a weight."""
    is_computed: bool = False
    is_ordered: bool = False
    is_count: bool = False
    merged_into: "Sort | None" = None

    @property
    def root(self) -> "Sort":
        sort = self
        while sort.merged_into:
            sort = sort.merged_into
        if sort is not self:
            self.merged_into = sort
        return sort

    def merge(self, other: "Sort") -> "Sort":
        kept, gone = self.root, other.root
        if kept is not gone:
            gone.merged_into = kept
            kept.ground |= gone.ground
            kept.is_operand |= gone.is_operand
            kept.is_computed |= gone.is_computed
            kept.is_ordered |= gone.is_ordered
            kept.is_count |= gone.is_count
            for signature, arguments in list(gone.shapes.items()):
                known = kept.root.shapes.setdefault(signature, arguments)
                for a, b in zip(known, arguments, strict=True):
                    a.merge(b)
        return kept.root


class Flow:
    """Values of different sorts never meet, so each sort can be renamed by itself."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._places: dict[Hashable, Sort] = defaultdict(Sort)
        self._tested: set[str] = set()
        self.comparisons: list[tuple[Term, Term, Sort]] = []
        """Those over one variable, with its sort."""
        self._outer: set[str] = set()
        self._rule = self._scope = 0
        for rule in rules:
            self._rule += 1
            self._outer = set(global_variables(rule.body))
            self._visit((rule.head, *rule.body))

    def sort(self, signature: Signature, index: int) -> Sort:
        return self._places[signature.name.lstrip("-"), signature.arity, index].root

    @cached_property
    def sorts(self) -> set[Sort]:
        return _with_inner(self._places.values())

    @cached_property
    def rigid(self) -> set[Sort]:
        """The sorts in which a rule can tell two values apart without naming one."""
        return _with_inner(s for s in self.sorts if s.is_operand or s.is_computed or s.is_ordered)

    def doubtful_names(self) -> set[str]:
        """Those that may be meant as integers: a comparison tests them, or arithmetic may."""
        found = set(self._tested)
        for sort in self.sorts:
            names = {term.name for term in sort.ground if term.is_name}
            found.update(names if len(names) == 1 and sort.is_operand else ())
        return found

    def _visit(self, node: Any) -> None:
        match node:
            case Literal():
                for each in unpool(node):
                    for index, term in enumerate(each.atom.arguments):
                        self.sort(each.signatures[0], index).merge(self._term(term))
            case Comparison(terms, relations):
                for (left, right), relation in zip(pairwise(terms), relations, strict=True):
                    self._compare(left, relation, right)
            case Aggregate():
                self._aggregate(node)
            case Element(_, literal, condition):
                self._scope += 1
                self._visit((literal, *condition))
            case Directive(_, (weight, priority, *rest)) if node.is_weak_constraint:
                sorts = self._operand(weight), self._operand(priority), *map(self._term, rest)
                self._tuple("costs", sorts)
            case Directive(_, (term,)) if node.is_show:
                self._places["shown"].merge(self._term(term))
                for shown in unpool(term):  # it can coincide with a shown atom
                    self._visit(Literal(shown) if shown.kind is Kind.FUNCTION else None)
                    self._term(shown).is_ordered |= shown.kind in (Kind.VARIABLE, Kind.OPERATION)
            case Directive(template, terms):
                for term in terms:
                    self._places[template].merge(self._term(term))
            case External(literal):
                self._visit(literal)
            case tuple():
                for child in node:
                    self._visit(child)

    def _tuple(self, owner: Hashable, sorts: Sequence[Sort]) -> None:
        """Equal tuples count once."""
        for index, sort in enumerate(sorts):
            self._places[owner, "tuple", len(sorts), index].merge(sort)

    def _compare(self, left: Term, relation: str, right: Term) -> None:
        sort = self._term(left).merge(self._term(right))
        if relation not in ("=", "!="):
            self._order(sort, left, right)
        for term, other in ((left, right), (right, left)):
            if term.is_name and (integer(other) is not None or other.kind is Kind.INTERVAL):
                self._tested.add(term.name)  # `mode = 1` is there for `-c mode=1`
        if len(names := variables((left, right))) == 1:
            self.comparisons.append((left, right, self._variable(names[0])))

    def _order(self, sort: Sort, *terms: Term) -> None:
        sort.root.is_ordered = True
        unsigned = (term.arguments[0] if term.name == _MINUS else term for term in terms)
        self._tested.update(term.name for term in unsigned if term.is_name)

    def _aggregate(self, aggregate: Aggregate) -> None:
        is_extreme = aggregate.function in ("#min", "#max")
        owner = self._scope = self._scope + 1
        value = self._places["value", owner]
        value.is_computed = not is_extreme
        weights = [element.terms[0] for element in aggregate.elements if element.terms]
        is_count = aggregate.function in ("", "#count")
        value.is_count = is_count or (not is_extreme and all(map(integer, weights)))
        for element in aggregate.elements:
            self._visit(element)
            self._tuple(owner, list(map(self._term, element.terms)))
            for term in () if is_count else element.terms[:1]:
                value.merge(self._term(term) if is_extreme else self._operand(term))
        for _, term in aggregate.guards:
            value.merge(self._term(term) if is_extreme else self._operand(term))
        if is_extreme:
            self._order(value, *(guard.term for guard in aggregate.guards))

    def _variable(self, name: str) -> Sort:
        return self._places[self._rule, None if name in self._outer else self._scope, name]

    def _operand(self, term: Term) -> Sort:
        sort = self._term(term).root
        sort.is_operand |= contains(term, Kind.VARIABLE)
        return sort

    def _term(self, term: Term) -> Sort:
        kind, name, arguments = term
        if kind is Kind.VARIABLE:
            return Sort() if term == ANONYMOUS else self._variable(name).root
        if kind is Kind.FUNCTION and arguments:
            return Sort(shapes={Signature(name, len(arguments)): list(map(self._term, arguments))})
        if kind is Kind.POOL:
            return _merged(map(self._term, arguments))
        if not contains(term, Kind.VARIABLE, Kind.INTERVAL, Kind.POOL, Kind.CALL):
            # A minus on a function term leaves its arguments to meet others.
            return Sort({term}, is_computed=contains(arguments, Kind.FUNCTION))
        # The 1 of `T-1` is an offset, and no value worth trying.
        operands = (each for each in arguments if kind is Kind.INTERVAL or each != ONE)
        return _merged([Sort(is_computed=True), *map(self._operand, operands)])


def _merged(sorts: Iterable[Sort]) -> Sort:
    return reduce(Sort.merge, sorts, Sort())


def _with_inner(sorts: Iterable[Sort]) -> set[Sort]:
    found: set[Sort] = set()
    pending = list(sorts)
    while pending:
        if (sort := pending.pop().root) not in found:
            found.add(sort)
            pending += (inner for arguments in sort.shapes.values() for inner in arguments)
    return found


def places(signatures: Iterable[Signature]) -> Iterator[tuple[Signature, int]]:
    return ((each, index) for each in signatures for index in range(each.arity))
