"""What the ground theory atoms of clingo-dl and clingcon mean.

In both solvers an atom in a head implies its constraint, and says nothing if it is false. One in a
body is true exactly if its constraint holds. What a solver reads in a surprising way is refused.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from typing import NamedTuple

from newground.errors import NewgroundError
from newground.options import Theory
from newground.syntax import aspif
from newground.syntax.linear import (
    CONSTANT,
    MAX_INT,
    NEGATED,
    Clause,
    Sum,
    added_up,
    at_most,
    clauses_of,
    compared,
    plus,
)

SOLVERS: dict[Theory, str] = {"dl": "clingo-dl", "clingcon": "clingcon"}
STATEMENT = re.compile(rb"\n9 [^\n]*")
_DIRECTIVE = re.compile(rb"\n9 [56] 0 [^\n]*")
_NUMBER, _SYMBOL, _COMPOUND, _, _ELEMENT, _ATOM, _GUARDED_ATOM = range(7)
_BRACKETS = {-1: "", -2: "{}", -3: "[]"}
_MAX_32_BITS = 2**31 - 1
_LIKE_A_NUMBER = re.compile(r'"\s*([-+.\d"]|inf(inity)?"|nan")', re.IGNORECASE)


def _quotient(first: int, second: int) -> int:
    return abs(first) // abs(second) * (-1 if (first < 0) != (second < 0) else 1)


_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": int.__add__,
    "-": int.__sub__,
    "*": int.__mul__,
    "/": _quotient,
    "\\": lambda first, second: first - second * _quotient(first, second),
    "**": lambda first, second: int(first**second),
}


class Unsupported(NewgroundError):
    """A ground atom that is refused. The message does not yet say where it comes from."""


class _Compound(NamedTuple):
    name: str
    arguments: tuple["_Term", ...]


_Term = int | str | _Compound


@dataclass(frozen=True)
class Constraints:
    """The theory atoms of one ground program."""

    theory: Theory
    statements: bytes = b""
    """Those that constrain, in aspif as gringo wrote them."""
    clauses: Sequence[Clause] = ()
    added: Sequence[Clause] = ()
    """The clauses that the statements do not hold."""
    in_bodies: frozenset[int] = frozenset()
    variables: frozenset[str] = frozenset()
    shown: frozenset[str] | None = None
    """The variables that `&show` selects, if there is one."""
    objective: Sum = field(default_factory=dict)
    only_bounds: frozenset[str] = frozenset()
    """Variables that are plain names and stand only to the right of a relation."""

    def restated(self, theory: Theory) -> "Constraints":
        """For a solver that gets the clauses in place of the statements."""
        return replace(self, theory=theory, statements=b"", added=self.clauses)

    @property
    def choice(self) -> bytes:
        """The rule that leaves the atoms in bodies to the solver."""
        atoms = tuple(sorted(self.in_bodies))
        return aspif.write(aspif.GroundRule(True, atoms, ())) if atoms else b""


def read_constraints(program: bytes, theory: Theory | None) -> Constraints:
    """With no `theory`, the atoms tell."""
    statements = STATEMENT.findall(program)
    reader = _Reader(statements, theory)
    for atom in reader.atoms:
        reader.read(*atom)
    if reader.theory == "dl":
        _require_short_paths(reader.clauses)
    shown = None
    if reader.shown is not None:
        wanted = reader.shown
        shown = frozenset(v for v, signature in reader.variables.items() if {v, signature} & wanted)
    return Constraints(
        reader.theory,
        _DIRECTIVE.sub(b"", b"".join(statements)),
        reader.clauses,
        (),
        frozenset(reader.in_bodies),
        frozenset(reader.variables),
        shown,
        {name: factor for name, factor in reader.objective.items() if factor},
        frozenset(v for v in reader.variables.keys() - reader.subjects if v.isidentifier()),
    )


def _require_short_paths(clauses: Sequence[Clause]) -> None:
    """clingo-dl adds up the bounds along a path in 32 bits, unchecked."""
    longest, widest = Counter[str](), 0
    for option in {option for clause in clauses for option in clause.options}:
        sign, length = (1, -option.bound) if option.bound < 0 else (-1, option.bound + 1)
        start = next((name for name, factor in option.terms if factor == sign), CONSTANT)
        longest[start], widest = max(longest[start], length), max(widest, length)
    if longest.total() + widest > _MAX_32_BITS:
        raise Unsupported("the bounds may add up to more than clingo-dl's 32 bits; scale them down")


class _Reader:
    def __init__(self, statements: Sequence[bytes], theory: Theory | None) -> None:
        self._terms: dict[int, _Term] = {}
        self._elements: dict[int, _Term | None] = {}
        self._sums: dict[_Term, Sum] = {}
        self.atoms: list[tuple[int, str, list[_Term | None], list[_Term]]] = []
        for statement in statements:
            self._add(statement)
        is_dl = all(name.startswith("__diff_") for _, name, _, _ in self.atoms)
        self.theory: Theory = theory or ("dl" if is_dl else "clingcon")
        self._solver = SOLVERS[self.theory]
        self.clauses: list[Clause] = []
        self.in_bodies: set[int] = set()
        self.variables: dict[str, str] = {}
        """Each with its signature."""
        self.subjects: set[str] = set()
        self.shown: set[str] | None = None
        self.objective: Sum = {}

    def _add(self, statement: bytes) -> None:
        terms, words = self._terms, statement.split(b" ")
        if int(words[1]) == _SYMBOL:
            terms[int(words[2])] = b" ".join(words[4:]).decode(errors="backslashreplace")
            return
        kind, key, first, *rest = map(int, words[1:])
        if kind == _NUMBER:
            terms[key] = first
        elif kind == _COMPOUND:
            name = _BRACKETS[first] if first < 0 else str(terms[first])
            terms[key] = _Compound(name, tuple([terms[each] for each in rest[1:]]))
        elif kind == _ELEMENT:
            self._elements[key] = terms[rest[0]] if first and not rest[first] else None
        else:
            end = rest[0] + 1
            elements = [self._elements[each] for each in rest[1:end]]
            self.atoms.append((key, _text(terms[first]), elements, [terms[x] for x in rest[end:]]))

    def read(self, atom: int, name: str, elements: list[_Term | None], guard: list[_Term]) -> None:
        if len(terms := [each for each in elements if each is not None]) < len(elements):
            raise Unsupported(
                f"{self._solver} takes only terms under conditions that are facts; "
                "move the others into the rule's body"
            )
        relation, right = guard or (None, None)
        match name if self.theory == "clingcon" or name.startswith("__diff_") else None:
            case "__diff_h" | "__diff_b" | "__sum_h" | "__sum_b" if atom and right is not None:
                total = self._constraint(terms, right, name.startswith("__diff_"))
                self.clauses += compared((atom,), total, str(relation))
                if name.endswith("_b"):
                    self.in_bodies.add(atom)
                    self.clauses += compared((-atom,), total, NEGATED[str(relation)])
            case "dom" if atom and right is not None:
                self._domain(atom, terms, self._variable(right))
            case "distinct" if atom:
                sums = list(map(self._subject, terms))
                for first, second in combinations(sums, 2):
                    self.clauses += compared((atom,), plus(first, second, -1), "!=")
            case "disjoint" if atom:
                self._disjoint(atom, terms)
            case "minimize" | "maximize" if not atom:
                total = added_up(map(self._subject, terms))
                self.objective = plus(self.objective, total, 1 if name == "minimize" else -1)
            case "show" if not atom:
                self.shown = {*(self.shown or ()), *map(self._selector, terms)}
            case "__nsum_h" | "__nsum_b":
                raise Unsupported("&nsum is not linear, and only linear constraints are compared")
            case "__diff_h" | "__diff_b" | "__sum_h" | "__sum_b" | "dom":
                raise Unsupported("this theory atom needs a relation and a right side")
            case _:
                raise Unsupported(f"&{name} is no ground theory atom of {self._solver}")

    def _constraint(self, terms: Sequence[_Term], right: _Term, is_difference: bool) -> Sum:
        if is_difference and self.theory == "clingcon":
            match terms:
                case [_Compound("-", (first, second))]:
                    difference = plus(self._operand(first), self._operand(second), -1)
                    return plus(difference, {CONSTANT: -self._number(right)})
            raise Unsupported("clingcon takes &diff only in the form &diff{ u-v } <= k")
        total = plus(added_up(map(self._subject, terms)), self._sum(right), -1)
        factors = sorted(factor for name, factor in total.items() if name and factor)
        if is_difference and (len(terms) != 1 or factors not in ([], [1], [-1], [-1, 1])):
            raise Unsupported(
                f"clingo-dl takes only one difference of two variables{_advice(right)}"
            )
        return total

    def _domain(self, atom: int, terms: Sequence[_Term], name: str) -> None:
        intervals: list[list[int]] = []
        ends = (
            t.arguments if isinstance(t, _Compound) and t.name == ".." else (t, t) for t in terms
        )
        for low, high in sorted((self._number(low), self._number(high)) for low, high in ends):
            if intervals and low <= intervals[-1][1] + 1:
                intervals[-1][1] = max(intervals[-1][1], high)
            elif low <= high:
                intervals.append([low, high])
        if not intervals:
            raise Unsupported(f"the &dom of {name} is empty, and clingcon would ignore it")
        up, down = {name: 1}, {name: -1}
        gaps = ([at_most(up, a[1]), at_most(down, -b[0])] for a, b in pairwise(intervals))
        outer = [at_most(down, -intervals[0][0])], [at_most(up, intervals[-1][1])]
        self.clauses += clauses_of((atom,), *outer, *gaps)

    def _disjoint(self, atom: int, terms: Sequence[_Term]) -> None:
        tasks = []
        for term in terms:
            if not isinstance(term, _Compound) or term.name != "@":
                raise Unsupported("write the elements of &disjoint as START@DURATION")
            if (duration := self._number(term.arguments[1])) > 0:
                tasks.append(({self._variable(term.arguments[0]): 1}, duration))
        for pair in combinations(tasks, 2):
            orders = (pair, pair[::-1])
            options = (at_most(plus(a, b, -1), -length) for (a, length), (b, _) in orders)
            self.clauses += clauses_of((atom,), options)

    def _selector(self, term: _Term) -> str:
        match term:
            case _Compound("/", (str(name), int(arity))):
                return f"{name}/{arity}"
        return str(self._value(term))

    def _subject(self, term: _Term) -> Sum:
        total = self._sum(term)
        self.subjects.update(total)
        return total

    def _sum(self, term: _Term) -> Sum:
        if (total := self._sums.get(term)) is None:
            total = self._sums[term] = self._new_sum(term)
            for number in total.values():
                self._in_range(number)
        return total

    def _new_sum(self, term: _Term) -> Sum:
        match term:
            case _Compound("+" | "-" as operator, (first, second)):
                return plus(self._sum(first), self._sum(second), 1 if operator == "+" else -1)
            case _Compound("-", (inner,)):
                return plus({}, self._sum(inner), -1)
            case _Compound("*", (first, second)):
                factor, total = sorted(map(self._sum, (first, second)), key=lambda s: any(s))
                if any(factor):
                    raise Unsupported(f"{_text(term)} is not linear{_advice(term)}")
                return plus({}, total, factor[CONSTANT])
            case _Compound("/", _) if self.theory == "dl":
                raise Unsupported(
                    f"clingo-dl would take the quotient {_text(term)} for the name of a variable; "
                    "compute it in the rule's body"
                )
            case str() if self.theory == "dl" and _LIKE_A_NUMBER.match(term):
                raise Unsupported(f"clingo-dl reads {term} as a number; write integers, unquoted")
        value = self._value(term)
        return {CONSTANT: value} if isinstance(value, int) else {self._named(value, term): 1}

    def _operand(self, term: _Term) -> Sum:
        value = self._value(term)
        return {CONSTANT: value} if isinstance(value, int) else {self._variable(term): 1}

    def _variable(self, term: _Term) -> str:
        name = self._named(str(self._value(term)), term)
        self.subjects.add(name)
        return name

    def _named(self, name: str, term: _Term) -> str:
        if name[0] in "-0123456789":
            raise Unsupported(f"{name} cannot be the name of a variable")
        outer = term if isinstance(term, _Compound) else _Compound(name, ())
        self.variables[name] = f"{outer.name}/{len(outer.arguments)}"
        return name

    def _number(self, term: _Term) -> int:
        if not isinstance(value := self._value(term), int):
            raise Unsupported(f"{value} is no number, but one is needed here{_advice(term)}")
        return self._in_range(value)

    def _in_range(self, number: int) -> int:
        if abs(number) > (_MAX_32_BITS if self.theory == "dl" else MAX_INT):
            raise Unsupported(f"the number {number} is too large for {self._solver}")
        return number

    def _value(self, term: _Term) -> int | str:
        """A number, or a symbol as clingo prints it."""
        match term:
            case int() | str():
                return term
            case _Compound("-", (inner,)):
                if isinstance(value := self._value(inner), int):
                    return -value
                if not value.lstrip("-_'")[:1].islower():
                    raise Unsupported(f"{self._solver} cannot put a minus before {value}")
                return value[1:] if value.startswith("-") else f"-{value}"
            case _Compound(operator, (first, second)) if operator in _OPERATIONS:
                left, right = self._number(first), self._number(second)
                is_huge = operator == "**" and (right < 0 or (right > 31 and abs(left) > 1))
                if is_huge or (operator in "/\\" and not right):
                    raise Unsupported(f"{_text(term)} has no value among {self._solver}'s integers")
                return self._in_range(_OPERATIONS[operator](left, right))
        if term.name and not term.name.lstrip("_'")[:1].islower():
            raise Unsupported(f"{_text(term)} is neither a number nor the name of a variable")
        arguments = ",".join([str(self._value(each)) for each in term.arguments])
        if term.name:
            return f"{term.name}({arguments})" if arguments else term.name
        return f"({arguments},)" if len(term.arguments) == 1 else f"({arguments})"


def _text(term: _Term) -> str:
    if not isinstance(term, _Compound):
        return str(term)
    if len(term.arguments) == 2 and term.name in (*_OPERATIONS, "..", "@"):
        return f"({term.name.join(map(_text, term.arguments))})"
    arguments = ",".join(map(_text, term.arguments))
    return arguments.join(term.name) if term.name in ("{}", "[]") else f"{term.name}({arguments})"


def _advice(term: _Term) -> str:
    """A constant with no value is a name to the solver."""
    if isinstance(term, _Compound) and term.name in _OPERATIONS:
        return next(filter(None, map(_advice, term.arguments)), "")
    is_name = isinstance(term, str) and term.isidentifier()
    return f"; if {term} is a constant, set it with -c {term}=3" if is_name else ""
