"""Ask clasp about a ground program."""

import threading
import time
from collections.abc import Iterable, Sequence

import clingo

# The public API spends ten times as long per call as clasp spends per answer set.
from clingo._internal import _ffi as ffi
from clingo._internal import _handle_error as raise_unless
from clingo._internal import _lib as lib

from newground.equivalence.ground import Cost, Ground, Visible
from newground.syntax import aspif
from newground.syntax.gringo import load_aspif

__all__ = [
    "GaveUp",
    "Oracle",
    "Solver",
    "Stopped",
    "Task",
    "ffi",
    "lib",
    "minimize",
    "raise_unless",
]


class Stopped(Exception):
    """The task's result is no longer wanted."""


class GaveUp(Exception):
    """A search reached its limit of conflicts."""


class Task:
    """One engine's work, which another thread can stop."""

    _TURN = 0.02

    def __init__(self) -> None:
        self._stopped = threading.Event()
        self._controls: list[clingo.Control] = []
        self._turn_started = time.perf_counter()
        self.has_rival = False

    def watch(self, control: clingo.Control) -> None:
        self._controls.append(control)
        self.pace()

    def stop(self) -> None:
        self._stopped.set()
        for control in self._controls:
            control.interrupt()

    def start_turn(self) -> None:
        """Call this after work that left the interpreter to others."""
        self._turn_started = time.perf_counter()

    def pace(self) -> None:
        """Call this often from Python loops: they would otherwise starve the rival's thread."""
        if self.has_rival and time.perf_counter() - self._turn_started > self._TURN:
            self._stopped.wait(self._TURN / 2)
            self.start_turn()
        if self._stopped.is_set():
            raise Stopped


def minimize(objective: dict[int, list[tuple[int, int]]]) -> bytes:
    return b"".join(
        aspif.line(aspif.MINIMIZE, priority, *aspif.weighted(pairs))
        for priority, pairs in objective.items()
    )


class Solver:
    """A ground program, and further aspif statements, in a solver of their own."""

    def __init__(self, ground: Ground, task: Task, extra: bytes = b"", options: Sequence[str] = ()):
        # clasp's equivalence preprocessing can make an unstable model of a disjunctive program.
        options = [*options, "--eq=0"] if ground.is_disjunctive else options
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
        value = ffi.new("bool*")
        with self.control.solve(assumptions, yield_=True) as handle:
            for model in handle:
                is_true, pointer = lib.clingo_model_is_true, model._rep
                found = {x for x in literals if is_true(pointer, x, value) and value[0]}
            result = handle.get()
        self._task.start_turn()
        self._task.pace()
        if result.interrupted:
            raise Stopped
        return found, result.exhausted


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
