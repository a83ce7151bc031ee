"""Linear constraints over integer variables, in a normal form, and ways to remove a variable."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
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
    total = dict(first)
    for name, coefficient in second.items():
        total[name] = total.get(name, 0) + factor * coefficient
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
    return dict(constraint.terms)[name]


def eliminated(clauses: Iterable[Clause], names: Set[str], has_range: bool) -> list[Clause]:
    """Clauses that hold exactly if some values of the named variables satisfy the given ones.

    This is Fourier-Motzkin elimination, which is exact on integers for coefficients of 1 and -1.
    A variable stays if it has others, is in a disjunction, or would cost too many clauses.
    """
    kept = dict.fromkeys(clauses)
    uses: dict[str, list[Clause]] = defaultdict(list)

    def index(new: Iterable[Clause]) -> None:
        for clause in new if names else ():
            for name in clause.variables & names:
                uses[name].append(clause)

    index(kept)
    for name in sorted(names):
        own = [clause for clause in dict.fromkeys(uses[name]) if clause in kept]
        if any(len(c.options) > 1 or abs(_factor(name, c.options[0])) > 1 for c in own):
            continue
        bounds = [(guard, option) for guard, (option,) in own]
        if has_range:
            bounds += (((), end) for end in _range_of(name, (b for g, b in bounds if not g)))
        lower, upper = ([b for b in bounds if _factor(name, b[1]) == sign] for sign in (-1, 1))
        if len(lower) * len(upper) > 2 * len(bounds) + _SPARE_RESOLVENTS:
            continue
        resolvents = [
            clause
            for first, low in lower
            for second, high in upper
            for clause in compared(
                tuple(sorted({*first, *second})), plus(low.excess, high.excess), "<="
            )
        ]
        if all(option.fits for clause in resolvents for option in clause.options):
            for clause in own:
                del kept[clause]
            kept.update(dict.fromkeys(resolvents))
            index(resolvents)
    return list(kept)


def around(
    constraints: Iterable[Linear], names: Set[str], values: Values, has_range: bool
) -> list[Linear]:
    """Constraints without the named variables, under which these can satisfy the given ones.

    The `values` satisfy both. Each variable is put at the lower bound that is greatest for them,
    or else at its value.
    """
    current = set(constraints)
    for name in sorted(names):
        own = sorted(each for each in current if name in dict(each.terms))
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
            new = [at_most(plus(each.excess, slack, _factor(name, each))) for each in own]
            if all(each.fits for each in new):
                break
        current.update(new)
    return sorted(each for each in current if each.terms)
