"""Linear constraints over integer variables, in a normal form, and ways to remove a variable."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from itertools import product
from math import gcd
from typing import NamedTuple

Sum = Mapping[str, int]
"""The coefficient of each variable. The constant stands under `CONSTANT`."""
Values = Mapping[str, int]
"""A variable that is left out is 0."""

CONSTANT = ""
MAX_INT = 2**30 - 1
"""clingcon's variables and numbers lie between this and its negative."""
NEGATED = {"<=": ">", ">": "<=", "<": ">=", ">=": "<", "=": "!=", "!=": "="}
_SPARE_RESOLVENTS = 64


class Linear(NamedTuple):
    """The terms add up to no more than the bound. They are sorted, and share no divisor."""

    terms: tuple[tuple[str, int], ...]
    bound: int

    def __str__(self) -> str:
        has_plus = any(factor > 0 for _, factor in self.terms)
        sign, relation = (1, "<=") if has_plus else (-1, ">=")
        terms = sorted(((name, sign * factor) for name, factor in self.terms), key=lambda t: -t[1])
        text = " ".join(
            f"{'-' if factor < 0 else '+'} {name if abs(factor) == 1 else f'{abs(factor)}*{name}'}"
            for name, factor in terms
        )
        return f"{text.removeprefix('+ ') or 0} {relation} {sign * self.bound}"

    @property
    def negated(self) -> "Linear":
        return Linear(tuple([(name, -factor) for name, factor in self.terms]), -self.bound - 1)

    @property
    def excess(self) -> Sum:
        """The sum that must not be positive."""
        return {**dict(self.terms), CONSTANT: -self.bound}

    @property
    def fits(self) -> bool:
        """Whether clingcon can take it. A bound on one variable can be cut to its range."""
        numbers = (self.bound, *(factor for _, factor in self.terms))
        return len(self.terms) < 2 or max(map(abs, numbers)) < MAX_INT

    def holds(self, values: Values) -> bool:
        return sum([factor * values.get(name, 0) for name, factor in self.terms]) <= self.bound


class Clause(NamedTuple):
    """If the guard's program literals all hold, then so does one of the options."""

    guard: tuple[int, ...]
    options: tuple[Linear, ...]

    @property
    def variables(self) -> set[str]:
        return {name for option in self.options for name, _ in option.terms}

    def applies(self, true_atoms: Set[int]) -> bool:
        return all((abs(literal) in true_atoms) == (literal > 0) for literal in self.guard)


def plus(first: Sum, second: Sum, factor: int = 1) -> Sum:
    return added_up([first, {name: factor * each for name, each in second.items()}])


def added_up(sums: Iterable[Sum]) -> Sum:
    total: dict[str, int] = {}
    for each in sums:
        for name, coefficient in each.items():
            total[name] = total.get(name, 0) + coefficient
    return total


def value_of(total: Sum, values: Values) -> int:
    return sum(factor * (values.get(name, 0) if name else 1) for name, factor in total.items())


def at_most(total: Sum, bound: int = 0) -> Linear:
    """
    >>> print(at_most({"x": -2, CONSTANT: 7}))
    x >= 4
    """
    terms = sorted([term for term in total.items() if term[0] and term[1]])
    bound -= total.get(CONSTANT, 0)
    if (unit := gcd(*[factor for _, factor in terms])) > 1:
        return Linear(tuple([(name, factor // unit) for name, factor in terms]), bound // unit)
    return Linear(tuple(terms), bound)


def clauses_of(guard: tuple[int, ...], *alternatives: Iterable[Linear]) -> list[Clause]:
    """One for each list of options, without the options that have no variable."""
    return [
        Clause(guard, tuple([option for option in options if option.terms]))
        for options in map(tuple, alternatives)
        if all(option.terms or option.bound < 0 for option in options)
    ]


def compared(guard: tuple[int, ...], total: Sum, relation: str) -> list[Clause]:
    """Under the guard, the sum stands in this relation to 0."""
    if relation in ("<=", "<", ">", ">="):
        below = at_most(total, 0 if relation in ("<=", ">") else -1)
        return clauses_of(guard, [below if relation[0] == "<" else below.negated])
    upper, lower = at_most(total), at_most(total, -1).negated
    if relation == "=":
        return clauses_of(guard, [upper], [lower])
    return clauses_of(guard, [upper.negated, lower.negated])


def _range_of(name: str, known: Iterable[Linear]) -> list[Linear]:
    """The ends of clingcon's range that the known constraints do not imply."""
    bounded = {each.terms for each in known if each.bound <= MAX_INT}
    return [Linear(terms, MAX_INT) for s in (1, -1) if (terms := ((name, s),)) not in bounded]


def _factor(name: str, constraint: Linear) -> int:
    return dict(constraint.terms).get(name, 0)


def _shifted(constraint: Linear, name: str, slack: Sum) -> Linear:
    """Where the `slack` is 0. The variable has the coefficient -1 in it."""
    return at_most(plus(constraint.excess, slack, _factor(name, constraint)))


def eliminated(
    clauses: Iterable[Clause], names: Set[str], has_range: bool, read: Set[int]
) -> list[Clause]:
    """Clauses that hold exactly if some values of the named variables satisfy the given ones.

    A variable stays where that cannot be had at little cost. A guard with an atom that is `read`
    stays as it is.
    """
    kept = dict.fromkeys(clauses)
    uses: dict[str, list[Clause]] = defaultdict(list)

    def index(new: Iterable[Clause]) -> None:
        for clause in new if names else ():
            for name in clause.variables & names:
                uses[name].append(clause)

    index(kept)
    for is_equated, name in product((True, False), sorted(names)):
        if not (own := [clause for clause in dict.fromkeys(uses[name]) if clause in kept]):
            continue
        known = (options[0] for guard, options in own if not guard and len(options) == 1)
        ends = [Clause((), (end,)) for end in _range_of(name, known)] if has_range else []
        whole = own + ends
        new = _by_equation(name, whole) if is_equated else _by_resolution(name, whole, read)
        if new is not None and all(option.fits for clause in new for option in clause.options):
            for clause in own:
                del kept[clause]
            kept.update(dict.fromkeys(new))
            index(new)
    return list(kept)


def _by_equation(name: str, clauses: list[Clause]) -> list[Clause] | None:
    """For a variable that always equals a sum of others, as after renaming or shifting."""
    always = [options[0] for guard, options in clauses if not guard and len(options) == 1]
    for lower in always:
        if _factor(name, lower) == -1 and at_most(plus({}, lower.excess, -1)) in always:
            return [
                clause
                for guard, options in clauses
                for clause in clauses_of(guard, (_shifted(x, name, lower.excess) for x in options))
            ]
    return None


def _by_resolution(name: str, clauses: list[Clause], read: Set[int]) -> list[Clause] | None:
    """Fourier-Motzkin elimination, which is exact on integers for coefficients of 1 and -1."""
    bounds: dict[int, list[Clause]] = {-1: [], 1: []}
    for clause in clauses:
        factor = _factor(name, clause.options[0])
        if (
            len(clause.options) > 1
            or abs(factor) > 1
            or not read.isdisjoint(map(abs, clause.guard))
        ):
            return None
        bounds[factor].append(clause)
    if len(bounds[-1]) * len(bounds[1]) > 2 * len(clauses) + _SPARE_RESOLVENTS:
        return None
    return [
        clause
        for (first, (low,)), (second, (high,)) in product(bounds[-1], bounds[1])
        for clause in clauses_of(
            tuple(sorted({*first, *second})), [_shifted(high, name, low.excess)]
        )
    ]


def around(
    constraints: Iterable[Linear], names: Set[str], values: Values, has_range: bool
) -> list[Linear]:
    """Constraints without the named variables, under which these can satisfy the given ones.

    The `values` satisfy both. Each variable is put at the lower bound that is greatest for them,
    or else at its value.
    """
    current = set(constraints)
    for name in sorted(names):
        own = sorted(each for each in current if _factor(name, each))
        current.difference_update(own)
        own += _range_of(name, own) if has_range else ()
        factors = {_factor(name, each) for each in own}
        if len({factor > 0 for factor in factors}) < 2:
            continue
        slacks = [{name: -1, CONSTANT: values.get(name, 0)}]
        if factors == {1, -1}:
            lower = (each.excess for each in own if _factor(name, each) < 0)
            slacks.insert(0, dict(max(lower, key=lambda excess: value_of(excess, values))))
        for slack in slacks:
            new = [_shifted(each, name, slack) for each in own]
            if all(each.fits for each in new):
                break
        current.update(new)
    return sorted(each for each in current if each.terms)
