"""Where values can flow: which arguments meet, and what the rules do with them there."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from newground.syntax.directives import Signature
from newground.syntax.rules import (
    Aggregate,
    Comparison,
    Directive,
    Element,
    External,
    Literal,
    Rule,
    global_variables,
)
from newground.syntax.terms import ANONYMOUS, Kind, Term, integer, unpool, variables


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
            for signature, arguments in list(gone.shapes.items()):
                known = kept.root.shapes.setdefault(signature, arguments)
                for a, b in zip(known, arguments, strict=True):
                    a.merge(b)
        return kept.root


class Flow:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._places: dict[Hashable, Sort] = defaultdict(Sort)
        self.operands: set[str] = set()
        """The names that stand where only an integer makes sense."""
        self._ordered: set[str] = set()
        self.count_bounds: list[Term] = []
        self.comparisons: list[tuple[Term, Term, Sort]] = []
        """Those over one variable, with its sort."""
        self._outer: set[str] = set()
        self._rule = self._scope = 0
        for rule in rules:
            self._rule += 1
            self._outer = set(global_variables(rule.body))
            self._visit((rule.head, *rule.body))

    def sort(self, signature: Signature, index: int) -> Sort:
        return self._places[signature, index].root

    def doubtful_names(self) -> set[str]:
        """Those that may be meant as integers: an order or arithmetic is all that reads them."""
        found = set(self._ordered)
        for sort in {each.root for each in self._places.values()}:
            names = {term.name for term in sort.ground if is_name(term)} - self.operands
            if len(names) == 1 and (sort.is_operand or sort.is_ordered):
                found |= names
        return found - self.operands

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
            case Directive(_, terms) if node.is_weak_constraint:
                for term in terms[:2]:
                    self._operand(term)
            case Directive(template, terms):
                for term in terms:
                    self._places[template].merge(self._term(term))
            case External(literal):
                self._visit(literal)
            case tuple():
                for child in node:
                    self._visit(child)

    def _compare(self, left: Term, relation: str, right: Term) -> None:
        sort = self._term(left).merge(self._term(right))
        if relation not in ("=", "!="):
            sort.is_ordered = True
            self._ordered.update(term.name for term in (left, right) if is_name(term))
        if len(names := variables((left, right))) == 1:
            self.comparisons.append((left, right, self._variable(names[0])))

    def _aggregate(self, aggregate: Aggregate) -> None:
        is_extreme = aggregate.function in ("#min", "#max")
        is_count = aggregate.function in ("", "#count")
        value = Sort(is_ordered=is_extreme, is_computed=not is_extreme)
        for element in aggregate.elements:
            self._visit(element)
            for term in () if is_count else element.terms[:1]:
                value.merge(self._term(term) if is_extreme else self._operand(term))
        for _, term in aggregate.guards:
            value.merge(self._term(term) if is_extreme else self._operand(term))
            if is_extreme and is_name(term):
                self._ordered.add(term.name)
            if is_count or all(e.terms and integer(e.terms[0]) for e in aggregate.elements):
                self.count_bounds.append(term)

    def _variable(self, name: str) -> Sort:
        return self._places[self._rule, None if name in self._outer else self._scope, name]

    def _operand(self, term: Term) -> Sort:
        self.operands.update(each.name for each in unpool(term) if is_name(each))
        sort = self._term(term).root
        sort.is_operand = True
        return sort

    def _term(self, term: Term) -> Sort:
        kind, name, arguments = term
        if kind is Kind.VARIABLE:
            return Sort() if term == ANONYMOUS else self._variable(name).root
        if kind is Kind.FUNCTION and arguments:
            return Sort(shapes={Signature(name, len(arguments)): list(map(self._term, arguments))})
        if kind is Kind.CALL:
            return Sort()
        if kind is Kind.POOL:
            return _merged(map(self._term, arguments))
        if not arguments or (name == "(-{})" and arguments[0].kind is Kind.FUNCTION):
            return Sort({term})
        if name == "(-{})" and is_name(arguments[0]):
            self._ordered.add(arguments[0].name)
            return Sort({term})
        operands = list(map(self._operand, arguments))
        if kind is Kind.INTERVAL:
            return _merged([Sort(is_computed=True), *operands])
        if not variables(term):
            return Sort({term})
        # An offset such as the 1 of `T-1` is no value of T.
        open_ = (sort for sort, t in zip(operands, arguments, strict=True) if variables(t))
        return _merged([Sort(is_computed=True), *open_])


def _merged(sorts: Iterable[Sort]) -> Sort:
    result = Sort()
    for sort in sorts:
        result = result.merge(sort)
    return result


def is_name(term: Term) -> bool:
    return term.kind is Kind.CONSTANT and term.name.lstrip("_'")[:1].islower()


def places(signatures: Iterable[Signature]) -> Iterator[tuple[Signature, int]]:
    return ((each, index) for each in signatures for index in range(each.arity))
