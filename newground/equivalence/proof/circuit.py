"""Gates on top of a program, with structural hashing.

A gate is a new atom with rules of its own, which no rule of the program reads. So gates leave the
answer sets as they are. A node is a literal of a gate or of the program.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from math import gcd
from typing import NamedTuple

from newground.equivalence.proof.rules import FALSE, TRUE, Body, Index, Sum, renamed
from newground.syntax.graphs import components

Terms = dict[int, int]
"""A weight for each of some atoms."""

_MAX_VALUES = 1 << 20
"""The bits that the set of a linear form's values may take."""


def linear(pairs: Iterable[tuple[int, int]]) -> tuple[Terms, int]:
    """Weighted literals as weighted atoms and a constant."""
    terms: Terms = defaultdict(int)
    constant = 0
    for literal, weight in pairs:
        terms[abs(literal)] += weight if literal > 0 else -weight
        constant += 0 if literal > 0 else weight
    constant += terms.pop(TRUE, 0)
    return {atom: weight for atom, weight in terms.items() if weight}, constant


class Form:
    """A weighted sum of atoms. All sums that differ only by a factor or a constant share one."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.low = sum(weight for weight in terms.values() if weight < 0)
        self.high = sum(weight for weight in terms.values() if weight > 0)
        self.body = Sum.of([(a if w > 0 else -a, abs(w)) for a, w in terms.items()], 0)
        self.gates: dict[int, int] = {}
        """The node that says that the sum is at least so much."""

    @cached_property
    def values(self) -> int | None:
        """Bit i says that the sum can be `low + i`. None if there are too many."""
        if self.high - self.low > _MAX_VALUES:
            return None
        bits = 1
        for weight in self.terms.values():
            bits |= bits << abs(weight)
        return bits

    def round_up(self, bound: int) -> int:
        """To a value that the sum can have."""
        if not self.low < bound <= self.high or self.values is None:
            return bound
        above = self.values >> bound - self.low
        return bound + (above & -above).bit_length() - 1


class Threshold(NamedTuple):
    """With sign 1, it says that the form is at least the bound. With -1, that it is less."""

    form: Form
    bound: int
    sign: int


class Circuit:
    def __init__(self, fresh: Callable[[], int], program: Index) -> None:
        self.defining = dict(program)
        """The rules of the program's atoms, and of the gates."""
        self._fresh = fresh
        self._conjunctions: dict[Body, int] = {}
        self._forms: dict[tuple[tuple[int, int], ...], Form] = {}
        self._normal_forms: dict[tuple[Body, Body], tuple[Form, int, int]] = {}

    def _gate(self, body: Body) -> int:
        atom = self._fresh()
        self.defining[atom] = [(atom, body)]
        return atom

    def guess(self) -> int:
        """A node that the solver may set freely."""
        atom = self._fresh()
        self.defining[atom] = [(-atom, ())]
        return atom

    def all(self, nodes: Iterable[int]) -> int:
        if isinstance(nodes, list) and len(nodes) == 1:  # most are
            return int(nodes[0])
        if (body := simplified(nodes)) is None:
            return FALSE
        if len(body) < 2:
            return body[0] if body else TRUE
        if body not in self._conjunctions:
            self._conjunctions[body] = self._gate(body)
        return self._conjunctions[body]

    def any(self, nodes: Iterable[int]) -> int:
        return -self.all([-node for node in nodes])

    def at_least(self, nodes: Iterable[int], weights: Iterable[int], least: int) -> int:
        form, bound, sign = self._threshold(tuple(nodes), tuple(weights), least)
        if not form.low < bound <= form.high:
            return sign * (TRUE if bound <= form.low else FALSE)
        if len(form.terms) == 1:
            return sign * form.body[0]
        if bound not in form.gates:
            form.gates[bound] = self._gate(form.body.weighing(form.body.weights, bound - form.low))
        return sign * form.gates[bound]

    def _threshold(self, nodes: Body, weights: Body, least: int) -> Threshold:
        if (nodes, weights) not in self._normal_forms:
            terms, constant = linear(zip(nodes, weights, strict=True))
            factor = gcd(*terms.values()) or 1
            factor *= -1 if terms and terms[min(terms)] < 0 else 1
            key = tuple(sorted((atom, weight // factor) for atom, weight in terms.items()))
            if key not in self._forms:
                self._forms[key] = Form(dict(key))
            self._normal_forms[nodes, weights] = self._forms[key], factor, constant
        form, factor, constant = self._normal_forms[nodes, weights]
        if factor > 0:
            return Threshold(form, form.round_up(-((constant - least) // factor)), 1)
        return Threshold(form, form.round_up((least - constant) // factor + 1), -1)

    def has_sum_of(self, terms: int) -> bool:
        """Whether there is a threshold gate over at least so many terms."""
        return any(form.gates and len(form.terms) >= terms for form in self._forms.values())

    def only_body(self, atom: int) -> Body | None:
        """The body that the atom equals in each answer set, if it has one rule and no choice."""
        rules = self.defining.get(atom, ())
        return rules[0][1] if len(rules) == 1 and rules[0][0] > 0 else None

    def threshold_of(self, atom: int) -> Threshold | None:
        body = self.only_body(atom)
        if not isinstance(body, Sum):
            return None
        return self._threshold(tuple(body), body.weights, body.bound)

    def conjuncts(self, body: Body, value: Callable[[int], int]) -> list[int]:
        """Nodes that all hold if and only if the body does, with these values for its literals."""
        if isinstance(body, Sum):
            return [self.at_least(map(value, body), body.weights, body.bound)]
        return list(map(value, body))

    def least_fixpoint(
        self, bodies: Mapping[int, list[tuple[int, Body]]], outer: Callable[[int], int]
    ) -> dict[int, int]:
        """The node of each key. A body derives it where the node beside that body holds.

        Only positive literals of keys are recursive; `outer` gives the value of all others.
        """
        nodes: dict[int, int] = {}

        def value(literal: int) -> int:
            return nodes.get(literal) or outer(literal)

        edges = {atom: [x for _, body in own for x in body] for atom, own in bodies.items()}
        for group in components(edges) if len(edges) > 1 else [[atom] for atom in edges]:
            if len(group) == 1 and (atom := group[0]) not in edges[atom]:
                ways = [self.all([gate, *self.conjuncts(b, value)]) for gate, b in bodies[atom]]
                nodes[atom] = self.any(ways)
                continue
            nodes.update((atom, self._fresh()) for atom in group)
            for atom in group:
                rules = self.defining[nodes[atom]] = []
                for gate, body in bodies[atom]:
                    if (new := renamed(body, value)) is not None:
                        rules.append((nodes[atom], new if gate == TRUE else (gate, *new)))
        return nodes


def simplified(nodes: Iterable[int]) -> Body | None:
    """A conjunction in normal form; None if it is plainly false."""
    members = set(nodes)
    members.discard(TRUE)
    if FALSE in members or len(set(map(abs, members))) < len(members):
        return None
    return tuple(sorted(members))
