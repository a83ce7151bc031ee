"""Make the solver try all values of some variables."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count

from newground.rewriting.workspace import Workspace
from newground.syntax.rules import Disjunction, Element, Literal, Rule, Simple, atom, negate
from newground.syntax.terms import constant


class Saturations:
    """For a variable A, which gets a number, here 1:

        pick(A); skip(1,A) :- dom(A).      value(1,A) :- dom(A).      slot(1).
        pick(A) :- goal, dom(A).           skip(1,A) :- goal, dom(A).
        goal :- none(1).                   :- not goal.

    Any values may be picked together, since more picks only derive more. One disjunction over all
    of them would take clasp cubic time.
    """

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._slots = count(1)

    @cached_property
    def _shared(self) -> list[str]:
        """One rule serves all variables: gringo's time grows with the square of such rules."""
        names = [self._space.atom(role).atom.name for role in ("slot", "value", "skip", "none")]
        slot, value, skip, none = names
        all_skipped = Element((), atom(skip, "I", "X"), (atom(value, "I", "X"),))
        self._space.pass_on(Rule(atom(none, "I"), (atom(slot, "I"), all_skipped)))
        return names

    def add(
        self, rule: Rule, role: str, values: Mapping[str, Sequence[Simple]]
    ) -> tuple[Literal, dict[str, Literal]]:
        """A goal that must follow from every choice of values, and each variable's pick."""
        emit = self._space.emit
        goal = self._space.atom(role)
        picks = {name: self._space.atom("pick", name) for name in values}
        for name, pick in picks.items():
            slot, value, skip, none = self._shared
            number, domain = constant(next(self._slots)), values[name]
            either = pick, atom(skip, number, name)
            emit(rule, atom(slot, number))
            emit(rule, atom(value, number, name), domain)
            emit(rule, Disjunction(tuple(Element((), each, ()) for each in either)), domain)
            for each in either:
                emit(rule, each, [goal, *domain])
            emit(rule, goal, [atom(none, number)])
        emit(rule, None, [negate(goal)])
        return goal, picks
