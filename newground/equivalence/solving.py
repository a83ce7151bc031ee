"""Ask clasp about a ground program."""

import threading
import time
from collections.abc import Iterable, Sequence
from math import inf

import clingo

from newground.equivalence.ground import Cost, Ground, Visible
from newground.equivalence.models import Models, Stopped
from newground.syntax import aspif
from newground.syntax.scratch import load_aspif


class GaveUp(Exception):
    """A search reached its limit of conflicts."""


class Task:
    """One engine's work, which another thread can stop."""

    _TURN = 0.02

    def __init__(self, share_after: float = inf) -> None:
        """After `share_after` seconds, the task takes turns with the other engine."""
        self._stopped = threading.Event()
        self._controls: list[clingo.Control] = []
        self._turn_ends = self._alone_until = time.perf_counter() + share_after

    def watch(self, control: clingo.Control) -> None:
        self._controls.append(control)
        self.pace()

    def stop(self) -> None:
        self._stopped.set()
        for control in self._controls:
            control.interrupt()

    def start_turn(self) -> None:
        """Call this after work that left the interpreter to others."""
        self._turn_ends = max(time.perf_counter() + self._TURN, self._alone_until)

    def pace(self) -> None:
        """Call this often from Python loops: they would otherwise starve the rival's thread."""
        if time.perf_counter() > self._turn_ends:
            self._stopped.wait(self._TURN / 2)
            self.start_turn()
        if self._stopped.is_set():
            raise Stopped


def is_overflow(error: RuntimeError) -> bool:
    """clingo has one type for all of its errors."""
    return "too large" in str(error) or "Integer overflow" in str(error)


def minimize(objective: dict[int, list[tuple[int, int]]]) -> bytes:
    return b"".join(
        aspif.line(aspif.MINIMIZE, priority, *aspif.weighted(pairs))
        for priority, pairs in objective.items()
    )


class Solver:
    """A ground program, and further aspif statements, in a solver of their own."""

    def __init__(self, ground: Ground, task: Task, extra: bytes = b"", options: Sequence[str] = ()):
        # clasp's equivalence preprocessing can make an unstable model, even of a normal program.
        options = [*options, "--eq=0"]
        self.control = clingo.Control(options, logger=lambda *_: None)
        self._task = task
        self._limit: int | None = None
        task.watch(self.control)
        # Mentioning the last atom makes all before it known, and false unless they have rules.
        last = aspif.line(aspif.RULE, 0, 0, 0, 2, ground.size, -ground.size)
        load_aspif(self.control, b"".join([b"asp 1 0 0", ground.statements, last, extra, b"\n0\n"]))

    def solve(
        self, assumptions: Sequence[int], read: Iterable[int], conflicts: int | None = None
    ) -> set[int] | None:
        """Which of the literals to `read` hold in the last model found; None if there is none."""
        found, is_complete = self.search(assumptions, read, conflicts)
        if found is None and not is_complete:
            raise GaveUp
        return found

    def search(
        self, assumptions: Sequence[int], read: Iterable[int], conflicts: int | None
    ) -> tuple[set[int] | None, bool]:
        if conflicts != self._limit:
            self._limit = conflicts
            self.control.configuration.solve.solve_limit = str(conflicts or "umax")  # type: ignore[union-attr]
        literals, found = list(read), None
        with self.models(assumptions) as models:
            while models.advance():
                found = models.true_among(literals)
        self._task.start_turn()
        self._task.pace()
        return found, models.is_exhausted

    def models(self, assumptions: Sequence[int] = ()) -> Models:
        return Models(self.control, assumptions)


class Oracle:
    """Says whether a program has a projected answer set, and at what best cost."""

    def __init__(self, ground: Ground, task: Task) -> None:
        self._ground = ground
        self._cost_atoms = ground.cost_atoms
        self._solver = Solver(ground, task, minimize(ground.objective))

    def ask(self, visible: Visible, read: Iterable[int] = ()) -> tuple[Cost, set[int]] | None:
        """The best cost, and which atoms to `read` hold in an answer set that has it."""
        ground = self._ground
        assumptions = [atom if s in visible else -atom for s, atom in ground.atoms.items()]
        explained = len(ground.facts) + sum(literal > 0 for literal in assumptions)
        if explained != len(visible) or not ground.facts <= visible:
            return None
        model = self._solver.solve(assumptions, [*read, *self._cost_atoms])
        return None if model is None else (ground.cost(model), model)
