"""The rules that make the solver, instead of the grounder, join a body."""

from collections.abc import Sequence

from newground.options import WITNESS
from newground.rewriting.decoupling.forms import Form
from newground.rewriting.decoupling.saturations import Saturations
from newground.rewriting.domains import Domains
from newground.rewriting.workspace import Workspace
from newground.syntax.rules import (
    Aggregate,
    BodyLiteral,
    Comparison,
    Element,
    Guard,
    Literal,
    Simple,
    choice,
    negate,
    predicates_in,
)
from newground.syntax.terms import ONE, is_plain, matched, variable, variables

_NOT_ONE = Guard("!=", ONE)


def decouple(
    form: Form, space: Workspace, saturations: Saturations, satisfy_classically: bool = False
) -> None:
    """Emit the rule in this form.

    `:- f(A,B), f(B,C).` becomes a saturation that tries all values of A, B and C, and needs `sat`:

        sat :- pick_a(A), pick_b(B), not f(A,B).
        sat :- pick_b(B), pick_c(C), not f(B,C).
    """
    checks = _Checks(form, space, saturations)
    head = form.rule.head
    if head is None:
        checks.satisfy_by_saturation(None)
        return
    body = checks.guess_founded_body()
    space.emit(form.rule, head, [*form.classical, body])
    # Asking for the head itself keeps the guesses for different atoms independent.
    is_atom = isinstance(head, Literal) and not head.sign and is_plain(head)
    wanted = head if isinstance(head, Literal) and is_atom and not form.classical else body
    if satisfy_classically:
        checks.satisfy_by_constraint(body)
    elif form.has_no_join:
        checks.satisfy_by_constraint(wanted)
    else:
        checks.satisfy_by_saturation(wanted)


class _Checks:
    def __init__(self, form: Form, space: Workspace, saturations: Saturations) -> None:
        self._form = form
        self._saturations = saturations
        self._space = space
        self._domains = Domains(form.rule, space, narrow=True)
        self._shared = form.shared
        self._values = {
            name: self._domains.bind([name]) for name in form.globals_in(form.decoupled)
        }
        implied = [literal for literals in self._values.values() for literal in literals]
        self._tests = {
            self._as_test(literal): bool(predicates_in([literal], positive=True) & form.cycle)
            for literal in form.decoupled
            if literal not in implied
        }
        """Each test, and whether it is on the cycle."""

    def _emit(self, head: Literal | None, body: Sequence[BodyLiteral] = ()) -> None:
        self._space.emit(self._form.rule, head, body)

    def _as_test(self, literal: BodyLiteral) -> Simple:
        """A literal that can be negated: an undefined term would delete the rule under `not`."""
        if isinstance(literal, Literal | Comparison) and is_plain(literal):
            return literal
        names = self._domains.globals_of(literal)
        bound = matched(literal.atom) if isinstance(literal, Literal) and not literal.sign else ()
        test = self._space.atom("test", *names)
        self._emit(test, [*self._domains.bind([n for n in names if n not in bound]), literal])
        return test

    def _saturate(self, role: str, names: Sequence[str]) -> tuple[Literal, dict[str, Literal]]:
        return self._saturations.add(self._form.rule, role, {n: self._values[n] for n in names})

    def satisfy_by_constraint(self, head: Literal) -> None:
        """As large as the body's join, but the solver needs no check for minimality."""
        values = (literal for literals in self._values.values() for literal in literals)
        self._emit(None, [*values, *self._tests, negate(head)])

    def satisfy_by_saturation(self, head: Literal | None) -> None:
        """For all values, a test fails or the head holds."""
        goal, picks = self._saturate("sat", list(self._values))
        for reason in [*map(negate, self._tests), *([head] if head else [])]:
            self._emit(goal, [*(picks[name] for name in variables(reason)), reason])

    def guess_founded_body(self) -> Literal:
        """An atom over the shared variables that is true only if some values pass every test."""
        space, shared = self._space, self._shared
        guess = space.atom("guess" if self._form.foundedness == WITNESS else "body", *shared)
        # The guess must be open wherever the tests pass, so a classical atom may not narrow it.
        separately = (literal for name in shared for literal in self._values[name])
        candidates = separately if self._form.classical else self._domains.bind(shared)
        space.emit(self._form.rule, choice(guess), candidates)
        tests = dict(self._tests)
        witnesses = {
            name: self._choose_witness(name, guess, tests)
            for name in self._values
            if name not in shared
        }
        if self._form.foundedness == "saturation" and shared:
            self._test_by_saturation(guess, witnesses, list(tests))
            return guess

        derived = []
        for test, is_on_cycle in tests.items():
            chosen = [witnesses[name] for name in variables(test) if name in witnesses] or [guess]
            if is_on_cycle:
                derived.append(space.atom("ok", *shared))
                self._emit(derived[-1], [*chosen, test])
            else:
                self._emit(None, [*chosen, negate(test)])
        if self._form.foundedness != WITNESS:
            return guess
        # These dependencies are real, so the solver's own check for unfounded sets sees them.
        body = space.atom("body", *shared)
        self._emit(body, [guess, *derived])
        self._emit(None, [guess, negate(body)])
        return body

    def _choose_witness(self, name: str, guess: Literal, tests: dict[Simple, bool]) -> Literal:
        """One value of the variable for each guessed atom. Takes the tests that need no other."""
        own = [
            test
            for test, is_on_cycle in tests.items()
            if not is_on_cycle and set(variables(test)).difference(self._shared) == {name}
        ]
        for test in own:
            del tests[test]
        witness = self._space.atom("witness", name, *self._shared)
        self._space.emit(self._form.rule, choice(witness), [guess, *self._values[name], *own])
        count = Aggregate("#count", (Element((variable(name),), None, (witness,)),), (_NOT_ONE,))
        self._emit(None, [guess, count])
        return witness

    def _test_by_saturation(
        self, guess: Literal, witnesses: dict[str, Literal], tests: list[Simple]
    ) -> None:
        """Pick the guessed atom and look up its values, so that each test is grounded once."""
        goal, picks = self._saturate("founded", self._shared)
        picked = list(picks.values())
        for name in variables(tests):
            if name in witnesses:
                picks[name] = self._space.atom("chosen", name)
                self._emit(picks[name], [*picked, witnesses[name]])
        passed = [self._space.atom("ok") for _ in tests]
        for ok, test in zip(passed, tests, strict=True):
            self._emit(ok, [*(picks[name] for name in variables(test)), test])
        self._emit(goal, passed)
        self._emit(goal, [*picked, negate(guess)])
