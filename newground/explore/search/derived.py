"""What a program derives with no instance: limits and tables that its rules measure inputs by."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from newground.checking.sides import Side
from newground.options import Comparison
from newground.solver import symbols
from newground.syntax.program import Program
from newground.syntax.rules import Literal, Rule, predicates_in
from newground.syntax.terms import Kind, Term, constant, transform

_FEW = 4
_INTEGER = re.compile(rb'"(?:[^"\\]|\\.)*"|[(,](-?\d+)')


class DerivedFacts:
    def __init__(self, program: Program, comparison: Comparison) -> None:
        self._by_name: dict[str, list[bytes]] = defaultdict(list)
        for fact in Side(program, comparison).project(None).facts:
            self._by_name[fact.partition(b"(")[0].decode()].append(fact)

    def integers(self, rules: Iterable[Rule]) -> Iterator[int]:
        """Those of each predicate that the rules read; of a long table, only the extremes."""
        for name in {each.name for rule in rules for each in predicates_in(rule.body)}:
            found = _INTEGER.findall(b"".join(self._by_name.get(name, [])))
            own = sorted(set(map(int, filter(None, found))))
            yield from own if len(own) <= _FEW else (own[0], own[-1])

    def filled_in(self, rules: Iterable[Rule]) -> Iterator[Rule]:
        """The rules that read a predicate's only fact, such as `limit(M)`, with its values."""
        for rule in rules:
            values: dict[Term, Term] = {}
            for atom in (x.atom for x in rule.body if isinstance(x, Literal)):
                if len(facts := self._by_name.get(atom.name, [])) == 1:
                    known = symbols.parse_term(facts[0].decode()).arguments
                    values |= {
                        term: constant(value.number)
                        for term, value in zip(atom.arguments, known, strict=False)
                        if term.kind is Kind.VARIABLE and value.type == symbols.SymbolType.Number
                    }
            if values:
                yield transform(rule, values.get)
