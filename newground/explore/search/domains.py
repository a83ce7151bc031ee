"""The values that each argument of an input needs in order to reach what the rules single out."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, count, islice, product

from newground.errors import NewgroundError
from newground.explore.search.problem import Domain, Place, Setting, Values
from newground.explore.search.study import Study
from newground.firstorder.claims import Hint
from newground.firstorder.flow import Flow, Sort, places
from newground.firstorder.normal import missing_from
from newground.solver.grounding import atoms_of
from newground.solver.symbols import SymbolType, evaluate
from newground.syntax.dependencies import Dependencies
from newground.syntax.program import Program, printed
from newground.syntax.rules import Literal, Rule, Signature, derived_predicates, predicates_in
from newground.syntax.terms import (
    Kind,
    Term,
    constant,
    contains,
    function,
    integer,
    substitute,
    subterms,
    transform,
    variables,
)

Value = int | str

_DEFAULT_SIZE = 5
_LARGEST_SIZE, _LARGEST_SIZE_IF_UNCHANGED = 128, 12
"""A count's bound sets the size up to here. One that the change leaves alone seldom matters."""
_MOST_SPECIAL = 12
"""Of the values that the rules mention, for each sort. Grounding grows with a power of this."""
_FROM_TABLE = 4
_MOST_HINTED = 6
_MOST_COMPOUND = 36
_DEEPEST = 3
_LARGEST = 2**31 - 1
_FARTHEST_BIT = 15
"""Further out, a square would wrap around."""


class Domains:
    def __init__(self, study: Study) -> None:
        self._study, self._flow = study, study.flow
        self._given = list(map(_given_value, study.problem.values))
        self._sorts: dict[Sort, list[Place]] = defaultdict(list)
        for place in places(study.inputs):
            self._sorts[self._flow.sort(*place)].append(place)
        left, right = study.written
        self._changed = [*missing_from(left, right), *missing_from(right, left)]
        self._in_changes = set(subterms(self._changed))
        self._in_rules = set(subterms(rule for rule in [*study.rules, *study.assumed] if rule.body))
        self._hinted: dict[Sort | str, dict[Value, None]] = defaultdict(dict)
        self._special = cache(self._special_values)
        self._is_cut = False
        names = study.sides[0].names | study.sides[1].names
        self._name = next(name for n in count(1) if (name := "z" * n) not in names)

    @cached_property
    def max_size(self) -> int:
        if self.is_finite:
            return 0
        if self._study.problem.max_size is not None:
            return self._study.problem.max_size
        counts = (sort for sort in self._flow.sorts if sort.is_count)
        bounds = {term: integer(term) or 0 for sort in counts for term in sort.ground}
        changes_count = any(sort.is_count for sort in Flow(self._changed).sorts)
        sizes = (
            bound + 1
            for term, bound in bounds.items()
            if bound < _LARGEST_SIZE_IF_UNCHANGED
            or (bound < _LARGEST_SIZE and (changes_count or term in self._in_changes))
        )
        return max([_DEFAULT_SIZE, *sizes])

    @property
    def is_finite(self) -> bool:
        """Inputs without arguments need no values."""
        return not (self._sorts or self._study.constants)

    @property
    def may_lack_values(self) -> bool:
        """Whether a solver might well know a value that the text of the rules does not give."""
        self.at(1)
        inner = (each.root for sort in self._sorts for own in sort.shapes.values() for each in own)
        computes = any(sort.is_operand or sort.is_computed for sort in (*self._sorts, *inner))
        has_numbers = self._largest > _DEFAULT_SIZE or any(
            "*" in term.name for term in self._in_rules if term.kind is Kind.OPERATION
        )
        return self._is_cut or (has_numbers and (computes or bool(self._study.constants)))

    @cached_property
    def _largest(self) -> int:
        return max((abs(integer(term) or 0) for term in subterms(self._study.rules)), default=0)

    def take(self, hints: Iterable[Hint]) -> None:
        """Add the values of the solver's models, unless they look arbitrary."""
        for facts, constants in hints:
            for name, value in constants:
                self._take(name, value)
            for fact in facts:
                for place in places([Signature(fact.name, len(fact.arguments))]):
                    self._take_term(self._flow.sort(*place), fact.arguments[place[1]])

    def _take_term(self, sort: Sort, term: Term) -> None:
        inner = sort.shapes.get(Signature(term.name, len(term.arguments)), ())
        for own, argument in zip(inner, term.arguments, strict=False):
            self._take_term(own.root, argument)
        number = integer(term)
        if term in sort.ground or (number is not None and sort in self._flow.rigid):
            self._take(sort, str(term) if number is None else number)

    def _take(self, owner: Sort | str, value: Value) -> None:
        is_wild = isinstance(value, int) and abs(value) > min((self._largest + 1) ** 2, _LARGEST)
        if not is_wild and len(self._hinted[owner]) < _MOST_HINTED:
            self._hinted[owner][value] = None

    def at(self, size: int, setting: Setting = ()) -> Domain:
        sorts = []
        for sort, own in self._sorts.items():
            values = dict.fromkeys(self._values(sort, size, setting, _DEEPEST) if size else ())
            integers = sorted(value for value in values if isinstance(value, int))
            terms = tuple(value for value in values if isinstance(value, str))
            named = {*map(_value_of, sort.ground), *self._given, *self._hinted[sort]}
            is_free = sort not in self._flow.rigid and self._is_symmetric
            free = tuple(each for each in integers if each not in named) if is_free else ()
            sorts.append(Values(tuple(own), tuple(integers), terms, free))
        constants = ((name, self._of_constant(name, size)) for name in self._study.constants)
        return Domain(size, tuple(sorts), tuple(constants))

    @cached_property
    def _is_symmetric(self) -> bool:
        """Whether no integer is singled out but those that the rules name."""
        inner = {x.root for sort in self._flow.sorts for own in sort.shapes.values() for x in own}
        study = self._study
        return not (study.constants or study.learnt or study.tabled) and inner.isdisjoint(
            self._sorts
        )

    def plain(self, size: int) -> Domain:
        numbers = tuple(range(1, size + 1))
        return Domain(size, tuple(Values(tuple(own), numbers) for own in self._sorts.values()))

    def settings(self, size: int) -> Iterator[Setting]:
        """A doubtful constant first stands for itself, and is then left out."""
        choices: list[list[tuple[str, int] | None]] = []
        for name in self._study.constants:
            choices.append([None] if name in self._study.doubtful else [])
            choices[-1] += ((name, value) for value in self._of_constant(name, size))
        return (tuple(filter(None, setting)) for setting in product(*choices))

    def _of_constant(self, name: str, size: int) -> tuple[int, ...]:
        if size < 2:
            return tuple(range(1, size + 1)) or (1,)
        sorts = (sort for sort in self._flow.sorts if constant(name) in sort.ground)
        met = sorted({n for s in sorts for t in s.ground if (n := integer(t)) is not None}, key=abs)
        near = islice((each + step for each in met for step in (0, 1, -1)), _MOST_SPECIAL)
        values = [*range(1, size + 1), 0, -1, *self._hinted[name], *near, *self._given]
        return tuple(value for value in dict.fromkeys(values) if isinstance(value, int))

    def _values(self, sort: Sort, size: int, setting: Setting, depth: int) -> Iterator[Value]:
        special = [*self._special(sort, setting), *self._hinted[sort], *self._given]
        if sort in self._flow.rigid:
            yield from range(1, size + 1)
        else:
            yield from islice((n for n in count(1) if n not in special), size)
        yield from special
        for (name, _), inner in sort.shapes.items() if depth else ():
            for own in range(size, 0, -1):
                columns = (self._values(each.root, own, setting, depth - 1) for each in inner)
                rows = list(islice(product(*map(dict.fromkeys, columns)), _MOST_COMPOUND + 1))
                if len(rows) <= _MOST_COMPOUND:
                    break
            yield from (str(function(name, *map(constant, row))) for row in rows)

    def _special_values(self, sort: Sort, setting: Setting) -> list[Value]:
        """Those of the changed rules come first, and a table gives only a few."""
        numbers = {name: f"({value})" for name, value in setting}

        def values(terms: Iterable[Term]) -> list[Value]:
            found = {_value_of(substitute(term, numbers)) for term in terms}
            return sorted(
                (each for each in found if each is not None and each not in self._study.integers),
                key=lambda each: (isinstance(each, str), each),
            )

        table = values(sort.ground - self._in_rules | self._derived.get(sort, set()))
        tiers = [
            values(sort.ground & self._in_changes),
            sorted(self._turning_points(sort)),
            values(sort.ground & self._in_rules),
            table if len(table) <= _FROM_TABLE else [table[0], table[-1]],
        ]
        steps = (-1, 1) if sort in self._flow.rigid else ()
        near = [
            [n + step for n in tier if isinstance(n, int) and abs(n) < _LARGEST for step in steps]
            for tier in tiers
        ]
        found = dict.fromkeys(chain(*tiers[:2], *near[:2], *tiers[2:], *near[2:]))
        self._is_cut |= len(table) > _FROM_TABLE or len(found) > _MOST_SPECIAL
        # Arithmetic is undefined on a name, where a comparison is not.
        edges: list[Value] = [-1, 0, self._name] if sort.is_operand else []
        if any(a.zero_at and self._flow.sort(*a.zero_at) is sort for a in self._study.learnt):
            edges.append(0)
        return list(dict.fromkeys([*islice(found, _MOST_SPECIAL), *edges]))

    def _turning_points(self, sort: Sort) -> set[Value]:
        own = {(a, b) for a, b, other in self._flow.comparisons if other.root is sort}
        return {point for left, right in own for point in _turning_points(left, right)}

    @cached_property
    def _derived(self) -> dict[Sort, set[Term]]:
        """What the programs compute with no instance, such as a limit, where inputs may meet it."""
        found: dict[Sort, set[Term]] = defaultdict(set)
        computed = {sort for sort in self._sorts if sort.is_computed}
        for rules in self._study.written if computed else ():
            dependencies = Dependencies(rules)
            fixed = dependencies.defining.keys() - dependencies.guessed
            fixed -= dependencies.above(self._study.inputs)
            fixed &= predicates_in(literal for rule in rules for literal in rule.body)
            wanted = {p for p, index in places(fixed) if self._flow.sort(p, index) in computed}
            below = dependencies.below(wanted, ())
            own = [printed(r) for r in rules if _is_evaluated(r) and derived_predicates(r) & below]
            for atom in atoms_of(Program(tuple(own))) if own else ():
                signature = Signature(atom.name, len(atom.arguments))
                for index, value in enumerate(atom.arguments if signature in wanted else ()):
                    if value.type == SymbolType.Number:
                        found[self._flow.sort(signature, index)].add(constant(value.number))
        return found


def _is_evaluated(rule: Rule) -> bool:
    return isinstance(rule.head, Literal) and not contains(rule, Kind.CALL)


def _value_of(term: Term) -> Value | None:
    if (number := integer(term)) is not None:
        return number
    if (symbol := evaluate(str(term))) is None:
        return None
    return symbol.number if symbol.type == SymbolType.Number else str(symbol)


def _given_value(text: str) -> Value:
    if (value := _value_of(constant(text))) is None:
        raise NewgroundError(f"--value {text}: give one term without variables, such as 7 or f(a)")
    return value


def _turning_points(left: Term, right: Term) -> Iterator[int]:
    """Where two terms over one variable change places, as `W*12` and `240` do at 20."""
    sides = (left, right)
    if not any(contains(term, Kind.OPERATION) and variables(term) for term in sides):
        return

    def order(number: int) -> int | None:
        value = constant(f"({number})")
        filled = transform(sides, lambda term: value if term.kind is Kind.VARIABLE else None)
        difference = evaluate("({})-({})".format(*filled))
        return None if difference is None else (difference.number > 0) - (difference.number < 0)

    for sign in (1, -1):
        first = order(sign)
        far = next((2**k for k in range(1, _FARTHEST_BIT) if order(sign * 2**k) != first), None)
        if far is not None and first is not None:
            steps = range(sign * far // 2, sign * (far + 1), sign)
            yield steps[bisect_left(steps, True, key=lambda number: order(number) != first)]
