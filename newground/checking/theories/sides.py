"""One side with theory atoms: its constraints, and what its real solver finds."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from newground.equivalence.ground import Cost, Ground, Visible
from newground.errors import NewgroundError
from newground.options import Comparison, Theory
from newground.solver.grounding import Grounded
from newground.solver.solving import GaveUp, Task
from newground.solver.theories import TheorySolver, for_grounder, recognised
from newground.syntax import aspif
from newground.syntax.linear import CONSTANT, Clause, Linear, Values, at_most, compared, value_of
from newground.syntax.program import Opaque, Program
from newground.syntax.theory_atoms import (
    SOLVERS,
    STATEMENT,
    Constraints,
    Unsupported,
    read_constraints,
)

Condition = Linear | tuple[bytes, bool]
"""A constraint that holds, or a visible symbol with its truth value."""
Region = Sequence[Condition]
"""The solutions that meet all of these."""

_CONFLICTS_A_REGION = 4
_OTHER_THEORY = "it means nothing without its propagator, so replace it with plain rules"
_SMALL_VALUE, _FEW_CONFLICTS = 1000, 1000
_NO_CONSTRAINTS = Constraints("dl")


@dataclass(frozen=True, eq=False)
class TheoryGround(Ground):
    """Its statements alone allow too much, so it must never be handed to the engines."""

    constraints: Constraints = _NO_CONSTRAINTS

    @classmethod
    def of(cls, ground: Ground, constraints: Constraints = _NO_CONSTRAINTS) -> "TheoryGround":
        if isinstance(ground, cls):
            return ground
        values = {field.name: getattr(ground, field.name) for field in fields(Ground)}
        return cls(**values, constraints=constraints)

    @property
    def plain(self) -> Ground:
        """Without the theory."""
        return Ground(**{field.name: getattr(self, field.name) for field in fields(Ground)})

    @property
    def own_rules(self) -> bytes:
        """Without the choice of the theory atoms in bodies."""
        return self.statements.replace(self.constraints.choice, b"", 1)

    @property
    def has_costs(self) -> bool:
        return bool(self.objective or self.constraints.objective)

    @cached_property
    def simplified(self) -> list[Clause]:
        """The clauses, with no guard where it is a fact."""
        facts, _ = aspif.split_facts(self.statements)
        clauses = self.constraints.clauses
        return [Clause((), c.options) if facts.issuperset(c.guard) else c for c in clauses]

    @property
    def never(self) -> int:
        """An atom with no rule."""
        return self.size + 1

    def literal(self, symbol: bytes, is_true: bool) -> int:
        atom = self.atoms.get(symbol) or (-self.never if symbol in self.facts else self.never)
        return atom if is_true else -atom

    def solver(
        self, task: Task | None = None, extra: bytes = b"", options: Sequence[str] = ()
    ) -> TheorySolver:
        # clasp drops a theory atom that has a rule and is false, and with it the negation.
        rules = self.own_rules if self.constraints.statements else self.statements
        return TheorySolver(rules + extra, self.never, self.constraints, task, options)

    def literals_in(self, solver: TheorySolver, regions: Sequence[Region]) -> list[list[int]]:
        """Those of each region, in one of this side's solvers."""
        wanted = (x if isinstance(x, Linear) else self.literal(*x) for x in chain(*regions))
        literals = iter(solver.literals(wanted))
        return [list(islice(literals, len(region))) for region in regions]

    def is_void_in(self, regions: Sequence[Region]) -> bool:
        """Whether one short search shows that none of them has a solution."""
        solver = self.solver(options=["--heuristic=Domain"])
        solver.require_any(self.literals_in(solver, regions))
        conflicts = _FEW_CONFLICTS + _CONFLICTS_A_REGION * len(regions)
        return solver.search((), (), conflicts) == (None, True)

    def in_theory(self, theory: Theory) -> "TheoryGround":
        """For the solver that the other side needs."""
        if (own := self.constraints).theory == theory:
            return self
        return replace(self, constraints=own.restated(theory))

    def requiring(self, clauses: Sequence[Clause]) -> "TheoryGround":
        own = self.constraints
        more = replace(own, clauses=[*own.clauses, *clauses], added=[*own.added, *clauses])
        return replace(self, constraints=more)

    def at(self, values: Values) -> "TheoryGround":
        """With these variables fixed."""
        sums = ({v: 1, CONSTANT: -values[v]} for v in values if v in self.constraints.variables)
        return self.requiring([clause for total in sums for clause in compared((), total, "=")])


class Solution(NamedTuple):
    visible: Visible
    values: Values
    cost: Cost
    true_atoms: set[int]
    """Among those that are visible, cost, or guard a clause."""
    required: list[Linear]
    """Any values that satisfy these would do as well."""


class Finder:
    """Finds the solutions of one side in its real solver. A limit on conflicts raises `GaveUp`."""

    def __init__(self, ground: TheoryGround, is_optimising: bool = False) -> None:
        self.ground = ground
        objective = aspif.minimize(ground.objective) if is_optimising else b""
        self.solver = ground.solver(None, objective, ["0"] if objective else [])
        self._must_end = bool(objective)
        guards = {abs(x) for clause in ground.constraints.clauses for x in clause.guard}
        self._read = [*guards.union(ground.atoms.values(), ground.cost_atoms)]

    @cached_property
    def _near_zero(self) -> list[int]:
        """clingcon can creep through the whole range of a variable, so small values come first."""
        constraints = self.ground.constraints
        if constraints.theory != "clingcon" or self._must_end:
            return []
        always = (c.options for c in self.ground.simplified if not c.guard)
        bounded = {options[0].terms for options in always if len(options) == 1}
        ends = (((name, sign),) for name in sorted(constraints.variables) for sign in (1, -1))
        bounds = [Linear(terms, _SMALL_VALUE) for terms in ends if terms not in bounded]
        return self.solver.literals(bounds) if bounds else []

    def any(self, assumptions: Sequence[int], conflicts: int | None = None) -> Solution | None:
        true_atoms, is_complete = None, False
        if self._near_zero:
            wanted = [*assumptions, *self._near_zero]
            true_atoms, _ = self.solver.search(wanted, self._read, _FEW_CONFLICTS)
        if true_atoms is None:
            true_atoms, is_complete = self.solver.search(assumptions, self._read, conflicts)
        if not is_complete and (true_atoms is None or self._must_end):
            raise GaveUp
        if true_atoms is None:
            return None
        ground, values = self.ground, self.solver.values
        required = []
        for clause in ground.constraints.clauses:
            if clause.applies(true_atoms):
                if (option := next((x for x in clause.options if x.holds(values)), None)) is None:
                    raise NewgroundError(
                        f"{SOLVERS[ground.constraints.theory]} gave values that it forbids, "
                        "which is a fault in newground or in the solver"
                    )
                required.append(option)
        total = value_of(ground.constraints.objective, values)
        cost = {0: total} if total else ground.cost(true_atoms)
        return Solution(ground.visible(true_atoms), values, cost, true_atoms, required)

    def best(
        self, assumptions: Sequence[int] = (), conflicts: int | None = None
    ) -> Solution | None:
        """It takes an optimising finder. clingcon's own bound would outlast the search."""
        best, objective = self.any(assumptions, conflicts), self.ground.constraints.objective
        step = 1
        while best and step and any(objective):
            bound = at_most(objective, best.cost.get(0, 0) - step)
            better = self.any(self.solver.literals([*assumptions, bound]), conflicts)
            best, step = (better, 2 * step) if better else (best, step // 2)
        return best

    def best_for(self, visible: Visible, conflicts: int | None = None) -> Solution | None:
        ground = self.ground
        if not ground.facts <= visible or not visible - ground.facts <= ground.atoms.keys():
            return None
        return self.best([a if s in visible else -a for s, a in ground.atoms.items()], conflicts)


class TheorySide:
    """Grounds a program as its solver would, and takes the theory atoms out of the result."""

    def __init__(
        self,
        program: Program,
        comparison: Comparison,
        ground: Callable[[Program], Grounded],
        has_steps: bool,
    ) -> None:
        self._program, self._ground = program, ground
        self._theory = comparison.theory
        if not program.is_aspif:
            self._theory = recognised(program, _OTHER_THEORY, comparison.theory)
        grounded = self._grounded(program)
        try:
            constraints = read_constraints(grounded.aspif, self._theory)
        except Unsupported as error:
            raise NewgroundError(f"{self.place_of(lambda _: False)}: {error}") from None
        if comparison.costs == "ignore":
            constraints = replace(constraints, objective={})
        if constraints.objective and aspif.has(grounded.aspif, aspif.MINIMIZE):
            raise NewgroundError(
                f"{self.place_of(lambda found: bool(found.objective))}: clingcon does not add this "
                "objective to #minimize or weak constraints; use one kind, or --ignore-costs"
            )
        if has_steps:  # each numbers its theory terms anew
            constraints = constraints.restated(constraints.theory)
        self.constraints = constraints
        rules = STATEMENT.sub(b"", grounded.aspif).removesuffix(b"\n0\n")
        self.grounded = grounded._replace(
            aspif=b"".join([rules, constraints.choice, b"\n0\n"]),
            warnings=[*grounded.warnings, *self._warnings()],
        )

    def _grounded(self, program: Program) -> Grounded:
        if self._theory is None or not program.theory_statements:
            return self._ground(program)
        return self._ground(for_grounder(program, self._theory))

    def _warnings(self) -> Iterable[str]:
        solver = SOLVERS[self.constraints.theory]
        for statement in self._program.blocks(Opaque.THEORY_DEFINITION):
            yield f"{statement.place}: this definition is not used; {solver} has its own"
        for name in sorted(self.constraints.only_bounds):
            yield (
                f"{self._program.name}: {name} is an integer variable to {solver}; "
                f"if it is meant as a constant, set it with -c {name}=3"
            )

    def place_of(self, has_it: Callable[[Constraints], bool]) -> str:
        """The statement with which something comes into the ground program, or a refusal does."""
        program, statements = self._program, self._program.theory_statements

        def is_within(last: int) -> bool:
            later = set(statements[last + 1 :])
            grounded = self._grounded(program.without(later.__contains__))
            try:
                return has_it(read_constraints(grounded.aspif, self._theory))
            except Unsupported:
                return True

        if not statements:
            return program.name
        last = len(statements) - 1
        return statements[bisect_left(range(last), True, key=is_within)].place

    def optimum(self, ground: Ground) -> tuple[Cost | None, list[int]]:
        """None if there is no solution; and the priorities, of which `&minimize` has one."""
        best = Finder(self.attached_to(ground), is_optimising=True).best()
        priorities = [0] if self.constraints.objective else [*ground.objective]
        return None if best is None else best.cost, priorities

    def attached_to(self, ground: Ground) -> TheoryGround:
        return TheoryGround.of(ground, self.constraints)
