"""Ground rules in the form that the proof works on: plain tuples, which are quick to compare.

A rule is `(head, body)`. The head is an atom, its negative for a choice, or 0 for a constraint.
A body is a tuple of literals that must all hold, unless it is a `Sum` or a `Disjunct`. It is
sorted, except in rules that cancelled as they were read.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Self

from newground.errors import NewgroundError
from newground.syntax import aspif

TRUE, FALSE = 1, -1
"""Atom 1 is a fact of each program."""

Body = tuple[int, ...]
Rule = tuple[int, Body]
Index = dict[int, list[Rule]]


class _Marked(tuple[int, ...]):
    """Literals with a meaning other than their conjunction, to which they never compare equal."""

    marks: object

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.marks == other.marks and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__() ^ hash(self.marks)


class Sum(_Marked):
    """Holds if the true literals weigh at least `bound`. It is the only rule of its head."""

    weights: tuple[int, ...]
    bound: int

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, int]], bound: int) -> Self:
        ordered = sorted(pairs)
        made = cls([literal for literal, _ in ordered])
        return made.weighing(tuple([weight for _, weight in ordered]), bound)

    def weighing(self, weights: tuple[int, ...], bound: int) -> Self:
        made = type(self)(self)
        made.marks = made.weights, made.bound = weights, bound
        return made

    def pairs(self) -> Iterator[tuple[int, int]]:
        return zip(self, self.weights, strict=True)


class Disjunct(_Marked):
    """`a ; b :- c.` is a constraint, `{ a } :- c, not b.` and `{ b } :- c, not a.`

    Unlike other negative literals, the `others` do not keep their values in the reduct.
    """

    own: Body
    others: tuple[int, ...]

    @classmethod
    def of(cls, own: Body, others: Iterable[int]) -> Self:
        atoms = tuple(sorted(others))
        made = cls(conjunction([*own, *(-atom for atom in atoms)]))
        made.marks = made.own, made.others = own, atoms
        return made


def conjunction(literals: Iterable[int]) -> Body:
    return tuple(sorted(set(literals)))


def renamed(body: Body, rename: Callable[[int], int]) -> Body | None:
    """The body over other literals, without constants. None if it cannot hold."""
    if isinstance(body, Sum):
        pairs = list(zip(map(rename, body), body.weights, strict=True))
        bound = body.bound - sum(weight for literal, weight in pairs if literal == TRUE)
        return Sum.of([pair for pair in pairs if abs(pair[0]) != TRUE], bound)
    if isinstance(body, Disjunct):
        own = renamed(body.own, rename)
        return None if own is None else Disjunct.of(own, map(rename, body.others))
    literals = set(map(rename, body))
    literals.discard(TRUE)
    return None if FALSE in literals else tuple(sorted(literals))


def by_head(rules: Iterable[Rule]) -> Index:
    index: Index = defaultdict(list)
    for rule in rules:
        index[abs(rule[0])].append(rule)
    return dict(index)


def by_body(rules: Iterable[Rule]) -> Index:
    """The rules that read each atom."""
    index: Index = defaultdict(list)
    for rule in rules:
        for literal in rule[1]:
            index[abs(literal)].append(rule)
    return dict(index)


def atoms_read(rules: Iterable[Rule]) -> list[int]:
    return [abs(literal) for _, body in rules for literal in body]


class Reader:
    """Reads one program's aspif. `table[x]` is the new literal for x, also if x is negative."""

    def __init__(self, table: list[int], fresh: Callable[[], int]) -> None:
        self._rename, self._fresh = table.__getitem__, fresh
        self._sums: dict[tuple[int, ...], Sum] = {}
        self._edges: list[tuple[int, int, Body]] = []

    def read(self, statements: bytes) -> Iterator[list[Rule]]:
        """The rules, in chunks. Plain bodies are not yet sorted: most will just cancel."""
        rename = self._rename
        for rows in aspif.rows(statements):
            rules: list[Rule] = []
            for row in rows:
                if row[0] == aspif.EDGE:
                    self._edges.append((row[1], row[2], tuple(map(rename, row[4:]))))
                elif row[2] == 1 and not row[4]:
                    head = rename(-row[3] if row[1] else row[3])
                    rules.append((head, tuple(map(rename, row[6:]))))
                elif not row[2] and not row[3] and not row[1]:
                    rules.append((0, tuple(map(rename, row[5:]))))
                else:
                    rules += self._split(row)
            yield rules
        yield list(self._acyclicity())

    def _split(self, row: list[int]) -> Iterator[Rule]:
        end = row[2] + 3
        heads = conjunction(map(self._rename, row[3:end]))
        if row[end]:
            body: Body = (self._fresh(),)
            yield body[0], self._sum(tuple(row[end + 3 :]), row[end + 1])
        else:
            body = conjunction(map(self._rename, row[end + 2 :]))
        if row[1]:
            yield from ((-head, body) for head in heads)
        elif len(heads) < 2:
            yield sum(heads), body
        elif TRUE not in heads:
            yield 0, conjunction([*body, *(-head for head in heads)])
            for head in heads:
                yield -head, Disjunct.of(body, (other for other in heads if other != head))

    def _sum(self, numbers: tuple[int, ...], bound: int) -> Sum:
        """An assignment repeats the same weighted literals with thousands of bounds."""
        if numbers not in self._sums:
            if min(numbers[1::2], default=0) < 0:
                raise NewgroundError("the body of an aspif rule has a negative weight")
            pairs = zip(map(self._rename, numbers[::2]), numbers[1::2], strict=True)
            self._sums[numbers] = Sum.of([pair for pair in pairs if pair[1]], 0)
        return self._sums[numbers].weighing(self._sums[numbers].weights, bound)

    def _acyclicity(self) -> Iterator[Rule]:
        """Remove nodes with no incoming edge. All go if and only if the graph is acyclic."""
        removed: dict[int, int] = defaultdict(self._fresh)
        incoming: dict[int, list[int]] = defaultdict(list)
        for source, target, condition in self._edges:
            gone = self._fresh()
            incoming[target].append(gone)
            yield gone, (removed[source],)
            yield from ((gone, (-literal,)) for literal in condition)
        for node in sorted(removed.keys() | incoming.keys()):
            yield removed[node], conjunction(incoming[node])
            yield 0, (-removed[node],)
