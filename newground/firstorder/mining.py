"""Learn what real instances have in common, as constraints that all of them satisfy."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations, product
from math import prod

from newground.firstorder.claims import Assumption
from newground.firstorder.flow import Flow, places
from newground.syntax.rules import (
    NOT,
    Aggregate,
    BodyLiteral,
    Comparison,
    Element,
    Guard,
    Literal,
    Rule,
    Signature,
    Simple,
    atom,
    compare,
)
from newground.syntax.terms import (
    ANONYMOUS,
    ONE,
    ZERO,
    Kind,
    Term,
    constant,
    function,
    integer,
    variable,
)

Row = tuple[Term, ...]
Instance = Mapping[Signature, Sequence[Row]]
Columns = tuple[int, ...]

_WIDEST = 6
"""Beyond this arity there are too many sets of arguments to try."""
_FEW_NAMES = 8
_X, _Y = variable("X"), variable("Y")


def common_properties(
    instances: Sequence[Instance], inputs: Iterable[Signature], flow: Flow
) -> list[Assumption]:
    """The most natural ones come first. Arguments are related only if the rules relate them."""
    miner = _Miner(instances, flow)
    inputs = sorted(inputs)
    present = [each for each in inputs if any(instance.get(each) for instance in instances)]
    return [
        *(a for place in places(present) for a in miner.types(*place)),
        *(a for pair in product(present, repeat=2) for a in miner.inclusions(*pair)),
        *(a for each in present for a in miner.keys(each)),
        *(a for each in present for a in miner.relations(each)),
        *(a for pair in combinations(present, 2) for a in miner.exclusions(*pair)),
        *(a for place in places(present) for a in miner.ranges(*place)),
        *(a for limit in present for place in places(present) for a in miner.limits(limit, *place)),
        *(
            _assume(f"there is a fact of {each}", _atom(each, {}, NOT))
            for each in present
            if all(instance.get(each) for instance in instances)
        ),
        *(_assume(f"there is no fact of {p}", _atom(p, {})) for p in inputs if p not in present),
    ]


def _assume(meaning: str, *body: BodyLiteral) -> Assumption:
    return Assumption(Rule(None, body), meaning)


def _atom(signature: Signature, terms: Mapping[int, Term | str], sign: str = "") -> Literal:
    arguments = (terms.get(index, ANONYMOUS) for index in range(signature.arity))
    return atom(signature.name, *arguments)._replace(sign=sign)


def _named(signature: Signature, columns: Columns) -> str:
    if columns == tuple(range(signature.arity)):
        return str(signature)
    numbers = " and ".join(str(index + 1) for index in columns)
    return f"argument{'s' if len(columns) > 1 else ''} {numbers} of {signature}"


def _variables(columns: Columns) -> dict[int, str]:
    return dict(zip(columns, "XYZUVW", strict=False))


def _subsets(arity: int) -> Iterator[Columns]:
    sizes = range(arity + 1) if arity <= _WIDEST else range(2)
    return (columns for size in sizes for columns in combinations(range(arity), size))


class _Miner:
    def __init__(self, instances: Sequence[Instance], flow: Flow) -> None:
        self._instances, self._flow = instances, flow
        self._projections: dict[tuple[Signature, Columns], list[set[Row]]] = {}

    def _rows(self, signature: Signature, columns: Columns | None = None) -> list[set[Row]]:
        """In each instance."""
        columns = tuple(range(signature.arity)) if columns is None else columns
        if (signature, columns) not in self._projections:
            self._projections[signature, columns] = [
                {tuple(row[i] for i in columns) for row in instance.get(signature, ())}
                for instance in self._instances
            ]
        return self._projections[signature, columns]

    def _meet(self, first: Signature, i: int, second: Signature, j: int) -> bool:
        return self._flow.sort(first, i) is self._flow.sort(second, j)

    def types(self, signature: Signature, index: int) -> Iterator[Assumption]:
        values = {value for rows in self._rows(signature, (index,)) for (value,) in rows}
        name, fact = _named(signature, (index,)), _atom(signature, {index: _X})
        numbers = [number for value in values if (number := integer(value)) is not None]
        if len(numbers) == len(values):
            # Integers are the terms between #inf and the empty tuple.
            between = Comparison((constant("#inf"), _X, function("")), ("<", "<"), NOT)
            yield _assume(f"{name} has only integers", fact, between)
            if (least := min(numbers)) >= 0:
                sign = "positive" if least else "not negative"
                yield _assume(f"{name} is {sign}", fact, compare(_X, "<", constant(min(least, 1))))
        elif len(values) <= _FEW_NAMES and values <= self._flow.sort(signature, index).ground:
            differs = (compare(_X, "!=", value) for value in sorted(values, key=str))
            listed = ", ".join(sorted(map(str, values)))
            yield _assume(f"{name} is one of {listed}", fact, *differs)
        elif len(shapes := {(v.kind, v.name, len(v.arguments)) for v in values}) == 1:
            [(kind, symbol, arity)] = shapes
            if kind is Kind.FUNCTION and not symbol.startswith("-"):
                shape = function(symbol, *[ANONYMOUS] * arity)
                inner = function(symbol, *(f"A{i}" for i in range(arity)))
                same = _atom(signature, {index: inner}), compare(_X, "=", inner)
                yield _assume(f"{name} has the form {shape}", fact, _none(same))

    def inclusions(self, part: Signature, whole: Signature) -> Iterator[Assumption]:
        """The widest sets of arguments of `part` whose values all occur in `whole`."""
        found: list[set[tuple[int, int]]] = []
        for columns in sorted(filter(None, _subsets(whole.arity)), key=len, reverse=True):
            options = (
                [i for i in range(part.arity) if self._meet(part, i, whole, j)] for j in columns
            )
            for own in product(*options):
                links = set(zip(own, columns, strict=True))
                is_trivial = part == whole and own == columns
                if is_trivial or len(set(own)) < len(own) or any(links <= f for f in found):
                    continue
                if all(map(set.issubset, self._rows(part, own), self._rows(whole, columns))):
                    found.append(links)
                    yield _assume(
                        f"{part} is symmetric"
                        if part == whole and len(own) == part.arity
                        else f"each value of {_named(part, own)} is in {_named(whole, columns)}",
                        _atom(part, _variables(own)),
                        _atom(whole, _variables(columns), NOT),
                    )

    def keys(self, signature: Signature) -> Iterator[Assumption]:
        found: list[Columns] = []
        sizes = list(map(len, self._rows(signature)))
        for key in _subsets(signature.arity):
            if len(key) == signature.arity or any(set(each) <= set(key) for each in found):
                continue
            if list(map(len, self._rows(signature, key))) == sizes:
                found.append(key)
                rest = [index for index in range(signature.arity) if index not in key]
                first, second = ({i: variable(f"{v}{i + 1}") for i in rest} for v in "AB")
                yield _assume(
                    f"no two facts agree in {_named(signature, key)}"
                    if key
                    else f"there is at most one fact of {signature}",
                    _atom(signature, {**_variables(key), **first}),
                    _atom(signature, {**_variables(key), **second}),
                    compare(_tuple(first.values()), "!=", _tuple(second.values())),
                )

    def relations(self, signature: Signature) -> Iterator[Assumption]:
        for i, j in permutations(range(signature.arity), 2):
            if not self._meet(signature, i, signature, j):
                continue
            pairs = set().union(*self._rows(signature, (i, j)))
            if i < j and all(a != b for a, b in pairs):
                meaning = f"arguments {i + 1} and {j + 1} of {signature} differ"
                yield _assume(meaning, _atom(signature, {i: _X, j: _X}))
            if len(pairs) > 2 and all(_is_at_most(*pair) for pair in pairs):
                meaning = f"{_named(signature, (i,))} is at most argument {j + 1}"
                yield _assume(meaning, _atom(signature, {i: _X, j: _Y}), compare(_X, ">", _Y))

    def exclusions(self, first: Signature, second: Signature) -> Iterator[Assumption]:
        meet = (self._meet(first, i, second, i) for i in range(first.arity))
        if 0 < first.arity == second.arity <= _WIDEST and all(meet):
            pairs = list(zip(self._rows(first), self._rows(second), strict=True))
            if any(a and b for a, b in pairs) and all(a.isdisjoint(b) for a, b in pairs):
                names = _variables(tuple(range(first.arity)))
                meaning = f"{first} and {second} share no value"
                yield _assume(meaning, _atom(first, names), _atom(second, names))

    def limits(self, limit: Signature, signature: Signature, index: int) -> Iterator[Assumption]:
        """A parameter such as `size(N)` may bound an argument, and be its greatest value."""
        bounds = self._rows(limit)
        if limit.arity != 1 or limit == signature or any(len(rows) != 1 for rows in bounds):
            return
        columns = list(zip(self._rows(signature, (index,)), bounds, strict=True))
        if all(_is_at_most(value, bound) for rows, ((bound,),) in columns for (value,) in rows):
            name, parameter = _named(signature, (index,)), _atom(limit, {0: _Y})
            is_reached = all(bound <= rows for rows, bound in columns)
            if is_reached or self._meet(signature, index, limit, 0):
                fact, exceeds = _atom(signature, {index: _X}), compare(_X, ">", _Y)
                yield _assume(f"{name} is at most {limit}", fact, parameter, exceeds)
            if is_reached and not self._meet(signature, index, limit, 0):
                missing = _atom(signature, {index: _Y}, NOT)
                yield _assume(f"{name} reaches {limit}", parameter, missing)

    def ranges(self, signature: Signature, index: int) -> Iterator[Assumption]:
        columns = [
            [integer(v) for (v,) in rows] for rows in self._rows(signature, (index,)) if rows
        ]
        numbers = [[n for n in column if n is not None] for column in columns]
        if numbers != columns or any(max(c) - min(c) >= len(c) for c in numbers):
            return
        # Weights can lack gaps by chance. Steps and coordinates come in all combinations.
        sizes = (map(len, self._rows(signature, (i,))) for i in range(signature.arity))
        is_grid = list(map(prod, zip(*sizes, strict=True))) == list(map(len, self._rows(signature)))
        if max(map(len, numbers)) < 3 or not is_grid:
            return
        fact = _atom(signature, {index: _X})
        gap = _atom(signature, {index: Term(Kind.OPERATION, "({}-{})", (_X, ONE))}, NOT)
        meaning = f"{_named(signature, (index,))} has no gaps"
        if len(starts := set(map(min, numbers))) == 1 and starts <= {0, 1}:
            start = constant(starts.pop())
            found = _assume(f"{meaning} from {start} on", fact, compare(_X, ">", start), gap)
            yield found._replace(zero_at=(signature, index) if start == ZERO else None)
        else:
            yield _assume(meaning, fact, _atom(signature, {index: _Y}), compare(_Y, "<", _X), gap)


def _is_at_most(first: Term, second: Term) -> bool:
    a, b = integer(first), integer(second)
    return a is not None and b is not None and a <= b


def _tuple(terms: Iterable[Term]) -> Term:
    first, *rest = terms
    return function("", first, *rest) if rest else first


def _none(condition: tuple[Simple, ...]) -> Aggregate:
    return Aggregate("#count", (Element((ONE,), None, condition),), (Guard("=", ZERO),))
